"""Known mistakes in the PCA class. Each overrides one part of a right one."""

import numpy as np
from sklearn import decomposition

from pcakit.authoring.mistakes import mistake


class Right:
    def __init__(self, n_components, way=0):
        self.n_components, self.way = n_components, way

    def prepare(self, X):
        return X - self.mean_

    def variances(self, singular, X):
        return singular**2 / (len(X) - 1)

    def count(self, ratios):
        if self.n_components >= 1:
            return self.n_components
        return np.searchsorted(np.cumsum(ratios), self.n_components) + 1

    def fit(self, X, y=None):
        self.mean_ = X.mean(axis=0)
        self.left, singular, self.rows = np.linalg.svd(self.prepare(X), full_matrices=False)
        self.values = self.variances(singular, X)
        self.ratios = self.values / self.values.sum()
        k = self.n_components_ = self.count(self.ratios)
        self.axes = self.components_ = self.rows[:k]
        self.explained_variance_, self.explained_variance_ratio_ = self.values[:k], self.ratios[:k]
        self.spoil(k)
        return self

    def spoil(self, k):
        """Runs at the end of fit."""

    def transform(self, X):
        return self.prepare(X) @ self.axes.T

    def inverse_transform(self, scores):
        return scores @ self.axes + self.mean_


@mistake("PCA", "fit-returns-nothing")
class FitReturnsNothing(Right):
    """Your `fit` does not return the estimator itself.

    A Pipeline chains its calls, as in `model.fit(X).transform(X)`. End `fit` with `return self`.
    """

    def fit(self, X, y=None):
        super().fit(X)


@mistake("PCA", "missing-attribute", way=range(5))
class MissingAttribute(Right):
    """After `fit`, one of the five attributes that the docstring lists is missing.

    Other code finds them by name, and each name ends in an underscore. Look at their spelling,
    and at whether each is set on `self` for a count as well as for a fraction.
    """

    def fit(self, X, y=None):
        self.inner = Right(self.n_components).fit(X)
        learnt = [name for name in vars(self.inner) if name.endswith("_")]
        for name in learnt[: self.way] + learnt[self.way + 1 :]:
            setattr(self, name, getattr(self.inner, name))
        self.transform, self.inverse_transform = self.inner.transform, self.inner.inverse_transform
        return self


@mistake("PCA", "not-centred")
class NotCentred(Right):
    """Your `fit` finds the components of data that has not been centred.

    The first then points at where the data sits, and not along its spread. Storing `mean_` is
    not enough: look at what you pass to the solver.
    """

    def prepare(self, X):
        return X


@mistake("PCA", "standardizes", way=[0, 1])
class Standardizes(Right):
    """Your `fit` scales each column as well as centring it.

    This estimator only centres. Whoever wants scaling puts a scaler before it in the Pipeline.
    Look for a division by the standard deviation.
    """

    def fit(self, X, y=None):
        self.spread = X.std(axis=0, ddof=self.way)
        return super().fit(X)

    def prepare(self, X):
        return (X - self.mean_) / self.spread


@mistake("PCA", "divides-by-n", convention=True)
class DividesByN(Right):
    """Your `explained_variance_` divides by n, which gives the population variances.

    That is sound, so it keeps most of its marks. This exercise asks for the sample variances, as
    scikit-learn computes them. Look at your divisor.
    """

    def variances(self, singular, X):
        return singular**2 / len(X)


@mistake("PCA", "not-squared", way=range(2))
class NotSquared(Right):
    """Your variances come from the singular values without squaring them.

    A singular value is in the data's own units, and a variance is in their square. Compare your
    code with the lesson's formula.
    """

    def variances(self, singular, X):
        return singular / [1, len(X) - 1][self.way]


@mistake("PCA", "no-divisor")
class NoDivisor(Right):
    """Your `explained_variance_` holds the squared singular values, not divided by anything.

    That is a sum over all the samples, while a variance is an average. Compare your code with
    the lesson's formula.
    """

    def variances(self, singular, X):
        return singular**2


@mistake("PCA", "divides-by-features", way=[1, 0])
class DividesByFeatures(Right):
    """Your variances are divided by the number of features, not the number of samples.

    A variance is an average over the rows. Look at which part of the shape you take n from.
    """

    def variances(self, singular, X):
        return singular**2 / (X.shape[1] - self.way)


@mistake("PCA", "components-as-columns")
class ComponentsAsColumns(Right):
    """Your `components_` has a column for each component, where it should have a row.

    The rest of this course keeps eigenvectors in columns, but an estimator follows scikit-learn:
    the shape is (k, d). When you transpose it, look at both of the products that use it.
    """

    def spoil(self, k):
        self.components_ = self.axes.T


@mistake("PCA", "untransposed-factor")
class UntransposedFactor(Right):
    """Your `components_` mixes up the rows and the columns of the solver's result.

    The SVD's last factor has the directions in its rows, while `eigh` has them in its columns.
    Look at which axis you slice.
    """

    def spoil(self, k):
        self.axes = self.components_ = self.rows.T[:k]


@mistake("PCA", "ratios-over-kept")
class RatiosOverKept(Right):
    """Your ratios are shares of the kept components only, so they always add up to 1.

    That hides how much was lost. Divide by the variance of all the components: look at whether
    you take the total before or after you cut down to k.
    """

    def spoil(self, k):
        self.explained_variance_ratio_ = self.values[:k] / self.values[:k].sum()


