"""An assignment's part of nbgrader's gradebook.

nbgrader's own methods look up and commit once for each cell. Here a submission is one commit.
"""

import contextlib
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DBAPIError

from pcakit.adapters.nbgrader.cells import align_cells, exercise_names
from pcakit.adapters.nbgrader.due_dates import settle_due_date
from pcakit.adapters.nbgrader.source import points_by_cell
from pcakit.model.errors import UsageError
from pcakit.model.scoring import late_penalty
from pcakit.model.settings import Assignment


@contextlib.contextmanager
def open_gradebook(coursedir: CourseDirectory) -> Iterator[api.Gradebook]:
    """A failure of the database, such as a lock, becomes one line."""
    try:
        with (
            contextlib.chdir(coursedir.root),  # the gradebook's path may be relative
            api.Gradebook(coursedir.db_url, coursedir.course_id) as book,
        ):
            yield book
    except DBAPIError as error:
        raise UsageError(
            f"nbgrader's gradebook cannot be used ({error.orig}). Close any other program that "
            "has it open, see that you may write to it, and run this again"
        ) from None


def is_unmarked(grade: api.Grade) -> bool:
    """nbgrader counts such a cell as 0, though nobody has given it that."""
    return grade.auto_score is None and grade.manual_score is None


def charge_lateness(notebook: api.SubmittedNotebook, share: float) -> None:
    """Sets the penalty from the exercises' marks as they stand. The caller commits.

    As in `pcakit grade`, a marker's points lose the same share as ours. Extra credit loses nothing.
    """
    penalty = 0.0
    if share:
        exercises = exercise_names(notebook.notebook)
        grades = [grade for grade in notebook.grades if grade.name in exercises]
        points = (g.auto_score if g.manual_score is None else g.manual_score for g in grades)
        penalty = late_penalty(points, share)
    notebook.late_submission_penalty = penalty or None


class Marksheet:
    """Reads and writes the marks of one assignment."""

    def __init__(
        self, book: api.Gradebook, root: Path, name: str, settings: Assignment, written: list[str]
    ) -> None:
        """Also brings the gradebook's cells, points and due date into line with `settings`."""
        self.db = book.db
        try:
            notebook = book.find_notebook(name, name)
        except api.MissingEntry:
            raise UsageError(
                f"the gradebook has no cells for {name}: run `nbgrader generate_assignment "
                f"--force {name}`"
            ) from None
        if settings.written_points and not written:
            raise UsageError(
                f"{name} has written_points but no cell for them: run `pcakit nbgrader`"
            )
        aside = root / ".pcakit" / f"dropped-from-{name}.json"
        align_cells(self.db, notebook, points_by_cell(settings, written), aside)
        self.deadline, self.remarks = settle_due_date(book, root, name, settings.deadline)
        marked = {cell.name: cell for cell in notebook.grade_cells + notebook.task_cells}
        self.points: dict[str, float] = {n: marked[n].max_score for n in sorted(marked)}
        self.marked = {cell.id: cell.name for cell in marked.values()}
        self.commented = {c.id: c.name for c in notebook.solution_cells + notebook.task_cells}
        self.assignment_id, self.notebook_id = notebook.assignment_id, notebook.id
        self.due = notebook.assignment.duedate

    def record(
        self,
        student: str,
        timestamp: datetime | None,
        scores: dict[str, float | None],
        blank: set[str],
        changed: Collection[str],
    ) -> api.SubmittedNotebook:
        """Sets the automatic marks, and leaves a marker's alone. The caller commits.

        A cell with no score waits for a marker. `blank` has the cells that hold no answer, and
        `changed` those whose answer is not what it was at the last grading.
        """
        notebook = self._notebook(student)
        resubmitted = notebook.assignment.timestamp != timestamp
        notebook.assignment.timestamp = timestamp
        for grade in notebook.grades:
            name = self.marked[grade.cell_id]
            score = scores.get(name) if self.points[name] else 0
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None
            elif resubmitted or name in changed or score != grade.auto_score:
                grade.needs_manual_grade = True  # the marker's mark stands, but is worth a look
                # With the time unchanged, nothing else in the formgrader tells of new work.
                notebook.flagged |= name in changed and not resubmitted
            grade.auto_score = score
        for comment in notebook.comments:
            is_blank = self.commented[comment.cell_id] in blank
            comment.auto_comment = "No response." if is_blank else None
        return notebook

    def find(self, student: str) -> api.SubmittedAssignment | None:
        key = {"assignment_id": self.assignment_id, "student_id": student}
        return self.db.query(api.SubmittedAssignment).filter_by(**key).one_or_none()

    def late_share(self, submission: api.SubmittedAssignment) -> float:
        """An extension counts whether it is in `course_config.py` or was granted in nbgrader."""
        if not (self.deadline and submission.timestamp):
            return 0
        submitted = submission.timestamp.replace(tzinfo=UTC)
        share = self.deadline.penalty(submitted, submission.student_id)
        if submission.extension:
            share = min(share, self.deadline.penalty(submitted - submission.extension))
        return share

    def _notebook(self, student: str) -> api.SubmittedNotebook:
        submission = self.find(student)
        if submission is None:
            if self.db.get(api.Student, student) is None:
                self.db.add(api.Student(id=student))
            submission = api.SubmittedAssignment(
                assignment_id=self.assignment_id, student_id=student
            )
            self.db.add(submission)
        for notebook in submission.notebooks:
            if notebook.notebook_id == self.notebook_id:
                return notebook
        notebook = api.SubmittedNotebook(
            notebook_id=self.notebook_id,
            flagged=False,
            grades=[api.Grade(cell_id=cell) for cell in self.marked],
            comments=[api.Comment(cell_id=cell) for cell in self.commented],
        )
        submission.notebooks.append(notebook)
        return notebook
