"""A conversation with a worker process, under the watchdog's eye."""

import pickle
import socket
import time
from collections.abc import Callable

from pcakit import wire
from pcakit.execution.protocol import Halted, RunStep, StepResult, garbled, read_reply
from pcakit.model.errors import WorkerFault
from pcakit.model.settings import Limits
from pcakit.sandboxes.watchdog import TICK, Watchdog, check_files
from pcakit.sandboxes.worker import QUESTION

_STARTUP_SECONDS = 120
_MAX_QUESTION_BYTES = 2**16  # the grader computes on this, so it must stay small
_ENDED = "It ended the Python interpreter, by exiting or by crashing it."


class WorkerChannel:
    def __init__(
        self, link: socket.socket, pid: int, scratch: str, limits: Limits, stop: Callable[[], None]
    ) -> None:
        self.link, self.pid, self.scratch, self.limits, self.stop = link, pid, scratch, limits, stop
        self.spent = 0.0
        self.received = bytearray()
        self.allowance = 4 * limits.result_mb * 2**20  # the grader keeps what it is sent
        self.link.settimeout(TICK)
        try:
            self._receive(Watchdog(pid, scratch, limits, _STARTUP_SECONDS, 1))
        except Halted:
            self.close()
            raise WorkerFault("a worker could not be started under the limits") from None

    def ask(self, request: bytes, seconds: float, patience: float, run_step: RunStep) -> bytes:
        watchdog = Watchdog(self.pid, self.scratch, self.limits, seconds, patience)
        try:
            while True:
                self._send(request, watchdog)
                kind, message = self._receive(watchdog)
                if kind != QUESTION:
                    return message
                started = time.thread_time()
                result = StepResult(None, "this is far more data than the check passed in")
                if len(message) <= _MAX_QUESTION_BYTES:
                    result = run_step(read_reply(message))
                request = pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
                watchdog.spent += (time.thread_time() - started) / patience
        finally:
            self.spent += watchdog.spent

    def audit(self) -> None:
        check_files(self.scratch, self.limits)

    def close(self) -> None:
        self.link.close()
        self.stop()

    def _send(self, request: bytes, watchdog: Watchdog) -> None:
        unsent = memoryview(wire.LENGTH.pack(len(request)) + request)
        while unsent:
            watchdog.check()
            try:
                unsent = unsent[self.link.send(unsent) :]
            except TimeoutError:
                continue
            except OSError:
                raise Halted("crashed", _ENDED) from None

    def _receive(self, watchdog: Watchdog) -> tuple[bytes, bytes]:
        header = self._read(1 + wire.LENGTH.size, watchdog)
        (size,) = wire.LENGTH.unpack(header[1:])
        if size > self.limits.result_mb * 2**20:
            raise garbled()
        self.allowance -= size
        if self.allowance < 0:
            raise Halted("crashed", "It sent back far more data than the checks call for.")
        return header[:1], self._read(size, watchdog)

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
