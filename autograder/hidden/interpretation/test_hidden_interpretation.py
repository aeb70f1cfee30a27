"""The hidden graders of interpretation, but for the plots.

Each special case of a docstring is in one test only, so that missing it costs one test's marks.
"""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from hidden.datasets import noisy_iris
from pcakit.compare import assert_close, assert_equal_count, require, same
from pcakit.wire import Table
from public.data import centred_data, rotation
from public.interpretation.fingerprints import loadings

WORDS = ["oak", "ash", "Elm", "yew", "larch", "maple", "fir", "rowan", "teak", "lime", "box"]
ENTRIES = ["the entries", "the entries are not scaled"]


def around_one(rng, above, below):
    return np.sort(np.r_[rng.uniform(1.05, 6, above), rng.uniform(0.05, 0.95, below)])[::-1]


def with_elbow(rng, before, after):
    """Descending values whose sharpest bend follows `before` of them."""
    drops = np.r_[np.linspace(3, 2, before + 1)[1:], np.linspace(1, 0.6, after)]
    drops *= rng.uniform(0.99, 1.01, len(drops))
    return rng.uniform(0.1, 1) + np.r_[np.cumsum(drops[::-1])[::-1], 0]


def assert_table(student, vectors, names, k, only=None):
    table = Table(vectors.T[:k], [f"PC{i + 1}" for i in range(k)], names)
    got = loadings(student.loadings_table(vectors, names, k), vectors, names, k)
    expected = loadings(table, vectors, names, k)
    alike = all(same(got[aspect], expected[aspect]) for aspect in only or expected)
    require(alike, "is not the table of loadings")


def assert_rebuilds(student, reference, scores, vectors, unit=1):
    expected = reference.reconstruct(scores * unit, vectors)
    assert_close(student.reconstruct(scores * unit, vectors), expected, scale=10 * unit)


def assert_error(student, reference, Z, vectors, k):
    expected = reference.reconstruction_error(Z, vectors, k)
    assert_close(student.reconstruction_error(Z, vectors, k), expected, scale=np.mean(Z**2))


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_counts(student, rng):
    """Counts the values above 1, in short and long lists."""
    for above in (1, rng.integers(2, 6), rng.integers(6, 15)):
        assert_equal_count(student.kaiser_rule(around_one(rng, above, rng.integers(2, 9))), above)


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_boundary(student, rng):
    """Counts a value just above 1, but not 1 itself."""
    above = rng.integers(6, 10)
    values = np.r_[around_one(rng, above, 0), 1.0002, 1, 0.9998, around_one(rng, 0, 3)]
    assert_equal_count(student.kaiser_rule(values), above + 1)


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_any_order(student, rng):
    """Works in any order."""
    above = rng.integers(3, 9)
    assert_equal_count(student.kaiser_rule(np.roll(around_one(rng, above, 2), 1)), above)


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_all_or_none(student, rng):
    """Works when all of the values count, and when none does."""
    size = rng.integers(3, 9)
    assert_equal_count(student.kaiser_rule(around_one(rng, size, 0)), size)
    assert_equal_count(student.kaiser_rule(around_one(rng, 0, size)), 0)


@pytest.mark.exercise("elbow_rule")
def test_elbow_anywhere(student, rng):
    """Finds an elbow near the start, and in the middle."""
    for before in (1, rng.integers(2, 5), rng.integers(5, 9)):
        assert_equal_count(student.elbow_rule(with_elbow(rng, before, 4)), before)


@pytest.mark.exercise("elbow_rule")
def test_elbow_at_the_end(student, rng):
    """Finds an elbow at the last value but one, even of only three."""
    for before in (1, rng.integers(4, 9)):
        assert_equal_count(student.elbow_rule(with_elbow(rng, before, 1)), before)


@pytest.mark.exercise("elbow_rule")
def test_elbow_scales(student, rng):
    """Works for small and for large values."""
    for before, unit in [(rng.integers(2, 4), 1e-4), (rng.integers(4, 8), 1e4)]:
        assert_equal_count(student.elbow_rule(with_elbow(rng, before, 3) * unit), before)


@pytest.mark.exercise("elbow_rule")
def test_elbow_is_the_largest_second_difference(student, rng):
    """Follows the second difference, sign included, where the curve bends more than once."""
    level = rng.integers(2, 6)
    cliff = np.r_[np.full(level, 0.2), 6, 4.5, 1.8, 1.2, 0.1]  # which eases in two steps
    ever_steeper = 100 * np.cumsum(np.r_[np.ones(level), 0.1, 1, 1])
    for drops, before in [(cliff, level + 2), (ever_steeper, level)]:
        values = np.r_[np.cumsum(drops[::-1])[::-1], 0] + rng.uniform(0.1, 1)
        assert_equal_count(student.elbow_rule(values), before)


