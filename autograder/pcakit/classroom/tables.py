"""Reads a CSV file as a spreadsheet may have saved it."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pcakit.model.errors import UsageError

MAX_MEGABYTES = 100
_TITLE_ROWS = 30


def folded(text: str) -> str:
    """The same for any letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


@dataclass
class Spreadsheet:
    path: Path
    header: list[str]
    rows: list[list[str]]  # each as long as the header, at least
    separator: str
    encoding: str
    line_end: str

    def column(self, *titles: str) -> int | None:
        """Where the first of these titles is."""
        found = [folded(title) for title in self.header]
        return next((found.index(folded(t)) for t in titles if folded(t) in found), None)

    def to_bytes(self) -> bytes:
        """As it came, but in a form that course sites take: the header first, no tabs or UTF-16."""
        text = io.StringIO()
        separator = ";" if self.separator == ";" else ","
        csv.writer(text, delimiter=separator, lineterminator=self.line_end).writerows(
            [self.header, *self.rows]
        )
        return text.getvalue().encode(
            "utf-8" if self.encoding == "utf-8" else "utf-8-sig", "surrogateescape"
        )


def read_table(path: Path, is_header: Callable[[set[str]], bool], wanted: str) -> Spreadsheet:
    """`is_header` is given a row's cells, folded. `wanted` describes such a row."""
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UsageError(f"{path} is larger than the limit of {MAX_MEGABYTES} MB")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook; save it as CSV, the form that course sites take")
    encoding = json.detect_encoding(data)
    try:
        # Bytes that are not UTF-8 pass through unchanged; ids, which we match on, are ASCII.
        text = data.decode(encoding, "surrogateescape")
        for separator in ",;\t|":
            reader = csv.reader(
                io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=False
            )
            for _, header in zip(range(_TITLE_ROWS), reader, strict=False):
                if len(header) > 1 and is_header(set(map(folded, header))):
                    spaced = all(cell.startswith(" ") for cell in header[1:])
                    return _table(path, text, separator, encoding, is_header, spaced=spaced)
    except (csv.Error, UnicodeError) as error:
        raise UsageError(f"{path} cannot be read as CSV: {error}") from None
    raise UsageError(f"{path} has no header row with {wanted}")


def _table(
    path: Path,
    text: str,
    separator: str,
    encoding: str,
    is_header: Callable[[set[str]], bool],
    *,
    spaced: bool,
) -> Spreadsheet:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced)
    rows = [row for row in reader if "".join(row).strip()]
    start = next(
        n for n, row in enumerate(rows) if len(row) > 1 and is_header(set(map(folded, row)))
    )
    header = rows[start]
    body = [row + [""] * (len(header) - len(row)) for row in rows[start + 1 :]]
    return Spreadsheet(path, header, body, separator, encoding, "\r\n" if "\r\n" in text else "\n")
