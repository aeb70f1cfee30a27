"""Calls answers and describes what happened. It runs in a worker, or in a learner's notebook."""

import contextlib
import functools
import marshal
import pickle
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from pcakit import wire
from pcakit.execution.bans import BanWatcher, Imports
from pcakit.execution.facts import facts_about, functions_of
from pcakit.execution.guard import CallGuard
from pcakit.execution.protocol import Call, Driver, Load, Request, seconds_for
from pcakit.model.settings import Limits


class CallExecutor:
    """Answers requests. A subclass says where the answers come from."""

    shared_process = False
    imports: Imports | None = None
    patience = 1  # a multiple of the time limit

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.shield = CallGuard(int(limits.output_kb * 1000), shared_process=self.shared_process)
        self.answer: Any = None
        self.students: set[int] = set()  # ids of the namespaces that hold student code
        self.drivers: dict[int, dict[str, Any]] = {}
        self.tripwire = BanWatcher((), (), (), ())
        self._driver_modules: dict[bytes, dict[str, Any]] = {}

    def find(self, request: Load) -> Any:
        raise NotImplementedError

    def explain(self, error: BaseException) -> BaseException:
        """The error to report in place of `error`."""
        return error

    def handle(self, request: Request) -> bytes:
        reply: dict[str, Any] = {}
        self.shield.seconds = seconds_for(request, self.limits) * self.patience
        try:
            with self.shield:
                if isinstance(request, Call):
                    return self._call(request, reply)
                if isinstance(request, Load):
                    self._load(request)
                    return self._encode({"value": "loaded"})
                return self._encode({"value": facts_about(self.answer)})
        except BaseException as error:
            if self.shared_process and isinstance(error, KeyboardInterrupt):
                raise
            reply["error"] = self._describe(self.explain(error))
        banned = self.tripwire.tripped if isinstance(request, Call) else None
        return self._encode(reply | {"printed": self.shield.printed, "banned": banned})

    def _load(self, request: Load) -> None:
        self.tripwire = BanWatcher(
            request.banned, request.allowed, self.students, self.drivers, self.imports
        )
        self.answer = self.find(request)
        if not callable(self.answer):
            kind = type(self.answer).__name__
            raise TypeError(f"the name {request.name} holds a {kind}, which cannot be called")

    def _call(self, call: Call, reply: dict[str, Any]) -> bytes:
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
        reply["printed"] = self.shield.printed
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


class LiveHost(CallExecutor):
    """Calls the functions that exist in this process."""

    shared_process = True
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
        return list(map(_snapshot, value))
    return pickle.dumps(value) if isinstance(value, dict) else None
