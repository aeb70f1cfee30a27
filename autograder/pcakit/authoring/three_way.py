"""Merges two edited versions of one text, line by line."""

import difflib
from dataclasses import dataclass
from typing import NamedTuple


class _Edit(NamedTuple):
    start: int  # it replaces the original's lines from `start` up to `end`
    end: int
    is_owners: bool
    lines: list[str]


@dataclass(frozen=True)
class Merge:
    text: str  # with the owner's lines wherever the two disagree
    marked: str  # with both there, marked as git marks a conflict

    @property
    def is_clean(self) -> bool:
        return self.text == self.marked


def merge(original: str, owners: str, new: str) -> Merge:
    base = _lines(original)
    edits = sorted([*_edits(base, _lines(new), False), *_edits(base, _lines(owners), True)])
    text: list[str] = []
    marked: list[str] = []
    done = 0
    for group in _overlapping(edits):
        start, end = group[0].start, max(edit.end for edit in group)
        mine, theirs = (
            _apply(base, start, end, [edit for edit in group if edit.is_owners == side])
            for side in (True, False)
        )
        chosen = mine if any(edit.is_owners for edit in group) else theirs
        both = ["<<<<<<< yours\n", *mine, "=======\n", *theirs, ">>>>>>> new\n"]
        text += base[done:start] + chosen
        marked += base[done:start] + (both if len(group) > 1 and mine != theirs else chosen)
        done = end
    return Merge("".join(text + base[done:]), "".join(marked + base[done:]))


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _edits(base: list[str], edited: list[str], is_owners: bool) -> list[_Edit]:
    steps = difflib.SequenceMatcher(None, base, edited, autojunk=False).get_opcodes()
    return [_Edit(a, b, is_owners, edited[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


def _overlapping(edits: list[_Edit]) -> list[list[_Edit]]:
    """Edits that only touch do not overlap, so what both add at one place is all kept."""
    groups: list[list[_Edit]] = []
    for edit in edits:
        last = groups[-1] if groups else []
        if any(edit.start < other.end or edit._replace(is_owners=False) == other for other in last):
            last.append(edit)
        else:
            groups.append([edit])
    return groups


def _apply(base: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    lines = []
    for edit in edits:
        lines += base[start : edit.start] + edit.lines
        start = edit.end
    return lines + base[start:end]
