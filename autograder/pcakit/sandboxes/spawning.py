"""Starts each worker afresh: slower and never confined, but it needs no fork.

A worker is used once and has a folder of its own. The next one starts while it runs.
"""

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pcakit.model.course import Course
from pcakit.sandboxes import scratch
from pcakit.sandboxes.launching import SETTINGS, python_arguments

if TYPE_CHECKING:
    from pcakit.execution.protocol import Channel


class SpawningSandbox:
    confinement = "none"

    def __init__(self, course: Course) -> None:
        self.course = course
        self.arguments = python_arguments("spawned", course)
        self.working: _Worker | None = None
        self.next = _Worker(course, self.arguments, [])

    def connect(self, usual: Sequence[str], extra: Sequence[str]) -> "Channel":
        from pcakit.sandboxes.channel import WorkerChannel

        self._stop()
        if self.next.process.poll() is not None:  # something killed it while it waited
            self.next.stop()
            self.next = _Worker(self.course, self.arguments, usual)
        worker = self.working = self.next
        worker.tell([*usual, *extra])
        self.next = _Worker(self.course, self.arguments, usual)
        limits = self.course.config.limits
        return WorkerChannel(worker.link, worker.process.pid, worker.scratch, limits, self._stop)

    def close(self) -> None:
        self._stop()
        self.next.stop()

    def _stop(self) -> None:
        if self.working:
            self.working.stop()
        self.working = None


class _Worker:
    def __init__(self, course: Course, arguments: list[str], modules: Sequence[str]) -> None:
        self.scratch = scratch.make(course.data)
        self.link, theirs = socket.socketpair()
        program, environment = sys.executable, os.environ | SETTINGS
        options: dict[str, object] = {"pass_fds": [theirs.fileno()], "start_new_session": True}
        if sys.platform == "win32":
            # A virtual environment's python.exe only launches the real one, which we must hold.
            environment["__PYVENV_LAUNCHER__"], program = program, sys._base_executable
            options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}  # spared by Ctrl-C
        with theirs:
            self.process = subprocess.Popen(  # type: ignore[call-overload]
                [program, *arguments],
                env=environment,
                cwd=self.scratch,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **options,
            )
            link: object = theirs.fileno()
            if sys.platform == "win32":
                link = theirs.share(self.process.pid)
        self.tell((link, course.config.limits, self.scratch, list(modules)))

    def tell(self, message: object) -> None:
        with contextlib.suppress(OSError):  # the channel reports a worker that did not start
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def stop(self) -> None:
        if sys.platform != "win32" and self.process.returncode is None:
            with contextlib.suppress(OSError):  # with whatever it has started
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        self.link.close()
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        scratch.remove(self.scratch)
