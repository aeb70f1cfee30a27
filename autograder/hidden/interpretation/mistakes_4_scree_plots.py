"""Known mistakes in plot_scree. Each spoils one part of a right plot."""

import numpy as np

from pcakit.authoring.mistakes import mistake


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


@mistake("plot_scree", "ignores-ax")
def scree_elsewhere(ratios, threshold, ax):
    """Your code draws on a new figure, and not on the `ax` that it was given.

    The caller chooses where the plot goes, such as one panel among several. Look for
    `plt.figure` or `plt.subplots`, or for a pandas plot that is not given `ax=ax`.
    """
    import matplotlib.pyplot as plt  # slow to import, and grading loads this file too

    scree(ratios, threshold, plt.subplots()[1])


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
    """One of your axes, or both, has no label that shows.

    A reader needs to be told what each axis measures; a title or a legend does not say it. Look
    up `ax.set_xlabel` and `ax.set_ylabel`, and call them with brackets, not with `=`.
    Label a shared axis on `ax` itself, as its twin's is hidden, and leave the axes switched on.
    """
    scree(ratios, threshold, ax)
    ax.set_ylabel("")


@mistake("plot_scree", "broken-formula")
def scree_with_broken_formula(ratios, threshold, ax):
    """Matplotlib cannot draw a formula between `$` signs in your plot's text, so no picture shows.

    Inside a formula, write a percent sign as `\\%`. Put an `r` before the quotes of any text that
    has a backslash in it.
    """
    scree(ratios, threshold, ax)
    ax.set_title("$95%$")


@mistake("plot_scree", "out-of-view", top=[0.01, 0.95])
def scree_out_of_view(ratios, threshold, ax, *, top):
    """Your axis limits cut off part of the plot.

    The running total climbs to 1, or to 100 in percent. Look at the limits that you set, or
    leave them to Matplotlib.
    """
    scree(ratios, threshold, ax)
    ax.set_ylim(0, top)


@mistake("plot_scree", "few-components-only")
def few_components_only(ratios, threshold, ax):
    """Your plot is right for a few components, but not for thirty.

    Every ratio needs its bar and its running total, and all of them have to be in view. Look for
    a slice, a list or an axis limit with a fixed number in it.
    """
    scree(ratios[:20], threshold, ax)
