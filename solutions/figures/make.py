"""Writes this folder's pictures and data modules: python solutions/figures/make.py

A notebook shows NAME.png. The site shows the interactive NAME.js in its place, on the same data.
"""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
from sklearn import datasets, decomposition, model_selection

FOLDER = Path(__file__).parent
BLUE, ORANGE, PINK = "#2f81f7", "#d9730d", "#e0447c"  # as in page.js
DIGITS_CREDIT = (
    "Ten of E. Alpaydin and C. Kaynak's handwritten digits (UCI Machine Learning Repository),\n"
    "// as scikit-learn ships them, with the mean and components of the lesson's training images."
)


def unit_vector(degrees: float) -> np.ndarray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def make_cloud() -> np.ndarray:
    """Thirty random points, reshaped to have a variance of 3 along 30° and 0.75 across it."""
    points = np.random.default_rng(4).normal(size=(30, 2))
    points -= points.mean(axis=0)
    uncorrelated = points @ np.linalg.inv(np.linalg.cholesky(np.cov(points.T))).T
    return (uncorrelated * np.sqrt([3, 0.75])) @ np.array([unit_vector(30), unit_vector(120)])


def make_digits() -> tuple[decomposition.PCA, np.ndarray]:
    """The PCA of in_practice's training images, and its first test image of each digit."""
    images, digit = datasets.load_digits(return_X_y=True)
    train, test, _, test_digit = model_selection.train_test_split(
        images, digit, test_size=0.3, stratify=digit, random_state=0
    )
    return decomposition.PCA().fit(train), test[np.unique(test_digit, return_index=True)[1]]


def write_module(name: str, about: str, arrays: dict[str, tuple[str, np.ndarray]]) -> None:
    """Exports each array under its name, with its JSDoc type."""
    parts = [f"// Written by make.py.\n// {about}\n"]
    for constant, (kind, array) in arrays.items():
        numbers = json.dumps(array.round(4).tolist(), separators=(",", ":"))
        parts.append(f"/** @type {{{kind}}} */\nexport const {constant} = {numbers};\n")
    (FOLDER / f"{name}.js").write_text("\n".join(parts), encoding="utf-8")


def save(figure: Figure, name: str) -> None:
    """Saves with a palette, since every notebook and every submission carries a copy."""
    path = FOLDER / f"{name}.png"
    figure.savefig(path, dpi=90)
    Image.open(path).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE).save(
        path, optimize=True
    )


def cloud_panels(
    cloud: np.ndarray, count: int, reach: float, colour: str = BLUE
) -> tuple[Figure, list[Axes]]:
    figure, panels = plt.subplots(1, count, figsize=(3.2 * count, 3.6), layout="constrained")
    for ax in panels:
        ax.scatter(cloud[:, 0], cloud[:, 1], color=colour, s=18, zorder=2)
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), xticks=[], yticks=[], aspect="equal")
    return figure, list(panels)


def turn_the_line(cloud: np.ndarray) -> Figure:
    figure, panels = cloud_panels(cloud, 3, reach=4.5)
    for ax, degrees in zip(panels, (95, 60, 30), strict=True):
        scores = cloud @ unit_vector(degrees)
        shadows = np.outer(scores, unit_vector(degrees))
        ax.axline((0, 0), tuple(unit_vector(degrees)), color="black", linewidth=1)
        ax.plot(*np.stack([cloud, shadows]).transpose(2, 0, 1), color=PINK, linewidth=0.8)
        ax.scatter(shadows[:, 0], shadows[:, 1], color=ORANGE, s=12, zorder=3)
        kept, total = scores.var(ddof=1), cloud.var(axis=0, ddof=1).sum()
        ax.set_title(f"At {degrees}°, the line keeps {kept / total:.0%}")
        ax.set_xlabel(f"kept {kept:.2f} + lost {total - kept:.2f} = {total:.2f}", size=12)
    return figure


def line_up(cloud: np.ndarray) -> Figure:
    figure, panels = cloud_panels(cloud, 3, reach=3.6, colour="lightgrey")
    for ax, degrees in zip(panels, (80, 30, 120), strict=True):
        v = unit_vector(degrees)
        product = np.cov(cloud.T) @ v
        ax.axline((0, 0), tuple(v), color="grey", linewidth=0.8, linestyle=":")
        for name, tip, colour, side in (("Cv", product, ORANGE, -90), ("v", v, BLUE, 90)):
            ax.arrow(0, 0, *tip, color=colour, width=0.05, length_includes_head=True, zorder=3)
            x, y = tip + 0.5 * unit_vector(degrees + side)
            ax.text(x, y, name, size=14, weight="bold", ha="center", va="center")
        lined_up = np.allclose(product, (v @ product) * v)
        ax.set_title(f"Lined up: Cv = {v @ product:.2f} v" if lined_up else "C turns this v")
    return figure


def wild_point(cloud: np.ndarray) -> Figure:
    figure, panels = cloud_panels(cloud, 3, reach=12)
    for ax, wild in zip(panels, [(-1, 3), (-1, 7), (-4, 11)], strict=True):
        model = decomposition.PCA(1).fit(np.vstack([cloud, wild]))
        ax.scatter(*wild, color=ORANGE, s=50, zorder=3)
        ax.axline((0, 0), tuple(unit_vector(30)), color="grey", linestyle="--", linewidth=1)
        ax.axline(model.mean_, model.mean_ + model.components_[0], color="black")
        turn = np.degrees(np.arccos(abs(model.components_[0] @ unit_vector(30))))
        ax.set_title(f"PC1 turns by {turn:.0f}°")
    return figure


def rebuild_digit(model: decomposition.PCA, image: np.ndarray) -> Figure:
    counts = (0, 1, 2, 5, 10, 20, 64)
    figure, panels = plt.subplots(1, len(counts), figsize=(9.6, 2), layout="constrained")
    for ax, k in zip(panels, counts, strict=True):
        rebuilt = model.inverse_transform(model.transform([image]) * (np.arange(64) < k))
        ax.imshow(rebuilt.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
        error = np.mean((rebuilt - image) ** 2)
        ax.set(title=f"k = {k}", xlabel=f"error {error:.2f}", xticks=[], yticks=[])
    return figure


def main() -> None:
    cloud = make_cloud()
    model, digits = make_digits()
    write_module("cloud_data", "Made-up points.", {"CLOUD": ("[number, number][]", cloud)})
    arrays = {
        "MEAN": ("number[]", model.mean_),
        "COMPONENTS": ("number[][]", model.components_),
        "DIGITS": ("number[][]", digits.astype(int)),
    }
    write_module("digits_data", DIGITS_CREDIT, arrays)
    for draw in (turn_the_line, line_up, wild_point):
        save(draw(cloud), draw.__name__)
    save(rebuild_digit(model, digits[4]), "rebuild_digit")


if __name__ == "__main__":
    main()
