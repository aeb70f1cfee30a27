"""Small public examples, with what the solution and each known mistake give for them.

`pcakit build` records these, so the students' copy can diagnose without holding any such code.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pcakit.model import importing as modules
from pcakit.model.course import Course

FILE_NAME = "recorded.json"


@dataclass(frozen=True)
class RecordedExample:
    args: tuple[Any, ...]
    driver: Callable[..., Any] | None
    role: str
    reveals: str | None
    expected: Any  # a fingerprint
    shown: Any  # the solution's own result


@dataclass(frozen=True)
class RecordedMistake:
    id: str
    message: str
    advice: str
    convention: bool
    # For each way of making it, a fingerprint per example; None where anything will do.
    behaviours: list[list[Any]]


class Recorded:
    """One exercise's part of the file."""

    def __init__(self, course: Course, data: dict[str, Any]) -> None:
        self.course, self.data = course, data
        self.parameters: list[str] = data.get("parameters", [])
        self.mistakes = [RecordedMistake(**mistake) for mistake in data.get("mistakes", [])]

    @cached_property
    def examples(self) -> list[RecordedExample]:
        return [
            RecordedExample(
                args=tuple(map(_argument, example["args"])),
                driver=example["driver"] and modules.find(self.course, example["driver"]),
                role=example["role"],
                reveals=example["reveals"],
                expected=example["expected"],
                shown=example.get("shown", example["expected"]),
            )
            for example in self.data.get("examples", [])
        ]

    @cached_property
    def fingerprint(self) -> Callable[..., Any] | None:
        address = self.data.get("fingerprint")
        return address and modules.find(self.course, address)


def _argument(stored: Any) -> Any:
    is_array = isinstance(stored, dict) and "dtype" in stored
    return np.array(stored["array"], dtype=stored["dtype"]) if is_array else stored


def load_recorded(course: Course, assignment: str) -> dict[str, Recorded]:
    path = course.public(assignment) / FILE_NAME
    data = json.loads(path.read_bytes()) if path.exists() else {}
    exercises = course.assignment(assignment).exercises
    return {name: Recorded(course, data.get(name, {})) for name in exercises}
