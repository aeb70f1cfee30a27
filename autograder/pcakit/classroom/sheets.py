"""Fills in the instructor's own Canvas or Moodle grade sheet, and leaves the rest as it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pcakit.classroom.intake import Intake
from pcakit.classroom.matching import match
from pcakit.classroom.tables import Spreadsheet, folded, read_table
from pcakit.classroom.times import time_in_cell
from pcakit.model.errors import UsageError

_CANVAS_ASSIGNMENT = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)
_NUMBER = re.compile(
    r"\d+(?:[.,]\d{1,2}|\.\d{4,})?|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+"
)
_OTHER_IDS = ("SIS User ID", "SIS Login ID", "ID number", "Username", "Email address")


@dataclass(frozen=True)
class Person:
    """A student's row."""

    row: int
    name: str
    id: str  # the one that the site's download uses
    maximum: str
    locked: str = ""  # why the mark must not be changed


@dataclass
class Sheet:
    table: Spreadsheet
    column: int
    people: list[Person]
    pairs: dict[str, Person]  # by the student's id in the results

    def times(self) -> dict[str, datetime]:
        column = self.table.column("Last modified (submission)")
        path, rows = self.table.path, self.table.rows
        return {
            student: moment
            for student, person in self.pairs.items()
            if column is not None
            and (moment := time_in_cell(path, person.name, rows[person.row][column]))
        }

    def fill(self, shares: Mapping[str, float | None]) -> tuple[bytes, list[str]]:
        """The filled-in copy, and a line on each student who is not in it."""
        rows, left_out = [list(row) for row in self.table.rows], []
        students = {person: student for student, person in self.pairs.items()}
        for person in self.people:
            share = shares.get(students[person]) if person in students else None
            if share is not None and not person.locked:
                mark = f"{share * _number(person.maximum):.2f}"
                comma = re.search(r",\d+$", person.maximum.strip())
                rows[person.row][self.column] = mark.replace(".", ",") if comma else mark
            else:
                reason = "not graded" if person in students else "no submission was matched"
                left_out.append(f"{person.name} ({person.id}): {person.locked or reason}")
        left_out += [
            f"{s}: matches no single row of the sheet" for s in shares if s not in self.pairs
        ]
        return replace(self.table, rows=rows).to_bytes(), left_out


def read_sheet(path: Path, title: str | None, intake: Intake) -> Sheet:
    """`title` names the column to fill, where the sheet leaves that open."""

    def is_header(cells: set[str]) -> bool:
        return (
            {"student", "id"} <= cells
            or "identifier" in cells
            or folded(title or "") in cells - {""}
        )

    wanted = (
        "Student and ID (Canvas) or Identifier and Grade (Moodle); "
        "for a Moodle sheet in another language, give the grade's title with --column"
    )
    table = read_table(path, is_header, wanted)
    is_canvas = table.column("Student") is not None and table.column("ID") is not None
    site = "Canvas" if is_canvas else "Moodle"
    if intake.layout in ("Canvas", "Moodle") and intake.layout != site:
        raise UsageError(f"{path} is from {site}, but the submissions are from {intake.layout}")
    column, people = (
        _canvas(table, title, intake.assignment) if is_canvas else _moodle(table, title)
    )
    for person in people:
        if not _NUMBER.fullmatch(person.maximum.strip()) or not _number(person.maximum):
            raise UsageError(
                f"{path}: the maximum for {person.name} is {person.maximum!r}; "
                "it must be a plain number above 0, such as 100.00"
            )
    others = [found for name in _OTHER_IDS if (found := table.column(name)) is not None]

    def keys(person: Person) -> list[str]:
        if intake.layout == site:
            return [person.id]
        ids = [table.rows[person.row][other] for other in others]
        return [*ids, *(id.partition("@")[0] for id in ids), *([person.id] if is_canvas else [])]

    students = {handin.student: [handin.student] for handin in intake.handins}
    return Sheet(
        table, column, people, match(students, {person: keys(person) for person in people})
    )


def _canvas(table: Spreadsheet, title: str | None, assignment: str) -> tuple[int, list[Person]]:
    name, id = table.column("Student") or 0, table.column("ID") or 0
    points = next((row for row in table.rows if folded(row[name]) == "pointspossible"), None)
    if points is None:
        raise UsageError(f"{table.path} has no Points Possible row; export the gradebook again")
    titles = {
        n: heading
        for n, heading in enumerate(table.header)
        if _CANVAS_ASSIGNMENT.fullmatch(heading) or _NUMBER.fullmatch(points[n].strip())
    }
    bare = {n: folded(_CANVAS_ASSIGNMENT.sub(r"\1", heading)) for n, heading in titles.items()}
    if title:
        fitting = [n for n in titles if folded(title) in (bare[n], folded(titles[n]))]
    else:
        fitting = [n for n in titles if folded(assignment) in bare[n] or len(titles) == 1]
    if len(fitting) != 1:
        choices = ", ".join(map(repr, titles.values())) or "none"
        raise UsageError(f"{table.path}: say which column to fill with --column; it has {choices}")
    [column] = fitting
    return column, [
        Person(
            n,
            row[name].strip(),
            row[id].strip(),
            points[column],
            "excused" * (folded(row[column]) == "ex"),
        )
        for n, row in enumerate(table.rows)
        if row[id].strip() and row is not points
    ]


def _moodle(table: Spreadsheet, title: str | None) -> tuple[int, list[Person]]:
    column = table.column(title or "Grade")
    if column is None:
        raise UsageError(f"{table.path} has no column {title or 'Grade'!r}; name it with --column")
    # In every language, the identifier comes first and the maximum follows the grade.
    identifier, maximum = table.column("Identifier"), table.column("Maximum grade")
    if maximum is None and (identifier is not None or column + 1 == len(table.header)):
        raise UsageError(f"{table.path} has no Maximum grade column; only points can be filled in")
    name, changeable = table.column("Full name"), table.column("Grade can be changed")
    people = []
    for n, row in enumerate(table.rows):
        if found := re.search(r"(\d+)\W*$", row[identifier or 0]):
            locked = changeable is not None and folded(row[changeable]) == "no"
            label = row[(identifier or 0) if name is None else name].strip()
            most = row[column + 1 if maximum is None else maximum]
            people.append(Person(n, label, found[1], most, "Moodle has locked the grade" * locked))
    return column, people


def _number(text: str) -> float:
    """Of a point and a comma, the later one is the decimal sign."""
    return float(re.sub(r"[.,](?=.*[.,])", "", text.strip()).replace(",", "."))
