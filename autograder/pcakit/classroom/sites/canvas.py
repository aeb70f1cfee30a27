"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, with `anon_<id>` for anonymous work.

Students choose both the name and the file, and either may hold numbers. Canvas takes `_12_` out of
a name, so the ids are usually the first numbers. But a name may end in one, as "team_2" does, and
"x_ 101 _9001" gets two past that rule, as its spaces are taken out afterwards. So where later
numbers could be the ids too, and neither the sheet nor another file rules them out, the run asks.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from pcakit.classroom.entries import Entry
from pcakit.classroom.handin import Upload
from pcakit.classroom.matching import alike_names, folded, same_name
from pcakit.classroom.roster import Roster
from pcakit.classroom.sites import Claim, Download, Names
from pcakit.model.errors import UsageError

_REST = r"(?:(?P<attachment>\d{1,20})_(?P<file>.+)|(?P<typed>(?:text|link)\.html$))"
_IDS = re.compile(rf"(?=(?<!_LATE)(?P<late>_LATE)?_(?P<user>\d{{1,20}})_{_REST})", re.DOTALL)
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<user>anon_[^\W_]+)_{_REST}", re.DOTALL)
_FEW = 3
_LOWEST_OLD_ID = 100  # an account may be far older than the class's, but "hw_1_" is no user


class _Reading(NamedTuple):
    """One way to split a file's name."""

    name: str
    user: str
    late: bool
    upload: Upload
    is_usual: bool  # no earlier numbers could be the ids, but for one that ends the name

    @property
    def claim(self) -> Claim:
        upload = self.upload
        return Claim(self.user, upload.file, self.name, flagged_late=self.late, upload=upload)


def owners(names: Names) -> dict[Entry, str]:
    anonymous = {entry: [reading] for entry, reading in _anonymous(names).items()}
    found = anonymous or _every_reading(names)
    # Each file has numbers of its own: "hw_1_2_ada.py" beside "hw_1_2_bo.py" is not Canvas.
    numbers = {tuple((r.user, r.upload.attachment) for r in each) for each in found.values()}
    return {e: each[0].user for e, each in found.items()} if 2 * len(numbers) > len(found) else {}


def has_capitals(text: str) -> bool:
    """Canvas writes names in lower case, so "HW_1_12345_attempt_..." is likelier Blackboard's."""
    start = text.removeprefix("LATE_").partition("_")[0]
    return start != start.lower()


def read(names: Names, roster: Roster | None) -> Download:
    download = Download("Canvas", {})
    if chosen := _anonymous(names):
        download.anonymous = True
        if roster:
            download.notices.append(
                "Canvas hides whose work this is, so no row of the sheet can be filled. Enter "
                "the marks in SpeedGrader, or download again once grading is not anonymous."
            )
    else:
        chosen = _Chooser(_every_reading(names), roster).choose()
        download.notices += _about_groups(chosen, roster) if roster else []
    download.claims = {entry: reading.claim for entry, reading in chosen.items()}
    return download


def read_as(user: str, name: str) -> Claim | None:
    """What a file's name says, once the instructor has said whose it is."""
    return next((reading.claim for reading in _readings(name) if reading.user == user), None)


def _about_groups(chosen: dict[Entry, _Reading], roster: Roster) -> list[str]:
    groups = [
        f"{name} ({user})"
        for user, name in {reading.user: reading.name for reading in chosen.values()}.items()
        if (person := roster.with_id(user))
        and folded(person.name)  # Excel saves the letters of some scripts as "?"
        and not (person.group or alike_names(name, person.name))
    ]
    notice = (
        f"{', '.join(groups[:_FEW])}{' and others' * (len(groups) > _FEW)}: not the name in "
        "the sheet, so probably a group. Canvas files a group's work under one member, and "
        "only that row is filled. To give the other members the mark, export the group set "
        "(People, in Canvas) and pass it with --groups."
    )
    return [notice] if groups else []


def _reading(found: re.Match[str], name: str, *, is_usual: bool) -> _Reading:
    prefix = found.string[: found.end("user")]
    upload = Upload(prefix, found["attachment"] or "", found["file"] or found["typed"])
    return _Reading(name, found["user"], bool(found["late"]), upload, is_usual)


def _every_reading(names: Names) -> dict[Entry, list[_Reading]]:
    return {entry: found for entry, name in names.items() if (found := _readings(name))}


def _readings(text: str) -> list[_Reading]:
    """From left to right."""
    readings: list[_Reading] = []
    for found in () if "/" in text else _IDS.finditer(text):
        name = text[: found.start()]
        # Canvas leaves only lower-case words in a name, but older downloads differ.
        if not re.search(r"_\d+_", name) or re.fullmatch(r"\w*", name):
            is_usual = not readings or found.start() == len(readings[0].upload.prefix)
            readings.append(_reading(found, name, is_usual=is_usual))
    return [reading for reading in readings if "_LATE_" not in f"{reading.name}_"]


