"""What graders compare with. Containers and round-off never matter here; shapes always do."""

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
    try:
        array = np.asarray(value)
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
    """Every entry is within `tolerance * scale`; the scale is by default the largest expected."""
    wanted = np.asarray(expected, dtype=float)
    try:
        array = with_shape(got, wanted.shape)
    except Mismatch as mismatch:
        raise Mismatch(mismatch.reason, wanted) from None
    if scale is None:
        scale = np.abs(wanted).max(initial=0) or 1
    require((np.abs(array - wanted) <= tolerance * scale).all(), "has other values", wanted)


def assert_equal_count(got: Any, expected: int) -> None:
    assert_close(got, expected, tolerance=0)


def assert_close_up_to_sign(got: Any, expected: Any, tolerance: float = TOLERANCE) -> None:
    """As `assert_close`, but any column may be negated."""
    wanted = np.asarray(expected, dtype=float)
    array = as_array(got)
    if array.shape == wanted.shape:
        wanted = wanted * np.where((array * wanted).sum(axis=0) < 0, -1, 1)
    assert_close(array, wanted, tolerance)


def same(got: Any, expected: Any) -> bool:
    """Whether two pieces of plain data agree, through any nesting. NaN agrees with NaN."""
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(same(got[key], expected[key]) for key in expected)
        )
    if expected is None or isinstance(expected, str | bool | np.bool_):
        return isinstance(got, str | bool | np.bool_ | None) and bool(got == expected)
    try:
        wanted = as_array(expected)
    except Mismatch:
        return (
            isinstance(got, list | tuple)
            and isinstance(expected, list | tuple)
            and len(got) == len(expected)
            and all(map(same, got, expected))
        )
    try:
        array = as_array(got, wanted.ndim)
    except Mismatch:
        return False
    if array.shape != wanted.shape:
        return False
    finite = np.isfinite(wanted)
    if not finite.all():
        return not np.isfinite(array[~finite]).any() and same(array[finite], wanted[finite])
    scale = np.abs(wanted).max(initial=0) or 1
    return bool((np.abs(array - wanted) <= TOLERANCE * scale).all())
