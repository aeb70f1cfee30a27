"""`nbgrader export`, which by itself writes 0 for work that nobody has graded."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook, SubmittedAssignment
from nbgrader.apps.exportapp import ExportApp
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import CsvExportPlugin, ExportPlugin

from pcakit.adapters.nbgrader.gradebook import is_unmarked, open_gradebook
from pcakit.adapters.nbgrader.memory import recall
from pcakit.adapters.nbgrader.regrading import update_marks
from pcakit.adapters.nbgrader.settings import Pcakit, in_one_line, is_ours, notebook_of, students_at
from pcakit.model.errors import UsageError
from pcakit.reading.lesson import WRITTEN

Row = tuple[str, str]  # an assignment and a student


def export_without_false_zeros(app: ExportApp) -> None:
    super(ExportApp, app).start()
    app.init_plugin()
    try:
        with in_one_line(app.log):
            _export(app, app.plugin_inst)
    except NbGraderException:
        app.exit(1)


def _export(app: ExportApp, exporter: ExportPlugin) -> None:
    here = Path.cwd()
    names, students = set(map(str, exporter.assignment)), set(map(str, exporter.student))
    update_marks(app, names, students)
    with open_gradebook(app.coursedir) as book:
        unscored, partial = list[Row](), list[Row]()
        for row, submission in _submissions(app, book, names, students):
            if submission is None or _has_no_score(app.coursedir, submission):
                unscored.append(row)
            elif submission.needs_manual_grade:
                partial.append(row)
        if unscored and type(exporter) is not CsvExportPlugin:
            raise UsageError(
                f"{type(exporter).__name__} would give 0 to work that has no score: "
                f"{_listed(unscored)}. Autograde or mark it first"
            )
        with contextlib.chdir(here):  # an open gradebook works from the root
            exporter.export(book)
    if type(exporter) is CsvExportPlugin and (path := Path(exporter.to or "grades.csv")).is_file():
        _correct_scores(path, Pcakit(parent=app).assignments, set(unscored))
    if unscored:
        app.log.warning("No score yet, so their cells are left empty: %s", _listed(unscored))
    if partial:
        app.log.warning("Not final, as a marker has yet to look at a part: %s", _listed(partial))


def _submissions(
    app: ExportApp, book: Gradebook, names: set[str], students: set[str]
) -> Iterator[tuple[Row, SubmittedAssignment | None]]:
    """All that was handed in for the rows to export, whether or not the gradebook has it."""
    for assignment in book.assignments:
        name = assignment.name
        if is_ours(app, name) and (not names or name in names):
            known = {submission.student_id: submission for submission in assignment.submissions}
            for student in sorted({*known, *students_at(app.coursedir, "submitted", name)}):
                if not students or student in students:
                    yield (name, student), known.get(student)


def _has_no_score(where: CourseDirectory, submission: SubmittedAssignment) -> bool:
    """An unmarked written answer alone leaves the points so far, unless those are 0."""
    grades = [grade for notebook in submission.notebooks for grade in notebook.grades]
    unmarked = [grade.name for grade in grades if is_unmarked(grade)]
    if submission.score:
        return not all(name.startswith(WRITTEN) for name in unmarked)
    if unmarked or not grades:
        return True
    # In nbgrader's own kernel every test cell raises, and those zeros are no mark.
    autograded = notebook_of(where, "autograded", submission.name, submission.student_id)
    by_kernel = autograded.exists() and not recall(autograded)
    return by_kernel and all(grade.manual_score is None for grade in grades)


def _correct_scores(path: Path, ours: list[str], unscored: set[Row]) -> None:
    """Empties the cells of work with no score, and rounds away the likes of 51.540000000000006.

    nbgrader quotes nothing, so a name may hold commas: the scores are counted from the end.
    """
    lines = []
    for line in path.read_text().split("\n"):
        cells = line.split(",")
        if len(cells) > 10 and cells[0] in ours:
            scores = [str(round(float(cell), 6)) for cell in cells[-4:-1]]  # raw, penalty, final
            cells[-4:-1] = ["", "", ""] if (cells[0], cells[3]) in unscored else scores
        lines.append(",".join(cells))
    path.write_text("\n".join(lines))


def _listed(rows: list[Row]) -> str:
    more = f" and {len(rows) - 20} more" if len(rows) > 20 else ""
    return ", ".join(f"{student} ({name})" for name, student in rows[:20]) + more
