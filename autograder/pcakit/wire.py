"""The only form in which anything comes back from student code: plain, size-capped data.

A message is a four-byte length, that much JSON, and then the bytes of the arrays that the JSON
points into. Nothing here can run code when it is read.
"""

import json
import math
import numbers
import struct
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

LENGTH = struct.Struct("<I")
MAX_DEPTH = 100
_MAX_EQUAL_HASHES = 64  # many keys with one hash would take a set very long to build
_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}
_SCALARS, _TEXTS = (float, str, bool, type(None)), (str, bytes)
_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8", "c": "<c16"}


class WireError(Exception):
    """The bytes are not a message."""


class TooLarge(Exception):
    """The value does not fit in a message."""


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data."""

    type_name: str


@dataclass(frozen=True, eq=False)
class Table:
    """A container that always has two dimensions: a DataFrame, or with no labels an np.matrix."""

    values: Any
    index: list[Any] | None = None
    columns: list[Any] | None = None

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(self.values, dtype=dtype)


def encode(value: object, max_bytes: int) -> bytes:
    packer = _Packer(max_bytes)
    header = json.dumps(packer.pack(value, 0)).encode()
    if LENGTH.size + len(header) + len(packer.buffer) > max_bytes:
        raise TooLarge
    return LENGTH.pack(len(header)) + header + packer.buffer


class _Packer:
    def __init__(self, max_bytes: int) -> None:
        self.buffer = bytearray()
        self.room = max_bytes

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise TooLarge

    def _store(self, data: bytes) -> int:
        self.buffer += data
        return len(self.buffer) - len(data)

    def pack(self, value: Any, depth: int) -> Any:
        kind = type(value)
        self._spend(len(value) + 8 if isinstance(value, _TEXTS) else 8)
        if kind in _SCALARS or (kind is int and abs(value) < 2**63):
            return value
        if depth >= MAX_DEPTH:
            return {"opaque": "deeply nested value"}
        depth += 1
        if kind is np.ndarray:
            return self._pack_array(value, depth)
        if isinstance(value, list):
            return [self.pack(item, depth) for item in value]
        if isinstance(value, tuple | set | frozenset):
            name = next(name for name, base in _COLLECTIONS.items() if isinstance(value, base))
            return {name: [self.pack(item, depth) for item in value]}
        if isinstance(value, dict | Mapping):
            return {"dict": [self.pack(part, depth) for item in value.items() for part in item]}
        if isinstance(value, str):
            return str(value)
        if isinstance(value, bytes):
            return {"bytes": [self._store(value), len(value)]}
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            self._spend(int(value).bit_length() // 4)
            # Decimal digits take quadratic time to read, and hexadecimal ones do not.
            return int(value) if abs(int(value)) < 2**63 else {"integer": hex(int(value))}
        if isinstance(value, complex | np.complexfloating):
            return {"complex": [float(value.real), float(value.imag)]}
        if isinstance(value, numbers.Number):
            return float(value)  # type: ignore[arg-type]
        return self._pack_container(value, depth)

    def _pack_container(self, value: Any, depth: int) -> Any:
        if isinstance(value, np.matrix):
            return {"table": self.pack([np.asarray(value), None, None], depth)}
        kind = type(value)
        if hasattr(kind, "columns") and hasattr(kind, "index"):
            parts = [np.asarray(value), list(value.index), list(value.columns)]
            return {"table": self.pack(parts, depth)}
        if hasattr(kind, "toarray"):  # a sparse matrix
            return self.pack(value.toarray(), depth)
        if hasattr(kind, "filled") and np.any(value.mask):  # masked entries are not answers
            return self.pack((value * 1.0).filled(np.nan), depth)
        if hasattr(kind, "__array__"):
            return self._pack_array(np.asarray(value), depth)
        if isinstance(value, Iterable):
            return [self.pack(item, depth) for item in value]
        return {"opaque": kind.__name__}

    def _pack_array(self, array: np.ndarray, depth: int) -> Any:
        self._spend(array.size * 8)
        dtype = _DTYPES.get(array.dtype.kind)
        if dtype is None or array.dtype == np.uint64 and array.max(initial=0) >= 2**63:
            return self.pack(array.tolist(), depth)
        return {"array": [dtype, array.shape, self._store(np.asarray(array, dtype).tobytes())]}


def decode(message: bytes) -> Any:
    try:
        end = LENGTH.size + LENGTH.unpack_from(message)[0]
        tree = json.loads(message[LENGTH.size : end].decode())
        return _Unpacker(memoryview(message)[end:]).unpack(tree, 0)
    except (ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise WireError(str(error)) from None


class _Unpacker:
    def __init__(self, buffer: memoryview) -> None:
        self.buffer = buffer
        self.position = 0

    def _take(self, start: int, size: int) -> memoryview:
        # Each byte is used once, so a small message cannot swell by pointing at it again.
        if start != self.position or not 0 <= size <= len(self.buffer) - start:
            raise ValueError("data out of place")
        self.position += size
        return self.buffer[start : self.position]

    def unpack(self, tree: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise ValueError("nested too deeply")
        if type(tree) is list:
            return [self.unpack(item, depth + 1) for item in tree]
        if type(tree) is int and abs(tree) >= 2**63:
            raise ValueError("integer out of range")
        if type(tree) is not dict:
            return tree
        [(kind, body)] = tree.items()
        if kind in ("dict", *_COLLECTIONS) and type(body) is list:
            items = self.unpack(body, depth)
            if kind == "tuple":
                return tuple(items)
            keys = items[::2] if kind == "dict" else items
            if max(Counter(map(hash, keys)).values(), default=0) > _MAX_EQUAL_HASHES:
                raise ValueError("too many keys with one hash")
            if kind == "dict":
                return dict(zip(keys, items[1::2], strict=True))
            return _COLLECTIONS[kind](items)
        if kind == "integer":
            return int(body, 16)
        if kind == "complex":
            return complex(*map(float, body))
        if kind == "array":
            return self._unpack_array(*body)
        if kind == "bytes":
            return bytes(self._take(*body))
        if kind == "opaque" and type(body) is str:
            return Opaque(body)
        if kind == "table":
            values, index, columns = self.unpack(body, depth + 1)
            if isinstance(index, list | None) and isinstance(columns, list | None):
                return Table(values, index, columns)
        raise ValueError("unknown kind of value")

    def _unpack_array(self, dtype: str, shape: list[int], start: int) -> np.ndarray:
        if dtype not in _DTYPES.values() or type(shape) is not list or len(shape) > 32:
            raise ValueError("not an array")
        if not all(type(length) is int and length >= 0 for length in shape):
            raise ValueError("not a shape")
        size = math.prod(shape)
        # An empty array costs no bytes, yet a long side would make its consumers allocate.
        if size == 0 and math.prod(length or 1 for length in shape) > 4096:
            raise ValueError("an empty array with long sides")
        data = self._take(start, size * np.dtype(dtype).itemsize)
        return np.frombuffer(data, dtype).reshape(shape).copy()
