"""Keeps a call's printing, warnings and NumPy settings to itself, and stops it at its time."""

import contextlib
import functools
import io
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Container, Iterator
from types import FrameType
from typing import Any

import numpy as np

from pcakit.model.settings import Limits


class TimeUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def _time_up(*signal_details: object) -> None:
    raise TimeUp


class CallGuard:
    """Its timer stops a loop where we can still name the line. The watchdog stops the rest."""

    def __init__(self, limits: Limits, students: Container[int]) -> None:
        """`students` holds the ids of the namespaces of student code."""
        self.output, self.students = _Output(int(limits.output_kb * 1000)), students
        on_main_thread = threading.current_thread() is threading.main_thread()
        self.has_timer = hasattr(signal, "setitimer") and on_main_thread
        self.deadline = 0.0

    @property
    def printed(self) -> str:
        return self.output.kept

    def start_output(self) -> None:
        self.output.kept = ""
        sys.stdout = sys.stderr = self.output

    def set_timer(self, seconds: float) -> None:
        if self.has_timer:
            signal.setitimer(signal.ITIMER_PROF, seconds)
        else:  # Windows and browsers have no timer, so each line of student code reads the clock
            self.deadline = time.monotonic() + seconds
            sys.settrace(self._check_clock)

    @contextlib.contextmanager
    def timing(self, seconds: float) -> Iterator[None]:
        streams, tracer = (sys.stdout, sys.stderr), sys.gettrace()
        handler = signal.signal(signal.SIGPROF, _time_up) if self.has_timer else None
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate():
                self.start_output()
                self.set_timer(seconds)
                yield
        finally:
            if self.has_timer:
                self.set_timer(0)
                signal.signal(signal.SIGPROF, handler)
            else:
                sys.settrace(tracer)
            sys.stdout, sys.stderr = streams

    def _check_clock(self, frame: FrameType, event: str, arg: object) -> Any:
        if id(frame.f_globals) not in self.students:
            return None
        if time.monotonic() > self.deadline:
            raise TimeUp
        return self._check_clock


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
