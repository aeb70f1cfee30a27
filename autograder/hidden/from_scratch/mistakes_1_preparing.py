"""Known mistakes in standardize and covariance_matrix."""

import numpy as np

from pcakit.authoring.mistakes import mistake

BOTH = [0, 1]  # either divisor of the standard deviation


def guarded(spread):
    return np.where(spread < 1e-12, 1.0, spread)


@mistake(
    "standardize",
    "row-statistics",
    axes=[(1, 1), (1, 0), (0, 1)],
    keepdims=[True, False],
    ddof=BOTH,
)
def row_statistics(X, *, axes, keepdims, ddof):
    """Your code takes the mean or the standard deviation along each row.

    A row is one sample, and mixes features that have different units. Each feature, which is a
    column, needs its own mean and deviation. Look at which axis you reduce over.
    """
    mean = X.mean(axis=axes[0], keepdims=keepdims)
    return (X - mean) / guarded(X.std(axis=axes[1], keepdims=keepdims, ddof=ddof))


@mistake("standardize", "global-statistics", axes=[(None, None), (None, 0), (0, None)], ddof=BOTH)
def global_statistics(X, *, axes, ddof):
    """Your code uses one mean or one standard deviation for the whole table.

    Features in large units then still outweigh the others. Each column needs its own. Without
    an axis, NumPy reduces over every entry: look at the shape of your mean and your deviation.
    """
    return (X - X.mean(axis=axes[0])) / guarded(X.std(axis=axes[1], ddof=ddof))


@mistake("standardize", "not-centred", ddof=BOTH)
def not_centred(X, *, ddof):
    """Your code scales each column, but does not move its mean to 0.

    The first component would then point at where the data sits, and not along its spread.
    Look at what happens to a column before you divide it.
    """
    return X / guarded(X.std(axis=0, ddof=ddof))


@mistake("standardize", "not-scaled")
def not_scaled(X):
    """Your code moves each column's mean to 0, but leaves its spread as it was.

    The feature with the largest numbers would then dominate, only because of its units.
    A second step is missing, after the centring.
    """
    return X - X.mean(axis=0)


@mistake("standardize", "divides-by-variance", ddof=BOTH)
def divides_by_variance(X, *, ddof):
    """Your code divides by each column's variance, not by its standard deviation.

    The variance is in squared units, so wide columns shrink too far and narrow ones grow too
    much. Look at how your divisor is computed: is a square root missing?
    """
    return (X - X.mean(axis=0)) / guarded(X.var(axis=0, ddof=ddof))


@mistake("standardize", "sample-std", convention=True)
def sample_std(X):
    """Your code uses the sample standard deviation, which divides by n - 1.

    That is sound, and is what R and pandas do by default, so it keeps most of its marks. This
    exercise follows scikit-learn and divides by n. Look at the `ddof` of your deviation.
    """
    return (X - X.mean(axis=0)) / guarded(X.std(axis=0, ddof=1))


@mistake("standardize", "min-max-scaling", origin=[np.min, np.mean], axis=[0, None])
def min_max_scaling(X, *, origin, axis):
    """Your code scales by the range, from the smallest value to the largest.

    That is another kind of scaling: it does not make the standard deviation 1, and one outlier
    decides it. Look again at the two statistics in the lesson's formula.
    """
    return (X - origin(X, axis=axis)) / guarded(np.ptp(X, axis=axis))


@mistake("standardize", "missing-brackets", slip=True, ddof=BOTH)
def standardize_without_brackets(X, *, ddof):
    """Your code divides only the mean by the deviation, and subtracts that.

    Python divides before it subtracts, so the columns are shifted by the wrong amount and never
    scaled. Look at the order of the operations, and at where brackets are needed.
    """
    return X - X.mean(axis=0) / guarded(X.std(axis=0, ddof=ddof))


@mistake("standardize", "constant-column")
def constant_column(X):
    """Your code is right, except for a column whose values are all the same.

    Such a column should become zeros, but dividing by its deviation of 0 gives NaN. A test for
    exactly 0 is not enough: round-off gives a column of 0.1s a deviation of about 1e-17, and it
    comes out as 1s or -1s. Look at how you decide that a column is constant.
    """
    return (X - X.mean(axis=0)) / X.std(axis=0)


@mistake("standardize", "constant-column")
def tests_for_exactly_zero(X):
    return (X - X.mean(axis=0)) / np.where(X.std(axis=0) == 0, 1, X.std(axis=0))


@mistake("covariance_matrix", "divides-by-n", convention=True)
def divides_by_n(Z):
    """Your code divides by n, which gives the population covariance.

    That is sound, and gives the same components, so it keeps most of its marks. This exercise
    asks for the sample covariance, as NumPy and scikit-learn compute it. Look at your divisor.
    """
    return Z.T @ Z / len(Z)


@mistake("covariance_matrix", "no-divisor")
def no_divisor(Z):
    """Your code adds up the products, but never divides.

    That sum grows with every sample, while a covariance is an average. Compare your code with
    the fraction at the front of the lesson's formula.
    """
    return Z.T @ Z


@mistake("covariance_matrix", "divides-by-features", less=[1, 0])
def divides_by_features(Z, *, less):
    """Your divisor comes from the number of features, not the number of samples.

    Each entry is an average over the samples, and those are the rows. Look at which part of
    the shape you take n from.
    """
    return Z.T @ Z / (Z.shape[1] - less)


@mistake("covariance_matrix", "between-samples", bias=[False, True])
def between_samples(Z, *, bias):
    """Your matrix compares samples with each other, not features.

    It has a row and a column for each sample, where there should be one for each feature. Look
    at the order of your product, or at whether `np.cov` takes rows or columns as its variables.
    """
    return np.cov(Z, bias=bias)


@mistake("covariance_matrix", "between-samples", axis=[0, 1], less=[1, 0])
def product_in_the_wrong_order(Z, *, axis, less):
    return Z @ Z.T / (Z.shape[axis] - less)


@mistake("covariance_matrix", "correlation-matrix", rescaled=[False, True])
def correlation_matrix(Z, *, rescaled):
    """Your code gives the correlations: it scales every column to the same spread.

    On standardized data the two nearly agree, but this function has to keep whatever spread it
    is given. Look for `corrcoef`, or for a step that standardizes Z again.
    """
    return np.corrcoef(Z.T) * (len(Z) / (len(Z) - 1) if rescaled else 1)


@mistake("covariance_matrix", "missing-brackets", slip=True)
def covariance_without_brackets(Z):
    """Your code divides by n, and then subtracts 1 from every entry.

    Python divides before it subtracts, so the 1 never becomes part of the divisor. Look at where
    brackets are needed.
    """
    return Z.T @ Z / len(Z) - 1


@mistake("covariance_matrix", "elementwise-product", transposed=[True, False], less=[1, 0])
def elementwise_product(Z, *, transposed, less):
    """Your code multiplies entry by entry, where a matrix product is needed.

    A covariance adds up products over all the samples, and `*` adds up nothing. It also raises
    an error when the two shapes differ. Look at the operator between your two arrays.
    """
    return (Z.T if transposed else Z) * Z / (len(Z) - less)


@mistake("covariance_matrix", "wide-data")
def wide_data(Z):
    """Your code is right for tall data, but not when there are more columns than rows.

    Rows are always the samples, whichever side is longer. Look for a step that transposes Z or
    refuses it, and at which part of the shape you take n from.
    """
    return np.cov(Z if Z.shape[1] > len(Z) else Z.T)
