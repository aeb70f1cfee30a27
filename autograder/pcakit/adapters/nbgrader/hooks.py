"""Puts our steps into nbgrader's commands. `nbgrader_config.py` calls `install`.

nbgrader has no setting for these. Each step acts only on the assignments that the config lists in
`Pcakit.assignments`, and leaves any other to nbgrader's own code.
"""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.apps import api, autogradeapp, generatefeedbackapp
from nbgrader.converters import GenerateFeedback
from nbgrader.exchange.default import Exchange, ExchangeCollect
from nbgrader.utils import temp_attrs

from pcakit.adapters.nbgrader.autograde import CourseAutograde
from pcakit.adapters.nbgrader.settings import Pcakit, folder_of

_MAX_FEEDBACK_COPIES = 20


def install() -> None:
    for user in (autogradeapp, api):  # the command, and the formgrader's button
        user.Autograde = CourseAutograde
    for user in (generatefeedbackapp, api):
        user.GenerateFeedback = CourseFeedback
    ExchangeCollect.do_copy = _collect_without_links


class CourseFeedback(GenerateFeedback):
    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        """A page from before a regrade is out of date, though the submission's time is the same."""
        if assignment_id in Pcakit(parent=self).assignments:
            graded, page = (
                folder_of(self.coursedir, step, assignment_id, student_id) / (assignment_id + kind)
                for step, kind in [("autograded", ".ipynb"), ("feedback", ".html")]
            )
            if page.exists() and graded.exists() and page.stat().st_mtime < graded.stat().st_mtime:
                with temp_attrs(self, force=True):
                    return super().init_destination(assignment_id, student_id)
        return super().init_destination(assignment_id, student_id)

    def write_single_notebook(self, output: str, resources: dict[str, Any]) -> None:
        """`fetch_feedback` asks by the names of the notebooks handed in, so each gets the page."""
        super().write_single_notebook(output, resources)
        assignment, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        if assignment in Pcakit(parent=self).assignments:
            submitted = folder_of(self.coursedir, "submitted", assignment, student)
            names = {notebook.stem for notebook in submitted.glob("*.ipynb")}
            for name in sorted(names)[:_MAX_FEEDBACK_COPIES] if assignment not in names else ():
                super().write_single_notebook(output, resources | {"unique_key": name})


def _collect_without_links(collect: ExchangeCollect, src: str, dest: str, log: Any = None) -> None:
    """nbgrader follows links with the instructor's rights, so one could hand in the solutions."""
    if collect.coursedir.assignment_id not in Pcakit(parent=collect).assignments:
        Exchange.do_copy(collect, src, dest, log)
        return
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, "submission")
        if Path(src).is_symlink():
            plain.mkdir()
        else:
            shutil.copytree(src, plain, symlinks=True, ignore=_not_plain)
        Exchange.do_copy(collect, str(plain), dest, log)


def _not_plain(folder: str, names: list[str]) -> list[str]:
    paths = (Path(folder, name) for name in names)
    return [p.name for p in paths if p.is_symlink() or not (p.is_file() or p.is_dir())]
