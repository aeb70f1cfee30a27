"""The settings that `course_config.py` is written in. Each checks itself when it is made."""

from dataclasses import dataclass, field, fields

from pcakit.model.deadlines import Deadline
from pcakit.model.validation import require_modules, require_number, require_setting, require_table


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
    may_change_arguments: bool = False

    def __post_init__(self) -> None:
        require_number("points", self.points, zero=True)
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
        require_setting(
            isinstance(self.deadline, Deadline | None), "deadline", "a Deadline(...)", self.deadline
        )

    @property
    def points(self) -> float:
        """The autograded points."""
        return sum(exercise.points for exercise in self.exercises.values())


@dataclass(frozen=True)
class Library:
    """A package that answers may import."""

    name: str  # as it is imported
    requirement: str = ""  # as pip installs it, where that is not just the name
    preload: list[str] = field(default_factory=list)  # its modules to import off an answer's clock

    def __post_init__(self) -> None:
        require_modules("a library's name and preload", [self.name, *self.preload])


def _scientific_libraries() -> list[Library]:
    return [
        Library("numpy", "numpy>=2.0"),
        Library("scipy", preload=["scipy.linalg", "scipy.sparse.linalg"]),
        Library("pandas", "pandas>=2.2"),
        Library("matplotlib", "matplotlib>=3.8", ["matplotlib.pyplot"]),
        Library("sklearn", "scikit-learn>=1.6", ["sklearn.datasets"]),
    ]


@dataclass(frozen=True)
class Config:
    assignments: dict[str, Assignment]
    banned: list[str] = field(default_factory=list)  # packages or functions no answer may call
    convention_share: float = 0.8  # kept by an answer that is sound under another convention
    limits: Limits = Limits()
    allowed: list[str] = field(default_factory=list)  # exceptions to `banned`
    libraries: list[Library] = field(default_factory=_scientific_libraries)

    def __post_init__(self) -> None:
        require_table("assignments", self.assignments, Assignment)
        require_modules("banned", self.banned)
        require_modules("allowed", self.allowed)
        listed = isinstance(self.libraries, list) and all(
            isinstance(library, Library) for library in self.libraries
        )
        require_setting(listed, "libraries", "a list of Library(...)", self.libraries)
        require_number("convention_share", self.convention_share, zero=True, most=1)
        require_setting(isinstance(self.limits, Limits), "limits", "Limits(...)", self.limits)

    def bans_in(self, assignment: str) -> tuple[str, ...]:
        """Whatever any of an assignment's exercises may not call."""
        exercises = self.assignments[assignment].exercises.values()
        return tuple(dict.fromkeys([*self.banned, *(ban for e in exercises for ban in e.banned)]))
