"""One student's work: which of its files are read, and what became of each."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, NamedTuple

from pcakit.classroom.entries import Entry, escapes, is_archive, open_archive
from pcakit.classroom.handouts import own_files
from pcakit.classroom.roster import Person
from pcakit.model.errors import Ungradable
from pcakit.model.results import SubmissionResult
from pcakit.model.settings import Limits
from pcakit.reading.cells import MAX_CANDIDATES
from pcakit.reading.choosing import by_promise, is_code, may_hold_answers

_MAX_ARCHIVES = 3
_LISTED = 5
_DATA = (".csv", ".tsv", ".npy", ".npz", ".pyc", ".lock")
_NOT_CODE = "it is not a notebook or a script"


class Account(NamedTuple):
    """What became of one entry."""

    entry: str
    student: str | None
    status: Literal["graded", "superseded", "not_gradable"]
    reason: str


class Upload(NamedTuple):
    """A file's name in Canvas's download, in its parts."""

    prefix: str  # such as "amesada_LATE_101"
    attachment: str  # empty for typed text or a link
    file: str


@dataclass
class Handin:
    """The one attempt that counts, of a student or a team."""

    student: str
    name: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)  # by their names within the attempt
    submitted: datetime | None = None
    flagged_late: bool = False
    members: list[Person] = field(default_factory=list)  # the sheet's rows that get the mark
    is_team: bool = False
    added: bool = False  # by the instructor, and not from the download
    uploads: list[Upload] = field(default_factory=list)
    feedback_folders: list[str] = field(default_factory=list)  # where Moodle looks for feedback
    # `read` fills in these two.
    refused: dict[str, str] = field(default_factory=dict)  # what could not be opened, and why
    other_files: list[str] = field(default_factory=list)  # no code, but perhaps the work: a PDF

    @property
    def keys(self) -> list[str]:
        """Every id, name, login and address that the work's owners go by."""
        known = [key for person in self.members for key in person.keys]
        return list(dict.fromkeys(filter(None, [self.student, self.name, *known])))

    @property
    def unread(self) -> dict[str, int]:
        """What else `read` met, such as a PDF, with its size unless it is inside an archive."""
        names = [*self.other_files, *self.refused]
        return {name: self.entries[name].size if name in self.entries else 0 for name in names}

    def read(self, limits: Limits) -> dict[str, bytes]:
        """The files that may hold answers, from inside the student's own archives too."""
        self.refused = {}
        files: dict[str, bytes] = {}
        room = 2 * limits.submission_mb * 2**20
        with contextlib.ExitStack() as stack:
            entries = self._unpacked(limits, stack)
            self.other_files = [
                name
                for name in entries
                if name and not is_code(name) and not name.lower().endswith((*_DATA, "/"))
            ]
            for name in by_promise(n for n in entries if may_hold_answers(n) or escapes(n)):
                entry = entries[name]
                try:
                    if not entry.refusal and (entry.size > room or len(files) == MAX_CANDIDATES):
                        raise Ungradable("the student's other files already reach the limit")
                    files[name] = entry.read()
                    room -= entry.size
                except Ungradable as problem:
                    self.refused[name] = str(problem)
        return files

    def _unpacked(self, limits: Limits, stack: contextlib.ExitStack) -> dict[str, Entry]:
        entries = {name: self.entries[name] for name in own_files(self.entries)}
        for count, name in enumerate([name for name in entries if is_archive(name)]):
            archive = entries.pop(name)
            try:
                if count >= _MAX_ARCHIVES:
                    raise Ungradable(f"only {_MAX_ARCHIVES} of a student's archives are opened")
                inner = {f"{name}/{e.name}": e for e in open_archive(archive, limits, stack)}
                entries |= {part: inner[part] for part in own_files(inner)}
            except Ungradable as problem:
                self.refused[name] = str(problem)
        return entries

    def with_refusals(self, result: SubmissionResult) -> SubmissionResult:
        """The work may be in a file that was not read, so finding none elsewhere is no zero."""
        if result.status == "grader_error":
            return result
        refusals = [f"{name}: {reason}" for name, reason in self.refused.items()][:_LISTED]
        if any(exercise.status != "not_attempted" for exercise in result.exercises.values()):
            passed_over = [f"Passed over {refusal}." for refusal in refusals]
            return replace(
                result, notes=[*result.notes, *passed_over], doubts=[*result.doubts, *passed_over]
            )
        known = {result.file, *result.files, *self.refused}
        others = ", ".join([name for name in self.other_files if name not in known][:_LISTED])
        if others and result.status == "graded":
            refusals.append(f"nothing is attempted in {result.file}; the work may be in {others}")
        elif others and not refusals and not any(n in result.reason for n in self.other_files):
            refusals = [f"{result.reason}; the work may be in {others}"]
        if not refusals:
            return result
        return replace(
            result,
            status="ungradable",
            score=None,
            exercises={},
            file="",
            files=[],
            reason="; ".join(refusals),
        )

    def accounts(self, result: SubmissionResult) -> Iterator[Account]:
        own = set(own_files(self.entries))
        used = [f"{file}/" for file in (result.file, *result.files) if result.status == "graded"]
        for name, entry in self.entries.items():
            if any(file.startswith(f"{name}/") for file in used):
                yield Account(entry.name, self.student, "graded", "")
            elif name not in own:
                yield Account(entry.name, self.student, "not_gradable", "it is not their own work")
            elif refusal := entry.refusal or self.refused.get(name):
                yield Account(entry.name, self.student, "not_gradable", refusal)
            elif not (may_hold_answers(name) or is_archive(name)):
                yield Account(entry.name, self.student, "not_gradable", _NOT_CODE)
            elif result.status == "graded":
                yield Account(entry.name, self.student, "superseded", f"{result.file} was chosen")
            else:
                yield Account(entry.name, self.student, "not_gradable", result.reason)
