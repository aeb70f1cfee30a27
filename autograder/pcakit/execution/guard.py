"""Keeps a call's printing, warnings and NumPy settings to itself, and stops it at its limits."""

import bdb
import contextlib
import functools
import io
import os
import sys
import time
import warnings
from collections.abc import Container, Iterator
from sys import settrace  # a worker replaces `sys.settrace`, to keep it from student code
from types import FrameType
from typing import Any

import numpy as np

from pcakit.execution.timers import TICK, memory_gauge, timer_for_this_thread
from pcakit.model.settings import Limits


class TimeUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class CallGuard:
    """Its timer stops a loop where we can still name the line. The watchdog stops the rest."""

    measures_memory = False  # for a process whose memory the system does not limit

    def __init__(self, limits: Limits, students: Container[int]) -> None:
        """`students` holds the ids of the namespaces of student code."""
        self.limits, self.students = limits, students
        self.output = _Output(int(limits.output_kb * 1000))
        self.timer = timer_for_this_thread()
        self.clock = time.process_time if self.timer else time.monotonic
        self.started = self.seconds = 0.0
        self.gauge = memory_gauge() if self.measures_memory else None
        self.most_memory = 0.0  # in bytes, for the whole process
        self.caller: FrameType | None = None
        self.stopping: type[BaseException] | None = None  # what has been raised to stop the call

    @property
    def has_timer(self) -> bool:
        return self.timer is not None

    @property
    def printed(self) -> str:
        return self.output.kept

    def start_output(self) -> None:
        self.output.kept = ""
        sys.stdout = sys.stderr = self.output

    def start_counting(self) -> None:
        """Time and memory that are already spent are not held against the call."""
        self.started = self.clock()
        if self.gauge:
            self.most_memory = self.gauge() + self.limits.memory_mb * 2**20

    def set_timer(self, seconds: float) -> None:
        self.start_counting()
        self.seconds, self.stopping = seconds, None
        if self.timer:
            self.timer.set(TICK if self.gauge else seconds)
        else:  # a browser has no timer, so each line of student code reads the clock
            settrace(self._trace)

    @contextlib.contextmanager
    def timing(self, seconds: float) -> Iterator[None]:
        streams, tracer = (sys.stdout, sys.stderr), sys.gettrace()
        breakpoints = sys.breakpointhook, bdb.Bdb.set_trace
        self.caller = sys._getframe(2)
        if self.timer:
            self.timer.attach(self.on_tick)
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate():
                # Nobody could see or answer the prompt of a breakpoint that was left in.
                sys.breakpointhook = bdb.Bdb.set_trace = _do_nothing  # type: ignore[method-assign]
                self.start_output()
                self.set_timer(seconds)
                yield
        finally:
            if self.timer:
                self.timer.detach()
            if self.stopping or not self.timer:
                settrace(tracer)
            sys.breakpointhook, bdb.Bdb.set_trace = breakpoints  # type: ignore[method-assign]
            sys.stdout, sys.stderr = streams
            self.caller = None

    def on_tick(self, frame: FrameType | None) -> None:
        """Runs between two steps of whatever the call is doing, which is in `frame`."""
        if self.stopping:
            self._insist(frame)
            return
        if self.clock() - self.started >= self.seconds:
            self.stopping = TimeUp
        elif self.gauge and self.gauge() > self.most_memory:
            self.stopping = MemoryError
        if self.stopping:
            raise self.stopping

    def frames_of_call(self, frame: FrameType | None) -> Iterator[FrameType]:
        """From `frame` outwards. Beyond them lies the checker, and perhaps a notebook's cell."""
        while frame and frame is not self.caller:
            yield frame
            frame = frame.f_back

    def _insist(self, innermost: FrameType | None) -> None:
        """A bare `except:` swallowed the stop, so the next is raised again inside that clause."""
        own = [f for f in self.frames_of_call(innermost) if id(f.f_globals) in self.students]
        if self.stopping and own:
            settrace(_do_nothing)
            for frame in own:
                frame.f_trace = self._trace
            raise self.stopping

    def _trace(self, frame: FrameType, event: str, arg: object) -> Any:
        if id(frame.f_globals) not in self.students:
            return None
        if event == "line" and (self.stopping or self.clock() - self.started > self.seconds):
            raise self.stopping or TimeUp
        return self._trace


def _do_nothing(*args: object, **kwargs: object) -> None:
    pass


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
        if len(self.kept) >= self.room and sys.stdout is self:
            sys.stdout = sys.stderr = _nowhere()  # the rest need not pass through Python
        return len(text)

    def fileno(self) -> int:
        return _nowhere().fileno()


class _Discard(io.BytesIO):
    def write(self, data: Any) -> int:
        return len(data)

    def close(self) -> None:
        """The next call prints here too."""
