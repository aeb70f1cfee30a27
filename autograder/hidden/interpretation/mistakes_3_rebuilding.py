"""Known mistakes in reconstruct and reconstruction_error."""

import numpy as np

from pcakit.authoring.mistakes import mistake


def residual(Z, kept):
    return Z - Z @ kept @ kept.T


@mistake("reconstruct", "vectors-as-rows")
def rebuilds_from_rows(scores, vectors):
    """Your code uses the first k rows of `vectors`, but the eigenvectors are its columns.

    The shapes fit, yet a row is none of the principal directions. Take the columns first, and
    transpose afterwards.
    """
    return scores @ vectors[: scores.shape[1]]


@mistake("reconstruct", "missing-transpose")
def missing_transpose(scores, vectors):
    """Your code multiplies by the vectors without transposing them.

    That is the way from the data to the scores. The way back goes from k columns to d, so its
    matrix has to be (k, d). Look at the shapes in your product.
    """
    return scores @ vectors[:, : scores.shape[1]]


@mistake("reconstruct", "fixed-k", fixed=[2, None])
def rebuilds_with_fixed_k(scores, vectors, *, fixed):
    """Your code does not match the number of vectors to the number of score columns.

    It takes all of `vectors`, or a fixed number, so the product works only by luck. Look at how
    the shape of `scores` can tell you how many to take.
    """
    return scores @ vectors[:, :fixed].T


@mistake("reconstruct", "last-components")
def rebuilds_from_last(scores, vectors):
    """Your code takes its columns from the end of `vectors`.

    The scores belong to the first ones. Look at where your slice starts and stops.
    """
    return scores @ vectors[:, -scores.shape[1] :].T


@mistake("reconstruct", "transposed-result")
def transposed_result(scores, vectors):
    """Your points are right, but each is a column where it should be a row.

    Rows are samples throughout, so the result is (n, d). Look at the order of your product.
    """
    return vectors[:, : scores.shape[1]] @ scores.T


@mistake("reconstruct", "recentres-input")
def recentres_scores(scores, vectors):
    """Your code centres the scores, or the rebuilt points.

    The scores may belong to a few new samples, whose mean is not 0, and centring moves those
    samples. Look for a mean in your function.
    """
    return (scores - scores.mean(axis=0)) @ vectors[:, : scores.shape[1]].T


@mistake("reconstruction_error", "sum-not-mean")
def sum_not_mean(Z, vectors, k):
    """Your code adds up the squared errors, but does not average them.

    A sum grows with the size of the table, so two data sets could not be compared. Look at the
    last step.
    """
    return np.sum(residual(Z, vectors[:, :k]) ** 2)


@mistake("reconstruction_error", "wrong-divisor", way=range(7))
def wrong_divisor(Z, vectors, k, *, way):
    """Your sum of squared errors is right, but it is not divided by the number of entries.

    The mean is over the whole table: n rows times d columns, with no 1 taken off. Look at your
    divisor, or at the axis that you average over.
    """
    n, d = Z.shape
    divisor = [n, d, n - 1, (n - 1) * d, n * k, n * (d - k) or 1, np.sum(Z**2)][way]
    return np.sum(residual(Z, vectors[:, :k]) ** 2) / divisor


@mistake("reconstruction_error", "root-error", way=range(3))
def root_error(Z, vectors, k, *, way):
    """Your code takes a square root of the squared errors.

    This exercise wants the mean of the squares themselves. Look for `sqrt`, or for `norm`, which
    takes a root of its own.
    """
    return np.linalg.norm(residual(Z, vectors[:, :k])) / [Z.size**0.5, 1, Z.size][way]


@mistake("reconstruction_error", "not-squared")
def not_squared(Z, vectors, k):
    """Your code averages the sizes of the errors, not their squares.

    It is the squared error that PCA makes as small as possible. Look at what you do to the
    differences before you average them.
    """
    return np.abs(residual(Z, vectors[:, :k])).mean()


@mistake("reconstruction_error", "not-one-number", axis=[0, 1, ()])
def not_one_number(Z, vectors, k, *, axis):
    """Your code gives many errors, where one number is wanted.

    The mean is over every entry of the table at once. Look for an `axis` that is not needed, for
    a missing mean, or for Python's own `sum`, which adds up only along the first axis.
    """
    return np.mean(residual(Z, vectors[:, :k]) ** 2, axis=axis)


@mistake("reconstruction_error", "not-one-number")
def sums_only_the_rows(Z, vectors, k):
    return sum(residual(Z, vectors[:, :k]) ** 2) / Z.size


@mistake("reconstruction_error", "vectors-as-rows")
def error_from_rows(Z, vectors, k):
    """Your code keeps the first k rows of `vectors`, but the eigenvectors are its columns.

    A row is none of the principal directions. Look at which axis you slice.
    """
    return np.mean(residual(Z, vectors[:k].T) ** 2)


@mistake("reconstruction_error", "wrong-components", way=range(5))
def wrong_components(Z, vectors, k, *, way):
    """Your code does not measure what is lost by keeping just the first k components.

    It keeps one too many or too few, or the ones at the far end. Look at where your slice of
    `vectors` starts and stops.
    """
    kept = [slice(k, None), slice(-k, None), slice(k - 1), slice(k - 1, k), slice(k + 1)][way]
    return np.round(np.mean(residual(Z, vectors[:, kept]) ** 2), 12)


@mistake("reconstruction_error", "fixed-k")
def error_with_fixed_k(Z, vectors, k):
    """Your code always keeps two components, whatever k is.

    The lesson draws the error for every k in turn. Look at where k should come in.
    """
    return np.mean(residual(Z, vectors[:, :2]) ** 2)


@mistake("reconstruction_error", "recentres-input")
def error_after_centring(Z, vectors, k):
    """Your code is right only when Z's columns have mean 0.

    Z may be new rows with a mean of their own, and what is lost of that mean is error too. Look
    for a step that centres, or for a variance, which centres without saying so.
    """
    return np.mean(residual(Z - Z.mean(axis=0), vectors[:, :k]) ** 2)


@mistake("reconstruction_error", "fixed-size")
def divides_by_the_size_of_iris(Z, vectors, k):
    return np.sum(residual(Z, vectors[:, :k]) ** 2) / (150 * 4)


@mistake("reconstruction_error", "mutates-input")
def subtracts_in_place(Z, vectors, k):
    Z -= Z @ vectors[:, :k] @ vectors[:, :k].T
    return np.mean(Z**2)
