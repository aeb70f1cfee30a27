"""Keeps a course's generated files in step with their sources."""

import hashlib
from pathlib import Path

from pcakit.authoring import lessons, recording
from pcakit.diagnosis.examples import FILE_NAME
from pcakit.model.course import Course
from pcakit.model.errors import Ungradable, UsageError
from pcakit.reading.choosing import read_document


def stale_files(course: Course, assignment: str) -> dict[Path, str]:
    """Each generated file that is missing or out of date, with what it should hold."""
    script, notebook = course.stubs(assignment)
    cells = lessons.for_students(lessons.lesson_cells(course, assignment))
    wanted = {
        script: lessons.script_text(course, assignment),
        notebook: lessons.notebook_text(cells),
    }
    stale = {path: text for path, text in wanted.items() if _read(path) != text}
    recorded, path = recording.record(course, assignment), course.public(assignment) / FILE_NAME
    if not recording.is_current(_read(path), recorded):
        stale[path] = recording.to_text(recorded)
    return stale


def build(course: Course) -> list[Path]:
    """Rewrites the stale files, and returns them. It writes nothing if one holds answers."""
    stale: dict[Path, str] = {}
    for assignment in course.config.assignments:
        stale |= stale_files(course, assignment)
        for path in course.stubs(assignment):
            if path in stale and _holds_answers(course, assignment, path):
                raise UsageError(f"{path} holds someone's answers; move it elsewhere, then build")
    for path, text in stale.items():
        if path.exists() and path.name != FILE_NAME:  # it may hold notes, or an unfinished edit
            old = path.read_bytes()
            copy = (
                course.make_state()
                / "replaced"
                / f"{hashlib.sha256(old).hexdigest()[:8]}-{path.name}"
            )
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(old)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    return list(stale)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def _holds_answers(course: Course, assignment: str, path: Path) -> bool:
    exercises = course.assignment(assignment).exercises
    try:
        document = read_document(path.name, path.read_bytes(), exercises, course.config.limits)
    except (Ungradable, FileNotFoundError):
        return False
    return any(map(document.attempted, exercises))
