"""Imports a course's own code: its graders' helpers, its mistakes and its solutions."""

import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from pcakit.model.course import Course
from pcakit.model.errors import UsageError

_PACKAGES = ("public", "hidden")


def make_importable(course: Course) -> None:
    """Lets `import public` and `import hidden` find this course's, and no other's."""
    folder = course.root / "autograder"
    for package in _PACKAGES:
        loaded = sys.modules.get(package)
        if loaded and str(folder / package) not in list(getattr(loaded, "__path__", ()))[:1]:
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]
    if sys.path[:1] != [str(folder)]:
        sys.path.insert(0, str(folder))


def find(course: Course, address: str) -> Any:
    """The object that "module:name" names."""
    make_importable(course)
    module, _, name = address.partition(":")
    return getattr(importlib.import_module(module), name)


def load_file(course: Course, path: Path) -> ModuleType:
    """A module made from the file as it is now, whatever was imported before."""
    make_importable(course)
    module = ModuleType(f"course_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    source = path.read_bytes()
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except Exception as error:
        raise UsageError(f"{path} cannot be loaded: {type(error).__name__}: {error}") from None
    return module
