"""Checks again on every save."""

import sys
import time
from pathlib import Path
from typing import NoReturn

from pcakit.learner.checking import Checker
from pcakit.render.terminal import render_progress, use_colour

_POLL_SECONDS = 0.01
_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def watch(checker: Checker, targets: dict[str, list[Path]], start: str) -> NoReturn:
    """Follows the file that was saved last."""
    owners = {path: assignment for assignment, paths in targets.items() for path in paths}
    stamps = {path: _stamp(path) for path in owners}
    assignment, paths = start, targets[start]
    while True:
        try:
            result = checker.check(assignment, paths)
        except FileNotFoundError:
            pass  # an editor is replacing it, and the new file will count as a save
        else:
            gap = _CLEAR_SCREEN if sys.stdout.isatty() else "\n"
            print(gap + render_progress(assignment, result, colour=use_colour()), flush=True)
        saved = _wait_for_save(stamps)
        assignment, paths = owners[saved], [saved]


def _wait_for_save(stamps: dict[Path, tuple[int, int] | None]) -> Path:
    while True:
        time.sleep(_POLL_SECONDS)
        for path, before in stamps.items():
            stamps[path] = _stamp(path)
            if stamps[path] and stamps[path] != before:
                return path


def _stamp(path: Path) -> tuple[int, int] | None:
    """None while the file is missing or empty, as it is for a moment during a save."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return (status.st_mtime_ns, status.st_size) if status.st_size else None
