"""An assignment's part of nbgrader's gradebook.

nbgrader's own methods look up and commit once for each cell. Here a submission is one commit.
"""

from datetime import UTC, datetime

from nbgrader import api

from pcakit.adapters.nbgrader.source import ANSWER, WRITTEN, points_by_cell
from pcakit.model.errors import UsageError
from pcakit.model.settings import Assignment


class Marksheet:
    def __init__(self, gradebook: api.Gradebook, name: str, settings: Assignment) -> None:
        """Also brings the gradebook's points and due date into line with `settings`."""
        self.db, self.settings = gradebook.db, settings
        again = f"run `pcakit nbgrader DIR`, then `nbgrader generate_assignment --force {name}`"
        try:
            notebook = gradebook.find_notebook(name, name)
        except api.MissingEntry:
            raise UsageError(f"the gradebook has no cells for {name}: {again}") from None
        marked = {cell.name: cell for cell in notebook.grade_cells + notebook.task_cells}
        commented = {cell.name: cell for cell in notebook.solution_cells + notebook.task_cells}
        exercises = {cell for cell in marked if cell + ANSWER in commented}
        written = sorted(cell for cell in marked if cell.startswith(WRITTEN))
        if exercises != settings.exercises.keys() or (settings.written_points and not written):
            raise UsageError(f"the gradebook has other exercises for {name}: {again}")
        for cell, points in points_by_cell(settings, written).items():
            marked[cell].max_score = points
        if settings.deadline:
            notebook.assignment.duedate = due_date(settings)
        self.points: dict[str, float] = {n: marked[n].max_score for n in sorted(marked)}
        self.marked = {cell.id: cell.name for cell in marked.values()}
        self.commented = {cell.id: cell.name for cell in commented.values()}
        self.assignment_id, self.notebook_id = notebook.assignment_id, notebook.id
        self.db.commit()

    def record(
        self,
        student: str,
        timestamp: datetime | None,
        scores: dict[str, float | None],
        blank: set[str],
        *,
        doubtful: bool,
    ) -> api.SubmittedNotebook:
        """Sets the automatic marks, and leaves a marker's alone. The caller commits.

        A cell with no score waits for a marker. `blank` has the cells that hold no answer.
        """
        notebook = self._notebook(student)
        resubmitted = notebook.assignment.timestamp != timestamp
        notebook.assignment.timestamp = timestamp
        grades = {self.marked[grade.cell_id]: grade for grade in notebook.grades}
        was_ungraded = all(grades[name].auto_score is None for name in self.settings.exercises)
        notebook.flagged = doubtful or bool(notebook.flagged and not was_ungraded)
        for name, grade in grades.items():
            score = scores.get(name)
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None
            elif resubmitted or score != grade.auto_score:
                grade.needs_manual_grade = True  # the marker's mark stands, but is worth a look
            grade.auto_score = score
        for comment in notebook.comments:
            is_blank = self.commented[comment.cell_id] in blank
            comment.auto_comment = "No response." if is_blank else None
        return notebook

    def late_share(self, submission: api.SubmittedAssignment) -> float:
        """An extension counts whether it is in `course_config.py` or was granted in nbgrader."""
        deadline = self.settings.deadline
        if not (deadline and submission.timestamp):
            return 0
        submitted = submission.timestamp.replace(tzinfo=UTC)
        share = deadline.penalty(submitted, submission.student_id)
        if submission.extension:
            share = min(share, deadline.penalty(submitted - submission.extension))
        return share

    def _notebook(self, student: str) -> api.SubmittedNotebook:
        key = {"assignment_id": self.assignment_id, "student_id": student}
        submission = self.db.query(api.SubmittedAssignment).filter_by(**key).one_or_none()
        if submission is None:
            if self.db.get(api.Student, student) is None:
                self.db.add(api.Student(id=student))
            submission = api.SubmittedAssignment(**key)
            self.db.add(submission)
        for notebook in submission.notebooks:
            if notebook.notebook_id == self.notebook_id:
                return notebook
        notebook = api.SubmittedNotebook(
            notebook_id=self.notebook_id,
            grades=[api.Grade(cell_id=cell) for cell in self.marked],
            comments=[api.Comment(cell_id=cell) for cell in self.commented],
        )
        submission.notebooks.append(notebook)
        return notebook


def due_date(settings: Assignment) -> datetime | None:
    """In UTC with no zone, as nbgrader keeps times."""
    return settings.deadline.due_for().replace(tzinfo=None) if settings.deadline else None
