"""Gathers what a run works from: the download, the options that last, and files added by hand."""

import contextlib
import os
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from pcakit.classroom.entries import Entry, open_entries
from pcakit.classroom.filling import GradeColumn
from pcakit.classroom.intake import Intake, take_in
from pcakit.classroom.memory import Memory, read_memory
from pcakit.classroom.outputs import Earlier, ignore_in_git, read_earlier
from pcakit.classroom.sheets import Sheet, read_sheet
from pcakit.classroom.times import add_times, read_times
from pcakit.model.course import Course
from pcakit.model.errors import UsageError

FILE_OPTIONS = ("sheet", "times", "groups")
_DEFAULT_OUT = Path("graded")


@dataclass(frozen=True)
class Request:
    """The command line."""

    path: Path
    out: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # those that last, where given
    forget: Collection[str] = ()
    add: Collection[tuple[str, Path]] = ()  # a student, and a file of theirs
    replace_class: bool = False


@dataclass
class Inputs:
    intake: Intake
    out: Path
    memory: Memory  # with this run's source and options
    earlier: Earlier
    files: dict[str, Path]  # what was read for each of FILE_OPTIONS
    recalled: list[str]  # the options that come from an earlier run
    column: GradeColumn | None
    notices: list[str]
    has_unread_times: bool  # the sheet is Moodle's, but its column of times was not found

    def is_given(self, path: Path) -> bool:
        return any(path.samefile(file) for file in self.files.values())


def copy_of(option: str, original: Path) -> str:
    """Where the output folder keeps a file, in case the original is moved."""
    return f".pcakit/inputs/{option}/{original.name}"


@contextlib.contextmanager
def open_inputs(course: Course, request: Request) -> Iterator[Inputs]:
    path, limits = request.path, course.config.limits
    if request.out and request.out.resolve() == path.resolve():
        raise UsageError(f"--out must not be the folder of submissions; try --out {path}-graded")
    with contextlib.ExitStack() as cleanup:
        found = cleanup.enter_context(open_entries(path, limits, request.out or _DEFAULT_OUT))
        # The default folder is named after the assignment, which is known only once the work has
        # been read, and reading it may need options that the folder remembers.
        given = request.options.get("assignment")
        names = [given] if given else list(course.config.assignments)
        used = [folder for name in names if (folder := _default_out(path, name)).exists()]
        likely_out = request.out or (used[0] if len(used) == 1 else None)
        memory, files, sheet, intake = _read(course, request, found, likely_out)
        out = request.out or _default_out(path, intake.assignment)
        if out != likely_out and (likely_out or out.exists()):
            memory, files, sheet, intake = _read(course, request, found, out)

        if not course.has_hidden(intake.assignment):
            raise UsageError(
                f"{course.root} has no solution or no hidden graders for {intake.assignment}"
            )
        earlier = read_earlier(out, intake.assignment)
        column = sheet.grade_column(intake.assignment) if sheet else None
        _add_files(course, request, intake, out / "added", cleanup)
        _refuse_to_drop_students(request, intake, memory, earlier, out)
        if not memory.source:  # version 0.1 kept the times only in results.json
            memory.times = earlier.times
        if "times" in request.options or "times" in request.forget:
            memory.times = {}
        memory.source = str(path.resolve())
        has_deadline = course.assignment(intake.assignment).deadline is not None
        notices = _give_times(intake, sheet if has_deadline else None, files.get("times"), memory)
        recalled = [name for name in memory.options if name not in request.options]
        unread = bool(sheet and sheet.roster.site == "Moodle" and sheet.time_column is None)
        yield Inputs(intake, out, memory, earlier, files, recalled, column, notices, unread)


def _read(
    course: Course, request: Request, found: list[Entry], out: Path | None
) -> tuple[Memory, dict[str, Path], Sheet | None, Intake]:
    memory = _with_options(read_memory(out) if out else Memory(), request)
    options, files = memory.options, _files(memory, request, out)
    if "groups" in files and "sheet" not in files:
        raise UsageError("--groups needs --sheet, which says who the members are")
    try:
        sheet = None
        if "sheet" in files:
            sheet = read_sheet(files["sheet"], options.get("column"), files.get("groups"))
        intake = take_in(
            found,
            course.config,
            request.path,
            assignment=options.get("assignment"),
            layout=options.get("layout"),
            roster=sheet.roster if sheet else None,
            owners=options.get("owner", []),
        )
    except UsageError as error:
        if not (recalled := [name for name in options if name not in request.options]):
            raise
        flags = " or ".join(f"--forget {name}" for name in recalled)
        raise UsageError(
            f"{error}. If an earlier run's option is the cause, pass {flags}"
        ) from None
    return memory, files, sheet, intake


