"""Lets a learner run the graders with plain `pytest`, with the verdicts of `pcakit check`."""

import contextlib
from pathlib import Path

import pytest

from pcakit.grading.suite import MARKER, PLUGIN_NAME, Fixtures, exercise_of
from pcakit.learner.checking import Checker, open_checker, what_to_check
from pcakit.learner.remaining import without_untried_options
from pcakit.model.course import Course, load_course
from pcakit.model.errors import UsageError
from pcakit.model.importing import make_importable
from pcakit.model.results import SubmissionResult
from pcakit.render.terminal import render_details


def add_options(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, metavar="FILE", help="the answers to grade")


def configure(config: pytest.Config, root: Path) -> None:
    if config.pluginmanager.has_plugin(PLUGIN_NAME):
        return  # this is the engine's own run of the graders
    try:
        course = load_course(root)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None
    make_importable(course)
    config.addinivalue_line("markers", MARKER)
    config.pluginmanager.register(_Plugin(course))


class _Plugin(Fixtures):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course = course
        self.cleanup = contextlib.ExitStack()
        self.results: dict[str, SubmissionResult] = {}
        self.explained: set[tuple[str, str | None]] = set()
        self.checker: Checker
        self.targets: dict[str, list[Path]]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        asked = {self._assignment(item) for item in items if exercise_of(item)}
        if not asked:
            return
        file, only = config.getoption("submission", None), min(asked) if len(asked) == 1 else None
        try:
            self.targets = what_to_check(self.course, file, only)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        hidden = any(self._is_hidden(item) for item in items)
        self.checker = self.cleanup.enter_context(open_checker(self.course, hidden=hidden))
        others = [i for i in items if exercise_of(i) and self._assignment(i) not in self.targets]
        config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if item not in others]

    def pytest_unconfigure(self) -> None:
        self.cleanup.close()

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        """Gives the test the verdict that `pcakit check` gets for it, with its diagnosis."""
        if (name := exercise_of(pyfuncitem)) is None:
            return None
        assignment = self._assignment(pyfuncitem)
        if assignment not in self.results:
            self.results[assignment] = self.checker.check(assignment, self.targets[assignment])
        result = self.results[assignment]
        if result.status != "graded":
            pytest.fail(f"Not graded: {result.reason}", pytrace=False)
        exercise = result.exercises[name]
        if not without_untried_options(self.course.assignment(assignment), {name: exercise})[0]:
            pytest.skip(f"{name} is optional, and not attempted")
        tests = self.checker.graders[assignment].graders.suite.tests[name]
        failed = {(check.title, check.hidden) for check in exercise.checks if not check.passed}
        verdicts = {(t.item.path, t.item.name): (t.title, t.hidden) not in failed for t in tests}
        # What no single test shows, such as a changed argument, fails them all.
        is_spared = not all(verdicts.values()) and verdicts.get((pyfuncitem.path, pyfuncitem.name))
        if exercise.status == "passed" or is_spared:
            return True
        first = (assignment, name) not in self.explained
        self.explained.add((assignment, name))
        pytest.fail(render_details(exercise) if first else f"As above, for {name}.", pytrace=False)

    def _assignment(self, item: pytest.Item) -> str:
        return item.path.relative_to(self.course.root / "autograder").parts[1]

    def _is_hidden(self, item: pytest.Item) -> bool:
        return item.path.is_relative_to(self.course.root / "autograder" / "hidden")
