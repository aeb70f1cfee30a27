"""Reads the marks that people have entered. Their files are never written to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from pcakit.classroom.filling import number_in
from pcakit.classroom.intake import Intake
from pcakit.classroom.matching import folded
from pcakit.classroom.tables import read_table
from pcakit.model.errors import UsageError
from pcakit.model.scoring import maximums
from pcakit.model.settings import Assignment

GROUP_PREFIX = "group:"
COLUMNS = ("student", "item", "points", "comment")
_POINTS = re.compile(r"((?:\d*[.,]?\d+|\d+[.,])(?:[eE][+-]?\d+)?)(?:\s*/\s*(\d+(?:[.,]\d+)?))?")


@dataclass(frozen=True)
class HandMark:
    where: str  # such as "marks.csv, line 4"
    points: float | None  # None for a comment alone
    comment: str
    version: str = ""  # of the work that it is for, if the row says
    out_of: float | None = None  # if the row says, as "7/10" or in a column of that name


@dataclass
class HandMarks:
    # By a student's or a group's id, and then by item.
    rows: dict[str, dict[str, HandMark]] = field(default_factory=dict)
    listed: set[tuple[str, str]] = field(default_factory=set)  # has a row, if only an empty one
    problems: list[str] = field(default_factory=list)  # one for each row that cannot count
    unsettled: set[str] = field(default_factory=set)  # the students and groups of those rows


class _BadRow(Exception):
    """Its message says why the row cannot count."""

    def __init__(self, message: str, *meant: str) -> None:
        super().__init__(message)
        self.meant = meant  # the students whom it may be for, where that is what is wrong


def marks_files(out: Path) -> list[Path]:
    """marks.csv, each marker's marks-NAME.csv, and the worksheets."""
    named = re.compile(
        r"(marks|worksheet)(?!.*-filled\b).*\.(csv|tsv|xlsx?|ods|numbers)", re.IGNORECASE
    )
    return sorted(path for path in out.iterdir() if named.fullmatch(path.name))


def read_hand_marks(files: Iterable[Path], intake: Intake, settings: Assignment) -> HandMarks:
    marks, most = HandMarks(), maximums(settings)
    entered: dict[tuple[str, str], list[HandMark]] = defaultdict(list)
    for path in files:
        for where, cells in _rows(path):
            who = ""
            is_empty = not cells["points"] and not cells["comment"]
            try:
                who = _whose(cells["student"], intake)
                item = _item(cells["item"], who, most)
                marks.listed.add((who, item))
                if not is_empty:
                    points = _points(cells, most[item])
                    out_of = number_in(cells["points"].partition("/")[2] or cells["out_of"])
                    mark = HandMark(where, points, cells["comment"], cells["version"], out_of)
                    entered[who, item].append(mark)
            except _BadRow as problem:
                if not is_empty:
                    marks.problems.append(f"{where}: {problem}.")
                    marks.unsettled.update(problem.meant or [who])
    for (who, item), rows in entered.items():
        scored = [row for row in rows if row.points is not None]
        if len({row.points for row in scored}) > 1:
            places = " and ".join(f"{row.where} ({row.points:g})" for row in scored)
            marks.problems.append(f"{places} disagree on {item} for {who}; keep one.")
            marks.unsettled.add(who)
        else:
            marks.rows.setdefault(who, {})[item] = joined([*scored, *rows])
    return marks


def with_another_maximum(
    marks: HandMarks, settings: Assignment, given: dict[str, dict[str, list[float]]]
) -> list[str]:
    """Names the points that were given before their item's worth changed. Updates `given`."""
    most = maximums(settings)
    places = defaultdict(list)
    for who, rows in marks.rows.items():
        for item, row in rows.items():
            if not row.points:
                continue
            first_seen = [row.points, row.out_of or most[item]]
            points, then = given.setdefault(who, {}).setdefault(item, first_seen)
            if points == row.points and most[item] not in (then, row.out_of):
                places[item, then].append(row.where)
            else:
                given[who][item] = [row.points, most[item]]
    return [
        f"`{item}` was marked out of {then:g}, and is now out of {most[item]:g}. The points count "
        f"as they stand. Change them, or confirm them with {most[item]:g} in an `out_of` column: "
        f"{'; '.join(where)}."
        for (item, then), where in places.items()
    ]


def joined(rows: list[HandMark]) -> HandMark:
    """The first row, with the comments of them all."""
    comments = dict.fromkeys(row.comment for row in rows if row.comment)
    return replace(rows[0], comment="\n".join(comments))


def _rows(path: Path) -> Iterable[tuple[str, dict[str, str]]]:
    if not path.stat().st_size:
        return
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise UsageError(f"{path} seems to hold marks; save it as CSV or .xlsx, and move it away")
    wanted = f"the columns {', '.join(COLUMNS)}"
    table = read_table(path, lambda cells: {*COLUMNS[:3]} <= cells, wanted)
    places = {title: table.column(title, f"{title}s") for title in (*COLUMNS, "version", "out_of")}
    for line, row in zip(table.lines, table.rows, strict=True):
        cells = {title: "" if n is None else row[n].strip() for title, n in places.items()}
        # A comment typed without quotes runs on past the last column at each of its commas.
        if places["comment"] in (None, len(table.header) - 1):
            rest = row[len(table.header) - (places["comment"] is not None) :]
            cells["comment"] = ", ".join(cell.strip() for cell in rest if cell.strip())
        if folded(cells["points"]) != "points":  # files that were joined repeat the header
            yield f"{path.name}, line {line}", cells


def _whose(key: str, intake: Intake) -> str:
    if key.casefold().startswith(GROUP_PREFIX):
        return key.casefold()
    # The worksheet puts a quote before an id that a spreadsheet would take for a formula.
    handin = intake.find(key) or intake.find(key.removeprefix("'"))
    if handin is None:
        if several := intake.find_all(key):
            ids = [handin.student for handin in several]
            choices = ids if len(ids) > 1 else [*ids, "a namesake"]
            raise _BadRow(f"{key!r} may be {' or '.join(choices)}; give the id", *ids)
        raise _BadRow(f"no submission is from {key!r}")
    if handin.is_team and folded(key).lstrip("0") != folded(handin.student).lstrip("0"):
        raise _BadRow(
            f"{key!r} shares the mark of {handin.student!r}. Put that to mark the whole team, or "
            "type one member's mark into the grade sheet",
            handin.student,
        )
    return handin.student


def _item(text: str, who: str, most: dict[str, float]) -> str:
    if who.startswith(GROUP_PREFIX):
        most = {name: most[name] for name in most if name.casefold() == who.split(":")[1]}
        if not most:
            raise _BadRow(f"class.html has no {who}")
        text = text or next(iter(most))
    fitting = [text] if text in most else [name for name in most if folded(name) == folded(text)]
    if len(fitting) != 1:
        raise _BadRow(f"the item is {text!r}, and must be {' or '.join(most)}")
    return fitting[0]


def _points(cells: dict[str, str], most: float) -> float | None:
    text = cells["points"]
    if not text:
        return None
    if text.isdigit() and re.match(r"\d\d?(,|$)", cells["comment"]):
        raise _BadRow(
            f"its comment starts with a number, as if the points were {text},…; use a dot"
        )
    found = _POINTS.fullmatch(text)
    if found and found[2] and _number(found[2]) != most:
        raise _BadRow(f"the points are {text!r}, but the item is out of {most:g}")
    if not found or _number(found[1]) > most:
        raise _BadRow(f"the points are {text!r}, and must be a number from 0 to {most:g}")
    return _number(found[1])


def _number(text: str) -> float:
    return float(text.replace(",", "."))
