"""The small public examples. `pcakit build` records them, with results, for the students' copy."""

import numpy as np

from hidden.datasets import iris
from hidden.from_scratch.examples import (
    AXES_3,
    AXES_5,
    OTHER_FLOWERS,
    SQUARE,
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
RATIOS = floats([0.46, 0.27, 0.14, 0.09, 0.04])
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

EXAMPLES = {
    "kaiser_rule": [
        Example(floats([2.6, 1.3, 0.7, 0.4])),
        Example(floats([9, 4, 2.5, 1.6, 1.04, 0.96, 0.2])),
        Example(floats([3, 1.5, 1, 1, 0.5])),
        Example(floats([1.2, 0.8, 0.5, 0.3, 0.1])),
        Example(floats([0.4, 2.2, 0.9, 1.5]), reveals="assumes-sorted"),
        Example(floats([0.9, 0.6, 0.2]), reveals="none-above-one"),
        Example(floats([5, 3, 2]), role="edge"),
    ],
    "elbow_rule": [
        Example(floats([10, 6, 2.5, 2, 1.8])),
        Example(floats([9, 4, 2.6, 1.4, 0.5, 0.3, 0.2, 0.1])),
        Example(floats([8, 7.8, 7.5, 4, 2, 1.2, 1])),
        Example(floats([12, 10, 7, 4.5, 2.2, 2, 1.9])),
        Example(floats([9, 8.5, 8, 3, 2.7, 2.6])),
        Example(floats([5, 4, 1]), role="edge"),
        Example(floats([10, 9, 7.5, 5, 0.5]), role="edge"),
    ],
    "loadings_table": [
        Example(AXES_3, ["width", "age", "mass"], 2),
        Example(AXES_4, ["salt", "fat", "sugar", "fibre"], 4),
        Example(AXES_5, ["maths", "art", "music", "sport", "history"], 3),
        Example(AXES_4, ["salt", "fat", "sugar", "fibre"], 1),
    ],
    "reconstruct": [
        Example(floats([[1, 0], [0, 2], [3, 1], [2, -5]]), AXES_3),
        Example(SQUARE, AXES_3),
        Example(floats([[1, 4, -2], [3, 0, 5]]), AXES_5),
        Example(floats([[11], [-22], [33]]), AXES_4),
        Example(floats([[1, 2]]), AXES_5[:, :2], role="edge"),
    ],
    "reconstruction_error": [
        Example(TALL_CENTRED, AXES_3, 2),
        Example(FOUR_ROWS, AXES_4, 1),
        Example(WIDE_CENTRED, AXES_5, 3),
        Example(SQUARE, AXES_3, 1, reveals="recentres-input"),
    ],
    "plot_scree": [
        Example(RATIOS, 0.78, via=scree),
        Example(floats([0.62, 0.22, 0.1, 0.06]), 0.92, via=scree),
        Example(RATIOS, 0.78, via=picture, role="figure"),
    ],
    "plot_scores": [
        Example(SCORES, np.array([1, 0, 2, 1, 0, 2, 0, 1]), RATIOS, via=score_plot),
        Example(
            SCORES[:, :2],
            np.array([7, 3, 1, 7, 5, 9, 3, 1]),
            floats([0.62, 0.22, 0.1, 0.06]),
            via=score_plot,
            reveals="fixed-classes",
        ),
        Example(SCORES, np.array([1, 0, 2, 1, 0, 2, 0, 1]), RATIOS, via=picture, role="figure"),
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
