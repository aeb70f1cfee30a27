"""Blackboard: `<title>_<user>_attempt_<time>_<file>`, where "attempt" may be translated."""

import contextlib
import os
import re
from datetime import datetime

from pcakit.classroom.entries import Entry
from pcakit.classroom.roster import Roster
from pcakit.classroom.sites import Claim, Download, Names
from pcakit.model.errors import Ungradable

_NAME = re.compile(
    r"(?P<head>[^/]+?_[^/]+?)_[^\d_/]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
_RECEIPT = re.compile(r"[^:：\n]+[:：]\s*(?P<name>.*) \((?P<user>.+)\)")


def owners(names: Names) -> dict[Entry, str]:
    return {entry: found["head"] for entry, found in _matches(names).items()}


def read(names: Names, roster: Roster | None) -> Download:
    matches = _matches(names)
    people = {
        found["head"]: person
        for entry, found in matches.items()
        if not found["file"] and (person := _receipt(entry, found["head"]))
    }
    # Both the title and the user name may hold underscores. A receipt shows where they meet,
    # and failing that the title is what all the names share.
    titles = [head.removesuffix(user) for head, (user, _) in people.items()]
    shared = os.path.commonprefix(titles or [found["head"] for found in matches.values()])
    title = shared[: shared.rfind("_") + 1]
    claims = {}
    for entry, found in matches.items():
        _, name = people.get(found["head"], ("", ""))
        with contextlib.suppress(ValueError):
            attempt = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            user = found["head"].removeprefix(title)
            claims[entry] = Claim(user, found["file"] or "", name, attempt)
    return Download("Blackboard", claims)


def _matches(names: Names) -> dict[Entry, re.Match[str]]:
    return {entry: found for entry, name in names.items() if (found := _NAME.fullmatch(name))}


def _receipt(entry: Entry, head: str) -> tuple[str, str] | None:
    """The user and their name. Only the first line is read, as students' comments follow it."""
    try:
        found = _RECEIPT.match(entry.read()[:500].decode(errors="replace"))
    except Ungradable:
        return None
    return (found["user"], found["name"]) if found and head.endswith(f"_{found['user']}") else None
