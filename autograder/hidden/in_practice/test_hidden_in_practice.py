"""The hidden graders of in_practice: against scikit-learn, and against known eigenpairs.

Each special case of a docstring is in one test only, so that missing it costs one test's marks.
Tests that draw from `shared_rng` judge different parts of one call.
"""

import functools
import pickle

import numpy as np
import pytest
from sklearn.decomposition import PCA

from hidden.datasets import distinct_components
from hidden.in_practice.examples import AGAINST_FIXED_STARTS, SMALL_AND_CLOSE
from pcakit.compare import (
    TOLERANCE,
    as_pair,
    assert_close,
    assert_close_up_to_sign,
    require,
    same,
    with_shape,
)
from public.data import matrix_with
from public.in_practice import using
from public.in_practice.fingerprints import ITERATION_TOLERANCE, estimator

AXES = ["mean_", "components_", "each component is a row of components_", "n_components_"]
SCORES = ["transform(new_rows)"]
REBUILT = ["inverse_transform of those scores", "inverse_transform leaves its argument unchanged"]


def by_scikit_learn(driver, *args):
    """What scikit-learn's PCA gives. A whole class has the same data, so it is worked out once."""
    return _by_scikit_learn(driver, pickle.dumps(args))


@functools.lru_cache(maxsize=64)
def _by_scikit_learn(driver, pickled):
    args = pickle.loads(pickled)
    return estimator(driver(functools.partial(PCA, svd_solver="full"), *args), *args)


def assert_svd(student, X, k, parts=("values", "vectors")):
    values, vectors = as_pair(student.pca_svd(X, k))
    fitted = by_scikit_learn(using.fit, k, X)
    if "values" in parts:
        assert_close(values, fitted["explained_variance_"])
    if "vectors" in parts:
        # Entries are judged against 1, so that the tolerance is the same for every secret.
        axes = fitted["components_"].T
        assert_close_up_to_sign(vectors, axes, TOLERANCE / np.abs(axes).max())


def well_separated(rng, size, largest):
    """Far quicker to converge than the public examples, so that no start is an unlucky one."""
    return matrix_with(rng, largest * np.cumprod(np.r_[1, rng.uniform(0.4, 0.45, size - 1)]))


def assert_iterates(student, C, k, judged=slice(None), parts=("values", "vectors")):
    eigenvalues, axes = (part[..., ::-1][..., :k][..., judged] for part in np.linalg.eigh(C))
    values, vectors = as_pair(student.top_eigenpairs(C, k))
    if "values" in parts:
        assert_close(
            with_shape(values, (k,))[judged], eigenvalues, ITERATION_TOLERANCE, eigenvalues
        )
    if "vectors" in parts:
        vectors = with_shape(vectors, (len(C), k))[:, judged]
        assert_close(vectors * np.sign((vectors * axes).sum(axis=0)), axes, ITERATION_TOLERANCE, 1)


def assert_like_scikit_learn(student, driver, *args, only):
    got, expected = estimator(student.run(driver, *args), *args), by_scikit_learn(driver, *args)
    for aspect in only:
        require(same(got.get(aspect), expected[aspect]), f"differs from scikit-learn's: {aspect}")


def assert_round_trip(student, rng, only, k=3, new_rows=7, unit=1):
    X, new = (unit * distinct_components(rng, samples, 6) for samples in (25, 7))
    assert_like_scikit_learn(student, using.round_trip, k, X, new[:new_rows], only=only)


def fraction_for(rng, X, count):
    """A fraction that takes `count` components, well clear of either boundary."""
    ratios = by_scikit_learn(using.fit, count, X)["explained_variance_ratio_"]
    return float(ratios.sum() - rng.uniform(0.3, 0.7) * ratios[-1])


@pytest.mark.exercise("pca_svd")
def test_svd_values(student, shared_rng):
    """Finds scikit-learn's variances."""
    assert_svd(student, distinct_components(shared_rng, 30, 7), 4, ["values"])


@pytest.mark.exercise("pca_svd")
def test_svd_vectors(student, shared_rng):
    """Finds scikit-learn's components."""
    assert_svd(student, distinct_components(shared_rng, 30, 7), 4, ["vectors"])


@pytest.mark.exercise("pca_svd")
def test_svd_counts_and_scales(student, rng):
    """Keeps one component or all, of small or large data."""
    for k, unit in [(1, 1e-4), (6, 1e4)]:
        assert_svd(student, distinct_components(rng, 15, 6) * unit, k)


@pytest.mark.exercise("pca_svd")
def test_svd_wide(student, rng):
    """Works for data that is wider than tall."""
    assert_svd(student, distinct_components(rng, rng.integers(6, 9), 30), 4)


@pytest.mark.exercise("pca_svd")
def test_svd_integers(student, rng):
    """Accepts integers."""
    assert_svd(student, (100 * distinct_components(rng, 12, 5)).astype(int), 3)


