"""The small public examples. `pcakit build` records them, with results, for the students' copy.

Each special case of a docstring is an edge example here, and is in just one hidden test. The
example is the harder of the two, so that work which passes `check` also passes `grade`.
"""

import numpy as np

from hidden.datasets import CONSTANTS, iris
from pcakit.authoring.mistakes import Example
from public.from_scratch.fingerprints import eigenpairs, sorted_pairs
from public.signs import without_signs


def floats(rows):
    return np.array(rows, dtype=float)


def lesson_steps(X):
    """Each exercise's arguments on the way from X to its scores, the same on every machine."""
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    C = np.cov(Z.T)
    values, vectors = np.linalg.eigh(C)
    values, vectors = values[::-1], without_signs(vectors[:, ::-1])
    Z, C, values, vectors, ratios = (
        a.round(9) for a in (Z, C, values, vectors, values / sum(values))
    )
    return {
        "standardize": [X],
        "covariance_matrix": [Z],
        "eigendecompose": [C],
        "sort_eigenpairs": [values, vectors],
        "variance_explained": [values],
        "select_components": [ratios, 0.95],
        "project": [Z, vectors, 2],
        "pca": [X, 0.95],
    }


TALL = floats([[1, 10, 2], [2, 30, 9], [3, 20, 4], [6, 60, 5]])
SQUARE = floats([[1, 8, 3], [4, 2, 9], [2, 7, 4]])
WIDE = floats([[3, 1, 4, 15, 9], [2, 6, 5, 3, 8], [7, 9, 12, 2, 1]])
TALL_CENTRED = floats([[-2, 1, 3], [-1, -3, 0], [0, 4, -1], [3, -2, -2]])
SQUARE_CENTRED = floats([[1, -4, 2], [2, 1, -5], [-3, 3, 3]])
WIDE_CENTRED = floats([[1, 2, -3, 0, 5], [-2, 3, 1, 4, -1], [1, -5, 2, -4, -4]])
# Dense, far from symmetric, and left by `eig` in neither ascending nor descending order.
COVARIANCE_3 = floats([[6, 2, 1], [2, 3, -1], [1, -1, 4]])
COVARIANCE_5 = floats(
    [[4, 1, 0, 2, 1], [1, 9, 3, -1, 0], [0, 3, 3, 1, -1], [2, -1, 1, 14, 2], [1, 0, -1, 2, 6]]
)
AXES_3 = floats([[0.36, 0.48, 0.8], [0.8, -0.6, 0], [0.48, 0.64, -0.6]])
AXES_5 = without_signs(np.linalg.eigh(COVARIANCE_5)[1]).round(9)
RATIOS = floats([0.52, 0.3, 0.11, 0.045, 0.025])
MANY_RATIOS = floats([0.26, 0.21, 0.17, 0.13, 0.1, 0.06, 0.04, 0.025, 0.005])
SURVEY = floats(
    [
        [2, 50, 7, 1, 30],
        [4, 20, 9, 6, 10],
        [5, 70, 4, 2, 60],
        [9, 60, 1, 8, 20],
        [7, 90, 3, 3, 40],
        [1, 30, 5, 4, 50],
        [3, 10, 8, 9, 35],
    ]
)

MARKS = floats([[9, 4, 6, 1], [2, 8, 3, 4], [5, 1, 1, 2], [1, 3, 9, 3], [7, 9, 4, 8], [4, 2, 5, 7]])

MARKS_CENTRED = floats(
    [[4, -1, 1, -3], [-3, 4, -2, 0], [0, -4, -4, -2], [-4, -2, 5, -1], [2, 5, 0, 4], [1, -2, 0, 2]]
)
# Three components explain 94% and four 98%, so a wrong default threshold shows.
RATINGS = floats(
    [
        [1, 1, 3, 7, 7],
        [4, 1, 2, 6, 2],
        [1, 3, 4, 9, 3],
        [3, 2, 7, 3, 5],
        [2, 8, 4, 9, 5],
        [8, 6, 9, 8, 1],
        [1, 6, 4, 7, 8],
    ]
)