@pytest.mark.exercise("loadings_table")
def test_loadings_iris(student, rng):
    """Matches scikit-learn's components for iris."""
    vectors = PCA().fit(noisy_iris(rng)).components_.T
    assert_table(student, vectors, WORDS[:4], 2, only=ENTRIES)


@pytest.mark.exercise("loadings_table")
def test_loadings_any_count(student, rng):
    """Has the entries of one component, or of all."""
    vectors, names = rotation(rng, 4), rng.permutation(WORDS)[:4].tolist()
    for k in (1, 4):
        assert_table(student, vectors, names, k, only=ENTRIES)


@pytest.mark.exercise("loadings_table")
def test_loadings_names(student, rng):
    """Names its rows and columns, and keeps their order."""
    assert_table(student, rotation(rng, 6), WORDS[:2] + rng.permutation(WORDS[2:])[:4].tolist(), 3)


@pytest.mark.exercise("loadings_table")
def test_loadings_many_components(student, rng):
    """Keeps more than nine components in their order."""
    assert_table(student, rotation(rng, len(WORDS)), WORDS, len(WORDS), only=ENTRIES)


@pytest.mark.exercise("reconstruct")
def test_reconstruct_iris(student, rng):
    """Matches scikit-learn on iris."""
    X = noisy_iris(rng)
    fitted, two = PCA().fit(X), PCA(2).fit(X)
    scores = two.transform(X)
    expected = two.inverse_transform(scores) - two.mean_
    assert_close(student.reconstruct(scores, fitted.components_.T), expected, scale=10)


@pytest.mark.exercise("reconstruct")
def test_reconstruct_any_count(student, reference, rng):
    """Rebuilds from one component, some, or all."""
    features = rng.integers(5, 9)
    vectors = rotation(rng, features)
    for k in (1, rng.integers(3, features), features):
        scores = centred_data(rng, rng.integers(10, 30), k)
        assert_rebuilds(student, reference, scores, vectors)


@pytest.mark.exercise("reconstruct")
def test_reconstruct_new_rows(student, reference, rng):
    """Rebuilds scores whose mean is not 0, even a single row."""
    scores, vectors = centred_data(rng, 3, 3) + 2, rotation(rng, 6)
    for rows in (scores, scores[:1]):
        assert_rebuilds(student, reference, rows, vectors, unit=1e4)


@pytest.mark.exercise("reconstruct")
def test_reconstruct_without_spare_vectors(student, reference, rng):
    """Works for very small scores, and when vectors has only k columns."""
    assert_rebuilds(student, reference, centred_data(rng, 7, 3), rotation(rng, 6)[:, :3], unit=1e-4)


@pytest.mark.exercise("reconstruction_error")
def test_error_iris(student, rng):
    """Matches the error of scikit-learn's reconstruction of iris."""
    X = noisy_iris(rng)
    fitted, two = PCA().fit(X), PCA(2).fit(X)
    expected = np.mean((X - two.inverse_transform(two.transform(X))) ** 2)
    assert_close(student.reconstruction_error(X - fitted.mean_, fitted.components_.T, 2), expected)


@pytest.mark.exercise("reconstruction_error")
def test_error_any_count(student, reference, rng):
    """Keeps one component, or several."""
    Z, vectors = centred_data(rng, rng.integers(10, 30), 7), rotation(rng, 7)
    for k in (1, int(rng.integers(3, 6))):
        assert_error(student, reference, Z, vectors, k)


@pytest.mark.exercise("reconstruction_error")
def test_error_with_every_component(student, reference, rng):
    """Shrinks to nothing as the last components are kept."""
    Z, vectors = centred_data(rng, 12, 5), rotation(rng, 5)
    for k in (3, 5):
        assert_error(student, reference, Z, vectors, k)


@pytest.mark.exercise("reconstruction_error")
def test_error_new_rows(student, reference, rng):
    """Takes rows of any size whose mean is not 0, even a single one, as they are."""
    Z, vectors = centred_data(rng, 4, 6) + 2, rotation(rng, 6)
    for rows in (Z * 1e3, Z[:1] * 1e-3):
        assert_error(student, reference, rows, vectors, 3)
