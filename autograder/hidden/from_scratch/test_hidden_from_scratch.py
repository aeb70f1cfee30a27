"""The hidden graders of from_scratch: against the reference and, apart from it, scikit-learn.

Each special case of a docstring is in one test only, so that missing it costs one test's marks.
The secret draws the numbers, and never the kind of input or its scale.
"""

import functools

import numpy as np
import pytest
from scipy.stats import random_correlation
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from hidden.datasets import CONSTANTS, iris, noisy_iris
from pcakit.compare import (
    TOLERANCE,
    assert_close,
    assert_close_up_to_sign,
    assert_equal_count,
    require,
    same,
)
from public.data import centred_data, matrix_with, raw_data, rotation, shuffle, spectrum
from public.from_scratch.fingerprints import assert_eigenpairs, sorted_pairs

# Far enough apart for each component to be defined up to sign. Three reach 0.92, four 0.985.
SHARES = np.array([0.5, 0.27, 0.15, 0.065, 0.015])


@functools.cache
def iris_by_scikit_learn():
    scaled = scale(iris())
    return scaled, PCA().fit(scaled)


def assert_sorts(student, values, vectors, order):
    """Given the pairs in `order`, the student returns them as they are here."""
    given = values[order], vectors[:, order]
    got = sorted_pairs(student.sort_eigenpairs(*given), *given)
    require(same(got, sorted_pairs((values, vectors), *given)), "is not in descending order")


def assert_decomposes(student, rng, eigenvalues):
    C = matrix_with(rng, eigenvalues)
    # The residual gathers the error of every entry, and so varies with the draw.
    assert_eigenpairs(student.eigendecompose(C), C, eigenvalues, 3 * TOLERANCE)


def assert_covariance(student, reference, Z):
    assert_close(student.covariance_matrix(Z), reference.covariance_matrix(Z))


def assert_shares(student, values):
    assert_close(student.variance_explained(values), values / sum(values), scale=1)


def assert_projects(student, reference, Z, vectors, k, unit=1):
    expected = reference.project(Z * unit, vectors, k)
    assert_close(student.project(Z * unit, vectors, k), expected, scale=10 * unit)


def random_ratios(rng, size):
    values = np.sort(rng.uniform(1, 10, size))[::-1]
    return values / values.sum()


def threshold_for(rng, ratios, count):
    """A threshold that takes `count` components, well clear of either boundary."""
    return float(ratios[:count].sum() - rng.uniform(0.6, 0.8) * ratios[count - 1])


def data_with_shares(rng, samples):
    """Raw data whose standardized components have the variance ratios in SHARES."""
    noise = rng.normal(size=(samples, len(SHARES)))
    uncorrelated = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(samples)
    correlations = random_correlation.rvs(SHARES * len(SHARES), random_state=rng, tol=1e-9)
    Z = uncorrelated @ np.linalg.cholesky(correlations).T
    return Z * rng.uniform(0.5, 3, len(SHARES)) + rng.uniform(-20, 20, len(SHARES))


@pytest.mark.exercise("standardize")
def test_standardize_iris(student, rng):
    """Matches scikit-learn on iris."""
    X = noisy_iris(rng)
    assert_close(student.standardize(X), scale(X))


@pytest.mark.exercise("standardize")
def test_standardize_shapes(student, reference, rng):
    """Works for a single column, and for wide data."""
    for samples, features in [(rng.integers(20, 220), 1), (5, 12)]:
        X = raw_data(rng, samples, features)
        assert_close(student.standardize(X), reference.standardize(X))


@pytest.mark.exercise("standardize")
def test_standardize_scales(student, reference, rng):
    """Works when the columns' spreads are far apart."""
    Z = reference.standardize(raw_data(rng, rng.integers(10, 30), 5))
    X = (Z + rng.uniform(-9, 9, 5)) * rng.permutation([3e-5, 1e-3, 1, 1e3, 1e5])
    assert_close(student.standardize(X), Z, tolerance=2e-3)


@pytest.mark.exercise("standardize")
def test_standardize_integers(student, reference, rng):
    """Accepts integers."""
    X = rng.integers(-50, 200, size=(rng.integers(8, 30), 3))
    assert_close(student.standardize(X), reference.standardize(X))


