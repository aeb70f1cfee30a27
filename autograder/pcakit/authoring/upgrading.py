"""Brings a course folder up to the installed version, and keeps its owner's edits."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pcakit.authoring import originals
from pcakit.authoring.building import REPLACED, holds_answers, stale_files, stub_texts
from pcakit.authoring.changes import Change, plan_changes
from pcakit.authoring.copying import write_new
from pcakit.diagnosis.examples import FILE_NAME
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.learner.updating.bundle import Files, inside
from pcakit.learner.updating.documents import Unreadable, fingerprints_of, updated
from pcakit.model.course import Course, load_course
from pcakit.model.errors import UsageError
from pcakit.model.files import keep_copy, remove, write_whole
from pcakit.model.layout import VERSION_FILE
from pcakit.sandboxes.launching import open_sandbox

_STUBS = Path("assignments")


class Upgrade:
    """`run` yields what to tell the owner. `needs_attention` says if they have work left."""

    def __init__(self, course: Course) -> None:
        if not (course.root / "solutions").is_dir():
            raise UsageError(f"{course.root} is a student's copy; see `pcakit update --help`")
        self.course = course
        self.original = originals.originals_of(course.root)
        self.owners = originals.read_course(course.root)
        self.new = originals.supplied_files()
        sources = [_sources(files) for files in (self.original, self.owners, self.new)]
        self.is_edited = sources[0] != sources[1]
        self.changes = plan_changes(*sources)
        self.needs_attention = False

    def run(self) -> Iterator[str]:
        ours = self._our_fingerprints()
        held = self._must_be_held_back() if self.is_edited and self.changes else {}
        for name, why in held.items():
            self.needs_attention = True
            yield f"! {name} is left as it was, as your edits do not fit its new version: {why}"
        yield from self._apply(self._changes_outside(held))
        for path, change in self.changes.items():
            if _belongs(path, held):
                self._offer(path, change.other or change.content or b"")
        if held:
            yield f"  Its new files are in {self.course.state / 'upgrade'}, to compare with."
        course = load_course(self.course.root)
        for name in course.config.assignments:
            yield from self._rebuild(course, name, ours)
        # What is held back keeps its old original, so that a later upgrade tries it again.
        known = {path: data for path, data in self.new.items() if not _belongs(path, held)}
        known |= {path: data for path, data in self.original.items() if _belongs(path, held)}
        for path, content in originals.record(known).items():
            write_whole(course.root / path, content)

    def _changes_outside(self, assignments: dict[str, str]) -> dict[Path, Change]:
        return {p: change for p, change in self.changes.items() if not _belongs(p, assignments)}

    def _must_be_held_back(self) -> dict[str, str]:
        """The assignments that work now and that the changes would break, each with how."""
        broken = self._trial(self.changes)
        broken_before = self._trial({}) if broken else {}
        held = {name: why for name, why in broken.items() if name not in broken_before}
        if not held:
            return {}
        for name, why in self._trial(self._changes_outside(held)).items():
            if name not in broken_before:  # by a shared file, which cannot be held back
                raise UsageError(
                    f"nothing was changed, as {name} would no longer work: {why}. "
                    "`pcakit init DIR` gives the new files to compare with"
                )
        return held

    def _trial(self, changes: dict[Path, Change]) -> dict[str, str]:
        """Makes the changes in a copy, and returns what is then wrong with each assignment."""
        files = self.owners | {path: change.content for path, change in changes.items()}
        # course_config.py may read a file beside it.
        beside = {Path(p.name): p.read_bytes() for p in self.course.root.iterdir() if p.is_file()}
        with tempfile.TemporaryDirectory() as name:
            root = Path(name).resolve()
            write_new(root, beside | {p: data for p, data in files.items() if data is not None})
            faults = {each: _fault(root, each) for each in self.course.config.assignments}
        return {each: why.replace(f"{root}{os.sep}", "") for each, why in faults.items() if why}

    def _apply(self, changes: dict[Path, Change]) -> Iterator[str]:
        for path, change in changes.items():
            target = self.course.root / path
            if change.merged:
                keep_copy(target, self.course.make_state() / "before-upgrade")
            if change.content is None:
                remove(target)
            elif change.content != self.owners.get(path):
                write_whole(target, change.content)
            if change.conflict:
                self.needs_attention = True
                where = f" Compare with {self._offer(path, change.other)}" if change.other else ""
                yield f"! {path}: {change.conflict}.{where}"
            elif change.merged:
                yield f"Merged your edits into the new {path}"
        if plain := sum(not (change.merged or change.conflict) for change in changes.values()):
            yield f"Files that you had not edited, now replaced, added or removed: {plain}"

    def _offer(self, path: Path, content: bytes) -> Path:
        target = self.course.make_state() / "upgrade" / path
        if content:
            write_whole(target, content)
        return target

    def _our_fingerprints(self) -> set[str]:
        """Fingerprints of the unanswered stubs, both ours and those of the owner's lessons."""
        found = fingerprints_of(inside(_STUBS, self.original))
        for name in self.course.config.assignments:
            with contextlib.suppress(UsageError, OSError):
                stubs = stub_texts(self.course, name)
                found |= fingerprints_of({path: text.encode() for path, text in stubs.items()})
        return found

    def _rebuild(self, course: Course, assignment: str, ours: set[str]) -> Iterator[str]:
        try:
            stale = stale_files(course, assignment)
        except (UsageError, OSError) as error:
            self.needs_attention = True
            yield f"! {assignment} could not be built: {error}"
            return
        for path, text in stale.items():
            name, content = path.relative_to(course.root), text.encode()
            if path.exists() and path.name != FILE_NAME:
                try:
                    content, notes = updated(path, path.read_bytes(), content, ours)
                except Unreadable as problem:
                    self.needs_attention = True
                    yield f"! {name} is left as it was, as {problem}"
                    continue
                if content == path.read_bytes():
                    continue
                answered = holds_answers(course, assignment, path)
                keep_copy(path, course.make_state() / ("before-upgrade" if answered else REPLACED))
                if answered:
                    yield f"Updated {name}, and kept your work"
                yield from (f"  In {name}, {note}" for note in notes)
            write_whole(path, content)


def _sources(files: Files) -> Files:
    """Without what is generated."""
    return {
        path: data
        for path, data in files.items()
        if not (path.is_relative_to(_STUBS) or path.name == FILE_NAME or path == Path(VERSION_FILE))
    }


def _belongs(path: Path, assignments: dict[str, str]) -> bool:
    return not assignments.keys().isdisjoint([*path.parent.parts, path.stem])


def _fault(root: Path, assignment: str) -> str:
    """Why the assignment cannot be built or its solution loses marks, or else nothing."""
    try:
        course = load_course(root)
        for path, text in stale_files(course, assignment).items():
            write_whole(path, text.encode())
        graders = AssignmentGraders(course, assignment, hidden=True)
        with contextlib.closing(open_sandbox(course, confined=False)) as sandbox:
            solution = {"solution.py": course.solution(assignment).read_bytes()}
            result = SubmissionGrader(graders, sandbox, seed="0").grade("solution", solution)
    except (UsageError, OSError) as error:
        return str(error)
    failed = [name for name, exercise in result.exercises.items() if exercise.status != "passed"]
    if result.status != "graded":
        return result.reason
    return f"the solution fails the graders of {', '.join(failed)}" if failed else ""
