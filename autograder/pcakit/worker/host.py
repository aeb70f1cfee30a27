"""Calls answers and describes what happened. It runs in a worker, or in a learner's notebook."""

import contextlib
import functools
import io
import marshal
import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pcakit import wire
from pcakit.config import Limits
from pcakit.worker.facts import facts_about, functions_of
from pcakit.worker.protocol import LOAD_ALLOWANCE, Call, Driver, Load, Request
from pcakit.worker.tripwire import Tripwire


class TimeUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Host:
    """Answers requests. A subclass says where the answers come from."""

    passes_through: tuple[type[BaseException], ...] = ()
    patience = 1  # a multiple of the time limit

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.answer: Any = None
        self.students: set[int] = set()  # ids of the namespaces that hold student code
        self.drivers: dict[int, dict[str, Any]] = {}
        self.tripwire = Tripwire((), (), (), ())
        self._driver_modules: dict[bytes, dict[str, Any]] = {}

    def find(self, request: Load) -> Any:
        raise NotImplementedError

    def explain(self, error: BaseException) -> BaseException:
        """The error to report in place of `error`."""
        return error

    def handle(self, request: Request) -> bytes:
        reply: dict[str, Any] = {}
        output = _Output(int(self.limits.output_kb * 1000))
        seconds = self.limits.cpu_seconds * self.patience
        if isinstance(request, Load):
            seconds *= LOAD_ALLOWANCE
        try:
            with _shielded(output), _time_limit(seconds):
                if isinstance(request, Call):
                    return self._call(request, reply, output)
                if isinstance(request, Load):
                    self._load(request)
                    return self._encode({"value": "loaded"})
                return self._encode({"value": facts_about(self.answer)})
        except self.passes_through:
            raise
        except BaseException as error:
            reply["error"] = self._describe(self.explain(error))
        banned = self.tripwire.tripped if isinstance(request, Call) else None
        return self._encode(reply | {"printed": output.kept, "banned": banned})

    def _load(self, request: Load) -> None:
        self.tripwire = Tripwire(request.banned, request.allowed, self.students, self.drivers)
        self.answer = self.find(request)
        if not callable(self.answer):
            kind = type(self.answer).__name__
            raise TypeError(f"the name {request.name} holds a {kind}, which cannot be called")

    def _call(self, call: Call, reply: dict[str, Any], output: "_Output") -> bytes:
        arguments = (*call.args, *call.kwargs.values())
        before = _snapshot(arguments)
        function = self.answer
        if call.driver:
            function = functools.partial(self._driver(call.driver), self.answer)
        with self.tripwire:
            try:
                # Encoded under the tripwire, as a lazy value does its work only then.
                message = self._encode({"value": function(*call.args, **call.kwargs)})
            finally:
                reply["mutated"] = _snapshot(arguments) != before
        reply["banned"] = self.tripwire.tripped or self.tripwire.inherited(self.answer)
        reply["printed"] = output.kept
        return self._encode(wire.decode(message) | reply) if any(reply.values()) else message

    def _driver(self, driver: Driver) -> Callable[..., Any]:
        if driver.module not in self._driver_modules:
            namespace: dict[str, Any] = {"__name__": "driver"}
            exec(marshal.loads(driver.module), namespace)
            self._driver_modules[driver.module] = self.drivers[id(namespace)] = namespace
        return self._driver_modules[driver.module][driver.name]

    def _encode(self, value: object) -> bytes:
        return wire.encode(value, int(self.limits.result_mb * 2**20))

    def _describe(self, error: BaseException) -> dict[str, Any]:
        frames = traceback.walk_tb(error.__traceback__)
        own = [(f.f_code.co_filename, n) for f, n in frames if id(f.f_globals) in self.students]
        filename, line = own[-1] if own else ("", 0)
        kind, text = type(error).__name__, ""
        with contextlib.suppress(Exception):
            text = str(error)[:1000]
        kind = "MemoryError" if isinstance(error, MemoryError) else kind
        return {"type": kind, "text": text, "filename": filename, "line": line}


class LiveHost(Host):
    """Calls the functions that exist in this process."""

    passes_through = (KeyboardInterrupt,)
    patience = 5  # the first call may import a library, and the learner can interrupt

    def __init__(self, limits: Limits, namespace: dict[str, Any]) -> None:
        super().__init__(limits)
        self.namespace = namespace

    def find(self, request: Load) -> Any:
        answer = self.namespace[request.name]
        self.students.add(id(self.namespace))
        self.students.update(
            id(function.__globals__)
            for function in functions_of(answer)
            if function.__globals__.get("__name__") == self.namespace.get("__name__")
        )
        return answer


def _snapshot(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, list | tuple):
        return [_snapshot(item) for item in value]
    return pickle.dumps(value) if isinstance(value, dict) else None


@functools.cache
def _nowhere() -> io.TextIOBase:
    return open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: PTH123


class _Output(io.TextIOWrapper):
    """Keeps the start of what is printed."""

    def __init__(self, room: int) -> None:
        super().__init__(_Discard(), encoding="utf-8")
        self.room, self.kept = room, ""

    def write(self, text: str) -> int:
        self.kept += text[: self.room - len(self.kept)]
        if len(self.kept) >= self.room:  # from here on, printing need not pass through Python
            sys.stdout = sys.stderr = _nowhere()
        return len(text)

    def fileno(self) -> int:
        return _nowhere().fileno()


class _Discard(io.BytesIO):
    def write(self, data: Any) -> int:
        return len(data)


@contextlib.contextmanager
def _shielded(output: _Output) -> Iterator[None]:
    """Keeps a call's printing, warnings and NumPy settings to itself."""
    streams = sys.stdout, sys.stderr
    sys.stdout = sys.stderr = output
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate():
            yield
    finally:
        sys.stdout, sys.stderr = streams


def _time_up(*signal_details: object) -> None:
    raise TimeUp


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Stops a loop where we can still name its line. The grader's watchdog stops the rest."""
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return
    handler = signal.signal(signal.SIGPROF, _time_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
