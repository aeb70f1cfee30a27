"""Starts and stops workers. It imports no NumPy, so a server can warm up while its grader does."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pcakit.model.course import ENGINE, Course
from pcakit.model.errors import WorkerFault
from pcakit.sandboxes.confinement import describe

if TYPE_CHECKING:
    from pcakit.execution.protocol import Channel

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
SETTINGS = {
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",  # so that sets have the same order on every run
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",  # each further arena would reserve 64 MB of the memory limit
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
}
_BOOT = """\
import gc, sys
gc.disable()  # a collection only slows the imports; workers turn it on again
sys.path[:] = sys.argv[2:]
from pcakit.sandboxes.server import main
main(int(sys.argv[1]))
"""


class Sandbox(Protocol):
    confinement: str  # what its workers run under

    def connect(self, usual: Sequence[str], extra: Sequence[str]) -> "Channel":
        """A new worker, which has imported the modules that every answer needs and these extra."""

    def close(self) -> None: ...


def uses_fork_server(*, confined: bool) -> bool:
    """PCAKIT_WORKERS=spawn tries the other systems' route on Linux, but never for confined work."""
    return sys.platform == "linux" and (confined or os.environ.get("PCAKIT_WORKERS") != "spawn")


def import_path() -> list[Path]:
    """A worker's. The current folder may hold submissions, so nothing is imported from it."""
    return [*(path for p in sys.path if (path := Path(p).resolve()) != Path.cwd()), ENGINE.parent]


def open_sandbox(
    course: Course,
    *,
    confined: bool,
    private: Iterable[Path] = (),
    user: str | None = None,
    assignment: str | None = None,
) -> Sandbox:
    """A fork server that knows its `assignment` gets ready for it while the graders load."""
    if uses_fork_server(confined=confined):
        hidden = [ENGINE, course.root, course.state, *private]
        return ForkingSandbox(course, confined, hidden, user, assignment)
    if confined:
        raise WorkerFault("confinement needs Linux")
    from pcakit.sandboxes.spawning import SpawningSandbox

    return SpawningSandbox(course)


class ForkingSandbox:
    """Large libraries make every fork slow, so answers that import one get a second server."""

    def __init__(
        self,
        course: Course,
        confined: bool,
        private: list[Path],
        user: str | None,
        assignment: str | None,
    ) -> None:
        self.course, self.confinement = course, describe(user) if confined else "none"
        self.settings = {
            "limits": vars(course.config.limits),
            "confined": confined,
            "user": user,
            "preload": course.assignment(assignment).preload if assignment else [],
            "watched": course.config.bans_in(assignment) if assignment else [],
            "graders": str(course.root / "autograder"),
            "data": str(course.data),
            "private": [str(path.resolve()) for path in private],
        }
        self.import_path = import_path()
        self.servers = {False: self._launch()}  # by whether it holds extra libraries

    def share_core(self, core: int) -> None:
        """A grader and its worker take turns, which is quickest on one core's caches."""
        for pid in (os.getpid(), self.servers[False].process.pid):
            os.sched_setaffinity(pid, {core})

    def connect(self, usual: Sequence[str], extra: Sequence[str]) -> "Channel":
        from pcakit.sandboxes.channel import WorkerChannel

        for _ in range(2):
            server = self.servers[bool(extra)] = self.servers.get(bool(extra)) or self._launch()
            try:
                server.control.send(json.dumps([*usual, *extra]).encode())
                message, [descriptor], _, _ = socket.recv_fds(server.control, 2**16, 1)
            except (OSError, ValueError):  # something killed it, such as an unconfined answer
                self.servers.pop(bool(extra)).close()
                continue
            pid, scratch = json.loads(message)
            link, limits = socket.socket(fileno=descriptor), self.course.config.limits
            return WorkerChannel(link, pid, scratch, limits, server.stop_worker)
        raise WorkerFault("the fork server keeps stopping")

    def close(self) -> None:
        while self.servers:
            self.servers.popitem()[1].close()

    def _launch(self) -> "_Server":
        return _Server(self.settings, self.import_path)


class _Server:
    def __init__(self, settings: object, import_path: list[Path]) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, str(theirs.fileno()), *import_path],
                env=inherited | SETTINGS,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C must leave it alive to clean up
            )
        self.control.send(json.dumps(settings).encode())

    def stop_worker(self) -> None:
        with contextlib.suppress(OSError):  # if the server has gone, so has its worker
            self.control.send(b"null")

    def close(self) -> None:
        self.control.shutdown(socket.SHUT_RDWR)  # a forked copy of ours may hold it open too
        self.control.close()
        self.process.wait()
