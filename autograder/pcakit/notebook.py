"""What a lesson's notebook imports: `check`, `hint`, `ready`, `as_array` and `one_figure`."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pcakit
from pcakit.compare import as_array
from pcakit.grading.graders import AssignmentGraders
from pcakit.learner.hints import NOTHING_TO_HINT, next_hint
from pcakit.learner.kernel.report import Report, WithoutTraceback
from pcakit.learner.kernel.running import Interrupted, KernelChecker
from pcakit.learner.names import no_such_exercise, owners
from pcakit.learner.remaining import without_untried_options, written_reminder
from pcakit.model.course import Course, find_course
from pcakit.model.results import ExerciseResult
from pcakit.render import terminal
from pcakit.render.status import first_unfinished

__all__ = ["as_array", "check", "hint", "one_figure", "ready"]

Namespace = dict[str, Any]


class NotPassed(WithoutTraceback, AssertionError):
    """Tells nbgrader that a cell's check has failed."""


def check(*exercises: Any) -> Report:
    """Checks the named exercises as they are now defined, or with no name the whole assignment."""
    namespace, config = sys._getframe(1).f_globals, _course().config
    names = _names(exercises, namespace)
    asked, unknown = _by_assignment(names, namespace)
    for name in unknown:
        print(no_such_exercise(config, name))
    report = Report({}, understood=not unknown)
    for assignment, chosen in asked.items():
        results = _results(assignment, chosen, namespace, explained=True)
        if assignment in names:
            results, notes = without_untried_options(config.assignments[assignment], results)
            saved = _saved_notebook(assignment, namespace)
            report.notes += notes + written_reminder(_course(), assignment, saved)
        report.exercises |= results
    # When nbgrader runs a cell, as `validate` does, anything but an error is a pass.
    if "NBGRADER_EXECUTION" in os.environ and not Report(report.exercises).passed:
        raise NotPassed(repr(report))
    report.show()
    return report


def ready(*exercises: Any) -> bool:
    """Whether these exercises pass. If not, it says which the cell is waiting for.

    It does not wait for an exercise that the course has dropped.
    """
    namespace = sys._getframe(1).f_globals
    asked, _ = _by_assignment(_names(exercises, namespace), namespace)
    waiting = [
        name
        for assignment, chosen in asked.items()
        for name, result in _results(assignment, chosen, namespace, explained=False).items()
        if result.status != "passed"
    ]
    if waiting:
        print(f"This cell is waiting for {', '.join(waiting)}. Run it again once the checks pass.")
    return not waiting


def hint(exercise: Any = None) -> None:
    """Shows the next of an exercise's three hints. With no name, the first unfinished one's."""
    namespace, config = sys._getframe(1).f_globals, _course().config
    [name] = _names([exercise] if exercise else [], namespace)
    if owners(config, name):
        print(terminal.wrap(next_hint(_course(), name)))
    elif name in config.assignments:
        settings = config.assignments[name]
        results = _results(name, list(settings.exercises), namespace, explained=False)
        first = first_unfinished(without_untried_options(settings, results)[0])
        print(terminal.wrap(next_hint(_course(), first) if first else NOTHING_TO_HINT))
    else:
        print(no_such_exercise(config, name))


@contextlib.contextmanager
def one_figure() -> Iterator[None]:
    """Shows the figure when the block ends, and not at a `plt.show()` inside an answer."""
    import matplotlib.pyplot as plt

    show, plt.show = plt.show, lambda *args, **kwargs: None
    try:
        yield
    finally:
        plt.show = show
    show()


def _results(
    assignment: str, names: list[str], namespace: Namespace, *, explained: bool
) -> dict[str, ExerciseResult]:
    try:
        return _checker(assignment).check(names, namespace, explained=explained)
    except Interrupted as stop:
        Report(stop.results).show()
        raise
    except KeyboardInterrupt:  # while the graders were loading
        raise Interrupted({}) from None


def _by_assignment(
    names: list[str], namespace: Namespace
) -> tuple[dict[str, list[str]], list[str]]:
    """The exercises that these names stand for, and the names that stand for none."""
    config, asked, unknown = _course().config, dict[str, list[str]](), []
    for name in names:
        if name in config.assignments:
            asked.setdefault(name, []).extend(config.assignments[name].exercises)
        elif having := owners(config, name):
            asked.setdefault(_likeliest(having, namespace), []).append(name)
        else:
            unknown.append(name)
    return asked, unknown


def _likeliest(assignments: Iterable[str], namespace: Namespace) -> str:
    """The one that this notebook defines most of."""
    settings = _course().config.assignments
    return max(assignments, key=lambda a: len(settings[a].exercises.keys() & namespace.keys()))


def _saved_notebook(assignment: str, namespace: Namespace) -> list[Path]:
    """This notebook's file, by the name that Jupyter or VS Code gives it, or else its usual one."""
    told = [namespace.get("__session__"), namespace.get("__vsc_ipynb_file__")]
    paths = [Path(path) for path in told if isinstance(path, str)]
    paths += [*(Path(path.name) for path in paths), Path(f"{assignment}.ipynb")]
    return [path for path in paths if os.path.isfile(path)][:1]  # noqa: PTH113


def _names(exercises: Iterable[Any], namespace: Namespace) -> list[str]:
    """An exercise is given by its name or as itself. None at all means the whole assignment."""
    names = [e if isinstance(e, str) else getattr(e, "__name__", repr(e)) for e in exercises]
    return names or [_likeliest(_course().config.assignments, namespace)]


@functools.cache
def _course() -> Course:
    # The one-file checker brings its own course, whatever the folders above it hold.
    return find_course(getattr(pcakit, "bundled_course", None))


@functools.cache
def _checker(assignment: str) -> KernelChecker:
    return KernelChecker(AssignmentGraders(_course(), assignment, hidden=False))
