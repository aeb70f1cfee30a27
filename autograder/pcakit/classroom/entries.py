"""The files in a folder or an archive. No name in one becomes a path, and no link is followed."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from pcakit.classroom.store import STORE
from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.settings import Limits
from pcakit.reading.choosing import is_clutter

MAX_ENTRIES = 200_000
_CLASS_TAR_MB = 8000  # once decompressed
_ARCHIVE_ALLOWANCE = 20  # times `submission_mb`: a student's archive may hold their libraries
_IN_MEMORY_BYTES = 2**24
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
# Canvas renames a second "work.tar.gz" to "work.tar-1.gz", and a browser to "work.tar (1).gz".
_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tgz)$|\.tar[-( )\d]*\.(gz|bz2|xz)$")
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "tar": contextlib.nullcontext,
    "tgz": gzip.open,
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
}
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    ValueError,
    OSError,
)


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # its path in the folder or archive, with forward slashes
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # why it is never opened

    def read(self) -> bytes:
        if self.refusal:
            raise Ungradable(self.refusal)
        with _reading(), self.open() as file:
            return file.read(self.size + 1)


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def without_archive_suffix(name: str) -> str:
    return _ARCHIVE.sub("", name)


def is_junk(name: str) -> bool:
    """Like `is_clutter`, but someone with only one name may be enrolled as ". Sukarno"."""
    return is_clutter(re.sub(r"(?<![^/])\.+ ", "", name))


def escapes(name: str) -> bool:
    return name.startswith("/") or name[1:3] == ":/" or ".." in name.split("/")


@contextlib.contextmanager
def open_entries(path: Path, limits: Limits, skip: Path | None = None) -> Iterator[list[Entry]]:
    """Leaves out the folder `skip`, and any that holds the results of an earlier run."""
    with contextlib.ExitStack() as stack:
        try:
            if path.is_dir():
                entries = _listed(_folder_entries(path.resolve(), limits, skip and skip.resolve()))
            elif not path.is_file():
                raise UsageError(f"there is no file or folder {path}")
            elif path.suffix.lower() in (".7z", ".rar"):
                raise UsageError(f"{path} is an archive that pcakit cannot open; unpack it first")
            elif is_archive(path.name):
                file = stack.enter_context(path.open("rb"))
                entries = _members(path.name, file, limits, _CLASS_TAR_MB, stack)
            else:
                entries = [_file_entry(path.name, path.resolve(), limits)]
        except Ungradable as problem:
            raise UsageError(f"{path}: {problem}") from None
        yield entries


def open_archive(entry: Entry, limits: Limits, stack: contextlib.ExitStack) -> list[Entry]:
    """The files in a student's own archive. They can be read until `stack` closes."""
    if entry.refusal:
        raise Ungradable(entry.refusal)
    most_mb = limits.submission_mb * _ARCHIVE_ALLOWANCE
    with _reading(), entry.open() as file:
        copy = _seekable_copy(file, most_mb, stack)
    return _members(entry.name, copy, limits, most_mb, stack)


@contextlib.contextmanager
def _reading(advice: str = "") -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise Ungradable(f"it cannot be read ({cause}){advice}") from None


def _members(
    name: str, file: IO[bytes], limits: Limits, most_mb: float, stack: contextlib.ExitStack
) -> list[Entry]:
    kind = name.rpartition(".")[2].lower()
    with _reading(", so it may not be whole"):
        if kind == "zip":
            return _listed(_zip_entries(stack.enter_context(zipfile.ZipFile(file)), limits))
        # Decompressed once: a compressed stream starts again for each file read out of order.
        with _DECOMPRESSORS[kind](file) as stream:
            plain = _seekable_copy(stream, most_mb, stack)
        return _listed(_tar_entries(stack.enter_context(tarfile.TarFile(fileobj=plain)), limits))


def _seekable_copy(stream: IO[bytes], most_mb: float, stack: contextlib.ExitStack) -> IO[bytes]:
    copy = stack.enter_context(tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES))  # noqa: SIM115
    while chunk := stream.read(2**20):
        copy.write(chunk)
        if copy.tell() > most_mb * 2**20:
            raise Ungradable(f"it unpacks to more than the limit of {most_mb:g} MB")
    copy.seek(0)
    return copy


def _listed(entries: Iterable[Entry]) -> list[Entry]:
    found = list(islice(entries, MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise Ungradable(f"it holds more than the limit of {MAX_ENTRIES} files")
    return sorted(found, key=lambda entry: entry.name)


def _folder_entries(root: Path, limits: Limits, skip: Path | None) -> Iterator[Entry]:
    pending = [(root, "")]
    while pending:
        folder, prefix = pending.pop()
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            if folder == root:
                raise
            yield _entry(prefix, 0, io.BytesIO, f"it cannot be read ({error.strerror})", limits)
            continue
        for child in children:
            path, name = Path(child.path), prefix + child.name
            if not child.is_dir(follow_symlinks=False) or is_junk(child.name):
                yield _file_entry(name, path, limits)
            elif path != skip and not os.access(path / STORE, os.F_OK):
                pending.append((path, f"{name}/"))
        if not children and prefix.count("/") == 1:  # a student who handed in nothing
            yield _entry(prefix, 0, io.BytesIO, "the folder is empty", limits)


def _file_entry(name: str, path: Path, limits: Limits) -> Entry:
    status = path.lstat()
    refusal = "" if stat.S_ISREG(status.st_mode) else "it is a link, or not an ordinary file"
    return _entry(name, status.st_size, lambda: path.open("rb"), refusal, limits)


def _zip_entries(archive: zipfile.ZipFile, limits: Limits) -> Iterator[Entry]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_FLAG:  # Canvas and macOS write UTF-8 without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/").removeprefix("./")
        if name.endswith("/") or not name:
            continue
        refusal = ""
        if stat.S_ISLNK(info.external_attr >> 16):
            refusal = "it is a link"
        elif info.flag_bits & _ENCRYPTED_FLAG:
            refusal = "it is locked with a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "it is compressed in a way whose size cannot be bounded"
        yield _entry(name, info.file_size, partial(archive.open, info), refusal, limits)


def _tar_entries(archive: tarfile.TarFile, limits: Limits) -> Iterator[Entry]:
    def open_member(info: tarfile.TarInfo) -> IO[bytes]:
        return archive.extractfile(info) or io.BytesIO()

    for info in archive:
        if not info.isdir():
            refusal = "" if info.isreg() else "it is a link, or not an ordinary file"
            name = info.name.removeprefix("./")
            yield _entry(name, info.size, partial(open_member, info), refusal, limits)


def _entry(
    name: str, size: int, opener: Callable[[], IO[bytes]], refusal: str, limits: Limits
) -> Entry:
    # A name that is not valid text could be neither stored nor shown.
    name = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    most_mb = limits.submission_mb * (_ARCHIVE_ALLOWANCE if is_archive(name) else 1)
    if escapes(name):
        refusal = "its path leads out of the archive"
    elif not refusal and size > most_mb * 2**20:
        refusal = f"it is larger than the limit of {most_mb:g} MB"
    return Entry(unicodedata.normalize("NFC", name), size, opener, refusal)
