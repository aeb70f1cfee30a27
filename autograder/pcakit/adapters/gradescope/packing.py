"""Writes the autograder zip."""

import importlib.metadata
import io
import json
import zipfile
from pathlib import Path

from pcakit.authoring.originals import read_course
from pcakit.authoring.shipping import library_requirements, public_config
from pcakit.model.course import ENGINE, Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CONFIG_FILE, ENGINE_FOLDER, files_under
from pcakit.model.secret import course_secret, hidden_seed

SETTINGS = "pcakit-gradescope.json"
_SCRIPTS = ("setup.sh", "run_autograder")
_NOT_FOR_GRADING = ("dateparser", "jupytext", "tqdm")


def write_zip(course: Course, assignment: str, target: Path) -> None:
    course.assignment(assignment)
    if not course.has_hidden(assignment):
        raise UsageError(f"{course.root} has no solution or no hidden graders for {assignment}")
    if target.exists() and not _is_ours(target):
        raise UsageError(f"{target} already exists, and is not an autograder that pcakit built")
    files = {path.as_posix(): content for path, content in read_course(course.root).items()}
    files[CONFIG_FILE] = public_config(course, course.config.assignments)
    for path in files_under(ENGINE, "."):
        if path.parts[0] != "packaged_course":
            files[f"{ENGINE_FOLDER}/{path.as_posix()}"] = (ENGINE / path).read_bytes()
    # As text, since bash cannot run the line ends that git gives these on Windows.
    files |= {name: Path(__file__).with_name(name).read_text().encode() for name in _SCRIPTS}
    needs = [r for r in importlib.metadata.requires("pcakit") or [] if "extra ==" not in r]
    needs = [r for r in needs if not r.startswith(_NOT_FOR_GRADING)]
    needs += library_requirements(course.config)
    files["requirements.txt"] = "".join(f"{r}\n" for r in dict.fromkeys(needs)).encode()
    # Derived, so that the course's own secret never leaves this machine.
    seed = hidden_seed(course_secret(course), assignment)
    files[SETTINGS] = json.dumps({"assignment": assignment, "seed": seed}).encode()

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, or the modes would be ignored
            info.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content.getvalue())


def _is_ours(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return SETTINGS in archive.namelist()
