"""Makes stubs and notebooks from an assignment's solution and lesson."""

import functools
import json
import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pcakit.authoring.pictures import embed, pictures_in
from pcakit.authoring.solutions import (
    UNPAIRED,
    SolutionParts,
    has_unpaired_fence,
    solution_parts,
    still_needed,
    without_fences,
    without_solutions,
)
from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER, data_files
from pcakit.reading.lesson import WRITTEN_STUB, fingerprints

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_EXERCISE = re.compile(r"# exercise: (\w+)")
FIND_CHECKER = f"""\
import importlib.util
import sys

sys.path[:0] = ["{CHECKER}", "../autograder"]  # where the checker may be
importlib.invalidate_caches()  # it may have been uploaded a moment ago
if not importlib.util.find_spec("pcakit"):
    raise ImportError("Put {CHECKER} beside this notebook (on Colab, upload it), and run again.")
from pcakit.notebook import as_array, check, hint, ready"""
# Authors write both `data/` and `../data/`. Only the first works for a notebook that travels alone.
_DATA_ABOVE = re.compile(r"""(?<=["'])\.\./(?=data["'/])""")
_COPY_DATA = """\
from pcakit.learner.data import copy_data_here

copy_data_here()  # so that data/ is beside this notebook, wherever it runs"""
_GIVEN = "# This one is given to you: it is not an exercise. Run the cell, and use it as it is."
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and JupyterLab


@dataclass(frozen=True)
class LessonCell:
    role: Literal["text", "code", "setup", "answer", "check", "written"]
    source: str
    exercise: str = ""
    tags: tuple[str, ...] = ()
    pictures: dict[str, Path] = field(default_factory=dict)  # by their addresses in `source`

    @property
    def folded(self) -> bool:
        return self.cell_type == "code" and "fold" in self.tags

    @property
    def cell_type(self) -> str:
        return "markdown" if self.role in ("text", "written") else "code"


def lesson_cells(course: Course, assignment: str) -> list[LessonCell]:
    """The solved lesson, with its solution fences."""
    path = course.lesson(assignment)
    written, parts, given = _read(course, assignment)
    unplaced, cells = parts.answers | parts.dropped, []
    has_data = bool(data_files(course.root, [assignment]))
    for cell in written:
        if cell.role == "setup":
            start = f"{FIND_CHECKER}\n{_COPY_DATA}" if has_data else FIND_CHECKER
            source = _joined(parts.imports, start, parts.helpers)
            cells.append(replace(cell, source=source))
        elif cell.role != "answer":
            cells.append(cell)
        elif (name := cell.exercise) not in unplaced:
            solution = course.solution(assignment).name
            raise UsageError(f"{path}: {name} is placed twice, or {solution} does not define it")
        else:
            del unplaced[name]
            if name in parts.answers:
                cells.append(LessonCell("answer", parts.answers[name], name))
                cells.append(LessonCell("check", f'check("{name}")', name))
            elif name in given:
                cells.append(LessonCell("code", f"{_GIVEN}\n{given[name]}"))
    if unplaced:
        raise UsageError(f"{path} needs a code cell that says only: # exercise: {[*unplaced][0]}")
    if not any(cell.role == "setup" for cell in cells):
        raise UsageError(f"{path} needs a code cell that says only: # setup")
    return [
        replace(cell, source=_DATA_ABOVE.sub("", cell.source))
        if has_data and cell.cell_type == "code"
        else cell
        for cell in cells
    ]


def dropped_notes(course: Course, assignment: str) -> list[str]:
    """Tells the author what students get of each exercise that course_config.py leaves out."""
    _, parts, given = _read(course, assignment)
    return [
        f"{name} is dropped from {assignment}. "
        + (
            "Other code calls it, so students are given its solution."
            if name in given
            else "Nothing calls it, so students get none of it."
        )
        for name in parts.dropped
    ]


def _read(
    course: Course, assignment: str
) -> tuple[list[LessonCell], SolutionParts, dict[str, str]]:
    """The lesson's cells as written, the solution, and the dropped exercises that are given."""
    path = course.lesson(assignment)
    cells = []
    for cell in _parsed(path.read_text(encoding="utf-8-sig")):
        source, tags = cell.source.strip(), tuple(cell.metadata.get("tags", ()))
        if has_unpaired_fence(source):
            raise UsageError(
                f"{path}: in the cell that starts `{source.splitlines()[0]}`, {UNPAIRED}"
            )
        if cell.cell_type != "code":
            pictures = pictures_in(source, path.parent)
            role: Any = "written" if "written" in tags else "text"
            cells.append(LessonCell(role, source, tags=tags, pictures=pictures))
        elif found := _EXERCISE.fullmatch(source):
            cells.append(LessonCell("answer", "", found[1]))
        else:
            role = "setup" if source == "# setup" else "code"
            cells.append(LessonCell(role, source, tags=tags))
    parts = solution_parts(course, assignment, {cell.exercise for cell in cells} - {""})
    code = "\n".join(cell.source for cell in cells if cell.role == "code")
    given = {name: without_fences(text) for name, text in still_needed(parts, code).items()}
    return cells, parts, given


@functools.cache
def _parsed(markdown: str) -> list[Any]:
    # jupytext imports jsonschema. Wherever JupyterLab is installed, that spends seconds on this
    # optional library, for a kind of address that no notebook has. None makes its import fail.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    import jupytext

    return jupytext.reads(markdown, fmt="md").cells


def for_students(cells: list[LessonCell]) -> list[LessonCell]:
    return [
        replace(cell, source=WRITTEN_STUB, pictures={})
        if cell.role == "written"
        else replace(cell, source=without_solutions(cell.source))
        for cell in cells
    ]


def notebook(cells: list[LessonCell]) -> dict[str, Any]:
    ours = (
        embed(cell.source, cell.pictures)
        for cell in cells
        if cell.role in ("text", "code", "setup")
    )
    return {
        "cells": [
            {
                "cell_type": cell.cell_type,
                "id": f"{cell.role}-{cell.exercise or number}"[:64],
                "metadata": dict(_FOLDED) if cell.folded else {},
                "source": embed(cell.source, cell.pictures).splitlines(keepends=True),
            }
            | ({"execution_count": None, "outputs": []} if cell.cell_type == "code" else {})
            for number, cell in enumerate(cells, 1)
        ],
        "metadata": {
            "kernelspec": dict(KERNEL),
            "language_info": {"name": "python"},
            # Tells the lesson's text from a student's, even after the lesson has been edited.
            "pcakit": {"lesson": fingerprints(ours)},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def notebook_text(cells: list[LessonCell]) -> str:
    return json.dumps(notebook(cells), indent=1, ensure_ascii=False) + "\n"


def script_text(course: Course, assignment: str) -> str:
    _, parts, given = _read(course, assignment)
    heading = (
        f'"""Your answers to {assignment}. The lesson is in {assignment}.ipynb.\n\n'
        "Replace each `raise NotImplementedError` with your code. Then, in a terminal:\n\n"
        f"    pcakit check assignments/{assignment}.py\n"
        f"    pcakit hint {next(iter(parts.answers))}\n"
        '"""'
    )
    definitions = [
        *(f"# Given to you: this is not an exercise.\n{text}" for text in given.values()),
        *parts.answers.values(),
    ]
    top = _joined(heading, parts.imports, parts.helpers)
    return without_solutions("\n\n\n".join([top, *definitions])) + "\n"


def _joined(*pieces: str) -> str:
    return "\n\n".join(filter(None, pieces))
