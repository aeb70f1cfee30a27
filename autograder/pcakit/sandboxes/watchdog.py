"""Holds a running call to its limits from outside, where student code cannot interfere."""

import sys
import time
from pathlib import Path
from typing import NamedTuple

from pcakit.execution.protocol import Halted, timed_out
from pcakit.model.errors import WorkerFault
from pcakit.model.settings import Limits
from pcakit.sandboxes.scratch import over_quota

TICK = 0.05  # seconds between looks; most calls are over before the first
_GRACE = 0.3  # lets the worker's own timer go first, since that one can name a line
_LONGEST_QUEUE = 1  # seconds; a process that computes nothing for longer is taken to be asleep
_CLOCK_TICKS = 100  # per second, in /proc


def check_files(scratch: str, limits: Limits) -> None:
    if over_quota(scratch, limits):
        allowed = f"{limits.files} files or {limits.files_mb:g} MB"
        raise Halted("crashed", f"It wrote more than the limit of {allowed}.")


class _Usage(NamedTuple):
    cpu: float
    asleep: bool | None  # None if the system does not say
    tasks: int


def _usage(pid: int) -> _Usage | None:
    if sys.platform != "linux":
        return _usage_without_proc(pid)
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    cpu = (int(fields[11]) + int(fields[12])) / _CLOCK_TICKS
    return _Usage(cpu, fields[0] in b"STZ", int(fields[17]) + _descendants(pid))


def _usage_without_proc(pid: int) -> _Usage | None:
    """Windows and macOS do not tell a sleeping process from one that waits for a core."""
    try:
        import psutil
    except ImportError:
        return None
    try:
        process = psutil.Process(pid)
        return _Usage(sum(process.cpu_times()[:2]), None, 0)
    except (psutil.Error, OSError):
        return None


def _seconds_queued(pid: int) -> float:
    """How long a process has been ready to run, with no core free for it."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return 0


def _descendants(pid: int) -> int:
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return sum(1 + _descendants(int(child)) for child in children)


class Watchdog:
    """Counts time spent computing or asleep, and never time spent waiting for a busy machine."""

    def __init__(
        self, pid: int, scratch: str, limits: Limits, seconds: float, patience: float
    ) -> None:
        """Computing may take `patience` times as long as `seconds` allows."""
        self.pid, self.scratch, self.limits = pid, scratch, limits
        self.seconds, self.patience = seconds, patience
        self.looked = time.monotonic()
        self.last: _Usage | None = None
        self.spent = self.elapsed = self.quiet = 0.0

    def check(self) -> None:
        now = time.monotonic()
        if now - self.looked < TICK:
            return
        usage = _usage(self.pid)
        passed = min(now - self.looked, 2 * TICK)
        computed = usage.cpu - self.last.cpu if usage and self.last else 0
        self.quiet = 0 if computed else self.quiet + passed
        if computed:
            self.spent += computed / self.patience
        elif not usage:  # there is only the clock to go by
            self.spent += passed / (2 * self.patience)
        elif usage.asleep is None:
            self.spent += passed / self.patience if self.quiet > _LONGEST_QUEUE else 0
        elif usage.asleep and self.last and self.last.asleep:
            self.spent += passed
        self.elapsed += min(now - self.looked, 1)  # a longer gap means that we were suspended
        self.last, self.looked = usage, now
        if self.spent > self.seconds + _GRACE:
            raise timed_out(min(self.seconds, self.limits.cpu_seconds))
        if self.elapsed > max(self.limits.wall_seconds, 2 * self.seconds * self.patience):
            if _seconds_queued(self.pid) > self.elapsed / 2:
                raise WorkerFault("the machine was too busy to time this work fairly; try again")
            raise timed_out(self.limits.wall_seconds)
        if usage and usage.tasks > self.limits.processes:
            allowed = f"{self.limits.processes} processes and threads"
            raise Halted("crashed", f"It started more than the limit of {allowed}.")
        check_files(self.scratch, self.limits)
