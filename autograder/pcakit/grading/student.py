"""The `student` fixture: one exercise of one submission, as a grader sees it."""

from collections.abc import Callable
from typing import Any

from pcakit.compare import Mismatch
from pcakit.diagnosis.examples import ExampleTrials
from pcakit.execution.answer import Outcome


class CallFailed(AssertionError):
    """The student's code raised, or was stopped."""


class Student:
    """`student.f(x)` calls the answer. The exercise's name comes first, so any name will do."""

    def __init__(self, trials: ExampleTrials) -> None:
        self.__trials, self.__answer = trials, trials.answer
        vars(self)[trials.answer.name] = lambda *a, **k: _value(trials.answer.call(a, k))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a grader marked for {self.__answer.name} cannot call {name}")

    def run(self, driver: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Calls `driver(answer, ...)` beside the student's code, for a plot or a class."""
        return _value(self.__answer.call(args, kwargs, driver))

    def run_partly(self, driver: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """As `run`, but if the driver raises an error with a `partial_result`, returns that."""
        outcome = self.__answer.call(args, kwargs, driver)
        return _value(outcome) if outcome.value is None else outcome.value

    def check_examples(self) -> None:
        """Asserts that the answer is right on the recorded examples."""
        trials = self.__trials
        if not trials.recorded.probes:
            raise LookupError(f"{self.__answer.name} has no recorded examples: run pcakit build")
        for example in trials.recorded.probes:
            if not trials.is_right_on(example):
                raise Mismatch("is not right for a small example", example.shown)


def _value(outcome: Outcome) -> Any:
    if outcome.error:
        raise CallFailed
    return outcome.value
