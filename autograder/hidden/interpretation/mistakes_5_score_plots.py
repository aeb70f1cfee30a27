"""Known mistakes in plot_scores. Each spoils one part of a right plot."""

import numpy as np

from pcakit.authoring.mistakes import mistake

FORM = "PC{number} ({share:.1%})"


def dots(scores, labels, ratios, ax, *, kinds=None, style="o", form=FORM, first=1, **options):
    for kind in np.unique(labels) if kinds is None else kinds:
        ax.plot(*scores[labels == kind, :2].T, style, label=str(kind), **options)
    x, y = (form.format(number=first + i, share=ratios[i]) for i in range(2))
    ax.set(xlabel=x, ylabel=y)
    ax.legend()


@mistake("plot_scores", "ignores-ax")
def scores_elsewhere(scores, labels, ratios, ax):
    """Your code draws on a new figure, and not on the `ax` that it was given.

    The caller chooses where the plot goes, such as one panel among several. Look for
    `plt.figure` or `plt.subplots`, or for a pandas plot that is not given `ax=ax`.
    """
    import matplotlib.pyplot as plt  # slow to import, and grading loads this file too

    dots(scores, labels, ratios, plt.subplots()[1])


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


@mistake("plot_scores", "absent-classes")
def absent_classes(scores, labels, ratios, ax):
    """Your legend lists classes that have no samples.

    A reader would search the plot for them. Loop over the labels that occur, which `np.unique`
    finds, and not over every number that a label could be.
    """
    dots(scores, labels, ratios, ax, kinds=range(10))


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


@mistake("plot_scores", "broken-formula")
def scores_with_broken_formula(scores, labels, ratios, ax):
    """Matplotlib cannot draw a formula between `$` signs in your plot's text, so no picture shows.

    Inside a formula, write a percent sign as `\\%`. Put an `r` before the quotes of any text that
    has a backslash in it.
    """
    dots(scores, labels, ratios, ax)
    ax.set_title("$95%$")


@mistake("plot_scores", "out-of-view")
def scores_out_of_view(scores, labels, ratios, ax):
    """Your axis limits leave some of the points out of view.

    Other data spreads further than iris does. Look at the limits that you set, or leave them to
    Matplotlib. A log scale hides every negative score.
    """
    dots(scores, labels, ratios, ax)
    ax.set_xlim(-3, 3)


@mistake("plot_scores", "fixed-classes")
def fixed_classes(scores, labels, ratios, ax):
    """Your plot is right for the classes 0, 1 and 2, but not for other labels.

    There may be up to five classes, with any numbers. Look for a list of only three colours, a
    label used as a position, or a loop over numbers that are no class. `np.unique` finds them.
    """
    dots(scores, labels, ratios, ax, kinds=range(3))


@mistake("plot_scores", "fixed-classes")
def lists_absent_classes(scores, labels, ratios, ax):
    dots(scores, labels, ratios, ax, kinds=range(labels.max() + 1))
