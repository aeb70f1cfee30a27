"""Joins what an answer's behaviour says with the clues to its lines, root cause first."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pcakit.diagnosis.clues import MOST_PARTS, in_words
from pcakit.diagnosis.error_wording import ERRORS
from pcakit.diagnosis.excerpts import Sources
from pcakit.diagnosis.wording import AGAIN, EDITS, TRACES, Words
from pcakit.model.results import Finding

MOST_CLUES = 8
_WORDS = EDITS | TRACES | ERRORS
# The common mistakes that a clue of each kind is the line of.
_LINE_OF = {"changes-argument": "mutates-input"}


@dataclass(frozen=True)
class Located:
    kind: str
    words: Words
    finding: Finding
    known: int | None  # the number of a known mistake that it is


@dataclass(frozen=True)
class _Part:
    code: str
    value: str

    def __str__(self) -> str:
        return self.code


def read_clues(told: Any, sources: Sources) -> list[Located]:
    """Those of the clues that make sense. They come from the student's process."""
    clues = told.get("clues") if isinstance(told, dict) else None
    found = []
    for clue in clues[:MOST_CLUES] if isinstance(clues, list) else ():
        with contextlib.suppress(LookupError, TypeError, ValueError):
            found.append(_read(clue, sources))
    return found


def _read(clue: Any, sources: Sources) -> Located:
    words, filename = _WORDS[clue["kind"]], clue["file"]
    parts = [
        _Part(sources.code(filename, span), in_words(sort, sizes))
        for span, sort, sizes in clue["parts"][:MOST_PARTS]
    ]
    listed = [f"`{part}` is {part.value}" for part in parts["{0}" in words.message :]]
    message = words.message.format(
        *parts,
        code=sources.code(filename, clue["span"]),
        parts=f" Here {_joined(listed)}." if listed else "",
    )
    finding = sources.marking(Finding(message, words.advice), filename, clue["span"], words.label)
    known = clue["mistake"] if type(clue["mistake"]) is int else None
    return Located(clue["kind"], words, finding, known)


def _joined(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def merge(
    named: list[Finding], clues: list[Located], known: Sequence[Finding], *, is_sure: bool
) -> list[Finding]:
    """`named` come from behaviour. If the first `is_sure`, no other fault behaves like it."""
    own_lines = {_LINE_OF[clue.kind]: clue for clue in clues if clue.kind in _LINE_OF}
    apart = [_at(f, own_lines[f.mistake].finding) for f in named if f.mistake in own_lines]
    named = [finding for finding in named if finding.mistake not in own_lines]
    clues = [clue for clue in clues if clue.kind not in _LINE_OF]
    findings = _of_clues(clues, known)
    if named and findings:
        leading, *named = named
        if is_sure or not clues[0].words.slip:
            findings[:1] = _named(leading, findings[0], is_error=_shows_error(clues))
    return [*findings, *named, *apart]


def _shows_error(clues: list[Located]) -> bool:
    """Whether the first finding is a retold error."""
    return any(c.kind in ERRORS and _same_line(c.finding, clues[0].finding) for c in clues)


def _of_clues(clues: list[Located], known: Sequence[Finding]) -> list[Finding]:
    """One finding for each fault. An error on a faulty line tells what that fault leads to."""
    error = next((clue.finding for clue in clues if clue.kind in ERRORS), None)
    findings: list[Finding] = []
    earlier: list[Located] = []
    for clue in (clue for clue in clues if clue.kind not in ERRORS):
        finding = replace(clue.finding, mistake=clue.words.slip)
        alike = [other for other in earlier if other.kind == clue.kind]
        if any(_same_line(other.finding, finding) for other in alike):
            continue
        if alike:
            finding = replace(finding, message=AGAIN.message, advice="", label=AGAIN.label)
        elif error and _same_line(error, finding):
            finding, error = replace(finding, message=error.message, advice=error.advice), None
        elif clue.known is not None and 0 <= clue.known < len(known) and known[clue.known].message:
            finding = _at(known[clue.known], finding)
        findings.append(finding)
        earlier.append(clue)
    return [*findings, *([error] if error else [])]


def _named(name: Finding, located: Finding, *, is_error: bool) -> list[Finding]:
    """The named mistake at its line. A retold error there still has its shapes to tell."""
    advice = f"{located.message} {name.advice}" if is_error else name.advice
    return [replace(_at(name, located), advice=advice)]


def _at(finding: Finding, place: Finding) -> Finding:
    return replace(place, message=finding.message, advice=finding.advice, mistake=finding.mistake)


def _same_line(one: Finding, other: Finding) -> bool:
    return one.location == other.location
