"""The public graders of from_scratch."""

import numpy as np
import pytest

from pcakit.compare import assert_close, assert_equal_count
from public.data import centred_data, matrix_with, rotation, spectrum
from public.from_scratch.fingerprints import assert_eigenpairs


@pytest.mark.exercise("standardize")
def test_standardize_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("standardize")
def test_standardize_in_any_units(student):
    """Treats very small and very large units alike."""
    X = np.array([[1e-5, 7e5, 1], [3e-5, 1e5, 1], [1e-5, 1e5, 5], [3e-5, 7e5, 5]])
    expected = [[-1, 1, -1], [1, -1, -1], [-1, -1, 1], [1, 1, 1]]
    # Loose enough for a tiny number added to the divisor, as a guard against dividing by 0.
    assert_close(student.standardize(X), expected, tolerance=2e-3)


@pytest.mark.exercise("covariance_matrix")
def test_covariance_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("covariance_matrix")
def test_covariance_in_any_units(student, rng):
    """Treats very small and very large units alike."""
    Z = centred_data(rng, samples=6, features=3) * [1e-4, 1, 1e5]
    spreads = Z.std(axis=0, ddof=1)
    assert_close(student.covariance_matrix(Z), np.cov(Z.T), scale=np.outer(spreads, spreads))


@pytest.mark.exercise("eigendecompose")
def test_eigendecompose_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("eigendecompose")
def test_eigen_equation(student, rng):
    """Every column satisfies Cv = λv and has length 1."""
    eigenvalues = spectrum(rng, 8)
    C = matrix_with(rng, eigenvalues)
    assert_eigenpairs(student.eigendecompose(C), C, eigenvalues)


@pytest.mark.exercise("sort_eigenpairs")
def test_sort_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("variance_explained")
def test_variance_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("select_components")
def test_select_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("select_components")
def test_select_keeps_all(student):
    """Keeps every component when the threshold needs the last one too."""
    ratios = np.array([0.4, 0.3, 0.17, 0.1, 0.03])
    assert_equal_count(student.select_components(ratios, 0.98), 5)


@pytest.mark.exercise("project")
def test_project_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()


@pytest.mark.exercise("project")
def test_project_recovers_coordinates(student, rng):
    """Finds the coordinates that the points were built from."""
    coordinates, axes = centred_data(rng, samples=5, features=4), rotation(rng, 4)
    assert_close(student.project(coordinates @ axes.T, axes, 4), coordinates)


@pytest.mark.exercise("pca")
def test_pca_examples(student):
    """Gives the right result for small examples."""
    student.check_examples()
