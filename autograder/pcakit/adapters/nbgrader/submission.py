"""One folder under nbgrader's `submitted`, read as `pcakit grade` reads it."""

import contextlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from pcakit.classroom.entries import open_entries
from pcakit.classroom.handin import Handin
from pcakit.classroom.store import digest
from pcakit.model.errors import Ungradable
from pcakit.model.settings import Limits

TIMESTAMP = "timestamp.txt"
RECEIPTS = (TIMESTAMP, "submission_secret.txt")  # `release_feedback` needs both


class Submission:
    def __init__(
        self, student: str, folder: Path, limits: Limits, handed_out: Mapping[str, int]
    ) -> None:
        """`handed_out` has the size of each document that came with the notebook."""
        self.student, self.limits = student, limits
        self.handin = Handin(student)
        self.receipts: dict[str, bytes] = {}
        with open_entries(folder, limits) as entries:
            for entry in entries:
                if entry.name in RECEIPTS:
                    if not entry.refusal:
                        with contextlib.suppress(Ungradable):
                            self.receipts[entry.name] = entry.read()
                elif handed_out.get(entry.name) != entry.size and entry.name[-1] != "/":
                    self.handin.entries[entry.name] = entry
            self.files = self.handin.read(limits)  # those that may hold answers
        # The rest, such as a PDF, each with its size.
        self.unread = dict(sorted(self.handin.unread.items()))
        self.digest = digest(self.unread, files=self.files)

    @property
    def timestamp(self) -> datetime | None:
        """In UTC with no zone, as nbgrader keeps times. None if it is missing or damaged."""
        try:
            return parse_utc(self.receipts[TIMESTAMP].decode().strip())
        except (KeyError, ValueError, OverflowError):
            return None
