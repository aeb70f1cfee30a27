"""Puts a course into an nbgrader course root, new or in use."""

import contextlib
import logging
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application

from pcakit.adapters.nbgrader.due_dates import settle_due_date
from pcakit.adapters.nbgrader.gradebook import Marksheet, open_gradebook
from pcakit.adapters.nbgrader.regrading import regrade
from pcakit.adapters.nbgrader.settings import folder_of, require_plain_path
from pcakit.adapters.nbgrader.source import source_notebook, written_cells
from pcakit.authoring.copying import require_folder, write_generated
from pcakit.authoring.releasing import Release, refuse_inside_sources
from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER

CONFIG = "nbgrader_config.py"
_NEW_CONFIG = """\
from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
"""
_BLOCK = """\
# BEGIN pcakit: `pcakit nbgrader` rewrites these lines, and no others.
c.Pcakit.course = {course!a}
c.Pcakit.assignments = {assignments!a}
try:
    import pcakit.adapters.nbgrader.hooks
except ImportError as error:  # the rest of this file must still count
    __import__("warnings").warn(f"pcakit's assignments cannot be graded: {{error}}", stacklevel=1)
else:
    pcakit.adapters.nbgrader.hooks.install()
# END pcakit
"""
_OLD_BLOCK = re.compile(rb"^# BEGIN pcakit\b.*?^# END pcakit\b[^\n]*\n?", re.MULTILINE | re.DOTALL)


def join(course: Course, folder: Path) -> list[str]:
    """Returns remarks for the instructor."""
    require_folder(folder)
    refuse_inside_sources(course, folder)
    if (folder / CHECKER).exists():
        raise UsageError(f"{folder} is for students, and must hold no solution; choose another")
    folder = folder.resolve()
    app = _load(folder)
    root = Path(app.coursedir.root)
    require_plain_path(root)
    files = {}
    for name in course.config.assignments:
        source = folder_of(app.coursedir, "source", name)
        for other in source.glob("*.ipynb"):
            if other.stem != name:
                raise UsageError(f"{other} is no part of our {name}; move it or rename its folder")
        made = {Path(f"{name}.ipynb"): source_notebook(course, name, app.coursedir)}
        for path, content in (made | Release(course, [name]).beside_notebook(name)).items():
            files[Path(os.path.relpath(source / path, root))] = content
    write_generated(root, files)
    _write_config(course, folder, app)
    app = _load(folder)
    remarks = _update_gradebook(course, app)
    if not _reaches_students(app.coursedir):
        remarks.append(
            f"CourseDirectory.include or ignore keeps {CHECKER} from students: allow it."
        )
    return remarks


def _load(folder: Path) -> NbGrader:
    """nbgrader's settings, as a command run in `folder` has them."""
    app = NbGrader(log_level=logging.ERROR, raise_config_file_errors=True)
    app.log.setLevel(logging.ERROR)
    places = [str(folder), *jupyter_config_path()]
    read = partial(Application.load_config_file, app, "nbgrader_config")  # NbGrader's hides errors
    try:
        with contextlib.chdir(folder if folder.exists() else "."), _importing_from(folder):
            read(places)
            said = app.config.CourseDirectory.get("root", folder)
            root = Path(said).resolve() if (folder / CONFIG).exists() else folder
            if root != folder:
                read(str(root))
            elif Path(said).resolve() != folder:  # those settings are another course's
                app.config.pop("CourseDirectory")
    except Exception as error:
        raise UsageError(f"{CONFIG} cannot be loaded: {type(error).__name__}: {error}") from None
    app.config.CourseDirectory.root = str(root)
    app.coursedir = CourseDirectory(parent=app)
    return app


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """nbgrader lets a config import the course's own plug-ins."""
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


def _write_config(course: Course, folder: Path, app: NbGrader) -> None:
    path, root = folder / CONFIG, Path(app.coursedir.root)
    if path.exists():
        text = path.read_bytes()
    else:
        text = _NEW_CONFIG.encode()
        if not app.coursedir.course_id:
            name = re.sub(r"[^\w-]", "_", folder.name)
            text += f"c.CourseDirectory.course_id = {name!a}\n".encode()
    # Where one folder holds the other, the two can be moved together.
    together = root.is_relative_to(course.root) or course.root.is_relative_to(root)
    place = os.path.relpath(course.root, root) if together else str(course.root)
    block = _BLOCK.format(
        course="" if course.packaged else place, assignments=list(course.config.assignments)
    ).encode()
    text, replaced = _OLD_BLOCK.subn(lambda _: block, text)
    path.write_bytes(text if replaced else text + b"\n\n" + block)


def _update_gradebook(course: Course, app: NbGrader) -> list[str]:
    # To make a gradebook, nbgrader runs `alembic`, which is installed beside it.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    root, remarks, graded = Path(app.coursedir.root), [], {}
    with open_gradebook(app.coursedir) as book:
        for name, settings in course.config.assignments.items():
            assignment = book.update_or_create_assignment(name)
            if assignment.notebooks:
                written = written_cells(app.coursedir, name)
                remarks += Marksheet(book, root, name, settings, written).remarks
            else:
                remarks += settle_due_date(book, root, name, settings.deadline)[1]
            graded[name] = {submission.student_id for submission in assignment.submissions}
    return remarks + [_regrade(app, name, graded[name]) for name in graded if graded[name]]


def _regrade(app: NbGrader, assignment: str, students: set[str]) -> str:
    """Marks that were given under other points or another deadline must not linger."""
    try:
        with _importing_from(Path(app.coursedir.root)):
            regrade(app, assignment, students)
    except NbGraderException:
        return f"The marks for {assignment} could not be updated: run `nbgrader autograde`."
    return f"The marks for {assignment} are up to date with course_config.py."


def _reaches_students(coursedir: CourseDirectory) -> bool:
    included = any(fnmatch(CHECKER, pattern) for pattern in coursedir.include or ["*"])
    return included and not any(fnmatch(CHECKER, pattern) for pattern in coursedir.ignore)
