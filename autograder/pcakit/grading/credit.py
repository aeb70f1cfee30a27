"""How much of an exercise's points an imperfect answer earns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pcakit.compare import Mismatch, as_array, same
from pcakit.diagnosis.examples import ExampleTrials
from pcakit.execution.answer import Outcome
from pcakit.grading.run import ExerciseRun, TestRun
from pcakit.wire import Table

EDGE_CASE_COST = 0.2  # the most that a sound answer loses for each special case that it misses
SLIP_SHARE = 0.6  # kept by an answer that is right, but rounded or the wrong way round

# Whether a call gave what the solution gives, but for one known difference.
Excuse = Callable[[Outcome], bool]


def credit(run: ExerciseRun, excuses: list[Excuse]) -> float:
    """The share of checks passed. A failed one counts too, if one excuse covers all its calls."""

    def earns(test: TestRun) -> bool:
        return not test.error or any(test.calls and all(map(e, test.calls)) for e in excuses)

    earned = [earns(test) for test in run.runs]
    hidden = [good for test, good in zip(run.runs, earned, strict=True) if test.test.hidden]
    if hidden and not any(hidden):
        return 0  # public data can be learnt by heart
    if _is_constant(run.trials):
        return 0  # it is right only by luck
    faults = bool(run.mutating_calls)
    share = sum(earned) / (len(earned) + faults)
    if run.halted:
        share = min(share, 1 - 1 / len(earned))
    missed = hidden.count(False)
    if hidden and 2 * missed <= len(hidden) and (excuses or run.trials.is_right_on_plain()):
        return max(share, 1 - EDGE_CASE_COST * max(missed + faults, 1))
    return share


def _is_constant(trials: ExampleTrials) -> bool:
    """Whether an answer gives one result for examples that call for different ones."""
    plain = trials.recorded.with_role("plain")
    calls = [trials.outcome(example) for example in plain]
    return (
        not any(call.error or call.driver for call in calls)
        and all(same(call.value, calls[0].value) for call in calls)
        and not all(same(example.expected, plain[0].expected) for example in plain)
    )


def like(other: ExampleTrials, change: Callable[[Any], Any] = lambda value: value) -> Excuse:
    """Excuses a call that gave what the `other` answer gives, after a `change` to that."""
    recorded = other.recorded

    def excuse(got: Outcome) -> bool:
        due = other.answer.call(got.args, got.kwargs, got.driver)
        due = replace(due, value=change(due.value))
        return recorded.has_result(due) and same(*map(recorded.fingerprint_of, (got, due)))

    return excuse


@dataclass(frozen=True)
class Slip:
    """A difference in the form of a result, which leaves the method sound."""

    message: str
    change: Callable[[Any], Any]
    undoes_itself: bool

    def excuse(self, solution: ExampleTrials) -> Excuse:
        if self.undoes_itself:
            exact = like(solution)
            return lambda got: exact(replace(got, value=self.change(got.value)))
        return like(solution, self.change)


def slips_in(trials: ExampleTrials) -> list[Slip]:
    """The slips that account for an answer's results on all the ordinary public examples."""
    plain, fingerprint = trials.recorded.with_role("plain"), trials.recorded.fingerprint_of
    calls = [trials.outcome(example) for example in plain]
    if not plain or any(call.error or call.driver for call in calls) or trials.is_right_on_plain():
        return []

    def fits(slip: Slip, call: Outcome, shown: Any, expected: Any) -> bool:
        if slip.undoes_itself:
            return same(fingerprint(replace(call, value=slip.change(call.value))), expected)
        return same(fingerprint(call), fingerprint(replace(call, value=slip.change(shown))))

    cases = [(call, e.shown, e.expected) for call, e in zip(calls, plain, strict=True)]
    return [
        slip
        for slip in _slips([call.value for call in calls])
        if all(fits(slip, *case) for case in cases)
    ]


def _slips(results: list[Any]) -> Iterator[Slip]:
    yield Slip("Its rows and columns are swapped.", _each_part(np.transpose), undoes_itself=True)
    if _is_pair(results[0]):
        yield Slip("Its two parts are swapped.", lambda v: v[::-1] if _is_pair(v) else v, True)
    # Either part of a pair may be rounded, or both.
    is_pair = all(map(_is_pair, results))
    parts = zip(*results, strict=True) if is_pair else [results]
    places = [_decimal_places(part) for part in parts]
    roundings = [_each_part(partial(np.round, decimals=n or 15)) for n in places]

    def rounded(value: Any) -> Any:
        if is_pair and isinstance(value, list | tuple):
            return tuple(rounding(part) for rounding, part in zip(roundings, value, strict=False))
        return roundings[0](value)

    if any(places):
        yield Slip(f"It is rounded to {max(places)} decimal places.", rounded, undoes_itself=False)


def _decimal_places(results: Iterable[Any]) -> int:
    """From 2 to 8, or 0 if these numbers are not rounded."""
    try:
        numbers = np.concatenate([as_array(result).ravel() for result in results])
    except Mismatch:
        return 0
    fitting = (n for n in range(2, 9) if np.allclose(numbers, numbers.round(n), 0, 1e-13))
    return next(fitting, 0) if (numbers != numbers.round()).any() else 0


def _each_part(change: Callable[..., Any]) -> Callable[[Any], Any]:
    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        try:
            array = change(as_array(value))
        except Mismatch:
            return value
        if isinstance(value, Table) and array.shape == np.shape(value):
            return replace(value, values=array)
        return array

    return changed


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2
