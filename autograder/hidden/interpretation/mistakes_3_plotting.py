"""Known mistakes in plot_scree and plot_scores. Each spoils one part of a right plot."""

import numpy as np

from pcakit.authoring.mistakes import mistake

FORM = "PC{number} ({share:.1%})"


def scree(ratios, threshold, ax, **spoilt):
    parts = {"bars": ratios, "line": np.cumsum(ratios), "level": threshold, "shift": 0} | spoilt
    places = np.arange(len(ratios))
    if parts["bars"] is not None:
        ax.bar(places, parts["bars"])
    if parts["line"] is not None:
        ax.plot(places + parts["shift"], parts["line"])
    if parts["level"] is not None:
        ax.axhline(parts["level"])
    ax.set(xlabel="component", ylabel="share")


def dots(scores, labels, ratios, ax, *, kinds=None, style="o", form=FORM, first=1, **options):
    for kind in np.unique(labels) if kinds is None else kinds:
        ax.plot(*scores[labels == kind, :2].T, style, label=str(kind), **options)
    x, y = (form.format(number=first + i, share=ratios[i]) for i in range(2))
    ax.set(xlabel=x, ylabel=y)
    ax.legend()


def new_axes():
    import matplotlib.pyplot as plt  # slow to import, and grading loads this file too

    return plt.subplots()[1]


@mistake("plot_scree", "ignores-ax")
def scree_elsewhere(ratios, threshold, ax):
    """Your code draws on a new figure, and not on the `ax` that it was given.

    The caller chooses where the plot goes, such as one panel among several. Look for
    `plt.figure` or `plt.subplots`, or for a pandas plot that is not given `ax=ax`.
    """
    scree(ratios, threshold, new_axes())


@mistake("plot_scree", "no-bars")
def no_bars(ratios, threshold, ax):
    """Your plot has no bars.

    Each component's own share should stand as a bar, so that the shares are easy to compare.
    Look up `ax.bar`.
    """
    scree(ratios, threshold, ax, bars=None)


@mistake("plot_scree", "cumulative-bars")
def cumulative_bars(ratios, threshold, ax):
    """Your bars show the running total.

    The bars are for each component's own share, so they should fall from first to last. Only
    the line adds them up. Look at which array you pass to which call.
    """
    scree(ratios, threshold, ax, bars=np.cumsum(ratios))


@mistake("plot_scree", "wrong-bars")
def wrong_bars(ratios, threshold, ax):
    """Your bars are not one for each ratio, in the order given.

    The ratios are ready to draw: they need no sorting, cutting or rescaling, except into percent.
    Look at the positions and the heights that you give the bars.
    """
    scree(ratios, threshold, ax, bars=ratios[::-1])


@mistake("plot_scree", "not-cumulative")
def line_not_cumulative(ratios, threshold, ax):
    """Your line follows the single ratios, not their running total.

    The threshold is for what the components explain together, so the line should climb to the
    whole of the variance. Look at the heights that you give the line.
    """
    scree(ratios, threshold, ax, line=ratios)


@mistake("plot_scree", "no-cumulative-line")
def no_line(ratios, threshold, ax):
    """Your plot has no line for the running total.

    Where that line crosses the threshold, the reader sees how many components to keep. Add up
    the ratios as you go, and draw the totals over the bars.
    """
    scree(ratios, threshold, ax, line=None)


@mistake("plot_scree", "wrong-cumulative-line")
def wrong_line(ratios, threshold, ax):
    """Your line does not pass through the running totals.

    It should start at the height of the first bar, and end at the whole of the variance. Look
    at what you add up, and in which order.
    """
    scree(ratios, threshold, ax, line=np.cumsum(ratios) - ratios)


@mistake("plot_scree", "misaligned-line")
def misaligned_line(ratios, threshold, ax):
    """Your running totals are not drawn at their own bars.

    A reader would then count the wrong number of components. Give the bars and the line the same
    positions. A line with no positions starts at 0, and so do pandas' bars, whatever their names.
    """
    scree(ratios, threshold, ax, shift=-1)


