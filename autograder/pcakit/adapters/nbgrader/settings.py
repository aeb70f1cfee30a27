"""Our part of `nbgrader_config.py`, and the folders that the rest of it describes."""

import contextlib
import glob
import logging
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from nbgrader.converters import NbGraderException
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


def is_ours(app: Configurable, assignment: str) -> bool:
    return assignment in Pcakit(parent=app).assignments


def folder_of(coursedir: CourseDirectory, step: str, assignment: str, student: str = ".") -> Path:
    """Where nbgrader keeps an assignment at a step, such as "source" or "submitted"."""
    return Path(coursedir.format_path(getattr(coursedir, f"{step}_directory"), student, assignment))


def notebook_of(coursedir: CourseDirectory, step: str, assignment: str, student: str = ".") -> Path:
    """Each of our assignments has one notebook, of its own name."""
    return folder_of(coursedir, step, assignment, student) / f"{assignment}.ipynb"


def students_at(coursedir: CourseDirectory, step: str, assignment: str) -> list[str]:
    """Those who have a folder at this step, within nbgrader's filters on students."""
    # The layout is a setting, so a mark that no name can hold shows where the student's id goes.
    before, _, after = str(folder_of(coursedir, step, assignment, "\0")).partition("\0")
    folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
    found = {f.removeprefix(before).removesuffix(after) for f in folders if Path(f).is_dir()}
    wanted = coursedir.student_id or "*"
    chosen = (name for name in found if name == wanted or fnmatchcase(name, wanted))
    return sorted(set(chosen) - set(coursedir.student_id_exclude.split(",")))


def require_plain_path(root: Path) -> None:
    if not fnmatchcase(str(root), str(root)):
        raise UsageError(
            f"nbgrader takes the square brackets in {root} for a pattern, and finds no files "
            "there; use a folder without them"
        )


@contextlib.contextmanager
def in_one_line(log: logging.Logger) -> Iterator[None]:
    """Ends an nbgrader command with a message, where it would end with a traceback."""
    try:
        yield
    except (UsageError, OSError) as error:
        log.error("pcakit: %s", error)
        raise NbGraderException(str(error)) from None
