"""A file's bytes as cells of text. A script is one cell."""

import codecs
import io
import json
import re
import tokenize
from dataclasses import dataclass
from typing import Any

from pcakit.model.errors import Ungradable
from pcakit.model.settings import Limits

MAX_CANDIDATES = 50  # files opened for one student
MAX_CELLS = 5000
UNREADABLE_TEXT = "Python cannot read its text encoding; save it as UTF-8"
_NOTEBOOK_START = re.compile(rb'\s*\{\s*"')
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)")
_PYTHON_CELL_MAGICS = {"time", "timeit", "capture", "prun", "python", "python3"}
# Colab's "Download .py" comments out the whole of a cell that starts with such a magic.
_COLAB_TIMED_CELL = re.compile(r"^# %%(?:time|timeit|capture|prun)\b.*\n(?:#.*\n?)*", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    number: int | None  # counting every cell of a notebook from 1; None for a script
    source: str
    kind: str = "code"  # or why Python never sees it: "Markdown", "raw", "%%bash"

    def locate(self, line: int) -> tuple[str, str]:
        """Where a line is, in words, and what it says."""
        lines = self.source.split("\n")
        place = f"line {line}" if self.number is None else f"cell {self.number}, line {line}"
        return place, lines[line - 1].strip() if 0 < line <= len(lines) else ""


def read_cells(name: str, data: bytes, limits: Limits) -> list[Cell]:
    if len(data) > limits.submission_mb * 2**20:
        raise Ungradable(f"the file is larger than the limit of {limits.submission_mb:g} MB")
    text = data.removeprefix(codecs.BOM_UTF8)
    if not text or text.isspace():
        raise Ungradable("the file is empty")
    # Content decides, since browsers and course sites rename files.
    looks_like_json = _NOTEBOOK_START.match(text) or text[:1] == b"{"
    if looks_like_json or (name.lower().endswith(".ipynb") and b"def " not in text):
        cells = _notebook_cells(data)
    else:
        cells = [Cell(None, _script_text(data))]
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > limits.code_kb * 1000:
        raise Ungradable(f"it holds more code than the limit of {limits.code_kb:g} kB")
    return cells


def _script_text(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Ungradable(UNREADABLE_TEXT)
    try:
        # Python's own rules, but a stray byte in a comment does not cost the whole file.
        start = io.BytesIO(data[:1000].decode(errors="replace").encode())
        encoding, _ = tokenize.detect_encoding(start.readline)
        text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read()
    except (SyntaxError, LookupError, ValueError):
        raise Ungradable(UNREADABLE_TEXT) from None
    return _COLAB_TIMED_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[0]), text)


def _notebook_cells(data: bytes) -> list[Cell]:
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError):
        if b"\n<<<<<<< " in data and b"\n>>>>>>> " in data:
            raise Ungradable(
                "the notebook holds an unresolved merge conflict (the lines <<<<<<< and >>>>>>>)"
            ) from None
        raise Ungradable("the notebook is cut short or damaged: it is not valid JSON") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Ungradable("the file is JSON, but not a notebook: it has no list of cells")
    if len(cells) > MAX_CELLS:
        raise Ungradable(f"the notebook has more than the limit of {MAX_CELLS} cells")
    return [_cell(number, cell) for number, cell in enumerate(cells, 1) if isinstance(cell, dict)]


def _cell(number: int, cell: dict[str, Any]) -> Cell:
    source = cell.get("source")
    if isinstance(source, list):
        source = "".join(line for line in source if isinstance(line, str))
    source = source if isinstance(source, str) else ""
    source = source.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    kind = str(cell.get("cell_type", "code")).lower()
    if kind != "code":
        return Cell(number, source, "Markdown" if kind == "markdown" else "raw")
    magic = _CELL_MAGIC.match(source)
    if magic and magic[1] not in _PYTHON_CELL_MAGICS:
        return Cell(number, source, f"%%{magic[1][:20]}")
    return Cell(number, source)
