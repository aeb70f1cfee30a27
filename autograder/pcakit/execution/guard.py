"""Keeps a call's printing, warnings and NumPy settings to itself, and stops it at its time."""

import functools
import io
import os
import signal
import sys
import threading
import warnings
from typing import Any

import numpy as np


class TimeUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def _time_up(*signal_details: object) -> None:
    raise TimeUp


class CallGuard:
    """Its timer stops a loop where we can still name the line. The watchdog stops the rest."""

    def __init__(self, output_room: int, *, shared_process: bool) -> None:
        """In a `shared_process`, such as a notebook's, the signal is only borrowed for a call."""
        self.output, self.borrows, self.seconds = _Output(output_room), shared_process, 0.0
        on_main_thread = threading.current_thread() is threading.main_thread()
        self.has_timer = hasattr(signal, "setitimer") and on_main_thread
        if self.has_timer and not self.borrows:
            signal.signal(signal.SIGPROF, _time_up)

    @property
    def printed(self) -> str:
        return self.output.kept

    def __enter__(self) -> None:
        self.streams, self.output.kept = (sys.stdout, sys.stderr), ""
        sys.stdout = sys.stderr = self.output
        self.settings = warnings.catch_warnings(action="ignore"), np.errstate()
        for setting in self.settings:
            setting.__enter__()
        if self.has_timer:
            self.handler = signal.signal(signal.SIGPROF, _time_up) if self.borrows else None
            signal.setitimer(signal.ITIMER_PROF, self.seconds)

    def __exit__(self, *exception: object) -> None:
        if self.has_timer:
            signal.setitimer(signal.ITIMER_PROF, 0)
            if self.borrows:
                signal.signal(signal.SIGPROF, self.handler)
        for setting in self.settings:
            setting.__exit__(None, None, None)
        sys.stdout, sys.stderr = self.streams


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
