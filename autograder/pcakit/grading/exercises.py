"""Marks one submission, exercise by exercise, so that a mistake costs marks in one place only."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.run import ExerciseRun
from pcakit.grading.student import Student
from pcakit.model.results import ExerciseResult
from pcakit.reading.answers import Work
from pcakit.sandboxes.channel import Channel

_PNG = b"\x89PNG\r\n\x1a\n"
_MAX_FIGURE_BYTES = 2**19


class ExerciseGrader:
    def __init__(
        self, kit: AssignmentGraders, work: Work, connect: Callable[[], Channel], seed: str
    ) -> None:
        self.kit, self.work, self.connect, self.seed = kit, work, connect, seed
        self.results: dict[str, ExerciseResult] = {}
        self.readings: dict[str, int] = {}  # which of an answer's programs was right
        self.channel: Channel | None = None
        self.running = ""

    def result(self, name: str) -> ExerciseResult:
        if name not in self.results:
            self.results[name] = self.work.answer(name).verdict or self._mark(name)
        return self.results[name]

    def add_figures(self) -> None:
        """Has each plot drawn from public data, by a worker that has seen nothing else."""
        self.disconnect()
        for name, result in self.results.items():
            examples = [e for e in self.kit.recorded[name].examples if e.role == "figure"]
            if examples and result.status in ("passed", "failed") and result.checks:
                student = self._student(name, self.readings.get(name, 0), frozenset())
                png = student.try_example(examples[0]).value
                if isinstance(png, bytes) and png.startswith(_PNG) and len(png) < _MAX_FIGURE_BYTES:
                    self.results[name] = replace(result, figure=base64.b64encode(png).decode())
                if student.halted:
                    self.disconnect()

    def disconnect(self) -> None:
        if self.channel:
            self.channel.close()
        self.channel = None

    def _mark(self, name: str) -> ExerciseResult:
        order = list(self.kit.settings.exercises)
        earlier = order[: order.index(name)]
        steps = [step for step in earlier if step in self._callees(name)]
        broken = [step for step in steps if self.result(step).status != "passed"]
        results = []
        for stand_ins in self._stand_in_choices(broken, earlier):
            for reading in range(len(self.work.answer(name).programs)):
                results.append(self._attempt(name, reading, stand_ins))
                if results[-1].status == "passed":
                    self.readings[name] = reading
                    return results[-1]
                if results[-1].status == "timeout":
                    break
            if results[-1].status == "timeout":
                break
        best = max(results, key=lambda result: result.credit, default=None)
        if best and (not broken or self._may_follow_through(earlier)):
            return best
        names = ", ".join(f"`{step}`" for step in broken)
        message = f"It depends on {names}, which must be put right first."
        if self.kit.reference:
            return best if best and best.credit else ExerciseResult("failed", message=message)
        return (
            best
            if best and best.status == "not_attempted"
            else ExerciseResult("waiting", message=message)
        )

    def _may_follow_through(self, earlier: list[str]) -> bool:
        """Credit is for chaining one's own steps, so there must be some work to chain."""
        return bool(self.kit.reference) and any(self.result(step).credit for step in earlier)

    def _stand_in_choices(self, broken: list[str], earlier: list[str]) -> Iterator[frozenset[str]]:
        """Which wrong steps to replace by the solution's, likeliest first.

        A caller may rightly allow for one step's convention, so each is also tried as it is.
        """
        halting = {step for step in broken if self.results[step].status in ("timeout", "crashed")}
        choices: list[set[str]] = [set()]
        if broken and self._may_follow_through(earlier):
            choices = [set(broken), set(), *(set(broken) - {step} for step in broken)]
        yield from dict.fromkeys(frozenset(choice) for choice in choices if choice >= halting)

    def _attempt(self, name: str, reading: int, stand_ins: frozenset[str]) -> ExerciseResult:
        self.running = name
        # Right answers share a worker. A failure is confirmed in a fresh one, where no other
        # function can have left anything behind and no hidden data has been seen.
        attempt = self.channel and self._new_attempt(name, reading, stand_ins)
        if not attempt or not (attempt.passes() or _timed_out(attempt.student)):
            self.disconnect()
            attempt = self._new_attempt(name, reading, stand_ins)
            attempt.examine()
        if attempt.student.halted:
            self.disconnect()
        if fault := self.kit.own_fault(attempt):
            return ExerciseResult("grader_error", message=fault)
        return attempt.result(self.work, partial(self.kit.is_excused, attempt.student))

    def _new_attempt(self, name: str, reading: int, stand_ins: frozenset[str]) -> ExerciseRun:
        return ExerciseRun(self.kit.suite, self._student(name, reading, stand_ins), self.seed)

    def _student(self, name: str, reading: int, stand_ins: frozenset[str]) -> Student:
        self.channel = self.channel or self.connect()
        answers = {needed: self.work.answer(needed) for needed in (name, *self._callees(name))}
        readings = self.readings | {name: reading}
        programs = {n: (a.programs or [()])[readings.get(n, 0)] for n, a in answers.items()}
        imports = {module for answer in answers.values() for module in answer.imports}
        parameters = {step: answers[step].parameters for step in stand_ins}
        modules = next((a.modules.items() for a in answers.values() if a.modules), ())
        return self.kit.student(self.channel, name, programs, sorted(imports), parameters, modules)

    def _callees(self, name: str) -> list[str]:
        found = [name]
        for caller in found:
            found += sorted(self.work.answer(caller).calls.difference(found))
        return found[1:]


def _timed_out(student: Student) -> bool:
    return bool(student.halted and student.halted.status == "timeout")
