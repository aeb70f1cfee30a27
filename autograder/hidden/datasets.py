"""Real data for hidden graders, loaded once."""

import functools

import numpy as np
from sklearn.datasets import load_iris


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
