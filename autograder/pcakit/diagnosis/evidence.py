"""Puts a failure into words. Only public calls ever come here."""

from dataclasses import replace
from typing import Any

import numpy as np

from pcakit.compare import Mismatch, assert_close, same
from pcakit.diagnosis.examples import RecordedExample
from pcakit.diagnosis.values import labelled, show
from pcakit.grading.student import Outcome, Raised, Student
from pcakit.model.results import Comparison, ExerciseResult
from pcakit.reading.answers import Work


def at_line(result: ExerciseResult, error: Raised | None, work: Work) -> ExerciseResult:
    location, text = work.locate(error.filename, error.line) if error else ("", "")
    return replace(result, location=location, source_line=text[:200]) if text else result


def explain_call(
    student: Student, call: Outcome, reason: str, expected: Any, work: Work
) -> ExerciseResult:
    """A failure with no name: the student's own line, or what came back beside what was due."""
    advice = "Work this example through by hand, and compare each step with what your code does."
    got, wanted = show(call.value), "" if expected is None else show(expected)
    if call.error:
        got, advice = f"{call.error.type} (no result)", ""
        message = f"Your code raised {call.error.type}: {call.error.text}".removesuffix(": ")
        if call.error.type == "TooLarge":
            got, message = "too much to show", "Your result is far larger than it should be."
    else:
        message = f"Your result {reason}."
        if got == wanted:
            got, wanted = show(call.value, 9), show(expected, 9)
    result = ExerciseResult(
        "failed",
        message=message,
        advice=advice,
        comparison=Comparison(*_describe_inputs(student, call), got, wanted),
        printed=call.printed,
    )
    return at_line(result, call.error, work)


def explain_example(student: Student, example: RecordedExample, work: Work) -> ExerciseResult:
    call = student.try_example(example)
    reason, expected = _why_wrong(student, call, example), example.shown
    got = student.fingerprint(call)
    if call.driver and isinstance(got, dict) and isinstance(example.expected, dict):
        # A driver's report means nothing to a learner, so show the aspects that differ.
        wrong = _wrong_aspects(got, example.expected)
        call = replace(call, value={key: got[key] for key in wrong})
        # An aspect that is put in words already says what is amiss.
        due = example.expected
        expected = {key: due[key] for key in wrong if not isinstance(due[key], str)} or None
    return explain_call(student, call, reason, expected, work)


def _wrong_aspects(got: dict[str, Any], expected: dict[str, Any]) -> list[str]:
    """A fingerprint may leave out the aspects that an earlier fault makes meaningless."""
    return [key for key, part in expected.items() if key in got and not same(got[key], part)]


def _why_wrong(student: Student, call: Outcome, example: RecordedExample) -> str:
    fingerprint = student.recorded.fingerprint
    try:
        got = fingerprint(call.value, *call.args) if fingerprint else call.value
        if isinstance(got, dict) and isinstance(example.expected, dict):
            return f"is not right in this: {'; '.join(_wrong_aspects(got, example.expected))}"
        assert_close(got, example.expected)
    except Mismatch as mismatch:
        return mismatch.reason
    except Exception:  # the value can be any plain data at all
        return "does not have the form that the docstring describes"
    return "is not the expected one"


def _describe_inputs(student: Student, call: Outcome) -> tuple[str, str]:
    parameters = student.recorded.parameters
    if call.driver:
        parameters = list(call.driver.__code__.co_varnames[1 : call.driver.__code__.co_argcount])
    names = [*parameters, *(f"argument {n + 1}" for n in range(len(parameters), len(call.args)))]
    named = dict(zip(names, call.args, strict=False)) | call.kwargs
    lines = []
    for name, value in named.items():
        whole = isinstance(value, np.ndarray) and value.dtype.kind in "iu"
        lines.append(labelled(f"{name} = ", show(value, 6) + ("  (integers)" if whole else "")))
    return f"{student.load.name}({'…' if call.driver else ', '.join(named)})", "\n".join(lines)
