"""What counts in a result, for the exercises whose right answers can differ from each other."""

import numpy as np

from pcakit.compare import TOLERANCE, as_array, as_pair, require, with_shape
from public.signs import blend, without_signs


def eigenpairs(result, C, tolerance=TOLERANCE):
    """The same for any order, any signs and any basis of a tied eigenvalue's space."""
    values, vectors = as_pair(result)
    first, second = (as_array(part, 1, keep_complex=True) for part in (values, vectors))
    swapped, diagonal = first.ndim == 2 and second.ndim == 1, _is_diagonal(first)
    if swapped:
        values, vectors = vectors, values
    elif diagonal:
        values = np.diag(first)
    values = with_shape(values, C.shape[:1])
    vectors = with_shape(vectors, C.shape, keep_complex=True)
    stretches = _stretches(vectors, C, tolerance)
    in_rows = stretches is None and _stretches(vectors.T, C, tolerance) is not None
    if in_rows:
        vectors, stretches = vectors.T, _stretches(vectors.T, C, tolerance)
    lengths = np.sqrt((np.abs(vectors) ** 2).sum(axis=0))
    return {
        "the order of the two results": not swapped,
        "the values' layout (a flat array)": swapped or not diagonal,
        "the eigenvalues": np.sort(values),
        "the vectors' directions (independent, with Cv = λv)": stretches is not None,
        "the vectors' layout (as columns)": not in_rows,
        "the vectors' length": bool(np.abs(lengths - 1).max() <= tolerance),
        "the pairing of values and vectors": stretches is None
        or _near(stretches[np.argsort(values)], np.sort(stretches), tolerance),
    }


def _is_diagonal(matrix):
    return matrix.ndim == 2 and np.count_nonzero(matrix) == np.count_nonzero(np.diag(matrix))


def _near(values, wanted, tolerance):
    return bool(np.abs(values - wanted).max() <= tolerance * np.abs(wanted).max())


def _stretches(vectors, C, tolerance):
    """How much C stretches each column, or None unless they are a full set of eigenvectors."""
    lengths = np.sqrt((np.abs(vectors) ** 2).sum(axis=0))
    if not lengths.all():
        return None
    units = vectors / lengths
    images = C @ units
    stretches = (units.conj() * images).sum(axis=0).real
    if np.abs(images - units * stretches).max() > tolerance * np.abs(stretches).max():
        return None
    return stretches if abs(np.linalg.det(units)) > 1e-7 else None


def assert_eigenpairs(result, C, eigenvalues, tolerance=TOLERANCE):
    for aspect, found in eigenpairs(result, C, tolerance).items():
        right = found if isinstance(found, bool) else _near(found, np.sort(eigenvalues), tolerance)
        require(right, f"is not right in this: {aspect}")


def sorted_pairs(result, values, vectors):
    """The same for any signs, and any order among tied values."""
    got_values, got_vectors = as_pair(result)
    got_values = with_shape(got_values, values.shape)
    got_vectors = without_signs(with_shape(got_vectors, vectors.shape))
    tie = np.cumsum(np.r_[0, np.abs(np.diff(got_values)) > 1e-9 * values.max()])
    within_ties = np.lexsort((blend(got_vectors), tie))
    return {
        "the order of the values": got_values,
        "the columns of vectors": got_vectors[:, within_ties],
    }
