"""The students' copy holds nothing private, and the search that says so can fail.

test_nbgrader_cycle.py runs the same search on fetched assignments and on feedback.
"""

import io
import shutil
import zipfile

import pytest
from nbconvert.filters import Highlight2HTML

from leaks import leaks_in, secrets_of
from pcakit.model.course import load_course
from support import ROOT, notebook, pcakit, solution


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """One that its instructor has worked in."""
    folder = tmp_path_factory.mktemp("leaks") / "course"
    assert pcakit("init", folder, cwd=ROOT).returncode == 0
    (folder / "assignments/from_scratch.py").write_text(solution())
    (folder / "assignments/from_scratch.ipynb").write_text(notebook(solution()))
    (folder / "assignments/notes.py").write_text(solution())
    with (folder / "course_config.py").open("a") as config:
        config.write(
            "# Zebedee is in hospital.\n"
            "from pcakit.config import Deadline\n"
            "due = Deadline('2030-01-01 12:00Z', extensions={'quentin': '2030-02-01 12:00Z'})\n"
            "object.__setattr__(config.assignments['from_scratch'], 'deadline', due)\n"
        )
    return load_course(folder)


@pytest.fixture(scope="module")
def private(course):
    return secrets_of(course) | {"a comment": "Zebedee", "an extension": "quentin"}


@pytest.fixture(scope="module")
def release(course, private):
    folder = course.root.parent / "release"
    assert pcakit("release", folder, cwd=course.root).returncode == 0
    return folder


def test_the_release_holds_nothing_private(release, private):
    assert leaks_in(release, private) == set()
    assert load_course(release).assignment("from_scratch").deadline.due_for().year == 2030


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


HIDING_PLACES = {
    "notes.txt": str.encode,
    "lesson.ipynb": lambda text: notebook(text).encode(),
    "feedback.html": lambda text: Highlight2HTML()(text, "python").encode(),
    "checker.pyz": lambda text: zipped("inner.zip", zipped("x.py", text)),
}


@pytest.mark.parametrize("name", HIDING_PLACES)
@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("solutions/from_scratch.py", "solution"),
        ("autograder/hidden/from_scratch/test_hidden_from_scratch.py", "hidden code"),
        (".pcakit/secret", "the secret"),
    ],
)
def test_a_planted_leak_is_found(course, private, tmp_path, name, source, kind):
    (tmp_path / name).write_bytes(HIDING_PLACES[name]((course.root / source).read_text()))
    assert any(found.startswith(kind) for found in leaks_in(tmp_path, private))


def test_a_link_from_the_public_graders_to_a_solution_is_refused(course, tmp_path):
    copy = shutil.copytree(course.root, tmp_path / "course")
    (copy / "autograder/public/handy.py").symlink_to(copy / "solutions/from_scratch.py")
    refusal = pcakit("release", tmp_path / "release", cwd=copy)
    assert refusal.returncode == 2 and "handy.py is a link to solutions" in refusal.stderr
    assert not (tmp_path / "release").exists()
