"""What a grader asks of a worker. Requests are pickled, as the worker trusts its grader.

Replies never are: they are `pcakit.wire` messages, and the grader trusts nothing in them.
"""

from typing import Any, NamedTuple

from pcakit.model.settings import Limits


class Load(NamedTuple):
    """Get ready for calls of one exercise."""

    name: str
    programs: dict[str, tuple[bytes, ...]]  # for it, and for the exercises that it calls
    stand_ins: frozenset[str]  # exercises whose calls go back to the grader
    banned: tuple[str, ...]
    allowed: tuple[str, ...]
    imports: tuple[str, ...] = ()  # done now, so that one inside a function is off its clock
    # The bans of every exercise: one may keep hold of a routine that the next may not call.
    watched: tuple[str, ...] = ()
    modules: tuple[tuple[str, bytes], ...] = ()  # the student's other scripts: path and source


class Driver(NamedTuple):
    """A function of the course's that uses an answer and returns plain data about it."""

    module: bytes  # marshalled code
    name: str


class Call(NamedTuple):
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    driver: Driver | None = None


class Inspect(NamedTuple):
    """Report what the loaded answer's code refers to."""


class StandInResult(NamedTuple):
    value: Any
    error: str = ""


Request = Load | Call | Inspect


def seconds_for(request: Request, limits: Limits) -> float:
    """Libraries can be slow to import, and loading an answer may import them."""
    return limits.cpu_seconds * (3 if isinstance(request, Load) else 1)
