"""Makes stubs and notebooks from an assignment's solution and lesson."""

import ast
import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER

_SOLUTION = re.compile(
    r"^([ \t]*)#+ ?BEGIN SOLUTION\b.*?^[ \t]*#+ ?END SOLUTION\b[^\n]*", re.MULTILINE | re.DOTALL
)
_EXERCISE = re.compile(r"# exercise: (\w+)")
_SETUP = f"""\
import importlib.util
import sys

sys.path[:0] = ["{CHECKER}", "../autograder"]  # where the checker may be
importlib.invalidate_caches()  # it may have been uploaded a moment ago
if not importlib.util.find_spec("pcakit"):
    raise ImportError("Put {CHECKER} beside this notebook (on Colab, upload it), and run again.")
from pcakit.notebook import as_array, check, hint, ready"""
WRITTEN_STUB = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class LessonCell:
    role: Literal["text", "code", "setup", "answer", "check", "written"]
    source: str
    exercise: str = ""

    @property
    def cell_type(self) -> str:
        return "markdown" if self.role in ("text", "written") else "code"


def without_solutions(source: str) -> str:
    return _SOLUTION.sub(r"\1# YOUR CODE HERE\n\1raise NotImplementedError", source)


def _solution_parts(course: Course, assignment: str) -> tuple[str, dict[str, str]]:
    """What every answer shares, such as imports, and then each exercise's definition."""
    path = course.solution(assignment)
    source = path.read_text(encoding="utf-8")
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None
    lines = source.split("\n")
    exercises = course.assignment(assignment).exercises
    shared, answers, end = [], {}, 0
    for node in tree.body:
        start, end = end, node.end_lineno or end
        while end < len(lines) and lines[end].startswith((" ", "\t")):  # the closing fence
            end += 1
        text = "\n".join(lines[start:end])
        name = getattr(node, "name", "")
        if name in exercises:
            answers[name] = text.strip()
        elif not (node is tree.body[0] and ast.get_docstring(tree)):
            shared.append(text)
    for name in exercises:
        if name not in answers:
            raise UsageError(f"{path} does not define the exercise {name}")
        stub = without_solutions(answers[name])
        if stub == answers[name] or re.search("(BEGIN|END) SOLUTION", stub):
            raise UsageError(
                f"{path}: {name} needs ### BEGIN SOLUTION and ### END SOLUTION, in pairs"
            )
    return "\n".join(shared).strip(), {name: answers[name] for name in exercises}


def lesson_cells(course: Course, assignment: str) -> list[LessonCell]:
    """The solved lesson, with its solution fences."""
    import jupytext

    shared, answers = _solution_parts(course, assignment)
    path = course.lesson(assignment)
    cells = []
    for cell in jupytext.reads(path.read_text(encoding="utf-8"), fmt="md").cells:
        source = cell.source.strip()
        if cell.cell_type != "code":
            cells.append(
                LessonCell(
                    "written" if "written" in cell.metadata.get("tags", ()) else "text", source
                )
            )
        elif source == "# setup":
            cells += [LessonCell("setup", _SETUP), LessonCell("code", shared)]
        elif found := _EXERCISE.fullmatch(source):
            name = found[1]
            if name not in answers:
                raise UsageError(f"{path}: {name} is placed twice, or is not in course_config.py")
            cells.append(LessonCell("answer", answers.pop(name), name))
            cells.append(LessonCell("check", f'check("{name}")', name))
        else:
            cells.append(LessonCell("code", source))
    for name in answers:
        raise UsageError(f"{path} needs a code cell that says only: # exercise: {name}")
    if not any(cell.role == "setup" for cell in cells):
        raise UsageError(f"{path} needs a code cell that says only: # setup")
    return cells


def for_students(cells: list[LessonCell]) -> list[LessonCell]:
    return [
        LessonCell(
            cell.role,
            WRITTEN_STUB if cell.role == "written" else without_solutions(cell.source),
            cell.exercise,
        )
        for cell in cells
    ]


def notebook(cells: list[LessonCell]) -> dict[str, Any]:
    return {
        "cells": [
            {
                "cell_type": cell.cell_type,
                "id": f"{cell.role}-{cell.exercise or number}"[:64],
                "metadata": {},
                "source": cell.source.splitlines(keepends=True),
            }
            | ({"execution_count": None, "outputs": []} if cell.cell_type == "code" else {})
            for number, cell in enumerate(cells, 1)
        ],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def notebook_text(cells: list[LessonCell]) -> str:
    return json.dumps(notebook(cells), indent=1, ensure_ascii=False) + "\n"


def script_text(course: Course, assignment: str) -> str:
    shared, answers = _solution_parts(course, assignment)
    heading = (
        f'"""Your answers to {assignment}. The lesson is in {assignment}.ipynb.\n\n'
        "Replace each `raise NotImplementedError` with your code. Then, in a terminal:\n\n"
        f"    pcakit check assignments/{assignment}.py\n"
        f"    pcakit hint {next(iter(answers))}\n"
        '"""'
    )
    return (
        without_solutions("\n\n\n".join([f"{heading}\n\n{shared}".strip(), *answers.values()]))
        + "\n"
    )
