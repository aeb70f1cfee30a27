"""Brightspace: `<user id>-<folder id> - <name> - <time>/<file>`, or with ` - ` for the slash."""

import re
from datetime import datetime

from pcakit.classroom.entries import Entry
from pcakit.classroom.roster import Roster
from pcakit.classroom.sites import Claim, Download, Names
from pcakit.classroom.times import parse_time
from pcakit.model.errors import UsageError

_PREFIX = (
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]*?) ?- "
    r"(?P<day>(?:(?! - )[^/])*\d{4}(?:(?! - )[^/])*?),? (?P<hour>\d\d?)[_:h.]?(?P<minute>\d\d)"
    r"(?P<half>\s?[AaPp]\.?[Mm]\.?)?"
)
_IN_FOLDER = re.compile(f"{_PREFIX}/(?P<file>.*)", re.DOTALL)
_FLAT = re.compile(f"{_PREFIX} - (?P<file>.*)", re.DOTALL)


def owners(names: Names) -> dict[Entry, str]:
    return {entry: found["id"] for entry, name in names.items() if (found := _match(name))}


def read(names: Names, roster: Roster | None) -> Download:
    claims = {}
    first: dict[str, re.Match[str]] = {}
    for entry, name in names.items():
        if found := _match(name):
            attempt, other = _moment(found), first.setdefault(found["id"], found)
            if _time(other) != _time(found) and not (attempt and _moment(other)):
                raise UsageError(
                    f"cannot tell which of {found['name']}'s attempts is the last, "
                    f"{_time(other)} or {_time(found)}; download again, in English"
                )
            claims[entry] = Claim(found["id"], found["file"], found["name"], attempt)
    indexes = {entry for entry, name in names.items() if name == "index.html"}
    return Download("Brightspace", claims, sites_own=indexes)


def _match(name: str) -> re.Match[str] | None:
    return _IN_FOLDER.fullmatch(name) or _FLAT.fullmatch(name)


def _time(found: re.Match[str]) -> str:
    return f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"


def _moment(found: re.Match[str]) -> datetime | None:
    try:
        return parse_time(_time(found))
    except ValueError:
        return None
