"""When work was handed in."""

import re
import warnings
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pcakit.classroom.tables import read_pairs
from pcakit.model.errors import UsageError

if TYPE_CHECKING:
    from pcakit.classroom.intake import Intake

_STUDENT_TITLES = ("student", "student id", "id")
_TIME_TITLES = ("submitted", "submitted at", "time", "timestamp")


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """Raises ValueError, with the cause, unless the text can mean only one moment."""
    from dateutil import parser

    text = re.sub(r"(?:GMT|UTC)(?=[+-])", "", text.strip())  # dateutil reads "UTC+2" as -02:00
    if ":" not in text:
        is_number = re.fullmatch(r"\d{5}[.,]\d+", text)
        raise ValueError(
            "it is a spreadsheet's day number" if is_number else "it has no time of day"
        )
    year_first = bool(re.match(r"\d{4}", text))
    try:
        with warnings.catch_warnings(action="error"):  # such as for a zone called "CST"
            # A part that is missing, or an order that is open, makes the two readings differ.
            readings = {
                parser.parse(text, default=default, dayfirst=order and not year_first)
                for order, default in [
                    (day_first is True, datetime(2000, 1, 1)),
                    (day_first is not False, datetime(2004, 3, 3)),
                ]
            }
    except (ValueError, OverflowError, Warning):
        raise ValueError("it is not a date and time that can be read") from None
    if len(readings) > 1:
        raise ValueError("its day, month and year can be read in more than one way")
    return readings.pop()


def parse_translated_time(text: str) -> datetime:
    """Like `parse_time`, for a time that names its month in any language."""
    if re.search(r"\d[/.-]\d+[/.-]\d", text):  # dateparser would guess which number is the month
        return parse_time(text)
    import dateparser

    moment = dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    if moment is None:
        raise ValueError("it is not a date and time that can be read")
    return moment


def time_in_cell(
    path: Path, student: str, cell: str, parse: Callable[[str], datetime]
) -> datetime | None:
    if cell.strip() in ("", "-"):
        return None
    try:
        return parse(cell)
    except ValueError as problem:
        raise UsageError(
            f"{path}: the time {cell!r} of {student} is of no use, as {problem}; "
            "write it like 2027-03-01 17:00"
        ) from None


def read_times(path: Path) -> dict[str, datetime]:
    """A table of students' ids or names, and their times."""
    rows = read_pairs(path, _STUDENT_TITLES, _TIME_TITLES, "the columns student and submitted")
    times: dict[str, datetime] = {}
    parse = partial(parse_time, day_first=_is_day_first([cell for _, _, cell in rows]))
    for line, student, cell in rows:
        if not student and ":" in cell:
            raise UsageError(f"{path}, line {line}: the time {cell!r} has no student")
        moment = time_in_cell(path, student, cell, parse) if student else None
        if moment and times.setdefault(student, moment) != moment:
            raise UsageError(f"{path} gives two different times for {student}; keep one")
    return times


def _is_day_first(cells: list[str]) -> bool | None:
    """One 13/03/2027 shows how to read the 02/03/2027 beside it."""
    dates = filter(None, (re.match(r"(\d\d?)[/.-](\d\d?)[/.-]\d{4}", cell) for cell in cells))
    orders = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[2])) > 12}
    return orders.pop() if len(orders) == 1 else None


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