@mistake("plot_scree", "mixed-units", part=["bars", "level"])
def mixed_units(ratios, threshold, ax, *, part):
    """Your plot has percent and fractions on the same scale.

    A line at 0.8 lies flat on the floor under bars that reach 46. Multiply the bars, the running
    total and the threshold all by 100, or none of them.
    """
    scree(ratios, threshold, ax, **{part: 100 * {"bars": ratios, "level": threshold}[part]})


@mistake("plot_scree", "no-threshold-line")
def no_threshold_line(ratios, threshold, ax):
    """Your plot has no line across it at the threshold.

    The threshold is a share of the variance, so its line runs across the bars and meets the
    running total. Look up `ax.axhline`.
    """
    scree(ratios, threshold, ax, level=None)


@mistake("plot_scree", "fixed-threshold")
def fixed_threshold(ratios, threshold, ax):
    """Your threshold line is not at the threshold that was passed in.

    The caller may ask for any threshold. Look for a number such as 0.95, or a variable from
    outside the function, where the parameter belongs.
    """
    scree(ratios, 0.95, ax)


@mistake("plot_scree", "unlabelled-axes")
def unlabelled_axes(ratios, threshold, ax):
    """One of your axes, or both, has no label.

    A reader needs to be told what each axis measures; a title or a legend does not say it. Look
    up `ax.set_xlabel` and `ax.set_ylabel`, and call them with brackets, not with `=`.
    """
    scree(ratios, threshold, ax)
    ax.set_ylabel("")


@mistake("plot_scree", "out-of-view", top=[0.01, 0.95])
def scree_out_of_view(ratios, threshold, ax, *, top):
    """Your axis limits cut off part of the plot.

    The running total climbs to 1, or to 100 in percent. Look at the limits that you set, or
    leave them to Matplotlib.
    """
    scree(ratios, threshold, ax)
    ax.set_ylim(0, top)


@mistake("plot_scores", "ignores-ax")
def scores_elsewhere(scores, labels, ratios, ax):
    """Your code draws on a new figure, and not on the `ax` that it was given.

    The caller chooses where the plot goes, such as one panel among several. Look for
    `plt.figure` or `plt.subplots`, or for a pandas plot that is not given `ax=ax`.
    """
    dots(scores, labels, ratios, new_axes())


@mistake("plot_scores", "swapped-axes")
def swapped_axes(scores, labels, ratios, ax):
    """Your plot has PC2 across and PC1 up.

    The first component belongs on the horizontal axis. Look at the order of the two columns in
    your call.
    """
    dots(scores[:, 1::-1], labels, ratios, ax)


@mistake("plot_scores", "wrong-columns")
def wrong_columns(scores, labels, ratios, ax):
    """Your points are not at the first two columns of `scores`.

    PC1 is column 0 and PC2 is column 1, and they need no rescaling. Look at your indices: the
    first picks rows, and the second picks a column.
    """
    dots(scores[:, 1:], labels, ratios, ax)


@mistake("plot_scores", "joined-points")
def joined_points(scores, labels, ratios, ax):
    """Your points are joined by lines.

    The samples come in no special order, so the lines mean nothing. Use `ax.scatter`, or give
    `ax.plot` a marker and no line.
    """
    dots(scores, labels, ratios, ax, style="o-")


@mistake("plot_scores", "missing-points")
def missing_points(scores, labels, ratios, ax):
    """Some of the samples are missing from your plot.

    Every row should be drawn, whatever its class. Look at whether your loop reaches every label,
    and at whether the drawing is inside the loop.
    """
    dots(scores, labels, ratios, ax, kinds=np.unique(labels)[:-1])