def _default_out(path: Path, assignment: str) -> Path:
    return _DEFAULT_OUT / f"{path.resolve().stem}-{assignment}"


def _with_options(memory: Memory, request: Request) -> Memory:
    forgotten = {*request.forget, *(("column", "groups") if "sheet" in request.forget else ())}
    options = {name: value for name, value in memory.options.items() if name not in forgotten}
    if memory.source != str(request.path.resolve()):
        options.pop("assignment", None)  # other work must show for itself what it answers
    for name, value in request.options.items():
        if name == "owner":  # each FILE=STUDENT joins the earlier ones
            by_file = {pair.rpartition("=")[0]: pair for pair in options.get(name, []) + value}
            value = list(by_file.values())
        options[name] = os.fspath(value.resolve()) if name in FILE_OPTIONS else value
    memory.options = options
    return memory


def _files(memory: Memory, request: Request, out: Path | None) -> dict[str, Path]:
    files = {}
    for name in FILE_OPTIONS:
        if name in request.options:
            files[name] = request.options[name]
        elif name in memory.options and out:
            original = Path(memory.options[name])
            files[name] = original if original.is_file() else out / copy_of(name, original)
    return files


def _add_files(
    course: Course, request: Request, intake: Intake, added: Path, cleanup: contextlib.ExitStack
) -> None:
    """Copies each file of --add into its student's folder, then takes in all such folders."""
    new = defaultdict(list)
    for key, file in request.add:
        if not file.is_file():
            raise UsageError(f"--add: there is no file {file}")
        with open_entries(file, course.config.limits):  # refuses an archive that cannot be read
            name = quote(intake.handin_for(key).student, safe="@ +,")
        new[added / (f"%2E{name[1:]}" if name.startswith(".") else name)].append(file)
    for folder, files in new.items():
        contents = {file.name: file.read_bytes() for file in files}
        if folder.exists():  # what was added before no longer counts, but is not lost
            older = added / ".replaced" / folder.name
            older.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, older / str(len(list(older.iterdir())) + 1))
        folder.mkdir(parents=True)
        ignore_in_git(added.parent)
        for name, content in contents.items():
            (folder / name).write_bytes(content)
    for folder in sorted(added.glob("[!.]*/")):
        if entries := cleanup.enter_context(open_entries(folder, course.config.limits)):
            try:
                intake.add(unquote(folder.name), entries)
            except UsageError as error:
                raise UsageError(f"{folder}: {error}; rename or delete that folder") from None


def _refuse_to_drop_students(
    request: Request, intake: Intake, memory: Memory, earlier: Earlier, out: Path
) -> None:
    """A few may leave the same download. Anything else needs --replace-class."""
    gone = sorted(earlier.totals.keys() - {handin.student for handin in intake.handins})
    other_source = memory.source not in ("", str(request.path.resolve()))
    one_file = len(intake.handins) == 1 and not request.path.is_dir()
    suspect = other_source or one_file or 2 * len(gone) > len(earlier.totals)
    if gone and suspect and not request.replace_class:
        raise UsageError(
            f"{out} holds the marks of {len(gone)} students who are not in {request.path}, such "
            f"as {gone[0]}. To add one student's file, run the class's own command with --add "
            "STUDENT=FILE. To drop those students, pass --replace-class; or choose another --out"
        )


def _give_times(
    intake: Intake, sheet: Sheet | None, file: Path | None, memory: Memory
) -> list[str]:
    if sheet:
        try:
            add_times(intake, sheet.times(intake))
        except UsageError:
            if not file:  # --times is the way past a sheet whose times cannot be read
                raise
    strangers = add_times(intake, read_times(file)) if file else []
    for handin in intake.handins:
        if not handin.submitted and not handin.added and handin.student in memory.times:
            handin.submitted = datetime.fromisoformat(memory.times[handin.student])
    return [f"These times fit no single student: {', '.join(strangers)}."] if strangers else []
