"""One folder under nbgrader's `submitted`, read as `pcakit grade` reads it."""

import contextlib
import unicodedata
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from pcakit.classroom.entries import open_entries
from pcakit.classroom.handin import Handin
from pcakit.model.errors import Ungradable
from pcakit.model.layout import CHECKER
from pcakit.model.settings import Limits
from pcakit.reading.choosing import is_clutter

_TIMESTAMP = "timestamp.txt"
_RECEIPTS = (_TIMESTAMP, "submission_secret.txt")  # `release_feedback` needs both
_HANDED_OUT = (CHECKER, "README.md", "pytest.ini", "requirements.txt")


class Submission:
    def __init__(self, student: str, folder: Path, limits: Limits) -> None:
        self.student = student
        self.handin = Handin(unicodedata.normalize("NFC", student))
        self.receipts: dict[str, bytes] = {}
        with open_entries(folder, limits) as entries:
            for entry in entries:
                if entry.name in _RECEIPTS:
                    if not entry.refusal:
                        with contextlib.suppress(Ungradable):
                            self.receipts[entry.name] = entry.read()
                elif not (
                    entry.name in _HANDED_OUT or is_clutter(entry.name) or entry.name[-1] == "/"
                ):
                    self.handin.entries[entry.name] = entry
            self.files = self.handin.read(limits)  # those that may hold answers

    @property
    def timestamp(self) -> datetime | None:
        """In UTC with no zone, as nbgrader keeps times. None if it is missing or damaged."""
        try:
            return parse_utc(self.receipts[_TIMESTAMP].decode().strip())
        except (KeyError, ValueError, OverflowError):
            return None
