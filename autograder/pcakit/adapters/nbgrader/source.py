"""An assignment's notebook for nbgrader's `source` folder, and the names of its marked cells."""

import json
import re
from dataclasses import replace
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions
from traitlets.config import Config

from pcakit.adapters.nbgrader.settings import notebook_of
from pcakit.authoring import lessons
from pcakit.authoring.lessons import LessonCell
from pcakit.authoring.solutions import without_solutions
from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.settings import Assignment
from pcakit.reading.lesson import (
    WRITTEN,
    WRITTEN_STUB,
    Lesson,
    label_of,
    recorded_fingerprints,
)

ANSWER = "-answer"  # after an exercise's name; the name alone is the cell that holds its mark
# Without our runner, nbgrader gives full marks to any test cell that raises nothing. This is a
# hidden test, so nbgrader adds it to each submission, whatever the student did to the cell.
_GUARD = """\
if __import__("os").environ.get("NBGRADER_EXECUTION") == "autograde":
    raise RuntimeError(
        "Not graded: pcakit's runner is not in use. Install pcakit beside nbgrader, "
        "run `pcakit nbgrader DIR` on this course root, and autograde again with --force."
    )"""


def source_notebook(course: Course, assignment: str, coursedir: CourseDirectory) -> bytes:
    config = coursedir.config  # the nbgrader course may have fences of its own
    settings = course.assignment(assignment)
    cells = lessons.lesson_cells(course, assignment)
    written = [f"{WRITTEN}{n + 1}" for n in range(sum(cell.role == "written" for cell in cells))]
    if settings.written_points and not written:
        raise UsageError(f'{course.lesson(assignment)} needs a "written" cell for written_points')
    points, written_names = points_by_cell(settings, written), iter(written)
    notebook = lessons.notebook([_with_fences(cell, config) for cell in cells])
    for cell, stored in zip(cells, notebook["cells"], strict=True):
        if cell.role == "answer":
            stored["metadata"] = marking(cell.exercise + ANSWER, solution=True)
        elif cell.role == "check":
            stored["metadata"] = marking(cell.exercise, points=points[cell.exercise])
        elif cell.role == "written":
            name = next(written_names)
            stored["metadata"] = marking(name, solution=True, points=points[name])
    # Students may have fetched an earlier version, whose text must not be taken for their own.
    known = recorded_fingerprints(notebook) | handed_out(coursedir, assignment).fingerprints
    notebook["metadata"]["pcakit"]["lesson"] = " ".join(sorted(known))
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def handed_out(coursedir: CourseDirectory, assignment: str) -> Lesson:
    """The released lesson or, where that has been deleted, the source without its answers."""
    source, release = (_stored(coursedir, step, assignment) for step in ("source", "release"))
    for cell in source["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            is_code = cell["cell_type"] == "code"
            cell["source"] = without_solutions("".join(cell["source"])) if is_code else WRITTEN_STUB
    lesson = Lesson(release if release["cells"] else source)
    lesson.fingerprints |= recorded_fingerprints(source)
    return lesson


def written_cells(coursedir: CourseDirectory, assignment: str) -> list[str]:
    """The names of the written answers, in the newest version of the lesson that the root has."""
    source, release = (_stored(coursedir, step, assignment) for step in ("source", "release"))
    labels = map(label_of, source["cells"] or release["cells"])
    return [label for label in labels if label.startswith(WRITTEN)]


def _stored(coursedir: CourseDirectory, step: str, assignment: str) -> dict[str, Any]:
    path = notebook_of(coursedir, step, assignment)
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return {"cells": []}
    except ValueError:
        raise UsageError(f"{path} is damaged; delete it, and run `pcakit nbgrader` again") from None


def points_by_cell(settings: Assignment, written: list[str]) -> dict[str, float]:
    """Written answers share their points equally."""
    points = {name: exercise.points for name, exercise in settings.exercises.items()}
    return points | {name: settings.written_points / len(written) for name in written}


def marking(name: str, *, solution: bool = False, points: float | None = None) -> dict[str, Any]:
    """A cell's metadata. A solution takes a comment, and a cell with points takes a mark."""
    fields = {
        "grade": points is not None,
        "grade_id": name,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    }
    return {"nbgrader": fields | ({} if points is None else {"points": points})}


def _with_fences(cell: LessonCell, config: Config) -> LessonCell:
    if cell.role == "answer":
        clearing = ClearSolutions(config=config)
        fences = {
            "BEGIN": clearing.begin_solution_delimeter,
            "END": clearing.end_solution_delimeter,
        }
        source = re.sub(
            r"#+ ?(BEGIN|END) SOLUTION\b", lambda fence: f"### {fences[fence[1]]}", cell.source
        )
    elif cell.role == "check":
        hiding = ClearHiddenTests(config=config)
        begin, end = hiding.begin_test_delimeter, hiding.end_test_delimeter
        source = f"### {begin}\n{_GUARD}\n### {end}\n{cell.source}"
    else:  # nbgrader clears a written answer itself, and refuses fences in any other cell
        source = without_solutions(cell.source)
    return replace(cell, source=source)
