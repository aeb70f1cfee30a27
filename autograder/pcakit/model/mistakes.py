"""Examples and known mistakes, as an author writes them."""

import functools
import inspect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from pcakit.model.course import Course
from pcakit.model.importing import load_file

Answer = TypeVar("Answer", bound=Callable[..., Any])


class Example:
    """A small public input. Its role says what it is for:

    plain      an ordinary case; mistakes are told apart by what they give for these
    edge       a special case; being wrong on these alone names the mistake in `reveals`, if any
    lesson     the lesson's own data, and
    lookalike  other data of that shape: together they expose code that is tied to the lesson
    figure     `via` returns a PNG of the student's plot, for the feedback page
    """

    def __init__(
        self,
        *args: Any,
        role: Literal["plain", "edge", "lesson", "lookalike", "figure"] = "plain",
        reveals: str | None = None,
        via: Callable[..., Any] | None = None,
    ) -> None:
        self.args, self.reveals, self.driver = args, reveals, via
        self.role = "edge" if reveals else role


@dataclass
class Mistake:
    exercise: str
    id: str
    convention: bool
    message: str = ""
    advice: str = ""
    variants: list[Callable[..., Any]] = field(default_factory=list)
    slip: bool = False


def mistake(
    exercise: str,
    id: str,
    *,
    convention: bool = False,
    slip: bool = False,
    **options: Sequence[Any],
) -> Callable[[Answer], Answer]:
    """Marks a function or class as a wrong answer to `exercise`.

    Its docstring is what the learner reads: a paragraph on what the code does, then one on why
    that matters and where to look. Further ways to make the same mistake need none. Each
    combination of `options`, passed as keywords, is one more way.

    A `convention` is sound under other rules, and a `slip` is one small error in a sound method.
    Both keep a share of the marks.
    """

    def mark(answer: Answer) -> Answer:
        choices = [
            dict(zip(options, values, strict=True))
            for values in itertools.product(*options.values())
        ]
        variants: list[Callable[..., Any]] = [
            functools.partial(answer, **choice) if choice else answer for choice in choices
        ]
        paragraphs = inspect.cleandoc(answer.__doc__ or "").split("\n\n")
        message, *advice = (" ".join(paragraph.split()) for paragraph in paragraphs)
        known = Mistake(exercise, id, convention, message, " ".join(advice), variants, slip)
        answer.mistake = known  # type: ignore[attr-defined]
        return answer

    return mark


def load_mistakes(course: Course, assignment: str) -> list[Mistake]:
    """The known mistakes in the order written, which is the order in which they are tried."""
    merged: dict[tuple[str, str], Mistake] = {}
    for path in sorted(course.hidden(assignment).glob("mistakes*.py")):
        for value in vars(load_file(course, path)).values():
            found = getattr(value, "__dict__", {}).get("mistake")
            if not isinstance(found, Mistake):
                continue
            if found.exercise not in course.assignment(assignment).exercises:
                continue  # it has been dropped from the course
            first = merged.setdefault((found.exercise, found.id), found)
            if first is not found:
                first.variants += found.variants
    return list(merged.values())
