"""Reads a score plot from the report of what was drawn."""

import itertools
import re

import numpy as np

from public.interpretation.scree_reading import RIGHT, judge_formulas

NUMBER = re.compile(r"(\d*[.,]\d+|\d+)[\s\\$}]*(%?)")
FIGURE = re.compile(r"\d+(?:\.\d+)?")
UNFILLED = re.compile(r"\{[^}]*\w\[\d\][^}]*\}")  # an f-string that lacks its f
COMPONENT = re.compile(r"\b(?:PC|component)[\s_${#-]*(\d)(?![\d.,]*[\s\\]*%|[.,]?\d)", re.I)


def read_scores(drawn, scores, labels, ratios):
    """Each part of the plot, as "right" or as what is amiss."""
    curves = [curve for scale in drawn["scales"] for curve in scale["curves"]]
    marked = [curve for curve in curves if len(curve["looks"]) == len(curve["points"])]
    points = _stack([curve["points"] for curve in marked if not curve["joined"]], 2)
    hits = _hits(scores[:, :2], points)
    placed = hits.any(axis=1).all()
    classes = _classes([c for c in marked if not (placed and c["joined"])], scores, labels)
    low, high = drawn["scales"][0]["limits"].T
    shown = points[hits.any(axis=0)]
    return {
        "the Axes": "another figure was used" if drawn["strayed"] and not placed else RIGHT,
        "the points": RIGHT if placed else _instead_of_points(scores, points, curves),
        "the classes": RIGHT if classes else "they do not each have a look of their own",
        "the legend": _judge_legend(drawn["legend"], classes, np.unique(labels)),
        "the axis labels": _judge_labels([drawn["x label"], drawn["y label"]], ratios),
        "the axis limits": RIGHT
        if ((low - 1e-9 <= shown) & (shown <= high + 1e-9)).all()
        else "some points are out of view",
        "the formulas": judge_formulas(drawn),
    }


def _stack(arrays, width):
    return np.vstack([np.empty((0, width)), *arrays])


def _hits(wanted, points):
    """Which drawn points (columns) stand at each wanted one (rows), under the best signs."""
    slack = 2e-3 * np.abs(wanted).max()
    mirrored = (wanted * signs for signs in itertools.product((1, -1), repeat=2))
    options = [(np.abs(mirror[:, None] - points) <= slack).all(axis=2) for mirror in mirrored]
    return max(options, key=lambda hits: hits.any(axis=1).sum())


def _instead_of_points(scores, points, curves):
    if _hits(scores[:, :2], _stack([curve["points"] for curve in curves], 2)).any(axis=1).all():
        return "lines join them"
    if _hits(scores[:, 1::-1], points).any(axis=1).all():
        return "PC2 is across and PC1 is up"
    if not len(points):
        return "there are none"
    if _hits(scores[:, :2], points).any(axis=0).all():
        return "some samples are missing"
    return "they are not the first two columns"


def _classes(curves, scores, labels):
    """The classes' looks, which count even if the points are joined or the axes swapped."""
    points = _stack([curve["points"] for curve in curves], 2)
    looks = _stack([curve["looks"] for curve in curves], 7).round(3)
    for wanted in (scores[:, :2], scores[:, 1::-1]):
        hits = _hits(wanted, points)
        if hits.any(axis=1).all():
            return _class_looks(hits, looks, labels)
    return None


def _class_looks(hits, looks, labels):
    """For each class, the looks that all of its points have and no others; None if any has none."""
    worn = [set(map(tuple, looks[at])) for at in hits]
    classes = {}
    for kind in np.unique(labels):
        inside = [worn[row] for row in np.flatnonzero(labels == kind)]
        outside = [worn[row] for row in np.flatnonzero(labels != kind)]
        classes[kind] = set.intersection(*inside).difference(*outside)
    return classes if all(classes.values()) else None


def _judge_legend(entries, classes, kinds):
    texts = [entry["text"] for entry in entries]
    if not entries:
        return "there is none, or it is empty"
    if len(texts) < len(kinds) or not all(any(_names(t, kind) for t in texts) for kind in kinds):
        return "it does not name every class"
    if any(texts.count(text) > 1 and _names(text, kind) for text in texts for kind in kinds):
        return "it repeats its entries"
    # An entry that differs from a class's only in its numbers stands for a class too.
    forms = [FIGURE.sub("#", text) for text in texts]
    if any("#" in form and forms.count(form) > len(kinds) for form in forms):
        return "it lists a class that is not there"
    for kind in classes or ():
        if not any(
            _names(e["text"], kind) and _points_to(e["look"], classes) == [kind] for e in entries
        ):
            return "its names do not go with the right points"
    return RIGHT


def _names(text, kind):
    return kind in map(float, FIGURE.findall(text))


def _points_to(symbol, classes):
    """The classes that a legend's symbol is most like: by colour, then shape, then outline."""

    def likeness(look):
        alike = np.abs(symbol - look) < 0.02
        return alike[:3].all(), alike[6], alike[3:6].all()

    best = {kind: max(map(likeness, looks)) for kind, looks in classes.items()}
    return [kind for kind in best if best[kind] == max(best.values())]


def _judge_labels(texts, ratios):
    faults = [
        _label_fault(text, number, ratios[number - 1]) for number, text in enumerate(texts, 1)
    ]
    return next(filter(None, faults), RIGHT)


def _label_fault(text, number, share):
    figures = NUMBER.findall(COMPONENT.sub("", UNFILLED.sub("", text)))
    if not any(
        _shows(digits, 100 * share) or (not percent and _shows(digits, share))
        for digits, percent in figures
    ):
        if any(_shows(digits, share) for digits, _ in figures):
            return "a fraction has a percent sign"
        return "a share is not that component's" if figures else "a share is missing"
    named = COMPONENT.findall(text)
    return "a component has the wrong number" if named and str(number) not in named else None


def _shows(digits, value):
    """Whether this is the value, rounded or cut short."""
    shown = float(digits.replace(",", "."))
    # Zeros at the end claim nothing: 100 * round(0.462, 2) is printed as 46.0.
    step = 10.0 ** -len(f"{shown:.6f}".rstrip("0").partition(".")[2])
    return step < value and -step < shown - value <= 0.501 * step
