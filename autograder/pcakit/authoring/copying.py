"""Writes a set of files into a folder, without overwriting anyone's work."""

import contextlib
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from pcakit.authoring import originals
from pcakit.model.course import Course
from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.files import remove
from pcakit.model.layout import ORIGINALS
from pcakit.model.settings import Limits
from pcakit.reading.cells import read_cells

MANIFEST = ".pcakit-files.json"  # what we last wrote in a folder
PYTEST_INI = b"""\
[pytest]
testpaths = autograder/public
addopts = --import-mode=importlib
"""


def write_new(folder: Path, files: Mapping[Path, bytes]) -> None:
    """Writes nothing at all if any of the files is already there with other content."""
    require_folder(folder)
    for path, content in files.items():
        if (folder / path).exists() and (folder / path).read_bytes() != content:
            raise UsageError(f"{folder / path} already exists and differs; choose a new folder")
    _write(folder, files)


def write_generated(folder: Path, files: Mapping[Path, bytes]) -> None:
    """Writes files that a later run may replace, for as long as nobody has edited them.

    An edited file is kept while we have nothing new for it; after that, nothing at all is written.
    The unedited files of an earlier run that are no longer wanted are removed.
    """
    require_folder(folder)
    before = read_manifest(folder / MANIFEST)
    after = {path: _digest(path, content) for path, content in files.items()}
    found = {
        path: _digest(path, (folder / path).read_bytes())
        for path in before | after
        if (folder / path).exists()
    }
    edited = [p for p in after if p in found and found[p] not in (before.get(p), after[p])]
    for path in edited:
        if before.get(path) != after[path]:
            raise UsageError(
                f"{folder / path} holds someone's own work; move it elsewhere, then run this again"
            )
    _write(folder, {path: content for path, content in files.items() if path not in edited})
    for path in before.keys() - after.keys():
        if found.get(path) == before[path]:
            remove(folder / path)
    listing = {path.as_posix(): digest for path, digest in sorted(after.items())}
    (folder / MANIFEST).write_text(json.dumps(listing, indent=1) + "\n")


def require_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, not a folder")


def read_manifest(path: Path) -> dict[Path, str]:
    try:
        return {Path(name): digest for name, digest in json.loads(path.read_bytes()).items()}
    except (FileNotFoundError, ValueError):
        return {}  # so every file that differs counts as someone's work


def _digest(path: Path, content: bytes) -> str:
    if path.suffix == ".ipynb":  # running a notebook and saving it is no edit
        with contextlib.suppress(Ungradable):
            content = repr(read_cells(path.name, content, Limits())).encode()
    return hashlib.sha256(content).hexdigest()


def _write(folder: Path, files: Mapping[Path, bytes]) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def copy_course(course: Course, folder: Path) -> None:
    files = originals.read_course(course.root)
    if course.root == originals.supplied_course():
        files |= originals.record(files)
    elif (course.root / "solutions").is_dir() and (known := originals.originals_of(course.root)):
        files[Path(ORIGINALS)] = originals.pack(known)  # so its owner's edits still count as edits
    write_new(folder, files | {Path("pytest.ini"): PYTEST_INI})
