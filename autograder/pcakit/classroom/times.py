"""When work was handed in."""

import re
import warnings
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pcakit.classroom.matching import folded
from pcakit.classroom.tables import read_table
from pcakit.model.errors import UsageError

if TYPE_CHECKING:
    from pcakit.classroom.intake import Intake

_STUDENT_TITLES = ("student", "student id", "id")
_TIME_TITLES = ("submitted", "submitted at", "time", "timestamp")


def parse_time(text: str) -> datetime:
    """Raises ValueError, with the cause, unless the text can mean only one moment."""
    from dateutil import parser

    text = re.sub(r"(?:GMT|UTC)(?=[+-])", "", text.strip())  # dateutil reads "UTC+2" as -02:00
    if ":" not in text:
        raise ValueError("it has no time of day")
    year_first = bool(re.match(r"\d{4}", text))
    try:
        with warnings.catch_warnings(action="error"):  # such as for a zone called "CST"
            readings = {
                parser.parse(text, default=default, dayfirst=day_first and not year_first)
                for day_first, default in [
                    (False, datetime(2000, 1, 1)),
                    (True, datetime(2004, 3, 3)),
                ]
            }
    except (ValueError, OverflowError, Warning):
        raise ValueError("it is not a date and time that can be read") from None
    if len(readings) > 1:
        raise ValueError("its day, month and year can be read in more than one way")
    return readings.pop()


def time_in_cell(path: Path, student: str, cell: str) -> datetime | None:
    if cell.strip() in ("", "-"):
        return None
    try:
        return parse_time(cell)
    except ValueError as problem:
        raise UsageError(
            f"{path}: the time {cell!r} of {student} is of no use, as {problem}; "
            "write it like 2027-03-01 17:00"
        ) from None


def read_times(path: Path) -> dict[str, datetime]:
    """A table of students' ids or names, and their times."""

    def is_header(cells: set[str]) -> bool:
        return all(cells & set(map(folded, titles)) for titles in (_STUDENT_TITLES, _TIME_TITLES))

    table = read_table(path, is_header, "the columns student and submitted")
    who, when = table.column(*_STUDENT_TITLES) or 0, table.column(*_TIME_TITLES) or 0
    times: dict[str, datetime] = {}
    for row in table.rows:
        student = row[who].strip()
        moment = time_in_cell(path, student, row[when]) if student else None
        if moment and times.setdefault(student, moment) != moment:
            raise UsageError(f"{path} gives two different times for {student}; keep one")
    return times


def add_times(intake: "Intake", times: dict[str, datetime]) -> list[str]:
    """Gives hand-ins their times, and returns the keys that fit no single one."""
    strangers = []
    given: dict[str, str] = {}
    for key, moment in times.items():
        if not (handin := intake.find(key)):
            strangers.append(key)
            continue
        first = given.setdefault(handin.student, key)
        if times[first] != moment:
            raise UsageError(
                f"{first} and {key} have different times, but handed in the same work; keep one"
            )
        handin.submitted = moment
    return sorted(strangers)
