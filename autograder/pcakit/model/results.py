"""The one result record. Every interface produces it, and every renderer only formats it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

FORMAT = 1
_FROM_FINDINGS = ("mistake", "message", "advice", "location", "source_line", "also")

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
    excerpt: str = ""  # that line as it is indented, below the few that lead up to it
    line: int = 0  # the number of the excerpt's last line
    start: int = 0  # the faulty part of that line, as columns
    end: int = 0
    label: str = ""  # a few words on that part


@dataclass(frozen=True)
class ExerciseResult:
    status: ExerciseStatus
    score: float | None = 0
    max_score: float = 0
    findings: list[Finding] = field(default_factory=list)  # root cause first
    credit: float = 0  # the share of the points that it earned, whatever the points are
    convention: bool = False  # sound under another convention
    comparison: Comparison | None = None
    printed: str = ""  # by the call that is shown
    figure: str = ""  # the student's plot of public data: a PNG, in base64
    checks: list[Check] = field(default_factory=list)
    code: str = ""  # the student's definition
    behaviour: str = ""  # a digest that wrong answers share when they go wrong alike

    @property
    def leading(self) -> Finding:
        return self.findings[0] if self.findings else Finding("")

    @property
    def mistake(self) -> str | None:
        return self.leading.mistake

    @property
    def message(self) -> str:
        return self.leading.message

    @property
    def advice(self) -> str:
        return self.leading.advice

    @property
    def location(self) -> str:
        return self.leading.location

    @property
    def source_line(self) -> str:
        return self.leading.source_line

    @property
    def also(self) -> list[str]:
        return [finding.message for finding in self.findings[1:]]


def verdict(
    status: ExerciseStatus, message: str, advice: str = "", place: tuple[str, str] = ("", "")
) -> ExerciseResult:
    """A result with one finding. `place` is a location, and the student's line there."""
    finding = Finding(message, advice, location=place[0], source_line=place[1][:200])
    return ExerciseResult(status, findings=[finding])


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
        | {part: getattr(exercise, part) for part in _FROM_FINDINGS}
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


def _findings(stored: dict[str, Any]) -> list[Finding]:
    if "findings" in stored:
        return [Finding(**finding) for finding in stored["findings"]]
    # pcakit 0.1 stored the leading finding's fields, and only the messages of the others.
    leading = Finding(**{part: stored[part] for part in _FROM_FINDINGS if part != "also"})
    return [leading, *map(Finding, stored["also"])] if leading.message else []


def from_json(data: dict[str, Any]) -> SubmissionResult:
    exercises = {name: _exercise(stored) for name, stored in data["exercises"].items()}
    return replace(SubmissionResult(**data), exercises=exercises)


def _exercise(stored: dict[str, Any]) -> ExerciseResult:
    def comparison(parts: dict[str, str] | None) -> Comparison | None:
        return Comparison(**parts) if parts else None

    fields = {name: value for name, value in stored.items() if name not in _FROM_FINDINGS}
    fields["comparison"], fields["findings"] = comparison(stored["comparison"]), _findings(stored)
    fields["checks"] = [
        Check(check["title"], check["hidden"], check["passed"], comparison(check.get("evidence")))
        for check in stored["checks"]
    ]
    return ExerciseResult(**fields)
