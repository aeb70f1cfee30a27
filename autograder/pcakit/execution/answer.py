"""One exercise's answer, as the grader calls it."""

import functools
import pickle
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pcakit.execution.protocol import (
    Batch,
    Beside,
    Call,
    Channel,
    Driver,
    Halted,
    Load,
    Reply,
    Request,
    RunStep,
    read_reply,
    seconds_for,
    timed_out,
)
from pcakit.model.settings import Limits

_STOPPED: Reply = {"error": {"type": "Halted"}}


class Raised(NamedTuple):
    """An exception in student code, as the worker tells it."""

    type: str = "Error"
    text: str = ""
    filename: str = ""
    line: int = 0


class BannedCall(NamedTuple):
    pattern: str = ""  # the entry of the ban list
    function: str = ""
    filename: str = ""
    line: int = 0


@dataclass(frozen=True)
class Outcome:
    """One call."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    driver: Callable[..., Any] | None
    value: Any = None  # after an error, whatever a driver could report of the work before it
    error: Raised | None = None
    printed: str = ""
    mutated: bool = False
    banned: BannedCall | None = None


class AnswerProxy:
    def __init__(self, channel: Channel, load: Load, limits: Limits, run_step: RunStep) -> None:
        self.name, self.load, self.limits, self.run_step = load.name, load, limits, run_step
        self.outcomes: list[Outcome] = []
        self.requests: list[bytes] = []  # the pickled call of each outcome
        self.replies: dict[bytes, bytes] = {}  # by request
        self.reusable: dict[bytes, bytes] = {}  # replies that a repeated call gets again
        self.prefetched: deque[tuple[bytes, bytes]] = deque()  # the calls expected next
        self.converted: dict[str, str] = {}  # steps whose results had to be made arrays, from what
        self.attach(channel)

    def attach(self, channel: Channel) -> None:
        """Goes on in a new worker."""
        self.channel, self._spent_before = channel, channel.spent
        self.halted: Halted | None = None
        self._loaded: Reply | None = None

    def call(
        self,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        driver: Callable[..., Any] | None = None,
    ) -> Outcome:
        shipped = driver and Driver(
            driver.__module__, _driver_source(driver.__code__.co_filename), driver.__name__
        )
        call = Call(args, kwargs, shipped)
        request = pickle.dumps(call, pickle.HIGHEST_PROTOCOL)
        if self.prefetched and self.prefetched[0][0] == request:
            reply = self._ask(call, request, self.prefetched.popleft()[1])
        elif "error" in (reply := self._ensure_loaded()):
            reply = dict(reply)
        else:
            reply = self._ask(call, request, self.reusable.get(request))
        printed = reply.get("printed")
        outcome = Outcome(
            args,
            kwargs,
            driver,
            reply.get("value"),
            _checked(Raised, reply.get("error")) if "error" in reply else None,
            printed[: int(self.limits.output_kb * 1000)] if isinstance(printed, str) else "",
            reply.get("mutated") is True,
            _checked(BannedCall, reply["banned"]) if "banned" in reply else None,
        )
        self.outcomes.append(outcome)
        self.requests.append(request)
        return outcome

    def call_all(self, requests: list[bytes]) -> list[bytes] | None:
        """The replies to these pickled calls, in one round trip. None unless all came back."""
        replies = self._ask(Batch(self.load, requests)).get("value")
        if type(replies) is not list or [bytes] * len(requests) != list(map(type, replies)):
            return None
        self._loaded = {}
        return replies

    def beside(self, routine: Callable[..., Any], *args: Any) -> Any:
        """What `routine(context, *args)` returns in the worker, or None. It may be a lie."""
        if "error" in self._ensure_loaded():
            return None
        return self._ask(Beside(routine, args)).get("value")

    def audit(self) -> None:
        try:
            self.channel.audit()
        except Halted as halted:
            self.halted = self.halted or halted

    def _ensure_loaded(self) -> Reply:
        if self._loaded is None:
            self._loaded = self._ask(self.load)
        return self._loaded

    def _ask(self, request: Request, pickled: bytes = b"", message: bytes | None = None) -> Reply:
        """After a hang or a crash nothing more is asked, so one loop costs one timeout."""
        reply, limits = _STOPPED, self.limits
        if self.halted and message is None:
            return reply
        try:
            if message is None:
                sent = pickled or pickle.dumps(request, pickle.HIGHEST_PROTOCOL)
                seconds = seconds_for(request, limits)
                message = self.channel.ask(sent, seconds, self.load.patience, self.run_step)
            reply = read_reply(message)
            kind = _checked(Raised, reply["error"]).type if "error" in reply else ""
            if kind == "TimeUp":
                raise timed_out(limits.cpu_seconds)
            if kind == "MemoryError":
                raise Halted("crashed", f"It needed more than {limits.memory_mb:g} MB of memory.")
            if self.channel.spent - self._spent_before > limits.function_seconds:
                raise timed_out(limits.function_seconds)
            self.replies[pickled] = message
            if isinstance(converted := reply.get("converted"), dict):
                self.converted |= {
                    s: str(converted[s]) for s in self.load.substitutes if s in converted
                }
        except Halted as halted:
            self.halted = halted
            return reply if "error" in reply else _STOPPED
        return reply


def _checked(record: Any, told: Any) -> Any:
    """A `record` with those fields from the worker that have the right type, cut to length."""
    fields = {
        name: told[name][:400] if type(default) is str else min(max(told[name], 0), 10**9)
        for name, default in record._field_defaults.items()
        if isinstance(told, dict) and type(told.get(name)) is type(default)
    }
    return record(**fields)


@functools.cache
def _driver_source(path: str) -> str:
    parts = Path(path).parts
    if ("autograder", "hidden") in zip(parts, parts[1:], strict=False):
        raise ValueError("a driver runs beside student code, so it belongs with the public graders")
    return Path(path).read_text(encoding="utf-8")
