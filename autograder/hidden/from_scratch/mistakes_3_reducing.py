"""Known mistakes in variance_explained, select_components and project."""

import numpy as np

from pcakit.authoring.mistakes import mistake

UNITS = [1, 100]
SIDES = ["left", "right"]  # a sum that equals the threshold is enough, or is not
USUAL_THRESHOLDS = [0.95, 0.9, 0.99, 0.85, 0.8]
EITHER = [False, True]


def count_for(ratios, threshold, side="left"):
    return min(np.searchsorted(np.cumsum(ratios), threshold, side) + 1, len(ratios))


@mistake("variance_explained", "percent", convention=True)
def percent(values):
    """Your code gives percentages, which add up to 100.

    That is a sound way to report them, so it keeps most of its marks. The next step compares
    them with a threshold such as 0.95, so this exercise asks for fractions of 1.
    """
    return 100 * values / values.sum()


@mistake("variance_explained", "cumulative", unit=UNITS)
def cumulative(values, *, unit):
    """Your code gives the running total of the fractions.

    This step is each component's own share. The adding up comes in the next one, and would be
    done twice. Look for a cumulative sum.
    """
    return unit * np.cumsum(values) / values.sum()


@mistake("variance_explained", "squared-values", unit=UNITS)
def squared_values(values, *, unit):
    """Your code squares the values before it takes their shares.

    An eigenvalue is already a variance, and squaring exaggerates the large ones. Formulas with
    a square are written for singular values. Look at what you do to the values first.
    """
    return unit * values**2 / (values**2).sum()


@mistake("variance_explained", "root-values", unit=UNITS)
def root_values(values, *, unit):
    """Your code takes the shares of the values' square roots.

    Those are standard deviations. Variances add up to the data's total, and deviations do not.
    Look at what you do to the values first.
    """
    return unit * np.sqrt(values) / np.sqrt(values).sum()


@mistake("variance_explained", "divides-by-largest", unit=UNITS)
def divides_by_largest(values, *, unit):
    """Your code divides by the largest value, not by the total.

    The first component then always seems to explain everything, and the shares add up to more
    than 1. Look at your divisor.
    """
    return unit * values / values.max()


@mistake("variance_explained", "unfinished-total")
def unfinished_total(values):
    """Your code divides each value by the total so far, and not by the whole total.

    The first share then always comes out as 1. Finish adding up before you start to divide.
    """
    return values / np.cumsum(values)


@mistake("variance_explained", "sorts-values", step=[-1, 1])
def sorts_values(values, *, step):
    """Your code sorts the values before it takes their shares.

    Share i has to belong to value i, and so to eigenvector i. Sorting is the job of the step
    before this one. Look for `sorted` or `sort`.
    """
    return np.sort(values)[::step] / values.sum()


@mistake("select_components", "index-not-count", slip=True, side=SIDES, least=[0, 1])
def index_not_count(ratios, threshold=0.95, *, side, least):
    """Your answer is one too small: it is the last component's position, not a count.

    Positions start at 0, so the component that reaches the threshold is left out. Try a case in
    which the first ratio is enough by itself.
    """
    return max(count_for(ratios, threshold, side) - 1, least)


@mistake("select_components", "strict-threshold", convention=True)
def strict_threshold(ratios, threshold=0.95):
    """Your code wants a sum that is more than the threshold. One that equals it is enough.

    scikit-learn does as you do, so this is sound and keeps most of its marks. The exercise says
    "at least": look at your comparison.
    """
    return count_for(ratios, threshold, "right")


@mistake("select_components", "not-cumulative", way=range(7))
def not_cumulative(ratios, threshold=0.95, *, way):
    """Your code only ever compares a single ratio with the threshold, and never a sum of several.

    The threshold is for what the kept components explain together. Look at whether what you
    compare grows with each component, and for a `return` that ends a loop in its first round.
    """
    enough = ratios >= threshold
    first = np.flatnonzero(enough)[:1] + 1
    if way == 6:
        return first[0]  # which raises when there is none
    fallen_short = (~enough).sum()
    return [
        enough.argmax() + 1,
        enough.sum(),
        first[0] if len(first) else len(ratios),
        fallen_short + 1,
        min(fallen_short + 1, len(ratios)),
        np.searchsorted(ratios, threshold) + 1,
    ][way]


@mistake("select_components", "not-cumulative")
def runs_off_the_end(ratios, threshold=0.95):
    return next((k for k, ratio in enumerate(ratios, 1) if ratio >= threshold), None)


