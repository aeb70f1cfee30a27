"""Timers that interrupt running Python code, and a measure of this process's memory."""

import _thread
import functools
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

TICK = 0.02  # seconds between interruptions, after the first

OnTick = Callable[[FrameType | None], None]


class Timer:
    """Calls a function on the main thread, on a signal that the system sends as we compute."""

    signal_name = "SIGPROF"

    def attach(self, on_tick: OnTick) -> None:
        self.number = getattr(signal, self.signal_name)
        self.outer = signal.signal(self.number, lambda _, frame: on_tick(frame))

    def set(self, first: float) -> None:
        """It ticks after `first` seconds, and from then on. Zero stops it."""
        signal.setitimer(signal.ITIMER_PROF, first, TICK if first else 0)

    def detach(self) -> None:
        self.set(0)
        signal.signal(self.number, self.outer)


class ThreadTimer(Timer):
    """Windows has no such signal, so a thread imitates one that nothing there ever sends."""

    signal_name = "SIGTERM"

    def __init__(self) -> None:
        self.running, self.sending = threading.Event(), threading.Lock()
        threading.Thread(target=self._tick, name="pcakit timer", daemon=True).start()

    def set(self, first: float) -> None:
        with self.sending:  # so that none is sent after the handler has gone
            if first:
                self.running.set()
            else:
                self.running.clear()

    def _tick(self) -> None:
        while self.running.wait():
            time.sleep(TICK)
            with self.sending:
                if self.running.is_set():
                    _thread.interrupt_main(self.number)


_thread_timer = functools.cache(ThreadTimer)


def timer_for_this_thread() -> Timer | None:
    """Only the main thread can be interrupted, and in a browser none can."""
    if threading.current_thread() is not threading.main_thread():
        return None
    if hasattr(signal, "setitimer"):
        return Timer()
    return _thread_timer() if sys.platform == "win32" else None


def memory_gauge() -> Callable[[], int] | None:
    """Reads this process's memory in bytes. Get it ahead of time, as a tick must import nothing."""
    try:
        import psutil
    except ImportError:
        return None
    process = psutil.Process()
    return lambda: process.memory_info().rss
