"""A learner's own check of files on their own machine."""

import base64
import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pcakit.learner.names import closest, no_such_exercise, owners
from pcakit.learner.remaining import without_untried_options, written_reminder
from pcakit.model.course import Course
from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.results import SubmissionResult
from pcakit.reading.choosing import choose, likeliest_assignment
from pcakit.reading.neighbours import on_disk
from pcakit.render.status import first_unfinished
from pcakit.render.terminal import render, use_colour, wrap
from pcakit.sandboxes.launching import Sandbox, open_sandbox

if TYPE_CHECKING:
    from pcakit.grading.submission import SubmissionGrader


class Target(NamedTuple):
    assignment: str
    paths: list[Path]  # the files that may hold its answers
    only: tuple[str, ...] = ()  # its exercises to check, if not all


class Checked(NamedTuple):
    assignment: str
    result: SubmissionResult
    notes: list[str]  # on what else there is to do
    pictures: dict[str, Path]  # where each failing exercise's plot was saved
    has_scores: bool

    @property
    def first_unfinished(self) -> str | None:
        return first_unfinished(self.result.exercises)

    def picture_notes(self, names: Iterable[str]) -> list[str]:
        return [
            f"What {n} drew is saved in {self.pictures[n]}" for n in names if n in self.pictures
        ]

    def text(self) -> str:
        """Results have evidence from hidden checks only for someone who has those graders."""
        verdicts = render(
            self.assignment, self.result, colour=use_colour(), scores=self.has_scores, evidence=True
        )
        return "\n".join([verdicts, *self.picture_notes(self.pictures), *map(wrap, self.notes)])


class Checker:
    def __init__(self, course: Course, sandbox: Sandbox, *, hidden: bool) -> None:
        self.course, self.sandbox, self.hidden = course, sandbox, hidden
        self.graders: dict[str, SubmissionGrader] = {}

    def report(self, target: Target) -> Checked:
        course, (assignment, paths, only) = self.course, target
        result, notes = self.check(*target), list[str]()
        if result.exercises and not only:
            settings = course.assignment(assignment)
            required, notes = without_untried_options(settings, result.exercises)
            result = replace(result, exercises=required)
            notes += written_reminder(course, assignment, paths)
        has_scores = self._uses_hidden(assignment)
        if self.hidden and not has_scores:
            notes.append("This copy has no hidden graders, so only the public checks were run.")
        return Checked(assignment, result, notes, _save_pictures(course, result), has_scores)

    def check(
        self, assignment: str, paths: list[Path], only: Iterable[str] = ()
    ) -> SubmissionResult:
        # Imported only now, while the fork server imports NumPy on another core.
        from pcakit.grading.graders import AssignmentGraders
        from pcakit.grading.submission import SubmissionGrader

        if assignment not in self.graders:
            graders = AssignmentGraders(
                self.course, assignment, hidden=self._uses_hidden(assignment)
            )
            self.graders[assignment] = SubmissionGrader(graders, self.sandbox)
        files = _read(self.course, paths)
        beside: dict[str, bytes] = {}
        for path in paths:
            beside |= on_disk(path, files[path.name], self.course.config.limits)
        return self.graders[assignment].grade("you", files, list(only), beside=beside)

    def _uses_hidden(self, assignment: str) -> bool:
        return self.hidden and self.course.has_hidden(assignment)


@contextlib.contextmanager
def open_checker(course: Course, *, hidden: bool) -> Iterator[Checker]:
    with contextlib.closing(open_sandbox(course, confined=False)) as sandbox:
        yield Checker(course, sandbox, hidden=hidden)


def understand(course: Course, words: list[str], assignment: str | None) -> list[Target]:
    """What a learner means by these files, assignments and exercises."""
    config, files, asked = course.config, list[Path | None](), dict[str, tuple[str, ...]]()
    for word in words:
        if Path(word).is_file():
            files.append(Path(word))
        elif having := owners(config, word):
            owner = assignment if assignment in having else having[0]
            asked[owner] = (*asked.get(owner, ()), word)
        elif word in config.assignments:
            asked[word] = ()
        elif word.isidentifier() and not Path(word).exists() and closest(config, word):
            raise UsageError(no_such_exercise(config, word))
        else:
            files.append(Path(word))  # `what_to_check` says what is wrong with it
    return [
        Target(name, paths, only)
        for file in files or [None]
        for chosen, only in asked.items() or [(assignment, ())]
        for name, paths in what_to_check(course, file, chosen).items()
    ]


def next_exercise(course: Course, assignment: str | None) -> str | None:
    """The first exercise that does not pass, in the assignment that was saved last."""

    def last_saved(target: Target) -> float:
        return max(path.stat().st_mtime for path in target.paths)

    with open_checker(course, hidden=False) as checker:
        for target in sorted(understand(course, [], assignment), key=last_saved, reverse=True):
            checked = checker.report(target)
            if not checked.result.exercises and checked.result.reason:
                raise UsageError(checked.result.reason)
            if checked.first_unfinished:
                return checked.first_unfinished
    return None


def what_to_check(
    course: Course, file: Path | None, assignment: str | None = None
) -> dict[str, list[Path]]:
    """The assignments to check, each with the files that may hold its answers.

    With no file, those are the assignments that have been started, or else the first.
    """
    if assignment:
        course.assignment(assignment)
    if file:
        if file.is_dir():
            raise UsageError(f"{file} is a folder, not a file")
        if not file.is_file():
            raise UsageError(f"there is no file {file}")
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


def _save_pictures(course: Course, result: SubmissionResult) -> dict[str, Path]:
    """A terminal cannot show a failing plot, so it goes where it is never handed in."""
    saved = {}
    for name, exercise in result.exercises.items():
        if exercise.figure and exercise.status != "passed":
            with contextlib.suppress(OSError):  # a folder that we may not write in
                path = course.make_state() / f"{name}.png"
                path.write_bytes(base64.b64decode(exercise.figure))
                is_below = path.is_relative_to(Path.cwd())
                saved[name] = path.relative_to(Path.cwd()) if is_below else path
    return saved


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
