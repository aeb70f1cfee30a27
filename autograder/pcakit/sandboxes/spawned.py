"""What a spawned worker runs. Each import here is paid for by every submission."""

import gc
import os
import pickle
import socket
import sys

from pcakit.execution.guard import CallGuard
from pcakit.execution.programs import import_libraries
from pcakit.sandboxes import scratch
from pcakit.sandboxes.worker import move_in, serve


def main() -> None:
    """Reads its settings and then, when it is needed, the libraries that this answer uses."""
    link, limits, folder, usual = pickle.load(sys.stdin.buffer)
    pid = os.getpid()
    try:
        if sys.platform == "win32":
            link = socket.fromshare(link)
        else:
            link = socket.socket(fileno=link)
        link.setblocking(True)
        import_libraries(["numpy.random", *usual])
        import_libraries(pickle.load(sys.stdin.buffer))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that `input()` does not wait
        programs = os.environ.get("PATH", "")
        move_in(folder)
        if sys.platform == "win32":  # where libraries find their compiled parts and their home
            os.environ.update(PATH=programs, USERPROFILE=folder)
        CallGuard.measures_memory = True
        gc.freeze()
        gc.enable()
        serve(link, limits)
    finally:  # the grader has gone, or it would have stopped us and done this itself
        if os.getpid() == pid:  # and not a copy that an answer forked
            os.chdir(sys.prefix)
            scratch.remove(folder)
        os._exit(0)
