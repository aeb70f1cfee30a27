"""`generate_feedback` and `release_feedback`, for our assignments."""

import re
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbgrader.api import Grade
from nbgrader.converters import GenerateFeedback
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.preprocessors import GetGrades
from nbgrader.utils import temp_attrs
from traitlets import Bool

from pcakit.adapters.nbgrader.gradebook import is_unmarked, open_gradebook
from pcakit.adapters.nbgrader.regrading import update_marks
from pcakit.adapters.nbgrader.review import is_review
from pcakit.adapters.nbgrader.settings import folder_of, in_one_line, is_ours, students_at
from pcakit.adapters.nbgrader.submission import RECEIPTS
from pcakit.reading.lesson import WRITTEN

_MAX_COPIES = 20
_HEADLINE_SCORE = re.compile(r"\(Score: [^)<]*\)(?=</h4>)")
_release_all = ExchangeReleaseFeedback.copy_files


class AgreeWithMarks(Preprocessor):
    """The autograded notebook was written before any marker saw it; this brings it up to date."""

    enabled = Bool(True)
    parent: Any  # the exporter, whose own parent is the converter

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        names = resources["nbgrader"]
        if not is_ours(self, names["assignment"]) or not is_review(nb):
            return nb, resources
        with open_gradebook(self.parent.parent.coursedir) as book:
            grades = book.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            ).grades
            unmarked = {grade.name for grade in grades if is_unmarked(grade)}
            by_hand = {grade.name: grade for grade in grades if grade.manual_score is not None}
            for cell in nb.cells:
                marking = cell.metadata.get("nbgrader", {})
                if marking.get("grade_id") in unmarked:
                    marking["grade"] = False  # or the page would show a 0 beside it
                elif (grade := by_hand.get(marking.get("grade_id"))) and cell.get("outputs"):
                    _show_markers_points(cell.outputs[0].data, grade)
        names["score"] = max(names["score"], 0)  # as `nbgrader export` has it
        names["has_score"] = all(name.startswith(WRITTEN) for name in unmarked)
        heading = f"Your mark: {round(names['score'], 2):g} of {names['max_score']:g} points"
        if not names["has_score"]:
            heading = "No mark yet. This is not a zero: a marker needs to look at it."
        elif unmarked:
            heading += ", with the written answer still to be marked"
        summary = nb.cells[0]
        summary.source = f"<h3>{heading}</h3>\n" + summary.source.partition("\n")[2]
        return nb, resources


def _show_markers_points(output: dict[str, str], grade: Grade) -> None:
    verdict = "" if grade.auto_score is None else output["text/html"]
    after = ", in place of the autograder's score below" if verdict else ""
    mark = f"<p><b>A marker gave this {grade.score:g} points{after}.</b></p>"
    output["text/html"] = mark + verdict


class CourseFeedback(GenerateFeedback):
    def start(self) -> None:
        with in_one_line(self.log):  # this also reports a locked gradebook before a page is removed
            update_marks(self, [self.coursedir.assignment_id.rstrip("/")])
        steps = [*self.preprocessors]
        steps.insert(
            steps.index(GetGrades) + 1 if GetGrades in steps else len(steps), AgreeWithMarks
        )
        with temp_attrs(self, preprocessors=steps):
            super().start()

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        """A regrade or a marker may have outdated a page, though the submission is the same."""
        with temp_attrs(self, force=self.force or is_ours(self, assignment_id)):
            return super().init_destination(assignment_id, student_id)

    def write_single_notebook(self, output: str, resources: dict[str, Any]) -> None:
        """`fetch_feedback` asks by the names of the notebooks handed in, so each gets the page."""
        if not resources["nbgrader"].get("has_score", True):
            output = _HEADLINE_SCORE.sub("(no mark yet)", output, count=1)
        super().write_single_notebook(output, resources)
        assignment, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        submitted = folder_of(self.coursedir, "submitted", assignment, student)
        names = sorted(notebook.stem for notebook in submitted.glob("*.ipynb"))
        if is_ours(self, assignment) and assignment not in names:
            for name in names[:_MAX_COPIES]:
                super().write_single_notebook(output, resources | {"unique_key": name})


def release_where_possible(release: ExchangeReleaseFeedback) -> None:
    """Names each page that its student cannot fetch, and releases the others."""
    where = release.coursedir
    name, left_out = where.assignment_id, [where.student_id_exclude]
    for student in students_at(where, "feedback", name) if is_ours(release, name) else ():
        pages = folder_of(where, "feedback", name, student)
        if not all((pages / receipt).is_file() for receipt in RECEIPTS):
            why = "the work did not come through the exchange"
            left_out.append(student)
        elif not any(folder_of(where, "submitted", name, student).glob("*.ipynb")):
            why = "nbgrader returns feedback only for a notebook"
        else:
            continue
        page = pages / f"{name}.html"
        release.log.warning("%s cannot fetch feedback, as %s. Send them %s", student, why, page)
    with temp_attrs(where, student_id_exclude=",".join(filter(None, left_out))):
        _release_all(release)
