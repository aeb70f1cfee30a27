"""The files in a folder or a zip. Nothing is ever unpacked to disk, and no link is followed."""

import contextlib
import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from pcakit.model.errors import Ungradable, UsageError
from pcakit.model.settings import Limits
from pcakit.reading.choosing import is_clutter

MAX_ENTRIES = 200_000
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # its path in the folder or zip, with forward slashes
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # why it is never opened

    def read(self) -> bytes:
        try:
            with self.open() as file:
                return file.read(self.size + 1)
        except ZIP_ERRORS as error:
            raise Ungradable(
                f"it cannot be read ({getattr(error, 'strerror', None) or error})"
            ) from None


@contextlib.contextmanager
def open_entries(path: Path, limits: Limits, skip: Path | None = None) -> Iterator[list[Entry]]:
    """`skip` is a folder to leave out, such as the one that results go to."""
    if path.is_dir():
        yield _capped(path, _folder_entries(path.resolve(), limits, skip and skip.resolve()))
    elif not path.is_file():
        raise UsageError(f"there is no file or folder {path}")
    elif path.suffix.lower() != ".zip":
        yield [_file_entry(path.name, path.resolve(), limits)]
    else:
        try:
            archive = zipfile.ZipFile(path)
        except ZIP_ERRORS:
            raise UsageError(f"{path} is not a whole zip file; download it again") from None
        with archive:
            yield _capped(path, zip_entries(archive, limits))


def _capped(path: Path, entries: Iterator[Entry]) -> list[Entry]:
    found = [entry for entry, _ in zip(entries, range(MAX_ENTRIES + 1), strict=False)]
    if len(found) > MAX_ENTRIES:
        raise UsageError(f"{path} holds more than the limit of {MAX_ENTRIES} files")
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
            yield Entry(prefix, 0, io.BytesIO, f"it cannot be read ({error.strerror})")
            continue
        for child in children:
            path, name = Path(child.path), prefix + child.name
            if not child.is_dir(follow_symlinks=False) or is_clutter(child.name):
                yield _file_entry(name, path, limits)
            elif path != skip:
                pending.append((path, f"{name}/"))
        if not children and prefix.count("/") == 1:  # a student who handed in nothing
            yield Entry(prefix, 0, io.BytesIO, "the folder is empty")


def _file_entry(name: str, path: Path, limits: Limits) -> Entry:
    status = path.lstat()
    refusal = "" if stat.S_ISREG(status.st_mode) else "it is a link, or not an ordinary file"
    # A name that is not valid text could be neither stored nor shown.
    name = os.fsencode(name).decode(errors="backslashreplace")
    return _entry(name, status.st_size, lambda: path.open("rb"), refusal, limits)


def zip_entries(archive: zipfile.ZipFile, limits: Limits) -> Iterator[Entry]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_FLAG:  # Canvas and macOS write UTF-8 without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/").removeprefix("./")
        if name.endswith("/") or not name:
            continue
        refusal = ""
        if escapes(name):
            refusal = "its path leads out of the zip"
        elif stat.S_ISLNK(info.external_attr >> 16):
            refusal = "it is a link"
        elif info.flag_bits & _ENCRYPTED_FLAG:
            refusal = "it is locked with a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "it is compressed in a way whose size cannot be bounded"
        yield _entry(name, info.file_size, partial(archive.open, info), refusal, limits)


def escapes(name: str) -> bool:
    return name.startswith("/") or name[1:3] == ":/" or ".." in name.split("/")


def _entry(
    name: str, size: int, opener: Callable[[], IO[bytes]], refusal: str, limits: Limits
) -> Entry:
    if not refusal and size > limits.submission_mb * 2**20:
        refusal = f"it is larger than the limit of {limits.submission_mb:g} MB"
    return Entry(unicodedata.normalize("NFC", name), size, opener, refusal)
