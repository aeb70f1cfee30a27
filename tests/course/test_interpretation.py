"""More ways to be right and wrong in interpretation, graded as a class's work is."""

import base64
import gc
import io
import textwrap

import pytest
from matplotlib.transforms import TransformNode
from PIL import Image

from pcakit.model.importing import find
from pcakit.render.html import render_exercises
from support import answers, losses, solution

HEAD = """\
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Patch
from matplotlib.ticker import PercentFormatter
"""
SCREE = """\
def plot_scree(ratios, threshold, ax):
    x, total = np.arange(1, len(ratios) + 1), np.cumsum(ratios)
"""
SCORES = """\
def plot_scores(scores, labels, ratios, ax):
    x, y = scores[:, 0], scores[:, 1]
    kinds, codes = np.unique(labels, return_inverse=True)
"""
SCREE_PARTS = {
    "bars": "ax.bar(x, ratios)",
    "line": "ax.plot(x, total)",
    "level": "ax.axhline(threshold)",
    "names": "ax.set(xlabel='component', ylabel='share')",
}
SCORES_PARTS = {
    "dots": "for c in kinds: ax.scatter(x[labels == c], y[labels == c], label=c)",
    "legend": "ax.legend()",
    "names": "ax.set(xlabel=f'PC1 ({ratios[0]:.1%})', ylabel=f'PC2 ({ratios[1]:.1%})')",
}


@pytest.fixture
def mark(grade):
    """The mistake that an answer is told of, or None for full marks."""

    def mark(name, source):
        result = grade(HEAD + source, assignment="interpretation", only=[name])
        exercise = result.exercises[name]
        assert (exercise.status == "passed") == (exercise.score == exercise.max_score)
        return None if exercise.status == "passed" else exercise.mistake or exercise.message

    return mark


def body(parts):
    return textwrap.indent("\n".join(parts.values()), "    ")


def case(mistake=None, **parts):
    return pytest.param(
        parts, mistake, id=f"{mistake or 'right'}: {next(iter(parts.values()))[:40]}"
    )


@pytest.mark.parametrize(
    ("parts", "mistake"),
    [
        case(line="t = ax.twinx(); t.plot(x, 100 * total)", level="t.axhline(100 * threshold)"),
        case(line="ax.twinx().plot(x, total)"),
        case(line="ax.stairs(total, np.r_[x - 0.5, x[-1] + 0.5])"),
        case(line="ax.step(x, total, where='post'); ax.fill_between(x, total, alpha=0.1)"),
        case(line="ax.plot(np.r_[0, x], np.r_[0, total], '.-')"),
        case(line="ax.errorbar(x, total)"),
        case(bars="ax.bar(x, ratios, align='edge', width=1)"),
        case(bars="ax.bar(x, total, alpha=0.2); ax.bar_label(ax.bar(x, ratios))"),
        case(bars="ax.bar(x, ratios); ax.bar(x[:2], ratios[:2]); ax.axvspan(0.5, 2.5)"),
        case(bars="ax.bar(x, ratios.round(3)); ax.yaxis.set_major_formatter(PercentFormatter(1))"),
        case(bars="ax.vlines(x, 0, ratios, linewidth=20)"),
        case(bars="pd.DataFrame({'r': ratios}, x).plot.bar(ax=ax)", line="ax.plot(total)"),
        case(level="ax.axline((0, threshold), slope=0)"),
        case(level="ax.plot(x, np.full(len(x), threshold)); ax.axvline(2); ax.axhline(1)"),
        case(level="ax.hlines(threshold, *ax.get_xlim()); plt.tight_layout(); plt.close()"),
        case(names="ax.figure.supxlabel('k'); ax.figure.supylabel('share'); ax.grid()"),
        case(
            bars="import seaborn as sns; sns.barplot(x=x, y=ratios, ax=ax)",
            line="sns.pointplot(x=x, y=total, ax=ax)",
        ),
        case(level="ax.axhline(threshold); ax.set_xticks(x, x); ax.get_xticklabels()[1].set_y(0)"),
        case("few-components-only", bars="ax.bar(x[:20], ratios[:20])"),
        case("few-components-only", level="ax.axhline(threshold); ax.set_xlim(0, 11)"),
        case("out-of-view", level="ax.axhline(threshold); ax.set_ylim(0.5, 1.1)"),
        case("no-cumulative-line", line="ax.scatter(x, total)"),
        case("no-threshold-line", level="ax.plot([0, 1], [threshold] * 2)"),
        case("ignores-ax", bars="fig, ax = plt.subplots(); ax.bar(x, ratios)"),
        case("no-bars", bars="ax.plot(x, ratios, 'o-')"),
        case("wrong-bars", bars="ax.bar(x[:-1], ratios[:-1])"),
        case("wrong-bars", bars="ax.bar(x, ratios / ratios[0])", names=""),
        case("not-cumulative", line="ax.plot(x, ratios)"),
        case("misaligned-line", line="ax.plot(total)"),
        case("no-cumulative-line", line="ax.plot(x, total, visible=False)"),
        case("wrong-cumulative-line", line="ax.plot(x, np.cumsum(ratios[::-1]))"),
        case("wrong-cumulative-line", line="ax.plot(x, 1 - total)"),
        case("mixed-units", line="ax.plot(x, 100 * total)", level="ax.axhline(100 * threshold)"),
        case("mixed-units", bars="ax.bar(x, 100 * ratios)", line="ax.plot(x, 100 * total)"),
        case("no-threshold-line", level="ax.axvline(threshold)"),
        case("no-threshold-line", level="ax.axvline(2)", names=""),
        case("fixed-threshold", level="ax.axhline(0.95)"),
        case("fixed-threshold", level="ax.axhline(0.9)"),
        case("fixed-threshold", level="ax.axhline(0.8)"),
        case("unlabelled-axes", names="ax.set_title('Scree plot'); ax.xlabel = 'component'"),
        case(names=r"ax.set(xlabel='$k$', ylabel=r'$\frac{1}{2}$ (\$, %)', title='1 $')"),
        case("broken-formula", names=r"ax.set(xlabel='k', ylabel='$\frac{1}{2}$')"),
        case("broken-formula", level="ax.axhline(threshold, label='$95%$'); ax.legend()"),
        case("unlabelled-axes", level="ax.axhline(threshold); ax.axis('off')"),
        case("unlabelled-axes", names="ax.twinx().set(xlabel='component', ylabel='share')"),
        case("mutates-input", names="ax.set(xlabel='k', ylabel='r'); ratios *= 100"),
    ],
)
def test_scree_plots(mark, parts, mistake):
    assert mark("plot_scree", SCREE + body(SCREE_PARTS | parts)) == mistake


