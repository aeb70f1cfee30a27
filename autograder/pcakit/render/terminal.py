"""Results as text."""

import itertools
import os
import sys
import textwrap
import unicodedata
from collections.abc import Mapping

from pcakit.model.layout import CHECKER
from pcakit.model.results import Comparison, ExerciseResult, Finding, SubmissionResult
from pcakit.model.text import printable
from pcakit.render.status import first_unfinished, has_details, look

WIDTH = 78
_PROGRAM = f"python {CHECKER}" if sys.argv[0].endswith(CHECKER) else "pcakit"
_COLOURS = {"good": "32", "bad": "31", "mixed": "33", "quiet": "2"}
_IN_ASCII = str.maketrans(
    {"✓": "+", "✗": "x", "·": "-", "×": "x", "…": "...", "“": '"', "”": '"', "λ": "lambda "}
)


def use_colour() -> bool:
    if not sys.stdout.isatty() or "NO_COLOR" in os.environ:
        return False
    allow_escape_codes()
    return True


def allow_escape_codes() -> None:
    """A Windows console must be asked, before it shows colour or clears its screen."""
    if sys.platform == "win32":
        import colorama  # pytest brings it along there

        colorama.just_fix_windows_console()


def for_console(text: str) -> str:
    """Where the output's encoding lacks our signs, each would come out as the same "?"."""
    has_signs = "✓".encode(getattr(sys.stdout, "encoding", None) or "utf-8", errors="ignore")
    return text if has_signs else text.translate(_IN_ASCII)


def wrap(text: str, width: int = WIDTH) -> str:
    lines = (textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
    return "\n".join(lines)


def render_details(result: ExerciseResult, *, evidence: bool = False) -> str:
    """What is wrong with an answer. `evidence` shows hidden data, so it is never for a student."""
    parts = [_finding(finding, is_first=n == 0) for n, finding in enumerate(result.findings)]
    if result.comparison:
        parts += _comparison(result.comparison)
    if result.printed.strip():
        printed = "\n".join(result.printed.splitlines()[:10])
        parts.append("It printed:\n" + textwrap.indent(printed, "  "))
    for check in result.checks if evidence else ():
        if check.evidence:
            parts.append(wrap(f"It fails this hidden check: {check.title}", WIDTH - 4))
            parts += _comparison(check.evidence)
    return for_console(printable("\n\n".join(parts)))


def _finding(finding: Finding, *, is_first: bool) -> str:
    lines = [wrap(("" if is_first else "Also: ") + finding.message, WIDTH - 4)]
    if finding.excerpt:
        lines += _excerpt(finding)
    elif finding.source_line:
        lines += [f"  --> {finding.location}", f"   | {finding.source_line}"]
    return "\n".join(lines + [wrap(finding.advice, WIDTH - 4)] * bool(finding.advice))


def _excerpt(finding: Finding) -> list[str]:
    code, gutter = finding.excerpt.split("\n"), len(str(finding.line)) + 1
    numbered = enumerate(code, finding.line - len(code) + 1)
    indent = _columns(code[-1][: finding.start])
    marks = " " * indent + "^" * max(1, _columns(code[-1][finding.start : finding.end]))
    fits = gutter + len(marks) + len(finding.label) + 8 <= WIDTH
    below = [f"{marks} {finding.label}"] if fits else [marks, finding.label.rjust(len(marks))]
    return [
        f"{'':{gutter}}--> {finding.location}",
        *(f"{number:{gutter}} | {line}" for number, line in numbered),
        *(f"{'':{gutter}} | {line}".rstrip() for line in below if line.strip()),
    ]


def _columns(text: str) -> int:
    """Chinese and Japanese characters take two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _comparison(comparison: Comparison) -> list[str]:
    inputs = f"For {comparison.call} with\n" + textwrap.indent(comparison.inputs, "  ")
    if not comparison.got:
        return [inputs]
    left = ["you got", *textwrap.indent(comparison.got, "  ").splitlines()]
    right = ["expected", *textwrap.indent(comparison.expected, "  ").splitlines()]
    if not comparison.expected:
        return [inputs, "\n".join(left)]
    width = max(map(len, left)) + 4
    if width + max(map(len, right)) > WIDTH:
        return [inputs, "\n".join(left + right)]
    pairs = itertools.zip_longest(left, right, fillvalue="")
    return [inputs, "\n".join(f"{got:{width}}{expected}".rstrip() for got, expected in pairs)]


def render_exercises(
    exercises: Mapping[str, ExerciseResult],
    *,
    colour: bool = False,
    scores: bool = False,
    evidence: bool = False,
) -> str:
    width = max(map(len, exercises), default=0)
    lines = []
    for name, result in exercises.items():
        sign, words, tone = look(result)
        heading = f"{sign} {name:{width}}  {words}"
        heading += f" [{result.mistake}]" if result.mistake else ""
        if scores and result.score is not None:
            heading += f"  {result.score:g}/{result.max_score:g}"
        lines.append(f"\x1b[{_COLOURS[tone]}m{heading}\x1b[0m" if colour else heading)
        if has_details(result):
            lines.append(textwrap.indent(render_details(result, evidence=evidence), "    ") + "\n")
    return for_console("\n".join(lines).rstrip())


def render(
    assignment: str, result: SubmissionResult, *, colour: bool, scores: bool, evidence: bool = False
) -> str:
    parts = [
        _heading(assignment, result),
        render_exercises(result.exercises, colour=colour, scores=scores, evidence=evidence),
    ]
    if result.status == "graded":
        passed = sum(exercise.status == "passed" for exercise in result.exercises.values())
        summary = f"{passed} of {len(result.exercises)} passed."
        summary += f" Score: {result.score:g} of {result.max_score:g}." if scores else ""
        if name := first_unfinished(result.exercises):
            summary += f" For a nudge: {_PROGRAM} hint {name}"
        parts.append(summary)
    return "\n\n".join(filter(None, parts))


def title(assignment: str, result: SubmissionResult) -> str:
    return printable(f"{assignment}: {result.file}" if result.file else assignment)


def _heading(assignment: str, result: SubmissionResult) -> str:
    lines = [title(assignment, result), *result.notes]
    lines += [f"Not graded: {result.reason}"] if result.reason else []
    return for_console(printable(wrap("\n".join(lines))))
