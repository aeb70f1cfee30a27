"""Grades work again where the gradebook's mark has gone out of date."""

import filecmp
from collections.abc import Collection
from fnmatch import fnmatchcase

from nbgrader.api import SubmittedAssignment
from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import BaseConverter
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import temp_attrs

from pcakit.adapters.nbgrader.autograde import CourseAutograde
from pcakit.adapters.nbgrader.gradebook import open_gradebook
from pcakit.adapters.nbgrader.memory import recall
from pcakit.adapters.nbgrader.settings import Pcakit, folder_of, students_at
from pcakit.adapters.nbgrader.submission import TIMESTAMP


def regrade(app: NbGrader | BaseConverter, assignment: str, students: set[str]) -> None:
    with temp_attrs(app.coursedir, assignment_id=assignment):
        converter = CourseAutograde(coursedir=app.coursedir, parent=app)
        converter.only = students
        converter.start()


def regrade_outdated(
    app: NbGrader | BaseConverter, patterns: Collection[str], students: Collection[str] = ()
) -> None:
    """Call it before marks are given out. An empty list of assignments or students means all.

    nbgrader takes a new due date, an extension or a resubmission without touching the mark.
    """
    where, outdated = app.coursedir, dict[str, set[str]]()
    with open_gradebook(where) as book:
        for assignment in book.assignments:
            name = assignment.name
            wanted = not patterns or any(fnmatchcase(name, pattern) for pattern in patterns)
            if wanted and name in Pcakit(parent=app).assignments:
                present = set(students_at(where, "submitted", name))
                present.intersection_update(students or present)
                for submission in assignment.submissions:
                    if submission.student_id in present and _is_outdated(where, submission):
                        outdated.setdefault(name, set()).add(submission.student_id)
    for name, theirs in outdated.items():
        app.log.info("Autograding %s first, where a due date or a submission has changed", name)
        regrade(app, name, theirs)


def _is_outdated(where: CourseDirectory, submission: SubmittedAssignment) -> bool:
    submitted, autograded = (
        folder_of(where, step, submission.name, submission.student_id)
        for step in ("submitted", "autograded")
    )
    before = recall(autograded / f"{submission.name}.ipynb")
    if before and before.seconds_late not in (None, submission.total_seconds_late):
        return True
    receipts = submitted / TIMESTAMP, autograded / TIMESTAMP
    return all(path.is_file() for path in receipts) and not filecmp.cmp(*receipts, shallow=False)