@pytest.mark.parametrize(
    ("parts", "mistake"),
    [
        case(
            dots="for c in kinds: ax.plot(x[labels == c], y[labels == c], '.', label=f'type {c}')"
        ),
        case(
            dots="ax.scatter(x, y, c=[f'C{i}' for i in codes])",
            legend="ax.legend(handles=[Patch(color=f'C{i}', label=c)"
            " for i, c in enumerate(kinds)])",
        ),
        case(
            dots="s = ax.scatter(x, y, c=codes, cmap='tab10')",
            legend="ax.legend([Line2D([], [], marker='o', color='w', markerfacecolor=s.to_rgba(i))"
            " for i in range(len(kinds))], list(kinds))",
        ),
        case(
            dots="s = ax.scatter(x, y, c=labels, cmap='coolwarm')",
            legend="ax.add_artist(ax.legend(*s.legend_elements(), title='Classes'))",
        ),
        case(
            dots="for i, c in enumerate(kinds): ax.scatter(x[codes == i], y[codes == i], label=c,"
            " c=codes[codes == i], vmin=0, vmax=len(kinds))"
        ),
        case(
            dots="for i, c in enumerate(kinds): ax.scatter(x[codes == i], y[codes == i], label=c,"
            " facecolors='none', edgecolors=f'C{i}')"
        ),
        case(
            dots="for c, m in zip(kinds, 'x+o^s'):"
            " ax.scatter(x[labels == c], y[labels == c], c='k', marker=m, label=c)"
        ),
        case(
            dots="for a, b, i in zip(x, y, codes): ax.scatter(a, b, color=f'C{i}')",
            legend="for i, c in enumerate(kinds): ax.scatter([], [], color=f'C{i}', label=c)\n"
            "ax.legend()",
        ),
        case(
            dots="for c, g in pd.DataFrame({'x': x, 'y': y}).groupby(labels):"
            " g.plot(x='x', y='y', style='o', ax=ax, label=str(c))",
            legend="",
        ),
        case(legend="plt.plot(0, 0, '+'); ax.add_patch(Ellipse((0, 0), 2, 1)); plt.legend()"),
        case(names="plt.xlabel('PC 1 - %d%%' % (100 * ratios[0])); plt.ylabel(f'{ratios[1]:.2f}')"),
        case(names="ax.set(xlabel=f'1st, {100 * ratios[0]}%', ylabel=f'2nd, {100 * ratios[1]}%')"),
        case(names="ax.set(xlabel=f'PC1 {ratios[0]:.0%}', ylabel=f'PC2 {ratios[1]:.0%}')"),
        case(dots="import seaborn as sns; sns.scatterplot(x=x, y=y, hue=labels, ax=ax)", legend=""),
        case(legend="ax.legend(); plt.tight_layout(); plt.show()"),
        case(legend="ax.scatter(0, 0, marker='X', label='95% of the mean'); ax.legend()"),
        case(names="ax.set(xlabel=f'{100 * round(ratios[0], 2)}%', ylabel=f'{ratios[1]}')"),
        case(
            "fixed-classes",
            dots="for c in range(max(labels) + 1): ax.scatter(x[labels == c], y[labels == c], label=c)",
        ),
        case("legend-names", dots="ax.scatter(x, y, c=labels, label=labels)"),
        case("out-of-view", legend="ax.legend(); ax.set_xlim(-10, 10)"),
        case("classes-alike", dots="ax.scatter(x, y)", legend=""),
        case("classes-alike", dots="for c in kinds: ax.scatter(x, y, label=c)"),
        case(
            "swapped-axes",
            dots="for c in kinds: ax.scatter(y[labels == c], x[labels == c], label=c)",
        ),
        case("wrong-columns", dots="ax.scatter(scores[0], scores[1])"),
        case(
            "joined-points", dots="for c in kinds: ax.plot(x[labels == c], y[labels == c], label=c)"
        ),
        case("no-legend", dots="ax.scatter(x, y, c=codes)"),
        case("no-legend", legend="", names=""),
        case("legend-names", dots="ax.scatter(x, y, c=codes, label='samples')"),
        case("legend-mismatch", legend="ax.legend([str(c) for c in dict.fromkeys(labels)])"),
        case(
            dots="s = ax.scatter(x, y, c=labels)",
            legend="ax.legend(*s.legend_elements())",
        ),
        case(
            "fixed-classes",
            dots="for c, colour in zip(kinds, 'rgb'):"
            " ax.scatter(x[labels == c], y[labels == c], c=colour, label=c)",
        ),
        case("no-share", names="ax.set(xlabel='Principal Component 1', ylabel='PC2')"),
        case("no-share", names=""),
        case(
            "no-share",
            names="ax.set(xlabel='PC1 ({ratios[0]:.1%})', ylabel='PC2 ({ratios[1]:.1%})')",
        ),
        case("wrong-share", names="ax.set(xlabel='PC1 (73.0%)', ylabel='PC2 (22.9%)')"),
        case("wrong-share", names="ax.set(xlabel=f'{ratios[1]:.1%}', ylabel=f'{ratios[0]:.1%}')"),
        case(
            "fraction-as-percent",
            names="ax.set(xlabel=f'{ratios[0]:.1f}%', ylabel=f'{ratios[1]:.1f}%')",
        ),
    ],
)
def test_score_plots(mark, parts, mistake):
    assert mark("plot_scores", SCORES + body(SCORES_PARTS | parts)) == mistake


