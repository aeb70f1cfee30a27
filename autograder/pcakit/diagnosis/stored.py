"""Plain data as readable JSON. What JSON has no type for is a dictionary with one tagged key."""

from typing import Any

import numpy as np

from pcakit.compare import Mismatch, as_array
from pcakit.wire import Opaque, Table

_COLLECTIONS = {"$tuple": tuple, "$set": set, "$frozenset": frozenset}


def to_stored(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        dtype = "str" if value.dtype.kind == "U" else value.dtype.name
        return {"dtype": dtype, "array": to_stored(value.tolist())}
    if isinstance(value, list):
        return list(map(to_stored, value))
    if isinstance(value, dict):
        if all(isinstance(key, str) and key[:1] != "$" and key != "dtype" for key in value):
            return {key: to_stored(item) for key, item in value.items()}
        return {"$dict": [[to_stored(key), to_stored(item)] for key, item in value.items()]}
    for tag, kind in _COLLECTIONS.items():
        if isinstance(value, kind):
            return {tag: list(map(to_stored, value if kind is tuple else sorted(value, key=repr)))}
    if isinstance(value, complex):
        return {"$complex": [value.real, value.imag]}
    if isinstance(value, bytes):
        return {"$bytes": value.hex()}
    if isinstance(value, int) and value.bit_length() > 10_000:  # too long for decimal digits
        return {"$integer": hex(value)}
    return value.item() if isinstance(value, np.generic) else value


def from_stored(stored: Any) -> Any:
    if isinstance(stored, list):
        return [from_stored(item) if isinstance(item, list | dict) else item for item in stored]
    match stored:
        case {"dtype": dtype, "array": entries}:
            return np.array(from_stored(entries), dtype=dtype)
        case {"$dict": pairs}:
            return dict(from_stored(pairs))
        case {"$complex": parts}:
            return complex(*parts)
        case {"$bytes": digits}:
            return bytes.fromhex(digits)
        case {"$integer": digits}:
            return int(digits, 16)
        case dict():
            for tag in stored.keys() & _COLLECTIONS:
                return _COLLECTIONS[tag](from_stored(stored[tag]))
            return {key: from_stored(item) for key, item in stored.items()}
    return stored


def rounded(value: Any, digits: int = 9) -> Any:
    """A result with lists for its arrays, and without the digits that round-off decides."""
    if isinstance(value, dict):
        return {key: rounded(item, digits) for key, item in value.items()}
    if isinstance(value, Table) and value.columns:
        parts = {"rows": value.index, "columns": value.columns, "values": value.values}
        return rounded(parts, digits)
    if isinstance(value, Table | np.ndarray | np.generic):
        array = np.asarray(value)
        return _rounded_numbers(array, digits) if array.dtype.kind in "fc" else array.tolist()
    if isinstance(value, float | complex):
        return _rounded_numbers(np.asarray(value), digits)
    if isinstance(value, tuple):
        return tuple(rounded(item, digits) for item in value)
    if isinstance(value, list):
        if value and all(isinstance(item, float) for item in value):
            return _rounded_numbers(np.asarray(value), digits)
        return [rounded(item, digits) for item in value]
    return None if isinstance(value, Opaque) else value


def _rounded_numbers(numbers: np.ndarray, digits: int) -> Any:
    try:
        array = as_array(numbers)
    except Mismatch:
        return numbers.round(digits).tolist()  # truly complex
    noise = 1e-12 * np.abs(array[np.isfinite(array)]).max(initial=0)
    entries = [0.0 if abs(x) <= noise else float(f"{x:.{digits}g}") for x in array.ravel().tolist()]
    return np.reshape(entries, array.shape).tolist()
