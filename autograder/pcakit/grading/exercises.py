"""Grades one piece of work, exercise by exercise, so that a mistake costs marks in one place."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from pcakit.execution.protocol import Channel
from pcakit.grading.figures import Figures
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.loading import AnswerLoader, Connect, Setup, Substitutes
from pcakit.grading.run import ExerciseRun
from pcakit.grading.verdict import judge, public_failure
from pcakit.model.results import ExerciseResult, Finding, verdict
from pcakit.reading.programs import Work

_CONTAINERS = {
    "list": "a list",
    "tuple": "a tuple",
    "DataFrame": "a DataFrame",
    "Series": "a Series",
    "matrix": "an `np.matrix`",
    "ndarray": "complex numbers",
}


class ExerciseGrader:
    def __init__(
        self,
        graders: AssignmentGraders,
        work: Work,
        connect: Connect,
        seed: str,
        *,
        patience: float = 1,
        replays: bool = False,
    ) -> None:
        """`replays` allows the short cut for right answers."""
        self.graders, self.work, self.seed, self.replays = graders, work, seed, replays
        self.loader = AnswerLoader(graders, work, connect, patience)
        self.order = list(graders.settings.exercises)
        self.results: dict[str, ExerciseResult] = {}
        self.runs: dict[str, ExerciseRun] = {}  # the one that each result came from
        self.unlisted: dict[str, set[str]] = {}  # libraries in use that the course does not list
        self.running = ""

    def grade(self, names: Iterable[str], *, figures: bool = False) -> dict[str, ExerciseResult]:
        """A plot that fails always gets its picture. With `figures`, so does one that passes."""
        names, pictures = list(names), Figures(self.loader)
        try:
            for name in names if figures and self.replays else ():
                if not self.work.verdict(name):
                    pictures.draw_ahead(name)
            for name in names:
                self.result(name)
            # What is shown must come from a worker that has seen nothing hidden.
            self.loader.disconnect()
            for name in names:
                if name in self.runs and (result := self.results[name]).checks:
                    if result.status == "failed" or (figures and result.status == "passed"):
                        result = replace(result, figure=pictures.of(name))
                    self.results[name] = self._with_faulty_lines(name, result)
        finally:
            self.loader.disconnect()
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

    def _with_faulty_lines(self, name: str, result: ExerciseResult) -> ExerciseResult:
        run, (reading, substitutes) = self.runs[name], self.loader.chosen[name]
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
                        self.loader.disconnect()
                answer = self.loader.trials(name, Setup(reading, substitutes)).answer
                result = with_lines(result, failure, brief, answer, self.work)
                self.loader.done_with(answer)
        return result

    def _mark(self, name: str) -> ExerciseResult:
        earlier = self.order[: self.order.index(name)]
        callees = self.loader.callees(name, self.loader.reading(name))
        steps = [step for step in earlier if step in callees]
        broken = [step for step in steps if self.result(step).status != "passed"]
        # Credit is for chaining one's own steps, so there must be some work to chain.
        follows_through = bool(broken and self.graders.reference) and any(
            self.result(step).credit for step in earlier
        )
        tried = []
        for setup in self._setups(name, steps, broken, follows_through):
            tried.append((*self._try(name, setup), setup))
            if tried[-1][0].status in ("passed", "timeout", "grader_error"):
                break
        if tried:
            best, self.runs[name], self.loader.chosen[name] = max(tried, key=lambda t: _merit(t[0]))
            if best.status == "passed" or not broken or follows_through:
                return best
            if self.graders.reference and best.credit:
                return best
        names = ", ".join(f"`{step}`" for step in broken)
        message = f"It depends on {names}, which must be put right first."
        return verdict("failed" if self.graders.reference else "waiting", message)

    def _setups(
        self, name: str, steps: list[str], broken: list[str], follows_through: bool
    ) -> Iterator[Setup]:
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
        for reading in self.loader.readings(name):
            yield from (Setup(reading, substitutes) for substitutes in replaced)
        # A dropped exercise costs nothing, even when a later one calls what is left of it.
        reads = set[str]().union(*(self.loader.reading(each).reads for each in (name, *steps)))
        if replaced and (dropped := self.graders.dropped & reads):
            replaced[0] = replaced[0] | dict.fromkeys(dropped, "solution")
            yield Setup(self.loader.reading(name), replaced[0])
        # A step may rightly return lists or a table, and its caller rightly expect an array.
        passed = [step for step in steps if step not in broken and self._works_on_arrays(step)]
        if passed and replaced:

            def converting(steps: Iterable[str]) -> Setup:
                return Setup(
                    self.loader.reading(name), replaced[0] | dict.fromkeys(steps, "arrays")
                )

            trials = self.loader.trials(name, converting(passed))
            for example in trials.recorded.probes[:1]:
                trials.outcome(example)
            self.loader.done_with(trials.answer)
            if clashing := list(trials.answer.converted):
                yield from (converting([step]) for step in clashing)
                yield converting(passed)

    def _works_on_arrays(self, name: str) -> bool:
        examples = self.graders.recorded[name].probes
        return any(isinstance(arg, np.ndarray) for example in examples for arg in example.args)

    def _try(self, name: str, setup: Setup) -> tuple[ExerciseResult, ExerciseRun]:
        self.running = name

        def new_run() -> ExerciseRun:
            return ExerciseRun(self.graders.suite, self.loader.trials(name, setup), self.seed)

        def restart() -> Channel:
            self.loader.disconnect()
            return self.loader.connected(setup.reading)

        # Right answers share a worker. A failure is confirmed in a fresh one, where no other
        # function can have left anything behind and no hidden data has been seen.
        passed = False
        if not setup.reading.program.whole_file and "arrays" not in setup.substitutes.values():
            if self.replays:
                passed = self.graders.replay(name, self.seed).passes(run := new_run())
            elif self.loader.channel:
                # With nothing hidden, a timeout needs no second run, which would double the wait.
                passed = (run := new_run()).passes()
                run.public_calls = run.answer.outcomes
                passed |= not self.graders.reference and _timed_out(run)
        if not passed:
            self.loader.disconnect()
            (run := new_run()).examine(restart)
        self.loader.done_with(run.answer)
        result = judge(run, self.work, self.graders)
        if result.status == "failed" and run.named and not run.banned_calls:
            result = replace(result, credit=max(result.credit, self.graders.slip_credit(run)))
        notes = [_clash(*pair) for pair in run.answer.converted.items()]
        return replace(result, findings=result.findings + notes), run

    def _library_warnings(self, name: str) -> list[Finding]:
        listed = [library.name for library in self.graders.course.config.libraries]
        known = {*listed, *sys.stdlib_module_names, "pcakit"}
        self.unlisted[name] = next(self.loader.readings(name)).packages - known
        return [
            Finding(
                f"It uses `{package}`, which is not one of the course's libraries.",
                f"Grading may not have it. You can count on {', '.join(listed)} and Python's own.",
            )
            for package in sorted(self.unlisted[name])
        ]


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
