"""Grades the functions that exist in this process: a learner's own, in a notebook."""

import linecache
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from pcakit.diagnosis.facts import reachable
from pcakit.execution.executor import LiveExecutor
from pcakit.grading.exercises import ExerciseGrader
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.suite import PUBLIC_SEED
from pcakit.model.results import ExerciseResult
from pcakit.reading.programs import Reading, missing
from pcakit.sandboxes.in_process import InProcessChannel

_PATIENCE = 2  # the first call may have to import a library


class LiveWork:
    def __init__(self, namespace: dict[str, Any], exercises: Collection[str]) -> None:
        self.namespace, self.exercises = namespace, exercises
        self._readings: dict[str, Reading] = {}

    def verdict(self, name: str) -> ExerciseResult | None:
        advice = "Run the cell that defines it, then check again."
        return None if name in self.namespace else missing(name, advice)

    def readings(self, name: str) -> Iterator[Reading]:
        if name not in self._readings:
            _, read = reachable(self.namespace.get(name), self.exercises)
            calls = set(read).intersection(self.exercises) - {name}
            packages = {
                value.__name__.partition(".")[0]
                for value in read.values()
                if isinstance(value, ModuleType) and "-packages" in str(vars(value).get("__file__"))
            }
            self._readings[name] = Reading(calls=calls, packages=packages)
        yield self._readings[name]

    def source_of(self, name: str) -> str:
        return ""  # the learner has it before their eyes

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        text = linecache.getline(filename, line).strip()
        return (f"line {line} of its cell", text) if text else ("", "")


def live_grader(
    graders: AssignmentGraders, namespace: dict[str, Any], seed: str = PUBLIC_SEED
) -> ExerciseGrader:
    def connect(packages: set[str]) -> InProcessChannel:
        return InProcessChannel(LiveExecutor(graders.limits, namespace))

    work = LiveWork(namespace, graders.settings.exercises)
    return ExerciseGrader(graders, work, connect, seed, patience=_PATIENCE)
