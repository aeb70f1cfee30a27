"""The hidden graders of from_scratch: against the reference and, apart from it, scikit-learn."""

import functools

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from hidden.datasets import iris, own_iris
from pcakit.compare import assert_close, assert_close_up_to_sign, assert_equal_count, require, same
from public.data import centred_data, matrix_with, raw_data, rotation, shuffle, spectrum
from public.from_scratch.fingerprints import assert_eigenpairs, sorted_pairs


@functools.cache
def iris_by_scikit_learn():
    scaled = scale(iris())
    return scaled, PCA().fit(scaled)


def assert_sorts(student, values, vectors, order):
    """Given the pairs in `order`, the student returns them as they are here."""
    given = values[order], vectors[:, order]
    got = sorted_pairs(student.sort_eigenpairs(*given), *given)
    require(same(got, sorted_pairs((values, vectors), *given)), "is not in descending order")


def random_ratios(rng, size):
    values = np.sort(rng.uniform(1, 10, size))[::-1]
    return values / values.sum()


def threshold_for(rng, ratios, count):
    """A threshold that takes `count` components, well clear of either boundary."""
    return float(ratios[:count].sum() - rng.uniform(0.2, 0.8) * ratios[count - 1])


def separated_data(rng, samples, features):
    """Raw data whose components are distinct, so that each is defined up to its sign."""
    while True:
        X = raw_data(rng, samples, features)
        values = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]
        ratios = values / features
        if (values[1:] < 0.8 * values[:-1]).all() and np.abs(
            ratios.cumsum() - 0.95
        ).min() > 1e-4 < ratios[-1]:
            return X, ratios


@pytest.mark.exercise("standardize")
def test_standardize_iris(student, rng):
    """Matches scikit-learn on iris."""
    assert_close(student.standardize(iris().copy()), iris_by_scikit_learn()[0])
    X = own_iris(rng)
    assert_close(student.standardize(X), scale(X))


@pytest.mark.exercise("standardize")
def test_standardize_shapes(student, reference, rng):
    """Works for tall, square and wide data."""
    for samples, features in [(rng.integers(20, 220), rng.integers(1, 4)), (6, 6), (5, 12)]:
        X = raw_data(rng, samples, features)
        assert_close(student.standardize(X), reference.standardize(X))


@pytest.mark.exercise("standardize")
def test_standardize_scales(student, reference, rng):
    """Works when the columns' spreads are far apart."""
    Z = reference.standardize(raw_data(rng, rng.integers(10, 30), 5))
    X = (Z + rng.uniform(-9, 9, 5)) * rng.permutation([1e-5, 1e-3, 1, 1e3, 1e6])
    assert_close(student.standardize(X), Z, tolerance=2e-3)


@pytest.mark.exercise("standardize")
def test_standardize_integers(student, reference, rng):
    """Accepts integers."""
    X = rng.integers(-50, 200, size=(rng.integers(8, 30), 3))
    assert_close(student.standardize(X), reference.standardize(X))


@pytest.mark.exercise("standardize")
def test_standardize_constant_columns(student, reference, rng):
    """Turns constant columns into zeros, and still standardizes the others."""
    X = raw_data(rng, 16, 6)
    X[:, rng.choice(6, 2, replace=False)] = [rng.integers(1, 40) / 4, 0]
    assert_close(student.standardize(X), reference.standardize(X))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_iris(student, rng):
    """Matches scikit-learn on iris."""
    Z, fitted = iris_by_scikit_learn()
    units = rng.uniform(0.5, 2, 4)
    assert_close(
        student.covariance_matrix(Z * units), fitted.get_covariance() * np.outer(units, units)
    )


@pytest.mark.exercise("covariance_matrix")
def test_covariance_agrees_with_scikit_learn(student, rng):
    """Matches scikit-learn on centred columns of unequal spread."""
    Z = centred_data(rng, samples=rng.integers(20, 60), features=rng.integers(5, 9))
    assert_close(student.covariance_matrix(Z), PCA().fit(Z).get_covariance())


@pytest.mark.exercise("covariance_matrix")
def test_covariance_shapes_and_scales(student, reference, rng):
    """Works for square and wide data, and for spreads that are far apart."""
    for samples, features in [(5, 5), (rng.integers(3, 6), 9)]:
        Z = centred_data(rng, samples, features) * 10 ** rng.uniform(-4, 4, features)
        expected = reference.covariance_matrix(Z)
        spreads = np.sqrt(np.diag(expected))
        assert_close(student.covariance_matrix(Z), expected, scale=np.outer(spreads, spreads))


