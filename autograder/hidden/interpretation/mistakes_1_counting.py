"""Known mistakes in kaiser_rule and elbow_rule."""

import numpy as np

from pcakit.authoring.mistakes import mistake


@mistake("kaiser_rule", "counts-exactly-one")
def counts_exactly_one(values):
    """Your code also counts an eigenvalue of exactly 1.

    Such a component holds no more than a single feature did, and the rule asks for more than
    that. Look at your comparison.
    """
    return np.sum(values >= 1)


@mistake("kaiser_rule", "off-by-one", slip=True, by=[1, -1])
def kaiser_off_by_one(values, *, by):
    """Your count is one too large or one too small.

    The number of values above 1 is already the answer: it is a count, not a position, so nothing
    needs adding or taking away. Try your code on a list in which only one value is above 1.
    """
    return np.sum(values > 1) + by


@mistake("kaiser_rule", "compares-with-mean")
def compares_with_mean(values):
    """Your code compares the values with their mean, not with 1.

    For standardized data the two are nearly the same, but this function may be given any
    eigenvalues. Look at the right-hand side of your comparison.
    """
    return np.sum(values > values.mean())


@mistake("kaiser_rule", "counts-the-rest", test=[np.less, np.less_equal])
def counts_the_rest(values, *, test):
    """Your code counts the small eigenvalues, which are the ones to drop.

    The rule says how many to keep. Look at which way your comparison points.
    """
    return np.sum(test(values, 1))


@mistake("kaiser_rule", "not-a-count", slip=True, way=range(5))
def not_a_count(values, *, way):
    """Your code finds the right eigenvalues, but does not count them.

    It returns the values themselves, their sum, their positions, or True and False for each.
    The answer is one whole number: how many there are.
    """
    above = values > 1
    return [values[above], values[above].sum(), np.flatnonzero(above), np.where(above), above][way]


@mistake("kaiser_rule", "counts-every-value")
def counts_every_value(values):
    """Your answer is the number of all the eigenvalues, large or small.

    A comparison gives True or False for every value, so its length is the whole length. Count
    only the ones that are True.
    """
    return len(values > 1)


@mistake("kaiser_rule", "assumes-sorted")
def assumes_sorted(values):
    """Your code is right only when the largest values come first.

    Here they may come in any order, so a large one can follow a small one. Look for a loop or a
    search that stops at the first small value.
    """
    return next((i for i, value in enumerate(values) if value <= 1), len(values))


@mistake("kaiser_rule", "none-above-one")
def none_above_one(values):
    """Your code goes wrong when no eigenvalue is above 1.

    The answer is then 0. Look for a lower limit on your count, or for a step that needs at least
    one value to work on.
    """
    return max(1, np.sum(values > 1))


@mistake("kaiser_rule", "no-return")
def only_prints(values):
    print(np.sum(values > 1))


@mistake("elbow_rule", "off-by-one", slip=True, plus=[0, 2], size=[np.positive, np.abs])
def elbow_off_by_one(values, *, plus, size):
    """Your count is one too large or one too small.

    Count the values before the elbow, and leave out the elbow itself. The first second
    difference belongs to the second value, which has one value before it. Look at how you turn
    a position into a count.
    """
    return np.argmax(size(np.diff(values, 2))) + plus


@mistake("elbow_rule", "largest-gap-elbow", convention=True)
def largest_gap(values):
    """Your code cuts at the largest drop from one value to the next.

    That is a sound way to find an elbow, so it keeps most of its marks. This exercise asks where
    the drop changes most: the difference of the differences.
    """
    return np.argmin(np.diff(values)) + 1


@mistake("elbow_rule", "chord-elbow", convention=True, size=[np.abs, np.positive], plus=[0, 1])
def chord(values, *, size, plus):
    """Your code takes the point farthest from the straight line between the first and the last.

    That is a sound way to find an elbow, so it keeps most of its marks. This exercise asks for
    the largest second difference, which looks only at a value and its two neighbours.
    """
    return np.argmax(size(np.linspace(values[0], values[-1], len(values)) - values)) + plus


@mistake("elbow_rule", "absolute-difference")
def absolute_difference(values):
    """Your code ignores the sign of the second differences.

    A large negative one is the top of a cliff, where the curve starts to fall. The elbow is at
    the foot, where the second difference is positive. Look for an absolute value.
    """
    return np.argmax(np.abs(np.diff(values, 2))) + 1


@mistake("elbow_rule", "smallest-difference", plus=[1, 0, 2])
def smallest_difference(values, *, plus):
    """Your code finds the smallest second difference, not the largest.

    That is where the curve gets steeper, while the elbow is where it flattens. Look for a
    minimum, or for a subtraction that is the wrong way round.
    """
    return np.argmin(np.diff(values, 2)) + plus


@mistake("elbow_rule", "first-difference", way=range(3))
def first_difference(values, *, way):
    """Your code takes differences only once.

    Those say how steep the curve is. The elbow is where the steepness changes most, which takes
    the differences of those differences.
    """
    steps = np.diff(values)
    return [steps.argmax() + 1, steps.argmax(), steps.argmin()][way]


@mistake("elbow_rule", "not-a-count", way=range(3))
def elbow_not_a_count(values, *, way):
    """Your code returns the elbow's eigenvalue, or its second difference.

    The answer is a whole number: how many values come before the elbow. You need the position
    of the largest second difference, not its size.
    """
    bends = np.diff(values, 2)
    return [values[bends.argmax() + 1], bends.max(), bends.max() + 1][way]
