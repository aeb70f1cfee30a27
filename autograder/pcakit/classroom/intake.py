"""Sorts a download into one whole attempt for each student, and accounts for all the rest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from pcakit.classroom.entries import Entry, escapes, is_junk
from pcakit.classroom.handin import Account, Handin
from pcakit.classroom.handouts import RECEIPTS
from pcakit.classroom.layouts import Recognizer, choose_assignment
from pcakit.classroom.matching import Index, match
from pcakit.classroom.roster import Person, Roster
from pcakit.classroom.sites import Claim, Download, canvas
from pcakit.classroom.sites.moodle import feedback_folder
from pcakit.classroom.times import parse_time
from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.settings import Config
from pcakit.reading.choosing import is_clutter, is_code, likeliest_assignment

_SAMPLE = 7  # submissions read to tell which assignment a class answers
_SOURCES = {"plain": "a file or folder for each student", "nbgrader": "nbgrader's submitted folder"}


@dataclass
class Intake:
    layout: str
    assignment: str
    handins: list[Handin]
    set_aside: list[Account]
    roster: Roster | None = None
    anonymous: bool = False
    notices: list[str] = field(default_factory=list)  # what needs a person
    nobodys: list[str] = field(default_factory=list)  # files that may be work, each with why not

    @property
    def understood(self) -> str:
        source = _SOURCES.get(self.layout, f"a {self.layout} download")
        if self.anonymous:
            source += ", graded anonymously"
        teams = [handin for handin in self.handins if handin.is_team]
        counts = []
        if individuals := len(self.handins) - len(teams):
            counts.append(_count(individuals, "student"))
        if teams:
            members = sum(len(team.members) for team in teams)
            of_members = f" of {_count(members, 'student')}" if members else ""
            counts.append(_count(len(teams), "team") + of_members)
        return f"{source}, with {' and '.join(counts)}"

    def find(self, key: str) -> Handin | None:
        found = self.find_all(key)
        if len(found) != 1:
            return None
        # A name that two students share is in doubt, even if only one of them handed in.
        namesakes = self.roster.find(key) if self.roster and key != found[0].student else []
        return None if len(namesakes) > 1 and set(namesakes) - set(found[0].members) else found[0]

    def find_all(self, key: str) -> list[Handin]:
        """The hand-in with this id or, failing that, all whose owners go by this key."""
        exact, ids, keys = self._indexes
        if key in exact:
            return [exact[key]]
        return ids.find(key) or keys.find(key)

    def add(self, key: str, entries: list[Entry]) -> None:
        """Work that came outside the download, which takes the place of any that came in it."""
        handin = self.handin_for(key)
        self.set_aside += [
            Account(entry.name, handin.student, "superseded", "other work was added for them")
            for entry in handin.entries.values()
        ]
        handin.entries = {entry.name: entry for entry in entries}
        handin.added, handin.submitted, handin.flagged_late = True, None, False

    def handin_for(self, key: str) -> Handin:
        """The hand-in of whoever an instructor means by `key`: a new one, if they have none."""
        found = self.find_all(key)
        people = self.roster.find(key) if self.roster else []
        is_own_id = key in self._indexes[0]
        if len(found) > 1 or (len(people) > 1 and not is_own_id):
            raise UsageError(f"{key} fits several students; use an id")
        if found:
            return found[0]
        if self.roster and not people:
            raise UsageError(f"{key} is nobody's id, login, address or name in the sheet")
        handin = Handin(key)
        if self.roster:
            [person] = people
            student = person.id if self.layout == self.roster.site else key
            handin = Handin(student, person.name, members=[person])
            if self.layout == "Moodle" and not any(each.is_team for each in self.handins):
                handin.feedback_folders = [feedback_folder(person.name, person.id)]
        self.handins.append(handin)
        self.handins.sort(key=lambda each: each.student)
        del self._indexes
        return handin

    @cached_property
    def _indexes(self) -> tuple[dict[str, Handin], Index[Handin], Index[Handin]]:
        return (
            {handin.student: handin for handin in self.handins},
            Index((handin, [handin.student]) for handin in self.handins),
            Index((handin, handin.keys) for handin in self.handins),
        )


def take_in(
    entries: list[Entry],
    config: Config,
    source: Path,
    *,
    assignment: str | None = None,
    layout: str | None = None,
    roster: Roster | None = None,
    owners: Sequence[str] = (),
) -> Intake:
    """`source` is where the entries are from. Each of `owners` is "FILE=STUDENT"."""
    given = _given_owners(owners, entries)
    usable = [e for e in entries if not (escapes(e.name) or is_junk(e.name) or e in given)]
    download = Recognizer(source, config, assignment, roster).read(usable, layout)
    assignment = assignment or download.assignment
    if not assignment and (found := {c.assignment for c in download.claims.values()} - {""}):
        assignment = choose_assignment(found, config)
    intake = Intake(download.layout, "", [], [], roster, download.anonymous, download.notices)
    by_student = defaultdict(list)
    for entry in entries:
        claim = download.claims.get(entry)
        if claim and claim.assignment in ("", assignment):
            by_student[claim.student].append((entry, claim))
        elif entry not in given:
            is_others = claim or entry in download.other_assignments
            reason = "it belongs to another assignment" if is_others else _why_nobodys(entry)
            student = claim.student if claim else None
            if entry in download.sites_own:
                reason = "the site made it"
            elif not (student or is_clutter(entry.name)):
                intake.nobodys.append(f"{entry.name}: {reason}")
            intake.set_aside.append(Account(entry.name, student, "not_gradable", reason))
    intake.handins = [_last_attempt(own, intake) for _, own in sorted(by_student.items())]
    _find_members(intake, download)
    for entry, key in given.items():
        handin = intake.handin_for(key)
        claim = canvas.read_as(handin.student, entry.name.rpartition("/")[2])
        if not claim or claim.file in handin.entries:
            claim = Claim(handin.student, entry.name)
        _include(handin, entry, claim)
    if roster and not download.teams:
        _share_within_groups(intake, roster)
    if not intake.handins:
        raise UsageError(
            "found no submissions there" + (f" for {assignment}" if assignment else "")
        )
    intake.assignment = assignment or _likeliest(intake.handins, config)
    return intake


def _given_owners(owners: Sequence[str], entries: list[Entry]) -> dict[Entry, str]:
    given: dict[Entry, str] = {}
    for text in owners:
        file, _, student = text.rpartition("=")
        found = [e for e in entries if f"{e.name}/".startswith(f"{file.rstrip('/')}/")]
        if not (file and student and found):
            raise UsageError(
                f"--owner takes FILE=STUDENT, for a file of the download, not {text!r}"
            )
        given |= dict.fromkeys(found, student)
    return given


def _why_nobodys(entry: Entry) -> str:
    if is_junk(entry.name):
        return "it is a system or editor file"
    return entry.refusal or "its name points to no student"


def _last_attempt(own: list[tuple[Entry, Claim]], intake: Intake) -> Handin:
    last = max((claim.attempt for _, claim in own if claim.attempt), default=None)
    student, folder = own[0][1].student, own[0][1].feedback_folder
    handin = Handin(student, max(claim.name for _, claim in own), submitted=last)
    handin.feedback_folders = [folder] if folder else []
    earlier = set()

    def upload_number(pair: tuple[Entry, Claim]) -> int:
        return int(pair[1].upload.attachment or 0) if pair[1].upload else 0

    for entry, claim in sorted(own, key=upload_number, reverse=True):
        if claim.attempt != last or claim.file in handin.entries:
            account = Account(entry.name, student, "superseded", "there is a later attempt")
            earlier.add(claim.file)
        elif not claim.file:
            account = Account(
                entry.name, student, "not_gradable", entry.refusal or "it is a receipt"
            )
        elif claim.assignment and claim.file in RECEIPTS:
            account = Account(entry.name, student, "not_gradable", "it is nbgrader's own record")
            if claim.file == "timestamp.txt":
                handin.submitted = _nbgrader_time(entry)
        else:
            _include(handin, entry, claim)
            continue
        intake.set_aside.append(account)
    dropped = sorted(filter(is_code, earlier - handin.entries.keys()))
    if dropped:
        intake.notices.append(
            f"{handin.name or student}: only the last attempt is graded, "
            f"and it lacks {', '.join(dropped[:5])} of an earlier one."
        )
    return handin


def _include(handin: Handin, entry: Entry, claim: Claim) -> None:
    handin.entries[claim.file] = entry
    handin.flagged_late |= claim.flagged_late
    handin.uploads += [claim.upload] if claim.upload else []


def _nbgrader_time(entry: Entry) -> datetime | None:
    try:
        moment = parse_time(entry.read()[:100].decode())
    except (Ungradable, ValueError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _find_members(intake: Intake, download: Download) -> None:
    """Gives each hand-in the rows of the sheet that get its mark."""
    roster = intake.roster
    if download.teams:
        for handin in intake.handins:
            handin.is_team, handin.members = True, download.teams[handin.student]
    elif roster and not download.anonymous:
        # Brightspace's numbers are in no sheet that we fill, though they may equal someone's id.
        students = [] if intake.layout == "Brightspace" else [h.student for h in intake.handins]
        rows = {
            person: [person.id] if intake.layout == roster.site else roster.folder_names(person)
            for person in roster.people
        }
        pairs = match(students, rows)
        for handin in intake.handins:
            handin.members = [pairs[handin.student]] if handin.student in pairs else []


def _share_within_groups(intake: Intake, roster: Roster) -> None:
    """A member who handed in nothing gets the mark of the one who did."""
    handed_in = {person: handin for handin in intake.handins for person in handin.members}
    groups: dict[str, list[Person]] = defaultdict(list)
    for person in roster.people:
        if person.group:
            groups[person.group].append(person)
    for group, people in groups.items():
        work = [handed_in[person] for person in people if person in handed_in]
        others = [person for person in people if person not in handed_in]
        if len(work) == 1:
            work[0].is_team = True
            work[0].members += others
            if intake.layout == "Moodle":
                work[0].feedback_folders += [feedback_folder(p.name, p.id) for p in others]
        elif work and others:
            intake.notices.append(
                f"{group} handed in {len(work)} pieces of work, so it is not known which is that "
                f"of {', '.join(person.label for person in others)}."
            )


def _likeliest(handins: list[Handin], config: Config) -> str:
    votes: Counter[str] = Counter()
    for handin in handins:
        if assignment := likeliest_assignment(handin.read(config.limits), config):
            votes[assignment] += 1
        if votes.total() == _SAMPLE:
            break
    leaders = votes.most_common(2)
    if len(leaders) == 2 and leaders[0][1] == leaders[1][1]:
        raise UsageError(
            f"the work is for both {leaders[0][0]} and {leaders[1][0]}: choose with --assignment"
        )
    return leaders[0][0] if leaders else next(iter(config.assignments))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
