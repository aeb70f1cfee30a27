"""An assignment's pytest graders: collected once, then run again for each submission."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from pcakit.grading.files_read import FilesRead
from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.importing import load_file, make_importable

PLUGIN_NAME = "pcakit-graders"
SKIPPED = (pytest.skip.Exception, pytest.xfail.Exception)  # such a test is left out of the marks
PUBLIC_SEED = "public"  # so that a check at home sees the same data as grading does
MARKER = "exercise(name): the function or class that this test grades"
# We keep the outcomes ourselves, and each of these would add to the cost of every test.
_UNUSED_PLUGINS = (
    "cacheprovider capture doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise terminal terminalprogress tmpdir threadexception unittest "
    "unraisableexception warnings debugging subtests"
)


@dataclass(frozen=True)
class GraderTest:
    item: pytest.Item
    title: str
    hidden: bool


class Fixtures:
    """What a grader can ask for."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}  # for the test that is running

    @pytest.fixture
    def student(self) -> Any:
        """The submission. `student.f(x)` calls its `f`, in another process."""
        return self.values.get("student")

    @pytest.fixture
    def rng(self) -> Any:
        """A NumPy generator of this test's own, seeded from the secret in a hidden test."""
        return self.values.get("rng")

    @pytest.fixture
    def shared_rng(self) -> Any:
        """As `rng`, but it starts alike in all of an exercise's tests, which can so share calls."""
        return self.values.get("shared_rng")

    @pytest.fixture
    def reference(self) -> Any:
        """The solution, as a module. Only hidden tests can count on it."""
        return self.values.get("reference")


class _Recorder(Fixtures):
    __name__ = PLUGIN_NAME

    def __init__(self) -> None:
        super().__init__()
        self.items: list[pytest.Item] = []
        self.problems: list[str] = []

    @pytest.fixture
    def tmp_path(self) -> Iterator[Path]:
        """pytest's own needs a session that is still running, and would keep every folder."""
        with tempfile.TemporaryDirectory(prefix="pcakit-") as folder:
            yield Path(folder)

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", MARKER)

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value.__cause__ or call.excinfo.value
            self.problems.append(f"{node.path} cannot be loaded: {type(error).__name__}: {error}")

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        # As a package, a folder would have its __init__.py looked up again before every test.
        return pytest.Dir.from_parent(parent, path=path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = session.items
        return True


class Suite:
    def __init__(self, course: Course, assignment: str, *, hidden: bool) -> None:
        self.assignment, self.settings = assignment, course.assignment(assignment)
        self.recorder, self.files_read = _Recorder(), FilesRead(course.root)
        self.noting = self.files_read.noting if hidden else nullcontext
        folders = [course.public(assignment), *([course.hidden(assignment)] if hidden else [])]
        with self.noting():
            self._collect(course, [folder for folder in folders if folder.is_dir()])
            self.reference = load_file(course, course.solution(assignment)) if hidden else None
        self.tests: dict[str, list[GraderTest]] = {name: [] for name in self.settings.exercises}
        self.unlisted: dict[str, str] = {}  # for each grader whose exercise is not in the settings
        for item in self.recorder.items:
            name = exercise_of(item)
            if name is None:
                raise UsageError(f"{item.nodeid} needs @pytest.mark.exercise(NAME)")
            if name not in self.tests:
                self.unlisted[item.nodeid] = name
                continue
            title = (inspect.getdoc(getattr(item, "function", None)) or item.name).splitlines()[0]
            is_hidden = item.path.is_relative_to(course.hidden(assignment))
            self.tests[name].append(GraderTest(item, title, is_hidden))
        for name, tests in self.tests.items():
            if not tests:
                raise UsageError(f"the exercise {name} has no grader in {folders[0]}")
            tests.sort(key=lambda test: test.hidden)

    def _collect(self, course: Course, folders: list[Path]) -> None:
        if not folders:
            return
        make_importable(course)
        options = [f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS.split()]
        options += ["--disable-plugin-autoload", "--assert=plain"]
        options += ["--import-mode=importlib", "-c", os.devnull]
        # pytest must look no higher than this, as the folders above may not be ours to read.
        top = str(course.root / "autograder")
        options += ["--rootdir", top, "--confcutdir", top]
        # Relative, as pytest takes a "[" anywhere in a path for the start of a test's parameters.
        options += [str(folder.relative_to(course.root)) for folder in folders]
        # Nobody's personal pytest settings may select or skip a grader.
        personal = {
            n: os.environ.pop(n) for n in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS") if n in os.environ
        }
        try:
            with chdir(course.root):
                status = pytest.main(options, plugins=[self.recorder])
        finally:
            os.environ.update(personal)
        if status == pytest.ExitCode.INTERRUPTED and not self.recorder.problems:
            raise KeyboardInterrupt
        if self.recorder.problems:
            raise UsageError(self.recorder.problems[0])

    def run(self, test: GraderTest, student: object, seed: str) -> BaseException | None:
        """Runs one test, and returns what it raised."""
        item: Any = test.item
        values = self.recorder.values = {"student": student, "reference": self.reference}
        for fixture, owner in [("rng", item.name), ("shared_rng", str(exercise_of(item)))]:
            if fixture in item.fixturenames:
                name = "\0".join([seed if test.hidden else PUBLIC_SEED, self.assignment, owner])
                digest = hashlib.sha256(name.encode()).digest()
                values[fixture] = np.random.default_rng(int.from_bytes(digest))
        # pytest's three phases, less its reports: a traceback is slow, and full of hidden data.
        hooks = item.config.hook
        item._initrequest()  # forgets the last run's fixtures
        item.funcargs.update(values)  # so pytest sets up only any others
        try:
            with self.noting():
                hooks.pytest_runtest_setup(item=item)
                if item.get_closest_marker("xfail"):
                    pytest.xfail()
                hooks.pytest_runtest_call(item=item)
        except (Exception, *SKIPPED) as error:
            return error
        except pytest.fail.Exception as failure:
            return AssertionError(failure.msg)
        finally:
            hooks.pytest_runtest_teardown(item=item, nextitem=None)
        return None


def exercise_of(item: pytest.Item) -> str | None:
    marker = item.get_closest_marker("exercise")
    return marker.args[0] if marker and marker.args else None
