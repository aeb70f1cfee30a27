"""Drivers: they hand a plotting function an Axes, and report what it drew as plain data."""

import contextlib
import io

import matplotlib as mpl
import numpy as np


def scree(answer, ratios, threshold):
    with _drawn(answer, ratios, threshold) as (ax, strayed):
        return _report(ax, strayed)


def score_plot(answer, scores, labels, ratios):
    with _drawn(answer, scores, labels, ratios) as (ax, strayed):
        return _report(ax, strayed) | {"legend": _legend_entries(ax.figure)}


def picture(answer, *args):
    with _drawn(answer, *args) as (ax, _):
        png = io.BytesIO()
        ax.figure.savefig(png, format="png", dpi=80, pil_kwargs={"compress_level": 3})
        return png.getvalue()


@contextlib.contextmanager
def _drawn(answer, *args):
    """The Axes after the call, and whether the answer drew on a figure of its own."""
    import matplotlib.pyplot as plt  # only where drawing happens: it is slow to import

    before, show = set(plt.get_fignums()), plt.show
    plt.show = lambda *args, **kwargs: None  # it would block, or close the figure
    try:
        # pyplot's current Axes, so that calls such as plt.xlabel reach it.
        figure = plt.figure(figsize=(5.5, 3.8))
        ax = figure.add_subplot()
        figure.subplots_adjust(left=0.14, right=0.86, bottom=0.16)
        answer(*args, ax)
        others = map(plt.figure, set(plt.get_fignums()) - before - {figure.number})
        yield ax, any(stray.has_data() for other in others for stray in other.axes)
    finally:
        plt.show = show
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def _report(ax, strayed):
    twins = [
        other
        for other in ax.figure.axes
        if other is ax
        or ax.get_shared_x_axes().joined(ax, other)
        or ax.get_shared_y_axes().joined(ax, other)
    ]
    titled = [*twins, *(child for twin in twins for child in twin.child_axes)]
    return {
        "strayed": strayed,
        "x label": " ".join([*(a.get_xlabel() for a in titled), ax.figure.get_supxlabel()]),
        "y label": " ".join([*(a.get_ylabel() for a in titled), ax.figure.get_supylabel()]),
        "scales": [
            {
                "limits": np.sort([twin.get_xlim(), twin.get_ylim()]),
                "bars": _bars(twin),
                "curves": list(_curves(twin)),
            }
            for twin in twins
        ],
    }


def _shown(artists):
    return [a for a in artists if a.get_visible() and not np.array_equal(a.get_alpha(), 0)]


def _bars(ax):
    """Sets of rectangles, as rows of (x, y, width, height): each call's, and all together."""
    groups = [bars for bars in ax.containers if isinstance(bars, mpl.container.BarContainer)]
    every = [
        patch
        for patch in ax.patches
        if isinstance(patch, mpl.patches.Rectangle) and patch.get_data_transform() is ax.transData
    ]
    sets = [[bar.get_bbox().bounds for bar in _shown(group)] for group in [*groups, every]]
    for lines in _shown(ax.collections):  # thick strokes from `vlines` make bars too
        if isinstance(lines, mpl.collections.LineCollection) and len(lines.get_paths()) > 1:
            sets.append([stroke.get_extents().bounds for stroke in lines.get_paths()])
    return [np.array(boxes, dtype=float).reshape(-1, 4) for boxes in sets]


def _curves(ax):
    """Each run of points, with whether a line joins them and, if they are marked, their looks."""
    for line in _shown(ax.lines):
        points = line.get_xydata()
        if isinstance(line, mpl.lines.AxLine):
            points = ax.transData.inverted().transform(line.get_transform().transform(points))
        joined = line.get_linestyle() != "None" and line.get_linewidth() > 0
        marked = str(line.get_marker()).strip().lower() not in ("none", "")
        yield _curve(points, joined, _looks(line) * len(points) if marked else [])
    for collection in _shown(ax.collections):
        if isinstance(collection, mpl.collections.LineCollection):
            yield from (_curve(segment, True, []) for segment in collection.get_segments())
        elif isinstance(collection, mpl.collections.PathCollection):
            yield _curve(collection.get_offsets(), False, _looks(collection))
    for patch in _shown(ax.patches):
        if isinstance(patch, mpl.patches.StepPatch):
            yield _curve(patch.get_path().vertices, True, [])


def _curve(points, joined, looks):
    points = np.ma.filled(np.ma.asarray(points, dtype=float), np.nan).reshape(-1, 2)
    looks = np.array(looks, dtype=float).reshape(-1, 7)
    return {"points": points, "joined": bool(joined and len(points) > 1), "looks": looks}


def _looks(artist):
    """For each mark: its colour, its outline's colour, and a number that stands for its shape."""
    count, shapes = 1, [0]
    if isinstance(artist, mpl.lines.Line2D):
        faces, edges = artist.get_markerfacecolor(), artist.get_markeredgecolor()
        marker = mpl.markers.MarkerStyle(artist.get_marker())
        shapes = [_shape(marker.get_path().transformed(marker.get_transform()))]
    else:
        if isinstance(artist, mpl.collections.Collection):
            artist.update_scalarmappable()  # a colour map is otherwise applied only in rendering
            count, shapes = len(artist.get_offsets()), list(map(_shape, artist.get_paths())) or [0]
        faces, edges = artist.get_facecolor(), artist.get_edgecolor()
    faces, edges = (
        [rgba[:3] for rgba in mpl.colors.to_rgba_array(colours) if rgba[3]]
        for colours in (faces, edges)
    )
    faces, edges = faces or edges, edges or faces  # a mark may be hollow, or have no outline
    return [
        [*faces[i % len(faces)], *edges[i % len(edges)], shapes[i % len(shapes)]]
        for i in range(count if faces else 0)
    ]


def _shape(path):
    corners = path.vertices.ravel()
    return len(corners) + corners @ np.cos(np.arange(len(corners)))


def _legend_entries(figure):
    legends = [*figure.legends, *(child for ax in figure.axes for child in ax.get_children())]
    drawable = mpl.lines.Line2D | mpl.collections.Collection | mpl.patches.Patch
    return [
        {"text": text.get_text(), "look": np.array(look, dtype=float)}
        for legend in dict.fromkeys(legends)
        if isinstance(legend, mpl.legend.Legend) and legend.get_visible()
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
        if isinstance(handle, drawable)
        for look in _looks(handle)[:1]
    ]
