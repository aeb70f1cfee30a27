"""The result that follows from a run: its status, its findings and its evidence."""

import hashlib
from dataclasses import replace

from pcakit.compare import Mismatch
from pcakit.diagnosis.evidence import Failure, compare_call, explain_call, explain_example
from pcakit.diagnosis.named import NamedMistake, common
from pcakit.diagnosis.stored import rounded, to_stored
from pcakit.grading.credit import SLIP_SHARE, credit, slips_in
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.run import ExerciseRun, TestRun
from pcakit.model.results import Check, Comparison, ExerciseResult, Finding, verdict
from pcakit.reading.programs import NOT_STARTED, Work, missing

_UNCHANGED = "Leaves its arguments unchanged."
_HALT_ADVICE = {
    "timeout": "Look for a loop whose condition can never become false, or for a wait.",
    "crashed": "The function only has to compute its result and return it.",
}


def judge(run: ExerciseRun, work: Work, graders: AssignmentGraders) -> ExerciseResult:
    if fault := graders.own_fault(run):
        return verdict("grader_error", fault)
    checks = [
        Check(test.test.title, test.test.hidden, not test.error, _evidence(run, test, graders))
        for test in run.runs
    ]
    checks += [Check(_UNCHANGED, False, False)] if run.mutating_calls else []
    if all(check.passed for check in checks) and not (run.halted or run.banned_calls):
        return ExerciseResult("passed", checks=checks, credit=1)
    errors = [call.error for call in run.answer.outcomes]
    if errors and errors[0] and all(e and e.type == "NotImplementedError" for e in errors):
        advice = "It still reaches a `raise NotImplementedError`; remove that when you are ready."
        place = work.locate(errors[0].filename, errors[0].line)
        return verdict("not_attempted", NOT_STARTED.message, advice, place)
    if errors and errors[0] and errors[0].type == "NotCallable":
        return missing(run.answer.name, "The name holds a value, which cannot be called.")
    if run.banned_calls:
        result, checks = _banned(run, work), [replace(check, passed=False) for check in checks]
    elif run.halted:
        result = replace(_halted(run, work), credit=credit(run, []))
    else:
        result = _wrong(run, work, graders)
    return replace(result, checks=checks, behaviour=_behaviour(run, result, checks))


def public_failure(run: ExerciseRun) -> Failure:
    """What the search for the faulty line starts from. It holds nothing of a hidden test's."""
    test = next((t for t in run.runs if t.error and t.calls and not t.test.hidden), None)
    mutating = next(filter(run.is_public, run.mutating_calls), None)
    call, expected = (test.calls[-1], _complaint(test)[1]) if test else (None, None)
    return Failure(run.trials, run.named, call, expected, mutating)


def _banned(run: ExerciseRun, work: Work) -> ExerciseResult:
    call = run.banned_calls[0]
    assert call.banned
    pattern, function, filename, line = call.banned
    name = pattern if pattern in run.answer.load.banned else "a banned library"
    # The worker's own words could spell out hidden data, once it has seen some.
    if function and run.is_public(call):
        name = function[:100]
    mistake = common("banned-library", f"It calls `{name}`.")
    return _with_names(verdict("failed", "", place=work.locate(filename, line)), [mistake])


def _halted(run: ExerciseRun, work: Work) -> ExerciseResult:
    assert run.halted
    status, call = run.halted.status, run.first_stopped_call
    place = work.locate(call.error.filename, call.error.line) if call and call.error else ("", "")
    result = verdict(status, str(run.halted), _HALT_ADVICE[status], place)
    if not call or not run.is_public(call):
        return result
    return replace(result, comparison=compare_call(run.trials, call, None), printed=call.printed)


