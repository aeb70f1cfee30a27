"""The cells that a student added to the lesson or changed, and the written answer of each.

Cell ids and metadata help, but editors strip them, so an answer is also known by its place
between the lesson's cells.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from pcakit.reading.cells import Cell
from pcakit.reading.lesson import (
    WRITTEN,
    WRITTEN_STUB,
    Lesson,
    fingerprint,
    label_of,
    recorded_fingerprints,
)

_LESSON_ID = re.compile(r"(?:text|code|setup|answer|check)-")
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


@dataclass
class ChangedCell:
    """A cell that the lesson does not have in this form."""

    cell: Cell
    stored: Mapping[str, Any]  # as the notebook's file has it
    was_ours: bool = False  # whether it began as one of the lesson's
    answer: str = ""  # the name of the written answer that it is part of
    text: str = ""  # what the student may have written in it


def changed_cells(cells: list[Cell], notebook: Any, lesson: Lesson) -> list[ChangedCell]:
    """The cells that a student added or changed, each with the answer that it belongs to."""
    recorded = recorded_fingerprints(notebook)
    changed: list[ChangedCell] = []
    gap: list[ChangedCell] = []  # the added cells since the last of the lesson's
    place, question_seen = -1, False
    marks = [fingerprint(cell.source) for cell in cells]
    present = {place for mark in marks for place in lesson.places.get(mark, ())}
    for cell, mark in zip(cells, marks, strict=True):
        stored = notebook["cells"][(cell.number or 1) - 1]
        text, label = cell.source.strip(), label_of(stored)
        own = ChangedCell(cell, stored, text=text.removeprefix(WRITTEN_STUB).strip())
        found = None
        if text in lesson.stubs or not text:
            if text and not (question_seen or recorded):
                _set_aside_old_question([*gap, own])
                question_seen = True
            continue
        if places := lesson.places.get(mark):
            found = next((later for later in places if later > place), places[0])
        elif mark in recorded or mark in lesson.fingerprints:
            question_seen = True
        elif label.startswith(WRITTEN):
            # A cell's number, and so its id, moves when the lesson is edited.
            following = (name for name, slot in lesson.slots.items() if slot > place)
            own.answer = lesson.labels.get(label) or next(following, [*lesson.slots, ""][0])
            gap.append(own)
            changed.append(own)
        elif (found := lesson.resembled(cell, present)) is not None or _LESSON_ID.match(label):
            question_seen = True
            _take_additions(own, found, lesson, is_students=bool(recorded))
            if changed and _illustrates(own, changed[-1]):
                own.answer = changed[-1].answer
            changed += [own] if own.text else []
        else:
            gap.append(own)
            changed.append(own)
        if found is not None:
            _assign(gap, place, found, lesson, question_seen=question_seen or bool(recorded))
            gap, place = [], found
            present.add(found)
            question_seen = found + 1 in lesson.slots.values()
    _assign(gap, place, len(lesson.texts), lesson, question_seen=question_seen or bool(recorded))
    return changed


def _take_additions(
    own: ChangedCell, place: int | None, lesson: Lesson, *, is_students: bool
) -> None:
    """Narrows a changed cell of the lesson's to what the student may have added.

    `is_students` says that the change is known not to be an edit of the lesson.
    """
    own.was_ours = True
    if is_code(own.cell):
        return
    ours = "" if place is None else lesson.texts[place]
    if ours and ours in own.text:
        own.text, own.was_ours = own.text.replace(ours, "", 1).strip(), False
        own.answer = next((name for name, slot in lesson.slots.items() if slot - 1 == place), "")
    elif is_students or not ours or len(own.text) > len(ours) + 40:
        own.text = lesson.without_our_lines(own.text)
    else:
        own.text = ""


def _assign(
    gap: list[ChangedCell], after: int, before: int, lesson: Lesson, *, question_seen: bool
) -> None:
    """Cells added between two of the lesson's belong to the written answer that lies there."""
    name = next((name for name, slot in lesson.slots.items() if after < slot < before), "")
    if name and not question_seen:
        _set_aside_old_question(gap)
    for own in gap:
        name = own.answer or name
        own.answer = "" if own.was_ours else name


def _set_aside_old_question(gap: list[ChangedCell]) -> None:
    """Where the question is missing, text that stands before more text may be its old wording."""
    texts = [own for own in gap if not is_code(own.cell)]
    if len(texts) > 1 and not texts[0].answer:
        texts[0].was_ours = True


def _illustrates(own: ChangedCell, previous: ChangedCell) -> bool:
    follows = own.cell.number == (previous.cell.number or 0) + 1
    return bool(follows and previous.answer and any(saved_pictures(own.stored)))


def is_code(cell: Cell) -> bool:
    return cell.kind not in ("Markdown", "raw", "%%markdown")


def as_markdown(own: ChangedCell) -> str:
    """A cell's text, with the pictures that were pasted into it or that it drew."""
    if is_code(own.cell):
        pictures = (f"![A saved plot]({address})" for address in saved_pictures(own.stored))
        return "\n\n".join([code_block(own.text), *pictures])
    text, pasted = own.text, own.stored.get("attachments")
    for name in sorted(pasted, key=len, reverse=True)[:50] if isinstance(pasted, dict) else ():
        if address := _address(own.stored["attachments"][name]):
            for spelling in {name, quote(name, errors="replace")}:
                text = text.replace(f"attachment:{spelling}", address, 2)
    return text


def code_block(source: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}\n{source}\n{fence}"


def saved_pictures(stored: Mapping[str, Any]) -> Iterator[str]:
    """The pictures in a code cell's saved output, as `data:` addresses."""
    outputs = stored.get("outputs")
    for output in outputs if isinstance(outputs, list) else ():
        if isinstance(output, dict) and (address := _address(output.get("data"))):
            yield address


def _address(bundle: Any) -> str:
    for kind in _PICTURE_TYPES if isinstance(bundle, dict) else ():
        if isinstance(content := bundle.get(kind), str | list):
            if kind == "image/svg+xml":  # it can hold scripts, so the marker gets only its name
                return "drawing.svg"
            encoded = content if isinstance(content, str) else "".join(map(str, content))
            return f"data:{kind};base64,{''.join(encoded.split())}"
    return ""
