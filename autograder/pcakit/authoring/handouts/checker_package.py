"""The `pcakit` package of the one-file checker: it unpacks the real one, and stands for it.

pytest collects graders only from real files. They go under `__pycache__`, which nbgrader does not
submit and git does not keep.
"""

import hashlib
import sys
import tempfile
import zipfile
from pathlib import Path


def _unpack(archive: Path) -> Path:
    version = hashlib.sha256(archive.read_bytes()).hexdigest()[:8]
    course = archive.parent / "__pycache__" / f"pcakit-{version}"
    if not course.is_dir():
        course.parent.mkdir(exist_ok=True)
        # A rename is all or nothing, even if a terminal and a notebook start together.
        with tempfile.TemporaryDirectory(dir=course.parent) as draft:
            with zipfile.ZipFile(archive) as packed:
                packed.extractall(draft)
            try:
                Path(draft, "course").rename(course)
            except OSError:
                if not course.is_dir():
                    raise
    return course


bundled_course = _unpack(Path(__file__).parent.parent.absolute())
__path__ = [str(bundled_course / "autograder" / "pcakit")]
sys.path.insert(0, str(bundled_course / "autograder"))  # for the processes that we start
