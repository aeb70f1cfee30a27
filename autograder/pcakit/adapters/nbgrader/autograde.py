"""`nbgrader autograde`, with our runner in place of a kernel for our assignments."""

import glob
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from nbgrader.api import Gradebook, Student
from nbgrader.converters import Autograde, NbGraderException
from sqlalchemy.exc import DBAPIError

from pcakit.adapters.nbgrader.gradebook import open_gradebook
from pcakit.adapters.nbgrader.grading import Grading
from pcakit.adapters.nbgrader.settings import (
    Pcakit,
    in_one_line,
    notebook_of,
    require_plain_path,
    students_at,
)
from pcakit.adapters.nbgrader.submission import Submission
from pcakit.classroom.pool import Job, Task, grade_locally, usable_cores
from pcakit.model.errors import UsageError
from pcakit.model.secret import course_secret
from pcakit.sandboxes import confinement


class CourseAutograde(Autograde):
    """Obeys nbgrader's filters, hooks and permissions, and grades on every core."""

    only: set[str] | None = None  # the students to grade, if not everyone

    def start(self) -> None:
        settings, where = Pcakit(parent=self), self.coursedir
        wanted = where.assignment_id.rstrip("/")
        self.ours = {
            name: students
            for name in settings.assignments
            if fnmatchcase(name, wanted) and (students := students_at(where, "submitted", name))
        }
        self.failed: list[str] = []
        if self.ours:
            with in_one_line(self.log):
                self._grade_ours(settings)
        if not self.ours or self._has_other_assignments(wanted):
            super().start()
        if self.failed:
            message = f"pcakit: not graded, for the reasons above: {', '.join(self.failed)}"
            self.log.error(message)
            raise NbGraderException(message)

    def _has_other_assignments(self, wanted: str) -> bool:
        found = set(glob.glob(self._format_source(wanted, self.coursedir.student_id)))  # noqa: PTH207
        return any(any(Path(folder).glob("*.ipynb")) for folder in found - self._our_folders())

    def _our_folders(self) -> set[str]:
        return {self._format_source(name, s) for name in self.ours for s in self.ours[name]}

    def init_notebooks(self) -> None:
        """Leaves nbgrader the assignments that are not ours."""
        super().init_notebooks()
        for folder in self._our_folders():
            self.assignments.pop(folder, None)

    def _grade_ours(self, settings: Pcakit) -> None:
        if settings.confined and (why := confinement.unavailable()):
            raise UsageError(
                f"students' code cannot be confined here: {why}. To run it with all of your "
                "own rights, add `c.Pcakit.confined = False` to nbgrader_config.py"
            )
        root = Path(self.coursedir.root)
        require_plain_path(root)
        course = settings.load(self.coursedir.root)
        secret = course_secret(course, results=root)
        with open_gradebook(self.coursedir) as book:
            for name in self.ours:
                grading = Grading(self, book, Job(course, name, secret, settings.confined, (root,)))
                for remark in grading.sheet.remarks:
                    self.log.warning("%s", remark)
                if students := list(self._to_grade(grading, book)):
                    self._grade(grading, students)

    def _to_grade(self, grading: Grading, book: Gradebook) -> Iterator[str]:
        if not fnmatchcase(grading.name, self.coursedir.notebook_id):
            return
        for student in self.ours[grading.name]:
            if self.only is not None and student not in self.only:
                continue
            if not (self.create_student or book.db.get(Student, student)):
                self._fail(student, "there is no such student in the gradebook")
                continue
            try:
                if not self.force and grading.is_current(student):
                    self.log.info("Skipping %s, whose %s is graded already", student, grading.name)
                    grading.follow_marker(student)
                else:
                    yield student
            except (UsageError, OSError) as error:
                self._fail(student, error)

    def _grade(self, grading: Grading, students: list[str]) -> None:
        under_way: dict[str, Submission] = {}
        unscored = []

        def tasks() -> Iterator[Task]:
            for student in students:
                self._point_hooks_at(grading.name, student)
                self.run_pre_convert_hook()
                try:
                    under_way[student] = grading.read(student)
                except (UsageError, OSError) as error:
                    self._fail(student, error)
                else:
                    yield Task(student, under_way[student].files)

        for result in grade_locally(grading.job, tasks(), min(usable_cores(), len(students))):
            student = result.student
            try:
                if grading.enter(under_way.pop(student), result).score is None:
                    unscored.append(student)
                self.set_permissions(grading.name, student)
            except DBAPIError:
                raise
            except Exception as error:  # one submission must never stop a class
                grading.sheet.db.rollback()
                self._fail(student, f"{type(error).__name__}: {error}")
                continue
            self._point_hooks_at(grading.name, student)
            self.run_post_convert_hook()
        if unscored:
            self.log.warning(
                "No score for: %s. They are flagged in the formgrader, for a marker.",
                ", ".join(sorted(unscored)),
            )

    def _point_hooks_at(self, name: str, student: str) -> None:
        """The instructor's own `pre_convert_hook` and `post_convert_hook` are given this."""
        self.notebooks = [str(notebook_of(self.coursedir, "submitted", name, student))]

    def _fail(self, student: str, why: object) -> None:
        self.log.error("%s: %s", student, why)
        self.failed.append(student)
