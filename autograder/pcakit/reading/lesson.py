"""The lesson as it is handed out, which tells a student's own text from ours."""

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, Self

from pcakit.model.course import Course
from pcakit.reading.cells import Cell

WRITTEN = "written-"  # before a number, in the name of a written answer and the id of its cell
WRITTEN_STUB = "YOUR ANSWER HERE"
# A word, or one character of a script that is written without spaces.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]{2,}")
# A lesson's picture is the same, whether its address is a path or the embedded picture itself.
_PICTURE_ADDRESS = re.compile(r"""(?<=\]\()[^\s()]+|(?<=src=["'])[^"'\s]+""")
_DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)


def fingerprints(texts: Iterable[str]) -> str:
    """For a notebook's metadata: by these its cells are known as ours after the lesson changes."""
    return " ".join(sorted({fingerprint(text) for text in texts}))


def fingerprint(text: str) -> str:
    bare = " ".join(_PICTURE_ADDRESS.sub("", text).split())
    return f"{zlib.crc32(bare.encode(errors='replace')):08x}"


def _words(text: str) -> set[str]:
    return set(WORD.findall(_PICTURE_ADDRESS.sub("", text)[:20_000]))


def recorded_fingerprints(notebook: Any) -> set[str]:
    match notebook:
        case {"metadata": {"pcakit": {"lesson": str(recorded)}}}:
            return set(recorded.split())
    return set()


class Lesson:
    def __init__(self, notebook: Mapping[str, Any], script: str = "") -> None:
        self.texts = ["".join(cell["source"]).strip() for cell in notebook["cells"]]
        self.questions: dict[str, str] = {}  # by the name of the written answer
        self.slots: dict[str, int] = {}  # the place of each written answer's cell
        self.labels: dict[str, str] = {}  # a written answer's name, by that or by its cell's id
        self.places: dict[str, list[int]] = {}  # of each other cell, by its fingerprint
        self.stubs = {WRITTEN_STUB}
        for place, (cell, text) in enumerate(zip(notebook["cells"], self.texts, strict=True)):
            if not label_of(cell).startswith(WRITTEN):
                self.places.setdefault(fingerprint(text), []).append(place)
                continue
            name = f"{WRITTEN}{len(self.slots) + 1}"
            asked = place and notebook["cells"][place - 1]["cell_type"] == "markdown"
            self.questions[name] = self.texts[place - 1] if asked else ""
            self.slots[name] = place
            self.labels[label_of(cell)] = self.labels[cell.get("id", name)] = name
            self.stubs.add(text)
        self.fingerprints = recorded_fingerprints(notebook) | self.places.keys()
        self.lines = {line.strip() for text in [*self.texts, script] for line in text.split("\n")}
        self.lines.discard("")
        self.words = [_words(text) for text in self.texts]
        self.definitions = {
            name: place
            for place, text in enumerate(self.texts)
            for name in _DEFINITION.findall(text)
        }

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        script, notebook = course.stubs(assignment)
        try:
            return cls(json.loads(notebook.read_bytes()), script.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            # With no lesson to compare, an answer is known by its cell's id, or else is everything.
            bare = {"cell_type": "markdown", "id": f"{WRITTEN}1", "source": WRITTEN_STUB}
            return cls({"cells": [bare] if course.assignment(assignment).written_points else []})

    def without_our_lines(self, text: str) -> str:
        kept = (line for line in text.split("\n") if line.strip() not in self.lines)
        return "\n".join(kept).strip()

    def resembled(self, cell: Cell, present: set[int]) -> int | None:
        """The place of the lesson's cell that this one is another version of.

        `present` has the places that the notebook fills already: text like theirs only quotes them.
        """
        if cell.kind == "code":
            defined = _DEFINITION.findall(cell.source)
            return next((self.definitions[n] for n in defined if n in self.definitions), None)
        words = _words(cell.source)
        shares = [
            len(words & ours) / len(ours)
            if ours and (len(words & ours) > 0.6 * len(words) or text in cell.source)
            else 0
            for text, ours in zip(self.texts, self.words, strict=True)
        ]
        others = sorted(set(range(len(shares))) - present - {*self.slots.values()})
        best = max(others, key=lambda place: (shares[place], len(self.words[place])), default=None)
        return best if best is not None and shares[best] > 0.6 else None


def label_of(stored: Mapping[str, Any]) -> str:
    """What marks a cell as a written answer or as the lesson's: nbgrader's name, or its id."""
    match stored:
        case {"metadata": {"nbgrader": {"grade_id": str(name)}}} if name.startswith(WRITTEN):
            return name
        case {"id": str(name)} | {"metadata": {"id": str(name)}}:
            return name
    return ""
