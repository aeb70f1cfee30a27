"""What counts in a count, and in a table of loadings."""

import numpy as np

from pcakit.compare import TOLERANCE, as_array, require
from pcakit.wire import Table
from public.signs import without_signs


def count(result, values):
    """The result itself, but with an uncounted mask as numbers, so that it can be recognized."""
    is_mask = isinstance(result, np.ndarray) and result.ndim == 1 and result.dtype == bool
    return result.astype(float) if is_mask else result


def loadings(result, vectors, feature_names, k):
    """The same whichever rows are negated."""
    entries = as_array(result)
    require(entries.ndim == 2, f"has shape {entries.shape}, where a table was expected")
    labelled = isinstance(result, Table) and result.columns is not None
    lengths = np.linalg.norm(entries, axis=1, keepdims=True)
    scaled = entries.shape == (k, len(vectors)) and bool((np.abs(lengths - 1) > 0.01).any())
    if scaled:  # so that any scaling of the right rows is recognized
        entries = entries / np.maximum(lengths, TOLERANCE)
    return {
        "it is a DataFrame": labelled,
        "the row names": _names(result.index) if labelled else None,
        "the column names": _names(result.columns) if labelled else None,
        "the entries": without_signs(entries.T).T,
        "the entries are not scaled": not scaled,
    }


def _names(index):
    # pandas turns `columns=[names]` into tuples, and table["age"] is then no longer a column.
    return [str(tuple(name) if isinstance(name, list) else name) for name in index]
