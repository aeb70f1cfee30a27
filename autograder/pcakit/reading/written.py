"""Finds a student's written answers, which a person marks, and other places where they may be."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pcakit.model.errors import Ungradable
from pcakit.model.settings import Limits
from pcakit.reading.cells import read_cells
from pcakit.reading.changes import ChangedCell, as_markdown, changed_cells, code_block, is_code
from pcakit.reading.lesson import WORD, Lesson

_MAX_LEADS = 40
_REMARK = re.compile(r"""#.*|(?s:\"\"\".*?\"\"\"|'''.*?''')|"[^"\n]{30,}"|'[^'\n]{30,}'""")
# Fewer words than these are taken for ordinary remarks on code.
_PROSE_WORDS, _PROSE_WORDS_IN_A_FUNCTION = 3, 25


@dataclass(frozen=True)
class Lead:
    """Somewhere else that a written answer may be."""

    where: str
    text: str = ""  # as Markdown; empty if we cannot read it


@dataclass
class WrittenWork:
    answers: dict[str, str] = field(default_factory=dict)  # as Markdown with its pictures inside
    elsewhere: list[Lead] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        """Whether it is certain that there is nothing for a marker to read."""
        return not (self.answers or self.elsewhere)

    @property
    def digest(self) -> str:
        read = [sorted(self.answers.items()), [lead.text for lead in self.elsewhere if lead.text]]
        return hashlib.sha256(json.dumps(read).encode()).hexdigest()[:16]

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        return cls(dict(stored["answers"]), [Lead(**lead) for lead in stored["elsewhere"]])


def read_written(
    files: Mapping[str, bytes], lesson: Lesson, limits: Limits, others: Iterable[str] = ()
) -> WrittenWork:
    """`others` names what was handed in besides `files`, such as a PDF."""
    work = WrittenWork()
    if not lesson.questions:
        return work
    has_notebook = False
    for name, data in sorted(files.items()):
        try:
            cells = read_cells(name, data, limits)
        except Ungradable:
            work.elsewhere += [Lead(name)] if data.strip() else []
            continue
        if any(cell.number for cell in cells):
            has_notebook = True
            _read_notebook(name, changed_cells(cells, json.loads(data), lesson), lesson, work)
        elif name.lower().endswith(".py"):
            if prose := _prose_in_code(cells[0].source, lesson) if cells else "":
                work.elsewhere.append(Lead(f"comments in {name}", prose))
        else:
            work.elsewhere += [Lead(name, cell.source) for cell in cells]
    work.elsewhere += [Lead(name) for name in sorted(others) if name not in files]
    if work.is_blank and not has_notebook:
        work.elsewhere.append(Lead("a notebook, though none was handed in"))
    if (more := len(work.elsewhere) - _MAX_LEADS) > 1:
        work.elsewhere[_MAX_LEADS:] = [Lead(f"{more} more cells and files")]
    return work


def _read_notebook(name: str, cells: list[ChangedCell], lesson: Lesson, work: WrittenWork) -> None:
    parts: dict[str, list[str]] = {}
    for changed in cells:
        where = f"cell {changed.cell.number} of {name}"
        if changed.answer:
            parts.setdefault(changed.answer, []).append(as_markdown(changed))
        elif is_code(changed.cell):
            if prose := _prose_in_code(changed.text, lesson):
                work.elsewhere.append(Lead(f"comments in {where}", prose))
        else:
            note = ", which may hold an earlier version of the lesson" if changed.was_ours else ""
            work.elsewhere.append(Lead(where + note, as_markdown(changed)))
    for question, texts in parts.items():
        answer = "\n\n".join(texts)
        if work.answers.setdefault(question, answer) != answer:
            work.elsewhere.append(Lead(f"another version, in {name}", answer))


def _prose_in_code(source: str, lesson: Lesson) -> str:
    """The student's comments and long strings, if they could be more than remarks on the code."""
    outside, inside = list[str](), list[str]()
    for remark in _REMARK.finditer(source):
        text = remark[0].strip()
        if text not in lesson.lines and (text := lesson.without_our_lines(text)):
            start = source.rfind("\n", max(0, remark.start() - 500), remark.start()) + 1
            (inside if source[start] in " \t" else outside).append(text)
    enough = [(outside, _PROSE_WORDS), (inside, _PROSE_WORDS_IN_A_FUNCTION)]
    prose = ["\n".join(t) for t, least in enough if len(WORD.findall(" ".join(t))) >= least]
    return code_block("\n".join(prose)) if prose else ""
