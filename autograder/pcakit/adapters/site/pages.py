"""The site's pages, as HTML that reads well before any script has run."""

import base64
import functools
import hashlib
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import jinja2
import nh3
from markdown_it.common.normalize_url import normalizeLink
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from pcakit.adapters.site.lesson import SiteLesson
from pcakit.adapters.site.solved_lesson import PIXELS_PER_INCH, Output
from pcakit.authoring.lessons import FIND_CHECKER, LessonCell, notebook
from pcakit.learner.updating.bundle import Files
from pcakit.model.settings import Limits
from pcakit.reading.lesson import WRITTEN_STUB
from pcakit.render import html
from pcakit.render.markdown import render_markdown

_HEADING = re.compile(r"<h([23])>(.*?)</h\1>", re.DOTALL)
_LONE_PICTURE = re.compile(r'<p>(<img [^>]*?src="([^"]+)"[^>]*>)</p>')
_PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.DOTALL)


@dataclass(frozen=True)
class SiteFiles:
    title: str
    lessons: list[SiteLesson]
    files: Files
    addresses: dict[str, str]  # of what every page may load, by its source's name

    def add(self, name: str, content: bytes) -> str:
        """Names a file for its content, so that no cache mixes two versions of the site."""
        digest = hashlib.sha256(content).hexdigest()[:10]
        address = f"assets/{Path(name).stem}-{digest}{Path(name).suffix}"
        self.files[Path(address)] = content
        return address


def home_page(site: SiteFiles) -> bytes:
    return _render("home.html", site=site, opening=_opening)


def lesson_page(site: SiteFiles, lesson: SiteLesson, limits: Limits, kit: str) -> bytes:
    """`kit` is the address of the files that go beside the lesson's notebook."""
    contents: list[dict[str, Any]] = []  # the headings and the exercises, in order
    prose = {}
    for number, cell in enumerate(lesson.cells):
        if cell.role == "text":
            prose[number] = _prose(site, cell, contents)
        elif cell.role == "answer":
            contents.append({"exercise": cell.exercise})
    data = {  # `LessonData` in browser/protocol.ts
        "assignment": lesson.name,
        "notebook": notebook(lesson.cells),
        "working": lesson.working,
        "writtenStub": WRITTEN_STUB,
        "checkSeconds": limits.wall_seconds,
        "kit": kit,
        "worker": site.addresses["worker.ts"],
        "python": {
            name.removesuffix(".zip"): site.addresses[name]
            for name in ("pyodide", "stdlib.zip", "packages.zip", "course.zip")
        },
    }
    plot = functools.partial(_plot, site)
    return _render(
        "lesson.html",
        site=site,
        lesson=lesson,
        prose=prose,
        contents=contents,
        plot=plot,
        data=data,
    )


def _prose(site: SiteFiles, cell: LessonCell, contents: list[dict[str, Any]]) -> Markup:
    """A text cell, with its interactive figures in place. Its headings join `contents`."""
    addresses, scripts = {}, {}
    for written, path in cell.pictures.items():
        address = quote(site.add(path.name, path.read_bytes()))
        # Markdown escapes an address, and an <img> tag leaves it as it is written.
        addresses[written] = addresses[normalizeLink(written.strip("<>"))] = address
        if (script := Path(unquote(written.strip("<>"))).with_suffix(".js")) in site.files:
            scripts[address] = f' data-script="{quote(script.as_posix())}"'

    def linked(heading: re.Match[str]) -> str:
        level, words = heading[1], Markup(heading[2]).striptags()
        anchor = "-".join(re.findall(r"\w+", words.lower()))
        if any(entry.get("anchor") == anchor for entry in contents):
            anchor += f"-{len(contents)}"
        contents.append({"anchor": anchor, "words": words, "level": level})
        return f'<h{level} id="{anchor}">{heading[2]}</h{level}>'

    def framed(picture: re.Match[str]) -> str:
        return f"<figure{scripts.get(picture[2], '')}>{picture[1]}</figure>"

    text = render_markdown(cell.source, pictures=addresses)
    return Markup(_LONE_PICTURE.sub(framed, _HEADING.sub(linked, text)))


def _opening(lesson: SiteLesson) -> str:
    """The words of a lesson's first paragraph."""
    paragraph = _PARAGRAPH.search(render_markdown(lesson.first_text))
    return Markup(paragraph[1]).striptags() if paragraph else ""


def _plot(site: SiteFiles, output: Output) -> dict[str, Any]:
    png = base64.b64decode(output.content)
    width, height = (n * 100 // PIXELS_PER_INCH for n in struct.unpack(">II", png[16:24]))
    return {"src": site.add("plot.png", png), "width": width, "height": height, "alt": output.about}


def _highlighted(source: str) -> Markup:
    source = re.sub(rf"\n*{re.escape(FIND_CHECKER)}", "", source)  # a page has its checker already
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip())


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    templates = html.environment().overlay(loader=loader, cache_size=10)
    templates.filters = templates.filters | {"python": _highlighted, "cleaned": nh3.clean}
    return templates


def _render(template: str, **values: Any) -> bytes:
    return _templates().get_template(template).render(values).encode()
