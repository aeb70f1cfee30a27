"""Everything of the course's that marking an assignment takes, loaded once."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from types import ModuleType
from typing import Any

from pcakit.compare import same
from pcakit.diagnosis.examples import load_recorded
from pcakit.diagnosis.named import Finding
from pcakit.execution.bans import BanWatcher
from pcakit.execution.executor import LiveHost
from pcakit.execution.protocol import Load, StandInResult
from pcakit.grading.run import ExerciseRun, Run
from pcakit.grading.student import Student
from pcakit.grading.suite import Suite
from pcakit.model import importing as modules
from pcakit.model.course import Course
from pcakit.sandboxes.channel import Channel, LiveChannel, Reply


class AssignmentGraders:
    def __init__(self, course: Course, assignment: str, *, hidden: bool) -> None:
        self.course, self.assignment = course, assignment
        self.settings = course.assignment(assignment)
        self.limits = course.config.limits
        bans = (name for exercise in self.settings.exercises.values() for name in exercise.banned)
        self.watched = tuple(dict.fromkeys([*course.config.banned, *bans]))
        self.suite = Suite(course, assignment, hidden=hidden)
        self.recorded = load_recorded(course, assignment)
        self.reference: ModuleType | None = None
        if hidden:
            self.reference = modules.load_file(course, course.solution(assignment))

    def student(
        self,
        channel: Channel,
        name: str,
        programs: dict[str, tuple[bytes, ...]],
        imports: list[str],
        stand_ins: dict[str, list[str]],
        own_modules: Iterable[tuple[str, bytes]] = (),
    ) -> Student:
        """`stand_ins` has the steps to replace, with the student's names for their parameters."""
        exercise = self.settings.exercises[name]
        banned = (*self.course.config.banned, *exercise.banned)
        load = Load(
            name,
            programs,
            frozenset(stand_ins),
            banned,
            tuple(exercise.allowed),
            tuple(imports),
            self.watched,
            tuple(own_modules),
        )

        def stand_in(reply: Reply) -> StandInResult:
            return self._stand_in(reply, stand_ins, load)

        return Student(channel, load, self.limits, self.recorded[name], stand_in, self.reference)

    def live_student(self, name: str, answer: Callable[..., Any]) -> Student:
        """One of the course's own functions in a student's place."""
        return self.student(LiveChannel(LiveHost(self.limits, {name: answer})), name, {}, [], {})

    def _stand_in(self, reply: Reply, stand_ins: dict[str, list[str]], load: Load) -> StandInResult:
        """Runs a step of the solution for student code, which so never holds the solution."""
        try:
            parameters = stand_ins[reply["stand_in"]]
            step = getattr(self.reference, reply["stand_in"])
            official = list(inspect.signature(step).parameters)
            renamed = dict(zip(parameters, official, strict=False))
            kwargs = {renamed.get(key, key): value for key, value in reply["kwargs"].items()}
            kwargs = {key: value for key, value in kwargs.items() if key in official}
            # What an exercise may not call, it may not have called for it.
            tripwire = BanWatcher(load.banned, load.allowed, {id(vars(self.reference))}, ())
            with warnings.catch_warnings(action="ignore"), tripwire:
                value = step(*reply["args"][: len(official)], **kwargs)
            if tripwire.tripped or inspect.isclass(step):
                return StandInResult(None, f"{step.__name__} cannot do this exercise's work")
            return StandInResult(value)
        except Exception:  # the arguments can be any plain data at all
            return StandInResult(None, "an earlier step was given arguments that do not suit it")

    def own_fault(self, attempt: ExerciseRun) -> str | None:
        """Says so if a test failed through no fault of the student's: the solution fails it too."""
        name = attempt.student.load.name
        for run in attempt.suspect_runs():
            error = (
                run.error if not run.calls and not isinstance(run.error, AssertionError) else None
            )
            if self.reference and not error:
                solution = self.live_student(name, getattr(self.reference, name))
                error = ExerciseRun(self.suite, solution, attempt.seed).run(run.test).error
            if error:
                return (
                    f"The grader {run.test.item.name} is at fault ({type(error).__name__}), "
                    "not this answer. The instructor can find out why with `pcakit verify`."
                )
        return None

    @cached_property
    def _conventions(self) -> dict[tuple[str, str], list[Callable[..., Any]]]:
        from pcakit.authoring.mistakes import load_mistakes

        known = load_mistakes(self.course, self.assignment)
        return {(m.exercise, m.id): m.variants for m in known if m.convention}

    def is_excused(self, student: Student, finding: Finding, run: Run) -> bool:
        """Whether each call of a failed test gave what the other convention gives."""
        if not self.reference:
            return True  # no marks hang on a learner's own check
        name = student.load.name
        for variant in self._conventions.get((name, finding.id), []):
            other = self.live_student(name, variant)
            pairs = [(call, other.call(call.args, call.kwargs, call.driver)) for call in run.calls]
            if pairs and all(
                other.has_result(due) and same(student.fingerprint(got), other.fingerprint(due))
                for got, due in pairs
            ):
                return True
        return False
