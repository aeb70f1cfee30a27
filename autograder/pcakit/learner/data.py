"""Makes `data/NAME` readable from a notebook, in a course's folder or alone with the checker."""

import contextlib
import filecmp
import shutil
from pathlib import Path

import pcakit
from pcakit.model.course import find_course
from pcakit.model.layout import files_under

_MARK = "# A copy of the course's data, which a notebook's first cell renews.\n*\n"


def copy_data_here() -> None:
    """In a data/ folder that someone else made, it only adds the files that are missing."""
    course = find_course(getattr(pcakit, "bundled_course", None))
    mark = Path("data/.gitignore")
    with contextlib.suppress(PermissionError):  # a lesson that reads no data still runs
        if not mark.parent.exists():
            mark.parent.mkdir()
            mark.write_text(_MARK)
        ours = mark.is_file() and mark.read_bytes().splitlines() == _MARK.encode().splitlines()
        for path in files_under(course.root, "data"):
            if not path.exists() or (ours and not filecmp.cmp(course.root / path, path)):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(course.root / path, path)
