"""Our part of `nbgrader_config.py`."""

from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets import Bool, List, Unicode
from traitlets.config import Configurable

from pcakit.model.course import ENGINE, Course, load_course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CONFIG_FILE


class Pcakit(Configurable):
    course = Unicode(
        help="The course's folder, from nbgrader's root. Empty for the one in the package."
    ).tag(config=True)
    assignments = List(Unicode(), help="The assignments that pcakit grades.").tag(config=True)
    confined = Bool(
        True, help="False lets students' code read and change whatever the instructor can."
    ).tag(config=True)

    def load(self, root: str) -> Course:
        folder = Path(root, self.course) if self.course else ENGINE / "packaged_course"
        if not (folder / CONFIG_FILE).is_file():
            raise UsageError(
                f"the course is no longer in {folder}; from its folder, run `pcakit nbgrader` again"
            )
        return load_course(folder)


def folder_of(coursedir: CourseDirectory, step: str, assignment: str, student: str = ".") -> Path:
    """Where nbgrader keeps an assignment at a step, such as "source" or "submitted"."""
    return Path(coursedir.format_path(getattr(coursedir, f"{step}_directory"), student, assignment))
