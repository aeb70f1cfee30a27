"""The QR algorithm, a small number in the divisor, single precision, and a pca of its own."""

import numpy as np

EPSILON = 1e-8


def standardize(X):
    return ((X - X.mean(0)) / (X.std(0) + EPSILON)).astype(np.float32)


def covariance_matrix(Z):
    return sum(np.outer(row, row) for row in Z) / (Z.shape[0] - 1)


def eigendecompose(C):
    work, vectors = C.copy(), np.eye(len(C))
    for _ in range(300):
        q, r = np.linalg.qr(work)
        work, vectors = r @ q, vectors @ q
    return np.diag(work), vectors


def sort_eigenpairs(values, vectors):
    order = (-values).argsort(kind="stable")
    return values.take(order), vectors.take(order, axis=1)


def variance_explained(values):
    return (value / values.sum() for value in values)


def select_components(ratios, threshold=0.95):
    counts = (k for k in range(1, len(ratios)) if ratios[:k].sum() >= threshold)
    return float(next(counts, len(ratios)))


def project(Z, vectors, k):
    return np.einsum("nd,dk->nk", Z, vectors)[:, :k]


def pca(X, threshold=0.95):
    left, singular, _ = np.linalg.svd((X - X.mean(0)) / X.std(0), full_matrices=False)
    k = int(select_components(singular**2 / np.sum(singular**2), threshold))
    return left[:, :k] * singular[:k]