@pytest.mark.exercise("covariance_matrix")
def test_covariance_integers(student, reference, rng):
    """Accepts integers."""
    Z = rng.integers(-9, 10, size=(rng.integers(8, 20), 3))
    Z[-1] -= Z.sum(axis=0)
    assert_close(student.covariance_matrix(Z), reference.covariance_matrix(Z))


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_iris(student, rng):
    """Finds scikit-learn's eigenvalues for iris."""
    fitted, unit = iris_by_scikit_learn()[1], rng.uniform(1.5, 3)
    C = fitted.get_covariance() * unit
    assert_eigenpairs(student.eigendecompose(C), C, fitted.explained_variance_ * unit)


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_sizes_and_scales(student, rng):
    """Works for matrices of other sizes and scales."""
    for size, unit in [(3, 1e-3), (rng.integers(5, 9), 1e5)]:
        eigenvalues = spectrum(rng, size) * unit
        C = matrix_with(rng, eigenvalues)
        assert_eigenpairs(student.eigendecompose(C), C, eigenvalues)


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_ties_and_zero(student, rng):
    """Works when eigenvalues tie, and when one is 0."""
    for eigenvalues in (spectrum(rng, 4)[[0, 1, 1, 2, 3]], spectrum(rng, 4) * [1, 1, 1, 0]):
        C = matrix_with(rng, eigenvalues)
        assert_eigenpairs(student.eigendecompose(C), C, eigenvalues)


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_iris(student, rng):
    """Puts the shuffled pairs of iris back in scikit-learn's order."""
    fitted = iris_by_scikit_learn()[1]
    values = fitted.explained_variance_ * rng.uniform(1, 2)
    assert_sorts(student, values, fitted.components_.T, shuffle(rng, 4))


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_any_order(student, rng):
    """Sorts pairs that arrive shuffled, ascending or already sorted."""
    size = rng.integers(5, 10)
    for order in (shuffle(rng, size), np.arange(size)[::-1], np.arange(size)):
        values = spectrum(rng, size) * 10 ** rng.uniform(-6, 6)
        assert_sorts(student, values, rotation(rng, size), order)


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_ties(student, rng):
    """Keeps every pair when values tie, or are 0."""
    values = spectrum(rng, 4)[[0, 1, 1, 2, 3, 3]] * [1, 1, 1, 1, 0, 0]
    assert_sorts(student, values, rotation(rng, 6), [4, 1, 0, 5, 3, 2])


@pytest.mark.exercise("variance_explained")
def test_variance_iris(student, rng):
    """Matches scikit-learn's ratios for iris."""
    fitted = iris_by_scikit_learn()[1]
    values = fitted.explained_variance_
    assert_close(student.variance_explained(values.copy()), fitted.explained_variance_ratio_)
    values = values + rng.uniform(0, 0.05, 4)
    assert_close(student.variance_explained(values), values / sum(values))


@pytest.mark.exercise("variance_explained")
def test_variance_sizes_and_scales(student, reference, rng):
    """Works for any number of values, small or large."""
    for size, unit in [(3, 1e-3), (rng.integers(5, 13), 1e6)]:
        values = spectrum(rng, size) * unit
        assert_close(student.variance_explained(values), reference.variance_explained(values))


@pytest.mark.exercise("variance_explained")
def test_variance_keeps_order(student, reference, rng):
    """Keeps the order given, zeros included."""
    values = np.append(spectrum(rng, 5), 0)[shuffle(rng, 6)]
    assert_close(student.variance_explained(values), reference.variance_explained(values))


@pytest.mark.exercise("variance_explained")
def test_variance_integers(student, reference, rng):
    """Accepts integers."""
    values = np.cumsum(rng.integers(2, 30, size=5))[::-1]
    assert_close(student.variance_explained(values), reference.variance_explained(values))


@pytest.mark.exercise("select_components")
def test_select_iris(student, rng):
    """Keeps as many of iris's components as it takes, for several thresholds."""
    ratios = iris_by_scikit_learn()[1].explained_variance_ratio_
    for count in (1, 2, 3):
        assert_equal_count(
            student.select_components(ratios, threshold_for(rng, ratios, count)), count
        )


