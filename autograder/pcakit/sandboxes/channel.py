"""The grader's end of a conversation with student code."""

import pickle
import time
from collections.abc import Callable
from typing import Any, Protocol

from pcakit import wire
from pcakit.execution.executor import CallExecutor
from pcakit.execution.protocol import Request, StandInResult, seconds_for
from pcakit.model.settings import Limits
from pcakit.sandboxes.launching import Sandbox, WorkerFault
from pcakit.sandboxes.watchdog import TICK, Halted, Watchdog, check_files

Reply = dict[str, Any]
StandIn = Callable[[Reply], StandInResult]

_STARTUP_SECONDS = 120
_MAX_STAND_IN_BYTES = 2**16  # the grader computes on this, so it must stay small
_ENDED = "It ended the Python interpreter, by exiting or by crashing it."
_GARBLED = "It disturbed the connection to the grader."


class Channel(Protocol):
    spent: float  # seconds that the watchdog has counted
    patience: int  # the multiple of the time limit that a call gets

    def ask(self, request: Request, stand_in: StandIn) -> Reply: ...

    def audit(self) -> None:
        """Raises `Halted` if the calls so far have gone past a limit."""

    def close(self) -> None: ...


class WorkerChannel:
    patience = 1

    def __init__(self, sandbox: Sandbox, limits: Limits, modules: list[str]) -> None:
        self.sandbox, self.limits = sandbox, limits
        self.link, self.pid, self.scratch = sandbox.start(modules)
        self.spent = 0.0
        self.received = bytearray()
        self.allowance = 4 * limits.result_mb * 2**20  # the grader keeps what it is sent
        self.link.settimeout(TICK)
        try:
            self._receive(Watchdog(self.pid, self.scratch, limits, _STARTUP_SECONDS))
        except Halted:
            self.close()
            raise WorkerFault("a worker could not be started under the limits") from None

    def ask(self, request: Request, stand_in: StandIn) -> Reply:
        watchdog = Watchdog(self.pid, self.scratch, self.limits, seconds_for(request, self.limits))
        try:
            self._send(request, watchdog)
            while True:
                message = self._receive(watchdog)
                reply = _decode(message)
                if "stand_in" not in reply:
                    return reply
                started = time.thread_time()
                too_large = StandInResult(None, "this is far more data than the check passed in")
                result = stand_in(reply) if len(message) <= _MAX_STAND_IN_BYTES else too_large
                self._send(result, watchdog)
                watchdog.spent += time.thread_time() - started
        finally:
            self.spent += watchdog.spent

    def audit(self) -> None:
        check_files(self.scratch, self.limits)

    def close(self) -> None:
        self.link.close()
        self.sandbox.stop()

    def _send(self, request: object, watchdog: Watchdog) -> None:
        unsent = memoryview(pickle.dumps(request, pickle.HIGHEST_PROTOCOL))
        while unsent:
            watchdog.check()
            try:
                unsent = unsent[self.link.send(unsent) :]
            except TimeoutError:
                continue
            except OSError:
                raise Halted("crashed", _ENDED) from None

    def _receive(self, watchdog: Watchdog) -> bytes:
        (size,) = wire.LENGTH.unpack(self._read(wire.LENGTH.size, watchdog))
        if size > self.limits.result_mb * 2**20:
            raise Halted("crashed", _GARBLED)
        self.allowance -= size
        if self.allowance < 0:
            raise Halted("crashed", "It sent back far more data than the checks call for.")
        return self._read(size, watchdog)

    def _read(self, size: int, watchdog: Watchdog) -> bytes:
        while len(self.received) < size:
            watchdog.check()
            try:
                chunk = self.link.recv(2**16)
            except TimeoutError:
                continue
            except OSError:
                chunk = b""
            if not chunk:
                raise Halted("crashed", _ENDED)
            self.received += chunk
        data = bytes(self.received[:size])
        del self.received[:size]
        return data


class LiveChannel:
    """The same conversation within one process, for code that its own author runs."""

    spent = 0.0

    def __init__(self, host: CallExecutor) -> None:
        self.host, self.patience = host, host.patience

    def ask(self, request: Request, stand_in: StandIn) -> Reply:
        return _decode(self.host.handle(pickle.loads(pickle.dumps(request))))

    def audit(self) -> None:
        pass

    def close(self) -> None:
        pass


def _decode(message: bytes) -> Reply:
    try:
        reply = wire.decode(message)
    except wire.WireError:
        raise Halted("crashed", _GARBLED) from None
    if not isinstance(reply, dict) or not reply.keys() & {"value", "error", "stand_in"}:
        raise Halted("crashed", _GARBLED)
    return reply