def _wrong(run: ExerciseRun, work: Work, graders: AssignmentGraders) -> ExerciseResult:
    name, named = run.answer.name, list(run.named)
    result = _public_failure(run, work)
    convention = next((mistake for mistake in named if mistake.convention), None)
    earned = credit(run, graders.conventions(name, convention.id) if convention else [])
    if not convention and (slips := slips_in(run.trials)):
        excuses = [slip.excuse(graders.solution(name)) for slip in slips if graders.reference]
        earned = max(earned, SLIP_SHARE * credit(run, excuses))
        if not named:
            message = f"Your result is right but for one thing. {slips[0].message}"
            result = replace(
                result, findings=[Finding(message, "Return just what the docstring asks for.")]
            )
    if run.mutating_calls:
        # It outranks the edge cases, which changing an array in place often causes too.
        roots = [m for m in named if not m.example or m.example.role == "plain"]
        if roots or not run.trials.recorded.probes or run.trials.is_right_on_plain():
            named.insert(len(roots), common("mutates-input"))
        else:  # its values are wrong as well, in a way that has no name
            result = replace(result, findings=[*result.findings, common("mutates-input").finding])
    # With no hidden checks to go by, a learner's own check takes a convention at its word.
    is_sound = bool(convention) and (earned > 0 or not graders.reference)
    return replace(_with_names(result, named), credit=earned, convention=is_sound)


def _public_failure(run: ExerciseRun, work: Work) -> ExerciseResult:
    """A public input on which the answer fails, if there is one."""
    trials = run.trials
    if run.named:
        example = run.named[0].example
        return explain_example(trials, example, work) if example else ExerciseResult("failed")
    for example in trials.recorded.probes:
        if not trials.is_right_on(example):
            return explain_example(trials, example, work)
    for test in run.runs:
        if test.error and test.calls and not test.test.hidden:
            return explain_call(trials, test.calls[-1], *_complaint(test), work)
    titles = " ".join(f"“{test.test.title}”" for test in run.runs if test.error)
    return verdict(
        "failed",
        f"It is right on the public examples, but not in these hidden checks: {titles}",
        "Read the docstring again, and try an input of each kind that it names.",
    )


def _complaint(test: TestRun) -> tuple[str, object]:
    """What completes "Your result ...", and the value that was expected."""
    if isinstance(test.error, Mismatch):
        return test.error.reason, test.error.expected
    return f"fails this check: {test.test.title.rstrip('.')}", None


def _evidence(run: ExerciseRun, test: TestRun, graders: AssignmentGraders) -> Comparison | None:
    """The failing call of a hidden test, for staff."""
    if not (test.test.hidden and test.error and test.calls):
        return None
    call, expected = test.calls[-1], _complaint(test)[1]
    if call.error and call.error.type == "Halted" and call is not run.first_stopped_call:
        return None  # it was never made
    if expected is None or call.driver:
        solution = graders.solution(run.answer.name)
        due = solution.answer.call(call.args, call.kwargs, call.driver)
        expected = solution.recorded.fingerprint_of(due) if call.driver else due.value
        if call.driver and not call.error:
            call = replace(call, value=solution.recorded.fingerprint_of(call))
    comparison = compare_call(run.trials, call, expected)
    if call.error and call.error.text:
        return replace(comparison, got=f"{call.error.type}: {call.error.text}")
    return comparison


def _with_names(result: ExerciseResult, named: list[NamedMistake]) -> ExerciseResult:
    """Names take the place of the plain account of a failure, and keep its line."""
    if not named:
        return result
    leading = replace(named[0].finding, location=result.location, source_line=result.source_line)
    return replace(result, findings=[leading, *(mistake.finding for mistake in named[1:])])


def _behaviour(run: ExerciseRun, result: ExerciseResult, checks: list[Check]) -> str:
    """Equal for answers that give the same results for the public inputs, and the same verdicts."""
    trials = run.trials
    seen = [trials.fingerprint(e) for e in trials.recorded.probes if e in trials.outcomes]
    seen = seen or [trials.recorded.fingerprint_of(call) for call in run.public_calls]
    if run.banned_calls:
        seen = []
    facts = result.status, result.mistake, [c.passed for c in checks], to_stored(rounded(seen, 4))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
