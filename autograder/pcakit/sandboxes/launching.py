"""Starts and stops workers. It imports no NumPy, so a server can warm up while its grader does."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol

from pcakit.model.course import ENGINE, Course
from pcakit.model.settings import Limits
from pcakit.sandboxes.confinement import describe

_INHERITED = (
    "HOME",
    "LD_LIBRARY_PATH",
    "MPLCONFIGDIR",
    "PYTHONDONTWRITEBYTECODE",
    "TMPDIR",
    "XDG_CACHE_HOME",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "PYTHONHOME",
)
_SETTINGS = {
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",  # so that sets have the same order on every run
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",  # each further arena would reserve 64 MB of the memory limit
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
}
_BOOT = """\
import gc, sys
gc.disable()  # a collection only slows the imports; workers turn it on again
sys.path[:] = sys.argv[2:]
from pcakit.sandboxes.server import main
main(int(sys.argv[1]))
"""


class WorkerFault(Exception):
    """A worker could not be started. That is never a student's doing."""


class Started(NamedTuple):
    link: socket.socket
    pid: int
    scratch: str


class Sandbox(Protocol):
    confinement: str  # what its workers run under

    def start(self, modules: list[str]) -> Started:
        """A new worker that has imported `modules`, in place of the last one."""

    def stop(self) -> None: ...

    def close(self) -> None: ...


def open_sandbox(
    course: Course, *, confined: bool, private: Iterable[Path] = (), user: str | None = None
) -> Sandbox:
    limits = course.config.limits
    if sys.platform == "linux":
        return ForkServer(limits, confined, [ENGINE, course.root, course.state, *private], user)
    if confined:
        raise WorkerFault("confinement needs Linux")
    return SpawningSandbox(limits)


class ForkServer:
    def __init__(
        self, limits: Limits, confined: bool, private: list[Path], user: str | None
    ) -> None:
        self.confinement = describe(user) if confined else "none"
        self.settings = {
            "limits": vars(limits),
            "confined": confined,
            "user": user,
            "private": [str(path.resolve()) for path in private],
        }
        self._launch()

    def _launch(self) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # The current folder may hold submissions, so nothing is imported or read from it.
        libraries = [path for p in sys.path if (path := Path(p).resolve()) != Path.cwd()]
        with theirs:
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-c",
                    _BOOT,
                    str(theirs.fileno()),
                    *libraries,
                    ENGINE.parent,
                ],
                env={name: os.environ[name] for name in _INHERITED if name in os.environ}
                | _SETTINGS,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C must leave it alive to clean up
            )
        self.control.send(json.dumps(self.settings).encode())

    def share_core(self, core: int) -> None:
        """A grader and its worker take turns, which is quickest on one core's caches."""
        for pid in (os.getpid(), self.process.pid):
            os.sched_setaffinity(pid, {core})

    def start(self, modules: list[str]) -> Started:
        for _ in range(2):
            try:
                self.control.send(json.dumps(modules).encode())
                message, [descriptor], _, _ = socket.recv_fds(self.control, 2**16, 1)
                return Started(socket.socket(fileno=descriptor), *json.loads(message))
            except (OSError, ValueError):  # something killed it, such as an unconfined answer
                self.close()
                self._launch()
        raise WorkerFault("the fork server keeps stopping")

    def stop(self) -> None:
        with contextlib.suppress(OSError):  # if it has gone, so has its worker
            self.control.send(b"null")

    def close(self) -> None:
        if self.control.fileno() >= 0:
            self.control.shutdown(socket.SHUT_RDWR)  # a forked copy of ours may hold it open too
            self.control.close()
        self.process.wait()


class SpawningSandbox:
    """Starts each worker afresh: slower and never confined, but it needs no fork."""

    confinement = "none"

    def __init__(self, limits: Limits) -> None:
        import multiprocessing

        self.limits = limits
        self.context = multiprocessing.get_context("spawn")
        self.process: multiprocessing.process.BaseProcess | None = None
        self.scratch = tempfile.TemporaryDirectory(prefix="pcakit-", ignore_cleanup_errors=True)

    def start(self, modules: list[str]) -> Started:
        from pcakit.execution.worker import spawned_main

        self.stop()
        ours, theirs = socket.socketpair()
        with theirs:
            arguments = theirs, self.limits, self.scratch.name, modules
            self.process = self.context.Process(target=spawned_main, args=arguments, daemon=True)
            self.process.start()
        return Started(ours, self.process.pid or 0, self.scratch.name)

    def stop(self) -> None:
        from pcakit.sandboxes.scratch import empty

        if self.process:
            self.process.kill()
            self.process.join()
            self.process = None
            empty(self.scratch.name)

    def close(self) -> None:
        self.stop()
        self.scratch.cleanup()
