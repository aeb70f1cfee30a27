"""The instructor's own Canvas or Moodle grade sheet: who is in it, and which column is ours."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from pcakit.classroom.filling import GradeColumn, number_in
from pcakit.classroom.intake import Intake
from pcakit.classroom.matching import folded
from pcakit.classroom.roster import Person, Roster
from pcakit.classroom.tables import Spreadsheet, read_table
from pcakit.classroom.times import parse_time, parse_translated_time, time_in_cell
from pcakit.model.errors import UsageError

_CANVAS_ASSIGNMENT = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)
# In any language: a year of the common era and a time of day, or a dash for none.
_MOODLE_TIME = re.compile(r"-|.*(?<!\d)20\d\d\D.*\d[:.h]\d\d.*")
_LOGINS = ("SIS User ID", "SIS Login ID", "ID number", "Username", "Email address")
_WANTED = (
    "Student and ID (Canvas) or Identifier and Grade (Moodle); "
    "for a Moodle sheet in another language, give the grade's title with --column"
)


@dataclass
class Sheet:
    table: Spreadsheet
    roster: Roster
    title: str | None  # of the column to fill, if the instructor gave it

    def grade_column(self, assignment: str) -> GradeColumn:
        if self.roster.site == "Canvas":
            column = _canvas_column(self, assignment)
        else:
            column = _moodle_column(self)
        for person, maximum in column.maxima.items():
            if not (number_in(maximum) or 0) > 0:
                raise UsageError(
                    f"{self.table.path}: the maximum for {person.name} is {maximum!r}; "
                    "it must be a plain number above 0, such as 100.00"
                )
        return column

    @property
    def is_translated(self) -> bool:
        return self.roster.site == "Moodle" and self.table.column("Identifier") is None

    @cached_property
    def time_column(self) -> int | None:
        table, grade = self.table, self.table.column(self.title or "Grade")
        if not self.is_translated or grade is None:
            return table.column("Last modified (submission)")
        # Two columns of times follow the grade: the submission's, and then the grade's own.
        columns = [
            column
            for column in range(grade + 1, len(table.header))
            if all(_MOODLE_TIME.fullmatch(p.cells[column].strip()) for p in self.roster.people)
        ]
        return columns[0] if len(columns) > 1 else None

    def times(self, intake: Intake) -> dict[str, datetime]:
        """When Moodle received each hand-in. A team's members all show the team's time."""
        column = self.time_column
        parse = parse_translated_time if self.is_translated else parse_time
        return {
            handin.student: moment
            for handin in intake.handins
            for person in handin.members
            if column is not None
            and not handin.added
            and (moment := time_in_cell(self.table.path, person.name, person.cells[column], parse))
        }


def read_sheet(path: Path, title: str | None = None, groups: Path | None = None) -> Sheet:
    def is_header(cells: set[str]) -> bool:
        return _is_canvas(cells) or "identifier" in cells or folded(title or "") in cells - {""}

    table = read_table(path, is_header, _WANTED)
    is_canvas = _is_canvas(set(map(folded, table.header)))
    roster = _canvas_roster(table) if is_canvas else _moodle_roster(table)
    if not roster.people:
        raise UsageError(f"{path} lists no students")
    columns = [found for name in _LOGINS if (found := table.column(name)) is not None]
    for person in roster.people:
        # In a translated sheet, an address is still known by its look.
        logins = [person.cells[column].strip() for column in columns] or [
            cell for cell in person.cells[2:5] if re.fullmatch(r"\S+@\S+", cell)
        ]
        both = [*logins, *(login.partition("@")[0] for login in logins)]
        person.logins = list(dict.fromkeys(filter(None, both)))
    if groups:
        roster.read_groups(groups)
    return Sheet(table, roster, title)


def _is_canvas(titles: set[str]) -> bool:
    return {"student", "id"} <= titles or {"lastname", "firstname", "id"} <= titles


def _canvas_roster(table: Spreadsheet) -> Roster:
    titles = ["Student"] if table.column("Student") is not None else ["LastName", "FirstName"]
    names, id = [table.column(title) or 0 for title in titles], table.column("ID") or 0
    people = [
        Person(row[id].strip(), ", ".join(row[c].strip() for c in names), row=n, cells=row)
        for n, row in enumerate(table.rows)
        if row[id].strip() and not _is_points_row(row, table)
    ]
    return Roster("Canvas", people)


def _is_points_row(row: list[str], table: Spreadsheet) -> bool:
    """A student who takes this name still has an id."""
    return any(
        "points" in cell.lower() and folded(cell) == "pointspossible" for cell in row
    ) and not re.search(r"\d", row[table.column("ID") or 0])


def _canvas_column(sheet: Sheet, assignment: str) -> GradeColumn:
    table = sheet.table
    points = next((row for row in table.rows if _is_points_row(row, table)), None)
    if points is None:
        raise UsageError(f"{table.path} has no Points Possible row; export the gradebook again")
    titles = {
        n: heading
        for n, heading in enumerate(table.header)
        if _CANVAS_ASSIGNMENT.fullmatch(heading) or number_in(points[n]) is not None
    }
    bare = {n: _CANVAS_ASSIGNMENT.sub(r"\1", heading) for n, heading in titles.items()}
    wanted = folded(sheet.title or assignment)
    fitting = [n for n in titles if wanted in (folded(bare[n]), folded(titles[n]))]
    if not fitting and not sheet.title:
        # "HW 1: From scratch" is from_scratch's column, but "HW 10" is not hw1's.
        within = re.compile(rf"(?<![^\W_]){'[^0-9a-z]*'.join(wanted)}(?![^\W_])")
        fitting = [n for n in titles if within.search(bare[n].casefold())]
    if len(fitting) != 1:
        choices = ", ".join(map(repr, titles.values())) or "none"
        raise UsageError(
            f"{table.path}: say which column is {assignment}'s with --column; it has {choices}"
        )
    return GradeColumn(table, fitting[0], dict.fromkeys(sheet.roster.people, points[fitting[0]]))


def _moodle_roster(table: Spreadsheet) -> Roster:
    # In every language, the identifier comes first and then, unless marking is blind, the name.
    identifier, name = table.column("Identifier"), table.column("Full name")
    translated = identifier is None
    if name is None:
        name = 1 if identifier is None else identifier
    people = [
        Person(found[1], row[name].strip(), row=n, cells=row)
        for n, row in enumerate(table.rows)
        if (found := re.search(r"(\d+)\W*$", row[identifier or 0]))
    ]
    if (group := table.column("Group")) is not None:
        return Roster("Moodle", people, [group])
    return Roster("Moodle", people, list(range(2, len(table.header))) if translated else [])


def _moodle_column(sheet: Sheet) -> GradeColumn:
    table, people, title = sheet.table, sheet.roster.people, sheet.title or "Grade"
    column, maximum = table.column(title), table.column("Maximum grade")
    if column is None:
        raise UsageError(f"{table.path} has no column {title!r}; name it with --column")
    if maximum is None:
        if table.column("Identifier") is not None or column + 1 == len(table.header):
            raise UsageError(
                f"{table.path} has no Maximum grade column; only points can be filled in"
            )
        maximum = column + 1  # as it is in every language
    changeable = table.column("Grade can be changed")
    return GradeColumn(
        table,
        column,
        {person: person.cells[maximum] for person in people},
        locked={p for p in people if changeable and folded(p.cells[changeable]) == "no"},
        comments=table.column("Feedback comments"),
    )
