"""Drivers: they hand a plotting function an Axes, and report what it drew as plain data."""

import contextlib
import functools
import io
import pickle
import re

import matplotlib as mpl
import numpy as np

WORDING = re.compile("lab|titl|legen|tick")  # in the name of a call that only adds words
REPORT_TICKS, PICTURE_TICKS = 1, 6  # made ahead, on each axis of an empty figure
_spare_figures = {REPORT_TICKS: [], PICTURE_TICKS: []}
_style = {}  # the settings that the spare and the pickled figures were made with


def scree(answer, ratios, threshold):
    return _draw_and_report(answer, ratios, threshold)


def score_plot(answer, scores, labels, ratios):
    return _draw_and_report(answer, scores, labels, ratios)


def picture(answer, *args):
    """A PNG of the plot, or of as much as was drawn before an error."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    with _new_axes(PICTURE_TICKS) as (ax, _):
        ax.locator_params(nbins=4)  # ticks are most of the cost of rendering
        with contextlib.suppress(Exception):
            answer(*args, ax)
        ax.xaxis.set_label_coords(0.5, -0.13)  # which spares measuring the ticks' labels
        ax.yaxis.set_label_coords(-0.13, 0.5)
        ax.figure.set_dpi(80)
        canvas = FigureCanvasAgg(ax.figure)
        canvas.draw()
        png = io.BytesIO()
        Image.fromarray(np.asarray(canvas.buffer_rgba())).save(png, "png", compress_level=1)
        return png.getvalue()


def warm_up():
    """Runs in the process that workers are forked from, so that each is spared this setup."""
    import pandas as pd
    from matplotlib.mathtext import MathTextParser

    def typical(ax):
        ax.bar(["a", "b"], [3, 4], label="each")
        ax.plot([0, 1], [3, 4], "o-", label="both")
        ax.scatter([0, 1], [3, 4], c=[0, 1])
        ax.axhline(1, linestyle="--")
        pd.DataFrame(np.eye(2), columns=["x", "y"]).plot("x", "y", ax=ax)
        ax.set(xlabel="$x_1$", ylabel="y")
        ax.legend()

    # A parsed formula holds its font's file open, and a worker inherits no open file.
    forget_formulas = MathTextParser._parse_cached.cache_clear
    picture(typical)
    _draw_and_report(typical)
    forget_formulas()
    for ticks, count in [(REPORT_TICKS, 7), (PICTURE_TICKS, 2)]:  # what right work takes
        _spare_figures[ticks] = [_copy_of_empty(ticks) for _ in range(count)]


def _draw_and_report(answer, *args):
    with _new_axes() as (ax, has_strayed):
        _skip_layout(ax)
        try:
            answer(*args, ax)
        except Exception as error:
            with contextlib.suppress(Exception):  # the answer's own error is the one to tell
                mistyped = isinstance(error, AttributeError | TypeError)
                error.partial_result = (
                    _report_past_mistyped_words(answer, args)
                    if mistyped
                    else _report(ax, has_strayed())
                )
            raise
        return _report(ax, has_strayed())


def _report_past_mistyped_words(answer, args):
    """Draws again, with a mistyped label call doing nothing, so that the parts after it count."""
    import matplotlib.pyplot as plt

    def missing(name):
        if name.startswith("_") or not WORDING.search(name):
            raise AttributeError(name)
        return _do_nothing

    with _new_axes() as (ax, has_strayed), _replaced(plt, "__getattr__", missing):
        _skip_layout(ax)
        _extend(ax, __getattr__=staticmethod(missing))
        _extend(ax.title, __call__=_do_nothing)
        for name in ("set_xlabel", "set_ylabel", "set_title", "set_xticklabels", "legend"):
            setattr(ax, name, functools.partial(_quietly, getattr(ax, name)))
        with contextlib.redirect_stdout(io.StringIO()):
            _quietly(answer, *args, ax)
        return _report(ax, has_strayed())


def _do_nothing(*args, **kwargs):
    pass


def _quietly(function, *args, **kwargs):
    with contextlib.suppress(Exception):
        return function(*args, **kwargs)


def _extend(artist, **methods):
    artist.__class__ = type(type(artist).__name__, (type(artist),), methods)


@contextlib.contextmanager
def _replaced(module, name, value):
    before = vars(module).get(name)
    setattr(module, name, value)
    try:
        yield
    finally:
        if before is None:
            delattr(module, name)
        else:
            setattr(module, name, before)


@contextlib.contextmanager
def _new_axes(ticks=REPORT_TICKS):
    """An empty Axes, and a way to ask whether anything was drawn on another new figure."""
    import matplotlib.pyplot as plt  # only where drawing happens: it is slow to import

    def has_strayed():
        others = map(plt.figure, set(plt.get_fignums()) - before - {number})
        return any(stray.has_data() for other in others for stray in other.axes)

    before, figure = set(plt.get_fignums()), _fresh_figure(ticks)
    try:
        # It becomes pyplot's current figure, so that plt.xlabel reaches it.
        number = plt.figure(FigureClass=lambda **options: figure).number
        with _replaced(plt, "show", _do_nothing):  # it would block, or close the figure
            yield figure.axes[0], has_strayed
    finally:
        for opened in set(plt.get_fignums()) - before:
            plt.close(opened)


def _fresh_figure(ticks):
    """An Axes takes its colours, and its cycle of markers, from the style of the moment."""
    style = dict(dict.items(mpl.rcParams), backend=None)  # its own lookups are slow
    if style != _style:
        _style.update(style)
        _empty_figure.cache_clear()
        for spare in _spare_figures.values():
            spare.clear()
    spare = _spare_figures[ticks]
    return spare.pop() if spare else _copy_of_empty(ticks)


def _copy_of_empty(ticks):
    """Loading an Axes is several times as quick as making one."""
    return pickle.loads(_empty_figure(ticks)[1])


@functools.cache
def _empty_figure(ticks):
    """A figure, and its pickle. The figure must stay alive while copies are in use.

    A copy's transforms are linked by the originals' `id`s. A new object that got one of those
    would cut a link, and the copy would then misplace what is drawn.
    """
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 3.8), dpi=80)
    figure.subplots_adjust(left=0.14, right=0.86, bottom=0.16)
    with mpl.rc_context({"axes.titley": 1}):
        ax = figure.add_subplot()
    for axis in (ax.xaxis, ax.yaxis):
        axis.get_major_ticks(ticks)
    return figure, pickle.dumps(figure)


def _skip_layout(ax):
    """A report reads no ticks and no margins, so one tick stands for all, and nothing is fitted."""

    def ticks(axis, numticks=None):
        return axis.majorTicks[:1] * (
            len(axis.get_majorticklocs()) if numticks is None else numticks
        )

    ax.figure.tight_layout = _do_nothing
    for axis in (ax.xaxis, ax.yaxis):
        axis.get_major_ticks = functools.partial(ticks, axis)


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
        "legend": _legend_entries(ax.figure),
        "formulas can be drawn": all(map(_can_be_drawn, _formulas(ax.figure))),
        "x label": " ".join([*(_label(a.xaxis) for a in titled), ax.figure.get_supxlabel()]),
        "y label": " ".join([*(_label(a.yaxis) for a in titled), ax.figure.get_supylabel()]),
        "scales": [
            {
                "limits": np.sort([twin.get_xlim(), twin.get_ylim()]),
                "bars": _bars(twin),
                "curves": list(_curves(twin)),
            }
            for twin in twins
        ],
    }


def _label(axis):
    is_drawn = axis.axes.axison and len(_shown([axis.axes, axis, axis.label])) == 3
    return axis.label.get_text() if is_drawn else ""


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
        if line.get_transform() is not ax.transData:  # as from `axhline` or `axline`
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


def _legends(figure):
    parts = [*figure.legends, *(child for ax in figure.axes for child in ax.get_children())]
    return _shown(part for part in dict.fromkeys(parts) if isinstance(part, mpl.legend.Legend))


def _formulas(figure):
    """Lines of text with `$...$` in them. Their digits are made alike, to parse each kind once."""
    texts = [*figure.texts]
    texts += (t for a in figure.axes for t in (a.title, a.xaxis.label, a.yaxis.label, *a.texts))
    texts += (t for legend in _legends(figure) for t in (legend.get_title(), *legend.get_texts()))
    parsed = (text for text in texts if text.get_parse_math() and not text.get_usetex())
    lines = (line for text in parsed if text.get_visible() for line in text.get_text().split("\n"))
    return [re.sub(r"\d", "0", line) for line in lines if mpl.cbook.is_math_text(line)]


@functools.cache
def _can_be_drawn(formula):
    try:
        mpl.mathtext.MathTextParser("path").parse(formula)
    except ValueError:
        return False
    return True


def _legend_entries(figure):
    drawable = mpl.lines.Line2D | mpl.collections.Collection | mpl.patches.Patch
    return [
        {"text": text.get_text(), "look": np.array(look, dtype=float)}
        for legend in _legends(figure)
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
        if isinstance(handle, drawable)
        for look in _looks(handle)[:1]
    ]
