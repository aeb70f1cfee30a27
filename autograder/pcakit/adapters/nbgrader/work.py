"""Picks out of a submission what a marker reads: answers, written text and the student's own cells.

It needs no metadata, since editors strip it.
"""

import base64
import contextlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcakit.adapters.nbgrader.source import WRITTEN
from pcakit.model.errors import Ungradable
from pcakit.model.settings import Assignment, Limits
from pcakit.reading.answers import Document
from pcakit.reading.cells import Cell, read_cells
from pcakit.reading.lesson import WRITTEN_STUB

_MAX_PICTURE_BYTES = 2**19


class Lesson:
    """The notebook as students received it, which tells their own cells from ours."""

    def __init__(self, release: Path, source: Path) -> None:
        # Where the release has been deleted, the source has the same lesson around its answers.
        released = release.exists()
        self.cells = json.loads((release if released else source).read_bytes())["cells"]
        self.places: dict[str, list[int]] = {}  # where each text stands
        self.written: dict[str, int] = {}  # where each written answer does
        self.labels: dict[str, str] = {}  # a written answer's name, by its name or its cell's id
        self.stubs = {WRITTEN_STUB}
        for place, cell in enumerate(self.cells):
            text, name = "".join(cell["source"]).strip(), _grade_id(cell)
            if name.startswith(WRITTEN):
                self.written[name] = place
                self.labels |= {name: name, cell.get("id", name): name}
                self.stubs.add(text if released else WRITTEN_STUB)
            else:
                self.places.setdefault(text, []).append(place)

    def question(self, name: str) -> str:
        before = self.cells[self.written[name] - 1]
        return "".join(before["source"]) if before["cell_type"] == "markdown" else ""


@dataclass
class Work:
    answers: dict[str, str] = field(default_factory=dict)  # by exercise
    written: dict[str, str] = field(default_factory=dict)  # by the name of its cell
    others: list[tuple[Cell, list[bytes]]] = field(default_factory=list)  # with their saved PNGs


def read_work(
    files: dict[str, bytes], graded: str, lesson: Lesson, settings: Assignment, limits: Limits
) -> Work:
    """`graded` is the file that the marks come from. Written answers may be in another."""
    work = Work()
    notebooks = [name for name in files if name.endswith(".ipynb") and lesson.written]
    for name in dict.fromkeys([graded, *notebooks]):
        with contextlib.suppress(Ungradable):
            data = files.get(name, b"")
            cells = read_cells(name, data, limits)
            stored = json.loads(data)["cells"] if any(cell.number for cell in cells) else []
            if name == graded:
                work.answers = _answers(Document(name, cells, settings.exercises))
            own = _own_cells(cells, lesson, set(work.answers.values()))
            written = _written(own, stored, lesson)
            work.written = {
                key: "\n\n".join(cell.source.strip() for cell in found)
                for key, found in written.items()
            } | work.written
            if name == graded:
                rest = own.keys() - {cell for found in written.values() for cell in found}
                for cell in cells:
                    # A lesson's cell is of interest if it drew with the student's functions.
                    if cell in rest or any(f"{name}(" in cell.source for name in work.answers):
                        pictures = _pictures(_stored(cell, stored))
                        work.others += [(cell, pictures)] if pictures or cell in rest else []
    return work


def _answers(document: Document) -> dict[str, str]:
    """Each exercise's cell, or only its definition where a cell holds several."""
    last = {name: steps[-1] for name, steps in document.definitions.items() if steps}
    answers = {name: cell.source for name, (cell, _) in document.broken.items() if cell.number}
    for name, step in last.items():
        node = step.statement.node
        lines = step.cell.source.split("\n")
        if sum(other.cell is step.cell for other in last.values()) > 1:
            lines = lines[node.lineno - 1 : node.end_lineno]
        answers[name] = "\n".join(lines)
    return {name: source for name, source in answers.items() if name in document.exercises}


def _own_cells(cells: list[Cell], lesson: Lesson, answers: set[str]) -> dict[Cell, int]:
    """The cells that the student added or changed, each with the lesson's place that it follows."""
    own, place = {}, -1
    for cell in cells:
        text = cell.source.strip()
        if places := lesson.places.get(text):
            place = next((later for later in places if later > place), places[0])
        elif text and text not in lesson.stubs and cell.source not in answers:
            own[cell] = place
    return own


def _written(own: dict[Cell, int], stored: list[Any], lesson: Lesson) -> dict[str, list[Cell]]:
    """A written answer is known by its label, or its place, or else is any prose left over."""
    found: dict[str, list[Cell]] = {}
    strays = []
    by_place = {place - 1: name for name, place in lesson.written.items()}
    for cell, place in own.items():
        saved = _stored(cell, stored)
        labelled = lesson.labels.get(_grade_id(saved)) or lesson.labels.get(str(saved.get("id")))
        if name := labelled or by_place.get(place):
            found.setdefault(name, []).append(cell)
        elif cell.kind in ("Markdown", "raw"):
            strays.append(cell)
    return {name: cells for name in lesson.written if (cells := found.get(name, strays))}


def _stored(cell: Cell, stored: list[Any]) -> dict[str, Any]:
    return stored[cell.number - 1] if cell.number else {}


def _grade_id(cell: dict[str, Any]) -> str:
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(name)}}}:
            return name
    return ""


def _pictures(cell: dict[str, Any]) -> list[bytes]:
    """Of all that a cell's saved output can hold, only a PNG is sure to be inert."""
    pictures = []
    outputs = cell.get("outputs")
    for output in outputs if isinstance(outputs, list) else ():
        with contextlib.suppress(KeyError, TypeError, ValueError):
            pictures.append(base64.b64decode("".join(output["data"]["image/png"])))
    return [p for p in pictures if p.startswith(b"\x89PNG") and len(p) < _MAX_PICTURE_BYTES]
