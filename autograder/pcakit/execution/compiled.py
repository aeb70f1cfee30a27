"""Makes calls of compiled routines, such as LAPACK's, visible to the ban watcher.

It sees Python frames, and a compiled routine has none.
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any


def reveal(names: Iterable[str]) -> None:
    """Wraps each of these that is a compiled routine of an imported module."""
    family = functools.cache(_family)
    for dotted in names:
        module, _, name = dotted.rpartition(".")
        routine: Any = getattr(sys.modules.get(module), "__dict__", {}).get(name)
        if _is_compiled(routine):
            announced = _Announced(routine, module, name)
            for namespace in family(module):
                if namespace.get(name) is routine:
                    namespace[name] = announced


def _is_compiled(value: Any) -> bool:
    if not callable(value) or isinstance(value, type | _Announced):
        return False
    return not isinstance(inspect.unwrap(value), FunctionType)


def _family(module: str) -> list[dict[str, Any]]:
    """A module and its neighbours, where a public routine has its private home."""
    package = module.rpartition(".")[0] or module
    return [vars(m) for name, m in list(sys.modules.items()) if m and name.startswith(package)]


def _nothing() -> None:
    pass


class _Announced:
    """A routine that first calls an empty Python function of its own name and module."""

    def __init__(self, routine: Callable[..., Any], module: str, name: str) -> None:
        self._routine = routine
        code = _nothing.__code__.replace(co_qualname=name)
        self._announce = FunctionType(code, {"__name__": module})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._announce()
        return self._routine(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._routine, name)
