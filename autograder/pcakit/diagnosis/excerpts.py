"""Quotes the student's lines, from the grader's own copy of them."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pcakit.model.results import Finding
from pcakit.model.text import shorten

_LINES_ABOVE = 3
_LONGEST_LINE = 200


@dataclass(frozen=True)
class Sources:
    text: Callable[[str], str]  # of a cell or a script, by the filename that its code has
    locate: Callable[[str, int], tuple[str, str]]  # a line's place in words, and its text

    def code(self, filename: str, span: Any) -> str:
        """The code at a span, short enough for a sentence."""
        lines, row, start, end = self._find(filename, span)
        more = "…" if span[2] > span[0] else ""
        return shorten(lines[row][start:end].replace("`", "'") + more, 60)

    def marking(self, finding: Finding, filename: str, span: Any, label: str) -> Finding:
        """The finding, with the line at which the span starts and the few that lead up to it."""
        lines, row, start, end = self._find(filename, span)
        first = row
        while first > max(0, row - _LINES_ABOVE) and _leads_up(lines[first - 1], lines[first]):
            first -= 1
        quoted = [line.rstrip() for line in lines[first : row + 1]]
        shown = textwrap.dedent("\n".join(quoted)).split("\n")
        cut = len(quoted[-1]) - len(shown[-1])
        columns = [len(shown[-1][: max(at - cut, 0)].expandtabs(4)) for at in (start, end)]
        location, source_line = self.locate(filename, row + 1)
        return replace(
            finding,
            location=location,
            source_line=source_line[:_LONGEST_LINE],
            excerpt="\n".join(shorten(line.expandtabs(4), _LONGEST_LINE) for line in shown),
            line=row + 1,
            start=min(columns[0], _LONGEST_LINE - 1),
            end=min(columns[1], _LONGEST_LINE),
            label=label,
        )

    def _find(self, filename: str, span: Any) -> tuple[list[str], int, int, int]:
        """Raises ValueError or TypeError unless the span lies in the student's code."""
        first, start, last, end = span
        lines = self.text(filename).split("\n")
        if not 0 < first <= min(last, len(lines)) or start < 0 or not lines[first - 1].strip():
            raise ValueError("no such line")
        # Python counts columns in bytes.
        data = lines[first - 1].rstrip().encode(errors="replace")
        ends = start, end if last == first else len(data)
        start, end = (len(data[:at].decode(errors="ignore")) for at in ends)
        return lines, first - 1, start, max(start, end)


def _leads_up(above: str, line: str) -> bool:
    """Whether the line above is more of the same function's code."""
    is_heading = line.lstrip().startswith(("def ", "class ")) or not line[:1].isspace()
    return bool(above.strip()) and not is_heading and not above.rstrip().endswith(('"""', "'''"))
