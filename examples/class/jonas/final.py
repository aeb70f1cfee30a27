"""Made-up sample: right on iris, but not for a constant column or a threshold of 1."""

import numpy as np


def standardize(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def covariance_matrix(Z):
    return np.cov(Z, rowvar=False)


def eigendecompose(C):
    return np.linalg.eig(C)


def sort_eigenpairs(values, vectors):
    order = np.argsort(values)[::-1]
    return values[order], vectors[:, order]


def variance_explained(values):
    return values / np.sum(values)


def select_components(ratios, threshold=0.95):
    return np.argmax(np.cumsum(ratios) >= threshold) + 1


def project(Z, vectors, k):
    return Z.dot(vectors[:, :k])


def pca(X, threshold=0.95):
    Z = standardize(X)
    values, vectors = eigendecompose(covariance_matrix(Z))
    values, vectors = sort_eigenpairs(values, vectors)
    return project(Z, vectors, select_components(variance_explained(values), threshold=threshold))
