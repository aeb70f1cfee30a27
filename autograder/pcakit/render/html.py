"""Results as HTML. The templates escape every value, and the pages fetch nothing."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup, escape

from pcakit.model.results import Check, ExerciseResult
from pcakit.model.text import printable
from pcakit.render.status import has_details, look

if TYPE_CHECKING:
    from pcakit.render.feedback import Feedback

TEMPLATES = Path(__file__).parent / "templates"
_DOCSTRING = re.compile("(&#34;){3}[^<]*?(&#34;){3}")  # once it is escaped


def _prose(text: str) -> Markup:
    """Escapes text, then sets what is in backticks as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _listing(exercise: ExerciseResult) -> Markup:
    """The student's code, with the lines that findings point at marked, and docstrings faint."""
    faulty = {finding.source_line.strip() for finding in exercise.findings} - {""}
    lines = str(escape(exercise.code)).split("\n")
    for n, line in enumerate(exercise.code.split("\n") if faulty else ()):
        if line.strip() in faulty:
            lines[n] = f"<mark>{lines[n]}</mark>"
    return Markup(_DOCSTRING.sub(r"<span>\g<0></span>", "\n".join(lines)))


def _verdict_block(name: str, exercise: ExerciseResult) -> Markup:
    if exercise.status == "passed" and not (exercise.findings or exercise.figure):
        return _plain_pass(name, exercise.score, exercise.max_score, tuple(exercise.checks))
    return _rendered(name, exercise)


@functools.lru_cache(maxsize=256)
def _plain_pass(name: str, score: float | None, most: float, checks: tuple[Check, ...]) -> Markup:
    """Most of a class's verdicts are the same few, so each is rendered once."""
    return _rendered(name, ExerciseResult("passed", score, most, checks=list(checks)))


def _rendered(name: str, exercise: ExerciseResult) -> Markup:
    template = environment().get_template("exercises.html")
    return Markup(template.render(exercises={name: exercise}, scores=True, styled=True))


@functools.cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(prose=_prose, listing=_listing, points="{:g}".format)
    templates.globals.update(look=look, has_details=has_details)
    templates.globals.update(verdict_block=_verdict_block)
    return templates


def render_page(template: str, **values: object) -> str:
    return printable(environment().get_template(template).render(values))


def render_exercises(exercises: Mapping[str, ExerciseResult], *, scores: bool = False) -> str:
    """A fragment, for a notebook."""
    return render_page("exercises.html", exercises=exercises, scores=scores)


def render_feedback(feedback: "Feedback") -> str:
    """A student's whole page."""
    return render_page("feedback.html", feedback=feedback)
