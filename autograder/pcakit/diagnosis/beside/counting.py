"""Stops edited code by a count of its lines. A clock differs between machines, or is missing."""

import math
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from pcakit.diagnosis.beside.program import NUMPY
from pcakit.execution.bans import real_settrace  # a worker disarms `sys.settrace`

LARGEST = 2000  # entries in one variable of a loop; the examples are far smaller


class Endless(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class LineCounter:
    def __init__(self, is_students: Callable[[FrameType], bool]) -> None:
        self.is_students = is_students
        self.lines = self.limit = 0
        self.largest: float = LARGEST
        self.on_line: Callable[[FrameType], None] | None = None
        self._known: dict[str, bool] = {}
        self._previous = 0

    def counted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            debugger = sys.gettrace()
            real_settrace(self._enter)
            try:
                return function(*args, **kwargs)
            finally:
                real_settrace(debugger)

        return call

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        filename = frame.f_code.co_filename
        if frame.f_code.co_name == "svd" and self.largest < math.inf:
            # LAPACK can spin on infinity, where no count and no signal reaches it.
            arrays = (value for value in frame.f_locals.values() if isinstance(value, np.ndarray))
            if not all(np.isfinite(array).all() for array in arrays):
                raise Endless
        if filename not in self._known:
            self._known[filename] = NUMPY in frame.f_globals or self.is_students(frame)
        return self._step if self._known[filename] else None

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.on_line:
            self.on_line(frame)
        if event == "line":
            self.lines += 1
            is_next_round, self._previous = frame.f_lineno <= self._previous, frame.f_lineno
            if self.lines > self.limit or (is_next_round and self._has_swollen(frame)):
                raise Endless
        return self._step

    def _has_swollen(self, frame: FrameType) -> bool:
        """A value that doubles in each round would fill the memory within the count."""
        for value in frame.f_locals.values():
            kind = type(value)
            if kind is np.ndarray:
                if value.size > self.largest:
                    return True
            elif kind is int:
                if value.bit_length() > self.largest:
                    return True
            elif kind in (list, tuple, str) and len(value) > 10 * self.largest:
                return True
            elif kind is list and value and value[-1] is value:
                return True  # NumPy would unfold it without end
        return False
