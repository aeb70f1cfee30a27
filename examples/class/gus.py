"""Made-up sample: a syntax error in one function."""

import numpy as np


def standardize(X):
    deviation = np.std(X, axis=0)
    deviation[deviation < 1e-12] = 1
    return (X - np.mean(X, axis=0)) / deviation


def covariance_matrix(Z):
    return np.cov(Z, rowvar=False


def eigendecompose(C):
    return np.linalg.eig(C)


def sort_eigenpairs(values, vectors):
    order = np.argsort(values)[::-1]
    return values[order], vectors[:, order]


def variance_explained(values):
    return values / np.sum(values)


def select_components(ratios, threshold=0.95):
    reached = np.cumsum(ratios) >= threshold
    return np.argmax(reached) + 1 if reached.any() else len(ratios)


def project(Z, vectors, k):
    return Z.dot(vectors[:, :k])


def pca(X, threshold=0.95):
    Z = standardize(X)
    values, vectors = eigendecompose(covariance_matrix(Z))
    values, vectors = sort_eigenpairs(values, vectors)
    return project(Z, vectors, select_components(variance_explained(values), threshold=threshold))
