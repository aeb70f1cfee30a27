"""Reads a CSV file or a workbook as a person may have saved it, and writes a changed copy."""

import csv
import io
import json
import warnings
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from pcakit.classroom.matching import folded
from pcakit.model.errors import UsageError

MAX_MEGABYTES = 100
_MAX_CELLS = 5_000_000
_TITLE_ROWS = 30
# Bytes that are not UTF-8 are written back unchanged, and shown as Excel on Windows meant them.
_SHOWN = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}

IsHeader = Callable[[set[str]], bool]  # it is given a row's cells, folded
Changes = Mapping[tuple[int, int], str | float]  # by row and column


class Spreadsheet(ABC):
    suffix: str

    def __init__(self, path: Path, lines: list[tuple[int, list[str]]]) -> None:
        """`lines` starts with the header, and gives each row with its number in the file."""
        self.path = path
        self.header = lines[0][1]
        body = [(line, row) for line, row in lines[1:] if "".join(row).strip()]
        self.lines = [line for line, _ in body]
        self.rows = [row + [""] * (len(self.header) - len(row)) for _, row in body]

    def column(self, *titles: str) -> int | None:
        """Where the first of these titles is."""
        found = [folded(title) for title in self.header]
        return next((found.index(folded(t)) for t in titles if folded(t) in found), None)

    @abstractmethod
    def to_bytes(self, changes: Changes, *, decimal_comma: bool = False) -> bytes: ...


class _Csv(Spreadsheet):
    suffix = ".csv"

    def __init__(
        self, path: Path, lines: list[tuple[int, list[str]]], encoding: str, **dialect: Any
    ) -> None:
        super().__init__(path, lines)
        self._raw, self._encoding, self._dialect = [self.header, *self.rows], encoding, dialect
        self.header, *self.rows = (
            [cell if cell.isascii() else cell.translate(_SHOWN) for cell in row]
            for row in self._raw
        )

    def to_bytes(self, changes: Changes, *, decimal_comma: bool = False) -> bytes:
        """As it came, but in a form that course sites take: the header first, no tabs or UTF-16."""
        header, *rows = (list(row) for row in self._raw)
        for (row, column), value in changes.items():
            if not isinstance(value, str):
                value = f"{value:.2f}".replace(".", "," if decimal_comma else ".")
            rows[row][column] = value
        text = io.StringIO()
        csv.writer(text, **self._dialect).writerows([header, *rows])
        encoding = "utf-8" if self._encoding == "utf-8" else "utf-8-sig"
        return text.getvalue().encode(encoding, "surrogateescape")


class _Workbook(Spreadsheet):
    suffix = ".xlsx"

    def __init__(
        self, path: Path, lines: list[tuple[int, list[str]]], data: bytes, tab: str
    ) -> None:
        super().__init__(path, lines)
        self._data, self._tab = data, tab

    def to_bytes(self, changes: Changes, *, decimal_comma: bool = False) -> bytes:
        book, saved = _load(self._data, rich_text=True), io.BytesIO()
        for (row, column), value in changes.items():
            cell = book[self._tab].cell(self.lines[row], column + 1)
            if cell.coordinate in book[self._tab].merged_cells:
                raise UsageError(f"{self.path}: {cell.coordinate} is a merged cell; unmerge it")
            cell.value = value
        book.save(saved)
        return saved.getvalue()


def read_table(path: Path, is_header: IsHeader, wanted: str) -> Spreadsheet:
    """`wanted` describes the header, for someone whose file has none."""
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UsageError(f"{path} is larger than the limit of {MAX_MEGABYTES} MB")
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UsageError(f"{path} is an old or locked workbook; save it as .xlsx or CSV")
    read = _read_workbook if data.startswith(b"PK\x03\x04") else _read_csv
    if table := read(path, data, is_header):
        return table
    raise UsageError(f"{path} has no header row with {wanted}")


def read_pairs(
    path: Path, first: Sequence[str], second: Sequence[str], wanted: str
) -> list[tuple[int, str, str]]:
    """Each row's line and its cells in two columns, of which each may have any of its titles."""

    def is_header(cells: set[str]) -> bool:
        return all(cells & set(map(folded, titles)) for titles in (first, second))

    table = read_table(path, is_header, wanted)
    left, right = table.column(*first) or 0, table.column(*second) or 0
    return [
        (line, row[left].strip(), row[right].strip())
        for line, row in zip(table.lines, table.rows, strict=True)
    ]


def _header_row(rows: Iterable[list[str]], is_header: IsHeader) -> tuple[int, list[str]] | None:
    first = enumerate(islice(rows, _TITLE_ROWS))
    return next(((n, r) for n, r in first if len(r) > 1 and is_header(set(map(folded, r)))), None)


def _read_csv(path: Path, data: bytes, is_header: IsHeader) -> Spreadsheet | None:
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding, "surrogateescape")
        for separator in ",;\t|":
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
            if found := _header_row(reader, is_header):
                start, header = found
                reader = csv.reader(
                    io.StringIO(text, newline=""),
                    delimiter=separator,
                    skipinitialspace=all(cell.startswith(" ") for cell in header[1:]),
                )
                return _Csv(
                    path,
                    [(reader.line_num, row) for row in reader][start:],
                    encoding,
                    delimiter=";" if separator == ";" else ",",
                    lineterminator="\r\n" if "\r\n" in text else "\n",
                )
    except (csv.Error, UnicodeError) as error:
        raise UsageError(f"{path} cannot be read as CSV: {error}") from None
    return None


def _read_workbook(path: Path, data: bytes, is_header: IsHeader) -> Spreadsheet | None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_MEGABYTES * 2**20:
                raise ValueError(f"it unpacks to more than the limit of {MAX_MEGABYTES} MB")
        typed, computed = _load(data), _load(data, data_only=True)
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise UsageError(
            f"{path} cannot be read as a workbook ({error}); save it as .xlsx or CSV"
        ) from None
    tables = []
    for tab in typed.worksheets:
        if tab.max_row * tab.max_column > _MAX_CELLS:
            raise UsageError(f"{path}: {tab.title} has more than the limit of {_MAX_CELLS} cells")
        rows = [
            [_text(cell, computed[tab.title][cell.coordinate].value) for cell in row]
            for row in tab.iter_rows(min_row=1, min_col=1)
        ]
        if found := _header_row(rows, is_header):
            tables.append((tab.title, list(enumerate(rows, 1))[found[0] :]))
    if len(tables) > 1:
        tabs = ", ".join(title for title, _ in tables)
        raise UsageError(f"{path} has such a table on several tabs ({tabs}); keep one")
    return next((_Workbook(path, lines, data, title) for title, lines in tables), None)


def _load(data: bytes, **options: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about Excel's extensions, and styles
        return openpyxl.load_workbook(io.BytesIO(data), **options)


def _text(cell: Any, computed: object) -> str:
    """A formula that was never computed is still not an empty cell."""
    value = cell.value if computed is None else computed
    if isinstance(value, datetime) and "h" not in cell.number_format.lower():
        midnight = value.time() == datetime.min.time()
        return str(value.date() if midnight else value)
    return "" if value is None else str(value)
