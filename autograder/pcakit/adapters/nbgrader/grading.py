"""Enters one assignment's results in the gradebook and the `autograded` folder."""

import json
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.converters import Autograde
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import rmtree

from pcakit.adapters.nbgrader.gradebook import Marksheet, charge_lateness
from pcakit.adapters.nbgrader.memory import Memory, recall
from pcakit.adapters.nbgrader.review import review_notebook
from pcakit.adapters.nbgrader.settings import folder_of, notebook_of
from pcakit.adapters.nbgrader.source import ANSWER, handed_out, written_cells
from pcakit.adapters.nbgrader.submission import Submission
from pcakit.classroom.pool import Job
from pcakit.classroom.store import digest, graders_digest
from pcakit.model.layout import files_under
from pcakit.model.results import SubmissionResult
from pcakit.model.text import one_line
from pcakit.reading.written import WrittenWork, read_written

_UNDATED = "The time of submission is unknown, so nothing is taken off for lateness."


class Grading:
    """One run of `nbgrader autograde` on one assignment."""

    def __init__(self, app: Autograde, gradebook: Gradebook, job: Job) -> None:
        self.app, self.job, self.course, self.name = app, job, job.course, job.assignment
        self.settings, self.limits = self.course.assignment(self.name), self.course.config.limits
        self.lesson = handed_out(app.coursedir, self.name)
        written = written_cells(app.coursedir, self.name)
        root = Path(app.coursedir.root)
        self.sheet = Marksheet(gradebook, root, self.name, self.settings, written)
        self.beside_notebook = {
            path.as_posix(): (self._folder(step) / path).stat().st_size
            for step in ("source", "release")
            for path in files_under(self._folder(step), ".")
            if path.suffix not in (".ipynb", ".py")
        }
        self.rules = (
            graders_digest(self.course, self.name, job.secret, confined=job.confined),
            self.course.config.convention_share,
            self.settings,
            self.sheet.due,
            self.sheet.points,
        )

    def read(self, student: str) -> Submission:
        folder = self._folder("submitted", student)
        return Submission(student, folder, self.limits, self.beside_notebook)

    def is_current(self, student: str) -> bool:
        """Whether this very work has been graded, under the settings as they are now."""
        before = recall(self._autograded(student))
        return bool(
            before
            and self.sheet.find(student)
            and before.stamp == self._stamp(self.read(student))
            and self.course.still_has(before.graders_read)
        )

    def follow_marker(self, student: str) -> None:
        """For work that needs no regrading: a marker's points change its late penalty."""
        submission = self.sheet.find(student)
        if submission and (share := self.sheet.late_share(submission)):
            for notebook in submission.notebooks:
                charge_lateness(notebook, share)
            self.sheet.db.commit()

    def enter(self, submission: Submission, result: SubmissionResult) -> SubmissionResult:
        student = submission.student
        result = submission.handin.with_refusals(result)
        written = read_written(submission.files, self.lesson, self.limits, submission.unread)
        doubts = [result.reason] if result.score is None else [*result.doubts]
        if self.sheet.deadline and not submission.timestamp:
            doubts.append(_UNDATED)
        memory = Memory(
            "" if result.status == "grader_error" else self._stamp(submission),
            result.graders_read,
            self._digests(submission, result, written),
            doubts,
        )
        entered = self._record(submission, result, written, memory)
        share = self._charge_lateness(entered)
        memory = replace(
            memory, seconds_late=entered.assignment.total_seconds_late, late_share=share
        )
        notes = [_UNDATED] if _UNDATED in doubts else []
        if share:
            notes.append(f"Handed in late, which costs {share * 100:g}% of the exercises' points.")
        if result.score is not None:
            penalty = entered.late_submission_penalty
            late = f", less {penalty:g} for lateness" if penalty else ""
            self.app.log.info("%s: %g of %g%s", student, result.score, result.max_score, late)
        for doubt in doubts:
            self.app.log.warning("%s is flagged: %s", student, one_line(doubt))
        notebook = review_notebook(
            submission, result, written, self.lesson, self.sheet.points, self.settings, notes
        )
        notebook["metadata"]["pcakit"] = vars(memory)
        folder = self._folder("autograded", student)
        if folder.exists():
            rmtree(str(folder))
        folder.mkdir(parents=True)
        # Nothing else of the student's is copied: the formgrader would serve it as it is.
        for name, content in submission.receipts.items():
            (folder / name).write_bytes(content)
        self._autograded(student).write_text(json.dumps(notebook), encoding="ascii")
        return result

    def _record(
        self, submission: Submission, result: SubmissionResult, written: WrittenWork, now: Memory
    ) -> SubmittedNotebook:
        """Enters the marks, and raises or clears the flag."""
        student = submission.student
        graded = result.exercises if result.status == "graded" else {}
        scores = {name: exercise.score for name, exercise in graded.items()}
        blank = {name + ANSWER for name, e in graded.items() if e.status == "not_attempted"}
        if graded and written.is_blank:
            scores |= dict.fromkeys(self.lesson.questions, 0)
            blank |= self.lesson.questions.keys()
        before = recall(self._autograded(student)) or Memory()
        changed = self._changed(student, before, now)
        known = self.sheet.find(student)
        for notebook in known.notebooks if known else ():
            was_ungraded = all(grade.auto_score is None for grade in notebook.grades)
            if (before.doubts or was_ungraded) and not now.doubts:
                notebook.flagged = False
        notebook = self.sheet.record(student, submission.timestamp, scores, blank, changed)
        # A flag that a marker has cleared comes back only for new work or a new doubt.
        notebook.flagged |= bool(now.doubts and (changed or now.doubts != before.doubts))
        self.sheet.db.flush()
        return notebook

    def _charge_lateness(self, notebook: SubmittedNotebook) -> float:
        """Commits the submission, and returns the share that our deadline takes off."""
        submission = notebook.assignment
        share = self.sheet.late_share(submission)
        charge_lateness(notebook, share)
        self.sheet.db.commit()
        # With no deadline of ours, a due date set in nbgrader works as it does anywhere.
        if not self.sheet.deadline and submission.total_seconds_late:
            names = {"assignment": self.name, "notebook": self.name}
            names |= {"student": submission.student_id, "db_url": self.app.coursedir.db_url}
            penalties = AssignLatePenalties(parent=self.app)
            penalties.preprocess(NotebookNode(cells=[]), {"nbgrader": names})
            self.sheet.db.expire(notebook)  # nbgrader wrote through a connection of its own
        return share

    def _digests(
        self, submission: Submission, result: SubmissionResult, written: WrittenWork
    ) -> dict[str, str]:
        """A digest of the answer at each cell. Unread work has one of all its files instead."""
        if result.status != "graded":
            return dict.fromkeys(self.sheet.points, submission.digest)
        code = {name: digest(e.code, files={}) for name, e in result.exercises.items()}
        writing = digest(written.digest, submission.unread, files={})
        return dict.fromkeys(self.lesson.questions, writing) | code

    def _changed(self, student: str, before: Memory, now: Memory) -> set[str]:
        if before.answers:
            return {name for name, was in before.answers.items() if now.answers.get(name) != was}
        # No digests were kept, so everything counts as changed if a file is newer than the marks.
        last, folder = self._autograded(student), self._folder("submitted", student)
        newest = max((path.lstat().st_mtime for path in folder.rglob("*")), default=0)
        return set() if last.exists() and newest <= last.stat().st_mtime else set(now.answers)

    def _stamp(self, submission: Submission) -> str:
        known = self.sheet.find(submission.student)
        extension = known.extension if known else None
        return digest(self.rules, extension, submission.digest, files=submission.receipts)

    def _autograded(self, student: str) -> Path:
        return notebook_of(self.app.coursedir, "autograded", self.name, student)

    def _folder(self, step: str, student: str = ".") -> Path:
        return folder_of(self.app.coursedir, step, self.name, student)
