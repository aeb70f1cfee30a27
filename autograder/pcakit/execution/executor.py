"""Calls answers and describes what happened. It runs in a worker, or in a learner's notebook."""

import ast
import contextlib
import functools
import inspect
import linecache
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pcakit import wire
from pcakit.compare import Mismatch, as_array
from pcakit.execution.bans import BanWatcher, ImportWatcher
from pcakit.execution.guard import CallGuard
from pcakit.execution.protocol import Batch, Call, Driver, Load, Reply, Request, seconds_for
from pcakit.model.settings import Limits
from pcakit.reading.exports import top_level


class CallExecutor:
    """Answers requests. A subclass says where the answers come from."""

    def __init__(self, limits: Limits, *, shared_process: bool) -> None:
        self.limits, self.shared_process = limits, shared_process
        self.students: set[int] = set()  # ids of the namespaces that hold student code
        self.drivers: set[int] = set()  # and of those that hold drivers
        self.guard = CallGuard(limits, self.students)
        self.imports = ImportWatcher() if self.guard.has_timer and not shared_process else None
        self.load = Load("")
        self.answer: Any = None
        self.converted: dict[str, str] = {}

    # What a diagnosis that runs beside the answer uses.

    @property
    def steps(self) -> list[str]:
        """The other exercises that the answer calls."""
        return [name for name in self.load.programs if name != self.load.name]

    def is_students(self, code: FrameType | Callable[..., Any]) -> bool:
        namespace = getattr(code, "f_globals", None) or getattr(code, "__globals__", None)
        return id(namespace) in self.students

    def source(self, filename: str) -> str:
        return self.load.sources.get(filename) or "".join(linecache.getlines(filename))

    def tree(self, filename: str) -> ast.Module:
        nodes = (statement.node for statement in top_level(self.source(filename)))
        return ast.Module([node for node in nodes if isinstance(node, ast.stmt)], [])

    # What a subclass fills in.

    def find(self, load: Load) -> Any:
        raise NotImplementedError

    def explain(self, error: BaseException) -> BaseException:
        """The error to report in place of `error`."""
        return error

    def calling(self) -> contextlib.AbstractContextManager[None]:
        """Surrounds each request to the loaded answer."""
        return contextlib.nullcontext()

    def close(self) -> None:
        """Undoes what it did to a process that goes on."""

    def handle(self, pickled: bytes) -> bytes:
        request: Request = pickle.loads(pickled)
        load = request.load if isinstance(request, Batch) else request
        self.load = load if isinstance(load, Load) else self.load
        remarks: Reply = {}
        try:
            with self.guard.timing(seconds_for(request, self.limits) * self.load.patience):
                if isinstance(load, Load):
                    self._load(load)
                with self.calling():
                    if isinstance(request, Call):
                        return self._call(request, remarks)
                    if isinstance(request, Batch):
                        calls = map(pickle.loads, request.calls)
                        return self.encode({"value": [self._call(call, {}) for call in calls]})
                    if isinstance(request, Load):
                        return self.encode({"value": "loaded"})
                    return self.encode({"value": request.routine(self, *request.args)})
        except BaseException as error:
            if self.is_interrupt(error):
                raise
            remarks |= {"error": self._describe(self.explain(error)), "printed": self.guard.printed}
            with contextlib.suppress(Exception):
                return self.encode(remarks | {"value": vars(error)["partial_result"]})
            return self.encode(remarks)

    def is_interrupt(self, error: BaseException) -> bool:
        """Whether the learner stopped their own check."""
        return self.shared_process and isinstance(error, KeyboardInterrupt)

    def encode(self, value: object) -> bytes:
        return wire.encode(value, int(self.limits.result_mb * 2**20))

    def as_arrays(self, name: str, step: Callable[..., Any]) -> Callable[..., Any]:
        """`step`, with any list or table of numbers in its result made a plain array."""

        def convert(value: Any) -> Any:
            if np.isscalar(value) or (type(value) is np.ndarray and value.dtype.kind != "c"):
                return value
            try:
                plain = wire.decode(self.encode(value))
                array = as_array(plain, 1 if np.ndim(value) == 1 else None)
            except (Mismatch, ValueError):
                return tuple(map(convert, value)) if isinstance(value, list | tuple) else value
            self.converted[name] = type(value).__name__
            return array

        return lambda *args, **kwargs: convert(step(*args, **kwargs))

    def _load(self, load: Load) -> None:
        self.converted = {}
        if self.imports:
            self.imports.note_loaded(load.watched)
        self.bans = BanWatcher(load.banned, load.allowed, self.students, self.drivers, self.imports)
        self.answer = self.find(load)
        if not callable(self.answer):
            kind = type(self.answer).__name__
            raise NotCallable(f"the name {load.name} holds a {kind}, which cannot be called")

    def _call(self, call: Call, remarks: Reply) -> bytes:
        """`remarks` is filled in even if the call raises."""
        before = _snapshot([call.args, call.kwargs])
        function = self.answer
        if call.driver:
            function = functools.partial(self._driver(call.driver), self.answer)
        self.guard.start_output()
        try:
            # Encoded while bans are watched, as a lazy value does its work only then.
            with self.bans:
                message = self.encode({"value": function(*call.args, **call.kwargs)})
        finally:
            banned = self.bans.tripped or self.bans.inherited(self.answer)
            seen = {
                "mutated": _snapshot([call.args, call.kwargs]) != before,
                "banned": banned,
                "printed": self.guard.printed,
                "converted": self.converted,
            }
            remarks |= {key: value for key, value in seen.items() if value}
        return self.encode(wire.decode(message) | remarks) if remarks else message

    def _driver(self, driver: Driver) -> Callable[..., Any]:
        if driver.module not in sys.modules:
            module = ModuleType(driver.module)
            exec(compile(driver.source, "<driver>", "exec"), vars(module))
            sys.modules[driver.module] = module
        self.drivers.add(id(vars(sys.modules[driver.module])))
        return getattr(sys.modules[driver.module], driver.name)

    def _describe(self, error: BaseException) -> Reply:
        frames = traceback.walk_tb(error.__traceback__)
        own = [(frame.f_code.co_filename, n) for frame, n in frames if self.is_students(frame)]
        kind, text = type(error).__name__, ""
        with contextlib.suppress(Exception):
            text = str(error)[:1000]
        if isinstance(error, SyntaxError) and error.filename in self.load.sources:
            own, text = [(str(error.filename), error.lineno or 0)], error.msg
        filename, line = own[-1] if own else ("", 0)
        kind = "MemoryError" if isinstance(error, MemoryError) else kind
        return {"type": kind, "text": text, "filename": filename, "line": line}