@mistake("select_components", "not-cumulative")
def searches_the_ratios(ratios, threshold=0.95):
    return min(np.searchsorted(ratios, threshold) + 1, len(ratios))


@mistake("select_components", "fixed-threshold", fixed=USUAL_THRESHOLDS)
def fixed_threshold(ratios, threshold=0.95, *, fixed):
    """Your code uses one fixed threshold, whichever is passed in.

    0.95 is only the default, and a caller may want more or less. Look for a number, or a variable
    from outside the function, where the parameter belongs.
    """
    return count_for(ratios, fixed)


@mistake("select_components", "round-off-at-one")
def round_off_at_one(ratios, threshold=0.95):
    """Your code goes wrong when the running sum never quite reaches the threshold.

    In floating point, ten ratios of 0.1 add up to 0.9999999999999999. The answer then is all of
    the components. Look at what your code does when no sum is large enough.
    """
    return np.argmax(np.cumsum(ratios) >= threshold) + 1


@mistake("select_components", "round-off-at-one")
def counts_past_the_end(ratios, threshold=0.95):
    return np.searchsorted(np.cumsum(ratios), threshold) + 1


@mistake("project", "vectors-as-rows")
def projects_on_rows(Z, vectors, k):
    """Your code projects on the first k rows of `vectors`, but the eigenvectors are its columns.

    A row holds one entry from each eigenvector, so it is none of the principal directions.
    scikit-learn keeps its components in rows; this course does not. Look at which axis you slice.
    """
    return Z @ vectors[:k].T


@mistake("project", "one-row", way=range(3))
def projects_on_one_row(Z, vectors, k, *, way):
    """Your code projects on a single row of `vectors`.

    `vectors[0]` is a row, which holds one entry from each eigenvector. The eigenvectors are the
    columns, and you need the first k of them. Look at your index: it needs two parts, and a slice.
    """
    return Z @ [vectors[0], vectors[:1].T, vectors[k - 1]][way]


@mistake("project", "one-column", way=range(3))
def projects_on_one_column(Z, vectors, k, *, way):
    """Your code projects on a single column of `vectors`, not on the first k.

    A number as an index picks one column, and a slice picks several. Look for a missing colon.
    """
    return Z @ vectors[:, [0, k - 1, k][way]]


@mistake("project", "off-by-one", slip=True, by=[-1, 1])
def project_off_by_one(Z, vectors, k, *, by):
    """Your code keeps one component too few or too many.

    A slice leaves out its end, so one that starts at 0 and ends at k has just k places. Look at
    where yours ends.
    """
    return Z @ vectors[:, : k + by]


@mistake("project", "fixed-k", fixed=[2, 1, 3, None])
def fixed_k(Z, vectors, k, *, fixed):
    """Your code does not keep k components: the number stays the same whatever k is.

    Two suit iris, but other data and other thresholds need more or fewer. Look at how you choose
    the columns, and at where k should come in.
    """
    return Z @ vectors[:, :fixed]


@mistake("project", "last-components", way=range(3))
def last_components(Z, vectors, k, *, way):
    """Your code takes its columns from the end of `vectors`.

    The vectors are already sorted with the most important first, so these are the ones that
    explain least. Look at where your slice starts and stops.
    """
    return Z @ [vectors[:, -k:], vectors[:, ::-1][:, :k], vectors[:, k:]][way]


@mistake("project", "transposed-scores")
def transposed_scores(Z, vectors, k):
    """Your scores are right, but have a row for each component and a column for each sample.

    Some books write samples as columns. Here they are rows throughout, so the result is (n, k).
    Look at the order of your product, and at its transposes.
    """
    return vectors[:, :k].T @ Z.T


@mistake("project", "reconstruction")
def reconstruction(Z, vectors, k):
    """Your code goes one step too far, and maps the scores back to the original features.

    That gives each point's shadow, in d columns. The scores are its k coordinates along the
    components. Look at how many products you take.
    """
    return Z @ vectors[:, :k] @ vectors[:, :k].T


@mistake("project", "recentres-input", rescale=EITHER)
def recentres_input(Z, vectors, k, *, rescale):
    """Your code centres or standardizes Z again before it projects.

    Z is already prepared, and may be new rows with a mean of their own. Centring them again
    would put a single new sample at the origin every time. Look for a mean in your function.
    """
    return (Z - Z.mean(axis=0)) / (Z.std(axis=0) if rescale else 1) @ vectors[:, :k]
