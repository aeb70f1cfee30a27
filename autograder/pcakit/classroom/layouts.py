"""Whose each file is, by the way that a course site, nbgrader or a person names things."""

import contextlib
import math
import os
import re
import statistics
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from pcakit.classroom.entries import Entry
from pcakit.model.errors import Ungradable

_MOODLE = re.compile(
    r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)",
    re.DOTALL,
)
_BLACKBOARD = re.compile(
    r"(?P<head>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.DOTALL
)
_RECEIPT = re.compile(r"Name: (.*) \((.+)\)")
_CANVAS_IDS = re.compile(
    r"(?=(_LATE)?_(\d{1,20})_(?:(\d{1,20})_(.+)|((?:text|link)\.html$)))", re.DOTALL
)
_RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")
_NOT_WORK = re.compile(r"readme\b.*|.*\.(csv|md|xlsx)", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    """What an entry's name says of it."""

    student: str
    file: str  # its name within the student's work; empty for a receipt
    name: str = ""
    attempt: datetime | None = None  # with no zone
    version: tuple[str, int] | None = None  # of files with the same text, the higher number counts
    flagged_late: bool = False
    assignment: str = ""


Claims = dict[Entry, Claim]
Names = dict[Entry, str]


def recognize(
    entries: list[Entry], assignments: Collection[str], *, zipped: bool
) -> tuple[str, Claims]:
    """The layout that most of the names fit. Entries that do not fit it are left unclaimed."""
    layouts: dict[str, Callable[[Names], Claims]] = {
        "Moodle": _moodle,
        "Blackboard": _blackboard,
        "Canvas": _canvas,
        "nbgrader": lambda names: _nbgrader(names, assignments),
    }
    names = {entry: entry.name for entry in entries}
    unwrapped = _unwrapped(names)
    for candidates in (names, unwrapped):
        for layout, claim in layouts.items():
            claims = claim(candidates)
            tops = {name.partition("/")[0] for name in candidates.values()}
            claimed = {candidates[entry].partition("/")[0] for entry in claims}
            if claims and 2 * len(claimed) >= len(tops):
                # A plain folder can look like nbgrader's in part, and nobody in it may be lost.
                return layout, _plain(candidates) | claims if layout == "nbgrader" else claims
    # Zipping a class's folder wraps it in another; a lone folder on disk is one student's.
    inner = _plain(unwrapped) if zipped else {}
    return "plain", inner if len({claim.student for claim in inner.values()}) > 1 else _plain(names)


def _unwrapped(names: Names) -> Names:
    if "nbgrader_config.py" in names.values():
        prefix = "submitted/"
    else:
        prefix = "".join(os.path.commonprefix(list(names.values())).partition("/")[:2])
    inside = {
        entry: name.removeprefix(prefix) for entry, name in names.items() if name.startswith(prefix)
    }
    return inside if prefix.endswith("/") else {}


def _moodle(names: Names) -> Claims:
    found = {entry: _MOODLE.fullmatch(name) for entry, name in names.items()}
    return {entry: Claim(m["id"], m["file"], m["name"]) for entry, m in found.items() if m}


def _blackboard(names: Names) -> Claims:
    found = {entry: m for entry, name in names.items() if (m := _BLACKBOARD.fullmatch(name))}
    # Both the title and the user name may hold underscores. The receipt says where they meet,
    # and failing that the title is what all the names share.
    shared = os.path.commonprefix([match["head"] for match in found.values()]).rpartition("_")[0]
    people = {}
    for entry, match in found.items():
        if not match["file"] and not entry.refusal:
            with contextlib.suppress(Ungradable):
                receipt = _RECEIPT.search(entry.read()[:500].decode(errors="replace"))
                if receipt and match["head"].endswith(f"_{receipt[2]}"):
                    people[match["head"]] = receipt[2], receipt[1]
    claims = {}
    for entry, match in found.items():
        user, name = people.get(match["head"], (match["head"].removeprefix(f"{shared}_"), ""))
        with contextlib.suppress(ValueError):
            attempt = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            claims[entry] = Claim(user, match["file"] or "", name, attempt)
    return claims


def _canvas(names: Names) -> Claims:
    readings = {}
    for entry, name in names.items():
        found = [m for m in _CANVAS_IDS.finditer(name) if m.start() and "/" not in name]
        if found:
            readings[entry] = [m for m in found if m[1]][:1] or found
    # "team_2_14_901_a.py" reads two ways. Attachments are numbered as they are uploaded, so the
    # true one is numbered like those of the classmates.
    certain = [int(ms[0][3]) for ms in readings.values() if len(ms) == 1 and ms[0][3]]
    typical = statistics.median(certain) if certain else None

    def oddness(match: re.Match[str]) -> float:
        if not match[3]:
            return math.inf
        if typical is None:
            return -min(len(match[2]), len(match[3]))
        return abs(math.log((int(match[3]) + 1) / (typical + 1)))

    claims, owners = {}, {}
    for entry, matches in readings.items():
        match = min(matches, key=oddness)
        file, name = match[4] or match[5], names[entry][: match.start()]
        version = _RESUBMITTED.sub("", file), int(match[3] or 0)
        claims[entry] = Claim(match[2], file, name, version=version, flagged_late=bool(match[1]))
        owners[match[3] or match[2]] = entry
    # Every attachment has a number of its own; "hw_1_2_ada.py" beside "hw_1_2_bo.py" is not Canvas.
    return claims if 2 * len(owners) > len(claims) else {}


def _nbgrader(names: Names, assignments: Collection[str]) -> Claims:
    parts = {entry: name.split("/", 2) for entry, name in names.items() if name.count("/") >= 2}
    students = {p[0] for p in parts.values() if p[1] in assignments or p[2] == "timestamp.txt"}
    return {e: Claim(p[0], p[2], assignment=p[1]) for e, p in parts.items() if p[0] in students}


def _plain(names: Names) -> Claims:
    claims = {}
    for entry, name in names.items():
        folder, in_folder, file = name.partition("/")
        if in_folder:
            claims[entry] = Claim(folder, file)
        elif not _NOT_WORK.fullmatch(name):
            stem = re.sub(r"(?i)\.(ipynb|py)\.\w+$", r".\1", name)  # as in "ada.ipynb.txt"
            claims[entry] = Claim(PurePosixPath(stem).stem, name)
    return claims
