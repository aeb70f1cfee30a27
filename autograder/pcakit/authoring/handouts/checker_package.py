"""The `pcakit` package that students have: it unpacks the real one from pcakit.pyz, and becomes it.

This file is both inside pcakit.pyz and, in a release, at autograder/pcakit/__init__.py.
pytest collects graders only from real files. They go under `__pycache__`, which nbgrader does not
submit and git does not keep.
"""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path


def _unpack(archive: Path) -> Path:
    if os.access(archive.parent, os.W_OK):
        cache = archive.parent / "__pycache__"
    else:
        cache = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, cache, ignore_errors=True)
    course = cache / f"pcakit-{hashlib.sha256(archive.read_bytes()).hexdigest()[:8]}"
    if not course.is_dir():
        cache.mkdir(exist_ok=True)
        # A rename is all or nothing, even if a terminal and a notebook start together.
        with tempfile.TemporaryDirectory(dir=cache) as draft:
            with zipfile.ZipFile(archive) as packed:
                packed.extractall(draft)
            # The hints that were read with an earlier checker stay read.
            for state in sorted(cache.glob("pcakit-*/.pcakit"), key=os.path.getmtime)[-1:]:
                shutil.copytree(state, Path(draft, "course", state.name))
            try:
                Path(draft, "course").rename(course)
            except OSError:
                if not course.is_dir():
                    raise
    return course


_holder = Path(__file__).absolute().parent.parent
if _holder.is_file():
    _unpacked = bundled_course = _unpack(_holder)
else:  # in a release, whose own folder is the course
    _unpacked = _unpack(_holder.parent / "pcakit.pyz")
_engine = _unpacked / "autograder" / "pcakit"
__path__, __file__ = [str(_engine)], str(_engine / "__init__.py")
sys.path.insert(0, str(_engine.parent))  # for the processes that we start
exec(compile(Path(__file__).read_bytes(), __file__, "exec"))
