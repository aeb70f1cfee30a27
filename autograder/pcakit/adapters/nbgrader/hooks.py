"""Puts our steps into nbgrader's commands. `nbgrader_config.py` calls `install`.

nbgrader has no setting for these. Each step acts only on the assignments that the config lists in
`Pcakit.assignments`, and leaves any other to nbgrader's own code.
"""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.apps import api, autogradeapp, exportapp, generatefeedbackapp
from nbgrader.exchange.default import Exchange, ExchangeCollect, ExchangeReleaseFeedback

from pcakit.adapters.nbgrader.autograde import CourseAutograde
from pcakit.adapters.nbgrader.export import export_without_false_zeros
from pcakit.adapters.nbgrader.feedback import CourseFeedback, release_where_possible
from pcakit.adapters.nbgrader.settings import is_ours


def install() -> None:
    for user in (autogradeapp, api):  # the command, and the formgrader's button
        user.Autograde = CourseAutograde
    for user in (generatefeedbackapp, api):
        user.GenerateFeedback = CourseFeedback
    ExchangeCollect.do_copy = _collect_without_links
    ExchangeReleaseFeedback.copy_files = release_where_possible
    exportapp.ExportApp.start = export_without_false_zeros


def _collect_without_links(collect: ExchangeCollect, src: str, dest: str, log: Any = None) -> None:
    """nbgrader follows links with the instructor's rights, so one could hand in the solutions."""
    if not is_ours(collect, collect.coursedir.assignment_id):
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
