"""What a lesson's notebook imports: `check`, `hint`, `ready` and `as_array`."""

import functools
import os
import sys
from dataclasses import dataclass
from typing import Any

import pcakit
from pcakit.compare import as_array
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.live import live_grader
from pcakit.learner.hints import next_hint
from pcakit.model.course import Course, find_course
from pcakit.model.errors import UsageError
from pcakit.model.results import ExerciseResult, verdict
from pcakit.render import html, terminal

__all__ = ["as_array", "check", "hint", "ready"]


@dataclass(frozen=True, repr=False)
class Report:
    """Jupyter shows this as HTML, and anything else as text."""

    exercises: dict[str, ExerciseResult]

    @property
    def passed(self) -> bool:
        return all(result.status == "passed" for result in self.exercises.values())

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return terminal.render_exercises(self.exercises)

    def _repr_html_(self) -> str:
        return html.render_exercises(self.exercises)


class NotPassed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the checker."""
        return [str(self)]


def check(*exercises: Any) -> Report | None:
    """Checks the named exercises as they are now defined, or with no name the whole assignment."""
    report = _check(exercises, sys._getframe(1).f_globals)
    if "NBGRADER_EXECUTION" not in os.environ:
        return report
    # When nbgrader runs a cell, as `validate` does, anything but an error is a pass.
    if not report.passed:
        raise NotPassed(repr(report))
    return None


def ready(*exercises: Any) -> bool:
    """Whether these exercises pass. If not, it says which the cell is waiting for."""
    report = _check(exercises, sys._getframe(1).f_globals)
    waiting = [name for name, result in report.exercises.items() if result.status != "passed"]
    if waiting:
        print(f"This cell is waiting for {', '.join(waiting)}. Run it again once the checks pass.")
    return not waiting


def hint(exercise: Any) -> None:
    """Shows the next of an exercise's three hints."""
    print(terminal.wrap(next_hint(_course(), _name(exercise))))


def _check(exercises: tuple[Any, ...], namespace: dict[str, Any]) -> Report:
    names = [_name(exercise) for exercise in exercises]
    assignments = _course().config.assignments
    if len(names) == 1 and names[0] in assignments:
        names = list(assignments[names[0]].exercises)
    fitting = [a for a, settings in assignments.items() if settings.exercises.keys() >= set(names)]
    if not fitting:
        raise UsageError(f"no assignment has {' and '.join(map(repr, names))}")
    assignment = max(fitting, key=lambda a: len(assignments[a].exercises.keys() & namespace.keys()))
    grader = live_grader(_kit(assignment), namespace)
    try:
        results = grader.grade(names or assignments[assignment].exercises)
    except KeyboardInterrupt:
        advice = "If it never finishes, look for a loop whose condition can never become false."
        results = grader.results | {
            grader.running: verdict("timeout", "You interrupted it.", advice)
        }
    return Report(results)


def _name(exercise: Any) -> str:
    return exercise if isinstance(exercise, str) else getattr(exercise, "__name__", repr(exercise))


@functools.cache
def _course() -> Course:
    # The one-file checker brings its own course, whatever the folders above it hold.
    return find_course(getattr(pcakit, "bundled_course", None))


@functools.cache
def _kit(assignment: str) -> AssignmentGraders:
    return AssignmentGraders(_course(), assignment, hidden=False)
