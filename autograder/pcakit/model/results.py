"""The one result record. Every interface produces it, and every renderer only formats it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

FORMAT = 1

ExerciseStatus = Literal[
    "passed",
    "failed",
    "not_attempted",
    "waiting",  # it calls an exercise that is not right yet; only in a learner's own check
    "timeout",
    "crashed",  # it ended the interpreter, or went past a limit other than time
    "grader_error",
]
SubmissionStatus = Literal["graded", "ungradable", "grader_error"]


@dataclass(frozen=True)
class Comparison:
    """An input, with what came back beside what was expected. All of it is plain text."""

    call: str
    inputs: str
    got: str
    expected: str


@dataclass(frozen=True)
class Check:
    title: str
    hidden: bool
    passed: bool
    # The failing call of a hidden check. It holds hidden data, so it is for staff alone.
    evidence: Comparison | None = None


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with an answer."""

    message: str  # what happened
    advice: str = ""  # why it matters, and where to look
    mistake: str | None = None  # its id, if it is a known one
    location: str = ""  # such as "cell 4, line 2"
    source_line: str = ""  # the student's own


@dataclass(frozen=True)
class ExerciseResult:
    status: ExerciseStatus
    score: float | None = 0
    max_score: float = 0
    mistake: str | None = None
    message: str = ""  # what happened
    advice: str = ""  # why it matters, and where to look
    also: list[str] = field(default_factory=list)  # lesser mistakes, after the leading one
    credit: float = 0  # the share of the checks that it earned, whatever the points are
    convention: bool = False  # sound under another convention
    location: str = ""  # such as "cell 4, line 2"
    source_line: str = ""
    comparison: Comparison | None = None
    printed: str = ""  # by the call that is shown
    figure: str = ""  # the student's plot of public data: a PNG, in base64
    checks: list[Check] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # root cause first
    code: str = ""  # the student's definition
    behaviour: str = ""  # a digest that wrong answers share when they go wrong alike


@dataclass(frozen=True)
class SubmissionResult:
    student: str
    status: SubmissionStatus
    score: float | None = None
    max_score: float = 0
    exercises: dict[str, ExerciseResult] = field(default_factory=dict)
    reason: str = ""  # why there is no score
    file: str = ""  # the one that was graded
    notes: list[str] = field(default_factory=list)  # choices made in reading it
    confinement: str = "none"  # what was in force
    files: list[str] = field(default_factory=list)  # all that the marks come from, `file` first
    doubts: list[str] = field(default_factory=list)  # the notes that a marker should look at
    # The files that the graders opened, each with its digest. If one changes, so may the marks.
    graders_read: dict[str, str] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return self.status == "graded" and all(
            exercise.status == "passed" for exercise in self.exercises.values()
        )


def collect(student: str, exercises: dict[str, ExerciseResult]) -> SubmissionResult:
    """A fault of the grader's in any exercise leaves the whole submission without a score."""
    faults = [result.message for result in exercises.values() if result.status == "grader_error"]
    if faults:
        return SubmissionResult(student, "grader_error", exercises=exercises, reason=faults[0])
    return SubmissionResult(student, "graded", exercises=exercises)


def to_json(result: SubmissionResult) -> dict[str, Any]:
    exercises = {
        name: vars(exercise)
        | {
            "comparison": exercise.comparison and vars(exercise.comparison),
            "checks": [
                vars(check) | {"evidence": check.evidence and vars(check.evidence)}
                for check in exercise.checks
            ],
            "findings": [vars(finding) for finding in exercise.findings],
        }
        for name, exercise in result.exercises.items()
    }
    return vars(result) | {"exercises": exercises}


def from_json(data: dict[str, Any]) -> SubmissionResult:
    def comparison(stored: dict[str, str] | None) -> Comparison | None:
        return Comparison(**stored) if stored else None

    exercises = {
        name: ExerciseResult(
            **exercise
            | {
                "comparison": comparison(exercise["comparison"]),
                "checks": [
                    Check(**check | {"evidence": comparison(check.get("evidence"))})
                    for check in exercise["checks"]
                ],
                "findings": [Finding(**finding) for finding in exercise.get("findings", [])],
            }
        )
        for name, exercise in data["exercises"].items()
    }
    return replace(SubmissionResult(**data), exercises=exercises)