@pytest.mark.exercise("standardize")
def test_standardize_constant_columns(student, reference, rng):
    """Turns constant columns into zeros, and still standardizes the others."""
    X = raw_data(rng, 6, 6)
    X[:, rng.choice(6, len(CONSTANTS), replace=False)] = CONSTANTS
    assert_close(student.standardize(X), reference.standardize(X))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_iris(student, rng):
    """Matches scikit-learn on iris."""
    Z, fitted = iris_by_scikit_learn()
    units = rng.uniform(1, 1.5, 4)
    assert_close(
        student.covariance_matrix(Z * units), fitted.get_covariance() * np.outer(units, units)
    )


@pytest.mark.exercise("covariance_matrix")
def test_covariance_unequal_spreads(student, reference, rng):
    """Works for centred columns of unequal spread."""
    assert_covariance(student, reference, centred_data(rng, rng.integers(20, 60), 7))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_wide(student, reference, rng):
    """Works when there are more columns than rows."""
    assert_covariance(student, reference, centred_data(rng, rng.integers(3, 6), 9))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_scales(student, reference, rng):
    """Works for spreads that are far apart."""
    Z = centred_data(rng, 5, 5)
    spreads = rng.permutation([3e-4, 1e-2, 1, 1e2, 1e4])
    Z *= spreads / Z.std(axis=0)
    expected = reference.covariance_matrix(Z)
    assert_close(student.covariance_matrix(Z), expected, scale=np.outer(spreads, spreads))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_integers(student, reference, rng):
    """Accepts integers."""
    half = rng.integers(-6, 7, size=(6, 4))
    assert_covariance(student, reference, np.r_[half, -half])


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_iris(student, rng):
    """Finds scikit-learn's eigenvalues for iris."""
    fitted, unit = iris_by_scikit_learn()[1], rng.uniform(2, 3)
    C, eigenvalues = fitted.get_covariance() * unit, fitted.explained_variance_ * unit
    assert_eigenpairs(student.eigendecompose(C), C, eigenvalues, 3 * TOLERANCE)


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_other_sizes(student, rng):
    """Works for a matrix of another size."""
    assert_decomposes(student, rng, spectrum(rng, 7))


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_scales(student, rng):
    """Works for very small and very large eigenvalues."""
    for size, unit in [(3, 1e-3), (5, 1e5)]:
        assert_decomposes(student, rng, spectrum(rng, size) * unit)


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_ties_and_zero(student, rng):
    """Works when eigenvalues tie, and when one is 0."""
    assert_decomposes(student, rng, spectrum(rng, 4)[[0, 1, 1, 2, 3]] * [1, 1, 1, 1, 0])


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_iris(student, rng):
    """Puts the shuffled pairs of iris back in scikit-learn's order."""
    fitted = iris_by_scikit_learn()[1]
    values = fitted.explained_variance_ * rng.uniform(1, 2)
    assert_sorts(student, values, fitted.components_.T, [2, 0, 3, 1])


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_any_order(student, rng):
    """Sorts pairs that arrive shuffled, ascending or already sorted."""
    size = rng.integers(6, 10)
    for order in (shuffle(rng, size), np.arange(size)[::-1], np.arange(size)):
        assert_sorts(student, spectrum(rng, size), rotation(rng, size), order)


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_scales(student, rng):
    """Works for very small and very large values, and for 0."""
    for units in (1e-6 * np.r_[1, 1, 1, 1, 0], 1e6):
        assert_sorts(student, spectrum(rng, 5) * units, rotation(rng, 5), shuffle(rng, 5))


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_ties(student, rng):
    """Keeps every pair when values tie."""
    values = spectrum(rng, 4)[[0, 1, 1, 2, 3, 3]]
    assert_sorts(student, values, rotation(rng, 6), [4, 1, 0, 5, 3, 2])


@pytest.mark.exercise("variance_explained")
def test_variance_any_number(student, rng):
    """Works for four values, as iris has, and for many."""
    for size in (4, 12):
        assert_shares(student, spectrum(rng, size))


@pytest.mark.exercise("variance_explained")
def test_variance_scales(student, rng):
    """Works for very small and very large values, and for 0."""
    assert_shares(student, np.append(spectrum(rng, 8), 0) * 1e-3)
    assert_shares(student, spectrum(rng, 8) * 1e6)


@pytest.mark.exercise("variance_explained")
def test_variance_keeps_order(student, rng):
    """Keeps the order given."""
    assert_shares(student, spectrum(rng, 9)[shuffle(rng, 9)])


@pytest.mark.exercise("variance_explained")
def test_variance_integers(student, rng):
    """Accepts integers."""
    assert_shares(student, np.cumsum(rng.integers(2, 30, size=10))[::-1])


