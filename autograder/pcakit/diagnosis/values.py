"""Plain data as short, aligned text."""

from typing import Any

import numpy as np

from pcakit.model.text import shorten
from pcakit.wire import Opaque, Table

_ROWS, _COLUMNS, _ITEMS, _LINES = 8, 10, 25, 24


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
        return repr(value[:100]) + "…" * (len(value) > 100)
    if value is None or isinstance(value, bool | np.bool_):
        return str(value)
    if isinstance(value, int) and value.bit_length() > 300:
        length, end = int(value.bit_length() * 0.30103) + 1, abs(value) % 10**9
        return f"a {'negative ' * (value < 0)}whole number of about {length} digits, …{end:09}"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, set | frozenset):
        items = sorted(value, key=_place_in_set)[:_ITEMS]
        parts = [_show(item, digits, depth + 1) for item in items]
        return _enclosed("{}", parts, len(value)) if value else "set()"
    if isinstance(value, Table):
        labels = {"rows": value.index, "columns": value.columns} if value.columns else None
        return _show(labels | {"values": value.values} if labels else value.values, digits, depth)
    if isinstance(value, dict) and _is_data(value):
        pairs = [[_show(part, digits, depth + 1) for part in pair] for pair in _first(value)]
        parts = [labelled(f"{key}: ", item) for key, item in pairs]
        line = _enclosed("{}", parts, len(value))
        return line if "\n" not in line and (depth or len(line) < 36) else "\n".join(parts)
    if isinstance(value, dict):
        return "\n".join(
            labelled(f"{key[:60]}: ", item if _is_phrase(item) else _show(item, digits, depth + 1))
            for key, item in _first(value)
        )
    try:
        array = np.asarray(value)
        is_array = isinstance(value, np.ndarray) or (array.size and not isinstance(value, tuple))
        if array.ndim == 1 and array.dtype.kind in "biu" and array.size:
            value = value.tolist() if isinstance(value, np.ndarray) else value
        elif array.dtype.kind in "biufc" and is_array and not _has_long_integer(value):
            return _show_array(array, digits)
    except (ValueError, TypeError):
        pass  # parts of different shapes
    parts = [_show(item, digits, depth + 1) for item in value[:_ITEMS]]
    if any("\n" in part or (part[:1] == "[" and "  " in part) for part in parts):
        return ",\n".join(parts)
    if isinstance(value, tuple):
        return f"({parts[0]},)" if len(value) == 1 else _enclosed("()", parts, len(value))
    return _enclosed("[]", parts, len(value))


def _enclosed(brackets: str, parts: list[str], length: int) -> str:
    return brackets[0] + ", ".join(parts + ["…"] * (length > len(parts))) + brackets[1]


def _first(entries: dict[Any, Any]) -> list[tuple[Any, Any]]:
    return list(entries.items())[:_ITEMS]


def _place_in_set(item: Any) -> tuple[bool, Any]:
    return (False, item) if isinstance(item, int | float) else (True, show(item))


def _has_long_integer(value: Any) -> bool:
    """One that NumPy would turn into a float, and so round."""
    return isinstance(value, list) and any(type(x) is int and abs(x) > 2**53 for x in value)


def _is_data(entries: dict[Any, Any]) -> bool:
    """False if each key reads as a label, which needs no quotes to be told from another value."""
    return not entries or not all(
        _is_plain_text(key) and key[0].isalpha() and key not in ("True", "False", "None")
        for key in entries
    )


def _is_plain_text(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and value.split() == value.split(" ")


def _is_phrase(value: Any) -> bool:
    return _is_plain_text(value) and " " in value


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
    if array.ndim == 2 and len(array) == 1:
        return f"[{rows[0]}]"  # or it would look flat
    if array.ndim == 2 and len(array) > _ROWS:
        rows.append(f"… {len(array)} rows in all")
    return "\n".join(rows)


def _number(x: complex, digits: int, noise: float) -> str:
    if isinstance(x, int):
        return str(x)
    if abs(x.real) <= noise and abs(x.imag) <= noise:
        return "0"
    if isinstance(x, float) and x.is_integer() and abs(x) < 1e9:
        return str(int(x))
    return f"{x:.{digits}g}"
