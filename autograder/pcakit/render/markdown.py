"""Anyone's Markdown, with its formulas and pictures, as HTML that runs and fetches nothing.

The libraries are imported on first use, since students do not have them.
"""

import functools
import html
import re
from collections.abc import Mapping
from typing import Any

from pcakit.model.text import printable

MAX_CHARACTERS = 50_000  # not counting pictures
MAX_PICTURE_CHARACTERS = 12_000_000  # of all the pictures in one text, in base64
_MAX_FORMULA_CHARACTERS = 2000
_MAX_TAGS = 3000  # a text with more has its HTML shown as it was typed

MARKDOWN_CSS = """\
.markdown { overflow: auto hidden; overflow-wrap: anywhere; contain: paint; }
.markdown img { max-width: 100%; height: auto; background: white; }
.markdown pre { overflow-x: auto; padding: .5em; background: #8882; }
.markdown table { border-collapse: collapse; overflow-wrap: normal; }
.markdown th, .markdown td { border: 1px solid #8886; padding: .2em .6em; }
.markdown blockquote { margin-left: 0; padding-left: 1em; border-left: 3px solid #8886; }
.markdown math[display=block] { margin: .6em 0; }
"""

_EMBEDDED_PICTURE = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,[A-Za-z0-9+/=]+")
_EMPTY_PICTURE = re.compile(r'<img(?![^>]* src=")[^>]*>')
_MACRO = re.compile(r"\\(?:def|(?:re)?new[a-z]+|Declare)")  # these can expand without end
_INLINE_FORMULA = re.compile(r"(?<!\\)\$[^$]+\$")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_BAR = "\ue000"  # stands in for a "|" that is text, while a table is read
_TAG_START = re.compile(r"<(?:/?([a-zA-Z][\w-]*)(?=\s*/?>|\s+[\w:-]+\s*=|\s+open>))?")
_TAGS = (
    "a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li mark ol "
    "p pre s small span strong sub summary sup table tbody td tfoot th thead tr u ul"
)
_MATH_TAGS = (
    "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub "
    "msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = (
    "accent columnalign display displaystyle fence form linethickness lspace mathvariant maxsize "
    "minsize movablelimits rspace stretchy width"
)
_UNSHOWN_TAGS = {"big", "center", "font", "style", "tt"}  # HTML that only changes the look
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
}


def render_markdown(text: str, *, pictures: Mapping[str, str] | None = None) -> str:
    """Shows the pictures embedded in the text, and those that `pictures` gives an address for."""
    import nh3

    addresses = dict(pictures or {})
    text = printable(_lift_pictures(text, addresses).replace("\r\n", "\n"))
    cut = f"<p><em>Cut off at the limit of {MAX_CHARACTERS:,} characters.</em></p>"
    ending = cut if len(text) > MAX_CHARACTERS else ""
    text = _fit_tables(text[:MAX_CHARACTERS])
    room = MAX_PICTURE_CHARACTERS

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        nonlocal room
        if attribute != "src":
            return value.replace("<", "%3C").replace(">", "%3E")  # so these only bound tags
        room -= len(addresses.get(value, ""))
        return addresses.get(value) if room >= 0 else None

    parser = _parser(with_html=text.count("<") <= _MAX_TAGS)
    body = nh3.clean(
        parser.render(text, {"pictures": addresses}).replace(_BAR, "|"),
        tags={*_TAGS.split(), *_MATH_TAGS.split()},
        attributes=_ATTRIBUTES,
        attribute_filter=allowed,
        url_schemes={"http", "https", "mailto"},
    )
    body = _EMPTY_PICTURE.sub("<em>[A picture that cannot be shown here]</em>", body)
    if room < 0:
        ending += "<p><em>Some pictures are too large to show here.</em></p>"
    return f'<div class="markdown">{printable(body)}{ending}</div>'


def _lift_pictures(text: str, addresses: dict[str, str]) -> str:
    """Puts a short name in each embedded picture's place, so that the parser need not read it."""

    def lift(picture: re.Match[str]) -> str:
        name = f"embedded-picture-{len(addresses)}"
        addresses[name] = picture[0]
        return name

    return _EMBEDDED_PICTURE.sub(lift, text, count=MAX_CHARACTERS)


def _fit_tables(text: str) -> str:
    """A table drops a row's surplus cells, so the bars that make them, as in $|v|$, become text."""
    lines, columns = text.split("\n"), 0
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        row = line.strip().removeprefix("|").removesuffix("|")
        if not line.strip():
            columns = 0
        elif not columns and {*"|-"} <= {*following} <= {*"|-: "}:
            columns = following.strip("| ").count("|") + 1
        if columns and row.count("|") >= columns:
            fitted = _INLINE_FORMULA.sub(lambda formula: formula[0].replace("|", _BAR), row)
            cells = _CELL_EDGE.split(fitted)
            cells[columns - 1 :] = [_BAR.join(cells[columns - 1 :])]
            lines[number] = line.replace(row, "|".join(cells), 1)
    return "\n".join(lines)


@functools.cache
def _parser(*, with_html: bool) -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": with_html}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    parser.use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
    parser.add_render_rule("image", _picture)
    parser.add_render_rule("html_inline", _typed_html)
    parser.add_render_rule("html_block", _typed_html)
    return parser


def _typed_html(renderer: Any, tokens: list[Any], index: int, options: Any, env: Any) -> str:
    """What only looks like a tag, as in "a<b and c>d" or "<my answer>", is kept as text."""

    def opening(start: re.Match[str]) -> str:
        is_tag = (start[1] or "").lower() in {*_TAGS.split(), *_MATH_TAGS.split(), *_UNSHOWN_TAGS}
        return start[0] if is_tag else html.escape(start[0])

    return _TAG_START.sub(opening, tokens[index].content)


def _formula(latex: str, options: dict[str, Any]) -> str:
    """MathML, which browsers draw with no script. What cannot be converted is shown as typed."""
    from latex2mathml.converter import convert

    latex = latex.replace(_BAR, "|")
    as_typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > _MAX_FORMULA_CHARACTERS or _MACRO.search(latex):
        return as_typed
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # its errors share no narrower class
        return as_typed


def _picture(renderer: Any, tokens: list[Any], index: int, options: Any, env: Any) -> str:
    address = tokens[index].attrGet("src")
    if address in env["pictures"]:
        return renderer.image(tokens, index, options, env)
    return f"<em>[A picture that cannot be shown here: {html.escape(address[:60])}]</em>"
