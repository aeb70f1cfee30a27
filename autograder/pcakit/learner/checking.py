"""A learner's own check of files on their own machine."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pcakit.model.course import Course
from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.results import SubmissionResult
from pcakit.reading.choosing import choose, likeliest_assignment
from pcakit.reading.neighbours import on_disk
from pcakit.sandboxes.launching import Sandbox, open_sandbox

if TYPE_CHECKING:
    from pcakit.grading.submission import SubmissionGrader


class Checker:
    def __init__(self, course: Course, sandbox: Sandbox, *, hidden: bool) -> None:
        self.course, self.sandbox, self.hidden = course, sandbox, hidden
        self.graders: dict[str, SubmissionGrader] = {}

    def check(self, assignment: str, paths: list[Path]) -> SubmissionResult:
        # Imported only now, while the fork server imports NumPy on another core.
        from pcakit.grading.graders import AssignmentGraders
        from pcakit.grading.submission import SubmissionGrader

        if assignment not in self.graders:
            hidden = self.hidden and self.course.has_hidden(assignment)
            self.graders[assignment] = SubmissionGrader(
                AssignmentGraders(self.course, assignment, hidden=hidden), self.sandbox
            )
        files = _read(self.course, paths)
        beside: dict[str, bytes] = {}
        for path in paths:
            beside |= on_disk(path, files[path.name], self.course.config.limits)
        return self.graders[assignment].grade("you", files, beside=beside)


@contextlib.contextmanager
def open_checker(course: Course, *, hidden: bool) -> Iterator[Checker]:
    with contextlib.closing(open_sandbox(course, confined=False)) as sandbox:
        yield Checker(course, sandbox, hidden=hidden)


def what_to_check(
    course: Course, file: Path | None, assignment: str | None = None
) -> dict[str, list[Path]]:
    """The assignments to check, each with the files that may hold its answers.

    With no file, those are the assignments that have been started, or else the first.
    """
    if assignment:
        course.assignment(assignment)
    if file:
        if not file.is_file():
            raise UsageError(
                f"{file} is a folder, not a file" if file.is_dir() else f"there is no file {file}"
            )
        assignment = assignment or likeliest_assignment(_read(course, [file]), course.config)
        by_name = file.stem if file.stem in course.config.assignments else None
        return {assignment or by_name or next(iter(course.config.assignments)): [file]}
    names = [assignment] if assignment else course.config.assignments
    own = {name: paths for name in names if (paths := own_files(course, name))}
    if not own:
        raise UsageError("found no assignment here: name a file, or start with `pcakit init DIR`")
    started = {name: paths for name, paths in own.items() if _is_started(course, name, paths)}
    return started or dict([next(iter(own.items()))])


def own_files(course: Course, assignment: str) -> list[Path]:
    """An assignment's files in the current folder, or else in the course's."""
    stubs = course.stubs(assignment)
    here = [Path(stub.name) for stub in stubs if Path(stub.name).is_file()]
    return here or [stub for stub in stubs if stub.is_file() and not course.packaged]


def _is_started(course: Course, assignment: str, paths: list[Path]) -> bool:
    try:
        return choose(_read(course, paths), course.config, assignment).rivals[0].progress > 0
    except Ungradable:
        return True  # so that the learner hears what is wrong with the file


def _read(course: Course, paths: list[Path]) -> dict[str, bytes]:
    files = {}
    for path in paths:
        with path.open("rb") as file:  # one byte past the limit is enough to refuse it
            most = int(course.config.limits.submission_mb * 2**20) + 1
            files[path.name] = file.read(min(most, path.stat().st_size))
    return files
