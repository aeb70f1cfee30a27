"""The one result record. Every interface produces it, and every renderer only formats it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pcakit.config import Config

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
class Check:
    title: str
    hidden: bool
    passed: bool


@dataclass(frozen=True)
class Comparison:
    """A public input, with what came back beside what was expected. All of it is plain text."""

    call: str
    inputs: str
    got: str
    expected: str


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


def award(result: SubmissionResult, config: Config, assignment: str) -> SubmissionResult:
    """Turns credit into points. It runs no code, so a change of points needs only this."""
    settings = config.assignments[assignment]
    exercises = {}
    for name, exercise in result.exercises.items():
        points = settings.exercises[name].points
        share = exercise.credit * (config.convention_share if exercise.convention else 1)
        score = points if share == 1 else round(points * share, 2)
        exercises[name] = replace(
            exercise, max_score=points, score=None if exercise.status == "grader_error" else score
        )
    total = round(sum(exercise.score or 0 for exercise in exercises.values()), 6)
    return replace(
        result,
        exercises=exercises,
        max_score=settings.points,
        score=total if result.status == "graded" else None,
    )


def to_json(result: SubmissionResult) -> dict[str, Any]:
    exercises = {
        name: vars(exercise)
        | {
            "comparison": exercise.comparison and vars(exercise.comparison),
            "checks": [vars(check) for check in exercise.checks],
        }
        for name, exercise in result.exercises.items()
    }
    return vars(result) | {"exercises": exercises}


def from_json(data: dict[str, Any]) -> SubmissionResult:
    exercises = {
        name: ExerciseResult(
            **exercise
            | {
                "comparison": exercise["comparison"] and Comparison(**exercise["comparison"]),
                "checks": [Check(**check) for check in exercise["checks"]],
            }
        )
        for name, exercise in data["exercises"].items()
    }
    return replace(SubmissionResult(**data), exercises=exercises)
