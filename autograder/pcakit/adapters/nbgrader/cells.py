"""Keeps an assignment's cells in the gradebook in line with the course.

nbgrader itself refuses to add or remove a cell once there are submissions. Here an exercise can be
dropped at any time: a marker's marks and comments on it are set aside, and return if it does.
"""

import json
from pathlib import Path
from typing import Any

from nbgrader import api

from pcakit.adapters.nbgrader.source import ANSWER
from pcakit.reading.lesson import WRITTEN

_BY_HAND = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}


def align_cells(db: Any, notebook: api.Notebook, points: dict[str, float], aside: Path) -> None:
    """`points` has each exercise and written answer. `aside` is the file for dropped marks."""
    exercises = exercise_names(notebook)
    ours = {
        cell.name: cell
        for cell in notebook.grade_cells
        if cell.name in exercises or cell.name.startswith(WRITTEN)
    }
    for name in ours.keys() & points.keys():
        ours[name].max_score = points[name]
    if ours.keys() != points.keys():
        kept = json.loads(aside.read_bytes()) if aside.exists() else {}
        for name in ours.keys() - points.keys():
            kept[name] = _remove(db, notebook, name)
        aside.parent.mkdir(exist_ok=True)
        aside.write_text(json.dumps(kept, indent=1))  # before the commit deletes them
        for name in points.keys() - ours.keys():
            _add(db, notebook, name, points[name], kept.get(name, {}))
    db.commit()


def exercise_names(notebook: api.Notebook) -> set[str]:
    """The notebook may have other marked cells too, from the nbgrader course's header or footer."""
    names = (cell.name for cell in notebook.solution_cells)
    return {name.removesuffix(ANSWER) for name in names if name.endswith(ANSWER)}


def _answer_cell(name: str) -> str:
    """A written answer's one cell holds both the answer and the mark."""
    return name if name.startswith(WRITTEN) else name + ANSWER


def _remove(db: Any, notebook: api.Notebook, name: str) -> dict[str, dict[str, Any]]:
    """Returns what markers had entered, by student."""
    entered: dict[str, dict[str, Any]] = {}
    names = {name, _answer_cell(name)}
    for cell in notebook.grade_cells + notebook.solution_cells:
        if cell.name in names:
            for row in cell.grades + cell.comments:
                for field in _BY_HAND[type(row)]:
                    if (value := getattr(row, field)) is not None:
                        entered.setdefault(row.student.id, {})[field] = value
                db.delete(row)
            db.delete(cell)
    for cell in notebook.source_cells:
        if cell.name in names:
            db.delete(cell)
    return entered


def _add(
    db: Any, notebook: api.Notebook, name: str, points: float, entered: dict[str, dict[str, Any]]
) -> None:
    kind = "markdown" if name.startswith(WRITTEN) else "code"
    marked = api.GradeCell(name=name, notebook=notebook, max_score=points, cell_type=kind)
    commented = api.SolutionCell(name=_answer_cell(name), notebook=notebook)
    db.add_all([marked, commented])
    for each in {name, commented.name}:
        db.add(api.SourceCell(name=each, notebook=notebook, cell_type=kind))
    for submitted in notebook.submissions:
        theirs = entered.get(submitted.student.id, {})
        for table, cell in [(api.Grade, marked), (api.Comment, commented)]:
            fields = {field: theirs.get(field) for field in _BY_HAND[table]}
            db.add(table(cell=cell, notebook=submitted, **fields))
