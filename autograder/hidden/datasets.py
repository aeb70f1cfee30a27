"""Data for hidden graders. The real data sets are loaded once."""

import functools

import numpy as np
from sklearn.datasets import load_iris

from public.data import rotation, spectrum

# Values for constant columns. The mean of six 0.1s is not quite 0.1.
CONSTANTS = [0.1, 0, -2.5]


@functools.cache
def iris():
    """Fisher's iris measurements, as scikit-learn ships them."""
    X = load_iris().data
    X.flags.writeable = False
    return X


def noisy_iris(rng):
    """Iris, shuffled and with a little secret noise, so no stored answer fits."""
    X = iris()
    return np.round(X + rng.uniform(-0.1, 0.1, X.shape), 2)[rng.permutation(len(X))]


def distinct_components(rng, samples, features):
    """Raw data, tall or wide, whose components are each defined up to sign."""
    rank = min(samples - 1, features)
    noise = rng.normal(size=(samples, rank))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(spectrum(rng, rank) * samples)
    return scores @ rotation(rng, features)[:rank] + rng.uniform(-20, 20, features)
