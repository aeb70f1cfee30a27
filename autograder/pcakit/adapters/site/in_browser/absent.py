"""Lets graders and answers import the course's libraries that the browser does not have.

Importing one is harmless, as a file often imports what only some of its functions need. Using
one raises an error, and is noted, so that the page can send the learner on to the notebook.
"""

import builtins
import importlib.util
from collections.abc import Iterable
from typing import Any, NoReturn

from pcakit.model.course import ENGINE

used: set[str] = set()  # the absent libraries that were used since this was last cleared
# Code in these places gets the real ImportError, as it imports a library to see if it is there.
_INSTALLED = ("/lib/", "/packages/", str(ENGINE))


class Absent:
    """Stands for a missing library, and for everything in it."""

    def __init__(self, library: str) -> None:
        self.__library = library

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __instancecheck__(self, value: object) -> bool:
        return False

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        used.add(self.__library)
        message = f"{self.__library} does not run in the browser; use it in the notebook"
        raise ModuleNotFoundError(message, name=self.__library)

    __getitem__ = __setitem__ = __mro_entries__ = __call__


def stand_in_for_absent(libraries: Iterable[str]) -> None:
    absent = {name for name in libraries if not importlib.util.find_spec(name)}
    real_import = builtins.__import__

    def importing(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        library = name.partition(".")[0]
        if library in absent and not level:
            importer = (globals or {}).get("__file__") or ""
            if not importer.startswith(_INSTALLED):
                return Absent(library)
        return real_import(name, globals, locals, fromlist, level)

    builtins.__import__ = importing
