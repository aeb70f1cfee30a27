"""Results as HTML. The templates escape every value, and the pages fetch nothing."""

import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from pcakit.model.results import ExerciseResult, SubmissionResult
from pcakit.model.text import printable
from pcakit.render.status import has_details, look


def _prose(text: str) -> Markup:
    """Escapes text, then sets what is in backticks as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


@functools.cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(prose=_prose, points="{:g}".format)
    templates.globals.update(look=look, has_details=has_details)
    return templates


def render_exercises(exercises: Mapping[str, ExerciseResult], *, scores: bool = False) -> str:
    """A fragment, for a notebook."""
    template = environment().get_template("exercises.html")
    return printable(template.render(exercises=exercises, scores=scores))


def render_feedback(
    title: str, assignment: str, result: SubmissionResult, notes: Sequence[str] = ()
) -> str:
    """A student's whole page."""
    template = environment().get_template("feedback.html")
    return printable(
        template.render(
            title=title,
            assignment=assignment,
            result=result,
            notes=[*notes, *result.notes],
            exercises=result.exercises,
            scores=True,
        )
    )
