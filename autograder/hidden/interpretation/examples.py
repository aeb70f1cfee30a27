"""The small public examples. `pcakit build` records them, with results, for the students' copy.

Each special case of a docstring is an edge example here, and is in just one hidden test.
"""

import numpy as np

from hidden.datasets import iris
from hidden.from_scratch.examples import (
    AXES_3,
    AXES_5,
    OTHER_FLOWERS,
    SQUARE,
    SQUARE_CENTRED,
    TALL_CENTRED,
    WIDE_CENTRED,
    floats,
    lesson_steps,
)
from pcakit.authoring.mistakes import Example
from public.interpretation.drawing import picture, score_plot, scree
from public.interpretation.fingerprints import count, loadings
from public.interpretation.scores_reading import read_scores
from public.interpretation.scree_reading import read_scree

AXES_4 = floats([[1, -2, -4, -10], [2, 1, -10, 4], [4, 10, 1, -2], [10, -4, 2, 1]]) / 11
FOUR_ROWS = floats([[-2, 1, 3, 4], [-1, -3, 0, 1], [0, 4, -1, -7], [3, -2, -2, 2]])
FLOWER_NAMES = ["sepal length", "sepal width", "petal length", "petal width"]
RATIOS = floats([0.4627, 0.2684, 0.14, 0.09, 0.0389])
SCORES = floats(
    [
        [-2, 1, 0.3],
        [3, 0.5, -0.8],
        [-1.5, -2, 0.6],
        [0.5, 2.5, -0.1],
        [4, -1, 0.9],
        [-3.5, -0.5, -0.4],
        [1, -1.5, -1],
        [-0.5, 1.5, 0.2],
    ]
)

CLASSES = np.array([1, 0, 2, 1, 0, 2, 0, 1])
# Drawing is slow, so the hidden tests judge these same three drawings.
MOST_RATIOS = np.arange(40, 10, -1) / 765, 0.99
FEWEST_RATIOS = floats([0.62, 0.38]), 0.55
OTHER_CLASSES = (
    SCORES[:, :2].copy(),
    np.array([7, 3, 0, 7, 5, 9, 3, 0]),
    floats([0.62, 0.22, 0.1, 0.06]),
)

EXAMPLES = {
    "kaiser_rule": [
        Example(floats([2.6, 1.3, 0.7, 0.4])),
        Example(floats([9, 4, 2.5, 1.6, 1.04, 0.96, 0.2])),
        Example(floats([1.2, 0.8, 0.5, 0.3, 0.1])),
        Example(floats([3, 1.5, 1, 1, 0.5]), reveals="counts-exactly-one"),
        Example(floats([2, 1.0001, 0.5]), role="edge"),
        Example(floats([2, 0.9999, 0]), role="edge"),
        Example(floats([0.4, 2.2, 0.9, 1.5]), reveals="assumes-sorted"),
        Example(floats([0.9, 0.6, 0.2]), reveals="none-above-one"),
        Example(np.arange(16.0, 1, -1), role="edge"),
    ],
    "elbow_rule": [
        Example(floats([10, 6, 2.5, 2, 1.8])),
        Example(floats([9, 4, 2.6, 1.4, 0.5, 0.3, 0.2, 0.1])),
        Example(floats([20, 15, 11.5, 8.5, 6, 4, 3.9, 3.85])),
        Example(floats([12, 10, 7, 4.5, 2.2, 2, 1.9])),
        Example(floats([9, 8.5, 8, 3, 2.7, 2.6])),
        Example(floats([8, 7.8, 7.5, 4, 2, 1.2, 1]), reveals="absolute-difference"),
        Example(floats([1000, 850, 600, 325, 0]), role="edge"),
        Example(floats([5, 2, 1]), role="edge"),
        Example(floats([9, 7, 5.2, 3, 2.9]), role="edge"),
        Example(floats([10, 6, 2.5, 2, 1.8]) / 1e5, role="edge"),
        Example(floats([10, 6, 2.5, 2, 1.8]) * 1e6, role="edge"),
    ],
    "loadings_table": [
        Example(AXES_3, ["width", "age", "mass"], 2),
        Example(AXES_4, ["salt", "fat", "sugar", "fibre"], 4),
        Example(AXES_5, ["maths", "art", "music", "sport", "history"], 3),
        Example(AXES_4, ["salt", "fat", "sugar", "fibre"], 1),
        Example(np.eye(11)[::-1], list("qwertyuiopa"), 11, role="edge"),
    ],
    "reconstruct": [
        Example(floats([[1, 0], [0, 2], [3, 1], [-4, -3]]), AXES_3),
        Example(SQUARE_CENTRED, AXES_3),
        Example(floats([[1, 4, -2], [-1, -4, 2]]), AXES_5),
        Example(floats([[11], [22], [-33]]), AXES_4),
        Example(SQUARE[:, :2], AXES_3, reveals="recentres-input"),
        Example(floats([[1, 2], [-1, -2]]) / 7e4, AXES_5[:, :2], role="edge"),
    ],
    "reconstruction_error": [
        Example(TALL_CENTRED, AXES_3, 2),
        Example(FOUR_ROWS, AXES_4, 1),
        Example(WIDE_CENTRED, AXES_5, 3),
        Example(SQUARE, AXES_3, 1, reveals="recentres-input"),
        Example(SQUARE[:1] / 7e3, AXES_3, 1, role="edge"),
        Example(TALL_CENTRED, AXES_3, 3, role="edge"),
    ],
    "plot_scree": [
        Example(RATIOS, 0.78, via=scree),
        Example(*MOST_RATIOS, via=scree, reveals="few-components-only"),
        Example(*FEWEST_RATIOS, via=scree, role="edge"),
        Example(RATIOS, 0.78, via=picture, role="figure"),
    ],
    "plot_scores": [
        Example(10 * SCORES, CLASSES, RATIOS, via=score_plot),
        Example(*OTHER_CLASSES, via=score_plot, reveals="fixed-classes"),
        Example(10 * SCORES, CLASSES, RATIOS, via=picture, role="figure"),
    ],
}

for role, X in [("lesson", iris()), ("lookalike", OTHER_FLOWERS)]:
    Z, vectors, k = lesson_steps(X)["project"]
    EXAMPLES["loadings_table"].append(Example(vectors, FLOWER_NAMES, k, role=role))
    EXAMPLES["reconstruction_error"].append(Example(Z, vectors, k, role=role))

FINGERPRINTS = {
    "kaiser_rule": count,
    "loadings_table": loadings,
    "plot_scree": read_scree,
    "plot_scores": read_scores,
}
