"""DataFrames, Series and np.matrix, by way of the SVD, with printing and warnings."""

import warnings

import numpy as np
import pandas as pd


def standardize(X):
    table = pd.DataFrame(X)
    print(table.head())
    return ((table - table.mean()) / table.std(ddof=0).where(table.nunique() > 1)).fillna(0)


def covariance_matrix(Z):
    return pd.DataFrame(Z).cov()


def eigendecompose(C):
    warnings.warn("using the SVD", stacklevel=1)
    _, singular, rows = np.linalg.svd(C)
    return pd.Series(singular), np.matrix(-rows.T)


def sort_eigenpairs(values, vectors):
    ordered = pd.Series(values).sort_values(ascending=False)
    return ordered, pd.DataFrame(vectors)[ordered.index]


def variance_explained(values):
    row = np.matrix(np.asarray(values))
    return row / row.sum()


def select_components(ratios, threshold=0.95):
    running = np.asarray(ratios).cumsum()
    return np.minimum(np.searchsorted(running, threshold - 1e-12) + 1, running.size).astype(
        np.int32
    )


def project(Z, vectors, k):
    return np.matrix(Z) * np.matrix(vectors)[:, :k]


def pca(X, threshold=0.95):
    Z = standardize(X)
    values, vectors = sort_eigenpairs(*eigendecompose(covariance_matrix(Z)))
    return pd.DataFrame(
        project(Z, vectors, select_components(variance_explained(values), threshold))
    )
