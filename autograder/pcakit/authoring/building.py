"""Keeps a course's generated files in step with their sources."""

from collections.abc import Collection, Iterable
from pathlib import Path

from pcakit.authoring import lessons, originals, recording
from pcakit.diagnosis.examples import FILE_NAME
from pcakit.learner.updating.bundle import Files, inside
from pcakit.model.course import Course
from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.files import keep_copy, write_whole
from pcakit.reading.choosing import read_document

REPLACED = "replaced"  # the state's subfolder for copies of replaced stubs that held no answers


def chosen(course: Course, assignments: Collection[str]) -> list[str]:
    """These assignments, once each and in the course's order. Naming none means all."""
    for name in assignments:
        course.assignment(name)  # refuses an unknown one
    return [name for name in course.config.assignments if name in assignments or not assignments]


def stub_texts(course: Course, assignment: str) -> dict[Path, str]:
    script, notebook = course.stubs(assignment)
    cells = lessons.for_students(lessons.lesson_cells(course, assignment))
    return {script: lessons.script_text(course, assignment), notebook: lessons.notebook_text(cells)}


def stale_files(course: Course, assignment: str) -> dict[Path, str]:
    """Each generated file that is missing or out of date, with what it should hold."""
    wanted = stub_texts(course, assignment)
    stale = {path: text for path, text in wanted.items() if _read(path) != text}
    recorded, path = recording.record(course, assignment), course.public(assignment) / FILE_NAME
    if not recording.is_current(_read(path), recorded):
        stale[path] = recording.to_text(recorded)
    return stale


def build(course: Course, assignments: Iterable[str]) -> list[Path]:
    """Rewrites the stale files, and returns them. It writes nothing if one holds answers."""
    stale: dict[Path, str] = {}
    for assignment in assignments:
        stale |= stale_files(course, assignment)
        for path in course.stubs(assignment):
            if path in stale and holds_answers(course, assignment, path):
                raise UsageError(f"{path} holds someone's answers; move it elsewhere, then build")
    for path, text in stale.items():
        if path.exists() and path.name != FILE_NAME:  # it may hold notes, or an unfinished edit
            keep_copy(path, course.make_state() / REPLACED)
        write_whole(path, text.encode())
    return list(stale)


def earlier_stubs(course: Course) -> Files:
    """Untouched notebooks and scripts that students may have been given before."""
    replaced = sorted((course.state / REPLACED).glob("*"))
    built = (
        path
        for name in course.config.assignments
        for path in course.stubs(name)
        if path.exists() and not holds_answers(course, name, path)
    )
    on_disk = {path: path.read_bytes() for path in (*replaced, *built)}
    return inside(Path("assignments"), originals.first_originals()) | on_disk


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def holds_answers(course: Course, assignment: str, path: Path) -> bool:
    exercises = course.assignment(assignment).exercises
    try:
        document = read_document(path.name, path.read_bytes(), exercises, course.config.limits)
    except (Ungradable, FileNotFoundError):
        return False
    return any(map(document.attempted, exercises))
