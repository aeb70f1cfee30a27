"""The notebook under `autograded`, which the formgrader and the feedback page both show.

It is written afresh, never copied. nbgrader renders Markdown and saved outputs as live HTML, so a
student's text enters only as code, which nbgrader escapes, or through `_plain`.
"""

import base64
import html
from collections.abc import Iterator
from typing import Any

from pcakit.adapters.nbgrader.source import ANSWER, marking
from pcakit.adapters.nbgrader.work import Lesson, Work
from pcakit.model.results import SubmissionResult
from pcakit.model.text import printable, shorten
from pcakit.render.html import render_exercises

_MAX_TEXT = 50_000  # characters in one cell
_MAX_OTHERS = 40
_MAX_PICTURES = 3  # in one cell
# In an entity, a character can start neither mathematics nor a new block of Markdown.
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "$\\\n\u2028\u2029"}

NotebookCell = dict[str, Any]


def review_notebook(
    result: SubmissionResult,
    work: Work,
    lesson: Lesson,
    points: dict[str, float],
    exercises: list[str],
    notes: list[str],
) -> dict[str, Any]:
    """`points` has every cell that takes a mark."""
    cells = [_summary(result, notes)]
    for name in exercises:
        answer = work.answers.get(name, f"# No definition of {name} was read.")
        cells.append(_code(answer, marking(name + ANSWER, solution=True)))
        verdict = {name: result.exercises[name]} if result.status == "graded" else None
        shown = render_exercises(verdict, scores=True) if verdict else "<p>Not graded.</p>"
        mark = marking(name, points=points[name])
        cells.append(_code(f'check("{name}")', mark, [{"text/html": shown}]))
    for name in (name for name in points if name not in exercises):
        if name in lesson.written:
            cells.append(_markdown(lesson.question(name)))
            text = work.written.get(name, "No written answer was found.")
        else:  # such as from the nbgrader course's own header or footer
            text = f"{name} is marked by hand, from the submitted notebook."
        cells.append(_markdown(_plain(text), marking(name, solution=True, points=points[name])))
    cells += _others(work)
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def _summary(result: SubmissionResult, notes: list[str]) -> NotebookCell:
    if result.score is None:
        heading = "Not graded. This is not a zero: a marker needs to look at it."
        lines = [result.reason]
    else:
        heading = f"Autograded: {result.score:g} of {result.max_score:g} points"
        lines = [f"The marks are for {result.file}."]
    return _markdown(f"<h3>{heading}</h3>\n\n" + _plain("\n".join([*lines, *notes, *result.notes])))


def _others(work: Work) -> Iterator[NotebookCell]:
    if work.others:
        yield _markdown("<h3>The rest of the work, with the pictures saved in it</h3>")
    for cell, pictures in work.others[:_MAX_OTHERS]:
        if cell.kind in ("Markdown", "raw"):
            yield _markdown(_plain(cell.source))
        else:
            shown = [{"image/png": base64.b64encode(p).decode()} for p in pictures[:_MAX_PICTURES]]
            yield _code(cell.source, {}, shown)
    if len(work.others) > _MAX_OTHERS:
        yield _markdown(f"The submitted file has {len(work.others) - _MAX_OTHERS} more cells.")


def _plain(text: str) -> str:
    escaped = html.escape(printable(shorten(text, _MAX_TEXT)), quote=False).translate(_ENTITIES)
    style = "white-space: pre-wrap; word-break: normal; font: inherit; margin: 0; border: 0"
    return f'<pre style="{style}">{escaped}</pre>'


def _markdown(source: str, metadata: dict[str, Any] | None = None) -> NotebookCell:
    return {"cell_type": "markdown", "metadata": metadata or {}, "source": source}


def _code(
    source: str, metadata: dict[str, Any], outputs: list[dict[str, str]] | None = None
) -> NotebookCell:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": metadata,
        "outputs": [
            {"output_type": "display_data", "data": data, "metadata": {}} for data in outputs or ()
        ],
        "source": printable(shorten(source, _MAX_TEXT)),
    }