@mistake("plot_scores", "classes-alike")
def classes_alike(scores, labels, ratios, ax):
    """Your classes do not each have a colour or a marker of their own.

    The plot is there to show whether the classes lie apart. Look at whether each call draws
    only the rows of one class, and at whether they all get the same colour.
    """
    dots(scores, labels, ratios, ax, color="black")


@mistake("plot_scores", "no-legend")
def no_legend(scores, labels, ratios, ax):
    """Your plot has no legend, or an empty one.

    Without it, nobody knows which colour is which class. Give each class a `label` as you draw
    it, and call `ax.legend()` after the drawing.
    """
    dots(scores, labels, ratios, ax)
    ax.get_legend().remove()


@mistake("plot_scores", "legend-names")
def legend_names(scores, labels, ratios, ax):
    """Your legend does not show every class's label.

    The names have to come from `labels`, as the data will not always be iris. Look for names
    that are written into your code, or for a single entry that stands for all the points.
    """
    dots(scores, labels, ratios, ax)
    ax.legend(["setosa", "versicolor", "virginica"])


@mistake("plot_scores", "legend-mismatch")
def legend_mismatch(scores, labels, ratios, ax):
    """Your legend puts a class's name beside a symbol that is not that class's.

    A reader would take one class for another. Look at whether the names and the points are in
    the same order. The safest way is to give each class its `label` as you draw it.
    """
    dots(scores, labels, ratios, ax)
    ax.legend([str(kind) for kind in np.unique(labels)[::-1]])


@mistake("plot_scores", "legend-repeats")
def legend_repeats(scores, labels, ratios, ax):
    """Your legend lists the same class more than once.

    With real data it would cover the plot. Loop over the different labels, not over every row's.
    """
    dots(scores, labels, ratios, ax)
    ax.legend([*ax.lines] * 2, [line.get_label() for line in ax.lines] * 2)


@mistake("plot_scores", "no-share")
def no_share(scores, labels, ratios, ax):
    """An axis label does not say how much of the variance its component explains.

    The shares tell a reader how far to trust the picture. Put each one in its label, as in
    "PC1 (46.2%)". If you tried to, look for a missing `f` before the quotes.
    """
    dots(scores, labels, ratios, ax, form="PC{number}")


@mistake("plot_scores", "fraction-as-percent")
def fraction_as_percent(scores, labels, ratios, ax):
    """Your axis label puts a percent sign after a fraction.

    A ratio of 0.46 is 46%, not 0.46%. Multiply it by 100, or use the format `.1%`, which does.
    """
    dots(scores, labels, ratios, ax, form="PC{number} ({share:.2f}%)")


@mistake("plot_scores", "wrong-share")
def wrong_share(scores, labels, ratios, ax):
    """A number in your axis labels is not that component's share of the variance.

    The horizontal axis takes the first ratio and the vertical one the second, each as it is
    given. Look at your indices, and for a sum or a number written into the code.
    """
    dots(scores, labels, np.cumsum(ratios), ax)


@mistake("plot_scores", "component-names")
def component_names(scores, labels, ratios, ax):
    """An axis label names the wrong component.

    PC1 goes across and PC2 up, although Python numbers their columns 0 and 1. Look at the text
    of both labels.
    """
    dots(scores, labels, ratios, ax, first=0)


@mistake("plot_scores", "out-of-view")
def scores_out_of_view(scores, labels, ratios, ax):
    """Your axis limits leave some of the points out of view.

    Other data spreads further than iris does. Look at the limits that you set, or leave them to
    Matplotlib.
    """
    dots(scores, labels, ratios, ax)
    ax.set_xlim(-3, 3)


@mistake("plot_scores", "fixed-classes")
def fixed_classes(scores, labels, ratios, ax):
    """Your plot is right for the classes 0, 1 and 2, but not for other labels.

    There may be up to five classes, with any numbers. Look for a list of only three colours, or
    a label used as a position. `np.unique` finds the classes.
    """
    dots(scores, labels, ratios, ax, kinds=range(3))
