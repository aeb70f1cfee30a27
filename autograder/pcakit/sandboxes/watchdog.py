"""Holds a running call to its limits from outside, where student code cannot interfere."""

import time
from pathlib import Path
from typing import NamedTuple

from pcakit.model.results import ExerciseStatus
from pcakit.model.settings import Limits
from pcakit.sandboxes.scratch import over_quota

TICK = 0.05  # seconds between looks; most calls are over before the first
_GRACE = 0.3  # lets the worker's own timer go first, since that one can name a line
_CLOCK_TICKS = 100  # per second, in /proc


class Halted(Exception):
    """The worker is beyond use. The message is ours, never the student's."""

    def __init__(self, status: ExerciseStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def timed_out(seconds: float) -> Halted:
    return Halted("timeout", f"It was still running after {seconds:g} s, and was stopped.")


def check_files(scratch: str, limits: Limits) -> None:
    if over_quota(scratch, limits):
        allowed = f"{limits.files} files or {limits.files_mb:g} MB"
        raise Halted("crashed", f"It wrote more than the limit of {allowed}.")


class _Usage(NamedTuple):
    cpu: float
    asleep: bool
    tasks: int


def _usage(pid: int) -> _Usage | None:
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None  # not Linux: the worker's own timer and the wall clock remain
    cpu = (int(fields[11]) + int(fields[12])) / _CLOCK_TICKS
    return _Usage(cpu, fields[0] in b"STZ", int(fields[17]) + _descendants(pid))


def _descendants(pid: int) -> int:
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return sum(1 + _descendants(int(child)) for child in children)


class Watchdog:
    """Counts time spent computing or asleep, and never time spent waiting for a busy machine."""

    def __init__(self, pid: int, scratch: str, limits: Limits, seconds: float) -> None:
        self.pid, self.scratch, self.limits, self.seconds = pid, scratch, limits, seconds
        self.looked = time.monotonic()
        self.last: _Usage | None = None
        self.spent = self.elapsed = 0.0

    def check(self) -> None:
        now = time.monotonic()
        if now - self.looked < TICK:
            return
        usage = _usage(self.pid)
        if usage and self.last:
            computed = usage.cpu - self.last.cpu
            idle = usage.asleep and self.last.asleep and not computed
            self.spent += min(now - self.looked, 2 * TICK) if idle else computed
        self.elapsed += min(now - self.looked, 1)  # a longer gap means that we were suspended
        self.last, self.looked = usage, now
        if self.spent > self.seconds + _GRACE:
            raise timed_out(self.seconds)
        if self.elapsed > max(self.limits.wall_seconds, self.seconds):
            raise timed_out(self.limits.wall_seconds)
        if usage and usage.tasks > self.limits.processes:
            allowed = f"{self.limits.processes} processes and threads"
            raise Halted("crashed", f"It started more than the limit of {allowed}.")
        check_files(self.scratch, self.limits)
