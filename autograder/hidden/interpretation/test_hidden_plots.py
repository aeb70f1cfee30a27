"""The hidden graders of the plots. Each test judges one part of a drawing that they all share."""

import numpy as np
import pytest

from hidden.interpretation.examples import FEWEST_RATIOS, MOST_RATIOS, OTHER_CLASSES
from pcakit.compare import require
from public.interpretation.drawing import score_plot, scree
from public.interpretation.scores_reading import read_scores
from public.interpretation.scree_reading import RIGHT, read_scree

READERS = {scree: read_scree, score_plot: read_scores}


def some_ratios(rng):
    """Descending fractions, of which no two look alike on a plot, and a threshold."""
    values = np.cumsum(rng.uniform(1, 2, 7))[::-1] + 2
    return values / values.sum(), float(rng.choice([0.58, 0.63, 0.67, 0.72, 0.83, 0.87]))


def some_scores(rng):
    """Three classes of points, none hiding another, that reach as far as the public example's."""
    labels = rng.permutation(np.resize([0, 1, 2], 12))
    scores = rng.normal(size=(12, 4))
    scores[:, 0] = rng.permutation(np.linspace(-35, 40, 12))
    scores[:, 1] = rng.permutation(np.r_[-20, rng.uniform(-20, 25, 10), 25])
    # The last digits keep a share that is rounded, or cut short, clear of a tie.
    first, second = rng.integers([48, 17], [56, 25]) / 100 + [0.0027, 0.0084]
    return scores, labels, np.r_[first, second, (1 - first - second) * np.r_[0.4, 0.3, 0.2, 0.1]]


def assert_parts(student, driver, args, *parts):
    found = READERS[driver](student.run_partly(driver, *args), *args)
    for part in parts:
        require(found[part] == RIGHT, f"is not right in {part}: {found[part]}")


@pytest.mark.exercise("plot_scree")
def test_scree_bars(student, shared_rng):
    """Draws a bar for each ratio."""
    assert_parts(student, scree, some_ratios(shared_rng), "the bars")


@pytest.mark.exercise("plot_scree")
def test_scree_running_total(student, shared_rng):
    """Draws the running total over the bars."""
    assert_parts(student, scree, some_ratios(shared_rng), "the running total")


@pytest.mark.exercise("plot_scree")
def test_scree_threshold(student, shared_rng):
    """Draws a line at the threshold."""
    assert_parts(student, scree, some_ratios(shared_rng), "the threshold line")


@pytest.mark.exercise("plot_scree")
def test_scree_labels(student, shared_rng):
    """Labels both axes."""
    assert_parts(student, scree, some_ratios(shared_rng), "the axis labels", "the formulas")


@pytest.mark.exercise("plot_scree")
def test_scree_in_view(student, shared_rng):
    """Keeps its bars, and the line over them, in view."""
    assert_parts(student, scree, some_ratios(shared_rng), "the bars", "the axis limits")


@pytest.mark.exercise("plot_scree")
def test_scree_any_number(student, shared_rng):
    """Draws the whole plot for two components, and for thirty."""
    parts = "the bars", "the running total", "the threshold line", "the axis limits"
    for args in (some_ratios(shared_rng), FEWEST_RATIOS, MOST_RATIOS):
        assert_parts(student, scree, args, *parts)


@pytest.mark.exercise("plot_scores")
def test_scores_points(student, shared_rng):
    """Draws every sample at its first two scores."""
    assert_parts(student, score_plot, some_scores(shared_rng), "the points")


@pytest.mark.exercise("plot_scores")
def test_scores_classes(student, shared_rng):
    """Gives each class a look of its own."""
    assert_parts(student, score_plot, some_scores(shared_rng), "the classes")


@pytest.mark.exercise("plot_scores")
def test_scores_legend(student, shared_rng):
    """Has a legend that names the classes rightly."""
    assert_parts(student, score_plot, some_scores(shared_rng), "the classes", "the legend")


@pytest.mark.exercise("plot_scores")
def test_scores_axis_labels(student, shared_rng):
    """Labels each axis with its component's share of the variance."""
    assert_parts(student, score_plot, some_scores(shared_rng), "the axis labels", "the formulas")


@pytest.mark.exercise("plot_scores")
def test_scores_in_view(student, shared_rng):
    """Keeps every point in view."""
    assert_parts(student, score_plot, some_scores(shared_rng), "the points", "the axis limits")


@pytest.mark.exercise("plot_scores")
def test_scores_any_classes(student, shared_rng):
    """Tells up to five classes apart, whatever their labels."""
    for args in (some_scores(shared_rng), OTHER_CLASSES):
        assert_parts(student, score_plot, args, "the classes", "the legend")
