"""The small public examples. `pcakit build` records them, with results, for the students' copy."""

import numpy as np

from hidden.from_scratch.examples import MARKS, SURVEY, TALL, WIDE, floats
from pcakit.authoring.mistakes import Example
from public.in_practice.fingerprints import estimator, iterated_pairs, leading_pairs
from public.in_practice.using import fit_again, in_pipeline, round_trip

# Each eigenvalue is below 0.7 of the one before, and no wanted eigenvector is at right angles
# to an axis or to a vector of ones, from which an answer may start.
COVARIANCE_3 = floats([[9, 2, 1], [2, 5, -1], [1, -1, 2]])
# Only just below, so that too few rounds show.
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

EXAMPLES = {
    "pca_svd": [
        Example(TALL, 2),
        Example(MARKS, 3),
        Example(MARKS, 1),
        Example(MARKS, 4),
        Example(WIDE, 2, reveals="wide-data"),
        Example(TALL.astype("int64"), 2, reveals="integer-input"),
        Example(floats([[1, 5, 2], [2, 5, 9], [3, 5, 4], [6, 5, 5]]), 2, role="edge"),
    ],
    "top_eigenpairs": [
        Example(COVARIANCE_5, 3),
        Example(COVARIANCE_5, 1, role="edge"),
        Example(COVARIANCE_3, 3, role="edge"),
    ],
    "PCA": [
        Example(2, MARKS, NEW_MARKS, via=round_trip),
        Example(0.9, MARKS, NEW_MARKS, via=round_trip),
        Example(0.995, SURVEY, SURVEY[:4] + [3, -9, 1, 2, 8], via=round_trip),
        Example(1, TALL, floats([[4, 25, 1]]), via=round_trip, role="edge"),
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
