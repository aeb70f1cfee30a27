"""Loops and lists; pyplot's own calls, percent, named ticks, and `plot` with markers."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def kaiser_rule(values):
    return len([value for value in values if value > 1])


def elbow_rule(values):
    inner = range(1, len(values) - 1)
    return max(inner, key=lambda i: values[i - 1] - 2 * values[i] + values[i + 1])


def loadings_table(vectors, feature_names, k):
    table = pd.DataFrame(columns=feature_names)
    for i in range(k):
        table.loc["PC" + str(i + 1)] = vectors[:, i]
    return table


def reconstruct(scores, vectors):
    return [sum(score * vectors[:, i] for i, score in enumerate(row)).tolist() for row in scores]


def reconstruction_error(Z, vectors, k):
    return ((Z - np.array(reconstruct(Z.dot(vectors[:, :k]), vectors))) ** 2).mean()


def plot_scree(ratios, threshold, ax):
    names = [f"PC{i + 1}" for i in range(len(ratios))]
    for name, ratio in zip(names, ratios, strict=True):
        plt.bar(name, 100 * ratio)
    plt.step(names, 100 * np.cumsum(ratios), where="mid")
    plt.plot([names[0], names[-1]], [100 * threshold] * 2, "r--")
    plt.xlabel("Component")
    plt.ylabel("Variance (%)")
    plt.ylim(0, 105)
    plt.show()


def plot_scores(scores, labels, ratios, ax):
    for kind, marker in zip(dict.fromkeys(labels), "ox^s+", strict=False):
        rows = [row for row, label in zip(scores, labels, strict=True) if label == kind]
        across, up = [row[0] for row in rows], [row[1] for row in rows]
        plt.plot(across, up, "k" + marker, label=f"Class {kind} (n = {len(rows)})")
    plt.axhline(0)
    plt.axvline(0)
    plt.xlabel(f"Principal component 1: {round(100 * ratios[0])} %")
    plt.ylabel(f"Principal component 2: {round(100 * ratios[1])} %")
    plt.legend(title="Classes")
    plt.show()
