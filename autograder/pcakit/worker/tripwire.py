"""Notices calls of banned libraries as they happen, so that no alias or import style matters."""

import sys
import threading
from collections.abc import Container
from types import FrameType


def _match(module: str, name: str, patterns: tuple[str, ...]) -> str | None:
    # Libraries define things in private modules: numpy.linalg._linalg.eigh is numpy.linalg.eigh.
    public = ".".join(part for part in module.split(".") if not part.startswith("_"))
    for dotted in (f"{module}.{name}.", f"{public}.{name}."):
        for pattern in patterns:
            if dotted.startswith(pattern + "."):
                return pattern
    return None


def _match_frame(frame: FrameType, patterns: tuple[str, ...]) -> str | None:
    return _match(str(frame.f_globals.get("__name__")), frame.f_code.co_qualname, patterns)


class Tripwire:
    def __init__(
        self,
        banned: tuple[str, ...],
        allowed: tuple[str, ...],
        students: Container[int],
        drivers: Container[int],
    ) -> None:
        """`students` and `drivers` hold the ids of their code's global namespaces."""
        self.banned, self.allowed = banned, allowed
        self.packages = tuple({pattern.partition(".")[0] for pattern in banned})
        self.students, self.drivers = students, drivers
        self.tripped: str | None = None

    def __enter__(self) -> None:
        self.tripped = None
        self.outer = sys.gettrace(), threading.gettrace()
        if self.banned:
            sys.settrace(self._on_call)
            threading.settrace(self._on_call)

    def __exit__(self, *exception: object) -> None:
        sys.settrace(self.outer[0])
        threading.settrace(self.outer[1])

    def inherited(self, answer: object) -> str | None:
        """The banned library that a class answer takes its methods from."""
        for base in answer.__mro__ if isinstance(answer, type) else ():
            place = str(base.__module__), base.__qualname__
            if (pattern := _match(*place, self.banned)) and not _match(*place, self.allowed):
                return pattern
        return None

    def _on_call(self, frame: FrameType, event: str, arg: object) -> None:
        module = frame.f_globals.get("__name__")
        if self.tripped is None and type(module) is str and module.startswith(self.packages):
            pattern = _match_frame(frame, self.banned)
            if pattern and self._is_students_doing(frame):
                self.tripped = pattern

    def _is_students_doing(self, frame: FrameType | None) -> bool:
        while frame and id(frame.f_globals) not in self.students:
            if (
                id(frame.f_globals) in self.drivers
                or frame.f_code.co_filename.startswith("<frozen importlib")
                or frame.f_code.co_qualname == "__getattr__"  # a package importing lazily
                or _match_frame(frame, self.allowed)
            ):
                return False
            if frame.f_globals.get("__name__") == "pcakit.worker.host":
                break
            frame = frame.f_back
        return True
