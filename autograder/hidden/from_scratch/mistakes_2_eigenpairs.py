"""Known mistakes in eigendecompose and sort_eigenpairs."""

import numpy as np

from pcakit.authoring.mistakes import mistake

SOLVERS = [np.linalg.eigh, np.linalg.eig]


@mistake("eigendecompose", "swapped-outputs", rows=[False, True])
def swapped_outputs(C, *, rows):
    """Your code returns the vectors first and the values second.

    The next step unpacks the pair by position, so it would take each for the other. Look at the
    order in your `return`, and at the order in which your solver gives them.
    """
    values, vectors = np.linalg.eigh(C)
    return vectors.T if rows else vectors, values


@mistake("eigendecompose", "diagonal-values", convention=True)
def diagonal_values(C):
    """Your eigenvalues are on the diagonal of a matrix, where a flat array is wanted.

    Books and MATLAB write them that way, so it keeps most of its marks. The next steps sort and
    add up d numbers. Look for `np.diag`, or for a product that gives a whole matrix.
    """
    values, vectors = np.linalg.eigh(C)
    return np.diag(values), vectors


@mistake("eigendecompose", "vectors-as-rows", solver=SOLVERS)
def eigenvectors_in_rows(C, *, solver):
    """Your eigenvectors are the rows of the matrix. They should be its columns.

    Later steps take column i as the vector of value i, and would get one entry from each of
    your vectors. Look for a transpose, or for vectors stacked from a list; the last result of
    `svd` has them in rows too. (Your order and signs may differ from those shown.)
    """
    values, vectors = solver(C)
    return values, vectors.T


@mistake("eigendecompose", "not-unit-length", by=["value", "first entry"])
def not_unit_length(C, *, by):
    """Your eigenvectors point the right way, but their length is not 1.

    Scores are measured along these vectors, so any other length stretches them. Look for a step
    that rescales the vectors, or for one missing after you compute them.
    """
    values, vectors = np.linalg.eigh(C)
    return values, vectors * (np.sqrt(np.abs(values)) if by == "value" else 1 / vectors[0])


@mistake("eigendecompose", "squared-values", less=[None, 1, 0])
def squared_eigenvalues(C, *, less):
    """Your values come from squaring the eigenvalues.

    Squaring belongs to the singular values of the data. Those of a covariance matrix are already
    its eigenvalues. Look at what you do to the values after the solver gives them.
    """
    vectors, singular, _ = np.linalg.svd(C)
    return singular**2 / (1 if less is None else len(C) - less), vectors


@mistake("eigendecompose", "unpaired", step=[1, -1])
def unpaired(C, *, step):
    """Your values and your vectors are right, but no longer in the same order.

    Value i has to belong to column i, or the largest variance is credited to the wrong direction.
    Look for a sort or a reversal of only one of the two, or for two separate solver calls. No
    sorting is needed in this step.
    """
    values, vectors = np.linalg.eigh(C)
    return np.roll(values, 1)[::step], vectors


@mistake("sort_eigenpairs", "not-sorted")
def not_sorted(values, vectors):
    """Your code returns the pairs in the order in which they came.

    A solver promises no order, even if it happens to give the right one for iris. If you do
    sort, check that you return the sorted arrays and not the original ones.
    """
    return values, vectors


@mistake("sort_eigenpairs", "ascending", slip=True)
def ascending(values, vectors):
    """Your code sorts from the smallest value to the largest.

    The first components would then be the ones that matter least. NumPy and Python both sort
    upwards: look at how to turn that order round.
    """
    order = np.argsort(values)
    return values[order], vectors[:, order]


@mistake("sort_eigenpairs", "only-reversed")
def only_reversed(values, vectors):
    """Your code reverses the order, without sorting.

    That works only if the values arrive ascending, as `eigh` gives them. Here they may come in
    any order, so the new order has to depend on their sizes.
    """
    return values[::-1], vectors[:, ::-1]


@mistake("sort_eigenpairs", "vectors-not-reordered", step=[-1, 1])
def vectors_not_reordered(values, vectors, *, step):
    """Your code sorts the values, but leaves the vectors where they were.

    Each value then stands beside another value's vector. Both need the same reordering, so work
    it out once, from the values as they arrive, before you sort them.
    """
    return np.sort(values)[::step], vectors


@mistake("sort_eigenpairs", "rows-reordered", step=[-1, 1])
def rows_reordered(values, vectors, *, step):
    """Your code reorders the rows of `vectors`, but the eigenvectors are its columns.

    Moving rows shuffles the features inside every vector, and moves no vector at all. A single
    index, or a loop over a matrix, picks rows: look at which axis your order is applied to.
    """
    order = np.argsort(values)[::step]
    return values[order], vectors[order]


@mistake("sort_eigenpairs", "vectors-as-rows", taken_from=["columns", "rows"], step=[-1, 1])
def sorted_vectors_in_rows(values, vectors, *, taken_from, step):
    """Your code has the eigenvectors as rows, on the way in or on the way out.

    They are columns, both in `vectors` and in your result. An array built from a list of vectors
    has them as rows: look at how you take the matrix apart and put it together again.
    """
    order = np.argsort(values)[::step]
    return values[order], (vectors[:, order] if taken_from == "columns" else vectors[order]).T


@mistake("sort_eigenpairs", "tie-crash")
def tie_crash(values, vectors):
    """Your code is right until two values are equal.

    Sorting (value, vector) pairs then goes on to compare the vectors, which raises an error;
    looking a vector up by its value finds the same one twice. Order the pairs by their
    positions, and let only the values decide.
    """
    pairs = sorted(zip(values, vectors.T, strict=True), reverse=True)
    return np.array([pair[0] for pair in pairs]), np.column_stack([pair[1] for pair in pairs])


@mistake("sort_eigenpairs", "tie-crash")
def looks_vectors_up_by_value(values, vectors):
    ordered = sorted(values, reverse=True)
    return ordered, vectors[:, [list(values).index(value) for value in ordered]]
