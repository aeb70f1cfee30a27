"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, with `anon_<id>` for anonymous work.

Students choose both the name and the file, and either may hold numbers. Canvas takes `_12_` out of
a name, so the ids are the first numbers, unless the name ends in one, as "team_2" does.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from pcakit.classroom.entries import Entry
from pcakit.classroom.handin import Upload
from pcakit.classroom.matching import alike_names, same_name
from pcakit.classroom.roster import Roster
from pcakit.classroom.sites import Claim, Download, Names
from pcakit.model.errors import UsageError

_REST = r"(?:(?P<attachment>\d{1,20})_(?P<file>.+)|(?P<typed>(?:text|link)\.html$))"
_IDS = re.compile(rf"(?=(?<!_LATE)(?P<late>_LATE)?_(?P<user>\d{{1,20}})_{_REST})", re.DOTALL)
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<user>anon_[^\W_]+)_{_REST}", re.DOTALL)
_NUMBER_INSIDE = re.compile(r"_\d+_")
_FEW = 3


class _Reading(NamedTuple):
    name: str
    user: str
    late: bool
    upload: Upload

    @property
    def is_usual(self) -> bool:
        """Whether the name is one that Canvas leaves as it is."""
        return not _NUMBER_INSIDE.search(self.name)


def owners(names: Names) -> dict[Entry, str]:
    first = _anonymous(names) or {
        entry: found[0]
        for entry, name in names.items()
        if (found := [reading for reading in _readings(name) if reading.is_usual])
    }
    # Every attachment has a number of its own; "hw_1_2_ada.py" beside "hw_1_2_bo.py" is not Canvas.
    numbered = {(reading.upload.attachment or reading.user) for reading in first.values()}
    return {e: r.user for e, r in first.items()} if 2 * len(numbered) > len(first) else {}


def read(names: Names, roster: Roster | None) -> Download:
    anonymous = _anonymous(names)
    chosen = anonymous or _choose(names, roster)
    claims = {
        entry: Claim(r.user, r.upload.file, r.name, flagged_late=r.late, upload=r.upload)
        for entry, r in chosen.items()
    }
    download = Download("Canvas", claims, anonymous=bool(anonymous))
    if roster and anonymous:
        download.notices.append(
            "Canvas hides whose work this is, so no row of the sheet can be filled. "
            "Enter the marks in SpeedGrader, or download again once grading is not anonymous."
        )
    elif roster and (groups := _unexplained_groups(chosen, roster)):
        download.notices.append(
            f"{', '.join(groups[:_FEW])}{' and others' * (len(groups) > _FEW)}: not the name in "
            "the sheet, so probably a group. Canvas files a group's work under one member, and "
            "only that row is filled. To give the other members the mark, export the group set "
            "(People, in Canvas) and pass it with --groups."
        )
    return download


def _unexplained_groups(chosen: dict[Entry, _Reading], roster: Roster) -> list[str]:
    return [
        f"{name} ({user})"
        for user, name in {reading.user: reading.name for reading in chosen.values()}.items()
        if (person := roster.with_id(user))
        and not person.group
        and not alike_names(name, person.name)
    ]


def _reading(found: re.Match[str], name: str) -> _Reading:
    prefix = found.string[: found.end("user")]
    upload = Upload(prefix, found["attachment"] or "", found["file"] or found["typed"])
    return _Reading(name, found["user"], bool(found["late"]), upload)


def _readings(name: str) -> list[_Reading]:
    """Every way to split the name, from left to right."""
    top = len(name.partition("/")[0])
    if top < len(name):
        return []
    return [_reading(found, name[: found.start()]) for found in _IDS.finditer(name)]


def _anonymous(names: Names) -> dict[Entry, _Reading]:
    """An assignment is anonymous for all or none, so a student called Anon is not taken for it."""
    found = {e: _reading(m, "") for e, name in names.items() if (m := _ANONYMOUS.fullmatch(name))}
    named = any(_readings(name) for entry, name in names.items() if entry not in found)
    return {} if named or all(r.user[5:].isdigit() for r in found.values()) else found


