"""SciPy, a stop on the eigenvalue, and scikit-learn's own checks around a call of pca_svd."""

import numpy as np
import scipy.linalg
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data


def pca_svd(X, k):
    axes, spread, _ = scipy.linalg.svd((X - X.mean(axis=0)).T / np.sqrt(len(X) - 1))
    return spread[:k] ** 2, -axes[:, :k]


def top_eigenpairs(C, k, tolerance=1e-12):
    rng = np.random.default_rng()
    values, vectors = np.zeros(k), np.zeros((len(C), k))
    for i in range(k):
        v, previous = rng.normal(size=len(C)), np.inf
        while abs(values[i] - previous) > tolerance:
            v = C @ v
            v /= scipy.linalg.norm(v)
            previous, values[i] = values[i], v @ C @ v
        vectors[:, i] = v
        C = C - values[i] * v[:, None] * v
    return values, vectors


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X, y=None):
        X = validate_data(self, X)
        values, vectors = pca_svd(X, min(X.shape))
        ratios = values / values.sum()
        k = self.get_params()["n_components"]
        self.n_components_ = k = k if k >= 1 else int(np.searchsorted(ratios.cumsum(), k)) + 1
        self.mean_, self.components_ = X.mean(axis=0), vectors[:, :k].T
        self.explained_variance_, self.explained_variance_ratio_ = values[:k], ratios[:k]
        return self

    def transform(self, X):
        check_is_fitted(self)
        return (validate_data(self, X, reset=False) - self.mean_) @ self.components_.T

    def inverse_transform(self, X):
        return check_array(X) @ self.components_ + self.mean_