@pytest.mark.parametrize(
    ("name", "expression", "mistake"),
    [
        ("kaiser_rule", "lambda v: float(sum(x > 1.0 for x in v))", None),
        ("kaiser_rule", "lambda v: len(v[v >= 1])", "counts-exactly-one"),
        ("kaiser_rule", "lambda v: np.argmax(v <= 1) + 1", "off-by-one"),
        ("kaiser_rule", "lambda v: np.where(v > 1)[0][-1]", "off-by-one"),
        ("kaiser_rule", "lambda v: pd.Series(v) > 1", "not-a-count"),
        ("elbow_rule", "lambda v: 1 + np.argmax(v[:-2] - 2 * v[1:-1] + v[2:])", None),
        ("elbow_rule", "lambda v: np.diff(np.diff(v)).argmax() + 2", "off-by-one"),
        ("elbow_rule", "lambda v: np.argmax(v[:-1] - v[1:]) + 1", "largest-gap-elbow"),
        ("elbow_rule", "lambda v: 1", "ignores-argument"),
        ("loadings_table", "lambda V, n, k: pd.DataFrame(V[:, :k], index=n).T", "row-names"),
        ("reconstruct", "lambda S, V: (V[:, : S.shape[1]] @ np.matrix(S).T).T", None),
        ("reconstruct", "lambda S, V: S @ V.T[:, : S.shape[1]].T", "vectors-as-rows"),
        ("reconstruct", "lambda S, V: S.dot(V.T)", "fixed-k"),
        (
            "reconstruction_error",
            "lambda Z, V, k: ((Z @ V)[:, k:] ** 2).sum(1).mean()",
            "wrong-divisor",
        ),
        ("reconstruction_error", "lambda Z, V, k: ((Z @ V)[:, k:] ** 2).mean()", "wrong-divisor"),
        (
            "reconstruction_error",
            "lambda Z, V, k: np.linalg.norm(Z @ V[:, k:]) ** 2",
            "sum-not-mean",
        ),
    ],
)
def test_one_line_answers(mark, name, expression, mistake):
    assert mark(name, f"{name} = {expression}") == mistake


