"""Notices calls of banned libraries as they happen, so that no alias or import style matters."""

import functools
import sys
import threading
from collections.abc import Container
from types import FrameType

_settrace = sys.settrace


@functools.lru_cache(maxsize=4096)  # a loop calls the same few functions thousands of times
def _match(module: str, name: str, patterns: tuple[str, ...]) -> str | None:
    # Libraries define things in private modules: numpy.linalg._linalg.eigh is numpy.linalg.eigh.
    public = ".".join(part for part in module.split(".") if not part.startswith("_"))
    for place in (module, public, module.partition("._")[0]):
        for pattern in patterns:
            if f"{place}.{name}.".startswith(pattern + "."):
                return pattern
    return None


def _match_frame(frame: FrameType, patterns: tuple[str, ...]) -> str | None:
    return _match(str(frame.f_globals.get("__name__")), frame.f_code.co_qualname, patterns)


def _mentions(frame: FrameType, package: str) -> bool:
    """Whether a function imports from the package, or uses a name that its module imported."""
    names = frame.f_code.co_names
    used = [frame.f_globals.get(name) for name in names]
    homes = [getattr(value, "__module__", getattr(value, "__name__", "")) for value in used]
    return any(str(home).partition(".")[0] == package for home in [*names, *homes])


class Imports:
    """Remembers every package that a worker has ever had. It finds no module itself.

    Watching calls slows them all, so a tripwire waits until there is a banned package to call.
    """

    def __init__(self) -> None:
        self.packages = {name.partition(".")[0] for name in sys.modules}
        self.waiting: BanWatcher | None = None
        sys.meta_path.insert(0, self)
        sys.settrace = self._arm  # so student code can turn the tripwire only on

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
        imports: Imports | None = None,
    ) -> None:
        """`students` and `drivers` hold the ids of their code's global namespaces."""
        self.banned, self.allowed = banned, allowed
        self.packages = tuple({pattern.partition(".")[0] for pattern in banned})
        self.students, self.drivers = students, drivers
        self.imports = imports
        self.tripped: str | None = None

    def __enter__(self) -> None:
        self.tripped = None
        self.outer = sys.gettrace(), threading.gettrace()
        threading.settrace(self._on_call)
        if self.imports:
            self.imports.waiting = self
        self.arm()

    def arm(self) -> None:
        if self._is_needed():
            _settrace(self._on_call)

    def _is_needed(self) -> bool:
        if self.imports:
            return not self.imports.packages.isdisjoint(self.packages)
        return bool(self.packages)

    def __exit__(self, *exception: object) -> None:
        if self.imports:
            self.imports.waiting = None
        # Whatever could switch the watch off and then return a result was hiding something.
        if self._is_needed() and exception[0] is None and sys.gettrace() != self._on_call:
            self.tripped = self.tripped or "unknown"
        _settrace(self.outer[0])
        threading.settrace(self.outer[1])

    def inherited(self, answer: object) -> str | None:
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
                return pattern
        return None

    def _on_call(self, frame: FrameType, event: str, arg: object) -> None:
        module = frame.f_globals.get("__name__")
        if self.tripped is None and type(module) is str and module.startswith(self.packages):
            place = module, frame.f_code.co_qualname
            pattern = _match(*place, self.banned)
            if pattern and not _match(*place, self.allowed) and self._is_students(frame, pattern):
                self.tripped = pattern

    def _is_students(self, frame: FrameType | None, pattern: str) -> bool:
        """Whether a call is the student's doing, and not a driver's or an allowed function's."""
        package = pattern.partition(".")[0]
        while frame and id(frame.f_globals) not in self.students:
            name = frame.f_code.co_qualname
            if (
                # A driver with no use for the library got there through the answer's attributes.
                (id(frame.f_globals) in self.drivers and _mentions(frame, package))
                or frame.f_code.co_filename.startswith("<frozen importlib")
                or name == "__getattr__"  # a package importing lazily
                # A decorator's wrapper does not vouch for what it wraps.
                or ("<locals>" not in name and _match_frame(frame, self.allowed))
            ):
                return False
            if frame.f_globals.get("__name__") == "pcakit.execution.executor":
                break
            frame = frame.f_back
        return True