@mistake("PCA", "percent", convention=True)
class Percent(Right):
    """Your `explained_variance_ratio_` holds percentages.

    That is a sound way to report them, so it keeps most of its marks. An estimator follows
    scikit-learn, which gives fractions of 1.
    """

    def spoil(self, k):
        self.explained_variance_ratio_ = 100 * self.ratios[:k]


@mistake("PCA", "not-cut-to-k", way=range(4))
class NotCut(Right):
    """One of your attributes holds every component, not only the k that are kept.

    The components, their variances and their ratios should all have length k. Look at which of
    them you slice.
    """

    def spoil(self, k):
        if self.way in (0, 1):
            self.explained_variance_ = self.values
        if self.way in (0, 2):
            self.explained_variance_ratio_ = self.ratios
        if self.way == 3:
            self.components_ = self.rows


@mistake("PCA", "smallest-first")
class SmallestFirst(Right):
    """Your estimator keeps the components with the least variance.

    `eigh` puts the smallest first, and the SVD the largest. Look at the order that your solver
    gives, before you cut down to k.
    """

    def variances(self, singular, X):
        self.rows = self.rows[::-1]
        return super().variances(singular[::-1], X)


@mistake("PCA", "off-by-one", way=[-1, 1])
class OffByOne(Right):
    """For a fraction, your estimator keeps one component too few or too many.

    Keep every component up to and including the one that takes the running total to the
    fraction. A position counts from 0, and k from 1.
    """

    def count(self, ratios):
        return super().count(ratios) + self.way * (self.n_components < 1)


@mistake("PCA", "fraction-not-handled", way=range(2))
class FractionNotHandled(Right):
    """Your estimator works for a count, but does not turn a fraction into one.

    With 0.9, it has to work out how many components explain 90% of the variance, and store that
    whole number in `n_components_`. Look at where you use `n_components` as it was given.
    """

    def count(self, ratios):
        return super().count(ratios) if self.way else self.n_components

    def spoil(self, k):
        self.n_components_ = self.n_components


@mistake("PCA", "fraction-not-handled")
class CountsOnly(Right):
    def count(self, ratios):
        return self.n_components

    def spoil(self, k):
        del self.n_components_


@mistake("PCA", "count-of-one")
class CountOfOne(Right):
    """Your estimator is right for other counts, but not for a single component.

    The integer 1 is a count, and not the fraction 100%. Look at how you tell the two apart, and
    for a step that flattens an array with only one row or column.
    """

    def count(self, ratios):
        return len(ratios) if self.n_components == 1 else super().count(ratios)


@mistake("PCA", "recentres-input")
class RecentresInput(Right):
    """Your `transform` centres new rows on their own mean.

    A single new row would then always score 0, and a row's scores would depend on its company.
    Subtract the mean that `fit` stored.
    """

    def transform(self, X):
        return (X - X.mean(axis=0)) @ self.axes.T


@mistake("PCA", "transform-not-centred")
class TransformNotCentred(Right):
    """Your `transform` does not subtract the mean.

    The components were found for centred data, so every score is shifted. New rows need the same
    preparation as the rows in `fit` had.
    """

    def transform(self, X):
        return X @ self.axes.T


@mistake("PCA", "transform-refits")
class TransformRefits(Right):
    """Your `transform` fits the estimator again, to the new rows.

    Their scores are then on other axes than the training rows' were, and a model that was
    trained on those is misled. `transform` should only use what `fit` stored.
    """

    def transform(self, X):
        return Right.transform(self.fit(X), X)


@mistake("PCA", "mean-not-restored", way=[0, -1])
class MeanNotRestored(Right):
    """Your `inverse_transform` does not add the mean back.

    Its rows have the right spread, but are in the wrong place. `transform` took the mean off
    first, so undoing it has to add the mean last.
    """

    def inverse_transform(self, scores):
        return scores @ self.axes + self.way * self.mean_


@mistake("PCA", "fails-in-pipeline")
class FailsInPipeline(Right):
    """Your estimator works by itself, but not as a step of a Pipeline.

    A Pipeline passes the targets to every step, as `fit(X, y)` or `fit_transform(X, y)`, even to
    one that has no use for them. Look at the parameters of those methods.
    """

    def fit(self, X):
        return super().fit(X)


@mistake("PCA", "stale-fit")
class StaleFit(Right):
    """A second `fit` is affected by the first.

    Each fit has to start afresh. Look at whether `fit` overwrites `n_components`, the caller's
    setting: the count that it works out belongs in `n_components_`, with an underscore. Look too
    for a result that is worked out once and then kept, as by `cached_property`.
    """

    def spoil(self, k):
        self.n_components = k


@mistake("PCA", "wide-data")
class WideData(Right):
    """Your estimator is right for tall data, but not when there are more columns than rows.

    Rows are always the samples, whichever side is longer, and there are then at most n
    components. Look for a step that transposes X, or that expects d of them.
    """

    def variances(self, singular, X):
        return singular**2 / (max(X.shape) - 1)


@mistake("PCA", "mutates-input")
class CentresInPlace(Right):
    def transform(self, X):
        X -= self.mean_
        return X @ self.axes.T


@mistake("PCA", "banned-library")
class ReadyMade(decomposition.PCA):
    pass
