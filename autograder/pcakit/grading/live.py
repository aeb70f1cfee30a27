"""Marks the functions that exist in this process: a learner's own, in a notebook."""

import linecache
from collections.abc import Collection
from typing import Any

from pcakit.execution.executor import LiveHost
from pcakit.execution.facts import reachable
from pcakit.grading.exercises import ExerciseGrader
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.suite import PUBLIC_SEED
from pcakit.reading.answers import Answer, missing
from pcakit.sandboxes.channel import LiveChannel


class LiveWork:
    def __init__(self, namespace: dict[str, Any], exercises: Collection[str]) -> None:
        self.namespace, self.exercises = namespace, exercises

    def answer(self, name: str) -> Answer:
        if name not in self.namespace:
            return Answer(verdict=missing(name, "Run the cell that defines it, then check again."))
        _, read = reachable(self.namespace[name], self.exercises)
        return Answer(programs=[()], calls=set(read).intersection(self.exercises) - {name})

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        return f"line {line} of its cell", linecache.getline(filename, line).strip()


def live_marking(
    kit: AssignmentGraders, namespace: dict[str, Any], seed: str = PUBLIC_SEED
) -> ExerciseGrader:
    work = LiveWork(namespace, kit.settings.exercises)
    return ExerciseGrader(kit, work, lambda: LiveChannel(LiveHost(kit.limits, namespace)), seed)
