"""The settings that `course_config.py` is written in. Each checks itself when it is made."""

import math
from dataclasses import dataclass, field, fields

from pcakit.deadlines import Deadline


def _require(holds: bool, name: str, wanted: str, value: object) -> None:
    if not holds:
        raise ValueError(f"{name} must be {wanted}, not {value!r}")


def _require_number(
    name: str, value: object, *, zero: bool = False, most: float = math.inf
) -> None:
    wanted = "a number " + ("from 0" if zero else "above 0")
    wanted += f" up to {most:g}" if most < math.inf else ""
    holds = isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
    _require(holds and 0 <= value <= most and (zero or value > 0), name, wanted, value)  # type: ignore[operator]


def _require_modules(name: str, value: object) -> None:
    holds = isinstance(value, list | tuple) and all(
        isinstance(item, str) and all(part.isidentifier() for part in item.split("."))
        for item in value
    )
    _require(holds, name, 'a list of dotted names, such as ["scipy.stats"]', value)


def _require_table(name: str, table: object, kind: type) -> None:
    _require(isinstance(table, dict) and bool(table), name, "a dict with an entry or more", table)
    for key, value in table.items():  # type: ignore[attr-defined]
        _require(isinstance(key, str) and key.isidentifier(), f"each key of {name}", "a name", key)
        _require(isinstance(value, kind), f"{name}[{key!r}]", f"an {kind.__name__}(...)", value)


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
    result_mb: float = 8  # one returned value
    submission_mb: float = 50  # one file, with its stored outputs
    code_kb: float = 1000  # the code in one file

    def __post_init__(self) -> None:
        for limit in fields(self):
            _require_number(f"limits.{limit.name}", getattr(self, limit.name))


@dataclass(frozen=True)
class Exercise:
    points: float
    banned: list[str] = field(default_factory=list)  # on top of the course's
    allowed: list[str] = field(default_factory=list)  # exceptions to both lists

    def __post_init__(self) -> None:
        _require_number("points", self.points)
        _require_modules("banned", self.banned)
        _require_modules("allowed", self.allowed)


@dataclass(frozen=True)
class Assignment:
    exercises: dict[str, Exercise]  # by function or class name, in the lesson's order
    written_points: float = 0  # for a written answer, marked by hand
    preload: list[str] = field(default_factory=list)  # libraries that every answer needs
    deadline: Deadline | None = None

    def __post_init__(self) -> None:
        _require_table("exercises", self.exercises, Exercise)
        _require_number("written_points", self.written_points, zero=True)
        _require_modules("preload", self.preload)
        _require(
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
        _require_table("assignments", self.assignments, Assignment)
        _require_modules("banned", self.banned)
        _require_number("convention_share", self.convention_share, zero=True, most=1)
        _require(isinstance(self.limits, Limits), "limits", "Limits(...)", self.limits)
