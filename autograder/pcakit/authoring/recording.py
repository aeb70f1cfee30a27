"""Runs the solution and the known mistakes on the examples, and keeps only what they return."""

import contextlib
import inspect
import json
from collections.abc import Callable
from typing import Any

from pcakit.compare import same
from pcakit.diagnosis.examples import Recorded
from pcakit.diagnosis.named import COMMON
from pcakit.diagnosis.stored import from_stored, rounded, to_stored
from pcakit.execution.answer import AnswerProxy
from pcakit.execution.executor import LiveExecutor
from pcakit.execution.protocol import Load
from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.importing import load_file
from pcakit.model.mistakes import Example, Mistake, load_mistakes
from pcakit.sandboxes.in_process import InProcessChannel, no_solution


def record(course: Course, assignment: str) -> dict[str, Any]:
    with contextlib.chdir(course.root):  # where a solution finds `data/`
        return _record(course, assignment)


def _record(course: Course, assignment: str) -> dict[str, Any]:
    path = course.hidden(assignment) / "examples.py"
    written = vars(load_file(course, path)) if path.exists() else {}
    solution = load_file(course, course.solution(assignment))
    mistakes = load_mistakes(course, assignment)
    return {
        name: _record_exercise(
            course,
            getattr(solution, name),
            written.get("EXAMPLES", {}).get(name, []),
            written.get("FINGERPRINTS", {}).get(name),
            [mistake for mistake in mistakes if mistake.exercise == name],
        )
        for name in course.assignment(assignment).exercises
    }


def _record_exercise(
    course: Course,
    solution: Callable[..., Any],
    examples: list[Example],
    fingerprint: Callable[..., Any] | None,
    mistakes: list[Mistake],
) -> dict[str, Any]:
    name, limits = solution.__name__, course.config.limits
    header = {
        "parameters": list(inspect.signature(solution).parameters),
        "fingerprint": _address(fingerprint),
    }
    recorded = Recorded(course, header)

    def proxy(answer: Callable[..., Any]) -> AnswerProxy:
        channel = InProcessChannel(LiveExecutor(limits, {name: answer}))
        return AnswerProxy(channel, Load(name, patience=5), limits, no_solution)

    entries = [_record_example(proxy(solution), recorded, example) for example in examples]
    probes = [
        (example, entry["expected"])
        for example, entry in zip(examples, entries, strict=True)
        if example.role in ("plain", "edge")
    ]
    known = []
    for mistake in mistakes:
        if not mistake.message and mistake.id not in COMMON:
            raise UsageError(f"the first mistake {mistake.id} of {name} needs a docstring")
        behaviours: list[list[Any]] = []
        # The other common mistakes are not recognized by the values that they give.
        for variant in mistake.variants if mistake.message or mistake.id == "fixed-size" else []:
            seen = _behaviour(proxy(variant), recorded, probes, mistake)
            if seen and not any(same(seen, earlier) for earlier in behaviours):
                behaviours.append(seen)
        wording = {"id": mistake.id, "message": mistake.message, "advice": mistake.advice}
        known.append(wording | {"convention": mistake.convention, "behaviours": behaviours})
    return to_stored(header | {"examples": entries, "mistakes": known})


def _record_example(solution: AnswerProxy, recorded: Recorded, example: Example) -> dict[str, Any]:
    call = solution.call(example.args, {}, example.driver)
    if call.error or (example.role != "figure" and not recorded.has_result(call)):
        problem = (
            f"{call.error.type}: {call.error.text}" if call.error else "its fingerprint raised"
        )
        raise UsageError(f"the solution's {solution.name} fails on an example ({problem})")
    entry = {
        "args": list(example.args),
        "driver": _address(example.driver),
        "role": example.role,
        "reveals": example.reveals,
        "expected": None if example.role == "figure" else rounded(recorded.fingerprint_of(call)),
    }
    if recorded.fingerprint and example.role in ("plain", "edge") and not example.driver:
        entry["shown"] = rounded(call.value)
    return entry


def _behaviour(
    wrong: AnswerProxy, recorded: Recorded, probes: list[tuple[Example, Any]], mistake: Mistake
) -> list[Any] | None:
    """A fingerprint for each probe, or None if the plain ones cannot identify this answer."""
    seen: list[Any] = []
    gives_right, gives_wrong, fails = False, False, []
    for example, expected in probes:
        if example.role == "edge" and not mistake.convention:
            seen.append(None)  # edge cases are compared only for an answer that is otherwise sound
            continue
        call = wrong.call(example.args, {}, example.driver)
        seen.append(rounded(recorded.fingerprint_of(call)))
        if not recorded.has_result(call):
            fails.append(len(seen) - 1)
        elif example.role == "plain":
            gives_right |= same(seen[-1], expected)
            gives_wrong |= not same(seen[-1], expected)
    if gives_wrong:  # its values identify it, so the probes on which it raised are not compared
        return [None if index in fails else got for index, got in enumerate(seen)]
    # An error on every probe could have any cause. Errors on only some of them identify it.
    return seen if gives_right and any(probes[i][0].role == "plain" for i in fails) else None


def _address(function: Callable[..., Any] | None) -> str | None:
    if function and not function.__module__.startswith("public."):
        raise UsageError(
            f"students need {function.__name__}, so it belongs under autograder/public"
        )
    return function and f"{function.__module__}:{function.__name__}"


def to_text(recording: dict[str, Any]) -> str:
    """One line for each example and mistake, which keeps the file's diffs readable."""

    def lines(value: Any, depth: int) -> str:
        pad = "\n" + " " * depth
        if depth < 3 and isinstance(value, dict):
            items = (f"{json.dumps(key)}: {lines(item, depth + 1)}" for key, item in value.items())
            return "{" + pad + f",{pad}".join(items) + "}"
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[" + pad + f",{pad}".join(json.dumps(item) for item in value) + "]"
        return json.dumps(value)

    return lines(recording, 1) + "\n"


def _without_shown(part: dict[str, Any]) -> dict[str, Any]:
    """An example's `shown` is raw output, which may rightly differ between machines."""
    return part | {"shown": None} if "reveals" in part else part


def is_current(stored: str, recording: dict[str, Any]) -> bool:
    """Another machine's round-off, or its solver's signs, do not make a recording stale."""

    def judged(text: str) -> Any:
        return from_stored(json.loads(text, object_hook=_without_shown))

    try:
        return same(judged(stored), judged(json.dumps(recording)))
    except ValueError:
        return False
