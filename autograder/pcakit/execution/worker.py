"""A worker's life: build each answer in a namespace of its own, and serve calls."""

import contextlib
import importlib
import marshal
import os
import pickle
import random
import socket
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np

from pcakit import wire
from pcakit.compare import as_array
from pcakit.execution.bans import Imports
from pcakit.execution.compiled import reveal
from pcakit.execution.executor import CallExecutor
from pcakit.execution.guard import TimeUp
from pcakit.execution.protocol import Load
from pcakit.model.settings import Limits

# Imported ahead of the answers that need them, off their clock. Only these are ever imported
# at a submission's request.
LIBRARIES = {
    "pandas": ["pandas"],
    "scipy": ["scipy.linalg", "scipy.sparse.linalg"],
    "sklearn": ["sklearn.datasets", "sklearn.decomposition", "sklearn.pipeline"],
    "matplotlib": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
}


def import_libraries(modules: Iterable[str]) -> None:
    for module in modules:
        with contextlib.suppress(Exception):  # the answer that needs it will say so
            importlib.import_module(module)


class WorkerHost(CallExecutor):
    def __init__(self, limits: Limits, link: socket.socket) -> None:
        super().__init__(limits)
        self.link, self.imports = link, Imports()
        self.incoming = link.makefile("rb")
        self.request: Load
        self.namespaces: dict[object, dict[str, Any]] = {}
        self.setup_errors: dict[str, BaseException] = {}  # by the names on the failed line

    def serve(self) -> None:
        pid = os.getpid()
        # A lesson's first cell imports this, so an answer may use it. The real module is private.
        sys.modules["pcakit.notebook"] = SimpleNamespace(as_array=as_array)  # type: ignore[assignment]
        self.send(self._encode({"value": "ready"}))
        with contextlib.suppress(EOFError):
            while True:
                reply = self.handle(pickle.load(self.incoming))
                if os.getpid() != pid:  # an unconfined answer forked, and this is the copy
                    return
                self.send(reply)

    def send(self, message: bytes) -> None:
        self.link.sendall(wire.LENGTH.pack(len(message)) + message)

    def find(self, request: Load) -> Any:
        self.request = request
        import_libraries(request.imports)
        reveal(request.watched)
        _make_importable(request.modules)
        for name in request.programs.keys() - request.stand_ins:
            self._namespace(name)
        # An answer that starts from random numbers gets the same ones on every run.
        random.seed(0)
        if "numpy.random" in sys.modules:
            np.random.seed(0)
            np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
        return self._answer(request.name)

    def explain(self, error: BaseException) -> BaseException:
        # A name is missing because the line that should have set it failed.
        if isinstance(error, NameError):
            return self.setup_errors.get(error.name or "", error)
        return error

    def _answer(self, name: str) -> Any:
        namespace = self._namespace(name)
        if name not in namespace:
            raise NameError(f"name {name!r} is not defined", name=name)
        return namespace[name]

    def _namespace(self, name: str) -> dict[str, Any]:
        programs, stand_ins = self.request.programs, self.request.stand_ins
        key = name, programs[name], stand_ins
        if key not in self.namespaces:
            namespace = self.namespaces[key] = {"__name__": "__main__", "display": print}
            namespace |= {other: self._link(other) for other in programs if other != name}
            replaced = {step: namespace[step] for step in stand_ins if step != name}
            self.students.add(id(namespace))
            statements = [marshal.loads(statement) for statement in programs[name]]
            # A notebook may have been run out of order, so what lacks a name gets a second turn.
            for _ in range(2):
                statements = [s for s in statements if self._lacks_name(s, namespace, replaced)]
        return self.namespaces[key]

    def _lacks_name(
        self, statement: CodeType, namespace: dict[str, Any], replaced: dict[str, Any]
    ) -> bool:
        """Runs a statement. An error is only noted, as the answer may not need what it sets."""
        try:
            exec(statement, namespace)
        except TimeUp:
            raise
        except BaseException as error:
            self.setup_errors = dict.fromkeys(statement.co_names, error) | self.setup_errors
            return isinstance(error, NameError)
        finally:
            namespace |= replaced
        return False

    def _link(self, name: str) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            if name not in self.request.stand_ins:
                return self._answer(name)(*args, **kwargs)
            self.send(self._encode({"stand_in": name, "args": args, "kwargs": kwargs}))
            result = pickle.load(self.incoming)
            if result.error:
                raise ValueError(result.error)
            return result.value

        call.__name__ = call.__qualname__ = name
        return call


def _make_importable(modules: tuple[tuple[str, bytes], ...]) -> None:
    if not modules:
        return
    folder = Path(tempfile.gettempdir(), "modules")
    for name, source in modules:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(source)
    sys.path.append(str(folder))  # last, so that a stray `numpy.py` hides no library


def move_in(scratch: str) -> None:
    """Leaves a new worker with a folder to write in, and nothing of its parent's settings."""
    os.chdir(scratch)
    tempfile.tempdir = scratch
    kept = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=scratch, TMPDIR=scratch, MPLBACKEND="Agg")


def spawned_main(link: socket.socket, limits: Limits, scratch: str, modules: list[str]) -> None:
    """The start of a worker where there is no fork server."""
    os.environ["MPLBACKEND"] = "Agg"
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        for stream in range(3):
            os.dup2(nowhere.fileno(), stream)
    import_libraries(["numpy.random", *modules])
    move_in(scratch)
    WorkerHost(limits, link).serve()