EXAMPLES = {
    "standardize": [
        Example(TALL),
        Example(SQUARE),
        Example(WIDE),
        Example(SQUARE.astype("int64") - 3, reveals="integer-input"),
        Example(floats([[1, 5, 2], [2, 5, 9], [3, 5, 4], [6, 5, 5]]), reveals="constant-column"),
        Example(np.c_[MARKS[:, 0], np.tile(CONSTANTS, (6, 1))], reveals="constant-column"),
        Example(TALL[:, :1], role="edge"),
    ],
    "covariance_matrix": [
        Example(TALL_CENTRED),
        Example(SQUARE_CENTRED),
        Example(MARKS_CENTRED),
        Example(WIDE_CENTRED, reveals="wide-data"),
        Example(TALL_CENTRED.astype("int64"), reveals="integer-input"),
    ],
    "eigendecompose": [
        Example(COVARIANCE_3),
        Example(COVARIANCE_5),
        Example(floats([[3, 1, 1], [1, 3, 1], [1, 1, 3]]), role="edge"),
        Example(floats([[2, 1, 3], [1, 4, 5], [3, 5, 8]]), role="edge"),
        Example(COVARIANCE_3 / 2**13, role="edge"),
        Example(COVARIANCE_5 * 1e6, role="edge"),
    ],
    "sort_eigenpairs": [
        Example(floats([2, 1, 5]), AXES_3),
        Example(floats([3, 0.5, 7, 1.5, 4]), AXES_5),
        Example(floats([1, 2, 5]), AXES_3),
        Example(floats([2, 5, 2]), AXES_3, reveals="tie-crash"),
        Example(floats([3e-7, 0, 7e-7]) / 3, AXES_3, role="edge"),
        Example(floats([2e7, 9e6, 4e5]), AXES_3, role="edge"),
    ],
    "variance_explained": [
        Example(floats([5, 3, 2])),
        Example(floats([9, 4, 1.5, 1, 0.5])),
        Example(np.array([5, 3, 2], dtype="int64"), reveals="integer-input"),
        Example(floats([3, 2, 5]), reveals="sorts-values"),
        Example(floats([7e-3, 2e-3, 0]), role="edge"),
        Example(floats([7e7, 2e7, 3e6]), role="edge"),
    ],
    "select_components": [
        Example(RATIOS, 0.7),
        Example(RATIOS, 0.4),
        Example(MANY_RATIOS, 0.9),
        Example(floats([0.5, 0.25, 0.125, 0.125]), 0.75),
        Example(floats([0.6, 0.345, 0.01, 0.01, 0.01, 0.01, 0.01, 0.005]), role="edge"),
        Example(floats([0.6, 0.2999, 0.1001]), 0.9, role="edge"),
        Example(floats([0.5, 0.25, 0.25, 0]), 1.0, role="edge"),
        Example(np.full(10, 0.1), 1.0, reveals="round-off-at-one"),
        # Short of 1 however carefully it is added up.
        Example(floats([0.5, 0.3, 0.2 - 1e-14]), 1.0, reveals="round-off-at-one"),
    ],
    "project": [
        Example(TALL_CENTRED, AXES_3, 2),
        Example(SQUARE_CENTRED, AXES_3, 1),
        Example(WIDE_CENTRED, AXES_5, 3),
        Example(TALL, AXES_3, 2, reveals="recentres-input"),
        Example(floats([[1, 2, 3]]) / 7e4, AXES_3, 3, role="edge"),
    ],
    "pca": [
        Example(TALL, 0.9),
        Example(MARKS, 0.3),
        Example(SURVEY, 0.999),
        Example(RATINGS * [0.01, 1, 1e5, 1, 1], role="edge"),
    ],
}

OTHER_FLOWERS = (iris() + 2 * np.sin(np.arange(600) ** 2).reshape(150, 4)).round(1)
for role, X in [("lesson", iris()), ("lookalike", OTHER_FLOWERS)]:
    for name, args in lesson_steps(X).items():
        EXAMPLES[name].append(Example(*args, role=role))

FINGERPRINTS = {"eigendecompose": eigenpairs, "sort_eigenpairs": sorted_pairs, "pca": without_signs}