class NotCallable(TypeError):
    """An exercise's name holds something other than a function or a class."""


class LiveExecutor(CallExecutor):
    """Calls the functions that exist in this process."""

    def __init__(self, limits: Limits, namespace: dict[str, Any]) -> None:
        super().__init__(limits, shared_process=True)
        self.namespace = namespace

    def find(self, load: Load) -> Any:
        answer = self.namespace[load.name]
        self.students.add(id(self.namespace))
        self.students.update(
            id(function.__globals__)
            for function in functions_of(answer)
            if function.__globals__.get("__name__") == self.namespace.get("__name__")
        )
        return answer

    @contextlib.contextmanager
    def calling(self) -> Iterator[None]:
        steps = {name: self.namespace[name] for name in self.load.substitutes}
        self.namespace |= {name: self.as_arrays(name, step) for name, step in steps.items()}
        try:
            yield
        finally:
            self.namespace |= steps


def functions_of(answer: Any) -> list[FunctionType]:
    """The plain functions that make up a function, a decorated one, a partial or a class."""
    parts = vars(answer).values() if isinstance(answer, type) else [answer]
    unwrapped = (inspect.unwrap(getattr(part, "func", part)) for part in parts)
    return [part for part in unwrapped if isinstance(part, FunctionType)]


def _snapshot(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, list | tuple):
        return list(map(_snapshot, value))
    if isinstance(value, dict):
        return {key: _snapshot(item) for key, item in value.items()}
    if isinstance(value, set):
        return frozenset(value)
    # A float goes by its text, as NaN is not equal to itself.
    return value if isinstance(value, int | str) else repr(value) if np.isscalar(value) else None
