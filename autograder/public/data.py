"""Random data for graders. Rows are samples.

Its magnitude hardly changes from one draw to the next, so that a tolerance is as tight for
every secret.
"""

import numpy as np


def rotation(rng, size):
    """A dense matrix whose columns have length 1 and stand at right angles."""
    return np.linalg.qr(rng.normal(size=(size, size)))[0]


def spectrum(rng, size):
    """Descending eigenvalues, far enough apart for any solver to tell them from each other."""
    return 12 * np.cumprod(rng.uniform(0.55, 0.7, size))


def matrix_with(rng, eigenvalues):
    """A dense covariance matrix that has these eigenvalues."""
    axes = rotation(rng, len(eigenvalues))
    matrix = (axes * eigenvalues) @ axes.T
    return (matrix + matrix.T) / 2


def centred_data(rng, samples, features):
    """Correlated columns of mean 0 and unequal spread."""
    mixed = rng.normal(size=(samples, features)) @ rng.normal(size=(features, features))
    spreads = rng.permutation(np.geomspace(3, 0.5, features))
    return (mixed - mixed.mean(axis=0)) / mixed.std(axis=0, ddof=1) * spreads


def raw_data(rng, samples, features):
    """Correlated columns of unequal mean and spread."""
    return centred_data(rng, samples, features) + rng.uniform(-20, 20, features)


def shuffle(rng, size):
    """An order of 4 or more places that sorting, reversing or applying it twice does not undo."""
    places = np.arange(size)
    while True:
        order = rng.permutation(size)
        if all(
            (turned[turned] != places).any() for turned in (order, order[::-1], size - 1 - order)
        ):
            return order
