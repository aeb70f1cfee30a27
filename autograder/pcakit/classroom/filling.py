"""Writes marks into a sheet's column. A cell changes only if it is empty or holds our own value."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from pcakit.classroom.intake import Intake
from pcakit.classroom.matching import folded
from pcakit.classroom.roster import Person
from pcakit.classroom.tables import Spreadsheet
from pcakit.model.text import one_line

# "1,000" and "1.000" are left out: each is one in some countries, and a thousand in others.
_NUMBER = re.compile(
    r"\d+(?:[.,]\d{1,2}|[.,]\d{4,}|\.\d+[Ee]\+?\d\d?)?|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+"
)
_MEANINGS_IN_CANVAS = {"ex": "excused", "na": "N/A, so not assigned to them, or not yet posted"}

History = dict[str, dict[str, list[str]]]  # by column and person's id, each value that we wrote


@dataclass(frozen=True)
class Score:
    """A student's points, after any late penalty."""

    autograded: float
    written: float | None = None  # None until a person has marked it
    total: float | None = None  # a person's own total, which replaces both
    comment: str = ""


@dataclass
class Filled:
    name: str
    history: History
    data: bytes = b""
    count: int = 0  # of the cells that now hold our mark
    left_alone: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass
class GradeColumn:
    table: Spreadsheet
    index: int
    maxima: dict[Person, str]  # as the sheet spells them
    locked: set[Person] = field(default_factory=set)
    comments: int | None = None  # the column for them

    @property
    def title(self) -> str:
        return self.table.header[self.index].strip()

    @property
    def maximum_text(self) -> str:
        return next(iter(self.maxima.values())).strip()

    def fill(
        self,
        intake: Intake,
        scores: Mapping[str, Score | None],
        *,
        autograded: float,
        written: float,
        earlier: History,
        unsettled: Collection[str] = (),
    ) -> Filled:
        """`autograded` and `written` are the points that the assignment offers.

        The `unsettled` students have a mark by hand that cannot count, so their cells wait.
        """
        history = {title: dict(people) for title, people in earlier.items()}
        filled = Filled(f"{self.table.path.stem}-filled{self.table.suffix}", history)
        changes: dict[tuple[int, int], str | float] = {}

        def is_ours(person: Person, column: int) -> bool:
            before = history.get(self.table.header[column].strip(), {}).get(person.id, [])
            return any(_same(person.cells[column], value) for value in before)

        def write(person: Person, column: int, value: str | float) -> bool:
            """Whether the cell holds the value afterwards."""
            cell, text = person.cells[column], str(value)
            if _same(cell, text):
                return True  # if a person typed it, it stays theirs
            if cell.strip() not in ("", "-") and not is_ours(person, column):
                return False
            changes[person.row, column] = value
            ours = history.setdefault(self.table.header[column].strip(), {})
            ours[person.id] = list(dict.fromkeys([*ours.get(person.id, []), text]))
            return True

        students = {person: h.student for h in intake.handins for person in h.members}
        for person, maximum in self.maxima.items():
            cell = person.cells[self.index].strip()
            student = students.get(person)
            score = scores.get(student) if student and student not in unsettled else None
            mark = _scaled(score, number_in(maximum) or 0, autograded, written) if score else None
            if person in self.locked:
                why = "Moodle has locked the grade"
            elif folded(cell) in _MEANINGS_IN_CANVAS:
                why = _MEANINGS_IN_CANVAS[folded(cell)]
            elif mark is None:
                why = "not graded" if student else "no submission was matched"
                if student and student in unsettled:
                    why = "a row of marks that may be theirs must be put right first"
                if is_ours(person, self.index):
                    why += f"; {cell} is from an earlier run"
            elif not write(person, self.index, mark):
                why = f"it holds {cell}, which pcakit did not write; our mark is {mark:g}"
            else:
                filled.count += 1
                if score and score.comment and self.comments is not None:
                    write(person, self.comments, _as_text(score.comment))
                continue
            filled.left_alone.append(f"{person.label}: {why}")
        filled.left_alone += [
            f"{h.student}: matches no row of the sheet, or more than one"
            for h in intake.handins
            if not h.members
        ]
        if written and number_in(self.maximum_text) == autograded:
            filled.notices.append(
                f"{self.title} is out of {autograded:g}, so it holds the autograded points alone. "
                f"To include the written answer, make it out of {autograded + written:g}."
            )
        comma = bool(re.search(r",\d+$", self.maximum_text))
        filled.data = self.table.to_bytes(changes, decimal_comma=comma)
        return filled


def number_in(cell: str) -> float | None:
    """Of a point and a comma, the later one is the decimal sign."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if not _NUMBER.fullmatch(text):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))


def _scaled(score: Score, maximum: float, autograded: float, written: float) -> float:
    if score.total is not None:
        share = score.total / (autograded + written)
    elif maximum == autograded:
        share = score.autograded / autograded
    else:
        share = (score.autograded + (score.written or 0)) / (autograded + written)
    return round(share * maximum, 2)


def _same(cell: str, value: str) -> bool:
    """A site gives 22.5 back as "22.50" or "22,50"."""
    number = number_in(cell)
    return cell.strip() == value or (number is not None and number == number_in(value))


def _as_text(comment: str) -> str:
    """A spreadsheet would run a cell that starts with one of these as a formula."""
    return one_line(comment).lstrip("=+-@ ")
