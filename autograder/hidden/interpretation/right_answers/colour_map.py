"""Sideways bars, one scatter with a colour map, a figure legend, and flipped signs."""

import numpy as np
import pandas as pd


def kaiser_rule(values):
    return np.size(values) - np.searchsorted(np.sort(values), 1, side="right")


def elbow_rule(values):
    return np.convolve(values, [1, -2, 1], mode="valid").argmax() + 1


def loadings_table(vectors, feature_names, k):
    rows = {f"PC{i + 1}": v * np.sign(v[np.abs(v).argmax()]) for i, v in enumerate(vectors.T[:k])}
    return pd.DataFrame.from_dict(rows, orient="index", columns=feature_names)


def reconstruct(scores, vectors):
    return np.einsum("nk,dk->nd", scores, vectors[:, : len(scores[0])])


def reconstruction_error(Z, vectors, k):
    return (np.linalg.norm(Z) ** 2 - np.linalg.norm(Z @ vectors[:, :k]) ** 2) / Z.size


def plot_scree(ratios, threshold, ax):
    ax.barh(range(len(ratios)), ratios)
    ax.plot(np.r_[0, np.cumsum(ratios)], range(-1, len(ratios)))
    ax.axvline(threshold)
    ax.invert_yaxis()
    ax.set(xlabel="share", ylabel="component")


def plot_scores(scores, labels, ratios, ax):
    kinds, codes = np.unique(labels, return_inverse=True)
    dots = ax.scatter(*scores.T[:2], c=codes, cmap="viridis", edgecolors="k", alpha=0.7)
    ax.figure.legend(dots.legend_elements()[0], kinds.tolist())
    ax.set_xlabel(f"$PC_1$ (${100 * ratios[0]:.2f}\\%$)")
    ax.set_ylabel(f"$PC_2$ (${100 * ratios[1]:.2f}\\%$)")
