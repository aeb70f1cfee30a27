"""Small public examples, with what the solution and each known mistake give for them.

`pcakit build` records these, so the students' copy can diagnose without holding any such code.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pcakit.compare import same
from pcakit.diagnosis.stored import from_stored
from pcakit.execution.answer import AnswerProxy, Outcome
from pcakit.model import importing
from pcakit.model.course import Course

FILE_NAME = "recorded.json"
UNUSABLE = "an unusable result"
RETURNS_NONE = "returns None"


@dataclass(frozen=True, eq=False)
class RecordedExample:
    args: tuple[Any, ...]
    driver: Callable[..., Any] | None
    role: str
    reveals: str | None
    expected: Any  # a fingerprint
    shown: Any  # the solution's own result


class RecordedMistake(NamedTuple):
    id: str
    message: str
    advice: str
    convention: bool
    # For each way of making it, a fingerprint per probe; None where anything will do.
    behaviours: list[list[Any]]


def fingerprint_of(
    value: Any, fingerprint: Callable[..., Any] | None, /, *args: Any, **kwargs: Any
) -> Any:
    if value is None:
        return RETURNS_NONE
    try:
        with np.errstate(all="ignore"):  # a wrong answer's numbers may overflow
            return fingerprint(value, *args, **kwargs) if fingerprint else value
    except Exception:  # the value can be any plain data at all
        return UNUSABLE


class Recorded:
    """One exercise's part of the file."""

    def __init__(self, course: Course, data: dict[str, Any]) -> None:
        self.course, self.data = course, data
        self.parameters: list[str] = data.get("parameters", [])

    @cached_property
    def mistakes(self) -> list[RecordedMistake]:
        return [RecordedMistake(**from_stored(known)) for known in self.data.get("mistakes", [])]

    @cached_property
    def examples(self) -> list[RecordedExample]:
        return [
            RecordedExample(
                args=tuple(example["args"]),
                driver=example["driver"] and importing.find(self.course, example["driver"]),
                role=example["role"],
                reveals=example["reveals"],
                expected=example["expected"],
                shown=example.get("shown", example["expected"]),
            )
            for example in map(from_stored, self.data.get("examples", []))
        ]

    @cached_property
    def probes(self) -> list[RecordedExample]:
        """The examples that an answer must get right."""
        return self.with_role("plain", "edge")

    def with_role(self, *roles: str) -> list[RecordedExample]:
        return [example for example in self.examples if example.role in roles]

    @cached_property
    def fingerprint(self) -> Callable[..., Any] | None:
        address = self.data.get("fingerprint")
        return address and importing.find(self.course, address)

    def fingerprint_of(self, outcome: Outcome) -> Any:
        """What a call gave, with all that may differ between right answers taken out."""
        if outcome.error:
            return f"raises {outcome.error.type}"
        return fingerprint_of(outcome.value, self.fingerprint, *outcome.args, **outcome.kwargs)

    def has_result(self, outcome: Outcome) -> bool:
        return not outcome.error and self.fingerprint_of(outcome) is not UNUSABLE


def load_recorded(course: Course, assignment: str) -> dict[str, Recorded]:
    path = course.public(assignment) / FILE_NAME
    data = json.loads(path.read_bytes()) if path.exists() else {}
    exercises = course.assignment(assignment).exercises
    return {name: Recorded(course, data.get(name, {})) for name in exercises}


class ExampleTrials:
    """What one answer gives for the examples. Each is tried once, when it is first asked for."""

    def __init__(self, answer: AnswerProxy, recorded: Recorded) -> None:
        self.answer, self.recorded = answer, recorded
        self.outcomes: dict[RecordedExample, Outcome] = {}
        self._fingerprints: dict[RecordedExample, Any] = {}

    def outcome(self, example: RecordedExample) -> Outcome:
        if example not in self.outcomes:
            self.outcomes[example] = self.answer.call(example.args, {}, example.driver)
        return self.outcomes[example]

    def fingerprint(self, example: RecordedExample) -> Any:
        if example not in self._fingerprints:
            self._fingerprints[example] = self.recorded.fingerprint_of(self.outcome(example))
        return self._fingerprints[example]

    def is_right_on(self, example: RecordedExample) -> bool:
        return same(self.fingerprint(example), example.expected)

    def is_right_on_plain(self) -> bool:
        plain = self.recorded.with_role("plain")
        return bool(plain) and all(map(self.is_right_on, plain))
