"""Names a mistake from what an answer does on the public examples. It never guesses."""

from typing import Any, NamedTuple

import numpy as np

from pcakit.compare import same
from pcakit.diagnosis.examples import ExampleTrials, Recorded, RecordedExample, RecordedMistake
from pcakit.diagnosis.facts import facts_about
from pcakit.execution.answer import Outcome
from pcakit.model.results import Finding

# Mistakes that any exercise can have: what the code does, then why it matters and where to look.
COMMON = {
    "no-return": (
        "Your function returns nothing (None).",
        "A value that is only computed or printed never reaches the caller. "
        "Check that every path through the function ends in a `return`.",
    ),
    "mutates-input": (
        "Your function changes a value that was passed to it.",
        "The caller still needs its data as it was. Look for `-=`, `/=`, `.sort()` or an "
        "assignment into an argument, and work on a copy instead. A second name for a "
        "list or an array is not a copy.",
    ),
    "integer-input": (
        "Your function is right for decimals, but not for the same numbers as integers.",
        "An integer array cannot hold fractions, so storing them in one cuts them off or "
        "raises an error. Look at the type of each array that you write into.",
    ),
    "ignores-argument": (
        "Your result does not come from the arguments alone.",
        "A function is called with many inputs, not only the lesson's. Look for a stored "
        "answer, or a variable from outside the function used where a parameter belongs.",
    ),
    "fixed-size": (
        "Your code has the size of the lesson's data written into it.",
        "Other data has other numbers of rows and columns. Look for a fixed number where the "
        "argument's own shape belongs.",
    ),
    "banned-library": (
        "Your function calls a library that this exercise bans, so it scores 0.",
        "The point is to build this step yourself. Using the library elsewhere in your file, "
        "to compare results, costs nothing.",
    ),
}


class NamedMistake(NamedTuple):
    id: str
    message: str
    advice: str
    convention: bool = False
    example: RecordedExample | None = None  # one that shows it

    @property
    def finding(self) -> Finding:
        return Finding(self.message, self.advice, self.id)


def common(mistake: str, detail: str = "", example: RecordedExample | None = None) -> NamedMistake:
    message, advice = COMMON[mistake]
    return NamedMistake(mistake, f"{message} {detail}".strip(), advice, example=example)


def name_mistakes(trials: ExampleTrials) -> list[NamedMistake]:
    """The mistakes in an answer's values, root cause first."""
    examples = trials.recorded.probes
    wrong = [example for example in examples if not trials.is_right_on(example)]
    if not wrong or trials.answer.halted:
        return []
    calls = [trials.outcome(example) for example in trials.recorded.with_role("plain")]
    if calls and all(not call.error and not call.driver and call.value is None for call in calls):
        return [common("no-return")]
    if all(example.role == "edge" for example in wrong):
        return _edge_findings(trials, wrong) or _tied_to_lesson(trials, wrong)

    if _always_the_same(calls) and _facts(trials)["unused"]:
        return [common("ignores-argument", "It is the same for every input.", wrong[0])]

    seen = [trials.fingerprint(example) for example in examples]
    for mistake in trials.recorded.mistakes:
        for behaviour in mistake.behaviours:
            agrees = [
                known is None or same(got, known)
                for got, known in zip(seen, behaviour, strict=True)
            ]
            unexplained = [e for e, agreed in zip(examples, agrees, strict=True) if not agreed]
            if all(example.role == "edge" for example in unexplained):
                if mistake.id == "fixed-size":  # unless the size comes from a global variable
                    return _tied_to_lesson(trials, wrong, fixed_size=True)
                # Only an answer that is otherwise sound gains from hearing of its edge cases.
                edges = [e for e in unexplained if mistake.convention and not trials.is_right_on(e)]
                others = _edge_findings(trials, edges)
                if any(trials.outcome(e).error for e in wrong if e.role == "plain"):
                    # The calls that did end may show a second fault.
                    ended = [n for n, e in enumerate(examples) if not trials.outcome(e).error]
                    others += [m for m in _alike_at_first(trials, ended) if m.id != mistake.id]
                return [recorded_mistake(mistake, wrong[0]), *others]
    return _alike_at_first(trials, list(range(len(examples)))) or _tied_to_lesson(trials, wrong)


def _alike_at_first(trials: ExampleTrials, numbers: list[int]) -> list[NamedMistake]:
    """The first known mistake that starts like the answer on the probes of these numbers."""
    examples = [trials.recorded.probes[number] for number in numbers]
    seen = [trials.fingerprint(example) for example in examples]
    for mistake in trials.recorded.mistakes:
        for behaviour in () if mistake.convention else mistake.behaviours:
            if _starts_alike(examples, seen, [behaviour[number] for number in numbers]):
                return [
                    recorded_mistake(
                        mistake, next(e for e in examples if not trials.is_right_on(e))
                    )
                ]
    return []