@pytest.mark.exercise("select_components")
def test_select_agrees_with_scikit_learn(student, rng):
    """Matches scikit-learn on other data."""
    Z = centred_data(rng, samples=30, features=9)
    ratios = np.linalg.svd(Z, compute_uv=False) ** 2 / (Z**2).sum()
    threshold = threshold_for(rng, ratios, rng.integers(5, 8))
    assert_equal_count(
        student.select_components(ratios, threshold), PCA(threshold).fit(Z).n_components_
    )
    assert_equal_count(student.select_components(ratios, threshold_for(rng, ratios, 2)), 2)


@pytest.mark.exercise("select_components")
def test_select_default(student, rng):
    """Uses 0.95 when no threshold is given."""
    for count, reached in [(rng.integers(2, 6), 0.9505), (rng.integers(6, 9), 0.9495)]:
        ratios = np.r_[random_ratios(rng, count) * reached, np.full(20, (1 - reached) / 20)]
        assert_equal_count(student.select_components(ratios), count + (reached < 0.95))


@pytest.mark.exercise("select_components")
def test_select_exact_boundary(student, rng):
    """Counts a sum that equals the threshold exactly as enough."""
    halves = 0.5 ** np.arange(1, 9)  # binary fractions, so no round-off blurs the boundary
    ratios = np.r_[halves, halves[-1], 0]
    for count in (rng.integers(1, 8), 9):
        assert_equal_count(student.select_components(ratios, float(ratios[:count].sum())), count)


@pytest.mark.exercise("select_components")
def test_select_round_off(student, rng):
    """Keeps every component when round-off leaves the sum just short of 1."""
    ratios = random_ratios(rng, rng.integers(5, 12)) * (1 - 2e-15)
    assert_equal_count(student.select_components(ratios, 1.0), len(ratios))
    assert_equal_count(student.select_components(ratios, threshold_for(rng, ratios, 3)), 3)


@pytest.mark.exercise("project")
def test_project_iris(student, rng):
    """Matches scikit-learn's scores for iris."""
    Z, fitted = iris_by_scikit_learn()
    Z = Z[rng.permutation(len(Z))]
    assert_close(student.project(Z, fitted.components_.T, 2), fitted.transform(Z)[:, :2])


@pytest.mark.exercise("project")
def test_project_any_count(student, reference, rng):
    """Keeps one component, some, or all."""
    features = rng.integers(5, 9)
    Z, vectors = centred_data(rng, rng.integers(10, 40), features), rotation(rng, features)
    for k in (1, int(rng.integers(3, features)), int(features)):
        assert_close(student.project(Z, vectors, k), reference.project(Z, vectors, k))


@pytest.mark.exercise("project")
def test_project_new_rows(student, reference, rng):
    """Projects rows whose mean is not 0, even a single one, as they are."""
    Z, vectors = raw_data(rng, 5, 5) * 10 ** rng.uniform(-4, 4), rotation(rng, 5)
    for rows in (Z, Z[:1]):
        assert_close(student.project(rows, vectors, 3), reference.project(rows, vectors, 3))


@pytest.mark.exercise("pca")
def test_pca_iris(student, rng):
    """Matches scikit-learn's scores for iris."""
    Z, fitted = iris_by_scikit_learn()
    order = rng.permutation(len(Z))
    assert_close_up_to_sign(student.pca(iris()[order]), fitted.transform(Z[order])[:, :2])


@pytest.mark.exercise("pca")
def test_pca_agrees_with_scikit_learn(student, reference, rng):
    """Matches scikit-learn on other data, for the threshold given."""
    X, ratios = separated_data(rng, rng.integers(30, 80), 5)
    threshold = threshold_for(rng, ratios, rng.integers(3, 6))
    assert_close_up_to_sign(student.pca(X, threshold), PCA(threshold).fit_transform(scale(X)))
    threshold = threshold_for(rng, ratios, 1)
    assert_close_up_to_sign(student.pca(X, threshold), reference.pca(X, threshold))


@pytest.mark.exercise("pca")
def test_pca_default_in_any_units(student, reference, rng):
    """Uses 0.95 when no threshold is given, whatever the columns' units."""
    X = separated_data(rng, rng.integers(12, 30), 6)[0] * 10 ** rng.uniform(-1, 4, 6)
    assert_close_up_to_sign(student.pca(X), reference.pca(X))
