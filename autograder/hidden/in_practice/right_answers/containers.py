"""Lists and tables, deflation by projection, and attributes as properties."""

import random

import numpy as np
import pandas as pd


def pca_svd(X, k):
    table = pd.DataFrame(X)
    result = np.linalg.svd(table - table.mean(), full_matrices=False)
    return pd.Series(result.S**2).head(k) / (len(table) - 1), pd.DataFrame(result.Vh).head(k).T


def top_eigenpairs(C, k):
    found = []
    for _ in range(k):
        v = np.array([random.random() for _ in C])
        for _ in range(100):
            w = C @ v
            w -= sum((w @ u) * u for u in found)
            v, before = w / np.linalg.norm(w), v
            if np.allclose(v, before, atol=1e-5):
                break
        found.append(v)
    return [[np.linalg.norm(C @ v) for v in found], np.transpose(found).tolist()]


class PCA:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X, y=None):
        table = pd.DataFrame(X)
        self.mean_ = table.mean()
        values, vectors = np.linalg.eigh(table.cov())
        self._values, self._rows = values[::-1], vectors.T[::-1]
        return self

    @property
    def n_components_(self):
        if self.n_components >= 1:
            return self.n_components
        return sum(self._values.cumsum() < self.n_components * self._values.sum()) + 1

    @property
    def components_(self):
        return np.matrix(self._rows[: self.n_components_])

    @property
    def explained_variance_(self):
        return self._values[: self.n_components_].tolist()

    @property
    def explained_variance_ratio_(self):
        return [value / self._values.sum() for value in self.explained_variance_]

    def transform(self, X):
        return (pd.DataFrame(X) - self.mean_) @ np.asarray(self.components_).T

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, scores):
        return pd.DataFrame(np.asarray(scores) @ self.components_) + self.mean_
