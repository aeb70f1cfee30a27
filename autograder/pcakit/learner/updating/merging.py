"""Puts a student's pieces into a new lesson. A piece is a notebook's cell or a script's statement.

A piece is ours if its fingerprint is that of something which a release once held. Ours are
replaced. Every other piece is the student's, and is kept.
"""

import difflib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from pcakit.learner.updating import code
from pcakit.reading.lesson import WRITTEN, fingerprint


@dataclass(frozen=True)
class Piece:
    source: str
    is_code: bool = True
    slot: str = ""  # what is to be answered here: an exercise's name, or WRITTEN
    cell: dict[str, Any] = field(default_factory=dict)  # as the notebook stores it
    is_added: bool = False  # by the student, whatever it says

    @property
    def key(self) -> str:
        return self.slot or ("" if self.is_added else fingerprint(self.source))

    @property
    def code(self) -> str:
        return self.source if self.is_code else ""


@dataclass
class Merged:
    # Each has the piece to write, and the new release's piece whose place it takes, if any.
    pieces: list[tuple[Piece, Piece | None]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def merge(mine: list[Piece], new: list[Piece], ours: set[str], had: Collection[str]) -> Merged:
    """`had` fingerprints the very release that `mine` began as, where that is known."""
    mine = _with_slots(mine, new)
    students = {
        n for n, piece in enumerate(mine) if piece.is_added or fingerprint(piece.source) not in ours
    }
    places, after = _align(mine, new)
    kept = students | _still_used(mine, new, students)
    holders = {place: mine[n] for n, place in places.items() if n in students or not mine[n].slot}
    loose = defaultdict(list)
    for n in sorted(kept - places.keys()):
        loose[_in_order(n, after[n], mine, places)].append((mine[n], None))
    bound = {name for n in students for name in code.bound_names(mine[n].code)}
    removed = set(had) - {piece.key for piece in mine}
    result = Merged([*loose[-1]])
    for place, piece in enumerate(new):
        if place in holders and piece.slot:
            result.pieces.append((_corrected(holders[place], piece, ours, result.notes), piece))
        elif place in holders:  # with its outputs
            result.pieces.append((replace(holders[place], source=piece.source), piece))
        elif place in places.values() or not (piece.slot in bound or piece.key in removed):
            # Otherwise it would hide their answer, or they have edited or deleted this very piece.
            result.pieces.append((piece, piece))
        result.pieces += loose[place]
    return result


def _with_slots(mine: list[Piece], new: list[Piece]) -> list[Piece]:
    """An exercise whose own cell is gone is answered by the first piece that defines it."""
    free = {piece.slot for piece in new} - {piece.slot for piece in mine}
    found = []
    for piece in mine:
        defined = (name for name in code.defined_names(piece.code) if name in free)
        found.append(piece if piece.slot else replace(piece, slot=next(defined, "")))
        free.discard(found[-1].slot)
    return found


def _align(mine: list[Piece], new: list[Piece]) -> tuple[dict[int, int], list[int]]:
    """The place in `new` of each piece that has one, and the place that every piece comes after."""
    places: dict[int, int] = {}
    old_keys, new_keys = [piece.key for piece in mine], [piece.key for piece in new]
    matcher = difflib.SequenceMatcher(None, old_keys, new_keys, autojunk=False)
    for start, new_start, size in matcher.get_matching_blocks():
        places |= {start + step: new_start + step for step in range(size)}
    for n, piece in enumerate(mine):  # what the lesson has moved
        if n in places or not piece.slot:
            continue
        free = (
            p for p, key in enumerate(new_keys) if key == piece.key and p not in places.values()
        )
        # Once a question is added or removed, only its neighbours say which answer is whose.
        is_certain = piece.slot != WRITTEN or old_keys.count(WRITTEN) == new_keys.count(WRITTEN)
        if is_certain and (place := next(free, None)) is not None:
            places[n] = place
    after, last = [], -1
    for n in range(len(mine)):
        last = places.get(n, last)
        after.append(last)
    return places, after


def _in_order(n: int, after: int, mine: list[Piece], places: dict[int, int]) -> int:
    """Of two definitions of one name the later counts, so it must stay the later."""
    defined = code.defined_names(mine[n].code)
    for other, place in places.items():
        if mine[other].slot in defined:
            after = max(after, place) if other < n else min(after, place - 1)
    return after


def _still_used(mine: list[Piece], new: list[Piece], students: set[int]) -> set[int]:
    """Our old pieces that define a name which the student uses, and which the new lesson lacks."""
    needed = {name for n in students for name in code.needed_names(mine[n].code)}
    provided = [*new, *(mine[n] for n in students)]
    have = {name for piece in provided for name in code.bound_names(piece.code)}
    kept = set()
    for n in reversed(range(len(mine))):
        if (names := code.bound_names(mine[n].code)) & (needed - have):
            kept.add(n)
            needed, have = needed | code.needed_names(mine[n].code), have | names
    return kept


def _corrected(answer: Piece, stub: Piece, ours: set[str], notes: list[str]) -> Piece:
    if not answer.is_code:
        return answer
    source = code.with_docstrings(answer.source, stub.source, ours)
    if source != answer.source:
        notes.append(f"the docstring of {stub.slot} has changed; read it again")
    for heading in code.changed_headings(source, stub.source, ours):
        notes.append(f"change your answer's arguments to {heading}")
    for heading in code.missing_methods(source, stub.source):
        notes.append(f"your class still needs the method {heading}")
    return replace(answer, source=source)
