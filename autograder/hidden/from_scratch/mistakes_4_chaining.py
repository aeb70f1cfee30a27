"""Known mistakes in pca."""

import numpy as np

from pcakit.authoring.mistakes import mistake

DESCENDING, ASCENDING = slice(None), slice(None, None, -1)


def scores(X, threshold, ddof=0, values=DESCENDING, vectors=DESCENDING, projected=None):
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=ddof)
    _, singular, rows = np.linalg.svd(Z, full_matrices=False)
    k = 1 + np.sum(np.cumsum(singular[values] ** 2 / (Z**2).sum()) < threshold)
    return (Z if projected is None else projected) @ rows[vectors][:k].T


@mistake("pca", "not-sorted", values=[ASCENDING, DESCENDING], fixed=[None, 0.95])
def pca_without_sorting(X, threshold=0.95, *, values, fixed):
    """Your scores are on the eigenvectors in the solver's order, with the least variance first.

    `sort_eigenpairs` returns new arrays, and leaves the old ones as they were. Look at whether
    you call it, keep both of its results, and pass those on to the later steps.
    """
    return scores(X, fixed or threshold, values=values, vectors=ASCENDING)


@mistake("pca", "projects-raw-data", centred=[False, True])
def projects_raw_data(X, threshold=0.95, *, centred):
    """Your code finds the right components, but projects data that is not standardized.

    The components describe the standardized data, so the scores have to come from it too. Look
    at what you pass to `project`.
    """
    return scores(X, threshold, projected=X - centred * X.mean(axis=0))


@mistake("pca", "fixed-threshold", fixed=[0.95, 0.9, 0.99, 0.85, 0.8])
def pca_with_fixed_threshold(X, threshold=0.95, *, fixed):
    """Your code uses one fixed threshold, whichever is passed in.

    A step that is not given the threshold falls back on its default. Look at whether you pass
    yours on.
    """
    return scores(X, fixed)


@mistake("pca", "fixed-k")
def pca_with_two_components(X, threshold=0.95):
    """Your code always keeps two components.

    Two suit iris, but the number should follow from the data and the threshold. Look at where
    your k comes from.
    """
    return scores(X, 1)[:, :2]


@mistake("pca", "sample-std", convention=True)
def pca_with_sample_std(X, threshold=0.95):
    """Your scores come from columns scaled by the sample standard deviation, with n - 1.

    That is sound, so it keeps most of its marks. This course divides by n: calling your
    `standardize` here keeps that choice in one place.
    """
    return scores(X, threshold, ddof=1)
