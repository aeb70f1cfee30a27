"""Understands the names that a learner types."""

import difflib
from collections.abc import Iterable

from pcakit.model.settings import Config
from pcakit.model.text import one_line, shorten


def owners(config: Config, exercise: str) -> list[str]:
    """The assignments that have an exercise of this name."""
    return [name for name, each in config.assignments.items() if exercise in each.exercises]


def closest(config: Config, typed: str) -> str | None:
    names = [*_exercises(config), *config.assignments]
    folded = {name.casefold(): name for name in reversed(names)}
    nearest = difflib.get_close_matches(typed.casefold(), folded, n=1)
    return folded[nearest[0]] if nearest else None


def no_such_exercise(config: Config, typed: str) -> str:
    """One line, with the name that was probably meant."""
    problem = f'"{shorten(one_line(typed), 40)}" is not an exercise of this course.'
    if meant := closest(config, typed):
        return f'{problem} Did you mean "{meant}"?'
    return f"{problem} It has {', '.join(_exercises(config))}."


def _exercises(config: Config) -> Iterable[str]:
    return dict.fromkeys(name for each in config.assignments.values() for name in each.exercises)
