"""The notebook under `autograded`, which the formgrader and the feedback page both show.

It is written afresh, never copied. nbgrader renders Markdown and saved outputs as live HTML, so a
student's text enters only as code, which nbgrader escapes, or through `render_markdown`.
"""

import html
import json
from collections.abc import Iterator
from typing import Any

from pcakit.adapters.nbgrader.source import ANSWER, marking
from pcakit.adapters.nbgrader.submission import Submission
from pcakit.authoring.lessons import KERNEL
from pcakit.model.errors import Ungradable
from pcakit.model.results import SubmissionResult
from pcakit.model.settings import Assignment
from pcakit.model.text import printable, shorten
from pcakit.reading.cells import read_cells
from pcakit.reading.changes import as_markdown, changed_cells, is_code, saved_pictures
from pcakit.reading.lesson import Lesson
from pcakit.reading.written import Lead, WrittenWork
from pcakit.render.html import render_exercises
from pcakit.render.markdown import MARKDOWN_CSS, MAX_CHARACTERS, render_markdown

_MAX_OTHERS = 40
_MAX_PICTURES = 3  # in one cell
# In an entity, a character can start neither mathematics nor a new block of Markdown.
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "$\\\n\u2028\u2029"}

NotebookCell = dict[str, Any]


def review_notebook(
    submission: Submission,
    result: SubmissionResult,
    written: WrittenWork,
    lesson: Lesson,
    points: dict[str, float],
    settings: Assignment,
    notes: list[str],
) -> dict[str, Any]:
    """`points` has every cell that takes a mark."""
    cells = [_summary(submission, result, notes)]
    graded = result.exercises if result.status == "graded" else {}
    for name in settings.exercises:
        code = graded[name].code if graded else ""
        answer = code or f"# No definition of {name} was read."
        cells.append(_code(answer, marking(name + ANSWER, solution=True)))
        shown = "<p>The autograder gave this no score.</p>"
        if graded:
            shown = render_exercises({name: graded[name]}, scores=True)
        cells.append(_code(f'check("{name}")', marking(name, points=points[name]), shown))
    leads = "".join(map(_lead, written.elsewhere))
    for name in (name for name in points if name not in settings.exercises):
        if name in lesson.questions:
            cells.append(_html(render_markdown(lesson.questions[name])))
            answer = written.answers.get(name, "")
            shown = (
                render_markdown(answer) if answer else "<p>No written answer is in its place.</p>"
            )
            shown, leads = shown + leads, ""  # the leads go under the first answer only
        else:  # such as from the nbgrader course's own header or footer
            shown = _plain(f"{name} is marked by hand, from the submitted notebook.")
        cells.append(_html(shown, marking(name, solution=True, points=points[name])))
    others = [cell for name in result.files for cell in _others(submission, name, result, lesson)]
    if others:
        cells.append(_html("<h3>The rest of the work, with the pictures saved in it</h3>"))
        cells += others[:_MAX_OTHERS]
    if len(others) > _MAX_OTHERS:
        cells.append(_html(_plain(f"The work has {len(others) - _MAX_OTHERS} more cells.")))
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    return {"cells": cells, "metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}


def is_review(notebook: dict[str, Any]) -> bool:
    """Whether `review_notebook` wrote it, and not nbgrader's own autograder."""
    return [cell.get("id") for cell in notebook["cells"][:1]] == ["cell-0"]


def _summary(submission: Submission, result: SubmissionResult, notes: list[str]) -> NotebookCell:
    """The feedback page replaces the first line, with the mark as it stands by then."""
    if result.score is None:
        heading = "No automatic score. This is not a zero: a marker needs to look at it."
        lines = [f"The autograder gave no score: {result.reason}"]
    else:
        heading = f"Autograded: {result.score:g} of {result.max_score:g} points"
        lines = [f"The marks are for {', '.join(result.files)}."]
        if rest := sorted({*submission.files, *submission.unread} - {*result.files}):
            lines.append(f"Also handed in: {', '.join(rest[:20])}.")
    lines += [*notes, *result.notes]
    cell = _html("".join(map(_plain, lines)))
    cell["source"] = f"<h3>{heading}</h3>\n\n<style>\n{MARKDOWN_CSS}</style>\n\n{cell['source']}"
    return cell


def _lead(lead: Lead) -> str:
    shown = render_markdown(lead.text) if lead.text else ""
    return f"<p><b>Also look at {html.escape(printable(lead.where))}</b></p>{shown}"


def _others(
    submission: Submission, name: str, result: SubmissionResult, lesson: Lesson
) -> Iterator[NotebookCell]:
    """The student's own cells, and the lesson's cells that drew with the student's functions."""
    data = submission.files.get(name, b"")
    try:
        cells = read_cells(name, data, submission.limits)
    except Ungradable:
        return
    answers = {exercise.code.strip() for exercise in result.exercises.values()}
    if not any(cell.number for cell in cells):
        yield from (_code(f"# {name}\n{cell.source}", {}) for cell in cells)
        return
    notebook = json.loads(data)
    changed = {own.cell: own for own in changed_cells(cells, notebook, lesson)}
    for cell in cells:
        own = changed.get(cell)
        if own and own.answer:
            continue
        if not is_code(cell):
            if own and not lesson.questions:  # or else it stands beside the written answer
                yield _html(render_markdown(as_markdown(own)))
            continue
        pictures = [*saved_pictures(notebook["cells"][(cell.number or 1) - 1])][:_MAX_PICTURES]
        is_new = own and cell.source.strip() not in answers
        if is_new or (pictures and any(f"{each}(" in cell.source for each in result.exercises)):
            drawn = " ".join(f"![A saved plot]({address})" for address in pictures)
            yield _code(cell.source, {}, render_markdown(drawn) if drawn else "")


def _plain(text: str) -> str:
    return f"<p>{html.escape(printable(shorten(text, MAX_CHARACTERS)), quote=False)}</p>"


def _html(safe: str, metadata: dict[str, Any] | None = None) -> NotebookCell:
    """A Markdown cell that nbgrader's own Markdown and MathJax pass through untouched."""
    source = f'<div class="tex2jax_ignore mathjax_ignore">{safe.translate(_ENTITIES)}</div>'
    return {"cell_type": "markdown", "metadata": metadata or {}, "source": source}


def _code(source: str, metadata: dict[str, Any], safe_html: str = "") -> NotebookCell:
    output = {"output_type": "display_data", "data": {"text/html": safe_html}, "metadata": {}}
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": metadata,
        "outputs": [output] if safe_html else [],
        "source": printable(shorten(source, MAX_CHARACTERS)),
    }
