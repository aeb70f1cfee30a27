"""What students receive: the learner's engine, and the public parts of some assignments."""

import functools
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pcakit import __version__
from pcakit.authoring.building import earlier_stubs, stale_files
from pcakit.authoring.copying import MANIFEST, PYTEST_INI, read_manifest, write_generated
from pcakit.authoring.shipping import learner_engine, public_graders
from pcakit.diagnosis.examples import FILE_NAME
from pcakit.learner.updating import bundle
from pcakit.learner.updating.bundle import Files
from pcakit.learner.updating.documents import fingerprints_of
from pcakit.model.course import ENGINE, Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER, CONFIG_FILE, ENGINE_FOLDER, VERSION_FILE, data_files
from pcakit.model.settings import Assignment, Config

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
    libraries = (library.requirement or library.name for library in config.libraries)
    return sorted({*_OWN_REQUIREMENTS, *libraries})


class Release:
    """Holds nothing of any assignment but `assignments`, which by default is all of them."""

    def __init__(self, course: Course, assignments: Iterable[str] | None = None) -> None:
        chosen = {
            name: course.assignment(name) for name in assignments or course.config.assignments
        }
        self.course = course
        self.assignments = [name for name in course.config.assignments if name in chosen]
        self.generated: Files = {}  # as `pcakit build` would leave them, whatever is there now
        for name in self.assignments:
            if not course.solution(name).is_file():
                raise UsageError(f"{course.root} has no solution to {name}: use the full course")
            stale = {path: text.encode() for path, text in stale_files(course, name).items()}
            made = (*course.stubs(name), course.public(name) / FILE_NAME)
            current = {path: path.read_bytes() for path in made if path not in stale}
            self.generated |= {p.relative_to(course.root): b for p, b in (current | stale).items()}
        self.data = {path: self._public(path) for path in data_files(course.root, chosen)}
        self.checks = self._checks()

    @functools.cached_property
    def checker(self) -> bytes:
        """The one-file checker, for a notebook that travels alone."""
        return bundle.pack(self._checker_members())

    def write(self, folder: Path) -> None:
        """The students' copy of the course."""
        refuse_unsafe(self.course, folder)
        conftest, needs = Path("autograder/conftest.py"), requirements(self.course.config)
        handouts = {path: data for path, data in self.generated.items() if path not in self.checks}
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
        members = self._checker_members() | bundle.moved_to(bundle.HANDOUTS, handouts)
        members[bundle.EARLIER] = _lines(*sorted(fingerprints_of(earlier_stubs(self.course))))
        write_generated(folder, bundle.student_folder(members), prune=True)

    def beside_notebook(self, assignment: str) -> Files:
        """What a notebook that travels alone needs next to it."""
        if self.assignments != [assignment]:
            return Release(self.course, [assignment]).beside_notebook(assignment)
        return self.data | {
            Path(CHECKER): self.checker,
            Path("README.md"): self._readme("fetched.md", assignment),
            Path("pytest.ini"): _CHECKER_PYTEST_INI.encode(),
            Path("requirements.txt"): _lines(*requirements(self.course.config)),
        }

    def _checks(self) -> Files:
        """A course that can check answers: engine, public graders, data and settings."""
        recorded = {path: data for path, data in self.generated.items() if path.suffix == ".json"}
        graders = public_graders(
            self.course, self.assignments, b"".join(recorded.values()).decode()
        )
        # Written from the values, as the instructor's comments and code may name students.
        settings = {name: _anonymous(self.course.assignment(name)) for name in self.assignments}
        config = bundle.config_text(replace(self.course.config, assignments=settings))
        return (
            {ENGINE_FOLDER / path: (ENGINE / path).read_bytes() for path in learner_engine()}
            | {path: self._public(path) for path in graders}
            | recorded
            | self.data
            | {Path(CONFIG_FILE): config, Path(VERSION_FILE): _lines(__version__)}
        )

    def _checker_members(self) -> Files:
        starters = {
            Path(name): (_HANDOUTS / file).read_bytes() for name, file in _CHECKER_STARTERS.items()
        }
        return starters | bundle.moved_to(bundle.COURSE, self.checks)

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
    written = read_manifest(folder / MANIFEST) if folder.is_dir() else {}
    notebooks = {name: course.stubs(name)[1] for name in course.config.assignments}
    return [name for name, path in notebooks.items() if path.relative_to(course.root) in written]


def refuse_unsafe(course: Course, folder: Path) -> None:
    """Students get all of `folder`, so nothing private may be in it."""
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


def _anonymous(assignment: Assignment) -> Assignment:
    if not (deadline := assignment.deadline):
        return assignment
    return replace(assignment, deadline=replace(deadline, due=str(deadline.due), extensions={}))


def _handout(name: str, **values: str) -> bytes:
    return (_HANDOUTS / name).read_text(encoding="utf-8").format(**values).encode()


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