def _starts_alike(examples: list[RecordedExample], seen: list[Any], behaviour: list[Any]) -> bool:
    """Whether an answer goes wrong first where a known mistake does, and in the same way.

    A driver reports on many aspects of a plot or a class, and several can be wrong at once.
    """
    cases = [
        (got, known, example.expected)
        for example, got, known in zip(examples, seen, behaviour, strict=True)
        if example.role == "plain" and example.driver
    ]
    if not cases or not all(isinstance(part, dict) for case in cases for part in case):
        return False
    for aspect in cases[0][2]:
        if not all(same(got.get(aspect), known.get(aspect)) for got, known, _ in cases):
            return False
        if not all(same(known.get(aspect), right.get(aspect)) for _, known, right in cases):
            return True
    return False


def recorded_mistake(
    mistake: RecordedMistake, example: RecordedExample | None = None
) -> NamedMistake:
    if not mistake.message:
        return common(mistake.id, example=example)
    return NamedMistake(mistake.id, mistake.message, mistake.advice, mistake.convention, example)


def _edge_findings(trials: ExampleTrials, wrong: list[RecordedExample]) -> list[NamedMistake]:
    """Each of these examples differs from an ordinary one in a single way, which it names."""
    known = {mistake.id: mistake for mistake in trials.recorded.mistakes}
    findings: dict[str, NamedMistake] = {}
    for example in wrong:
        if example.reveals in known:
            findings.setdefault(example.reveals, recorded_mistake(known[example.reveals], example))
        elif example.reveals in COMMON:
            findings.setdefault(example.reveals, common(example.reveals, example=example))
    return list(findings.values())


def _tied_to_lesson(
    trials: ExampleTrials, wrong: list[RecordedExample], *, fixed_size: bool = False
) -> list[NamedMistake]:
    """Whether it works only for the lesson's data. Its code has to bear its behaviour out."""
    facts = _facts(trials)
    by_role = {example.role: example for example in trials.recorded.examples}
    lesson, lookalike = by_role.get("lesson"), by_role.get("lookalike")
    right_on_lesson = fixed_size or (lesson is not None and trials.is_right_on(lesson))
    right_on_lookalike = fixed_size or (lookalike is not None and trials.is_right_on(lookalike))

    fails_plain = any(example.role == "plain" for example in wrong)
    written = lesson_sizes(trials.recorded).intersection(facts["numbers"])
    if written and fails_plain and right_on_lesson and right_on_lookalike:
        return [common("fixed-size", f"It uses the number {max(written):g}.", wrong[0])]

    plain = trials.recorded.with_role("plain")
    outside = ", ".join(f"`{name[:40]}`" for name in facts["variables"][:3])
    unused = ", ".join(f"`{name[:40]}`" for name in facts["unused"][:3])
    errors = [trials.outcome(example).error for example in plain]
    undefined = all(error and error.type == "NameError" for error in errors)
    # One small number is easily right by luck, so it has to stand in the code.
    may_be_stored = lesson and (
        type(lesson.expected) is not int or lesson.expected in facts["numbers"]
    )
    only_on_lesson = lookalike and right_on_lesson and not right_on_lookalike
    if (
        (outside and right_on_lesson and fails_plain)
        or (unused and (outside or undefined))
        or (may_be_stored and only_on_lesson and len(wrong) >= len(plain))
    ):
        details = [
            f"It reads {outside} from outside the function." if outside else "",
            f"It never uses {unused}." if unused else "",
        ]
        return [common("ignores-argument", " ".join(details).strip(), wrong[0])]
    return [common("fixed-size", example=wrong[0])] if fixed_size else []


def lesson_sizes(recorded: Recorded) -> set[int]:
    arguments = [arg for example in recorded.with_role("lesson") for arg in example.args]
    sides = {side for arg in arguments if isinstance(arg, np.ndarray) for side in arg.shape}
    return sides | {side - 1 for side in sides}


def _always_the_same(calls: list[Outcome]) -> bool:
    return (
        len(calls) > 1
        and not any(call.error or call.driver for call in calls)
        and all(same(call.value, calls[0].value) for call in calls[1:])
    )


def _facts(trials: ExampleTrials) -> dict[str, list[Any]]:
    told = trials.answer.beside(facts_about)
    kinds = {"numbers": (int, float), "variables": (str,), "unused": (str,)}
    return {
        key: [item for item in told[key] if type(item) in kind]
        if isinstance(told, dict) and isinstance(told.get(key), list)
        else []
        for key, kind in kinds.items()
    }
