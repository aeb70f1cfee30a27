"""Brings the gradebook's marks up to date with what has changed in nbgrader."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path

from nbgrader.api import SubmittedAssignment
from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import BaseConverter
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import temp_attrs

from pcakit.adapters.nbgrader.autograde import CourseAutograde
from pcakit.adapters.nbgrader.gradebook import charge_lateness, open_gradebook
from pcakit.adapters.nbgrader.memory import Memory, recall
from pcakit.adapters.nbgrader.settings import folder_of, is_ours, notebook_of, students_at
from pcakit.adapters.nbgrader.submission import TIMESTAMP


def regrade(app: NbGrader | BaseConverter, assignment: str, students: set[str]) -> None:
    with temp_attrs(app.coursedir, assignment_id=assignment):
        converter = CourseAutograde(coursedir=app.coursedir, parent=app)
        converter.only = students
        converter.start()


def update_marks(
    app: NbGrader | BaseConverter, patterns: Collection[str], students: Collection[str] = ()
) -> None:
    """Call it before marks are given out. An empty list of assignments or students means all.

    nbgrader takes a new due date, an extension or a resubmission without touching the mark, and a
    marker's points without touching the late penalty.
    """
    where, outdated = app.coursedir, dict[str, set[str]]()
    with open_gradebook(where) as book:
        for assignment in book.assignments:
            name = assignment.name
            wanted = not patterns or any(fnmatchcase(name, pattern) for pattern in patterns)
            if not (wanted and is_ours(app, name)):
                continue
            present = set(students_at(where, "submitted", name))
            for submission in assignment.submissions:
                student = submission.student_id
                if students and student not in students:
                    continue
                before = recall(notebook_of(where, "autograded", name, student)) or Memory()
                if student in present and _is_outdated(where, submission, before):
                    outdated.setdefault(name, set()).add(student)
                elif before.late_share:
                    for notebook in submission.notebooks:
                        charge_lateness(notebook, before.late_share)
        book.db.commit()
    for name, theirs in outdated.items():
        app.log.info("Autograding %s first, where a due date or a submission has changed", name)
        regrade(app, name, theirs)


def _is_outdated(where: CourseDirectory, submission: SubmittedAssignment, before: Memory) -> bool:
    if before.seconds_late not in (None, submission.total_seconds_late):
        return True
    receipts = [
        folder_of(where, step, submission.name, submission.student_id) / TIMESTAMP
        for step in ("submitted", "autograded")
    ]
    return all(map(Path.is_file, receipts)) and receipts[0].read_bytes() != receipts[1].read_bytes()
