"""Starts each worker afresh: slower and never confined, but it needs no fork."""

import multiprocessing
import os
import socket
from collections.abc import Sequence

from pcakit.execution.programs import import_libraries
from pcakit.model.course import Course
from pcakit.model.settings import Limits
from pcakit.sandboxes import scratch
from pcakit.sandboxes.channel import WorkerChannel
from pcakit.sandboxes.worker import move_in, serve


class SpawningSandbox:
    confinement = "none"

    def __init__(self, course: Course) -> None:
        self.limits, self.scratch = course.config.limits, scratch.make(course.data)
        self.process: multiprocessing.process.BaseProcess | None = None

    def connect(self, usual: Sequence[str], extra: Sequence[str]) -> WorkerChannel:
        self._stop()
        ours, theirs = socket.socketpair()
        with theirs:
            arguments = theirs, self.limits, self.scratch, [*usual, *extra]
            context = multiprocessing.get_context("spawn")
            self.process = context.Process(target=_work, args=arguments, daemon=True)
            self.process.start()
        return WorkerChannel(ours, self.process.pid or 0, self.scratch, self.limits, self._stop)

    def close(self) -> None:
        self._stop()
        scratch.remove(self.scratch)

    def _stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.join()
            self.process = None
            scratch.empty(self.scratch)


def _work(link: socket.socket, limits: Limits, folder: str, modules: list[str]) -> None:
    os.environ["MPLBACKEND"] = "Agg"
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        for stream in range(3):
            os.dup2(nowhere.fileno(), stream)
    import_libraries(modules)
    move_in(folder)
    serve(link, limits)