def _choose(names: Names, roster: Roster | None) -> dict[Entry, _Reading]:
    every = {entry: found for entry, name in names.items() if (found := _readings(name))}
    numbering = _Numbering([[r for r in found if r.is_usual] for found in every.values()])
    chosen: dict[Entry, _Reading] = {}
    first: dict[str, Entry] = {}
    for entry, readings in every.items():
        left = _narrow(readings, numbering, roster)
        if len(left) > 1:
            ids = " or ".join(reading.user for reading in left)
            raise UsageError(f"{entry.name} may be from user {ids}; {_way_out(entry, roster)}")
        for reading in left:
            chosen[entry] = reading
            other = first.setdefault(reading.user, entry)
            if chosen[other].name != reading.name:
                raise UsageError(
                    f"{other.name} and {entry.name} give user {reading.user} two names; "
                    f"{_way_out(entry, roster)}"
                )
    return chosen


def _way_out(entry: Entry, roster: Roster | None) -> str:
    sheet = "" if roster else "give the gradebook with --sheet, or "
    return (
        f"{sheet}say whose it is with --owner '{entry.name}=ID' "
        "(if these are not Canvas's names, pass --layout student)"
    )


def _narrow(
    readings: list[_Reading], numbering: "_Numbering", roster: Roster | None
) -> list[_Reading]:
    usual = [reading for reading in readings if reading.is_usual]
    if roster is None:
        return numbering.narrow(usual)
    people = {r: person for r in readings if (person := roster.with_id(r.user))}
    if named := [r for r, person in people.items() if same_name(r.name, person.name)]:
        return named
    # The name is a group's, or has changed, so only the numbers are left to go by.
    listed = [reading for reading in usual if reading in people]
    left = listed if len(listed) == 1 else numbering.narrow(usual)
    if len(left) == 1 and left[0].upload.prefix in numbering.sure_prefixes:
        return left
    # A group called "x_ 101 _9001" loses its spaces, and so gets ids into its name after all.
    return left + [r for r in people if not r.is_usual and numbering.is_attachment(r)]


class _Numbering:
    """Settles "team_2_14_901_a.py" by its middle number, which Canvas wrote on either reading.

    Users and attachments are each numbered in turn, so 14 is like one or the other in the names
    that read only one way.
    """

    def __init__(self, readings: list[list[_Reading]]) -> None:
        sure = [found[0] for found in readings if len(found) == 1]
        self.sure_prefixes = {reading.upload.prefix for reading in sure}
        if not sure:
            # Every file starts with a number, or every name ends in one: "team_1", "team_2".
            users = defaultdict(set)
            for reading, *_ in filter(None, readings):
                users[reading.name].add(reading.user)
            apart = {name for name, ids in users.items() if len(ids) == 1}
            if len(apart) >= _FEW:
                sure = [found[0] for found in readings if found and found[0].name in apart]
        self._users = _around([reading.user for reading in sure])
        self._attachments = _around([reading.upload.attachment for reading in sure])

    def is_attachment(self, reading: _Reading) -> bool:
        number = reading.upload.attachment
        return not number or not self._attachments or int(number) in self._attachments

    def narrow(self, readings: list[_Reading]) -> list[_Reading]:
        if len(readings) < 2:
            return readings
        early, late = readings[:2]
        known = [r for r in (early, late) if r.upload.prefix in self.sure_prefixes]
        if known == [late] or (known == [early] and int(late.user) not in self._users):
            return known
        middle = int(late.user)
        if not self._attachments:  # a site has more attachments than users
            numbers = int(early.user), middle, int(late.upload.attachment or 2 * middle)
            return [early] if numbers[0] < middle > numbers[2] else readings
        as_attachment, as_user = middle in self._attachments, middle in self._users
        if as_attachment == as_user:
            return readings
        return [early] if as_attachment else [late]


def _around(numbers: list[str]) -> range:
    found = [int(number) for number in numbers if number]
    return range(min(found) // 2, max(found) * 2 + 1) if found else range(0)
