"""Takes the arbitrary signs out of a result."""

import numpy as np

from pcakit.compare import as_array, require


def without_signs(result, *args):
    """The same whichever columns are negated."""
    columns = as_array(result)
    require(columns.ndim == 2, f"has shape {columns.shape}, where rows and columns were expected")
    return columns * np.where(blend(columns) < 0, -1, 1)


def blend(columns):
    """One number for each column, with weights that no tidy column adds up to 0 under."""
    return np.cos(np.arange(1, len(columns) + 1)) @ columns
