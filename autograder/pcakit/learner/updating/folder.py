"""Brings a student's folder up to date with a new release."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pcakit.learner.updating import bundle
from pcakit.learner.updating.bundle import COURSE, EARLIER, HANDOUTS, Files
from pcakit.learner.updating.documents import Unreadable, fingerprints_of, updated
from pcakit.model.course import Course, load_course
from pcakit.model.errors import UsageError
from pcakit.model.files import keep_copy, remove, write_whole
from pcakit.model.layout import CHECKER, CONFIG_FILE, VERSION_FILE, files_under
from pcakit.model.settings import Config
from pcakit.model.versions import is_later

_STUBS = Path("assignments")
_COPIES = "before-update"  # in the state folder


def read_release(source: Path) -> Files:
    """The members of the checker. `source` is that, a release's folder, or a zip of one."""
    path = source / CHECKER if source.is_dir() else source
    try:
        members = bundle.unpack(path.read_bytes())
        inner = [name for name in members if name.name == CHECKER]
        members = bundle.unpack(members[inner[0]]) if len(inner) == 1 else members
    except (FileNotFoundError, zipfile.BadZipFile):
        raise UsageError(f"{source} is no release: name its folder, or its {CHECKER}") from None
    if EARLIER not in members:
        raise UsageError(f"{source} holds no lessons to update from; ask for a new release")
    if any(name.anchor or ".." in name.parts for name in members):
        raise UsageError(f"{source} names files outside its own folder")
    if is_later(members[COURSE / VERSION_FILE].decode()):
        raise UsageError(f"that release has a newer checker: run `python PATH/{CHECKER} update`")
    return members


class Update:
    """Its methods yield what to tell the student. `unfinished` lists what had to be left."""

    def __init__(self, release: Files) -> None:
        self.release = release
        self.stubs = {
            path: data for path, data in _handouts(release).items() if path.parent == _STUBS
        }
        self.ours = set(release[EARLIER].decode().split())
        self.unfinished: list[Path] = []

    def document(self, path: Path) -> Iterator[str]:
        """One notebook or script, which may be anywhere."""
        if _STUBS / path.name not in self.stubs:
            names = ", ".join(stub.name for stub in self.stubs)
            raise UsageError(f"{path.name} must have the name of one of these: {names}")
        yield from self._merge(path, self.stubs[_STUBS / path.name], path.parent / ".pcakit")
        if _members(path.parent / CHECKER) != self.release:
            yield f"To renew its checks too, put the new {CHECKER} beside it, in place of the old."

    def folder(self, root: Path) -> Iterator[str]:
        course = _students_course(root)
        checker = root / CHECKER
        old = _members(checker)
        # Kept on disk, as a file that we cannot update now is updated after `old` has gone.
        record = course.make_state() / EARLIER
        self.ours |= set(record.read_text().split()) if record.exists() else set()
        self.ours |= fingerprints_of(bundle.inside(_STUBS, _handouts(old)))
        record.write_text("\n".join(sorted(self.ours)))

        before = bundle.inside(COURSE, old) | _handouts(old)
        wanted = bundle.student_folder(self._with_other_assignments(course, old))
        for path, content in wanted.items():
            target = root / path
            if path.parent == _STUBS:
                if path in self.stubs:
                    yield from self._merge(target, content, course.state)
            elif (found := _read(target)) != content:
                if path == Path("requirements.txt"):
                    yield "Run `python -m pip install -r requirements.txt` again."
                if found not in (None, before.get(path)) and target != checker:
                    copy = keep_copy(target, course.state / _COPIES)
                    if path in before and old != self.release:
                        yield f"Replaced {target}, which you had edited. Yours is now {copy}."
                write_whole(target, content)
        for path in {*before, *files_under(root, "autograder")} - wanted.keys():
            is_edited = _read(root / path) != before.get(path)
            if path.is_relative_to("autograder") and (root / path).exists():
                if is_edited:  # it cannot stay, as an old grader would go on running
                    keep_copy(root / path, course.state / _COPIES)
                remove(root / path)
            elif path.parent != _STUBS and not is_edited:
                remove(root / path)

    def _with_other_assignments(self, course: Course, old: Files) -> Files:
        """The student keeps the assignments that this release does not hold."""
        config = _config_of(self.release)
        if not course.config.assignments.keys() - config.assignments.keys():
            return self.release
        parts = (COURSE / "data", HANDOUTS / _STUBS)
        stays = {path: data for path, data in old.items() if any(map(path.is_relative_to, parts))}
        for path in files_under(course.root, "autograder/public"):
            if path.parts[2] not in config.assignments:
                stays[COURSE / path] = (course.root / path).read_bytes()
        config = replace(config, assignments=course.config.assignments | config.assignments)
        return stays | self.release | {COURSE / CONFIG_FILE: bundle.config_text(config)}

    def _merge(self, path: Path, new: bytes, state: Path) -> Iterator[str]:
        if (mine := _read(path)) is None:
            write_whole(path, new)
            yield f"Added {path}."
            return
        try:
            merged, notes = updated(path, mine, new, self.ours)
        except Unreadable as problem:
            self.unfinished.append(path)
            yield f"Left {path} as it was, as {problem}. Mend that, and run this again."
            return
        if merged != mine:
            keep_copy(path, state / _COPIES)
            write_whole(path, merged)
            yield f"Updated {path}, and kept your work."
        yield from (f"In {path}, {note}." for note in notes)


def _students_course(root: Path) -> Course:
    if not (root / CONFIG_FILE).is_file():
        raise UsageError(f"{root} is not your copy of the course: go there, and run this again")
    if (root / "autograder/hidden").exists():
        raise UsageError(f"{root} is a whole course, not a student's copy; see `pcakit upgrade`")
    return load_course(root)


def _config_of(release: Files) -> Config:
    settings: dict[str, Config] = {}
    exec(release[COURSE / CONFIG_FILE], settings)
    return settings["config"]


def _members(checker: Path) -> Files:
    return bundle.unpack(checker.read_bytes()) if zipfile.is_zipfile(checker) else {}


def _handouts(members: Files) -> Files:
    return bundle.inside(HANDOUTS, members)


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
