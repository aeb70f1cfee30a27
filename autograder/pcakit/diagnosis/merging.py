"""Joins what an answer's behaviour says with the clues to its lines, root cause first."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pcakit.diagnosis.clues import MOST_PARTS, in_words
from pcakit.diagnosis.excerpts import Sources
from pcakit.diagnosis.wording import AGAIN, Words
from pcakit.diagnosis.wording.errors import ERRORS
from pcakit.diagnosis.wording.expressions import EXPRESSIONS
from pcakit.diagnosis.wording.statements import STATEMENTS
from pcakit.diagnosis.wording.traces import TRACES
from pcakit.execution.answer import Raised
from pcakit.model.results import Finding

MOST_CLUES = 8
_WORDS = EXPRESSIONS | STATEMENTS | TRACES | ERRORS
_MUTATES = "mutates-input"
# With these, the student had the right idea, and a mistake that behaves alike would mislead.
_OUTRANK_NAMES = ("return-in-loop", "indented-too-far", "not-indented", "reset-in-loop")
# Our words for these errors say little, so Python's own follow them.
_VAGUE = ("fails", "call-fails", "other-arguments", "signature")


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


def read_clues(clues: Any, sources: Sources) -> list[Located]:
    """Those of the clues that make sense. They come from the student's process."""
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
    listed = [f"`{part}` is {part.value}" for part in parts]
    if "{0}" in words.message:  # the message names that part itself
        listed = listed[1:]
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
    findings: list[Finding], clues: list[Located], known: Sequence[Finding], error: Raised | None
) -> list[Finding]:
    """`findings` come from behaviour alone: a name or a plain account first, then the rest."""
    for clue in clues:
        if clue.kind == "changes-argument":
            findings = [_at(f, clue.finding) if f.mistake == _MUTATES else f for f in findings]
    clues = [clue for clue in clues if clue.kind != "changes-argument"]
    if not clues or not findings:
        return findings
    first, *rest = findings
    endless = [_at(first, clue.finding) for clue in clues if clue.kind == "endless"]
    faults = _one_for_each_fault([c for c in clues if c.kind != "endless"], known, error)
    located = [fault.finding for fault in faults]
    if endless or not faults or first.mistake == _MUTATES:
        # The changed argument is the lesser fault, unless it is the very line that is to blame.
        blamed = [finding for finding in located if finding.location != first.location or endless]
        return [*blamed, *(endless or [first]), *rest]
    if not first.mistake:
        if not error:  # say what is wrong with the result, and then why
            located[0] = replace(located[0], message=f"{first.message} {located[0].message}")
    elif first.mistake in _ids(located[1:]):
        located.sort(key=lambda finding: finding.mistake != first.mistake)
        located[0] = _at(first, located[0])
    elif faults[0].kind not in _OUTRANK_NAMES:
        # A slip or an error says more than the name of its effect does.
        is_telling = faults[0].words.slip or faults[0].kind in ERRORS
        advice = f"{located[0].message} {first.advice}" if is_telling else first.advice
        located[0] = _at(replace(first, advice=advice), located[0])
    return [*located, *(f for f in rest if not f.mistake or f.mistake not in _ids(located))]


def _one_for_each_fault(
    clues: list[Located], known: Sequence[Finding], error: Raised | None
) -> list[Located]:
    """An error on a faulty line tells what that fault leads to, so the two are one finding."""
    retold = next((_retold(clue, error) for clue in clues if clue.kind in ERRORS and error), None)
    faults: list[Located] = []
    seen: list[Located] = []
    for clue in (clue for clue in clues if clue.kind not in ERRORS):
        finding = replace(clue.finding, mistake=clue.words.slip)
        alike = [other.finding.location for other in seen if other.kind == clue.kind]
        seen.append(clue)
        if finding.location in alike:
            continue
        if retold and retold.finding.location == finding.location:
            # The error's account has the shapes, but cannot tell where a value came from.
            cause = f"{finding.message} " if clue.kind == "outside-variable" else ""
            told = replace(retold.finding, message=cause + retold.finding.message)
            clue, finding, retold = retold, _at(told, finding), None
        elif alike:
            finding = replace(_at(Finding(AGAIN.message), finding), label=AGAIN.label)
        elif clue.known is not None and 0 <= clue.known < len(known):
            finding = _at(known[clue.known], finding)
        faults.append(replace(clue, finding=finding))
    return [*faults, *([retold] if retold else [])]


def _retold(clue: Located, error: Raised) -> Located:
    said = f"{error.type}: {error.text}".removesuffix(": ")
    message, advice = clue.finding.message, clue.finding.advice
    if clue.kind == "own-error":
        message = f"{message} It raises {said}"
    else:
        advice += f" Python reports this as {said if clue.kind in _VAGUE else error.type + '.'}"
    return replace(clue, finding=replace(clue.finding, message=message, advice=advice.strip()))


def _at(finding: Finding, place: Finding) -> Finding:
    """The words of one finding, at the line of another."""
    return replace(place, message=finding.message, advice=finding.advice, mistake=finding.mistake)


def _ids(findings: list[Finding]) -> list[str | None]:
    return [finding.mistake for finding in findings]
