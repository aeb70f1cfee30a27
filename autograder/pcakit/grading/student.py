"""The `student` fixture: one exercise of one submission, as a grader sees it."""

import functools
import marshal
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from pcakit.compare import Mismatch, same
from pcakit.diagnosis.examples import Recorded, RecordedExample
from pcakit.execution.protocol import Call, Driver, Inspect, Load, Request
from pcakit.model.settings import Limits
from pcakit.sandboxes.channel import Channel, Reply, StandIn
from pcakit.sandboxes.watchdog import Halted, timed_out

UNUSABLE = "an unusable result"


@dataclass(frozen=True)
class Raised:
    """An exception in student code, as the worker tells it."""

    type: str
    text: str
    filename: str
    line: int


@dataclass(frozen=True)
class Outcome:
    """One call."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    driver: Callable[..., Any] | None
    value: Any = None
    error: Raised | None = None
    printed: str = ""
    mutated: bool = False


class CallFailed(AssertionError):
    """The student's code raised, or was stopped."""


class Student:
    def __init__(
        self,
        channel: Channel,
        load: Load,
        limits: Limits,
        recorded: Recorded,
        stand_in: StandIn,
        reference: ModuleType | None,
    ) -> None:
        self.channel, self.load, self.limits = channel, load, limits
        self.recorded, self.stand_in, self.reference = recorded, stand_in, reference
        self.outcomes: list[Outcome] = []
        self.banned: str | None = None
        self.halted: Halted | None = None
        self.halted_at: Raised | None = None
        self._spent_before = channel.spent
        self._loaded: Reply | None = None
        self._examples: dict[int, Outcome] = {}

    # What graders use.

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name != self.load.name:
            raise AttributeError(f"a grader marked for {self.load.name} cannot call {name}")
        return lambda *args, **kwargs: self._value(self.call(args, kwargs))

    def run(self, driver: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Calls `driver(answer, ...)` beside the student's code, for a plot or a class."""
        return self._value(self.call(args, kwargs, driver))

    def check_examples(self) -> None:
        """Asserts that the answer is right on the recorded examples."""
        if not self.recorded.examples:
            raise LookupError(f"{self.load.name} has no recorded examples: run pcakit build")
        for example in self.recorded.examples:
            if example.role in ("plain", "edge") and not self.is_right_on(example):
                self.outcomes.append(self.try_example(example))  # the call that will be shown
                raise Mismatch("is not right for a small example", example.shown)

    # What the runner uses.

    def call(
        self,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        driver: Callable[..., Any] | None = None,
    ) -> Outcome:
        if self._loaded is None:
            self._loaded = self._ask(self.load)
        reply = self._loaded
        if "error" not in reply:
            shipped = driver and Driver(_compiled(driver.__code__.co_filename), driver.__name__)
            reply = self._ask(Call(args, kwargs, shipped))
        if reply.get("banned"):
            # Only our own words go into feedback, never the worker's.
            names = [name for name in self.load.banned if same(reply["banned"], name)]
            self.banned = names[0] if names else "a banned library"
        printed = reply.get("printed")
        outcome = Outcome(
            args,
            kwargs,
            driver,
            reply.get("value"),
            _raised(reply),
            printed[: int(self.limits.output_kb * 1000)] if isinstance(printed, str) else "",
            reply.get("mutated") is True,
        )
        self.outcomes.append(outcome)
        return outcome

    def try_example(self, example: RecordedExample) -> Outcome:
        if id(example) not in self._examples:
            self._examples[id(example)] = self.call(example.args, {}, example.driver)
        return self._examples[id(example)]

    def fingerprint(self, outcome: Outcome) -> Any:
        """What a call gave, with all that may differ between right answers taken out."""
        if outcome.error:
            return f"raises {outcome.error.type}"
        if outcome.value is None:
            return "returns None"
        if not self.recorded.fingerprint:
            return outcome.value
        try:
            return self.recorded.fingerprint(outcome.value, *outcome.args, **outcome.kwargs)
        except Exception:  # the value can be any plain data at all
            return UNUSABLE

    def has_result(self, outcome: Outcome) -> bool:
        return not outcome.error and self.fingerprint(outcome) is not UNUSABLE

    def is_right_on(self, example: RecordedExample) -> bool:
        return same(self.fingerprint(self.try_example(example)), example.expected)

    def facts(self) -> dict[str, list[Any]]:
        told = self._ask(Inspect()).get("value")
        kinds = {"numbers": (int, float), "variables": (str,), "unused": (str,)}
        return {
            key: [item for item in told[key] if type(item) in kind]
            if isinstance(told, dict) and isinstance(told.get(key), list)
            else []
            for key, kind in kinds.items()
        }

    def audit(self) -> None:
        try:
            self.channel.audit()
        except Halted as halted:
            self.halted = self.halted or halted

    def _ask(self, request: Request) -> Reply:
        """After a hang or a crash nothing more is asked, so one loop costs one timeout."""
        if not self.halted:
            try:
                reply = self.channel.ask(request, self.stand_in)
                self._check_limits(_raised(reply))
                return reply
            except Halted as halted:
                self.halted = halted
        return {"error": {"type": "Halted"}}

    def _check_limits(self, error: Raised | None) -> None:
        if error and error.type in ("TimeUp", "MemoryError"):
            self.halted_at = error
            if error.type == "TimeUp":
                raise timed_out(self.limits.cpu_seconds * self.channel.patience)
            raise Halted("crashed", f"It needed more than {self.limits.memory_mb:g} MB of memory.")
        if self.channel.spent - self._spent_before > self.limits.function_seconds:
            raise timed_out(self.limits.function_seconds)

    @staticmethod
    def _value(outcome: Outcome) -> Any:
        if outcome.error:
            raise CallFailed
        return outcome.value


def _raised(reply: Reply) -> Raised | None:
    if "error" not in reply:
        return None
    told = reply["error"] if isinstance(reply["error"], dict) else {}

    def field(name: str, default: Any) -> Any:
        return told[name] if type(told.get(name)) is type(default) else default

    return Raised(
        field("type", "Error")[:80],
        field("text", "")[:400],
        field("filename", ""),
        field("line", 0),
    )


@functools.cache
def _compiled(path: str) -> bytes:
    if Path(path).parts[-3:-2] == ("hidden",) or Path(path).parent.name == "hidden":
        raise ValueError("a driver runs beside student code, so it belongs with the public graders")
    return marshal.dumps(compile(Path(path).read_bytes(), "<driver>", "exec"))
