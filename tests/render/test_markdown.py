"""Students' Markdown is shown as they saw it, and can run and fetch nothing."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcakit.render.markdown import MAX_CHARACTERS, MAX_PICTURE_CHARACTERS, render_markdown

PNG = "data:image/png;base64,iVBORw0KGgoAAAAA"
HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "![a](https://example.invalid/a.png)",
    '<img src="//example.invalid/a.png" srcset="b.png 2x">',
    "[a](javascript:alert(1))",
    '<a href="jAvascript:alert(1)">a</a>',
    '<p style="background:url(a.png)" id="x" class="score">',
    r"$\href{javascript:alert(1)}{x}$",
    r"$\text{<img src=x onerror=alert(1)>}$",
    r"$\style{background:url(a.png)}{x}$",
    "<math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
    "![a](data:image/svg+xml;base64,AAAA)",
    "<iframe src=a></iframe><link rel=stylesheet href=a><form><input>",
    *["</div>", "<!--", "$", "$$", "`", "\n\n", '"', "<", "\ud800", "<svg onload=a>"],
]


def tags_in(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def test_emphasis_tables_formulas_and_pictures_are_rendered():
    page = render_markdown(
        f"**PC1** has $\\lambda_1 < x^2$\n\n$$\\frac{{a}}{{b}}$$\n\n|a|\n|-|\n|1|\n\n![p]({PNG})"
        f'\n\n<img src="{PNG}" width="200">\n\n\\begin{{align}}a &= b\\end{{align}}'
    )
    tags = tags_in(page)
    assert {"strong", "msub", "mfrac", "td", "mtable"} <= {tag for tag, _ in tags}
    assert [attributes["src"] for tag, attributes in tags if tag == "img"] == [PNG, PNG]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("<PC1 is size>", "<PC1 is size>"),
        ("so a<b and c>d", "so a<b and c>d"),
        ("<answer>\nsize\n</answer>", "<answer>size</answer>"),
        ("<!-- PC1 is size -->", "<!-- PC1 is size -->"),
        ('<font color="red">H<sub>2</sub></font><br/>O', "H2O"),
        ("|a|b|\n|-|-|\n|$|v|$|large|", "ab|v|large"),
        ("|a|b|\n|-|-|\n| $P(x | y)$ | large |", "abP(x|y)large"),
        ("|a|b|\n|-|-|\n|$5|$10|", "ab$5$10"),
        ("|a|b|\n|-|-|\n| 5$| 10$ |", "ab5$10$"),
        ("|$|v|$|b|\n|-|-|\n|1|so |v| is large|", "|v|b1so |v| is large"),
        ("|cost ($)|price ($)|\n|-|-|", "cost ($)price ($)"),
        ("`$|v|$`", "$|v|$"),
    ],
)
def test_no_text_is_lost_for_looking_like_markup(typed, read):
    pieces, parser = [], HTMLParser()
    parser.handle_data = pieces.append
    parser.feed(render_markdown(typed))
    assert "".join(pieces).replace("\n", "") == read


def test_only_the_pictures_that_the_caller_lists_are_loaded():
    page = render_markdown("![a](a.png) ![b](b.png)", pictures={"a.png": "files/a.png"})
    assert re.findall('src="(.*?)"', page) == ["files/a.png"]
    assert "cannot be shown here: b.png" in page


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(HOSTILE), max_size=6))
def test_nothing_runs_loads_or_leaves_its_box(pieces):
    page = render_markdown("".join(pieces))
    for tag, attributes in tags_in(page)[1:]:
        assert tag not in {"script", "style", "iframe", "link", "svg", "form", "input", "mglyph"}
        assert not {"src", "srcset", "style", "id", "class", "onerror"} & attributes.keys()
        assert "script" not in attributes.get("href", "").lower()
    assert page.count("<div") == page.count("</div>")


@pytest.mark.parametrize(
    "text",
    [
        ">" * 100_000,
        "<div>" * 100_000,
        "[" * 100_000,
        "$a$ " * 100_000,
        "$" + "{" * 900 + "}" * 900 + "$",
        r"$\newcommand{\a}{\a\a}\a$",
        f"![a][p]\n\n[p]: {PNG}{'A' * 10**6}\n\n" + "![a][p]" * 1000,
        "|a" * 5000 + "\n" + "|-" * 5000 + "\n" + "a\n" * 10_000,
    ],
    ids=lambda text: text[:6],
)
def test_hostile_sizes_are_bounded(text):
    room = MAX_PICTURE_CHARACTERS if "data:" in text else 0
    assert len(render_markdown(text)) < room + 40 * MAX_CHARACTERS


def test_what_is_left_out_is_said():
    assert "Cut off" in render_markdown("a" * (MAX_CHARACTERS + 1))
    assert "too large" in render_markdown(f"![a]({PNG}{'A' * MAX_PICTURE_CHARACTERS})")
    assert "cannot be shown" in render_markdown("<img src=a.png alt='>'>")
    assert "<code>x^</code>" in render_markdown("$x^$")
