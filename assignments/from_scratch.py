"""Your answers to from_scratch. The lesson is in from_scratch.ipynb.

Replace each `raise NotImplementedError` with your code. Then, in a terminal:

    pcakit check assignments/from_scratch.py
    pcakit hint standardize
"""

import numpy as np


def standardize(X: np.ndarray) -> np.ndarray:
    """Give each column of X mean 0 and standard deviation 1.

    X has a row for each sample and a column for each feature, of any number and in any
    units, and may hold integers. Use the population standard deviation, which divides by n.
    A constant column becomes zeros, even one of 0.1s, whose computed deviation is not quite 0.
    Any other column's deviation is at least 1e-6.
    Return an array of X's shape, and leave X unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def covariance_matrix(Z: np.ndarray) -> np.ndarray:
    """Return the (d, d) sample covariance matrix of Z, which has n rows and d columns.

    Divide by n - 1. Z's columns have mean 0 and any spread, and may hold integers.
    d is 2 or more, and may be more than n. Leave Z unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def eigendecompose(C: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (values, vectors): all d eigenvalues and eigenvectors of the covariance matrix C.

    Column i of vectors has length 1 and belongs to values[i]. The pairs may come in any
    order and with any signs. Eigenvalues may be of any size, may tie, and may be 0.
    NumPy's solvers are allowed. Leave C unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def sort_eigenpairs(values: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (values, vectors) again, from the largest value to the smallest.

    Column i of vectors belongs to values[i], before and after. The values are non-negative,
    of any size and in any order, and may tie; tied pairs may end in either order.
    Leave both arguments unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def variance_explained(values: np.ndarray) -> np.ndarray:
    """Return each eigenvalue's fraction of their total, in the order given.

    The values are non-negative, of any size and in any order, and may be integers.
    The fractions add up to 1, and are not rounded. Leave values unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def select_components(ratios: np.ndarray, threshold: float = 0.95) -> int:
    """Return the smallest count k whose first k ratios add up to at least the threshold.

    The ratios descend, perhaps to 0, and add up to 1. The threshold is above 0 and at most 1,
    and is 0.95 if none is given. If round-off leaves even the whole sum short of it, count
    them all. Leave ratios unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def project(Z: np.ndarray, vectors: np.ndarray, k: int) -> np.ndarray:
    """Return the (n, k) scores of Z's n rows on the first k columns of vectors.

    vectors is (d, d), and k is from 1 to d. Z is any rows that are already prepared, even a
    single one, so its columns may not have mean 0: use it as it is.
    Leave both arrays unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError


def pca(X: np.ndarray, threshold: float = 0.95) -> np.ndarray:
    """Return X's (n, k) principal component scores, by chaining your seven functions.

    X is raw data in any units, with more rows than columns. k is the fewest components that
    explain at least the threshold, which is 0.95 if none is given. Any column's sign may be
    flipped. Leave X unchanged.
    """
    # YOUR CODE HERE
    raise NotImplementedError
