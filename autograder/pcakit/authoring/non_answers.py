"""Answers that do no work. A test that one of them passes is too weak."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pcakit.compare import same
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.live import live_grader
from pcakit.grading.run import ExerciseRun


def weak_tests(graders: AssignmentGraders, name: str, seed: str) -> Iterator[tuple[str, list[str]]]:
    """What a non-answer returns, and the titles of the tests that give it marks."""
    solution = getattr(graders.reference, name)
    if isinstance(solution, type):
        return
    answers: dict[str, Callable[..., Any]] = {
        "nothing": lambda *args, **kwargs: None,
        "its first argument": lambda *args, **kwargs: args[0],
        "its arguments": lambda *args, **kwargs: args,
    }
    examples = graders.recorded[name].examples
    # An exercise that draws has no result to turn into zeros.
    if not (examples and all(example.driver for example in examples)):
        answers["zeros"] = lambda *args, **kwargs: _blank(solution(*copy.deepcopy(args), **kwargs))
    if any(example.expected is True for example in examples):  # `zeros` returns False
        answers["True"] = lambda *args, **kwargs: True
    for kind, answer in answers.items():
        result = live_grader(graders, {name: answer}, seed).result(name)
        if result.status == "passed":
            yield kind, [check.title for check in result.checks]
        elif result.credit and (titles := _passed_though_wrong(graders, name, answer, seed)):
            yield kind, titles


def _passed_though_wrong(
    graders: AssignmentGraders, name: str, answer: Callable[..., Any], seed: str
) -> list[str]:
    """The titles of the tests that pass though a call gave something other than the solution's.

    The others are sound: a test of a special case may rightly expect 0, None or its own input.
    """
    was_right: list[bool] = []

    def watched(*args: Any, **kwargs: Any) -> Any:
        was_right.append(True)  # a call that raises is not counted as wrong
        value = answer(*args, **kwargs)
        expected = getattr(graders.reference, name)(*copy.deepcopy(args), **copy.deepcopy(kwargs))
        was_right[-1] = same(value, expected)
        return value

    titles = []
    for test in graders.suite.tests[name]:
        was_right.clear()
        failure = ExerciseRun(graders.suite, graders.trusted(name, watched), seed).run(test)
        if not failure and not all(was_right):
            titles.append(test.title)
    return titles


def _blank(value: Any) -> Any:
    """A value of the same shape, with nothing in it."""
    match value:
        case dict():
            return {key: _blank(item) for key, item in value.items()}
        case tuple():
            return tuple(map(_blank, value))
        case list():
            return list(map(_blank, value))
        case None | str() | bytes() | set() | frozenset() | int() | float():
            return type(value)()
    return np.zeros_like(value)
