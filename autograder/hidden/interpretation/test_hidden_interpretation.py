"""The hidden graders of interpretation."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from hidden.datasets import own_iris
from pcakit.compare import assert_close, assert_equal_count, require, same
from pcakit.wire import Table
from public.data import centred_data, raw_data, rotation
from public.interpretation.drawing import score_plot, scree
from public.interpretation.fingerprints import loadings
from public.interpretation.scores_reading import read_scores
from public.interpretation.scree_reading import RIGHT, read_scree

WORDS = ["oak", "ash", "Elm", "yew", "larch", "maple", "fir", "rowan", "teak", "lime", "box"]
ENTRIES = ["the entries", "the entries are not scaled"]


def around_one(rng, above, below):
    return np.sort(np.r_[rng.uniform(1.001, 6, above), rng.uniform(0, 0.999, below)])[::-1]


def with_elbow(rng, before, after):
    """Descending values whose sharpest bend follows `before` of them."""
    drops = np.r_[rng.uniform(2, 3, before), rng.uniform(0.05, 0.5, after)]
    return rng.uniform(0.1, 1) + np.r_[np.cumsum(drops[::-1])[::-1], 0]


def assert_table(student, vectors, names, k, only=None):
    table = Table(vectors.T[:k], [f"PC{i + 1}" for i in range(k)], names)
    got = loadings(student.loadings_table(vectors, names, k), vectors, names, k)
    expected = loadings(table, vectors, names, k)
    alike = all(same(got[aspect], expected[aspect]) for aspect in only or expected)
    require(alike, "is not the table of loadings")


def ratios_of(rng, size):
    """Descending fractions, of which no two look alike on a plot."""
    values = np.cumsum(rng.uniform(1, 2, size))[::-1] + 2
    return values / values.sum()


def assert_scree(student, rng, size, *parts):
    ratios, threshold = ratios_of(rng, size), round(rng.uniform(0.55, 0.88), 2)
    found = read_scree(student.run(scree, ratios, threshold), ratios, threshold)
    require(all(found[part] == RIGHT for part in parts), "is not the plot described")


def assert_score_plot(student, rng, kinds, *parts):
    labels = rng.permutation(np.resize(kinds, rng.integers(15, 25)))
    # Each sample has a place of its own along PC1, so that none hides another.
    scores = rng.normal(size=(len(labels), rng.integers(3, 6)))
    scores[:, 0] = rng.permutation(len(labels)) - rng.uniform(5, 9)
    ratios = np.r_[rng.uniform(0.42, 0.55), rng.uniform(0.17, 0.27), np.zeros(5)]
    ratios[2:] = (1 - ratios.sum()) * ratios_of(rng, 5)
    found = read_scores(student.run(score_plot, scores, labels, ratios), scores, labels, ratios)
    require(all(found[part] == RIGHT for part in parts), "is not the plot described")


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_counts(student, rng):
    """Counts the values above 1, in short and long lists."""
    for above in (1, rng.integers(2, 6), rng.integers(6, 15)):
        assert_equal_count(student.kaiser_rule(around_one(rng, above, rng.integers(2, 9))), above)


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_boundary(student, rng):
    """Counts a value just above 1, but not 1 itself."""
    for above in (rng.integers(1, 4), rng.integers(4, 8)):
        values = np.r_[around_one(rng, above, 0), 1.0005, 1, around_one(rng, 0, 3)]
        assert_equal_count(student.kaiser_rule(values), above + 1)


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_any_order_all_or_none(student, rng):
    """Works in any order, and when all of the values count or none does."""
    size = rng.integers(3, 9)
    assert_equal_count(student.kaiser_rule(np.roll(around_one(rng, size, 4), 2)), size)
    assert_equal_count(student.kaiser_rule(around_one(rng, size + 1, 0)), size + 1)
    assert_equal_count(student.kaiser_rule(around_one(rng, 0, size)), 0)


@pytest.mark.exercise("elbow_rule")
def test_elbow_anywhere(student, rng):
    """Finds an elbow near the start, in the middle and near the end."""
    for before, after in [(1, 4), (rng.integers(2, 5), 5), (rng.integers(5, 9), 1)]:
        assert_equal_count(student.elbow_rule(with_elbow(rng, before, after)), before)


@pytest.mark.exercise("elbow_rule")
def test_elbow_scales(student, rng):
    """Works for small and for large values."""
    for before, unit in [(rng.integers(2, 4), 1e-3), (rng.integers(4, 8), 1e4)]:
        assert_equal_count(student.elbow_rule(with_elbow(rng, before, 3) * unit), before)


@pytest.mark.exercise("elbow_rule")
def test_elbow_is_the_largest_second_difference(student, rng):
    """Follows the second difference where the curve bends more than once."""
    for level in (rng.integers(1, 3), rng.integers(3, 6)):
        # A plateau, a cliff that eases in two steps, and a tail.
        drops = np.r_[np.full(level, 0.2), 6, 4.5, 1.8, 1.2, 0.1] * rng.uniform(
            0.95, 1.05, level + 5
        )
        values = np.r_[np.cumsum(drops[::-1])[::-1], 0] + 0.1
        assert_equal_count(student.elbow_rule(values), level + 2)


@pytest.mark.exercise("loadings_table")
def test_loadings_iris(student, rng):
    """Matches scikit-learn's components for iris."""
    vectors = PCA().fit(own_iris(rng)).components_.T
    assert_table(student, vectors, WORDS[:4], 2, only=ENTRIES)


