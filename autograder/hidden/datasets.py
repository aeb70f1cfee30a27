"""Data for hidden graders. The real data sets are loaded once."""

import functools

import numpy as np
from sklearn.datasets import load_digits, load_iris

from public.data import rotation, spectrum


@functools.cache
def iris():
    """Fisher's iris measurements, as scikit-learn ships them."""
    X = load_iris().data
    X.flags.writeable = False
    return X


def own_iris(rng):
    """Iris, shuffled and with a little noise of this student's own, so no stored answer fits."""
    X = iris()
    return np.round(X + rng.uniform(-0.1, 0.1, X.shape), 2)[rng.permutation(len(X))]


@functools.cache
def digits():
    """Images of 8 by 8 pixels, one to a row, as integers."""
    X = load_digits().data.astype(int)
    X.flags.writeable = False
    return X


def distinct_components(rng, samples, features):
    """Raw data, tall or wide, whose components are each defined up to sign."""
    rank = min(samples - 1, features)
    noise = rng.normal(size=(samples, rank))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(spectrum(rng, rank) * samples)
    return scores @ rotation(rng, features)[:rank] + rng.uniform(-20, 20, features)
