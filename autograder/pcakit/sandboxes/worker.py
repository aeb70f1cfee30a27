"""A worker process's life: it serves requests from its socket until the grader hangs up."""

import os
import pickle
import socket
import tempfile

from pcakit import wire
from pcakit.execution.programs import SourceExecutor
from pcakit.execution.protocol import Reply, StepResult
from pcakit.model.settings import Limits
from pcakit.sandboxes.scratch import link_data

# The first byte of each message from a worker.
REPLY, QUESTION = b"R", b"Q"


def serve(link: socket.socket, limits: Limits) -> None:
    incoming, pid = link.makefile("rb"), os.getpid()

    def send(kind: bytes, message: bytes) -> None:
        link.sendall(kind + wire.LENGTH.pack(len(message)) + message)

    def receive() -> bytes:
        length = incoming.read(wire.LENGTH.size)
        return length and incoming.read(*wire.LENGTH.unpack(length))

    def run_step(question: Reply) -> StepResult:
        send(QUESTION, executor.encode(question))
        return pickle.loads(receive())

    executor = SourceExecutor(limits, run_step, shared_process=False)
    send(REPLY, b"")
    while request := receive():
        reply = executor.handle(request)
        if os.getpid() != pid:  # an unconfined answer forked, and this is the copy
            return
        send(REPLY, reply)


def move_in(scratch: str) -> None:
    """Leaves a new worker with a folder to write in, and nothing of its parent's settings."""
    os.chdir(scratch)
    link_data(scratch)
    tempfile.tempdir = scratch
    kept = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=scratch, TMPDIR=scratch, MPLBACKEND="Agg")
