"""What is left to do besides the required exercises: optional ones, and written answers."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pcakit.model.course import Course
from pcakit.model.results import ExerciseResult
from pcakit.model.settings import Assignment


def without_untried_options(
    assignment: Assignment, results: Mapping[str, ExerciseResult]
) -> tuple[dict[str, ExerciseResult], list[str]]:
    """The results that count, and a note on the rest: an exercise of no points may be left."""
    untried = [
        name
        for name, result in results.items()
        if result.status == "not_attempted" and not assignment.exercises[name].points
    ]
    notes = [f"Optional, and not attempted: {', '.join(untried)}."] if untried else []
    return {name: result for name, result in results.items() if name not in untried}, notes


def written_reminder(course: Course, assignment: str, files: Iterable[Path]) -> list[str]:
    """A note, unless one of these saved files holds every written answer."""
    if not (points := course.assignment(assignment).written_points):
        return []
    # Imported only here, as most assignments have no written answer.
    from pcakit.learner.blanks import count_blanks
    from pcakit.reading.lesson import WRITTEN_STUB

    blanks = {path: count_blanks(path, course.config.limits) for path in files}
    if 0 in blanks.values():
        return []
    worth = f"A person marks it, for {points:g} points."
    if unfinished := [path for path, count in blanks.items() if count]:
        return [
            f"Still to do: a written answer is blank in {unfinished[0].name}, as last saved. "
            f"Write it in place of {WRITTEN_STUB}, and save. {worth}"
        ]
    return [
        "Not checked: the written answer. It goes in the lesson's notebook, in place of "
        f"{WRITTEN_STUB}, so hand that notebook in. {worth}"
    ]
