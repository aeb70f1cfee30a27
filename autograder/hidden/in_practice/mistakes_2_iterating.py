"""Known mistakes in top_eigenpairs."""

import numpy as np

from pcakit.authoring.mistakes import mistake


def deflated(C, value, vector):
    return C - value * np.outer(vector, vector)


def iterate(C, k, deflate=deflated, rounds=200, start=None):
    values, vectors = [], []
    for _ in range(k):
        vector = np.cos(np.arange(len(C)) ** 2 + 0.5) if start is None else start
        for _ in range(rounds):
            vector = C @ vector
            vector /= np.linalg.norm(vector)
        values.append(vector @ C @ vector)
        vectors.append(vector)
        C = deflate(C, values[-1], vector)
    return np.array(values), np.transpose(vectors)


@mistake("top_eigenpairs", "no-deflation")
def no_deflation(C, k):
    """Your code finds the largest eigenpair again and again.

    Power iteration always heads for the largest that is left in the matrix. Look at whether you
    remove each pair once it is found, and at whether the next search uses that new matrix.
    """
    return iterate(C, k, lambda C, value, vector: C)


@mistake("top_eigenpairs", "no-deflation")
def deflates_a_matrix_that_it_does_not_search(C, k):
    values, vectors = iterate(C, k, lambda C, value, vector: C)
    return values * (np.arange(k) == 0), vectors


@mistake("top_eigenpairs", "fixed-start", way=range(3))
def fixed_start(C, k, *, way):
    """Your iteration misses the largest eigenpair of this matrix, though it is right for others.

    Multiplying by C only grows what the start already holds. A tidy start, such as all ones, can
    be at right angles to the wanted eigenvector, and then holds none of it. Start from random
    numbers.
    """
    return iterate(C, k, start=[np.ones(len(C)), np.eye(len(C))[0], np.arange(len(C)) + 1][way])


@mistake("top_eigenpairs", "wrong-deflation", way=range(4))
def wrong_deflation(C, k, *, way):
    """Your first eigenpair is right, but it is not properly removed before the next search.

    Subtract the eigenvalue times the outer product of its unit vector with itself, from the
    matrix as it stands after the earlier removals. For a flat array `v @ v.T` is one number and
    `v * v.T` is flat: look up `np.outer`.
    """
    ways = [
        lambda left, value, v: left - np.outer(v, v),
        lambda left, value, v: left - value * (v @ v),
        lambda left, value, v: left - value * v * v,
        lambda left, value, v: deflated(C, value, v),
    ]
    return iterate(C, k, ways[way])


@mistake("top_eigenpairs", "not-converged")
def not_converged(C, k):
    """Your vectors are heading the right way, but the iteration stops too soon.

    Each round shrinks the error only by the ratio of two eigenvalues, so a handful is not enough.
    Look at your number of rounds, or at the test that ends the loop.
    """
    return iterate(C, k, rounds=7)


@mistake("top_eigenpairs", "not-unit-length")
def not_unit_length(C, k):
    """Your vectors do not have length 1.

    The formulas for the eigenvalue and for deflation both need unit vectors. Look at what you
    divide by in each round: it should be the length, not the largest entry or the sum.
    """
    values, vectors = iterate(C, k)
    return values, vectors / np.abs(vectors).max(axis=0)


@mistake("top_eigenpairs", "not-finite")
def not_finite(C, k):
    """Your result contains NaN, infinity or a vector of zeros.

    A vector that is multiplied again and again outgrows what a computer can hold, and one of
    zeros has no length to divide by. Look at whether you rescale in every round, and at what
    you start from.
    """
    return iterate(C * np.nan, k, rounds=1)


@mistake("top_eigenpairs", "wrong-eigenvalue")
def wrong_eigenvalue(C, k):
    """Your vectors are right, but the values are not their eigenvalues.

    An eigenvalue is how much C stretches its unit vector. Look at whether you measure that after
    the vector has been rescaled to length 1, or take a square or a root that is not needed.
    """
    values, vectors = iterate(C, k)
    return np.sqrt(values), vectors


@mistake("top_eigenpairs", "wrong-eigenvalue")
def measures_after_rescaling(C, k):
    return np.ones(k), iterate(C, k, lambda C, value, v: deflated(C, 1, v))[1]


@mistake("top_eigenpairs", "vectors-as-rows")
def power_vectors_as_rows(C, k):
    """Your vectors are right, but each is a row where it should be a column.

    An array made from a list of vectors has them as its rows, and the result has to be (d, k).
    A transpose is missing.
    """
    values, vectors = iterate(C, k)
    return values, vectors.T


@mistake("top_eigenpairs", "swapped-outputs")
def power_swapped(C, k):
    """Your code returns the vectors first and the values second.

    The caller unpacks them as (values, vectors). Look at your `return` line.
    """
    return iterate(C, k)[::-1]


@mistake("top_eigenpairs", "ascending", slip=True)
def ascending(C, k):
    """Your pairs are right, but the smallest comes first.

    Power iteration finds them from the largest down, which is the order wanted. Look for a sort
    or a reversal.
    """
    values, vectors = iterate(C, k)
    return values[::-1], vectors[:, ::-1]


@mistake("top_eigenpairs", "mutates-input")
def deflates_in_place(C, k):
    return iterate(C, k, lambda C, value, v: np.subtract(C, value * np.outer(v, v), out=C))


@mistake("top_eigenpairs", "banned-library")
def ready_made_solver(C, k):
    vectors, values, _ = np.linalg.svd(C)
    return values[:k], vectors[:, :k]
