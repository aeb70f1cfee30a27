"""The reference solution of interpretation."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes


def kaiser_rule(values: np.ndarray) -> int:
    """Return how many of the eigenvalues exceed 1.

    They may come in any order. A value of exactly 1 does not count, and the answer may be 0.
    Leave values unchanged.
    """
    ### BEGIN SOLUTION
    return int(np.count_nonzero(np.asarray(values) > 1))
    ### END SOLUTION


def elbow_rule(values: np.ndarray) -> int:
    """Return how many eigenvalues come before the elbow.

    There are three or more, of any size, and they descend. Each but the first and the last has
    a second difference: the value before it, minus twice itself, plus the value after it. The
    elbow is the one value whose second difference is largest, sign included.
    Leave values unchanged.
    """
    ### BEGIN SOLUTION
    bends = np.diff(values, n=2)
    return int(np.argmax(bends)) + 1
    ### END SOLUTION


def plot_scree(ratios: np.ndarray, threshold: float, ax: Axes) -> None:
    """Draw a scree plot on ax, for 2 to 30 ratios that descend and add up to 1.

    Draw a bar for every ratio, in order; a line through their running totals, each at its own
    bar; and a straight line across the plot at the threshold, which is a fraction. Label both
    axes, and keep everything in view. Use fractions or percent, but only one of them on any
    one scale (a twin axis is fine). The style is yours. Leave ratios unchanged.
    """
    ### BEGIN SOLUTION
    places = np.arange(1, len(ratios) + 1)
    ax.bar(places, ratios, label="each")
    ax.plot(places, np.cumsum(ratios), "o-", color="tab:orange", label="together")
    ax.axhline(threshold, color="grey", linestyle="--", label=f"{threshold:.0%}")
    ax.set(xticks=places, xlabel="component", ylabel="share of the variance")
    ax.legend(loc="center right")
    ### END SOLUTION


def loadings_table(vectors: np.ndarray, feature_names: list[str], k: int) -> pd.DataFrame:
    """Return a DataFrame with a row for each of the first k columns of vectors.

    vectors is (d, d) with unit columns, and k is from 1 to d. The rows are named "PC1", "PC2"
    and so on, and the columns are the d feature_names, as plain strings in the order given.
    The entries are those of vectors, neither scaled nor rounded; a whole row may be negated.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    row_names = [f"PC{number}" for number in range(1, k + 1)]
    return pd.DataFrame(np.asarray(vectors).T[:k], index=row_names, columns=feature_names)
    ### END SOLUTION


def plot_scores(scores: np.ndarray, labels: np.ndarray, ratios: np.ndarray, ax: Axes) -> None:
    """Draw each sample on ax as an unjoined point, with PC1 across and PC2 up.

    scores has two or more columns, and ratios has every component's fraction of the variance.
    labels has each row's class, as an integer from 0 to 9; there are two to five classes.
    Give each class its own colour or marker, and one entry in a legend that shows its label.
    The legend lists no class that is not in labels.
    Put each component's share in its axis label, as in "PC1 (46.2%)" or "PC1 (0.46)".
    Keep every point in view, however far out. The style is yours. Leave the arrays unchanged.
    """
    ### BEGIN SOLUTION
    for kind in np.unique(labels):
        members = np.asarray(scores)[np.asarray(labels) == kind]
        ax.scatter(members[:, 0], members[:, 1], s=22, label=str(kind))
    ax.set(xlabel=f"PC1 ({ratios[0]:.1%})", ylabel=f"PC2 ({ratios[1]:.1%})")
    ax.legend()
    ### END SOLUTION


def reconstruct(scores: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return the (n, d) points in the prepared space that have these (n, k) scores.

    vectors has d rows and k or more columns, of length 1 and at right angles; the scores belong
    to the first k. There may be a single row of scores, and their mean may not be 0.
    Do not undo any centring or scaling. Leave both arrays unchanged.
    """
    ### BEGIN SOLUTION
    coordinates = np.asarray(scores)
    return coordinates @ np.asarray(vectors).T[: coordinates.shape[1]]
    ### END SOLUTION


def reconstruction_error(Z: np.ndarray, vectors: np.ndarray, k: int) -> float:
    """Return the mean squared error, over all n * d entries, of Z rebuilt from k components.

    vectors is a full (d, d) basis: columns of length 1, at right angles. Keep the first k, from
    1 to d. Z is any rows that are already prepared, so its columns may not have mean 0: use it
    as it is. Leave both arrays unchanged.
    """
    ### BEGIN SOLUTION
    left_out = np.asarray(Z) @ np.asarray(vectors)[:, k:]
    return float(np.sum(left_out**2) / np.size(Z))
    ### END SOLUTION
