"""Reads a scree plot from the report of what was drawn."""

from collections import namedtuple

import numpy as np

RIGHT = "right"
SLACK = 0.0051  # of the whole variance: a figure rounded to whole percent still looks the same
LEAST_SPAN = 0.25  # of the plot's width, for the threshold line: there may be only two bars
UNITS = (1, 100)
Found = namedtuple("Found", "scale unit places")


def read_scree(drawn, ratios, threshold):
    """Each part of the plot, as "right" or as what is amiss."""
    upright, sideways = (_read(drawn, ratios, threshold, up) for up in (1, 0))
    return max(upright, sideways, key=lambda parts: parts["the bars"] == RIGHT)


def _read(drawn, ratios, threshold, up):
    """`up` is the coordinate along which the bars grow."""
    scales, totals = drawn["scales"], np.cumsum(ratios)
    bars, line = _find_bars(scales, ratios, up), _find_line(scales, totals, up)
    unlabelled = [axis for axis in "xy" if not drawn[f"{axis} label"].strip()]
    return {
        "the Axes": "another figure was used" if drawn["strayed"] and not bars else RIGHT,
        "the bars": RIGHT if bars else _instead_of_bars(scales, totals, up),
        "the running total": _judge_line(scales, bars, line, ratios, up),
        "the threshold line": _judge_threshold(scales, [line, bars], threshold, up),
        "the axis labels": "one or both are missing" if unlabelled else RIGHT,
        "the axis limits": RIGHT
        if _in_view(scales, bars, ratios, up) and _in_view(scales, line, totals, up)
        else "part of the plot is out of view",
        "the formulas": judge_formulas(drawn),
    }


def judge_formulas(drawn):
    return RIGHT if drawn["formulas can be drawn"] else "one of them cannot be drawn"


def _find_bars(scales, heights, up):
    for number, scale in enumerate(scales):
        for boxes in scale["bars"]:
            middles = boxes[:, 1 - up] + boxes[:, 3 - up] / 2
            # A bar drawn again, to highlight it, is still one bar.
            places, sizes = np.unique(np.c_[middles, boxes[:, 2 + up]].round(9), axis=0).T
            if len(places) != len(heights) or not np.diff(places).all():
                continue
            for unit in UNITS:
                for way in (1,) if up else (1, -1):  # sideways, the first may be at the top
                    if np.abs(sizes[::way] / unit - heights).max() <= SLACK:
                        return Found(number, unit, places[::way])
    return None


def _find_line(scales, heights, up):
    """A curve that visits these heights and no others, but for 0. A staircase repeats them."""
    for number, scale in enumerate(scales):
        for curve in scale["curves"]:
            if not curve["joined"]:
                continue
            places, levels = curve["points"][:, 1 - up], curve["points"][:, up]
            for unit in UNITS:
                near = np.abs(levels[:, None] / unit - heights) <= SLACK
                if near.any(axis=0).all() and (near.any(axis=1) | (levels == 0)).all():
                    return Found(number, unit, [places[at] for at in near.T])
    return None


def _instead_of_bars(scales, totals, up):
    if not any(len(boxes) for scale in scales for boxes in scale["bars"]):
        return "there are none"
    return "they show the running total" if _find_bars(scales, totals, up) else "not the ratios"


def _judge_line(scales, bars, line, ratios, up):
    if not line:
        if _find_line(scales, ratios, up):
            return "the line shows the single ratios"
        curves = [c["points"] for scale in scales for c in scale["curves"] if c["joined"]]
        sloping = any(len(points) > 1 and np.ptp(points, axis=0).min() > 1e-9 for points in curves)
        return "the line has other heights" if sloping else "there is no such line"
    if bars and bars.scale == line.scale and bars.unit != line.unit:
        return "its unit is not the bars' unit"
    if bars:
        reach = 0.501 * np.abs(np.diff(bars.places)).min()  # a step may turn at a bar's edge
        pairs = zip(bars.places, line.places, strict=True)
        if any(np.abs(visits - place).min() > reach for place, visits in pairs):
            return "the totals are not at their own bars"
    return RIGHT


def _judge_threshold(scales, series, threshold, up):
    verdict = "there is none"
    for number, scale in enumerate(scales):
        units = [found.unit for found in series if found and found.scale == number][:1] or UNITS
        for points in (curve["points"] for curve in scale["curves"] if curve["joined"]):
            level, width = points[0, up], np.ptp(scale["limits"][1 - up])
            runs_across = np.ptp(points[:, 1 - up]) >= LEAST_SPAN * width
            if np.ptp(points[:, up]) > 1e-9 or not runs_across or abs(level) < 1e-9:
                continue
            fitting = [unit for unit in UNITS if abs(level / unit - threshold) <= SLACK]
            if fitting and fitting[0] in units:
                if level <= scale["limits"][up, 1] + 1e-9:
                    return RIGHT
                verdict = "it is out of view"
            elif fitting:
                verdict = "its unit is not the scale's unit"
            elif verdict == "there is none":
                verdict = "it is at another height"
    return verdict


def _in_view(scales, found, heights, up):
    if not found:
        return True
    limits = scales[found.scale]["limits"]
    (low, high), (first, last) = limits[up] / found.unit, limits[1 - up]
    return (
        low - SLACK <= heights.min()
        and heights.max() <= high + SLACK
        and all(np.any((first - 1e-9 <= at) & (at <= last + 1e-9)) for at in found.places)
    )
