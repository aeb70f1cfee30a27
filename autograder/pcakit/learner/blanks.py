"""Counts the written answers that are still blank in a learner's saved notebook."""

import json
from pathlib import Path
from typing import Any

from pcakit.model.errors import Ungradable
from pcakit.model.settings import Limits
from pcakit.reading.cells import read_cells
from pcakit.reading.lesson import (
    WRITTEN,
    WRITTEN_STUB,
    Lesson,
    fingerprint,
    label_of,
    recorded_fingerprints,
)
from pcakit.reading.written import read_written


def count_blanks(path: Path, limits: Limits) -> int | None:
    """None for a file with no place for a written answer, such as a script."""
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
