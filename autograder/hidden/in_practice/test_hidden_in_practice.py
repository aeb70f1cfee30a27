"""The hidden graders of in_practice: against scikit-learn, and against known eigenpairs."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from hidden.datasets import digits, distinct_components
from pcakit.compare import as_pair, assert_close, assert_close_up_to_sign, require, same, with_shape
from public.data import rotation
from public.in_practice import using
from public.in_practice.fingerprints import ITERATION_TOLERANCE, estimator


def by_scikit_learn(n_components):
    return PCA(n_components, svd_solver="full")


def assert_svd(student, X, k):
    values, vectors = as_pair(student.pca_svd(X, k))
    fitted = by_scikit_learn(k).fit(X)
    assert_close(values, fitted.explained_variance_)
    assert_close_up_to_sign(vectors, fitted.components_.T)


def assert_iterates(student, rng, size, k, largest, rank=None):
    eigenvalues = largest * np.cumprod(np.r_[1, rng.uniform(0.5, 0.68, size - 1)])
    eigenvalues[rank or size :] = 0
    axes = rotation(rng, size)
    C = (axes * eigenvalues) @ axes.T
    values, vectors = as_pair(student.top_eigenpairs((C + C.T) / 2, k))
    assert_close(values, eigenvalues[:k], ITERATION_TOLERANCE, scale=eigenvalues[:k])
    vectors = with_shape(vectors, (size, k))
    signs = np.sign((vectors * axes[:, :k]).sum(axis=0))
    assert_close(vectors * signs, axes[:, :k], ITERATION_TOLERANCE, scale=1)


def assert_like_scikit_learn(student, driver, *args, only=None):
    report = student.run(driver, *args)
    got, expected = estimator(report, *args), estimator(driver(by_scikit_learn, *args), *args)
    alike = all(same(got.get(aspect), expected[aspect]) for aspect in only or expected)
    require(alike, "differs from scikit-learn's")


def fraction_for(rng, X, count):
    """A fraction that takes `count` components, well clear of either boundary."""
    ratios = by_scikit_learn(count).fit(X).explained_variance_ratio_
    return float(ratios.sum() - rng.uniform(0.2, 0.8) * ratios[-1])


@pytest.mark.exercise("pca_svd")
def test_svd_values(student, rng):
    """Finds scikit-learn's variances."""
    X = distinct_components(rng, rng.integers(20, 50), 6)
    values, _ = as_pair(student.pca_svd(X, 4))
    assert_close(values, by_scikit_learn(4).fit(X).explained_variance_)


@pytest.mark.exercise("pca_svd")
def test_svd_vectors(student, rng):
    """Finds scikit-learn's components."""
    X = distinct_components(rng, rng.integers(20, 50), 7)
    _, vectors = as_pair(student.pca_svd(X, 3))
    assert_close_up_to_sign(vectors, by_scikit_learn(3).fit(X).components_.T)


@pytest.mark.exercise("pca_svd")
def test_svd_counts_and_scales(student, rng):
    """Keeps one component or all, of small or large data."""
    features = int(rng.integers(5, 9))
    for k, unit in [(1, 1e-4), (features, 1e4)]:
        assert_svd(student, distinct_components(rng, 15, features) * unit, k)


@pytest.mark.exercise("pca_svd")
def test_svd_square_and_wide(student, rng):
    """Works for square and wide data."""
    for samples, features in [(6, 6), (rng.integers(5, 9), rng.integers(30, 60))]:
        assert_svd(student, distinct_components(rng, samples, features), 4)


@pytest.mark.exercise("pca_svd")
def test_svd_digits(student, rng):
    """Works for images of digits, which have integer pixels and blank corners."""
    assert_svd(student, rng.choice(digits(), 30, replace=False), 5)


@pytest.mark.exercise("top_eigenpairs")
def test_power_first_pair(student, rng):
    """Finds the largest eigenpair."""
    assert_iterates(student, rng, rng.integers(4, 9), 1, rng.uniform(2, 20))


