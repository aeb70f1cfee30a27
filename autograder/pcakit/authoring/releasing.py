"""What students receive: the learner's engine, and the public parts of some assignments."""

import json
from collections.abc import Collection
from pathlib import Path

from pcakit import __version__
from pcakit.authoring.building import chosen, earlier_stubs, stale_files
from pcakit.authoring.copying import (
    MANIFEST,
    PYTEST_INI,
    read_manifest,
    require_folder,
    write_generated,
)
from pcakit.authoring.shipping import (
    learner_engine,
    library_requirements,
    public_config,
    public_graders,
)
from pcakit.diagnosis.examples import FILE_NAME
from pcakit.learner.updating import bundle
from pcakit.learner.updating.bundle import Files
from pcakit.learner.updating.documents import fingerprints_of
from pcakit.model.course import ENGINE, Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER, CONFIG_FILE, ENGINE_FOLDER, VERSION_FILE, data_files
from pcakit.model.settings import Config

# What the learner's engine needs, and the program that opens a notebook.
_OWN_REQUIREMENTS = (
    "jinja2>=3.1",
    "jupyterlab>=4",
    "numpy>=2.0",
    "psutil>=5.9",
    "pytest>=8.4,<10",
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


def requirements(config: Config) -> list[str]:
    """What a student installs."""
    return sorted({*_OWN_REQUIREMENTS, *library_requirements(config)})


class Release:
    """Holds nothing of any assignment but `assignments`, which by default is all of them."""

    def __init__(self, course: Course, assignments: Collection[str] = ()) -> None:
        self.course, self.assignments = course, chosen(course, assignments)
        self.generated = {name: _generated(course, name) for name in self.assignments}

    def write(self, folder: Path) -> None:
        """The students' copy of the course."""
        refuse_unsafe(self.course, folder)
        conftest, needs = Path("autograder/conftest.py"), requirements(self.course.config)
        handouts = {
            path: content
            for files in self.generated.values()
            for path, content in files.items()
            if path.name != FILE_NAME
        }
        handouts |= {
            conftest: self._public(conftest),
            Path(ENGINE_FOLDER, "__init__.py"): (_HANDOUTS / "checker_package.py").read_bytes(),
            Path("README.md"): self._readme("release.md", *self.assignments),
            Path("pyproject.toml"): _handout(
                "pyproject.txt", requirements=json.dumps(needs, indent=4)
            ),
            Path("pytest.ini"): PYTEST_INI,
            Path("requirements.txt"): _lines(*needs, "-e ."),
        }
        members = _checker_members(self.checks(self.assignments))
        members |= bundle.moved_to(bundle.HANDOUTS, handouts)
        members[bundle.EARLIER] = _lines(*sorted(fingerprints_of(earlier_stubs(self.course))))
        write_generated(folder, bundle.student_folder(members))

    def beside_notebook(self, assignment: str) -> Files:
        """What one notebook needs next to it, with nothing of any other assignment."""
        checks = self.checks([assignment])
        return {path: checks[path] for path in data_files(self.course.root, [assignment])} | {
            Path(CHECKER): bundle.pack(_checker_members(checks)),
            Path("README.md"): self._readme("fetched.md", assignment),
            Path("pytest.ini"): _CHECKER_PYTEST_INI.encode(),
            Path("requirements.txt"): _lines(*requirements(self.course.config)),
        }

    def checks(self, assignments: list[str]) -> Files:
        """A course that can check these assignments: engine, public graders, data and settings."""
        recorded = {
            path: content
            for name in assignments
            for path, content in self.generated[name].items()
            if path.name == FILE_NAME
        }
        graders = public_graders(self.course, assignments, b"".join(recorded.values()).decode())
        data = data_files(self.course.root, assignments)
        return (
            {ENGINE_FOLDER / path: (ENGINE / path).read_bytes() for path in learner_engine()}
            | {path: self._public(path) for path in [*graders, *data]}
            | recorded
            | {Path(CONFIG_FILE): public_config(self.course, assignments)}
            | {Path(VERSION_FILE): _lines(__version__)}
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


def already_released(course: Course, folder: Path) -> list[str]:
    """The course's assignments that an earlier release wrote in `folder`."""
    written = read_manifest(folder / MANIFEST)
    notebooks = {name: course.stubs(name)[1] for name in course.config.assignments}
    return [name for name, path in notebooks.items() if path.relative_to(course.root) in written]


def refuse_unsafe(course: Course, folder: Path) -> None:
    """Students get all of `folder`, so nothing private may be in it."""
    require_folder(folder)
    for part in (*_PRIVATE, "nbgrader_config.py", "gradebook.db"):
        if (folder / part).exists():
            raise UsageError(f"{folder} holds {part}, which is private; choose a new folder")
    if course.root.is_relative_to(folder.resolve()):
        raise UsageError(f"{folder} holds the course itself; choose a new folder")
    refuse_inside_sources(course, folder)


def refuse_inside_sources(course: Course, folder: Path) -> None:
    """What is written among the course's own files would be copied along with them."""
    for part in ("assignments", "autograder", "data", "solutions"):
        if folder.resolve().is_relative_to(course.root / part):
            raise UsageError(f"{folder} is inside the course's {part}; choose another folder")


def _generated(course: Course, assignment: str) -> Files:
    """The stubs and the recorded examples, as `pcakit build` would leave them."""
    if not course.solution(assignment).is_file():
        raise UsageError(f"{course.root} has no solution to {assignment}: use the full course")
    stale = stale_files(course, assignment)
    return {
        path.relative_to(course.root): stale[path].encode() if path in stale else path.read_bytes()
        for path in (*course.stubs(assignment), course.public(assignment) / FILE_NAME)
    }


def _checker_members(checks: Files) -> Files:
    starters = {
        Path(name): (_HANDOUTS / file).read_bytes() for name, file in _CHECKER_STARTERS.items()
    }
    return starters | bundle.moved_to(bundle.COURSE, checks)


def _handout(name: str, **values: str) -> bytes:
    return (_HANDOUTS / name).read_text(encoding="utf-8").format(**values).encode()


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
