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


def main(control_fd: int) -> None:
    control = socket.socket(fileno=control_fd)
    settings = json.loads(control.recv(2**20))
    limits = Limits(**settings["limits"])
    sys.path.insert(0, settings["graders"])  # for the public drivers
    import_libraries(["numpy.random", *settings["preload"]])
    scratch = scratch_folder.make(Path(settings["data"]), copy_data=bool(settings["user"]))
    worker, tried = 0, set[str]()
    try:
        confinement = None
        if settings["confined"]:
            confinement = Confinement(scratch, settings["private"], settings["user"])
        while message := control.recv(2**16):
            _stop(worker, scratch)
            worker, modules = 0, json.loads(message)
            if modules is None:
                continue
            if new := [module for module in modules if module not in tried]:
                import_libraries(new)
                reveal(settings["watched"])
                tried.update(new)
            if confinement:  # which means a class, so that this is paid back many times
                rehearse(limits)
            gc.freeze()  # a collection in the worker would copy every page that it looks at
            ours, theirs = socket.socketpair()
            worker = os.fork()
            if worker == 0:
                _become_worker(ours, limits, scratch, confinement)
            with ours, theirs:
                socket.send_fds(
                    control, [json.dumps([worker, scratch]).encode()], [theirs.fileno()]
                )
    except ConnectionError:
        pass  # the grader was killed
    finally:
        _stop(worker, scratch)
        scratch_folder.remove(scratch)
    os._exit(0)  # Python's own exit spends longer unloading the libraries than a check takes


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
