"""Checks again on every save."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from pcakit.learner.checking import Checker, Target
from pcakit.learner.hints import NOTHING_TO_HINT, next_hint
from pcakit.learner.keyboard import keys
from pcakit.learner.screen import Screen
from pcakit.render.terminal import allow_escape_codes, use_colour

_POLL_SECONDS = 0.01
_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def watch(checker: Checker, targets: list[Target], start: Target) -> None:
    """Follows the file that was saved last, until the learner quits."""
    screens = _screens(checker, targets, start)
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        _watch_with_keys(checker, screens)
        return
    for screen in filter(None, screens):
        print("\n" + screen.text(colour=use_colour()), flush=True)


def _watch_with_keys(checker: Checker, screens: Iterator[Screen | None]) -> None:
    allow_escape_codes()
    screen, drawn = None, None
    with keys() as pressed:
        try:
            for new in screens:
                key, screen = pressed().lower(), new or screen
                if key == "q":
                    return
                if not screen:
                    continue
                if key == "h":
                    name = screen.checked.first_unfinished
                    hint = name and next_hint(checker.course, name, singly=True)
                    screen.hint = hint or NOTHING_TO_HINT
                screen.whole ^= key == "m"
                size = shutil.get_terminal_size()
                if new or key in ("h", "m") or size != drawn:
                    text, drawn = screen.fitted(*size, colour=use_colour()), size
                    print(_CLEAR_SCREEN + text, end="", flush=True)
        finally:
            print()


def _screens(checker: Checker, targets: list[Target], start: Target) -> Iterator[Screen | None]:
    """A screen for each save, and None for each moment without one."""
    owners = {path: target for target in targets for path in target.paths}
    stamps = {path: _stamp(path) for path in owners}
    due: Target | None = start
    while True:
        screen = None
        if due:
            # An editor may be replacing the file, and then the new one counts as a save.
            with contextlib.suppress(FileNotFoundError, PermissionError):
                screen = Screen(checker.report(due))
        yield screen
        time.sleep(_POLL_SECONDS)
        saved = _next_saved(stamps)
        due = owners[saved]._replace(paths=[saved]) if saved else None


def _next_saved(stamps: dict[Path, tuple[int, int] | None]) -> Path | None:
    for path, before in stamps.items():
        stamps[path] = _stamp(path)
        if stamps[path] and stamps[path] != before:
            return path
    return None


def _stamp(path: Path) -> tuple[int, int] | None:
    """None while the file is missing or empty, as it is for a moment during a save."""
    try:
        status = path.stat()
    except (FileNotFoundError, PermissionError):
        return None
    return (status.st_mtime_ns, status.st_size) if status.st_size else None