@pytest.mark.exercise("select_components")
def test_select_iris(student, rng):
    """Keeps as many of iris's components as it takes, for several thresholds."""
    ratios = iris_by_scikit_learn()[1].explained_variance_ratio_
    for count in (1, 3):
        assert_equal_count(
            student.select_components(ratios, threshold_for(rng, ratios, count)), count
        )


@pytest.mark.exercise("select_components")
def test_select_other_ratios(student, rng):
    """Keeps most of a longer list of ratios, or all of it."""
    ratios = random_ratios(rng, 12)
    for count in (rng.integers(5, 11), 12):
        threshold = threshold_for(rng, ratios, count)
        assert_equal_count(student.select_components(ratios, threshold), count)


@pytest.mark.exercise("select_components")
def test_select_default(student, rng):
    """Uses 0.95 when no threshold is given."""
    count = rng.integers(4, 7)  # these reach 0.94, and the next one 0.96
    ratios = np.r_[random_ratios(rng, count) * (0.94 - 0.02 * count) + 0.02, np.full(3, 0.02)]
    assert_equal_count(student.select_components(ratios), count + 1)


@pytest.mark.exercise("select_components")
def test_select_exact_boundary(student, rng):
    """Counts a sum that equals the threshold as enough, and one just below it as too little."""
    halves = 0.5 ** np.arange(1, 7)  # binary fractions, so no round-off blurs the boundary
    ratios = np.r_[halves, halves[-1], 0]
    for count in (rng.integers(2, 5), 7):
        assert_equal_count(student.select_components(ratios, float(ratios[:count].sum())), count)
    ratios = np.r_[random_ratios(rng, 3) * 0.4997 + 0.1, 0.1, 0.1, 0.0003]
    assert_equal_count(student.select_components(ratios, 0.8), 4)


@pytest.mark.exercise("select_components")
def test_select_round_off(student, rng):
    """Keeps every component when round-off leaves the sum just short of 1."""
    ratios = random_ratios(rng, rng.integers(5, 12)) * (1 - 4e-15)
    assert_equal_count(student.select_components(ratios, 1.0), len(ratios))
    assert_equal_count(student.select_components(ratios, threshold_for(rng, ratios, 3)), 3)


@pytest.mark.exercise("project")
def test_project_iris(student, rng):
    """Matches scikit-learn's scores for iris."""
    Z, fitted = iris_by_scikit_learn()
    Z = Z[rng.permutation(len(Z))]
    assert_close(student.project(Z, fitted.components_.T, 2), fitted.transform(Z)[:, :2], scale=10)


@pytest.mark.exercise("project")
def test_project_any_count(student, reference, rng):
    """Keeps one component, or all."""
    Z, vectors = centred_data(rng, rng.integers(10, 40), 7), rotation(rng, 7)
    for k in (1, 7):
        assert_projects(student, reference, Z, vectors, k)


@pytest.mark.exercise("project")
def test_project_new_rows(student, reference, rng):
    """Projects rows of any size whose mean is not 0, even a single one, as they are."""
    Z, vectors = centred_data(rng, 6, 6) + 2, rotation(rng, 6)
    assert_projects(student, reference, Z, vectors, 3, unit=1e4)
    assert_projects(student, reference, Z[:1], vectors, 5, unit=1e-4)


@pytest.mark.exercise("pca")
def test_pca_iris(student, rng):
    """Matches scikit-learn's scores for iris."""
    Z, fitted = iris_by_scikit_learn()
    order = rng.permutation(len(Z))
    assert_close_up_to_sign(student.pca(iris()[order], 0.95), fitted.transform(Z[order])[:, :2])


@pytest.mark.exercise("pca")
def test_pca_agrees_with_scikit_learn(student, reference, rng):
    """Matches scikit-learn on other data, for the threshold given."""
    X = data_with_shares(rng, rng.integers(30, 80))
    threshold = threshold_for(rng, SHARES, 5)
    assert_close_up_to_sign(student.pca(X, threshold), PCA(threshold).fit_transform(scale(X)))
    threshold = threshold_for(rng, SHARES, 1)
    assert_close_up_to_sign(student.pca(X, threshold), reference.pca(X, threshold))


@pytest.mark.exercise("pca")
def test_pca_default_in_any_units(student, reference, rng):
    """Uses 0.95 when no threshold is given, whatever the columns' units."""
    X = data_with_shares(rng, rng.integers(12, 30)) * rng.permutation([0.1, 1, 1, 100, 1e4])
    assert_close_up_to_sign(student.pca(X), reference.pca(X))
