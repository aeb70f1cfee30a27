"""Pairs students with the rows of a table. A doubtful pair is never made."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Generic, TypeVar

Row = TypeVar("Row")


def folded(text: str) -> str:
    """The same for any letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def same_name(one: str, other: str) -> bool:
    """Sites write "Ada Ames", "Ames, Ada" and "amesada", so the order of letters cannot count."""
    return sorted(folded(one)) == sorted(folded(other))


def alike_names(one: str, other: str) -> bool:
    """Whether one name holds a word of the other, as after a marriage or a nickname."""

    def words(name: str) -> list[str]:
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
        return re.findall(r"[^\W\d_]{2,}", bare)

    ours, theirs = words(one), words(other)
    return (
        same_name(one, other)
        or bool({*ours} & {*theirs})
        or any(len(word) > 2 and word in "".join(ours) for word in theirs)
    )


def _as_typed(key: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", key).casefold().split())


def _after_excel(key: str) -> str:
    """A spreadsheet takes "007" for a number, and saves it as "7" or "7.0"."""
    number = re.fullmatch(r"'?0*(\d+?)(?:[.,]0+)?", _as_typed(key))
    return number[1] if number else _as_typed(key)


_SPELLINGS = (_as_typed, _after_excel)


class Index(Generic[Row]):
    """Finds rows by a key, as it was typed or else as a spreadsheet leaves it."""

    def __init__(self, rows: Iterable[tuple[Row, Iterable[str]]]) -> None:
        self._by_key: dict[tuple[object, str], list[Row]] = defaultdict(list)
        for row, keys in rows:
            for spelled in {(how, how(key)) for key in keys for how in _SPELLINGS}:
                self._by_key[spelled].append(row)

    def find(self, key: str) -> list[Row]:
        if not key.strip():
            return []
        found = self._by_key.get((_as_typed, _as_typed(key)))
        return found or self._by_key.get((_after_excel, _after_excel(key)), [])


def match(students: Collection[str], rows: Mapping[Row, Iterable[str]]) -> dict[str, Row]:
    """Each row is given with the keys that it goes by. Exact spellings are paired first."""
    pairs: dict[str, Row] = {}
    for spelling in _SPELLINGS:
        taken, by_key = set(pairs.values()), defaultdict(set)
        for row, keys in rows.items():
            for key in keys if row not in taken else ():
                by_key[spelling(key)].add(row)
        by_key.pop("", None)
        fits = {student: by_key[spelling(student)] for student in students if student not in pairs}
        wanted = Counter(row for found in fits.values() for row in found)
        for student, found in fits.items():
            if len(found) == 1 and wanted[row := next(iter(found))] == 1:
                pairs[student] = row
    return pairs
