"""One folder under nbgrader's `submitted`."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from pcakit.config import Limits
from pcakit.layout import CHECKER
from pcakit.reading.choosing import may_hold_answers

_TIMESTAMP = "timestamp.txt"
_RECEIPTS = (_TIMESTAMP, "submission_secret.txt")  # `release_feedback` needs both
_HANDED_OUT = (CHECKER, "README.md", "pytest.ini", "requirements.txt")


@dataclass(frozen=True)
class Submission:
    files: dict[str, bytes]  # those that may hold answers
    attachments: list[str]  # the student's other files, which are never opened
    receipts: dict[str, bytes]

    @property
    def timestamp(self) -> datetime | None:
        """In UTC with no zone, as nbgrader keeps times. None if it is missing or damaged."""
        try:
            return parse_utc(self.receipts[_TIMESTAMP].decode().strip())
        except (KeyError, ValueError, OverflowError):
            return None


def read_submission(folder: Path, limits: Limits) -> Submission:
    files, attachments, receipts = {}, [], {}
    most = int(limits.submission_mb * 2**20) + 1  # one byte past the limit is enough to refuse it
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if may_hold_answers(f"{name}/x.py"))
        for path in (Path(parent, name) for name in sorted(names)):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink() or not path.is_file() or name in _HANDED_OUT:
                continue
            if name in _RECEIPTS:
                receipts[name] = _read(path, most)
            elif may_hold_answers(name):
                files[name] = _read(path, most)
            elif not path.name.startswith("."):
                attachments.append(name)
    return Submission(files, attachments, receipts)


def _read(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(min(most, path.stat().st_size))