@pytest.mark.exercise("loadings_table")
def test_loadings_any_count(student, rng):
    """Has the entries of one component, some, or all."""
    vectors, names = rotation(rng, 4), rng.permutation(WORDS)[:4].tolist()
    for k in (1, 3, 4):
        assert_table(student, vectors, names, k, only=ENTRIES)


@pytest.mark.exercise("loadings_table")
def test_loadings_many_features(student, rng):
    """Names many rows and columns, and keeps their order."""
    names = rng.permutation(WORDS).tolist()
    assert_table(student, rotation(rng, len(names)), names, int(rng.integers(10, 12)))


@pytest.mark.exercise("reconstruct")
def test_reconstruct_iris(student, rng):
    """Matches scikit-learn on iris."""
    X = own_iris(rng)
    fitted, two = PCA().fit(X), PCA(2).fit(X)
    scores = two.transform(X)
    expected = two.inverse_transform(scores) - two.mean_
    assert_close(student.reconstruct(scores, fitted.components_.T), expected)


@pytest.mark.exercise("reconstruct")
def test_reconstruct_any_count(student, reference, rng):
    """Rebuilds from one component, some, or all."""
    features = rng.integers(5, 9)
    vectors = rotation(rng, features)
    for k in (1, rng.integers(3, features), features):
        scores = centred_data(rng, rng.integers(10, 30), k)
        assert_close(student.reconstruct(scores, vectors), reference.reconstruct(scores, vectors))


@pytest.mark.exercise("reconstruct")
def test_reconstruct_new_rows(student, reference, rng):
    """Rebuilds scores whose mean is not 0, even a single row, with or without spare vectors."""
    scores, vectors = raw_data(rng, 3, 3) * 10 ** rng.uniform(-4, 4), rotation(rng, 6)
    for rows, kept in [(scores, vectors), (scores[:1], vectors[:, :3])]:
        assert_close(student.reconstruct(rows, kept), reference.reconstruct(rows, kept))


@pytest.mark.exercise("reconstruction_error")
def test_error_iris(student, rng):
    """Matches the error of scikit-learn's reconstruction of iris."""
    X = own_iris(rng)
    fitted, two = PCA().fit(X), PCA(2).fit(X)
    expected = np.mean((X - two.inverse_transform(two.transform(X))) ** 2)
    assert_close(student.reconstruction_error(X - fitted.mean_, fitted.components_.T, 2), expected)


@pytest.mark.exercise("reconstruction_error")
def test_error_any_count(student, reference, rng):
    """Keeps one component, some, or all, which leaves no error."""
    features = int(rng.integers(5, 9))
    Z, vectors = centred_data(rng, rng.integers(10, 30), features), rotation(rng, features)
    for k in (1, int(rng.integers(3, features)), features):
        got, expected = (
            student.reconstruction_error(Z, vectors, k),
            reference.reconstruction_error(Z, vectors, k),
        )
        assert_close(got, expected, scale=expected or np.mean(Z**2))


@pytest.mark.exercise("reconstruction_error")
def test_error_new_rows(student, reference, rng):
    """Takes rows whose mean is not 0, even a single one, as they are."""
    Z, vectors = raw_data(rng, 4, 6) * 10 ** rng.uniform(-3, 3), rotation(rng, 6)
    for rows in (Z, Z[:1]):
        expected = reference.reconstruction_error(rows, vectors, 3)
        assert_close(student.reconstruction_error(rows, vectors, 3), expected)


@pytest.mark.exercise("plot_scree")
def test_scree_bars(student, rng):
    """Draws a bar for each ratio."""
    assert_scree(student, rng, rng.integers(11, 13), "the bars")


@pytest.mark.exercise("plot_scree")
def test_scree_running_total(student, rng):
    """Draws the running total over the bars."""
    assert_scree(student, rng, rng.integers(6, 9), "the running total")


@pytest.mark.exercise("plot_scree")
def test_scree_threshold(student, rng):
    """Draws a line at the threshold."""
    assert_scree(student, rng, 2, "the threshold line")


@pytest.mark.exercise("plot_scree")
def test_scree_axes(student, rng):
    """Shows its bars in full, between labelled axes."""
    assert_scree(student, rng, 3, "the bars", "the axis labels", "the axis limits")


@pytest.mark.exercise("plot_scores")
def test_scores_points(student, rng):
    """Shows every sample at its first two scores."""
    assert_score_plot(student, rng, [0, 1], "the points", "the axis limits")


@pytest.mark.exercise("plot_scores")
def test_scores_classes(student, rng):
    """Gives each class a look of its own."""
    assert_score_plot(student, rng, np.arange(5), "the classes")


@pytest.mark.exercise("plot_scores")
def test_scores_legend(student, rng):
    """Has a legend that names the classes rightly."""
    assert_score_plot(student, rng, [2, 4, 6, 8], "the classes", "the legend")


@pytest.mark.exercise("plot_scores")
def test_scores_axis_labels(student, rng):
    """Labels each axis with its component's share of the variance."""
    assert_score_plot(student, rng, [1, 2, 3], "the axis labels")
