"""Sorts entries into one whole attempt for each student, and accounts for all the rest."""

import io
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from pcakit.classroom.entries import ZIP_ERRORS, Entry, escapes, zip_entries
from pcakit.classroom.layouts import Claim, recognize
from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.results import SubmissionResult
from pcakit.model.settings import Config, Limits
from pcakit.reading.cells import MAX_CANDIDATES
from pcakit.reading.choosing import by_promise, is_clutter, likeliest_assignment, may_hold_answers

_SAMPLE = 7  # submissions read to tell which assignment a class answers
_MAX_INNER_ENTRIES = 20_000


class Account(NamedTuple):
    """What became of one entry."""

    entry: str
    student: str | None
    status: Literal["graded", "superseded", "not_gradable"]
    reason: str


@dataclass
class Handin:
    """The one attempt of a student's that counts."""

    student: str
    name: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)  # by their names within the attempt
    submitted: datetime | None = None
    flagged_late: bool = False
    refused: dict[str, str] = field(default_factory=dict)  # filled in by `read`

    def read(self, limits: Limits) -> dict[str, bytes]:
        """The files that may hold answers, from inside the student's own zips too."""
        files: dict[str, bytes] = {}
        room = 2 * limits.submission_mb * 2**20
        for name, entry in self._candidates(limits):
            try:
                if entry.refusal:
                    raise Ungradable(entry.refusal)
                if entry.size > room or len(files) == MAX_CANDIDATES:
                    raise Ungradable("the student's other files already reach the limit")
                files[name] = entry.read()
                room -= entry.size
            except Ungradable as problem:
                self.refused[name] = str(problem)
        return files

    def _candidates(self, limits: Limits) -> Iterator[tuple[str, Entry]]:
        zips = [name for name in self.entries if name.lower().endswith(".zip")][:3]
        for name in by_promise(name for name in self.entries if may_hold_answers(name)):
            yield name, self.entries[name]
        for name in zips:
            try:
                if self.entries[name].refusal:
                    raise Ungradable(self.entries[name].refusal)
                archive = zipfile.ZipFile(io.BytesIO(self.entries[name].read()))
                if len(archive.filelist) > _MAX_INNER_ENTRIES:
                    raise Ungradable(f"it holds more than the limit of {_MAX_INNER_ENTRIES} files")
                inner = {entry.name: entry for entry in zip_entries(archive, limits)}
            except (Ungradable, *ZIP_ERRORS) as problem:
                self.refused[name] = str(problem)
                continue
            for part in by_promise(p for p in inner if may_hold_answers(p) or escapes(p)):
                yield f"{name}/{part}", inner[part]

    def with_refusals(self, result: SubmissionResult) -> SubmissionResult:
        refusals = [f"{name}: {reason}" for name, reason in list(self.refused.items())[:5]]
        if not refusals or result.status == "grader_error":
            return result
        # The work may be in the file that was refused, so finding none elsewhere is no zero.
        if all(exercise.status == "not_attempted" for exercise in result.exercises.values()):
            return replace(
                result,
                status="ungradable",
                score=None,
                exercises={},
                file="",
                reason="; ".join(refusals),
            )
        return replace(result, notes=[*result.notes, *(f"Passed over {why}." for why in refusals)])

    def accounts(self, result: SubmissionResult) -> Iterator[Account]:
        for name, entry in self.entries.items():
            if result.status == "graded" and f"{result.file}/".startswith(f"{name}/"):
                yield Account(entry.name, self.student, "graded", "")
            elif refusal := entry.refusal or self.refused.get(name):
                yield Account(entry.name, self.student, "not_gradable", refusal)
            elif not (may_hold_answers(name) or name.lower().endswith(".zip")):
                yield Account(
                    entry.name, self.student, "not_gradable", "it is not a notebook or a script"
                )
            elif result.status == "graded":
                yield Account(entry.name, self.student, "superseded", f"{result.file} was chosen")
            else:
                yield Account(entry.name, self.student, "not_gradable", result.reason)


@dataclass
class Intake:
    layout: str
    assignment: str
    handins: list[Handin]
    set_aside: list[Account]


def take_in(
    entries: list[Entry], config: Config, assignment: str | None, *, zipped: bool
) -> Intake:
    usable = [e for e in entries if not escapes(e.name) and not is_clutter(e.name)]
    layout, claims = recognize(usable, config.assignments, zipped=zipped)
    if layout == "nbgrader":
        assignment = assignment or _only_assignment({c.assignment for c in claims.values()}, config)
    set_aside, by_student = [], defaultdict(list)
    for entry in entries:
        claim = claims.get(entry)
        if claim and claim.assignment in ("", assignment):
            by_student[claim.student].append((entry, claim))
            continue
        reason = "it belongs to another assignment" if claim else _why_nobodys(entry)
        set_aside.append(
            Account(entry.name, claim.student if claim else None, "not_gradable", reason)
        )
    handins = [_last_attempt(own, set_aside) for _, own in sorted(by_student.items())]
    if not handins:
        raise UsageError(
            "found no submissions there" + (f" for {assignment}" if assignment else "")
        )
    return Intake(layout, assignment or _likeliest(handins, config), handins, set_aside)


def _why_nobodys(entry: Entry) -> str:
    if is_clutter(entry.name):
        return "it is a system or editor file"
    return entry.refusal or "its name points to no student"


def _last_attempt(own: list[tuple[Entry, Claim]], set_aside: list[Account]) -> Handin:
    last = max((claim.attempt for _, claim in own if claim.attempt), default=None)
    handin = Handin(own[0][1].student, max(claim.name for _, claim in own), submitted=last)
    taken = set()
    for entry, claim in sorted(own, key=lambda pair: pair[1].version or ("", 0))[::-1]:
        same_file = claim.version[0] if claim.version else claim.file
        if claim.attempt != last or same_file in taken:
            set_aside.append(
                Account(entry.name, claim.student, "superseded", "there is a later attempt")
            )
        elif not claim.file:
            set_aside.append(
                Account(
                    entry.name, claim.student, "not_gradable", entry.refusal or "it is a receipt"
                )
            )
        elif claim.assignment and claim.file in ("timestamp.txt", "submission_secret.txt"):
            set_aside.append(
                Account(entry.name, claim.student, "not_gradable", "it is nbgrader's own record")
            )
            if claim.file == "timestamp.txt":
                handin.submitted = _nbgrader_time(entry)
        else:
            taken.add(same_file)
            handin.entries[claim.file] = entry
            handin.flagged_late |= claim.flagged_late
    return handin


def _nbgrader_time(entry: Entry) -> datetime | None:
    from pcakit.classroom.times import parse_time

    try:
        moment = None if entry.refusal else parse_time(entry.read()[:100].decode())
    except (Ungradable, ValueError):
        return None
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC)


def _only_assignment(found: set[str], config: Config) -> str:
    ours = sorted(found & config.assignments.keys())
    if len(ours) != 1:
        raise UsageError(f"that folder holds {', '.join(sorted(found))}: choose with --assignment")
    return ours[0]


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