@pytest.mark.parametrize(
    ("place", "call"),
    [
        ("names", "ax.xlabel('k'); ax.ylabel('share')"),
        ("first", "ax.xlabel('k'); ax.set_ylable('share')"),
        ("first", "ax.title('Scree plot')"),
        ("first", "plt.set_xlabel('k')"),
        ("first", "ax.set_xlabel()"),
        ("names", "ax.set_xlabel(undefined)"),
    ],
)
def test_a_mistyped_label_call_keeps_the_marks_for_what_is_drawn(grade, place, call):
    def score(parts):
        source = HEAD + SCREE + body({"first": ""} | SCREE_PARTS | parts)
        return grade(source, assignment="interpretation", only=["plot_scree"]).score

    assert score({"line": ""}) < 14 < score({"names": "", place: call}) < 20


def test_reading_a_data_set_is_no_call_of_a_banned_library(mark):
    names = "from sklearn.datasets import load_iris; ax.legend(title=load_iris().feature_names[0])"
    assert mark("plot_scores", SCORES + body(SCORES_PARTS | {"legend": names})) is None


def test_loadings_that_are_scaled_by_eigenvalues_keep_most_of_their_marks(grade):
    source = """
        def loadings_table(vectors, feature_names, k):
            roots = np.sqrt(np.linspace(3, 0.1, len(vectors)))
            rows = [f"PC{i + 1}" for i in range(k)]
            return pd.DataFrame((vectors * roots).T[:k], rows, feature_names)
    """
    result = grade(answers("interpretation", loadings_table=source), assignment="interpretation")
    assert losses(result) == {"loadings_table"}
    assert result.exercises["loadings_table"].mistake == "scaled-loadings"
    assert result.exercises["loadings_table"].score == 12


def test_one_wrong_part_of_a_plot_costs_part_of_its_marks_and_is_shown(grade):
    source = solution("interpretation").replace("ax.axhline(threshold", "ax.axhline(0.95")
    result = grade(source, assignment="interpretation")
    scree = result.exercises["plot_scree"]
    assert losses(result) == {"plot_scree"}
    assert 10 < scree.score < 16
    assert scree.comparison.got == "the threshold line: it is at another height"
    page = render_exercises(result.exercises)
    for name in ("plot_scree", "plot_scores"):
        assert base64.b64decode(result.exercises[name].figure).startswith(b"\x89PNG")
        assert result.exercises[name].figure in page


def test_a_picture_cannot_show_hidden_data(grade):
    """The plot's title has all that it was called with so far, and so would its picture."""

    def picture(title):
        names = f"SEEN.append(threshold); ax.set(xlabel='k', ylabel='r', title=str({title}))"
        source = f"{HEAD}SEEN = []\n{SCREE}{body(SCREE_PARTS | {'names': names})}"
        scree = grade(source, assignment="interpretation").exercises["plot_scree"]
        assert scree.status == "passed"
        return scree.figure

    assert picture("SEEN") == picture("[0.78]") != picture("[0.78, 0.63]")


@pytest.mark.parametrize(
    "style",
    [
        "plt.rc('axes', prop_cycle=plt.cycler(marker=[*'os^Dv'], color=[*'kkkkk'], ls=[''] * 5))",
        "plt.rcParams['lines.linestyle'] = ''\nplt.rcParams['lines.marker'] = 'o'",
        "OWN = {'lines.linestyle': '', 'lines.marker': 'o'}\nplt.style.use(OWN)",
        "import seaborn as sns\nsns.set_theme(rc={'lines.linestyle': '', 'lines.marker': 'o'})",
    ],
)
def test_a_plot_is_drawn_in_the_style_that_its_file_sets(mark, style):
    dots = "for c in kinds: ax.plot(x[labels == c], y[labels == c], label=c)"
    source = SCORES + body(SCORES_PARTS | {"dots": dots})
    assert mark("plot_scores", f"{style}\n{source}") is None


def test_a_right_plots_picture_has_its_files_style(grade):
    source = f"{HEAD}plt.style.use('dark_background')\n{SCREE}{body(SCREE_PARTS)}"
    figure = grade(source, assignment="interpretation").exercises["plot_scree"].figure
    assert Image.open(io.BytesIO(base64.b64decode(figure))).getpixel((0, 0))[:3] == (0, 0, 0)


def test_no_new_object_can_take_an_id_that_links_a_copied_figures_transforms(course):
    """That would now and then leave a transform stale, and a right line at another height."""
    figure = find(course, "public.interpretation.drawing:_copy_of_empty")(ticks=2)
    gc.collect()
    alive = {id(each) for each in gc.get_objects() if isinstance(each, TransformNode)}
    links = figure.axes[0].transData._parents.keys() | figure.axes[0].viewLim._parents.keys()
    assert links and links <= alive
