"""What reading hands to a worker: source text, and which of its statements to run."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from pcakit.model.results import ExerciseResult, verdict

NOT_STARTED = verdict("not_attempted", "Not attempted yet.")


class Instruction(NamedTuple):
    filename: str  # of a cell
    statement: int  # its place in what `exports.top_level` gives for that cell
    exercises: tuple[str, ...] = ()  # those that it may define


class Program(NamedTuple):
    instructions: tuple[Instruction, ...] = ()
    whole_file: bool = False  # so it has demos too, which may fail or never end


@dataclass(frozen=True)
class Reading:
    """One way to get an exercise's answer out of the student's code."""

    program: Program = Program()
    modules: dict[str, Program] = field(default_factory=dict)  # the student's own, by dotted name
    sources: dict[str, str] = field(default_factory=dict)  # the text of each cell that these use
    calls: set[str] = field(default_factory=set)  # the other exercises that it uses
    reads: set[str] = field(default_factory=set)  # every outside name that it uses
    packages: set[str] = field(default_factory=set)  # the libraries that it imports
    parameters: list[str] = field(default_factory=list)


class Work(Protocol):
    """Something with answers in it: a student's files, or a running notebook."""

    def verdict(self, name: str) -> ExerciseResult | None:
        """An exercise's result, if there is nothing to run."""

    def readings(self, name: str, *, draws: bool = False) -> Iterator[Reading]:
        """The likeliest first. A later one is tried only if the earlier ones fail.

        An answer that `draws` needs the file's style settings too.
        """

    def source_of(self, name: str) -> str: ...

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        """Where a line of the student's code is, in words, and what it says."""


def missing(name: str, advice: str = "Keep the name that the stub gave it.") -> ExerciseResult:
    return verdict("not_attempted", f"`{name}` is not defined.", advice)
