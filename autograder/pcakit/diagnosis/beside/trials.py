"""Runs a version of the answer on the public examples, and says how close it comes."""

import copy
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pcakit import wire
from pcakit.compare import same
from pcakit.diagnosis.beside.counting import LARGEST, Endless, LineCounter
from pcakit.diagnosis.beside.program import Program
from pcakit.diagnosis.examples import fingerprint_of
from pcakit.diagnosis.trees import Version

_RESULT_BYTES = 2**18
_FEWEST_LINES = 4000  # that an edited version may run, however few the answer itself needs


class Level(IntEnum):
    RAISES = 0
    RETURNS = 1
    RIGHT_FORM = 2
    RIGHT = 3


@dataclass(frozen=True, eq=False)
class Case:
    number: int
    args: tuple[Any, ...]
    driver: Callable[..., Any] | None
    expected: Any
    is_plain: bool
    reveals: int | None = None  # the number of the known mistake that failing it shows


class Run(NamedTuple):
    level: Level
    seen: Any  # the fingerprint
    right: frozenset[str] = frozenset()  # its aspects that are right
    error: BaseException | None = None
    formed: int = 0  # how many of its aspects have the right shape

    @property
    def aspects(self) -> dict[Any, Any]:
        """The named parts of the fingerprint, as a plot's or an object's has them."""
        return self.seen if isinstance(self.seen, dict) else {}


class Trials:
    def __init__(
        self, program: Program, fingerprint: Callable[..., Any] | None, patience: int
    ) -> None:
        """`patience` is how many lines the answer as written may run in one call."""
        self.program, self.fingerprint, self.patience = program, fingerprint, patience
        self.counter = LineCounter(program.context.is_students)
        self.calls = 0
        self.arguments: list[Any] = []  # of the call under way
        self._allowance = _FEWEST_LINES
        self._runs: dict[tuple[Version, Case], Run] = {}

    def run(self, version: Version, case: Case) -> Run:
        if (version, case) not in self._runs:
            as_written = version is self.program.written
            self._runs[version, case] = self.run_afresh(version, case, as_written=as_written)
        return self._runs[version, case]

    def remember(self, version: Version, case: Case, run: Run) -> None:
        self._runs.setdefault((version, case), run)

    def is_right(self, version: Version, cases: list[Case]) -> bool:
        return all(self.run(version, case).level == Level.RIGHT for case in cases)

    def run_afresh(self, version: Version, case: Case, *, as_written: bool) -> Run:
        counter, before = self.counter, self.counter.lines
        counter.limit = before + (self.patience if as_written else self._allowance)
        counter.largest = math.inf if as_written else LARGEST
        self.calls += 1
        try:
            self.program.install(version)
            value = _plain(self._call(case))
        except (Exception, Endless, SystemExit) as error:
            return Run(Level.RAISES, f"raises {type(error).__name__}", error=error)
        if as_written:
            self._allowance = max(self._allowance, 2 * (counter.lines - before))
        return _judged(fingerprint_of(value, self.fingerprint, *case.args), case.expected)

    def _call(self, case: Case) -> Any:
        answer, counted = self.program.answer, self.counter.counted
        self.arguments = args = [copy.deepcopy(argument) for argument in case.args]
        if not case.driver:
            return counted(answer)(*args)
        if isinstance(answer, type):
            return counted(case.driver)(answer, *args)
        # Counting slows all Python down, so a driver's own work on a figure is left out.
        return case.driver(functools.wraps(answer)(counted(answer)), *args)


def _plain(value: Any) -> Any:
    """The value as a grader would receive it."""
    if type(value) is np.ndarray and value.dtype.kind == "f":
        return value
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return wire.decode(wire.encode(value, _RESULT_BYTES))


def _judged(seen: Any, expected: Any) -> Run:
    if isinstance(expected, dict) and isinstance(seen, dict):
        right = frozenset(key for key in expected if key in seen and same(seen[key], expected[key]))
        formed = sum(_has_form(seen[key], expected[key]) for key in expected if key in seen)
        is_right = len(right) == len(expected) == len(seen)
        return Run(Level.RIGHT if is_right else Level.RIGHT_FORM, seen, right, None, formed)
    if same(seen, expected):
        return Run(Level.RIGHT, seen)
    return Run(Level.RIGHT_FORM if _has_form(seen, expected) else Level.RETURNS, seen)


def _has_form(seen: Any, expected: Any) -> bool:
    try:
        return not isinstance(seen, str) and np.shape(seen) == np.shape(expected)
    except ValueError:  # parts of different shapes
        return False
