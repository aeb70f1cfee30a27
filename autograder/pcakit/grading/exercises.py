"""Grades one piece of work, exercise by exercise, so that a mistake costs marks in one place."""

import base64
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from pcakit.diagnosis.examples import ExampleTrials
from pcakit.execution.answer import AnswerProxy
from pcakit.execution.protocol import Channel, Substitute
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.run import ExerciseRun
from pcakit.grading.verdict import judge, public_failure
from pcakit.model.results import ExerciseResult, Finding, verdict
from pcakit.reading.programs import Reading, Work

_PNG = b"\x89PNG\r\n\x1a\n"
_MAX_FIGURE_BYTES = 2**19
_IMPORTS_BY_STRING = ("__import__", "importlib", "import_module")
_CONTAINERS = {
    "list": "a list",
    "tuple": "a tuple",
    "DataFrame": "a DataFrame",
    "Series": "a Series",
    "matrix": "an `np.matrix`",
    "ndarray": "complex numbers",
}

Substitutes = dict[str, Substitute]


class ExerciseGrader:
    def __init__(
        self,
        graders: AssignmentGraders,
        work: Work,
        connect: Callable[[set[str]], Channel],
        seed: str,
        *,
        patience: float = 1,
        replays: bool = False,
    ) -> None:
        """`connect` starts a worker that has the given packages. `replays` allows the short cut."""
        self.graders, self.work, self.connect, self.seed = graders, work, connect, seed
        self.patience, self.replays = patience, replays
        self.order = list(graders.settings.exercises)
        self.results: dict[str, ExerciseResult] = {}
        self.chosen: dict[str, tuple[Reading, Substitutes]] = {}  # what each result came from
        self.runs: dict[str, ExerciseRun] = {}
        self.unlisted: dict[str, set[str]] = {}  # libraries in use that the course does not list
        self.channel: Channel | None = None
        self.running = ""

    def grade(self, names: Iterable[str], *, figures: bool = False) -> dict[str, ExerciseResult]:
        try:
            for name in (names := list(names)):
                self.result(name)
            self._disconnect()  # what is shown must come from a worker that has seen nothing hidden
            for name in names:
                if name in self.chosen and self.results[name].checks:
                    drawn = self._with_figure(name, even_if_passed=figures)
                    self.results[name] = self._with_faulty_lines(name, drawn)
        finally:
            self._disconnect()
        return {name: self.results[name] for name in names}

    def result(self, name: str) -> ExerciseResult:
        if name not in self.results:
            # An answer may return infinities, about which NumPy would warn as we compare them.
            with self.graders.suite.noting(), np.errstate(all="ignore"):
                result = self.work.verdict(name) or self._mark(name)
            findings = result.findings + (self._library_warnings(name) if result.checks else [])
            code = self.work.source_of(name)[:20_000]
            self.results[name] = replace(result, findings=findings, code=code)
        return self.results[name]

    def _with_figure(self, name: str, *, even_if_passed: bool) -> ExerciseResult:
        result, (reading, substitutes) = self.results[name], self.chosen[name]
        examples = self.graders.recorded[name].with_role("figure")
        if examples and (
            result.status == "failed" or (even_if_passed and result.status == "passed")
        ):
            trials = self._trials(name, reading, substitutes)
            png = trials.outcome(examples[0]).value
            if isinstance(png, bytes) and png.startswith(_PNG) and len(png) < _MAX_FIGURE_BYTES:
                result = replace(result, figure=base64.b64encode(png).decode())
            if trials.answer.halted:
                self._disconnect()
        return result

    def _with_faulty_lines(self, name: str, result: ExerciseResult) -> ExerciseResult:
        run, (reading, substitutes) = self.runs[name], self.chosen[name]
        is_stuck = result.status == "timeout" and result.comparison
        if is_stuck or (result.status == "failed" and not run.banned_calls):
            # Imported only here, as right work has no need of the search.
            from pcakit.diagnosis.locating import brief_on, with_lines

            if brief := brief_on(result, failure := public_failure(run)):
                if reading.calls:  # a chain may have left one of its steps out
                    earlier = self.order[: self.order.index(name)]
                    unmarked = set(earlier) - self.results.keys()
                    passed = {step for step in earlier if self.result(step).status == "passed"}
                    reading = replace(reading, calls=reading.calls | passed)
                    if unmarked:  # marking them may have shown the worker hidden data
                        self._disconnect()
                answer = self._trials(name, reading, substitutes).answer
                result = with_lines(result, failure, brief, answer, self.work)
                if answer.halted or reading.program.whole_file:
                    self._disconnect()
        return result

    def _mark(self, name: str) -> ExerciseResult:
        earlier = self.order[: self.order.index(name)]
        callees = self._callees(self._reading(name), name)
        steps = [step for step in earlier if step in callees]
        broken = [step for step in steps if self.result(step).status != "passed"]
        # Credit is for chaining one's own steps, so there must be some work to chain.
        follows_through = bool(broken and self.graders.reference) and any(
            self.result(step).credit for step in earlier
        )
        tried = []
        for reading, substitutes in self._choices(name, steps, broken, follows_through):
            tried.append((*self._try(name, reading, substitutes), reading, substitutes))
            if tried[-1][0].status in ("passed", "timeout", "grader_error"):
                break
        if tried:
            best, self.runs[name], reading, substitutes = max(tried, key=lambda t: _merit(t[0]))
            self.chosen[name] = reading, substitutes
            if best.status == "passed" or not broken or follows_through:
                return best
            if self.graders.reference and best.credit:
                return best
        names = ", ".join(f"`{step}`" for step in broken)
        message = f"It depends on {names}, which must be put right first."
        return verdict("failed" if self.graders.reference else "waiting", message)

    def _choices(
        self, name: str, steps: list[str], broken: list[str], follows_through: bool
    ) -> Iterator[tuple[Reading, Substitutes]]:
        """The ways to run an answer, likeliest first. The best result counts."""
        # A caller may rightly allow for one step's convention, so each is also tried as it is.
        halting = {step for step in broken if self.results[step].status in ("timeout", "crashed")}
        subsets: list[set[str]] = [set()]
        if follows_through:
            subsets = [set(broken), set(), *(set(broken) - {step} for step in broken)]
        replaced: list[Substitutes] = [
            dict.fromkeys(subset, "solution")
            for subset in dict.fromkeys(tuple(sorted(s)) for s in subsets if s >= halting)
        ]
        for reading in self.work.readings(name):
            yield from ((reading, substitutes) for substitutes in replaced)
        # A dropped exercise costs nothing, even when a later one calls what is left of it.
        reads = set[str]().union(*(self._reading(each).reads for each in (name, *steps)))
        if replaced and (dropped := self.graders.dropped & reads):
            replaced[0] = replaced[0] | dict.fromkeys(dropped, "solution")
            yield self._reading(name), replaced[0]
        # A step may rightly return lists or a table, and its caller rightly expect an array.
        passed = [step for step in steps if step not in broken and self._works_on_arrays(step)]
        if passed and replaced:
            reading = self._reading(name)

            def converting(steps: Iterable[str]) -> Substitutes:
                return replaced[0] | dict.fromkeys(steps, "arrays")

            trials = self._trials(name, reading, converting(passed))
            for example in trials.recorded.probes[:1]:
                trials.outcome(example)
            if trials.answer.halted:
                self._disconnect()
            if clashing := list(trials.answer.converted):
                yield from ((reading, converting([step])) for step in clashing)
                yield reading, converting(passed)

    def _works_on_arrays(self, name: str) -> bool:
        examples = self.graders.recorded[name].probes
        return any(isinstance(arg, np.ndarray) for example in examples for arg in example.args)

    def _try(
        self, name: str, reading: Reading, substitutes: Substitutes
    ) -> tuple[ExerciseResult, ExerciseRun]:
        self.running = name

        def new_run() -> ExerciseRun:
            return ExerciseRun(
                self.graders.suite, self._trials(name, reading, substitutes), self.seed
            )

        def restart() -> Channel:
            self._disconnect()
            return self._connected(reading)

        # Right answers share a worker. A failure is confirmed in a fresh one, where no other
        # function can have left anything behind and no hidden data has been seen.
        passed = False
        if not reading.program.whole_file and "arrays" not in substitutes.values():
            if self.replays:
                passed = self.graders.replay(name, self.seed).passes(run := new_run())
            elif self.channel:
                # With nothing hidden, a timeout needs no second run, which would double the wait.
                passed = (run := new_run()).passes()
                run.public_calls = run.answer.outcomes
                passed |= not self.graders.reference and _timed_out(run)
        if not passed:
            self._disconnect()
            (run := new_run()).examine(restart)
        if run.answer.halted or reading.program.whole_file:
            self._disconnect()
        result = judge(run, self.work, self.graders)
        if result.status == "failed" and run.named and not run.banned_calls:
            result = replace(result, credit=max(result.credit, self.graders.slip_credit(run)))
        notes = [_clash(*pair) for pair in run.answer.converted.items()]
        return replace(result, findings=result.findings + notes), run

    def _library_warnings(self, name: str) -> list[Finding]:
        listed = [library.name for library in self.graders.course.config.libraries]
        known = {*listed, *sys.stdlib_module_names, "pcakit"}
        self.unlisted[name] = next(self.work.readings(name)).packages - known
        return [
            Finding(
                f"It uses `{package}`, which is not one of the course's libraries.",
                f"Grading may not have it. You can count on {', '.join(listed)} and Python's own.",
            )
            for package in sorted(self.unlisted[name])
        ]

    def _trials(self, name: str, reading: Reading, substitutes: Substitutes) -> ExampleTrials:
        readings = {other: self._reading(other) for other in self._callees(reading, name)}
        readings[name] = reading
        load = self.graders.load_request(name)._replace(
            programs={exercise: each.program for exercise, each in readings.items()},
            modules={k: v for each in readings.values() for k, v in each.modules.items()},
            sources={k: v for each in readings.values() for k, v in each.sources.items()},
            packages=tuple(sorted({p for each in readings.values() for p in each.packages})),
            substitutes=substitutes,
            patience=self.patience,
        )
        replaced = [step for step, kind in substitutes.items() if kind == "solution"]
        parameters = {s: self._reading(s).parameters if s in self.order else [] for s in replaced}
        run_step = partial(self.graders.run_step, load, parameters)
        answer = AnswerProxy(self._connected(reading), load, self.graders.limits, run_step)
        return ExampleTrials(answer, self.graders.recorded[name])

    def _reading(self, name: str) -> Reading:
        """The one that an exercise's result came from, or else its first."""
        return self.chosen[name][0] if name in self.chosen else next(self.work.readings(name))

    def _callees(self, reading: Reading, name: str) -> list[str]:
        found = sorted(reading.calls)
        for callee in found:
            found += sorted(self._reading(callee).calls.difference(found))
        return [callee for callee in found if callee != name]

    def _connected(self, reading: Reading) -> Channel:
        if not self.channel:
            readings = [reading, *map(self._reading, self.order)]
            packages = {package for each in readings for package in each.packages}
            if any(not each.reads.isdisjoint(_IMPORTS_BY_STRING) for each in readings[1:]):
                packages |= {library.name for library in self.graders.course.config.libraries}
            self.channel = self.connect(packages)
        return self.channel

    def _disconnect(self) -> None:
        if self.channel:
            self.channel.close()
        self.channel = None


def _timed_out(run: ExerciseRun) -> bool:
    return bool(run.halted and run.halted.status == "timeout")


def _merit(result: ExerciseResult) -> tuple[bool, float, bool]:
    """Of equal marks, an answer that ran tells more than one that raised."""
    ran = result.status == "failed" and not result.source_line
    return result.status in ("passed", "grader_error"), result.credit, ran


def _clash(step: str, container: str) -> Finding:
    kind = _CONTAINERS.get(container, "another kind of container")
    return Finding(
        f"Your `{step}` returns {kind}, and the code that takes its result needs a plain array.",
        "Each is right by itself, so this costs no marks, but together they fail when you run "
        f"them. Have `{step}` return NumPy arrays of real numbers.",
    )