@pytest.mark.exercise("pca_svd")
def test_svd_constant_column(student, rng):
    """Works when a column is constant."""
    assert_svd(student, np.insert(distinct_components(rng, 12, 4), 2, 5, axis=1), 5)


@pytest.mark.exercise("top_eigenpairs")
def test_power_first_pair(student, shared_rng):
    """Finds the largest eigenpair."""
    assert_iterates(student, well_separated(shared_rng, 8, 20), 3, judged=slice(1))


@pytest.mark.exercise("top_eigenpairs")
def test_power_later_values(student, shared_rng):
    """Finds the later eigenvalues too."""
    assert_iterates(student, well_separated(shared_rng, 8, 20), 3, parts=["values"])


@pytest.mark.exercise("top_eigenpairs")
def test_power_later_vectors(student, shared_rng):
    """Finds the later eigenvectors too."""
    assert_iterates(student, well_separated(shared_rng, 8, 20), 3, parts=["vectors"])


@pytest.mark.exercise("top_eigenpairs")
def test_power_small_values(student, rng):
    """Finds every pair of a matrix whose eigenvalues are small."""
    assert_iterates(student, SMALL_AND_CLOSE, 3)  # a public example: the same for every secret
    assert_iterates(student, well_separated(rng, 4, 0.5), 1)


@pytest.mark.exercise("top_eigenpairs")
def test_power_large_values(student, rng):
    """Works for a larger matrix, with large eigenvalues and some of 0."""
    assert_iterates(student, matrix_with(rng, np.r_[900 * 0.45 ** np.arange(6), np.zeros(6)]), 1)


@pytest.mark.exercise("top_eigenpairs")
def test_power_any_direction(student, shared_rng):
    """Finds the eigenvectors whichever way they point."""
    assert_iterates(student, well_separated(shared_rng, 8, 20), 3)
    for C in AGAINST_FIXED_STARTS:
        assert_iterates(student, C, 1)


@pytest.mark.exercise("PCA")
def test_estimator_axes(student, shared_rng):
    """Learns the mean and the components."""
    assert_round_trip(student, shared_rng, AXES)


@pytest.mark.exercise("PCA")
def test_estimator_variances(student, shared_rng):
    """Learns the variances, and their shares of the total."""
    assert_round_trip(student, shared_rng, ["explained_variance_", "explained_variance_ratio_"])


@pytest.mark.exercise("PCA")
def test_estimator_new_rows(student, shared_rng):
    """Transforms rows that it has never seen."""
    assert_round_trip(student, shared_rng, SCORES)


@pytest.mark.exercise("PCA")
def test_estimator_inverse(student, shared_rng):
    """Maps scores back to the data's own units."""
    assert_round_trip(student, shared_rng, REBUILT)


@pytest.mark.exercise("PCA")
def test_estimator_fraction(student, rng):
    """Keeps the fewest components that explain a fraction."""
    X = distinct_components(rng, 20, 4)
    for count in (1, 4):
        fraction = fraction_for(rng, X, count)
        assert_like_scikit_learn(student, using.fit, fraction, X, only=["n_components_"])


@pytest.mark.exercise("PCA")
def test_estimator_fits_again(student, rng):
    """Decides anew at each fit."""
    X = distinct_components(rng, 20, 8)
    fraction, earlier = fraction_for(rng, X, int(rng.integers(3, 7))), X * [1e3, *[1] * 7]
    assert_like_scikit_learn(student, using.fit_again, fraction, X, earlier, only=["components_"])


@pytest.mark.exercise("PCA")
def test_estimator_one_component(student, rng):
    """Keeps a single component, of data in large units."""
    assert_round_trip(student, rng, SCORES + REBUILT, k=1, unit=1e4)


@pytest.mark.exercise("PCA")
def test_estimator_one_row(student, rng):
    """Keeps every component, and transforms a single row in small units."""
    assert_round_trip(student, rng, ["explained_variance_", *SCORES], k=6, new_rows=1, unit=1e-3)


@pytest.mark.exercise("PCA")
def test_estimator_wide(student, rng):
    """Works for data that is wider than tall."""
    X, only = distinct_components(rng, 6, 14), ["components_", "explained_variance_"]
    assert_like_scikit_learn(student, using.fit, 3, X, only=only)


@pytest.mark.exercise("PCA")
def test_estimator_integers(student, rng):
    """Accepts integers."""
    X = (100 * distinct_components(rng, 9, 5)).astype(int)
    assert_like_scikit_learn(student, using.round_trip, 3, X, X[:4] + 7, only=SCORES)


@pytest.mark.exercise("PCA")
def test_estimator_in_pipeline(student, rng):
    """Works as a step of a scikit-learn Pipeline."""
    X, new = distinct_components(rng, 25, 6), distinct_components(rng, 7, 6)
    args = 3, X, X @ rng.normal(size=6), new
    assert_like_scikit_learn(student, using.in_pipeline, *args, only=["a Pipeline's predictions"])
