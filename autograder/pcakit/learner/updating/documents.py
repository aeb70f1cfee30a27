"""Brings a student's notebook or script up to date with a new release's."""

import ast
import contextlib
import importlib.util
import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pcakit.learner.updating import code
from pcakit.learner.updating.merging import Piece, merge
from pcakit.model.errors import Ungradable
from pcakit.reading.cells import UNREADABLE_TEXT
from pcakit.reading.lesson import WRITTEN, fingerprint, label_of, recorded_fingerprints

_OUR_ID = re.compile(r"(?P<role>text|code|setup|answer|check|written)-(?P<name>\w+)")
_DAMAGE = (SyntaxError, ValueError, LookupError, TypeError)


class Unreadable(Exception):
    """The student's file cannot be taken apart, so it must be left as it is."""


def fingerprints_of(files: Mapping[Path, bytes]) -> set[str]:
    """Of every piece, docstring and heading in these untouched notebooks and scripts."""
    found: set[str] = set()
    for path, data in files.items():
        with contextlib.suppress(Ungradable, *_DAMAGE):
            for piece in _cells(json.loads(data)) if _is_notebook(path) else _statements(data):
                found.update(map(fingerprint, [piece.source, *code.contracts(piece.code)]))
    return found


def updated(path: Path, mine: bytes, new: bytes, ours: set[str]) -> tuple[bytes, list[str]]:
    """`new` with the work in `mine`, and what to tell the student. `ours` holds fingerprints."""
    ours = ours | fingerprints_of({path: new})
    try:
        return (_notebook if _is_notebook(path) else _script)(mine, new, ours)
    except UnicodeError:
        raise Unreadable(UNREADABLE_TEXT) from None
    except SyntaxError as error:
        if not error.lineno:
            raise Unreadable(UNREADABLE_TEXT) from None
        raise Unreadable(f"Python cannot read its line {error.lineno}: {error.msg}") from None
    except Ungradable as problem:
        raise Unreadable(str(problem)) from None
    except _DAMAGE:
        raise Unreadable("it is damaged") from None


def _is_notebook(path: Path) -> bool:
    return path.suffix == ".ipynb"


def _notebook(mine: bytes, new: bytes, ours: set[str]) -> tuple[bytes, list[str]]:
    old, fresh = json.loads(mine), json.loads(new)
    had = recorded_fingerprints(old)
    merged = merge(_cells(old), _cells(fresh), ours | had, had)
    taken = {cell["id"] for cell in fresh["cells"]}
    cells = []
    for piece, place in merged.pieces:
        cell = dict(piece.cell)
        if "".join(cell["source"]) != piece.source:
            cell["source"] = piece.source.splitlines(keepends=True)
        if place:
            cell |= {
                "id": place.cell["id"],
                "metadata": place.cell["metadata"] | cell.get("metadata", {}),
            }
        else:
            name = cell.get("id") or "own"
            while name in taken or (piece.is_added and _OUR_ID.fullmatch(name)):
                name = f"own-{fingerprint(name + piece.source)}"
            cell["id"] = name
            taken.add(name)
        cells.append(cell)
    metadata = fresh["metadata"] | old.get("metadata", {}) | {"pcakit": fresh["metadata"]["pcakit"]}
    notebook = fresh | {"cells": cells, "metadata": metadata}
    if notebook == old:
        return mine, merged.notes
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace"), merged.notes


def _cells(notebook: Any) -> list[Piece]:
    labels = [_OUR_ID.fullmatch(label_of(cell)) for cell in notebook["cells"]]
    has_our_ids = any(labels)  # some programs drop or replace every id
    pieces, seen = [], set()
    for cell, label in zip(notebook["cells"], labels, strict=True):
        piece = Piece("".join(cell["source"]), cell["cell_type"] == "code", cell=cell)
        if label and label[0] not in seen:
            seen.add(label[0])
            slots = {"answer": label["name"], "written": WRITTEN}
            pieces.append(replace(piece, slot=slots.get(label["role"], "")))
        else:
            pieces.append(replace(piece, is_added=has_our_ids))
    return pieces


def _script(mine: bytes, new: bytes, ours: set[str]) -> tuple[bytes, list[str]]:
    stubs = [
        replace(piece, slot=piece.slot or "".join(code.defined_names(piece.source)[:1]))
        for piece in _statements(new)
    ]
    merged = merge(_statements(mine), stubs, ours, ())
    text = "".join(piece.source for piece, _ in merged.pieces).lstrip("\n")
    if text == importlib.util.decode_source(mine):
        return mine, merged.notes
    compile(text, "", "exec", dont_inherit=True)
    return text.encode(), merged.notes


def _statements(data: bytes) -> list[Piece]:
    """Each with the comments and blank lines above it."""
    lines = importlib.util.decode_source(data).removesuffix("\n").split("\n")
    tree, pieces, end = ast.parse(data), [], 0
    for last in [*(node.end_lineno or 0 for node in tree.body), len(lines)]:
        if last > end:
            start, end = end, last
            while end < len(lines) and lines[end].startswith((" ", "\t")):  # a closing comment
                if not lines[end].lstrip().startswith("#"):
                    break
                end += 1
            pieces.append(Piece("\n".join(lines[start:end]) + "\n"))
    if ast.get_docstring(tree):  # it must stay first
        pieces[0] = replace(pieces[0], slot="__doc__")
    return pieces
