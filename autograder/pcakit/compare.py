"""What graders compare with. Containers and round-off never matter here; shapes always do."""

from collections import deque
from collections.abc import ItemsView, KeysView, ValuesView
from numbers import Number
from typing import Any

import numpy as np

from pcakit.wire import Opaque, Table

TOLERANCE = 1e-5  # as a share of the largest expected entry


class Mismatch(AssertionError):
    """A wrong answer. `reason` completes the sentence "Your result ..."."""

    def __init__(self, reason: str, expected: object = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.expected = expected


def require(holds: object, reason: str, expected: object = None) -> None:
    if not holds:
        raise Mismatch(reason, expected)


def as_array(value: Any, ndim: int | None = None, *, keep_complex: bool = False) -> np.ndarray:
    """Any container of numbers as an array of floats, less a negligible imaginary part."""
    require(value is not None, "is None")
    if isinstance(value, Opaque):
        raise Mismatch(f"is a {value.type_name[:40]}, where numbers were expected")
    require(not isinstance(value, set | frozenset), "is a set, whose items have no order")
    require(not isinstance(value, dict), "is a dictionary, where numbers were expected")
    try:
        array = np.asarray(value)
        if array.dtype == object and _has_only(value, (int, float), "iuf"):
            array = array.astype(float)  # an integer of more than 64 bits
    except OverflowError:
        raise Mismatch("holds a number that is far too large") from None
    except (ValueError, TypeError):
        raise Mismatch("has parts of different shapes, where one array was expected") from None
    require(array.dtype.kind in "iufc", "holds something other than numbers")
    # A DataFrame or np.matrix has no way to be flat.
    if ndim == 1 and isinstance(value, Table) and 1 in array.shape:
        array = array.ravel()
    if array.dtype.kind != "c":
        return array.astype(float, copy=False)
    if not np.abs(array.imag).max(initial=0) > TOLERANCE * np.abs(array).max(initial=0):
        return array.real
    require(keep_complex, "has an imaginary part that is more than round-off")
    return array


def as_pair(value: Any) -> tuple[Any, Any]:
    require(value is not None, "is None")
    require(isinstance(value, list | tuple) and len(value) == 2, "is not a pair of two results")
    return value[0], value[1]


def with_shape(value: Any, shape: tuple[int, ...], *, keep_complex: bool = False) -> np.ndarray:
    """`value` as a finite array of just this shape. Nothing is broadcast."""
    array = as_array(value, len(shape), keep_complex=keep_complex)
    if array.shape != shape:
        wanted = f"shape {shape}" if shape else "a single number"
        raise Mismatch(f"has shape {array.shape}, where {wanted} was expected")
    require(np.isfinite(array).all(), "contains NaN or infinity")
    return array


def assert_close(got: Any, expected: Any, tolerance: float = TOLERANCE, scale: Any = None) -> None:
    """Every entry is within `tolerance * scale`; the scale is by default the largest expected.

    Integers are compared with integers exactly.
    """
    if scale is None and _is_whole(expected) and _is_whole(got) and _shape(got) == _shape(expected):
        require(same(got, expected), "has other values", expected)
        return
    try:
        wanted = np.asarray(expected, dtype=float)
    except OverflowError:  # no float is close to an integer of this size
        assert_equal(got, expected)
        return
    try:
        array = with_shape(got, wanted.shape)
    except Mismatch as mismatch:
        raise Mismatch(mismatch.reason, wanted) from None
    if scale is None:
        scale = np.abs(wanted).max(initial=0) or 1
    require((np.abs(array - wanted) <= tolerance * scale).all(), "has other values", wanted)


def assert_equal(got: Any, expected: Any) -> None:
    """For any plain data, by the rules of `same`."""
    require(got is not None or expected is None, "is None", expected)
    require(same(got, expected), "is not the expected one", expected)


def assert_equal_count(got: Any, expected: int) -> None:
    assert_close(got, expected, tolerance=0)
    require(same(got, expected), "has other values", expected)  # past 2**53, floats skip integers


def assert_close_up_to_sign(got: Any, expected: Any, tolerance: float = TOLERANCE) -> None:
    """As `assert_close`, but any column may be negated."""
    wanted = np.asarray(expected, dtype=float)
    array = as_array(got)
    if array.shape == wanted.shape:
        wanted = wanted * np.where((array * wanted).sum(axis=0) < 0, -1, 1)
    assert_close(array, wanted, tolerance)


def same(got: Any, expected: Any) -> bool:
    """Whether two pieces of plain data agree, through any nesting.

    Lists, tuples and arrays are alike. Whole numbers agree exactly, and NaN agrees with NaN.
    """
    # The solution's result takes the form in which an answer's arrives.
    if isinstance(expected, Number) and not isinstance(expected, int | complex | np.generic):
        expected = float(expected)  # type: ignore[arg-type]
    if isinstance(expected, range | deque | KeysView | ValuesView | ItemsView):
        expected = list(expected)
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(same(got[key], expected[key]) for key in expected)
        )
    if isinstance(expected, set | frozenset | bytes):
        return isinstance(got, set | frozenset | bytes) and got == expected
    if expected is None or isinstance(expected, str | bool | np.bool_):
        return isinstance(got, str | bool | np.bool_ | None) and bool(got == expected)
    if isinstance(expected, int | np.integer):
        return _same_whole_number(got, int(expected))
    if _has_only(expected, (float, complex), "fc"):
        try:
            return _same_numbers(got, as_array(expected, keep_complex=True))
        except Mismatch:
            pass  # parts of different shapes, which are compared one by one
    if isinstance(got, Table) and len(_shape(expected)) == 1 and 1 in np.shape(got):
        got = np.ravel(got)
    got, expected = (np.asarray(v) if isinstance(v, Table) else v for v in (got, expected))
    got, expected = (v.tolist() if isinstance(v, np.ndarray) else v for v in (got, expected))
    if not isinstance(expected, list | tuple):
        return isinstance(expected, int | str) and same(got, expected)
    return (
        isinstance(got, list | tuple)
        and len(got) == len(expected)
        and all(map(same, got, expected))
    )


