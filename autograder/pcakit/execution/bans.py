"""Notices calls of banned libraries as they happen, so that no alias or import style matters."""

import functools
import itertools
import sys
import threading
from collections.abc import Container
from types import CodeType, FrameType, FunctionType

real_settrace = sys.settrace  # in a worker, `sys.settrace` is replaced
_READS_DATA = ("__getattr__", "__getitem__")  # such as `dataset.feature_names`


@functools.cache
def _names_of(module: str) -> tuple[str, ...]:
    """Libraries define things in private modules, so numpy.linalg._linalg is numpy.linalg too."""
    public = ".".join(part for part in module.split(".") if not part.startswith("_"))
    return tuple(dict.fromkeys([module, public, module.partition("._")[0]]))


@functools.lru_cache(maxsize=4096)
def _match(module: str, name: str, patterns: frozenset[str]) -> str | None:
    """The shortest pattern that covers a function."""
    for place in _names_of(module):
        for pattern in itertools.accumulate(f"{place}.{name}".split("."), "{}.{}".format):
            if pattern in patterns:
                return pattern
    return None


def _match_frame(frame: FrameType, patterns: frozenset[str]) -> str | None:
    return _match(str(frame.f_globals.get("__name__")), frame.f_code.co_qualname, patterns)


def _mentions(frame: FrameType, package: str) -> bool:
    """Whether a function imports from the package, or uses a name that its module imported."""
    names = frame.f_code.co_names
    used = [frame.f_globals.get(name) for name in names]
    homes = [getattr(value, "__module__", getattr(value, "__name__", "")) for value in used]
    return any(str(home).partition(".")[0] == package for home in [*names, *homes])


class ImportWatcher:
    """Remembers the banned packages that a worker has ever had. It finds no module itself.

    Watching calls slows them all, so it starts only once there is a banned package to call.
    """

    def __init__(self) -> None:
        self.packages = set[str]()
        self.waiting: BanWatcher | None = None
        sys.meta_path.insert(0, self)
        sys.settrace = self._arm  # so that student code cannot turn the watching off

    def note_loaded(self, bans: tuple[str, ...]) -> None:
        """Called before any student code runs, which could hide a package that is loaded."""
        self.packages |= sys.modules.keys() & {ban.partition(".")[0] for ban in bans}

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        self.packages.add(name.partition(".")[0])
        self._arm()

    def _arm(self, *ignored: object) -> None:
        if self.waiting:
            self.waiting.arm()


class BanWatcher:
    def __init__(
        self,
        banned: tuple[str, ...],
        allowed: tuple[str, ...],
        students: Container[int],
        drivers: Container[int],
        imports: ImportWatcher | None = None,
    ) -> None:
        """`students` and `drivers` hold the ids of their code's global namespaces.

        With no `imports` it watches as a profiler, which leaves tracing to a debugger or a clock.
        """
        self.banned, self.allowed = frozenset(banned), frozenset(allowed)
        self.packages = tuple({pattern.partition(".")[0] for pattern in banned})
        self.students, self.drivers = students, drivers
        self.imports = imports
        # Functions that may be called, by id. A loop calls the same few thousands of times.
        self.harmless: dict[int, CodeType] = {}
        self.tripped: dict[str, object] | None = None  # the fields of a `BannedCall`

    def __enter__(self) -> None:
        self.tripped = None
        if self.imports:
            threading.settrace(self._on_call)
            self.imports.waiting = self
            self.arm()
        elif self.packages:
            self.outer = sys.getprofile()
            sys.setprofile(self._on_call)

    def arm(self) -> None:
        if self._is_needed():
            real_settrace(self._on_call)

    def _is_needed(self) -> bool:
        return bool(self.imports and not self.imports.packages.isdisjoint(self.packages))

    def __exit__(self, *exception: object) -> None:
        if self.imports:
            self.imports.waiting = None
            # Whatever could switch the watch off and then return a result was hiding something.
            if self._is_needed() and exception[0] is None and sys.gettrace() != self._on_call:
                self.tripped = self.tripped or {"pattern": "unknown"}
            real_settrace(None)
        elif self.packages:
            sys.setprofile(self.outer if callable(self.outer) else None)

    def inherited(self, answer: object) -> dict[str, object] | None:
        """The banned library that a class answer takes its methods from."""
        if not isinstance(answer, type):
            return None
        bases = answer.__mro__
        places = {base: (str(base.__module__), base.__qualname__) for base in bases}
        allowed = [base for base in bases if _match(*places[base], self.allowed)]
        for base in bases:
            pattern = _match(*places[base], self.banned)
            # An allowed class brings its own ancestors with it.
            if pattern and not any(base in child.__mro__ for child in allowed):
                return {"pattern": pattern, "function": _public_name(*places[base])}
        return None

    def _on_call(self, frame: FrameType, event: str, arg: object) -> None:
        if id(frame.f_code) not in self.harmless and event == "call":
            self._judge(frame)

    def _judge(self, frame: FrameType) -> None:
        module, code, pattern = frame.f_globals.get("__name__"), frame.f_code, None
        if type(module) is str and module.startswith(self.packages):
            pattern = _match(module, code.co_qualname, self.banned)
        if not pattern or _match(str(module), code.co_qualname, self.allowed):
            self.harmless[id(code)] = code
        elif not self.tripped:
            self._blame(frame, pattern)

    def _blame(self, called: FrameType, pattern: str) -> None:
        """Notes a call that is the student's doing, and not a driver's or an allowed function's."""
        package = pattern.partition(".")[0]
        frame: FrameType | None = called
        if called.f_code.co_name in _READS_DATA:
            return
        while frame and id(frame.f_globals) not in self.students:
            name = frame.f_code.co_qualname
            if (
                # A driver with no use for the library got there through the answer's attributes.
                (id(frame.f_globals) in self.drivers and _mentions(frame, package))
                or frame.f_code.co_filename.startswith("<frozen importlib")
                or name == "__getattr__"  # a package importing lazily
                # A decorator's wrapper does not vouch for what it wraps.
                or ("<locals>" not in name and _match_frame(frame, self.allowed))
                or ("<locals>" in name and _wraps_allowed(frame, self.allowed))
            ):
                return
            if frame.f_globals.get("__name__") == "pcakit.execution.executor":
                frame = None
                break
            frame = frame.f_back
        self.tripped = {"pattern": pattern, "function": _function_name(called)}
        if frame:
            self.tripped |= {"filename": frame.f_code.co_filename, "line": frame.f_lineno}


def _function_name(frame: FrameType) -> str:
    """The name that a student knows, even when the frame is that of a decorator's wrapper."""
    if "<locals>" in frame.f_code.co_qualname:
        for name in frame.f_code.co_freevars:
            if isinstance(wrapped := frame.f_locals.get(name), FunctionType):
                return _public_name(wrapped.__module__, wrapped.__qualname__)
    return _public_name(str(frame.f_globals.get("__name__")), frame.f_code.co_qualname)


def _wraps_allowed(frame: FrameType, allowed: frozenset[str]) -> bool:
    wrapped = _function_name(frame)
    return "<locals>" not in wrapped and bool(_match(wrapped, "", allowed))


def _public_name(module: str, name: str) -> str:
    return f"{module.partition('._')[0]}.{name.removesuffix('.__init__')}"
