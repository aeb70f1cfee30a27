"""The settings that `course_config.py` is written in. Each checks itself when it is made."""

from dataclasses import dataclass, field, fields

from pcakit.deadlines import Deadline, LatePolicy
from pcakit.validation import require, require_modules, require_number, require_table

__all__ = ["Assignment", "Config", "Deadline", "Exercise", "LatePolicy", "Limits"]


@dataclass(frozen=True)
class Limits:
    """What one submission may use. docs/limits.md says how each is enforced."""

    cpu_seconds: float = 2  # computing or sleeping, in one call
    function_seconds: float = 20  # the same, over all the calls of one function
    wall_seconds: float = 30  # one call by the clock: a backstop
    memory_mb: float = 512  # beyond what the libraries take
    output_kb: float = 2  # printed text kept from one call; the rest is dropped
    processes: int = 16  # threads count; confined code can start nothing else
    files_mb: float = 16  # written to the scratch folder
    files: int = 200
    result_mb: float = 2  # one returned value
    submission_mb: float = 50  # one file, with its stored outputs
    code_kb: float = 1000  # the code in one file

    def __post_init__(self) -> None:
        for limit in fields(self):
            require_number(f"limits.{limit.name}", getattr(self, limit.name))


@dataclass(frozen=True)
class Exercise:
    points: float
    banned: list[str] = field(default_factory=list)  # on top of the course's
    allowed: list[str] = field(default_factory=list)  # exceptions to both lists

    def __post_init__(self) -> None:
        require_number("points", self.points)
        require_modules("banned", self.banned)
        require_modules("allowed", self.allowed)


@dataclass(frozen=True)
class Assignment:
    exercises: dict[str, Exercise]  # by function or class name, in the lesson's order
    written_points: float = 0  # for a written answer, marked by hand
    preload: list[str] = field(default_factory=list)  # libraries that every answer needs
    deadline: Deadline | None = None

    def __post_init__(self) -> None:
        require_table("exercises", self.exercises, Exercise)
        require_number("written_points", self.written_points, zero=True)
        require_modules("preload", self.preload)
        require(
            isinstance(self.deadline, Deadline | None), "deadline", "a Deadline(...)", self.deadline
        )

    @property
    def points(self) -> float:
        """The autograded points."""
        return sum(exercise.points for exercise in self.exercises.values())


@dataclass(frozen=True)
class Config:
    assignments: dict[str, Assignment]
    banned: list[str] = field(default_factory=list)  # packages or functions no answer may call
    convention_share: float = 0.8  # kept by an answer that is sound under another convention
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        require_table("assignments", self.assignments, Assignment)
        require_modules("banned", self.banned)
        require_number("convention_share", self.convention_share, zero=True, most=1)
        require(isinstance(self.limits, Limits), "limits", "Limits(...)", self.limits)
