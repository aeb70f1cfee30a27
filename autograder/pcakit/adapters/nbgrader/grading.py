"""Grades one assignment's submissions into the gradebook and the `autograded` folder."""

import json
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook, SubmittedAssignment
from nbgrader.converters import Autograde
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import rmtree

from pcakit.adapters.nbgrader.gradebook import Marksheet
from pcakit.adapters.nbgrader.review import review_notebook
from pcakit.adapters.nbgrader.settings import folder_of
from pcakit.adapters.nbgrader.source import ANSWER
from pcakit.adapters.nbgrader.submission import Submission
from pcakit.adapters.nbgrader.work import Lesson, Work, read_work
from pcakit.classroom.pool import Job
from pcakit.classroom.store import digest, graders_digest
from pcakit.model.results import SubmissionResult
from pcakit.model.scoring import late_penalty
from pcakit.model.text import one_line
from pcakit.sandboxes.launching import Sandbox


class Grading:
    def __init__(self, app: Autograde, gradebook: Gradebook, job: Job, sandbox: Sandbox) -> None:
        course, name = job.course, job.assignment
        self.app, self.gradebook, self.name = app, gradebook, name
        self.settings, self.limits = course.assignment(name), course.config.limits
        graders = graders_digest(course, name, job.secret, confined=job.confined)
        self.rules = graders, self.settings, course.config.convention_share
        self.sheet = Marksheet(gradebook, name, self.settings)
        self.lesson = Lesson(*(self._folder(s) / f"{name}.ipynb" for s in ("release", "source")))
        self.grader = job.grader(job.load_graders(), sandbox)

    def is_current(self, student: str) -> bool:
        """Whether this very work has been graded, under the settings as they are now."""
        path = self._folder("autograded", student) / f"{self.name}.ipynb"
        try:
            stamp = json.loads(path.read_bytes())["metadata"]["pcakit"]
        except (OSError, ValueError, KeyError):
            return False
        return stamp == self._stamp(self._read(student))

    def grade(self, student: str) -> SubmissionResult:
        submission = self._read(student)
        handin = submission.handin
        result = handin.with_refusals(self.grader.grade(handin.student, submission.files))
        work = read_work(submission.files, result.file, self.lesson, self.settings, self.limits)
        notes = self._record(submission, result, work)
        if result.score is None:
            self.app.log.warning("%s is flagged, not graded: %s", student, one_line(result.reason))
        else:
            self.app.log.info("%s: %g of %g", student, result.score, result.max_score)
        exercises = list(self.settings.exercises)
        notebook = review_notebook(result, work, self.lesson, self.sheet.points, exercises, notes)
        if result.status != "grader_error":  # that is worth another try on the next run
            notebook["metadata"]["pcakit"] = self._stamp(submission)
        folder = self._folder("autograded", student)
        if folder.exists():
            rmtree(str(folder))
        folder.mkdir(parents=True)
        # Nothing else of the student's is copied: the formgrader would serve it as it is.
        for name, content in submission.receipts.items():
            (folder / name).write_bytes(content)
        (folder / f"{self.name}.ipynb").write_text(json.dumps(notebook), encoding="ascii")
        return result

    def _record(self, submission: Submission, result: SubmissionResult, work: Work) -> list[str]:
        """Enters the marks, and returns what the marker and the student should know of them."""
        student = submission.student
        graded = result.exercises if result.status == "graded" else {}
        scores = {name: exercise.score for name, exercise in graded.items()}
        blank = {name + ANSWER for name, e in graded.items() if e.status == "not_attempted"}
        unread = [name for name in submission.handin.entries if name != result.file]
        notes = [f"Also handed in: {', '.join(unread[:20])}."] if graded and unread else []
        if graded and not unread and result.file.endswith(".ipynb"):  # it can be nowhere else
            unanswered = self.lesson.written.keys() - work.written.keys()
            scores |= dict.fromkeys(unanswered, 0)
            blank |= unanswered
        undated = bool(self.settings.deadline and not submission.timestamp)
        if undated:
            self.app.log.warning("%s is flagged: there is no time in timestamp.txt", student)
            notes.append("The time of submission is unknown, so nothing is taken off for lateness.")
        try:
            notebook = self.sheet.record(
                student, submission.timestamp, scores, blank, doubtful=undated or not graded
            )
            share = self.sheet.late_share(notebook.assignment)
            notebook.late_submission_penalty = late_penalty(result.score, share) or None
            self.gradebook.db.commit()
        finally:
            self.gradebook.db.rollback()  # whatever a failure left
        if share:
            notes.append(f"Handed in late, which costs {share * 100:g}% of the autograded score.")
        if not self.settings.deadline:
            self._apply_course_late_policy(notebook.assignment)
        return notes

    def _apply_course_late_policy(self, submission: SubmittedAssignment) -> None:
        """With no deadline of ours, a due date set in nbgrader works as it does anywhere."""
        if submission.total_seconds_late:
            names = {"assignment": self.name, "notebook": self.name}
            names |= {"student": submission.student_id, "db_url": self.app.coursedir.db_url}
            penalties = AssignLatePenalties(parent=self.app)
            penalties.preprocess(NotebookNode(cells=[]), {"nbgrader": names})

    def _read(self, student: str) -> Submission:
        return Submission(student, self._folder("submitted", student), self.limits)

    def _stamp(self, submission: Submission) -> str:
        files = submission.files | submission.receipts
        return digest(self.rules, [*submission.handin.entries], files=files)

    def _folder(self, step: str, student: str = ".") -> Path:
        return folder_of(self.app.coursedir, step, self.name, student)
