"""The small public examples. `pcakit build` records them, with results, for the students' copy.

Each special case of a docstring is an edge example here, and is in just one hidden test. The
example is the harder of the two, so that work which passes `check` also passes `grade`.
"""

import numpy as np

from hidden.from_scratch.examples import AXES_3, MARKS, SQUARE, SURVEY, TALL, WIDE, floats
from pcakit.authoring.mistakes import Example
from public.in_practice.fingerprints import estimator, iterated_pairs, leading_pairs
from public.in_practice.using import fit_again, in_pipeline, round_trip

# Each eigenvalue is only just below 0.7 of the one before, so that too few rounds show. A fixed
# start works here, so that such an answer hears of that one fault.
COVARIANCE_5 = floats(
    [
        [13, -4, 4, -1, -3],
        [-4, 21, -4, 4, 2],
        [4, -4, 12, 1, 0],
        [-1, 4, 1, 18, 4],
        [-3, 2, 0, 4, 6],
    ]
)
NEW_MARKS = floats([[8, 1, 2, 9], [6, 7, 9, 9], [3, 2, 0, 4]])
# The leading eigenvector of the first is at right angles to all ones, to its diagonal, and to the
# first and last axes; that of the second, to (1, 2). Multiplying by powers of 2 is exact, so no
# round-off can bring the missing direction back.
AGAINST_FIXED_STARTS = [
    floats([[4.125, 0, 0, 0], [0, 4, -2, 0], [0, -2, 4, 0], [0, 0, 0, 1]]),
    floats([[4, -2], [-2, 1]]),
]
# The extremes that the docstring allows.
SMALL_AND_CLOSE = (AXES_3 * [0.207, 0.144, 0.1] @ AXES_3.T).round(9)
LARGE_AND_CLOSE = (AXES_3 * [999, 690, 0] @ AXES_3.T).round(9)

EXAMPLES = {
    "pca_svd": [
        Example(TALL, 2),
        Example(MARKS, 3),
        Example(MARKS, 1),
        Example(MARKS, 4),
        Example(WIDE, 2, reveals="wide-data"),
        Example(MARKS.astype("int64"), 2, reveals="integer-input"),
        Example(floats([[1, 5, 2], [2, 5, 9], [3, 5, 4], [6, 5, 5]]), 3, role="edge"),
        Example(TALL / 1e6, 2, role="edge"),
        Example(TALL * 1e5, 2, role="edge"),
    ],
    "top_eigenpairs": [
        Example(COVARIANCE_5, 3),
        Example(SMALL_AND_CLOSE, 3, role="edge"),
        Example(LARGE_AND_CLOSE, 1, role="edge"),
        *(Example(C, 1, reveals="fixed-start") for C in AGAINST_FIXED_STARTS),
    ],
    "PCA": [
        Example(2, MARKS, NEW_MARKS, via=round_trip),
        Example(0.9, MARKS, NEW_MARKS, via=round_trip),
        Example(0.9999, SURVEY, SURVEY[:4] + [3, -9, 1, 2, 8], via=round_trip),
        Example(1, TALL * 1e4, SQUARE * 1e4, via=round_trip, reveals="count-of-one"),
        Example(3, TALL / 1e5, floats([[4, 25, 1]]) / 1e5, via=round_trip, role="edge"),
        Example(2, WIDE, WIDE[:2] + 1, via=round_trip, reveals="wide-data"),
        Example(
            2,
            MARKS.astype("int64"),
            NEW_MARKS.astype("int64"),
            via=round_trip,
            reveals="integer-input",
        ),
        Example(0.9, MARKS, MARKS * [50, 1, 1, 1], via=fit_again, reveals="stale-fit"),
        Example(2, MARKS, np.arange(6.0), NEW_MARKS, via=in_pipeline, reveals="fails-in-pipeline"),
    ],
}

FINGERPRINTS = {"pca_svd": leading_pairs, "top_eigenpairs": iterated_pairs, "PCA": estimator}