def _same_whole_number(got: Any, expected: int) -> bool:
    if _is_whole(got):
        return _shape(got) == () and int(got) == expected
    try:
        number = float(with_shape(got, ()))
    except Mismatch:
        return False
    return round(number) == expected and abs(number - expected) <= TOLERANCE * max(abs(number), 1)


def _same_numbers(got: Any, wanted: np.ndarray) -> bool:
    try:
        array = as_array(got, wanted.ndim, keep_complex=wanted.dtype.kind == "c")
    except Mismatch:
        return False
    if array.shape != wanted.shape:
        return False
    finite = np.isfinite(wanted)
    if not finite.all():
        infinite = np.isinf(wanted)
        return (
            not np.isfinite(array[~finite]).any()
            and np.array_equal(array[infinite], wanted[infinite])
            and same(array[finite], wanted[finite])
        )
    scale = np.abs(wanted).max(initial=0) or 1
    return bool((np.abs(array - wanted) <= TOLERANCE * scale).all())


def _has_only(value: Any, types: tuple[type, ...], dtype_kinds: str) -> bool:
    if isinstance(value, list | tuple):
        return all(_has_only(item, types, dtype_kinds) for item in value)
    if isinstance(value, np.ndarray | np.generic | Table):
        return np.asarray(value).dtype.kind in dtype_kinds
    return type(value) in types


def _is_whole(value: Any) -> bool:
    return _has_only(value, (int,), "iu")


def _shape(value: Any) -> tuple[int, ...]:
    try:
        return np.shape(value)
    except ValueError:  # its parts have different shapes
        return (len(value),)
