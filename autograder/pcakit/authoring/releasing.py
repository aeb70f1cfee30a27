"""What students receive. Everything is on an allow-list, so a new file is private until listed."""

import io
import json
import textwrap
import zipfile
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from pcakit.authoring.building import stale_files
from pcakit.authoring.copying import PYTEST_INI, write_generated
from pcakit.model.course import ENGINE, Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER, CONFIG_FILE, files_under
from pcakit.model.settings import Assignment

LEARNER_ENGINE = """
    __init__.py __main__.py bytecode.py cli.py compare.py config.py notebook.py wire.py
    commands/__init__.py commands/check.py commands/hint.py
    model reading execution sandboxes diagnosis grading render learner
"""
REQUIREMENTS = (
    "jinja2>=3.1",
    "jupyterlab>=4",
    "matplotlib>=3.8",
    "numpy>=2.0",
    "pandas>=2.2",
    "pytest>=8.4",
    "scikit-learn>=1.6",
    "tzdata",
)
_HANDOUTS = Path(__file__).parent / "handouts"
_CHECKER_STARTERS = {
    "pcakit/__init__.py": "checker_package.py",
    "__main__.py": "checker_main.py",
    "pcakit_pytest.py": "checker_pytest.py",
}
_CHECKER_PYTEST_INI = f"""\
[pytest]
pythonpath = {CHECKER}
addopts = --import-mode=importlib -p pcakit_pytest
"""
_PRIVATE = ("solutions", "autograder/hidden", ".pcakit/secret")

Files = dict[Path, bytes]


class Release:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.generated: Files = {}  # as `pcakit build` would leave them, whatever is there now
        for name in course.config.assignments:
            if not course.solution(name).is_file():
                raise UsageError(f"{course.root} has no solution to {name}: use the full course")
            stale = {path: text.encode() for path, text in stale_files(course, name).items()}
            current = {p: p.read_bytes() for p in course.stubs(name) if p not in stale}
            self.generated |= {p.relative_to(course.root): b for p, b in (current | stale).items()}
        self.checks = self._checks()
        self.checker = _pack(self.checks)

    def write(self, folder: Path) -> None:
        """The students' copy of the whole course."""
        for part in (*_PRIVATE, "nbgrader_config.py", "gradebook.db"):
            if (folder / part).exists():
                raise UsageError(f"{folder} holds {part}, which is private; choose a new folder")
        if self.course.root.is_relative_to(folder.resolve()):
            raise UsageError(f"{folder} holds the course itself; choose a new folder")
        refuse_inside_sources(self.course, folder)
        conftest = Path("autograder/conftest.py")
        project = _handout("pyproject.txt", requirements=json.dumps(REQUIREMENTS, indent=4))
        files = {
            conftest: self._public(conftest),
            Path(CHECKER): self.checker,
            Path("README.md"): self._readme("release.md", *self.course.config.assignments),
            Path("pyproject.toml"): project,
            Path("pytest.ini"): PYTEST_INI,
            Path("requirements.txt"): _lines(*REQUIREMENTS, "-e ."),
        }
        write_generated(folder, self.checks | self.generated | files, prune=True)

    def beside_notebook(self, assignment: str) -> Files:
        """What a notebook that travels alone needs next to it."""
        return {
            Path(CHECKER): self.checker,
            Path("README.md"): self._readme("fetched.md", assignment),
            Path("pytest.ini"): _CHECKER_PYTEST_INI.encode(),
            Path("requirements.txt"): _lines(*REQUIREMENTS),
        }

    def _checks(self) -> Files:
        """The learner's part of the engine, the public graders and the settings."""
        public = Path("autograder/public")
        engine = files_under(ENGINE, *LEARNER_ENGINE.split())
        return (
            {Path("autograder/pcakit") / path: (ENGINE / path).read_bytes() for path in engine}
            | {path: self._public(path) for path in files_under(self.course.root, str(public))}
            | {path: data for path, data in self.generated.items() if path.is_relative_to(public)}
            | {Path(CONFIG_FILE): _student_config(self.course)}
        )

    def _public(self, path: Path) -> bytes:
        root = self.course.root
        for part in _PRIVATE:
            if (root / path).resolve().is_relative_to((root / part).resolve()):
                raise UsageError(f"{root / path} is a link to {part}, which students must not get")
        return (root / path).read_bytes()

    def _readme(self, template: str, *assignments: str) -> bytes:
        return _handout(
            template,
            assignments=", ".join(f"`{name}`" for name in assignments),
            assignment=assignments[0],
            exercise=next(iter(self.course.assignment(assignments[0]).exercises)),
        )


def refuse_inside_sources(course: Course, folder: Path) -> None:
    """What is written among the course's own files would be copied along with them."""
    for part in ("assignments", "autograder", "solutions"):
        if folder.resolve().is_relative_to(course.root / part):
            raise UsageError(f"{folder} is inside the course's {part}; choose another folder")


def _student_config(course: Course) -> bytes:
    """Written from the values: the instructor's comments and code may name students."""
    assignments = {name: _anonymous(each) for name, each in course.config.assignments.items()}
    config = replace(course.config, assignments=assignments)
    return _lines(
        '"""The course\'s settings. Grading uses your instructor\'s copy, not this one."""\n',
        "from pcakit.config import *\n",
        f"config = {_as_code(config)}",
    )


def _as_code(value: Any) -> str:
    """Like `repr`, with a line for each setting that differs from its default."""
    if isinstance(value, dict):
        opening, closing = "{", "}"
        parts = [f"{key!r}: {_as_code(item)}" for key, item in value.items()]
    elif is_dataclass(value):
        opening, closing = f"{type(value).__name__}(", ")"
        given = {f.name: v for f in fields(value) if (v := getattr(value, f.name)) != _default(f)}
        parts = [f"{name}={_as_code(item)}" for name, item in given.items()]
    else:
        return repr(value)
    if len(parts) < 2 and "\n" not in "".join(parts):
        return opening + "".join(parts) + closing
    body = textwrap.indent("".join(f"{part},\n" for part in parts), "    ")
    return f"{opening}\n{body}{closing}"


def _default(setting: Field[Any]) -> Any:
    return setting.default if setting.default_factory is MISSING else setting.default_factory()


def _anonymous(assignment: Assignment) -> Assignment:
    if not (deadline := assignment.deadline):
        return assignment
    return replace(assignment, deadline=replace(deadline, due=str(deadline.due), extensions={}))


def _pack(checks: Files) -> bytes:
    members = {name: (_HANDOUTS / file).read_bytes() for name, file in _CHECKER_STARTERS.items()}
    members |= {f"course/{path.as_posix()}": content for path, content in checks.items()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(members.items()):
            # A bare ZipInfo has a fixed date, so the same course gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _handout(name: str, **values: str) -> bytes:
    return (_HANDOUTS / name).read_text(encoding="utf-8").format(**values).encode()


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
