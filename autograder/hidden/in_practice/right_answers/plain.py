"""The full SVD, a random start with 1000 rounds, and a class with no base that uses `eig`."""

import numpy as np


def pca_svd(X, k):
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0))
    return (s**2 / (X.shape[0] - 1))[:k], Vt.T[:, :k]


def top_eigenpairs(C, k):
    A = C.copy()
    values, vectors = [], []
    for _ in range(k):
        v = np.random.rand(len(A))
        for _ in range(1000):
            v = A @ v
            v = v / np.linalg.norm(v)
        values.append(v @ A @ v)
        vectors.append(v)
        A -= values[-1] * np.outer(v, v)
    return np.array(values), np.column_stack(vectors)


class PCA:
    def __init__(self, n_components):
        self.wanted = n_components

    def fit(self, X, y=None):
        self.mean_ = np.mean(X, axis=0)
        values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
        order = np.argsort(values)[::-1]
        ratios = values[order] / np.sum(values)
        k = self.wanted
        if isinstance(k, float):
            k = np.argmax(np.cumsum(ratios) >= k) + 1
        self.n_components_ = k
        self.components_ = vectors[:, order[:k]].T
        self.explained_variance_ = values[order[:k]]
        self.explained_variance_ratio_ = ratios[:k]
        return self

    def transform(self, X):
        return np.dot(X - self.mean_, self.components_.T)

    def inverse_transform(self, scores):
        return np.dot(scores, self.components_) + self.mean_