def _anonymous(names: Names) -> dict[Entry, _Reading]:
    """An assignment is anonymous for all or none, so a student called Anon is not taken for it."""
    found = {
        entry: _reading(match, "", is_usual=True)
        for entry, name in names.items()
        if (match := _ANONYMOUS.fullmatch(name))
    }
    named = any(_readings(name) for entry, name in names.items() if entry not in found)
    return {} if named or all(r.user[5:].isdigit() for r in found.values()) else found


class _Chooser:
    """Rules readings out by the sheet, and by the names in the download that read only one way."""

    def __init__(self, every: dict[Entry, list[_Reading]], roster: Roster | None) -> None:
        self.every, self.roster = every, roster
        self.names = {found[0].user: found[0].name for found in every.values() if len(found) == 1}
        sure = [found[0] for found in every.values() if sum(r.is_usual for r in found) == 1]
        if not sure:
            # Every file starts with a number, or every name ends in one: "team_1", "team_2".
            users = defaultdict(set)
            for first, *_ in every.values():
                users[first.name].add(first.user)
            apart = {name for name, ids in users.items() if len(ids) == 1}
            sure = [f[0] for f in every.values() if f[0].name in apart and len(apart) >= _FEW]
        # Users and attachments are each numbered in turn, so one class's numbers are of one size.
        self.users = _around([reading.user for reading in sure])
        self.attachments = _around([reading.upload.attachment for reading in sure])

    def choose(self) -> dict[Entry, _Reading]:
        chosen: dict[Entry, _Reading] = {}
        first: dict[str, Entry] = {}
        for entry, readings in self.every.items():
            left = self._narrow(readings)
            if len(users := dict.fromkeys(reading.user for reading in left)) > 1:
                raise UsageError(
                    f"{entry.name} may be from user {' or '.join(users)}; {self._way_out(entry)}"
                )
            reading = chosen[entry] = left[0]
            other = first.setdefault(reading.user, entry)
            if chosen[other].name != reading.name:
                raise UsageError(
                    f"{other.name} and {entry.name} give user {reading.user} two names; "
                    f"{self._way_out(entry)}"
                )
        return chosen

    def _way_out(self, entry: Entry) -> str:
        sheet = "" if self.roster else "give the gradebook with --sheet, or "
        return (
            f"{sheet}say whose it is with --owner '{entry.name}=ID' "
            "(if these are not Canvas's names, pass --layout student)"
        )

    def _narrow(self, readings: list[_Reading]) -> list[_Reading]:
        if len(readings) == 1:
            return readings
        readings = [r for r in readings if self.names.get(r.user, r.name) == r.name] or readings
        usual = [reading for reading in readings if reading.is_usual] or readings[:1]
        later = [r for r in readings if r not in usual and self._has_an_attachments_number(r)]
        if not self.roster:
            return self._by_middle_number(usual) + list(filter(self._may_be_a_classmate, later))
        people = {r: person for r in readings if (person := self.roster.with_id(r.user))}
        listed = [reading for reading in usual if reading in people]
        if named := [r for r, person in people.items() if same_name(r.name, person.name)]:
            rivals = [r for r in self._by_middle_number(listed) if r not in named]
            return named + list(filter(self._has_an_attachments_number, rivals))
        # The name is a group's, or has changed, so only the numbers are left to go by.
        left = listed if len(listed) == 1 else self._by_middle_number(usual)
        return left + [reading for reading in later if reading in people]

    def _may_be_a_classmate(self, reading: _Reading) -> bool:
        """For a reading whose name holds numbers. Canvas would have put that name in lower case."""
        user = int(reading.user)
        has_an_id = not self.users or user in self.users or _LOWEST_OLD_ID <= user < self.users.stop
        return has_an_id and reading.name == reading.name.lower()

    def _has_an_attachments_number(self, reading: _Reading) -> bool:
        number = reading.upload.attachment
        if not number:
            return True
        return (
            int(number) in self.attachments if self.attachments else int(number) > int(reading.user)
        )

    def _by_middle_number(self, readings: list[_Reading]) -> list[_Reading]:
        """In "team_2_14_901_a.py", Canvas wrote the 14 on either reading. Which kind is it?"""
        if len(readings) < 2:
            return readings
        early, late = readings
        middle = int(late.user)
        if late.user in self.names:
            return [late]
        if not self.attachments:  # a site has more attachments than users
            is_early = int(early.user) < middle and not self._has_an_attachments_number(late)
            return [early] if is_early else readings
        as_attachment, as_user = middle in self.attachments, middle in self.users
        if as_attachment != as_user:
            return [early] if as_attachment else [late]
        return [early] if early.user in self.names and not as_user else readings


def _around(numbers: list[str]) -> range:
    found = [int(number) for number in numbers if number]
    return range(min(found) // 2, max(found) * 2 + 1) if found else range(0)