@pytest.mark.exercise("top_eigenpairs")
def test_power_deflates(student, rng):
    """Finds the later pairs too."""
    assert_iterates(student, rng, rng.integers(7, 13), 4, rng.uniform(10, 50))


@pytest.mark.exercise("top_eigenpairs")
def test_power_small_values(student, rng):
    """Works when the eigenvalues are below 1."""
    assert_iterates(student, rng, 6, 2, rng.uniform(0.5, 0.9))


@pytest.mark.exercise("top_eigenpairs")
def test_power_large_values(student, rng):
    """Works for a larger matrix, with large eigenvalues and some of 0."""
    assert_iterates(student, rng, rng.integers(20, 30), 2, rng.uniform(500, 1000), rank=8)


@pytest.mark.exercise("PCA")
def test_estimator_axes(student, rng):
    """Learns the mean and the components."""
    X = distinct_components(rng, rng.integers(20, 50), 6)
    only = ["mean_", "components_", "n_components_"]
    assert_like_scikit_learn(student, using.fit, int(rng.integers(3, 6)), X, only=only)


@pytest.mark.exercise("PCA")
def test_estimator_variances(student, rng):
    """Learns the variances, and their shares of the total."""
    X = distinct_components(rng, rng.integers(20, 50), 7) * 10 ** rng.uniform(-2, 3)
    only = ["explained_variance_", "explained_variance_ratio_"]
    assert_like_scikit_learn(student, using.fit, 3, X, only=only)


@pytest.mark.exercise("PCA")
def test_estimator_fraction(student, rng):
    """Keeps the fewest components that explain a fraction, and decides anew at each fit."""
    X, only = distinct_components(rng, 20, 8), ["n_components_", "components_"]
    for data, count in [(X, 1), (distinct_components(rng, 20, 4), 4)]:
        assert_like_scikit_learn(
            student, using.fit, fraction_for(rng, data, count), data, only=only
        )
    fraction, earlier = fraction_for(rng, X, int(rng.integers(3, 7))), X * [1e3, *[1] * 7]
    assert_like_scikit_learn(student, using.fit_again, fraction, X, earlier, only=only)


@pytest.mark.exercise("PCA")
def test_estimator_new_rows(student, rng):
    """Transforms rows that it has never seen, even a single one."""
    X, new = distinct_components(rng, 25, 5), distinct_components(rng, 7, 5)
    for rows in (new, new[:1]):
        assert_like_scikit_learn(student, using.transform, 3, X, rows, only=["transform(new_rows)"])


@pytest.mark.exercise("PCA")
def test_estimator_inverse(student, rng):
    """Maps scores back to the data's own units, from one component or all."""
    X, new = distinct_components(rng, 25, 5), distinct_components(rng, 7, 5)
    only = ["inverse_transform of those scores"]
    for k in (1, 5):
        assert_like_scikit_learn(student, using.round_trip, k, X, new, only=only)


@pytest.mark.exercise("PCA")
def test_estimator_wide_integers(student, rng):
    """Works for integer data that is wider than tall."""
    X = (100 * distinct_components(rng, 6, rng.integers(12, 20))).astype(int)
    only = ["components_", "transform(new_rows)"]
    assert_like_scikit_learn(student, using.transform, 3, X, X[:4] + 7, only=only)


@pytest.mark.exercise("PCA")
def test_estimator_in_pipeline(student, rng):
    """Works as a step of a scikit-learn Pipeline."""
    X, new = distinct_components(rng, 25, 6), distinct_components(rng, 7, 6)
    y = X @ rng.normal(size=6)
    # A regression on the scores is a least-squares fit, which is quicker than a second Pipeline.
    fitted = by_scikit_learn(3).fit(X)
    slopes = np.linalg.lstsq(fitted.transform(X), y)[0]
    report = student.run(using.in_pipeline, 3, X, y, new)
    assert_close(report["predictions"], y.mean() + fitted.transform(new) @ slopes)
