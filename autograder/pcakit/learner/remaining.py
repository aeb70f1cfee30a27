"""What is left to do besides the required exercises: optional ones, and written answers."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pcakit.model.course import Course
from pcakit.model.errors import Ungradable
from pcakit.model.results import ExerciseResult
from pcakit.model.settings import Assignment, Limits
from pcakit.reading.cells import read_cells
from pcakit.reading.lesson import (
    WRITTEN,
    WRITTEN_STUB,
    Lesson,
    fingerprint,
    label_of,
    recorded_fingerprints,
)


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
    blanks = {path: _count_blanks(path, course.config.limits) for path in files}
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


def _count_blanks(path: Path, limits: Limits) -> int | None:
    """None for a file with no place for a written answer, such as a script."""
    from pcakit.reading.written import read_written

    try:
        data = path.read_bytes()
        cells, notebook = read_cells(path.name, data, limits), json.loads(data)
        stored = [(cell.source, notebook["cells"][(cell.number or 1) - 1]) for cell in cells]
    except (OSError, ValueError, Ungradable):
        return None
    lesson = _lesson_within(stored, recorded_fingerprints(notebook))
    if not lesson.questions:
        return None
    return len(lesson.questions.keys() - read_written({path.name: data}, lesson, limits).answers)


def _lesson_within(cells: list[tuple[str, dict[str, Any]]], recorded: set[str]) -> Lesson:
    """A learner's only copy of the lesson is the notebook that they have been editing."""
    ours = []
    for text, stored in cells:
        if label_of(stored).startswith(WRITTEN):
            ours.append(stored | {"cell_type": "markdown", "source": WRITTEN_STUB})
        elif text.strip() == WRITTEN_STUB:
            ours.append({"cell_type": "markdown", "id": f"{WRITTEN}{len(ours)}", "source": text})
        elif not recorded or fingerprint(text) in recorded:
            ours.append({"cell_type": stored.get("cell_type"), "source": text})
    return Lesson({"cells": ours})
