"""`nbgrader autograde`, with our runner in place of a kernel for our assignments."""

import contextlib
import glob
from fnmatch import fnmatchcase
from pathlib import Path

from nbgrader.api import Gradebook, Student
from nbgrader.converters import Autograde, NbGraderException

from pcakit.adapters.nbgrader.grading import Grading
from pcakit.adapters.nbgrader.settings import Pcakit
from pcakit.classroom.pool import Job
from pcakit.model.errors import UsageError
from pcakit.model.secret import course_secret
from pcakit.sandboxes import confinement


class CourseAutograde(Autograde):
    """nbgrader's loop over submissions stays, with its hooks, permissions and error handling."""

    only: set[str] | None = None  # the students to grade, if not everyone
    gradings: dict[str, Grading]
    gradebook: Gradebook

    def start(self) -> None:
        self.gradings, self.ungraded = {}, list[str]()
        with contextlib.ExitStack() as cleanup:
            try:
                self._open(cleanup)
            except (UsageError, OSError) as error:
                self.log.error("pcakit: %s", error)
                raise NbGraderException(str(error)) from None
            super().start()
        if self.ungraded:
            self.log.warning(
                "No score for: %s. They are flagged in the formgrader, and `nbgrader export` "
                "shows 0 for them until they are marked.",
                ", ".join(self.ungraded),
            )

    def _open(self, cleanup: contextlib.ExitStack) -> None:
        settings, where = Pcakit(parent=self), self.coursedir
        names = [name for name in settings.assignments if self._is_asked_for(name)]
        if not names:
            return
        if settings.confined and (why := confinement.unavailable()):
            raise UsageError(
                f"students' code cannot be confined here: {why}. To run it with all of your "
                "own rights, add `c.Pcakit.confined = False` to nbgrader_config.py"
            )
        course = settings.load(where.root)
        with contextlib.chdir(where.root):  # the gradebook's path may be relative
            self.gradebook = cleanup.enter_context(Gradebook(where.db_url, where.course_id))
        for name in names:
            job = Job(course, name, course_secret(course), settings.confined, (Path(where.root),))
            sandbox = cleanup.enter_context(contextlib.closing(job.open_sandbox()))
            self.gradings[name] = Grading(self, self.gradebook, job, sandbox)

    def _is_asked_for(self, name: str) -> bool:
        wanted = self.coursedir.assignment_id.rstrip("/")
        return fnmatchcase(name, wanted) and bool(self._submissions(name))

    def _submissions(self, name: str) -> list[str]:
        found = glob.glob(self._format_source(name, self.coursedir.student_id))  # noqa: PTH207
        return [folder for folder in found if Path(folder).is_dir()]

    def init_notebooks(self) -> None:
        """Our assignments are graded by content, so a folder needs no notebook of any name."""
        if not self.gradings or glob.has_magic(self.coursedir.assignment_id):
            try:
                super().init_notebooks()
            except NbGraderException:
                if not self.gradings:
                    raise
        for name in self.gradings:
            for folder in self._submissions(name):
                self.assignments[folder] = [str(Path(folder, f"{name}.ipynb"))]

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        if assignment_id not in self.gradings:
            return super().init_destination(assignment_id, student_id)
        if (
            student_id in self.coursedir.student_id_exclude.split(",")
            or (self.only is not None and student_id not in self.only)
            or not fnmatchcase(assignment_id, self.coursedir.notebook_id)
        ):
            return False
        if not self.force and self.gradings[assignment_id].is_current(student_id):
            self.log.info("Skipping %s, whose %s is graded already", student_id, assignment_id)
            return False
        return True

    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        if assignment_id not in self.gradings:
            super().init_assignment(assignment_id, student_id)
        elif not (self.create_student or self.gradebook.db.get(Student, student_id)):
            raise NbGraderException(f"No student with ID '{student_id}' exists in the database")

    def convert_single_notebook(self, notebook_filename: str) -> None:
        names = self.init_single_notebook_resources(notebook_filename)["nbgrader"]
        if names["assignment"] not in self.gradings:
            super().convert_single_notebook(notebook_filename)
        elif self.gradings[names["assignment"]].grade(names["student"]).score is None:
            self.ungraded.append(names["student"])
