"""pandas throughout, with its own plotting and a secondary axis."""

import numpy as np
import pandas as pd


def kaiser_rule(values):
    return pd.Series(values).gt(1).sum()


def elbow_rule(values):
    return pd.Series(values).diff().diff().idxmax() - 1


def loadings_table(vectors, feature_names, k):
    whole = pd.DataFrame(vectors, index=feature_names).rename(columns=lambda i: f"PC{i + 1}")
    return whole.T.head(k)


def reconstruct(scores, vectors):
    scores = pd.DataFrame(scores)
    return scores @ pd.DataFrame(vectors)[scores.columns].T


def reconstruction_error(Z, vectors, k):
    return (pd.DataFrame(Z) - reconstruct(Z @ vectors[:, :k], vectors)).pow(2).mean().mean()


def plot_scree(ratios, threshold, ax):
    shares = pd.Series(ratios, index=[f"PC{i + 1}" for i in range(len(ratios))])
    shares.plot.bar(ax=ax, xlabel="component", ylabel="share")
    right = (100 * shares.cumsum()).plot(ax=ax, secondary_y=True, marker="o", xlabel="component")
    right.hlines(100 * threshold, -0.5, len(ratios) - 0.5)
    return ax


def plot_scores(scores, labels, ratios, ax):
    table = pd.DataFrame({"x": scores[:, 0], "y": scores[:, 1], "kind": labels})
    for number, (kind, group) in enumerate(table.groupby("kind")):
        group.plot.scatter("x", "y", ax=ax, color=f"C{number}", label=str(kind))
    ax.set(xlabel=f"PC1 [{np.round(ratios[0], 3)}]", ylabel=f"PC2 [{np.round(ratios[1], 3)}]")
    return ax
