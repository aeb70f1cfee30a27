"""The reference solution of in_practice."""

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin


def pca_svd(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (values, vectors): the k largest eigenpairs of X's sample covariance, by SVD.

    X is raw (n, d) data, of any scale. It may hold integers or constant columns, and may be
    wider than tall. Centre it, but do not scale it. k is from 1 to the smaller of n and d.
    The k values descend, and are variances over n - 1. vectors is (d, k), with unit columns of
    either sign. Use NumPy's or SciPy's SVD, and no eigenvalue solver. Leave X unchanged.
    """
    ### BEGIN SOLUTION
    deviations = np.asarray(X) - np.mean(X, axis=0)
    _, singular, directions = np.linalg.svd(deviations, full_matrices=False)
    return singular[:k] ** 2 / (len(deviations) - 1), directions[:k].T
    ### END SOLUTION


def top_eigenpairs(C: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (values, vectors): C's k largest eigenpairs, by power iteration and deflation.

    C is a (d, d) covariance matrix, and k is from 1 to d. The wanted eigenvalues lie between
    0.1 and 1000, and each eigenvalue is at most 0.7 of the one before, so 100 rounds are plenty.
    The k values descend. vectors is (d, k), with unit columns of either sign. Each value must be
    right to within 1%, and each entry of a vector to within 0.01. An eigenvector may be at right
    angles to any start that you fix, such as all ones, so start from random numbers.
    Call no library's eigenvalue or SVD solver; `np.linalg.norm` is fine. Leave C unchanged.
    """
    ### BEGIN SOLUTION
    remainder = np.array(C, dtype=float)
    found = np.random.default_rng(0).normal(size=(k, len(remainder)))
    stretches = np.empty(k)
    for place, guess in enumerate(found):
        for _ in range(100):
            guess = remainder @ guess
            guess /= np.sqrt(guess @ guess)
        found[place], stretches[place] = guess, guess @ remainder @ guess
        remainder -= stretches[place] * np.outer(guess, guess)
    return stretches, found.T
    ### END SOLUTION


class PCA(TransformerMixin, BaseEstimator):
    """PCA that learns from one set of rows, and can then be applied to any others.

    n_components is an integer count k, or a fraction between 0 and 1: then k is the fewest
    components that explain at least that much of the variance. It must work as a step of a
    scikit-learn Pipeline. You may call your pca_svd, or NumPy's and SciPy's solvers; of
    scikit-learn, only sklearn.base and sklearn.utils.validation. No method changes its arguments.
    """

    def __init__(self, n_components: int | float) -> None:
        self.n_components = n_components

    def fit(self, X: np.ndarray, y: np.ndarray | None = None) -> "PCA":
        """Learn from raw (n, d) data, centred but not scaled, and return self. Ignore y.

        X may be of any scale, may hold integers, and may be wider than tall.
        A second fit starts afresh. Set:
        mean_                      (d,) the column means
        n_components_              k
        components_                (k, d) unit ROWS of either sign, largest variance first
        explained_variance_        (k,) the variances along them, over n - 1
        explained_variance_ratio_  (k,) their fractions of the total over ALL components
        """
        ### BEGIN SOLUTION
        self.mean_ = np.mean(X, axis=0)
        _, singular, directions = np.linalg.svd(X - self.mean_, full_matrices=False)
        variances = singular**2 / (len(X) - 1)
        shares = variances / variances.sum()
        kept = int(self.n_components)
        if self.n_components < 1:
            kept = 1 + int(np.sum(shares.cumsum()[:-1] < self.n_components))
        self.n_components_, self.components_ = kept, directions[:kept]
        self.explained_variance_, self.explained_variance_ratio_ = variances[:kept], shares[:kept]
        return self
        ### END SOLUTION

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return the (m, k) scores of any m raw rows, even one, using only what fit learnt."""
        ### BEGIN SOLUTION
        return (np.asarray(X) - self.mean_) @ self.components_.T
        ### END SOLUTION

    def inverse_transform(self, scores: np.ndarray) -> np.ndarray:
        """Return the (m, d) rows that these (m, k) scores stand for, in the raw data's units."""
        ### BEGIN SOLUTION
        return np.asarray(scores) @ self.components_ + self.mean_
        ### END SOLUTION
