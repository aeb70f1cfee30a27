"""Everything of the course's that grading an assignment takes, loaded once."""

import inspect
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

from pcakit.diagnosis.examples import ExampleTrials, load_recorded
from pcakit.execution.answer import AnswerProxy
from pcakit.execution.bans import BanWatcher
from pcakit.execution.executor import LiveExecutor
from pcakit.execution.protocol import Load, Reply, StepResult
from pcakit.grading.credit import SLIP_SHARE, Excuse, credit, like
from pcakit.grading.replay import Replay
from pcakit.grading.run import ExerciseRun
from pcakit.grading.suite import Suite
from pcakit.model.course import Course
from pcakit.model.mistakes import Mistake, load_mistakes
from pcakit.sandboxes.in_process import InProcessChannel, no_solution


class AssignmentGraders:
    def __init__(self, course: Course, assignment: str, *, hidden: bool) -> None:
        self.course, self.assignment = course, assignment
        self.settings, self.limits = course.assignment(assignment), course.config.limits
        self.suite = Suite(course, assignment, hidden=hidden)
        self.reference = self.suite.reference  # the solution, which students do not have
        self.recorded = load_recorded(course, assignment)
        self.dropped = {n for n in self.suite.unlisted.values() if hasattr(self.reference, n)}
        self._replays: dict[tuple[str, str], Replay] = {}

    def load_request(self, name: str) -> Load:
        """A request to load an exercise, with its bans."""
        config, exercises = self.course.config, self.settings.exercises
        return Load(
            name,
            banned=(*config.banned, *exercises[name].banned),
            allowed=(*config.allowed, *exercises[name].allowed),
            watched=config.bans_in(self.assignment),
        )

    def trusted(self, name: str, function: Callable[..., Any]) -> ExampleTrials:
        """One of the course's own functions in a student's place."""
        channel = InProcessChannel(LiveExecutor(self.limits, {name: function}))
        answer = AnswerProxy(channel, Load(name, patience=15), self.limits, no_solution)
        return ExampleTrials(answer, self.recorded[name])

    def solution(self, name: str) -> ExampleTrials:
        return self.trusted(name, getattr(self.reference, name))

    def replay(self, name: str, seed: str) -> Replay:
        if (name, seed) not in self._replays:
            self._replays[name, seed] = Replay(ExerciseRun(self.suite, self.solution(name), seed))
        return self._replays[name, seed]

    def run_step(self, load: Load, parameters: dict[str, list[str]], question: Reply) -> StepResult:
        """Runs the solution's step here, so that its code never enters the student's process.

        `parameters` has the student's own names for the parameters of each step that is replaced.
        """
        try:
            own_names = parameters[question["step"]]
            step = getattr(self.reference, question["step"])
            official = list(inspect.signature(step).parameters)
            renamed = dict(zip(own_names, official, strict=False))
            kwargs = {renamed.get(key, key): value for key, value in question["kwargs"].items()}
            kwargs = {key: value for key, value in kwargs.items() if key in official}
            # An exercise must not get round its own ban by having the solution make the call.
            bans = BanWatcher(load.banned, load.allowed, {id(vars(self.reference))}, ())
            with warnings.catch_warnings(action="ignore"), bans:
                value = step(*question["args"][: len(official)], **kwargs)
            if bans.tripped or inspect.isclass(step):
                return StepResult(None, f"{step.__name__} cannot do this exercise's work")
            return StepResult(value)
        except Exception:  # the arguments can be any plain data at all
            return StepResult(None, "an earlier step was given arguments that do not suit it")

    def own_fault(self, run: ExerciseRun) -> str | None:
        """Says so if a test failed through no fault of the student's: the solution fails it too."""
        name = run.answer.name
        if not run.runs:
            return f"Every grader of {name} is skipped, so there is nothing to mark it by."
        for test in run.suspect_runs():
            error = None if test.calls or isinstance(test.error, AssertionError) else test.error
            if self.reference and not error:
                error = ExerciseRun(self.suite, self.solution(name), run.seed).run(test.test)
            if error:
                return (
                    f"The grader {test.test.item.name} is at fault ({type(error).__name__}), "
                    "not this answer. The instructor can find out why with `pcakit verify`."
                )
        return None

    def conventions(self, name: str, mistake: str) -> list[Excuse]:
        """An excuse for each known way of following another convention, or of making a slip."""
        known = (m for m in self._mistakes if (m.exercise, m.id) == (name, mistake))
        return [like(self.trusted(name, variant)) for m in known for variant in m.variants]

    def slip_credit(self, run: ExerciseRun) -> float:
        """What an answer earns if its leading mistake is known to be a mere slip."""
        key = [(run.answer.name, named.id) for named in run.named[:1]]
        if not any(known.slip and [(known.exercise, known.id)] == key for known in self._mistakes):
            return 0
        return SLIP_SHARE * credit(run, self.conventions(*key[0]))

    @cached_property
    def _mistakes(self) -> list[Mistake]:
        return load_mistakes(self.course, self.assignment) if self.reference else []
