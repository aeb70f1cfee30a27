"""Plain data as short, aligned text."""

from typing import Any

import numpy as np

from pcakit.model.text import shorten
from pcakit.wire import Opaque, Table

_ROWS, _COLUMNS, _LINES = 8, 10, 24


def show(value: Any, digits: int = 4) -> str:
    lines = _show(value, digits, 0).splitlines()
    cut = ["…"] if len(lines) > _LINES else []
    return "\n".join([*(shorten(line, 120) for line in lines[:_LINES]), *cut])


def labelled(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _show(value: Any, digits: int, depth: int) -> str:
    if depth > 3:
        return "…"
    if isinstance(value, Opaque):
        return f"<{value.type_name[:40]}>"
    if isinstance(value, str | bytes):
        return repr(value[:80])
    if value is None or isinstance(value, bool | np.bool_):
        return str(value)
    if isinstance(value, int) and value.bit_length() > 300:
        return f"a whole number of about {int(value.bit_length() * 0.30103) + 1} digits"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, set | frozenset):
        items = sorted(_show(item, digits, depth + 1) for item in value)
        return (
            "{" + ", ".join(items[:_COLUMNS] + ["…"] * (len(items) > _COLUMNS)) + "}"
            if items
            else "set()"
        )
    if isinstance(value, Table):
        labels = {"rows": value.index, "columns": value.columns} if value.columns else None
        return _show(labels | {"values": value.values} if labels else value.values, digits, depth)
    if isinstance(value, dict):
        entries = list(value.items())[:_LINES]
        return "\n".join(
            labelled(
                f"{key[:60] if isinstance(key, str) else _show(key, digits, depth + 1)}: ",
                v if _is_phrase(v) else _show(v, digits, depth + 1),
            )
            for key, v in entries
        )
    try:
        array = np.asarray(value)
        is_array = isinstance(value, np.ndarray) or (array.size and not isinstance(value, tuple))
        if array.dtype.kind in "biufc" and is_array:
            return _show_array(array, digits)
    except (ValueError, TypeError):
        pass  # parts of different shapes
    parts = [_show(item, digits, depth + 1) for item in value[:_COLUMNS]]
    if not any("\n" in part or "  " in part for part in parts):
        opening, closing = "()" if isinstance(value, tuple) else "[]"
        return opening + ", ".join(parts + ["…"] * (len(value) > _COLUMNS)) + closing
    return ",\n".join(parts)


def _is_phrase(value: Any) -> bool:
    return isinstance(value, str) and " " in value and value.isprintable()


def _show_array(array: np.ndarray, digits: int) -> str:
    if array.ndim > 2 or array.size == 0:
        return f"an array of shape {array.shape}"
    corner = np.atleast_2d(array)[:_ROWS, :_COLUMNS]
    if corner.dtype.kind == "c" and not corner.imag.any():
        corner = corner.real
    noise = 1e-13 * np.abs(corner[np.isfinite(corner)] * 1.0).max(initial=0)
    cells = [[_number(x, digits, noise) for x in row] for row in corner.tolist()]
    if array.ndim == 0:
        return cells[0][0]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    more = "  …" if array.shape[-1] > _COLUMNS else ""
    rows = [f"[{'  '.join(map(str.rjust, row, widths))}{more}]" for row in cells]
    if array.ndim == 2 and len(array) > _ROWS:
        rows.append(f"… {len(array)} rows in all")
    return "\n".join(rows)


def _number(x: complex, digits: int, noise: float) -> str:
    if abs(x.real) <= noise and abs(x.imag) <= noise:
        return "0"
    if isinstance(x, int) or (isinstance(x, float) and x.is_integer() and abs(x) < 1e9):
        return str(int(x))
    return f"{x:.{digits}g}"
