"""A course's files as pcakit supplied them, which tell its owner's edits from ours."""

import io
import lzma
import tarfile
from pathlib import Path

from pcakit import __version__
from pcakit.learner.updating.bundle import Files
from pcakit.model.course import ENGINE
from pcakit.model.errors import UsageError
from pcakit.model.layout import (
    CONFIG_FILE,
    FIRST_ORIGINALS,
    ORIGINALS,
    VERSION_FILE,
    course_files,
)
from pcakit.model.versions import FIRST_VERSION, version_of


def supplied_course() -> Path:
    """The course that this version of pcakit came with."""
    packaged = ENGINE / "packaged_course"
    return packaged if packaged.is_dir() else ENGINE.parent.parent


def read_course(root: Path) -> Files:
    return {path: (root / path).read_bytes() for path in course_files(root)}


def supplied_files() -> Files:
    if not (supplied_course() / CONFIG_FILE).is_file():
        raise UsageError("this copy of pcakit came without its course; install pcakit again")
    return read_course(supplied_course())


def first_originals() -> Files:
    path = supplied_course() / FIRST_ORIGINALS
    return _unpack(path) if path.exists() else {}


def originals_of(root: Path) -> Files:
    """Empty if nothing records them, and then every file that differs counts as edited."""
    if (root / ORIGINALS).exists():
        return _unpack(root / ORIGINALS)
    known = {FIRST_VERSION: first_originals, __version__: supplied_files}
    return known.get(version_of(root), dict)()


def record(originals: Files) -> Files:
    """The files by which a course remembers where it came from."""
    return {Path(ORIGINALS): pack(originals), Path(VERSION_FILE): f"{__version__}\n".encode()}


def pack(files: Files) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path, content in sorted(files.items()):
            member = tarfile.TarInfo(path.as_posix())
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return lzma.compress(buffer.getvalue(), preset=1)


def _unpack(path: Path) -> Files:
    try:
        with tarfile.open(fileobj=io.BytesIO(lzma.decompress(path.read_bytes()))) as archive:
            opened = ((member.name, archive.extractfile(member)) for member in archive)
            return {Path(name): file.read() for name, file in opened if file}
    except (lzma.LZMAError, tarfile.TarError):
        raise UsageError(f"{path} is damaged; restore it from a copy, or delete it") from None
