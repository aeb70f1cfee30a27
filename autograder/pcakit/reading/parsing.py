"""Parses a cell, keeping all that is Python: magics are dropped and syntax errors fenced off."""

import ast
import re
import textwrap
import warnings
from dataclasses import dataclass

from pcakit.model.errors import Ungradable

_MAGIC = re.compile(r"([ \t]*+)(?:[%!?]|[\w., ]++=[ \t]*[%!]|[\w.]++\?\??[ \t]*$)")
_TIMED_LINE = re.compile(r"([ \t]*)%time[ \t]+(\w.*)")
_RUN_SCRIPT = re.compile(r"([ \t]*)%run[ \t]+(?:-i[ \t]+)?(?:\./)?([^\W\d]\w*)(?:\.py)?[ \t]*$")
_STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|(?:else|elif|except|finally)\b).")
_DEFINES = re.compile(r"^(?:async[ \t]+)?(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_UNFINISHED = ("unterminated triple-quoted", "was never closed", "unexpected EOF")
_REREADS = 30  # recovery gives up after reading a cell this many times over, so it is linear
MAX_STATEMENTS = 2000


@dataclass(frozen=True)
class Broken:
    """A top-level statement that is not valid Python."""

    name: str | None  # what it was meant to define
    line: int
    problem: str
    extent: tuple[int, int] = (1, 1)  # its first and last line


def parse(source: str) -> list[ast.stmt | Broken]:
    with warnings.catch_warnings(action="ignore"):  # such as for "\d" in a string
        whole = _try_parse(source)
        if not isinstance(whole, SyntaxError):
            require_few(len(whole))
            return [*whole]
        return _Recovery(textwrap.dedent(source)).statements()


def require_few(statements: int) -> None:
    if statements > MAX_STATEMENTS:
        raise Ungradable(f"it has more than the limit of {MAX_STATEMENTS} top-level statements")


def _try_parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("this is nested too deeply, or is not text")


class _Recovery:
    """Parses one top-level statement at a time, so that an error stays inside its own."""

    def __init__(self, source: str) -> None:
        self.lines = source.split("\n")
        self.budget = _REREADS * (len(source) + 1000)

    def statements(self) -> list[ast.stmt | Broken]:
        bounds = self._bounds()
        found: list[ast.stmt | Broken] = []
        first = 0
        while first < len(bounds) - 1:
            require_few(len(found))
            start, last = bounds[first], first + 1
            outcome = error = self._parse(start, bounds[last])
            # A string or a bracket may go on over lines that are not indented.
            while _unfinished(outcome) and last < len(bounds) - 1 and self.budget > 0:
                last += 1
                if self._may_finish(outcome, bounds[last - 1], bounds[last]):
                    outcome = self._parse(start, bounds[last])
            if isinstance(outcome, list):
                found += [ast.increment_lineno(node, start) for node in outcome]
            elif isinstance(error, SyntaxError):
                last = first + 1
                name = _DEFINES.search("\n".join(self.lines[start : bounds[last]]))
                line, extent = start + (error.lineno or 1), (start + 1, bounds[last])
                found.append(Broken(name and name[1], line, error.msg, extent))
            first = last
        return found

    def _bounds(self) -> list[int]:
        bounds, decorated = [0], False
        for number, line in enumerate(self.lines):
            if _STARTS_STATEMENT.match(line):
                if number and not (decorated and line.startswith(("def", "class", "@", "async"))):
                    bounds.append(number)
                decorated = line.startswith("@")
        return [*bounds, len(self.lines)]

    def _may_finish(self, error: object, start: int, end: int) -> bool:
        text = self._read(start, end)
        if "triple" in str(error):
            return '"""' in text or "'''" in text
        return sum(map(text.count, ")]}")) > sum(map(text.count, "([{")) or "EOF" in str(error)

    def _read(self, start: int, end: int) -> str:
        text = "\n".join(self.lines[start:end])
        self.budget -= len(text) + 50
        return text

    def _parse(self, start: int, end: int) -> list[ast.stmt] | SyntaxError:
        # Only a line that Python rejects can be a magic: "% 2" may continue a bracket.
        while True:
            outcome = _try_parse(self._read(start, end) + "\n")
            if not isinstance(outcome, SyntaxError) or self.budget < 0:
                return outcome
            at = min(start + (outcome.lineno or 1), end) - 1
            if timed := _TIMED_LINE.match(self.lines[at]):
                self.lines[at] = timed[1] + timed[2]
            elif script := _RUN_SCRIPT.match(self.lines[at]):
                self.lines[at] = f"{script[1]}from {script[2]} import *"
            elif magic := _MAGIC.match(self.lines[at]):
                self.lines[at] = magic[1] + "pass"
            else:
                return outcome


def _unfinished(outcome: object) -> bool:
    return isinstance(outcome, SyntaxError) and any(sign in outcome.msg for sign in _UNFINISHED)
