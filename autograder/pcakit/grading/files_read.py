"""Notes the files that graders open, so that a change to one of them leads to a regrade."""

import contextlib
import functools
import importlib.util
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pcakit.model.course import ENGINE, file_digest

_INSTALLED = (f"{sys.prefix}/lib", f"{sys.base_prefix}/lib", str(ENGINE))
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/")
_opened: list[set[str]] = []  # a set while a grader runs


class FilesRead:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.digests: dict[str, str] = {}  # by the path from the course's root, or the full one

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        """Graders and solutions run in the course's folder, so that they find `data/` there."""
        _listen()
        _opened.append(set())
        with contextlib.chdir(self.root):
            try:
                yield
            finally:
                for name in _opened.pop():
                    self._note(name)

    def _note(self, name: str) -> None:
        with contextlib.suppress(ValueError):
            name = importlib.util.source_from_cache(name)
        path = Path(name).absolute()
        if "-packages" in name or name.startswith(_INSTALLED + _SYSTEM) or not path.is_file():
            return
        known_as = path.relative_to(self.root) if path.is_relative_to(self.root) else path
        self.digests[known_as.as_posix()] = file_digest(path)


@functools.cache
def _listen() -> None:
    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and _opened:
            path, _, flags = details
            if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                _opened[-1].add(os.fsdecode(path))

    sys.addaudithook(hear)
