"""The public graders of interpretation."""

import numpy as np
import pytest

from pcakit.compare import assert_close
from public.data import rotation


@pytest.mark.exercise("kaiser_rule")
def test_kaiser_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("elbow_rule")
def test_elbow_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("loadings_table")
def test_loadings_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("reconstruct")
def test_reconstruct_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("reconstruct")
def test_a_score_of_one_is_the_component(student, rng):
    """Turns a score of 1 on one component, and 0 on the others, into that component."""
    vectors = rotation(rng, 4)
    assert_close(student.reconstruct(np.array([[0.0, 1, 0]]), vectors), [vectors[:, 1]])


@pytest.mark.exercise("reconstruction_error")
def test_error_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("plot_scree")
def test_scree_examples(student):
    """Draws every part of the plot for small examples."""
    student.check_examples()


@pytest.mark.exercise("plot_scores")
def test_scores_examples(student):
    """Draws every part of the plot for small examples."""
    student.check_examples()
