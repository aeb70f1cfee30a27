"""What counts in a result, for the exercises whose right answers can differ from each other."""

import numpy as np

from pcakit.compare import TOLERANCE, as_array, as_pair, require, same, with_shape
from public.signs import blend, without_signs


def eigenpairs(result, C):
    """The same for any order, any signs and any basis of a tied eigenvalue's space."""
    values, vectors = as_pair(result)
    swapped = as_array(values, 1, keep_complex=True).ndim == 2
    if swapped:
        values, vectors = vectors, values
    values = with_shape(values, C.shape[:1])
    vectors = with_shape(vectors, C.shape, keep_complex=True)
    stretches = _stretches(vectors, C)
    in_rows = stretches is None and _stretches(vectors.T, C) is not None
    if in_rows:
        vectors, stretches = vectors.T, _stretches(vectors.T, C)
    lengths = np.sqrt((np.abs(vectors) ** 2).sum(axis=0))
    return {
        "the order of the two results": not swapped,
        "the eigenvalues": np.sort(values),
        "the vectors' directions (independent, with Cv = λv)": stretches is not None,
        "the vectors' layout (as columns)": not in_rows,
        "the vectors' length": bool(np.abs(lengths - 1).max() <= TOLERANCE),
        "the pairing of values and vectors": stretches is None
        or same(stretches[np.argsort(values)], np.sort(stretches)),
    }


def _stretches(vectors, C):
    """How much C stretches each column, or None unless they are a full set of eigenvectors."""
    lengths = np.sqrt((np.abs(vectors) ** 2).sum(axis=0))
    if not lengths.all():
        return None
    units = vectors / lengths
    images = C @ units
    stretches = (units.conj() * images).sum(axis=0).real
    if np.abs(images - units * stretches).max() > TOLERANCE * np.abs(stretches).max():
        return None
    return stretches if abs(np.linalg.det(units)) > 1e-7 else None


def assert_eigenpairs(result, C, eigenvalues):
    for aspect, found in eigenpairs(result, C).items():
        right = found if isinstance(found, bool) else same(found, np.sort(eigenvalues))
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
