"""The fork server: a fresh Python that has imported the libraries, and nothing private.

It never holds a solution, a grader, the secret or any student's code, so neither does the memory
of a worker forked from it. It keeps one worker at a time, and ends when its grader does.
"""

import contextlib
import gc
import json
import os
import resource
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

from pcakit.execution.compiled import reveal
from pcakit.execution.programs import import_libraries
from pcakit.model.settings import Limits
from pcakit.sandboxes import scratch as scratch_folder
from pcakit.sandboxes.confinement import Confinement
from pcakit.sandboxes.lifetime import die_with_parent
from pcakit.sandboxes.rehearsal import rehearse
from pcakit.sandboxes.worker import move_in, serve

_OPEN_FILES = 64


def main() -> NoReturn:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that an answer's `input()` does not wait
    _Server(json.loads(control.recv(2**20))).serve(control)


class _Server:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings, self.limits = settings, Limits(**settings["limits"])
        self.tried: set[str] = set()  # so that a module that fails is not imported again
        import_libraries(["numpy.random"])

    def serve(self, control: socket.socket) -> NoReturn:
        settings, worker, confinement = self.settings, 0, None
        scratch = scratch_folder.make(Path(settings["data"]), copy_data=bool(settings["user"]))
        try:
            if settings["confined"]:
                confinement = Confinement(scratch, settings["private"], settings["user"])
            while (received := socket.recv_fds(control, 2**16, 1))[0]:
                task, modules, cores = json.loads(received[0])
                _stop(worker, scratch)
                worker = 0
                os.sched_setaffinity(0, cores)
                self._prepare(modules)
                if task == "fork a server":
                    with socket.socket(fileno=received[1][0]) as other:
                        if os.fork() == 0:
                            control.close()
                            self.serve(other)
                elif task == "start a worker":
                    ours, theirs = socket.socketpair()
                    if (worker := os.fork()) == 0:
                        _become_worker(ours, self.limits, scratch, confinement)
                    with ours, theirs:
                        reply = json.dumps([worker, scratch]).encode()
                        socket.send_fds(control, [reply], [theirs.fileno()])
        except ConnectionError:
            pass  # the grader was killed
        except Exception:
            traceback.print_exc()
        finally:
            try:
                _stop(worker, scratch)
                scratch_folder.remove(scratch)
                control.close()
                while True:
                    os.wait()  # for the servers that it forked; it raises when none is left
            finally:
                os._exit(0)  # Python's own exit takes longer than a check, to unload the libraries

    def _prepare(self, modules: list[str]) -> None:
        if new := [name for name in modules if name not in sys.modules and name not in self.tried]:
            import_libraries(new)
            reveal(self.settings["watched"])
            self.tried.update(new)
            if self.settings["confined"]:  # which means a class, so this is paid back many times
                rehearse(self.limits)
        gc.freeze()  # a collection in the worker would copy every page that it looks at


def _stop(worker: int, scratch: str) -> None:
    if worker:
        os.kill(worker, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
        scratch_folder.empty(scratch)


def _become_worker(
    link: socket.socket, limits: Limits, scratch: str, confinement: Confinement | None
) -> NoReturn:
    try:
        gc.set_threshold(5000)  # a worker is short-lived, so it need seldom look for garbage
        gc.enable()
        os.setsid()
        move_in(scratch)
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _limit(resource.RLIMIT_AS, in_use + limits.memory_mb * 2**20)
        _limit(resource.RLIMIT_FSIZE, limits.files_mb * 2**20)
        _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        _limit(resource.RLIMIT_CORE, 0)
        if confinement:
            confinement.drop_privileges()
        die_with_parent()  # after a change of user, which would cancel it
        if confinement:
            confinement.enter()
        os.dup2(1, 2)  # stdout is the null device
        os.closerange(3, link.fileno())
        os.closerange(link.fileno() + 1, _OPEN_FILES)
        serve(link, limits)
    finally:
        os._exit(1)


def _limit(kind: Any, most: float) -> None:
    ceiling = resource.getrlimit(kind)[1]
    most = int(most if ceiling == resource.RLIM_INFINITY else min(most, ceiling))
    resource.setrlimit(kind, (most, most))
