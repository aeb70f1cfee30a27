"""One run of an exercise's graders on one answer."""

from collections.abc import Callable
from dataclasses import dataclass

from pcakit.diagnosis.examples import ExampleTrials
from pcakit.diagnosis.named import NamedMistake, name_mistakes
from pcakit.execution.answer import Outcome
from pcakit.execution.protocol import Channel, Halted
from pcakit.grading.student import Student
from pcakit.grading.suite import SKIPPED, GraderTest, Suite

_MAX_RESTARTS = 2


@dataclass(frozen=True)
class TestRun:
    test: GraderTest
    error: BaseException | None
    calls: list[Outcome]


class ExerciseRun:
    def __init__(self, suite: Suite, trials: ExampleTrials, seed: str) -> None:
        self.suite, self.trials, self.answer, self.seed = suite, trials, trials.answer, seed
        self.tests = suite.tests[self.answer.name]
        self.may_change_arguments = suite.settings.exercises[self.answer.name].may_change_arguments
        self.runs: list[TestRun] = []  # a skipped test has none
        self.named: list[NamedMistake] = []
        self.public_calls: list[Outcome] = []  # those made before any hidden data was seen
        self.halted: Halted | None = None  # the first time that it had to be stopped

    def run(self, test: GraderTest) -> BaseException | None:
        answer, before = self.answer, len(self.answer.outcomes)
        # A call that an earlier test made is not made again. One test may well repeat its own.
        answer.reusable = dict(answer.replies)
        error = self.suite.run(test, Student(self.trials), self.seed)
        self.halted = self.halted or answer.halted
        if isinstance(error, SKIPPED):
            return None
        if not error and not answer.outcomes[before:] and not self.trials.outcomes:
            error = RuntimeError("it passed without calling the student's code")
        self.runs.append(TestRun(test, error, answer.outcomes[before:]))
        return error

    def passes(self) -> bool:
        """Runs the graders as far as the first failure."""
        return not any(map(self.run, self.tests)) and self.kept_the_rules()

    def kept_the_rules(self) -> bool:
        self.answer.audit()
        self.halted = self.halted or self.answer.halted
        return not (self.halted or self.banned_calls or self.mutating_calls)

    def examine(self, restart: Callable[[], Channel]) -> None:
        """Runs every grader, in a worker that has seen no hidden data.

        All that may be shown is gathered before the first hidden test, so student code has no
        hidden input to smuggle into it.
        """
        for test in self.tests:
            if not test.hidden:
                self.run(test)
        sound = self.trials.is_right_on_plain()
        self.named = name_mistakes(self.trials)
        self.public_calls = list(self.answer.outcomes)
        # An answer that hangs in a special case only can still earn the other checks.
        restarts = _MAX_RESTARTS if sound else 0
        for test in self.tests:
            if test.hidden:
                self.halted = self.halted or self.answer.halted
                if self.answer.halted and restarts:
                    restarts -= 1
                    self.answer.attach(restart())
                self.run(test)
        self.kept_the_rules()

    def is_public(self, call: Outcome) -> bool:
        return any(call is public for public in self.public_calls)

    @property
    def first_stopped_call(self) -> Outcome | None:
        stops = ("TimeUp", "MemoryError", "Halted")
        return next((c for c in self.answer.outcomes if c.error and c.error.type in stops), None)

    @property
    def banned_calls(self) -> list[Outcome]:
        return [call for call in self.answer.outcomes if call.banned]

    @property
    def mutating_calls(self) -> list[Outcome]:
        calls = () if self.may_change_arguments else self.answer.outcomes
        return [call for call in calls if call.mutated]

    def suspect_runs(self) -> list[TestRun]:
        """Failures that may be the grader's own: a crash in it, or unlucky hidden data."""
        failed = [run for run in self.runs if run.error]
        only_hidden = all(run.test.hidden for run in failed) and not self.halted
        return [run for run in failed if only_hidden or not isinstance(run.error, AssertionError)]
