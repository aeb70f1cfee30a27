"""What a grader asks of a worker. Requests are pickled, as the worker trusts its grader.

Replies never are: they are `pcakit.wire` messages, and the grader trusts nothing in them.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol

from pcakit import wire
from pcakit.model.results import ExerciseStatus
from pcakit.model.settings import Limits
from pcakit.reading.programs import Program

Reply = dict[str, Any]
# What stands between an answer and an earlier step that it calls: the solution's step in its
# place, or a wrapper that turns the step's lists and tables into arrays.
Substitute = Literal["solution", "arrays"]


class Load(NamedTuple):
    """Get ready for calls of one exercise."""

    name: str
    programs: dict[str, Program] = {}  # for it, and for the exercises that it calls
    modules: dict[str, Program] = {}  # the student's other scripts
    sources: dict[str, str] = {}  # the text of each cell that the programs name
    substitutes: dict[str, Substitute] = {}
    banned: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    # The bans of every exercise: one may keep hold of a routine that the next may not call.
    watched: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()  # imported now, so that one inside a function is off its clock
    patience: float = 1  # the multiple of the limit on computing at which a call is stopped


class Driver(NamedTuple):
    """A function of the course's that uses an answer and returns plain data about it."""

    module: str
    source: str
    name: str


class Call(NamedTuple):
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    driver: Driver | None = None


class Batch(NamedTuple):
    """Load, then make these pickled calls until one raises. The value is the list of replies."""

    load: Load
    calls: list[bytes]


class Beside(NamedTuple):
    """Run `routine(context, *args)`, a function of the engine's, beside the loaded answer."""

    routine: Callable[..., Any]
    args: tuple[Any, ...]


class StepResult(NamedTuple):
    """The grader's answer when student code calls a step that the solution stands in for."""

    value: Any
    error: str = ""


Request = Load | Call | Batch | Beside
RunStep = Callable[[Reply], StepResult]


class Halted(Exception):
    """The worker is beyond use. The message is ours, never the student's."""

    def __init__(self, status: ExerciseStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Channel(Protocol):
    """The grader's end of a conversation with student code."""

    spent: float  # seconds that count against the time limit

    def ask(self, request: bytes, seconds: float, patience: float, run_step: RunStep) -> bytes:
        """Sends a pickled request, and returns the reply. May raise `Halted`."""

    def audit(self) -> None:
        """Raises `Halted` if the calls so far have gone past a limit."""

    def close(self) -> None: ...


def seconds_for(request: Request, limits: Limits) -> float:
    """Loading may import libraries. A batch is only a short cut, so it gives up early."""
    return limits.cpu_seconds * {Load: 3, Batch: 0.25}.get(type(request), 1)


def timed_out(seconds: float) -> Halted:
    return Halted("timeout", f"It was still running after {seconds:g} s, and was stopped.")


def garbled() -> Halted:
    return Halted("crashed", "It disturbed the connection to the grader.")


def read_reply(message: bytes) -> Reply:
    try:
        reply = wire.decode(message)
    except wire.WireError:
        raise garbled() from None
    if not isinstance(reply, dict) or not reply.keys() & {"value", "error", "step"}:
        raise garbled()
    return reply
