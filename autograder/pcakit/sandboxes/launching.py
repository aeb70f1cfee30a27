"""Starts and stops workers. It imports no NumPy, so a server can warm up while its grader does."""

import contextlib
import copy
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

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
sys.path[:] = sys.argv[1:]
from pcakit.sandboxes.{module} import main
main()
"""


class Sandbox(Protocol):
    confinement: str  # what its workers run under

    def connect(self, usual: Sequence[str], extra: Sequence[str]) -> "Channel":
        """A new worker, which has imported the modules that every answer needs and these extra."""

    def close(self) -> None: ...


def uses_fork_server(*, confined: bool) -> bool:
    """PCAKIT_WORKERS=spawn tries the other systems' route on Linux, but never for confined work."""
    return sys.platform == "linux" and (confined or os.environ.get("PCAKIT_WORKERS") != "spawn")


def python_arguments(module: str, course: Course) -> list[str]:
    """For a Python that runs one of our modules, and finds the course's public drivers."""
    # The current folder may hold submissions, so nothing is imported from it.
    ours = [path for p in sys.path if (path := Path(p).resolve()) != Path.cwd()]
    folders = [course.root / "autograder", *ours, ENGINE.parent]
    return ["-P", "-c", _BOOT.format(module=module), *map(str, folders)]


def open_sandbox(
    course: Course,
    *,
    confined: bool,
    private: Iterable[Path] = (),
    user: str | None = None,
    assignment: str | None = None,
) -> Sandbox:
    """A fork server that knows its `assignment` prepares that one's bans for all its workers."""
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
            "watched": course.config.bans_in(assignment) if assignment else [],
            "data": str(course.data),
            "private": [str(path.resolve()) for path in private],
        }
        self.arguments = python_arguments("server", course)
        self.servers = {False: self._launch()}  # by whether it holds extra libraries

    def split(self, count: int, modules: Sequence[str]) -> list[Self]:
        """This sandbox and its copies, for `count` graders. The modules are imported only once.

        It returns at once, and the servers get ready meanwhile.
        """
        server = self.servers[False]
        server.ask("prepare", modules)
        copies = [copy.copy(self) for _ in range(count - 1)]
        for other in copies:
            other.servers = {False: server.forked()}
        return [self, *copies]

    def connect(self, usual: Sequence[str], extra: Sequence[str]) -> "Channel":
        from pcakit.sandboxes.channel import WorkerChannel

        for _ in range(2):
            server = self.servers[bool(extra)] = self.servers.get(bool(extra)) or self._launch()
            try:
                server.ask("start a worker", [*usual, *extra])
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
        control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs:
            process = subprocess.Popen(
                [sys.executable, *self.arguments],
                env=inherited | SETTINGS,
                cwd="/",
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C must leave it alive to clean up
            )
        control.send(json.dumps(self.settings).encode())
        return _Server(control, process)


@dataclass
class _Server:
    control: socket.socket
    process: subprocess.Popen[bytes] | None = None  # unless another server forked it

    def ask(self, task: str, modules: Sequence[str] = (), descriptors: Sequence[int] = ()) -> None:
        # A grader and its worker take turns, which is quickest on the same core's caches.
        message = json.dumps([task, modules, list(os.sched_getaffinity(0))])
        socket.send_fds(self.control, [message.encode()], descriptors)

    def forked(self) -> "_Server":
        control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.ask("fork a server", descriptors=[theirs.fileno()])
        return _Server(control)

    def stop_worker(self) -> None:
        with contextlib.suppress(OSError):  # if the server has gone, so has its worker
            self.ask("stop the worker")

    def close(self) -> None:
        with self.control, contextlib.suppress(OSError):
            self.control.shutdown(socket.SHUT_WR)  # a forked copy of ours may hold it open too
            while self.control.recv(2**16):  # its end closes when it has cleaned up
                pass
        if self.process:
            self.process.wait()
