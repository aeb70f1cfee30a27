"""Grades the functions that exist in this process: a learner's own, in a notebook."""

import inspect
import linecache
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from types import FunctionType
from typing import Any

from pcakit.diagnosis.facts import instructions_of, reachable
from pcakit.execution.executor import LiveExecutor
from pcakit.grading.exercises import ExerciseGrader
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.suite import PUBLIC_SEED
from pcakit.model.results import ExerciseResult
from pcakit.reading.programs import Reading, missing
from pcakit.sandboxes.in_process import InProcessChannel

_PATIENCE = 2  # watching for banned calls slows an answer down more here than in a worker


class LiveWork:
    def __init__(self, namespace: dict[str, Any], exercises: Collection[str]) -> None:
        self.namespace, self.exercises = namespace, exercises
        self._readings: dict[str, Reading] = {}

    def verdict(self, name: str) -> ExerciseResult | None:
        advice = "Run the cell that defines it, then check again."
        return None if name in self.namespace else missing(name, advice)

    def readings(self, name: str, *, draws: bool = False) -> Iterator[Reading]:
        if name not in self._readings:
            functions, read = reachable(self.namespace.get(name), self.exercises)
            # Unlike `read`, this has a step whose cell has not been run.
            calls = _operands(functions, "LOAD_GLOBAL").intersection(self.exercises) - {name}
            modules = _operands(functions, "IMPORT_NAME") | set(map(_home, read.values()))
            packages = set(filter(_is_installed, (m.partition(".")[0] for m in modules)))
            self._readings[name] = Reading(calls=calls, packages=packages)
        yield self._readings[name]

    def source_of(self, name: str) -> str:
        return ""  # the learner has it before their eyes

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        text = linecache.getline(filename, line).strip()
        return (f"line {line} of its cell", text) if text else ("", "")


def live_grader(
    graders: AssignmentGraders,
    namespace: dict[str, Any],
    seed: str = PUBLIC_SEED,
    *,
    work: LiveWork | None = None,
    executor: Callable[..., LiveExecutor] = LiveExecutor,
) -> ExerciseGrader:
    def connect(packages: set[str]) -> InProcessChannel:
        return InProcessChannel(executor(graders.limits, namespace))

    work = work or LiveWork(namespace, graders.settings.exercises)
    return ExerciseGrader(graders, work, connect, seed, patience=_PATIENCE)


def _operands(functions: Iterable[FunctionType], operation: str) -> set[str]:
    steps = (step for function in functions for step in instructions_of(function))
    return {step.argval for step in steps if step.opname == operation}


def _home(value: object) -> str:
    """The name of a module, or of the one that a function or a class came from."""
    if inspect.ismodule(value):
        return value.__name__
    return str(getattr(value, "__module__", "")) if callable(value) else ""


def _is_installed(package: str) -> bool:
    """False of the standard library, and of the learner's own scripts."""
    return "-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
