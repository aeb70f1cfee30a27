"""Mistakes that any exercise can have. The engine has the words for these."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from hidden.datasets import iris
from pcakit.authoring.mistakes import mistake

flowers = iris()


def spread_of(X):
    return np.where(X.std(axis=0) < 1e-12, 1.0, X.std(axis=0))


@mistake("covariance_matrix", "no-return")
def only_prints(Z):
    print(np.cov(Z.T))


@mistake("sort_eigenpairs", "no-return")
def only_sorts_in_place(values, vectors):
    values.sort()


@mistake("standardize", "mutates-input")
def standardizes_in_place(X):
    X -= X.mean(axis=0)
    X /= spread_of(X)
    return X


@mistake("sort_eigenpairs", "mutates-input")
def sorts_in_place(values, vectors):
    order = np.argsort(-values)
    values[:], vectors[:] = values[order], vectors[:, order]
    return values, vectors


@mistake("variance_explained", "mutates-input")
def divides_in_place(values):
    values /= values.sum()
    return values


@mistake("standardize", "integer-input")
def truncates(X):
    Z = np.zeros_like(X)
    Z[:] = (X - X.mean(axis=0)) / spread_of(X)
    return Z


@mistake("covariance_matrix", "integer-input")
def raises_for_integers(Z):
    C = Z.T @ Z
    C /= len(Z) - 1
    return C


@mistake("standardize", "ignores-argument")
def reads_the_lessons_data(data):
    return (flowers - flowers.mean(axis=0)) / flowers.std(axis=0)


@mistake("covariance_matrix", "ignores-argument")
def counts_the_lessons_rows(Z):
    return Z.T @ Z / (len(flowers) - 1)


@mistake("select_components", "ignores-argument")
def stored_answer(ratios, threshold=0.95):
    return 2


@mistake("standardize", "fixed-size")
def four_columns(X):
    return np.column_stack([(X[:, j] - X[:, j].mean()) / spread_of(X[:, j]) for j in range(4)])


@mistake("covariance_matrix", "fixed-size")
def divides_by_149(Z):
    return Z.T @ Z / 149


@mistake("covariance_matrix", "fixed-size")
def divides_by_150(Z):
    return Z.T @ Z / 150


@mistake("variance_explained", "fixed-size")
def total_of_four(values):
    return values / 4


@mistake("standardize", "banned-library")
def ready_made_scaler(X):
    return StandardScaler().fit_transform(X)


@mistake("pca", "banned-library")
def ready_made_pca(X, threshold=0.95):
    return PCA(threshold).fit_transform((X - X.mean(axis=0)) / X.std(axis=0))
