"""Pairs students with the rows of a table. A doubtful pair is never made."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

Row = TypeVar("Row")


def _as_typed(key: str) -> str:
    return unicodedata.normalize("NFKC", key).strip().casefold()


def _after_excel(key: str) -> str:
    """A spreadsheet takes "007" for a number, and saves it as "7" or "7.0"."""
    number = re.fullmatch(r"'?0*(\d+?)(?:[.,]0+)?", _as_typed(key))
    return number[1] if number else _as_typed(key)


def match(
    students: Mapping[str, Sequence[str]], rows: Mapping[Row, Iterable[str]]
) -> dict[str, Row]:
    """Each side is given with the keys that it goes by."""
    pairs: dict[str, Row] = {}
    for spelling in (_as_typed, _after_excel):
        taken, by_key = set(pairs.values()), defaultdict(set)
        for row, keys in rows.items():
            for key in keys if row not in taken else ():
                by_key[spelling(key)].add(row)
        by_key.pop("", None)
        fits = {
            student: {row for key in keys for row in by_key.get(spelling(key), ())}
            for student, keys in students.items()
            if student not in pairs
        }
        wanted = Counter(row for found in fits.values() for row in found)
        for student, found in fits.items():
            if len(found) == 1 and wanted[row := found.pop()] == 1:
                pairs[student] = row
    return pairs
