"""The files of a run that programs read: results.json, grades.csv and the worksheet."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcakit.classroom.handin import Account
from pcakit.classroom.handmarks import COLUMNS
from pcakit.classroom.marks import Mark
from pcakit.model.errors import UsageError
from pcakit.model.results import FORMAT, ExerciseResult
from pcakit.model.scoring import WRITTEN
from pcakit.model.text import one_line

RESULTS = "results.json"
# By name and not as "*", since the folder may hold other things too.
_IGNORED = (
    "/.gitignore /.pcakit/ /added/ /feedback/ /staff/ /class.html /feedback.zip /grades.csv "
    "/results.json /marks* /worksheet* /*-filled.* /*.edited-*"
)
_UNSAFE_IN_NAMES = re.compile(r"[^\w @+,.'()-]|^[ .-]|[ .]$")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def page_names(students: Iterable[str]) -> dict[str, str]:
    """A student's own id where every file system allows it, and else something like it."""
    names, taken = {}, set()
    for student in students:
        name = _UNSAFE_IN_NAMES.sub("_", student)[:60]
        if name != student or not name or name.casefold() in taken or _WINDOWS_DEVICE.match(name):
            code = hashlib.sha256(student.encode()).hexdigest()[:10]
            name = f"{name.replace('.', '_')[:50]}-{code}"
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names


def ignore_in_git(out: Path) -> None:
    """Names and marks must not be committed along with the course."""
    path = out / ".gitignore"
    present = path.read_bytes().split() if path.exists() else []
    if missing := [line for line in _IGNORED.encode().split() if line not in present]:
        with path.open("ab") as file:
            file.write(b"\n".join([b"", *missing, b""]))


@dataclass(frozen=True)
class Earlier:
    """From the results.json that this run replaces, by student."""

    totals: dict[str, float | None] = field(default_factory=dict)
    times: dict[str, str] = field(default_factory=dict)


def read_earlier(out: Path, assignment: str) -> Earlier:
    try:
        earlier = json.loads((out / RESULTS).read_bytes())
        entries = {entry["student"]: entry for entry in earlier["submissions"]}
        totals = {student: e.get("total", e["score"]) for student, e in entries.items()}
        version, graded = earlier["format"], earlier["assignment"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return Earlier()  # if it is not ours, it is set aside and not replaced
    if version != FORMAT:
        raise UsageError(f"{out} was written by a later pcakit; upgrade, or choose another --out")
    if graded != assignment:
        raise UsageError(f"{out} holds the results of {graded}; choose another --out")
    return Earlier(totals, {s: e["submitted"] for s, e in entries.items() if e.get("submitted")})


def results_json(header: dict[str, Any], marks: list[Mark], accounts: list[Account]) -> bytes:
    """One line for each submission and each entry."""

    def listed(items: Iterable[Any]) -> str:
        return "[\n" + ",\n".join(map(json.dumps, items)) + "\n]"

    return (
        f"{json.dumps({'format': FORMAT} | header)[:-1]},\n"
        f'"submissions": {listed(map(_submission, marks))},\n'
        f'"entries": {listed(account._asdict() for account in accounts)}}}\n'
    ).encode()


def _submission(mark: Mark) -> dict[str, Any]:
    """Each field is named here, so that nothing meant for staff gets in by being added later."""
    result, tally = mark.result, mark.tally
    return _fields(result, "student status reason max_score file files notes confinement") | {
        **_fields(tally, "score raw_score late_penalty written total max_total"),
        "name": mark.name,
        "submitted": mark.submitted and mark.submitted.isoformat(),
        "feedback": mark.feedback,
        "by_hand": {
            item: _fields(row, "points comment") | {"outdated": item in mark.outdated}
            for item, row in mark.by_hand.items()
        },
        "exercises": {
            name: _exercise(e) | {"score": tally.exercises[name], "group": mark.groups.get(name)}
            for name, e in result.exercises.items()
        },
    }


def _exercise(exercise: ExerciseResult) -> dict[str, Any]:
    plain = "status max_score mistake message advice also credit convention location source_line"
    return _fields(exercise, plain) | {
        "comparison": exercise.comparison and vars(exercise.comparison),
        "printed": exercise.printed,
        "figure": "",
        "checks": [
            {"title": c.title, "hidden": c.hidden, "passed": c.passed} for c in exercise.checks
        ],
        "findings": [
            _fields(finding, "mistake message advice location source_line")
            for finding in exercise.findings
        ],
    }


def _fields(record: object, names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names.split()}


def grades_csv(marks: list[Mark], exercises: list[str]) -> bytes:
    def row(mark: Mark) -> list[str | float | None]:
        result, tally = mark.result, mark.tally
        return [
            *(mark.student, mark.name, result.status),
            *(tally.score, result.max_score, tally.late_penalty, *tally.exercises.values()),
            *(result.reason, tally.written, tally.total, tally.max_total),
        ]

    first = ["student", "name", "status", "score", "max_score", "late_penalty"]
    header = [*first, *exercises, "note", "written", "total", "max_total"]
    return _csv(header, *map(row, marks)).encode()


def empty_marks_csv() -> bytes:
    return _csv(COLUMNS).encode()


def worksheet_csv(marks: list[Mark], points: float, openings: Mapping[str, str]) -> bytes:
    """A row for each written answer, in the form of marks.csv and in the order of its page."""
    rows: Iterable[list[str | float]] = (
        [m.student, WRITTEN, "", "", points, m.name, openings[m.student], m.seen.versions[WRITTEN]]
        for m in marks
    )
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    return _csv([*COLUMNS, "out_of", "name", "answer", "version"], *rows).encode("utf-8-sig")


def _csv(*rows: Iterable[str | float | None]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:g}"
    text = one_line(value)
    # A spreadsheet would run a cell that starts with one of these as a formula.
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
