"""Known mistakes in pca_svd."""

import numpy as np

from pcakit.authoring.mistakes import mistake


def factors(X):
    return np.linalg.svd(X - X.mean(axis=0), full_matrices=False)


def pairs(X, k):
    _, singular, rows = factors(X)
    return singular[:k] ** 2 / (len(X) - 1), rows[:k].T


@mistake("pca_svd", "not-centred", less=[1, 0])
def not_centred(X, k, *, less):
    """Your code takes the SVD of X without centring it.

    The first direction then points at where the data sits, and not along its spread. Forming a
    covariance would centre for you, but the SVD does not. Look at what you pass to it.
    """
    _, singular, rows = np.linalg.svd(X, full_matrices=False)
    return singular[:k] ** 2 / (len(X) - less), rows[:k].T


@mistake("pca_svd", "not-centred", power=[1, 2], turned=[False, True])
def not_centred_among_other_faults(X, k, *, power, turned):
    _, singular, rows = np.linalg.svd(X, full_matrices=False)
    return singular[:k] ** power / (len(X) - 1), rows[:k].T if turned else rows[:k]


@mistake("pca_svd", "wrong-mean", axis=[None, 1])
def wrong_mean(X, k, *, axis):
    """Your code subtracts the mean of the whole table, or of each row.

    Each column is a feature, and needs its own mean taken off. Look at the axis of your mean.
    """
    _, singular, rows = np.linalg.svd(X - X.mean(axis=axis, keepdims=True), full_matrices=False)
    return singular[:k] ** 2 / (len(X) - 1), rows[:k].T


@mistake("pca_svd", "standardizes", ddof=[0, 1])
def standardizes(X, k, *, ddof):
    """Your code scales each column as well as centring it.

    Scaling is the caller's choice, and for pixels it would blow up the ones that hardly change.
    Look for a division by the standard deviation.
    """
    return pairs(X / X.std(axis=0, ddof=ddof), k)


@mistake("pca_svd", "not-squared", way=range(4))
def not_squared(X, k, *, way):
    """Your values come from the singular values without squaring them.

    A singular value is in the data's own units, and a variance is in their square. Compare your
    code with the lesson's formula.
    """
    return factors(X)[1][:k] / [1, len(X) - 1, len(X), (len(X) - 1) ** 0.5][way], pairs(X, k)[1]


@mistake("pca_svd", "divides-by-n", convention=True)
def divides_by_n(X, k):
    """Your code divides by n, which gives the population variances.

    That is sound, and gives the same components, so it keeps most of its marks. This exercise
    asks for the sample variances, as scikit-learn computes them. Look at your divisor.
    """
    values, vectors = pairs(X, k)
    return values * (len(X) - 1) / len(X), vectors


@mistake("pca_svd", "no-divisor")
def no_divisor(X, k):
    """Your code squares the singular values, but never divides.

    That is a sum over all the samples, while a variance is an average. Compare your code with
    the lesson's formula.
    """
    return factors(X)[1][:k] ** 2, pairs(X, k)[1]


@mistake("pca_svd", "divides-by-features", less=[1, 0])
def divides_by_features(X, k, *, less):
    """Your divisor comes from the number of features, not the number of samples.

    A variance is an average over the samples, and those are the rows. Look at where you take n
    from: the number of singular values is not it either.
    """
    return factors(X)[1][:k] ** 2 / (X.shape[1] - less), pairs(X, k)[1]


@mistake("pca_svd", "missing-brackets", slip=True)
def missing_brackets(X, k):
    """Your code divides by n, and then subtracts 1 from every value.

    Python divides before it subtracts, so the 1 never becomes part of the divisor. Look at where
    brackets are needed.
    """
    return factors(X)[1][:k] ** 2 / len(X) - 1, pairs(X, k)[1]


@mistake("pca_svd", "ratios-not-values", kept=[False, True])
def ratios_not_values(X, k, *, kept):
    """Your values are shares of a total, not variances.

    This function returns the eigenvalues themselves. Look for a division by a sum.
    """
    values, vectors = pairs(X, k)
    return values / (values if kept else X.var(axis=0, ddof=1)).sum(), vectors


@mistake("pca_svd", "left-vectors", scaled=[False, True])
def left_vectors(X, k, *, scaled):
    """Your vectors come from U, the first factor of the SVD.

    Its columns have an entry for each sample: they are the scores, rescaled. A direction has an
    entry for each feature. Look at the other factor.
    """
    left, singular, _ = factors(X)
    return pairs(X, k)[0], (left * singular if scaled else left)[:, :k]


@mistake("pca_svd", "untransposed-factor", turned=[False, True])
def untransposed_factor(X, k, *, turned):
    """Your code takes columns of the SVD's last factor, but the directions are its rows.

    NumPy returns V already transposed, so one of its columns mixes entries of all the
    directions. Take the rows first, and then turn them into columns.
    """
    columns = factors(X)[2][:, :k]
    return pairs(X, k)[0], columns.T if turned else columns


@mistake("pca_svd", "vectors-as-rows")
def svd_vectors_as_rows(X, k):
    """Your vectors are right, but each is a row where it should be a column.

    The result has to be (d, k), as eigenvectors are columns in this course. A transpose is missing.
    """
    values, vectors = pairs(X, k)
    return values, vectors.T


@mistake("pca_svd", "swapped-outputs")
def svd_swapped(X, k):
    """Your code returns the vectors first and the values second.

    The caller unpacks them as (values, vectors). Look at your `return` line.
    """
    return pairs(X, k)[::-1]


@mistake("pca_svd", "fixed-k", kept=[(None, None), (None, "k"), ("k", None), (2, 2)])
def svd_fixed_k(X, k, *, kept):
    """Your code does not return k values and k vectors.

    The SVD finds every component, and the caller wants only the first k. Look at whether both
    results are cut down, and by k.
    """
    of_values, of_vectors = (k if count == "k" else count for count in kept)
    return pairs(X, of_values)[0], pairs(X, of_vectors)[1]


@mistake("pca_svd", "last-components", way=range(2))
def svd_last_components(X, k, *, way):
    """Your code takes its components from the small end.

    Unlike `eigh`, the SVD puts the largest first, so nothing needs reversing. Look at your slices.
    """
    values, vectors = pairs(X, None)
    kept = [slice(-k, None), slice(None, -k - 1, -1)][way]
    return values[kept], vectors[:, kept]


@mistake("pca_svd", "wide-data")
def svd_wide_data(X, k):
    """Your code is right for tall data, but not when there are more columns than rows.

    Rows are always the samples, whichever side is longer, and there are then only n singular
    values. Look for a step that transposes X, or that expects d of them.
    """
    return pairs(X.T if X.shape[1] > len(X) else X, k)


@mistake("pca_svd", "mutates-input")
def centres_in_place(X, k):
    X -= X.mean(axis=0)
    return pairs(X, k)


@mistake("pca_svd", "banned-library")
def without_an_svd(X, k):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return values[::-1][:k], vectors[:, ::-1][:, :k]
