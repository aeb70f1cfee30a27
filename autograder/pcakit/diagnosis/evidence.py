"""Puts one failing call into words: its input, what came back, and what was expected."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pcakit.compare import Mismatch, assert_close, same
from pcakit.diagnosis.examples import RETURNS_NONE, ExampleTrials, RecordedExample
from pcakit.diagnosis.named import NamedMistake
from pcakit.diagnosis.values import labelled, show
from pcakit.execution.answer import Outcome
from pcakit.model.results import Comparison, ExerciseResult, verdict
from pcakit.reading.programs import Work


class Failure(NamedTuple):
    """What the public part of grading saw of an answer."""

    trials: ExampleTrials
    named: list[NamedMistake]
    call: Outcome | None  # of a public test that failed
    expected: Any  # for that call, if the test said
    mutating: Outcome | None


def compare_call(trials: ExampleTrials, call: Outcome, expected: Any) -> Comparison:
    got, wanted = show(call.value), "" if expected is None else show(expected)
    if isinstance(expected, str) and expected == RETURNS_NONE:
        wanted = "None"
    if call.error:
        stopped = call.error.type in ("TimeUp", "Halted")
        got = "no result: it was stopped" if stopped else f"{call.error.type} (no result)"
    elif got == wanted:
        got, wanted = show(call.value, 9), show(expected, 9)
    return Comparison(*_describe_inputs(trials, call), got, wanted)


def explain_call(
    trials: ExampleTrials, call: Outcome, reason: str, expected: Any, work: Work
) -> ExerciseResult:
    """A public call that failed: the student's own line, or what came back beside what was due."""
    if not call.error:
        advice = (
            "Work this example through by hand, and compare each step with what your code does."
        )
        result = verdict("failed", f"Your result {reason}.", advice)
    elif call.error.type == "TooLarge":
        result = verdict("failed", "Your result is far larger than it should be.")
    elif not call.error.filename:
        result = verdict(
            "failed",
            "Your answer cannot be used in the way that the docstring describes: "
            f"{call.error.text or call.error.type}",
            "Compare its names, its parameters and what it returns with the docstring. "
            f"Python reports this as {call.error.type}.",
        )
    else:
        message = f"Your code raised {call.error.type}: {call.error.text}".removesuffix(": ")
        result = verdict("failed", message, place=work.locate(call.error.filename, call.error.line))
    return replace(result, comparison=compare_call(trials, call, expected), printed=call.printed)


def explain_example(trials: ExampleTrials, example: RecordedExample, work: Work) -> ExerciseResult:
    call, got = trials.outcome(example), trials.fingerprint(example)
    reason, expected = _why_wrong(trials, call, example), example.shown
    if call.driver and isinstance(got, dict) and isinstance(example.expected, dict):
        # A driver's report means nothing to a learner, so show the aspects that differ.
        wrong = _wrong_aspects(got, example.expected)
        call = replace(call, value={key: got[key] for key in wrong})
        # An aspect that is put in words already says what is amiss.
        due = example.expected
        expected = {key: due[key] for key in wrong if not isinstance(due[key], str)} or None
    elif call.driver:
        expected = None if isinstance(expected, dict) else expected
    return explain_call(trials, call, reason, expected, work)


def _wrong_aspects(got: dict[str, Any], expected: dict[str, Any]) -> list[str]:
    """A fingerprint may leave out the aspects that an earlier fault makes meaningless."""
    return [key for key, part in expected.items() if key in got and not same(got[key], part)]


def _why_wrong(trials: ExampleTrials, call: Outcome, example: RecordedExample) -> str:
    fingerprint = trials.recorded.fingerprint
    try:
        got = fingerprint(call.value, *call.args) if fingerprint else call.value
        if fingerprint and isinstance(got, dict) and isinstance(example.expected, dict):
            return f"is not right in this: {'; '.join(_wrong_aspects(got, example.expected))}"
        if fingerprint or _holds_numbers(example.expected):
            assert_close(got, example.expected)
    except Mismatch as mismatch:
        return mismatch.reason
    except Exception:  # the value can be any plain data at all
        return "does not have the form that the docstring describes"
    return "is not the expected one"


def _holds_numbers(value: Any) -> bool:
    try:
        return np.asarray(value).dtype.kind in "iuf"
    except ValueError:
        return False


def _describe_inputs(trials: ExampleTrials, call: Outcome) -> tuple[str, str]:
    parameters = trials.recorded.parameters
    if call.driver:
        parameters = list(call.driver.__code__.co_varnames[1 : call.driver.__code__.co_argcount])
    names = [*parameters, *(f"argument {n + 1}" for n in range(len(parameters), len(call.args)))]
    named = dict(zip(names, call.args, strict=False)) | call.kwargs
    lines = []
    for name, value in named.items():
        whole = isinstance(value, np.ndarray) and value.dtype.kind in "iu"
        lines.append(labelled(f"{name} = ", show(value, 6) + ("  (integers)" if whole else "")))
    return f"{trials.answer.name}({'…' if call.driver else ', '.join(named)})", "\n".join(lines)
