"""The public graders of in_practice."""

import pytest


@pytest.mark.exercise("pca_svd")
def test_svd_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("top_eigenpairs")
def test_power_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("PCA")
def test_estimator_examples(student):
    """Fits and transforms small examples, alone and in a Pipeline."""
    student.check_examples()
