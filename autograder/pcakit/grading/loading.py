"""Puts a student's answers into a worker, which they share until it is disconnected."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from pcakit.diagnosis.examples import ExampleTrials
from pcakit.execution.answer import AnswerProxy
from pcakit.execution.protocol import Channel, Substitute
from pcakit.grading.graders import AssignmentGraders
from pcakit.reading.programs import Reading, Work

_IMPORTS_BY_STRING = ("__import__", "importlib", "import_module")

Substitutes = dict[str, Substitute]
Connect = Callable[[set[str]], Channel]  # starts a worker that has the given packages


class Setup(NamedTuple):
    """One way to run an answer."""

    reading: Reading
    substitutes: Substitutes


class AnswerLoader:
    def __init__(
        self, graders: AssignmentGraders, work: Work, connect: Connect, patience: float
    ) -> None:
        self.graders, self.work, self.patience, self._connect = graders, work, patience, connect
        self.chosen: dict[str, Setup] = {}  # what each exercise's result came from
        self.channel: Channel | None = None

    def readings(self, name: str) -> Iterator[Reading]:
        return self.work.readings(name, draws=bool(self.graders.recorded[name].with_role("figure")))

    def reading(self, name: str) -> Reading:
        """The one that an exercise's result came from, or else its first."""
        return self.chosen[name].reading if name in self.chosen else next(self.readings(name))

    def callees(self, name: str, reading: Reading) -> list[str]:
        """The other exercises that an answer calls, directly or not."""
        found = sorted(reading.calls)
        for callee in found:
            found += sorted(self.reading(callee).calls.difference(found))
        return [callee for callee in found if callee != name]

    def trials(self, name: str, setup: Setup, *, patience: float | None = None) -> ExampleTrials:
        graders, (reading, substitutes) = self.graders, setup
        readings = {other: self.reading(other) for other in self.callees(name, reading)}
        readings[name] = reading
        load = graders.load_request(name)._replace(
            programs={exercise: each.program for exercise, each in readings.items()},
            modules={k: v for each in readings.values() for k, v in each.modules.items()},
            sources={k: v for each in readings.values() for k, v in each.sources.items()},
            packages=tuple(sorted({p for each in readings.values() for p in each.packages})),
            substitutes=substitutes,
            patience=patience or self.patience,
        )
        parameters = {
            step: self.reading(step).parameters if step in graders.settings.exercises else []
            for step, kind in substitutes.items()
            if kind == "solution"
        }
        run_step = partial(graders.run_step, load, parameters)
        answer = AnswerProxy(self.connected(reading), load, graders.limits, run_step)
        return ExampleTrials(answer, graders.recorded[name])

    def connected(self, reading: Reading) -> Channel:
        if not self.channel:
            readings = list(map(self.reading, self.graders.settings.exercises))
            packages = reading.packages.union(*(each.packages for each in readings))
            if any(not each.reads.isdisjoint(_IMPORTS_BY_STRING) for each in readings):
                packages |= {library.name for library in self.graders.course.config.libraries}
            self.channel = self._connect(packages)
        return self.channel

    def done_with(self, answer: AnswerProxy) -> None:
        """A worker is not shared after it was stopped, or has run a whole file with its demos."""
        if answer.halted or answer.load.programs[answer.name].whole_file:
            self.disconnect()

    def disconnect(self) -> None:
        if self.channel:
            self.channel.close()
        self.channel = None
