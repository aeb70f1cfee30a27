"""Known mistakes in loadings_table, reconstruct and reconstruction_error."""

import numpy as np
import pandas as pd

from pcakit.authoring.mistakes import mistake

IRIS_VALUES = np.array([2.938085, 0.920165, 0.147742, 0.020854])


def table(rows, names, first=1):
    return pd.DataFrame(rows, [f"PC{i + first}" for i in range(len(rows))], names)


def residual(Z, kept):
    return Z - Z @ kept @ kept.T


@mistake("loadings_table", "scaled-loadings", convention=True)
def scaled_loadings(vectors, feature_names, k):
    """Your rows point the right way, but each is multiplied by some number.

    Many books scale a component's loadings by the root of its eigenvalue. That is sound, so it
    keeps most of its marks. This exercise asks for the entries of `vectors` as they are.
    """
    return table((vectors[:, :k] * np.sqrt(np.resize(IRIS_VALUES, k))).T, feature_names)


@mistake("loadings_table", "scaled-by-lesson-values")
def scaled_by_the_lessons_values(vectors, feature_names, k):
    """Your code scales the rows by numbers that fit only data with four features.

    Many books do scale loadings by the root of the eigenvalue, but this function is not given
    any eigenvalues. Return the entries of `vectors` as they are.
    """
    return table((vectors * np.sqrt(IRIS_VALUES)).T[:k], feature_names)


@mistake("loadings_table", "vectors-as-rows")
def table_of_rows(vectors, feature_names, k):
    """Your table holds the first k rows of `vectors`, but the eigenvectors are its columns.

    The shape comes out right, yet each row mixes entries of different components. Take the
    columns first, and then turn them into rows.
    """
    return table(vectors[:k], feature_names)


@mistake("loadings_table", "transposed-table")
def transposed_table(vectors, feature_names, k):
    """Your table has a row for each feature and a column for each component.

    The numbers are right, but this exercise wants it the other way round: the rows are PC1, PC2
    and so on. Look at which names are your index, and which are your columns.
    """
    return table(vectors.T[:k], feature_names).T


@mistake("loadings_table", "names-from-zero")
def names_from_zero(vectors, feature_names, k):
    """Your rows are named from PC0.

    Python counts from 0, but the first component is called PC1. Look at the numbers that go
    into your row names.
    """
    return table(vectors.T[:k], feature_names, first=0)


@mistake(
    "loadings_table", "row-names", form=["{0}", "{1}", "PC {1}", "pc{1}", "PC_{1}", "Component {1}"]
)
def row_names(vectors, feature_names, k, *, form):
    """Your rows are not named exactly PC1, PC2 and so on.

    Other code looks a row up by its name, so capitals and spaces matter. Look at the `index`
    that you give the DataFrame.
    """
    return pd.DataFrame(vectors.T[:k], [form.format(i, i + 1) for i in range(k)], feature_names)


@mistake("loadings_table", "column-names", way=range(2))
def column_names(vectors, feature_names, k, *, way):
    """Your columns do not have the features' names, in the order given.

    Entry j of an eigenvector belongs to feature j, and without the right name nobody can read
    it. Look at the `columns` that you give the DataFrame.
    """
    return table(vectors.T[:k], [None, sorted(feature_names)][way])


@mistake("loadings_table", "not-a-dataframe")
def not_a_dataframe(vectors, feature_names, k):
    """Your numbers are right, but they are in a plain array.

    An array has no names for its rows and columns, and the names are what make loadings
    readable. Put the numbers in a `pd.DataFrame`.
    """
    return vectors.T[:k]


@mistake("loadings_table", "signs-dropped", change=[np.abs, np.square])
def signs_dropped(vectors, feature_names, k, *, change):
    """Your entries have lost their signs.

    The signs within a row say which features rise together and which pull against each other.
    Look for an absolute value or a square.
    """
    return table(change(vectors.T[:k]), feature_names)


@mistake("loadings_table", "rounded", digits=[2, 3, 4])
def rounded(vectors, feature_names, k, *, digits):
    """Your entries are rounded.

    Whoever computes with the table needs all the digits. Return it as it is, and round only
    when you show it.
    """
    return table(vectors.T[:k].round(digits), feature_names)


@mistake("loadings_table", "fixed-k", fixed=[2, None])
def table_with_fixed_k(vectors, feature_names, k, *, fixed):
    """Your table does not have k rows: their number does not change with k.

    The caller says how many components to show. Look at how you choose the columns of `vectors`,
    and at where k should come in.
    """
    return table(vectors.T[:fixed], feature_names)


@mistake("loadings_table", "last-components")
def table_of_last_components(vectors, feature_names, k):
    """Your table takes its components from the end of `vectors`.

    The most important ones are already first. Look at where your slice starts and stops.
    """
    return table(vectors.T[-k:], feature_names)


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

    The mean is over every entry of the table at once. Look for an `axis` that is not needed, or
    for a missing mean.
    """
    return np.mean(residual(Z, vectors[:, :k]) ** 2, axis=axis)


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


@mistake("kaiser_rule", "no-return")
def only_prints(values):
    print(np.sum(values > 1))


@mistake("reconstruction_error", "mutates-input")
def subtracts_in_place(Z, vectors, k):
    Z -= Z @ vectors[:, :k] @ vectors[:, :k].T
    return np.mean(Z**2)
