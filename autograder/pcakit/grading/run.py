"""One run of an exercise's graders, and the verdict that follows from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pcakit.compare import Mismatch
from pcakit.diagnosis.evidence import at_line, explain_call, explain_example
from pcakit.diagnosis.named import Finding, common, diagnose
from pcakit.grading.student import Outcome, Student
from pcakit.grading.suite import GraderTest, Suite
from pcakit.model.results import Check, ExerciseResult
from pcakit.reading.answers import NOT_STARTED, Work

_UNCHANGED = "Leaves its arguments unchanged."
_HALT_ADVICE = {
    "timeout": "Look for a loop whose condition can never become false, or for a wait.",
    "crashed": "The function only has to compute its result and return it.",
}


@dataclass(frozen=True)
class Run:
    test: GraderTest
    error: BaseException | None
    calls: list[Outcome]


class ExerciseRun:
    def __init__(self, suite: Suite, student: Student, seed: str) -> None:
        self.suite, self.student, self.seed = suite, student, seed
        self.tests = suite.tests[student.load.name]
        self.runs: list[Run] = []
        self.findings: list[Finding] = []

    def run(self, test: GraderTest) -> Run:
        before = len(self.student.outcomes)
        error = self.suite.run(test, self.student, self.seed)
        calls = self.student.outcomes[before:]
        if not error and not calls:
            error = RuntimeError("it passed without calling the student's code")
        self.runs.append(Run(test, error, calls))
        return self.runs[-1]

    def passes(self) -> bool:
        """Runs the graders as far as the first failure."""
        passed = not any(self.run(test).error for test in self.tests)
        self.student.audit()
        return passed and not (self.student.halted or self.student.banned or self._mutating_calls())

    def examine(self) -> None:
        """Runs every grader, in a worker that has seen no hidden data.

        All that may be shown is gathered before the first hidden test, so student code has no
        hidden input to smuggle into it.
        """
        for test in self.tests:
            if not test.hidden:
                self.run(test)
        self.findings = diagnose(self.student)
        for test in self.tests:
            if test.hidden:
                self.run(test)
        self.student.audit()

    def suspect_runs(self) -> list[Run]:
        """Failures that may be the grader's own: a crash in it, or unlucky hidden data."""
        failed = [run for run in self.runs if run.error]
        only_hidden = all(run.test.hidden for run in failed) and not self.student.halted
        return [run for run in failed if only_hidden or not isinstance(run.error, AssertionError)]

    def result(self, work: Work, excused: Callable[[Finding, Run], bool]) -> ExerciseResult:
        """`excused` says whether a test failed only through a difference of convention."""
        student = self.student
        passed = [run for run in self.runs if not run.error]
        checks = [Check(t.title, t.hidden, any(r.test is t for r in passed)) for t in self.tests]
        findings = list(self.findings)
        if self._mutating_calls():
            checks.append(Check(_UNCHANGED, False, False))
            # It outranks the edge cases, which changing an array in place often causes too.
            roots = [f for f in findings if not f.example or f.example.role == "plain"]
            findings.insert(len(roots), common("mutates-input"))
        if student.banned:
            findings = [common("banned-library", f"It calls `{student.banned}`.")]
            failed = [replace(check, passed=False) for check in checks]
            return _named(ExerciseResult("failed", checks=failed), findings)

        convention = next((finding for finding in findings if finding.convention), None)
        earned = passed + [
            r for r in self.runs if r.error and convention and excused(convention, r)
        ]
        # Public data can be learnt by heart, so it earns nothing without some hidden evidence.
        evidence = any(run.test.hidden for run in earned) or not self.tests[-1].hidden
        credit = len(earned) / len(checks) if evidence else 0
        if student.halted:
            status = student.halted.status
            result = ExerciseResult(
                status, message=str(student.halted), advice=_HALT_ADVICE[status]
            )
            credit = min(credit, 1 - 1 / len(checks))
            return replace(at_line(result, student.halted_at, work), checks=checks, credit=credit)
        if all(check.passed for check in checks):
            return ExerciseResult("passed", checks=checks, credit=1)
        if all(c.error and c.error.type == "NotImplementedError" for c in student.outcomes):
            return self._unfinished(work)
        result = _named(self._evidence(findings, work), findings)
        return replace(result, checks=checks, credit=credit, convention=bool(convention))

    def _mutating_calls(self) -> bool:
        return any(call.mutated for call in self.student.outcomes)

    def _unfinished(self, work: Work) -> ExerciseResult:
        error = self.student.outcomes[0].error if self.student.outcomes else None
        advice = "It still reaches a `raise NotImplementedError`; remove that when you are ready."
        return at_line(replace(NOT_STARTED, advice=advice), error, work)

    def _evidence(self, findings: list[Finding], work: Work) -> ExerciseResult:
        """A public input on which the answer fails, if there is one."""
        student = self.student
        if findings:
            example = findings[0].example
            return explain_example(student, example, work) if example else ExerciseResult("failed")
        for example in student.recorded.examples:
            if example.role in ("plain", "edge") and not student.is_right_on(example):
                return explain_example(student, example, work)
        for run in self.runs:
            if run.error and run.calls and not run.test.hidden:
                reason, expected = f"fails this check: {run.test.title.rstrip('.')}", None
                if isinstance(run.error, Mismatch):
                    reason, expected = run.error.reason, run.error.expected
                return explain_call(student, run.calls[-1], reason, expected, work)
        titles = " ".join(f"“{run.test.title}”" for run in self.runs if run.error)
        return ExerciseResult(
            "failed",
            message=f"It is right on the public examples, but not in these hidden checks: {titles}",
            advice="Read the docstring again, and try an input of each kind that it names.",
        )


def _named(result: ExerciseResult, findings: list[Finding]) -> ExerciseResult:
    if not findings:
        return result
    leading, *lesser = findings
    return replace(
        result,
        mistake=leading.id,
        message=leading.message,
        advice=leading.advice,
        also=[finding.message for finding in lesser],
    )
