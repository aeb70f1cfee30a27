"""Everything that needs a person. The terminal and class.html show the same list."""

from collections import defaultdict
from dataclasses import dataclass, field

from pcakit.classroom.marks import Mark
from pcakit.render.status import look


@dataclass
class Attention:
    notices: list[str] = field(default_factory=list)  # about the run
    students: dict[str, list[Mark]] = field(default_factory=dict)  # by the reason to look
    left_in_sheet: list[str] = field(default_factory=list)
    nobodys: list[str] = field(default_factory=list)  # files

    def __len__(self) -> int:
        return sum(map(len, vars(self).values()))


def by_reason(marks: list[Mark]) -> dict[str, list[Mark]]:
    """Work with no mark comes first."""
    students = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: mark.tally.total is not None):
        for reason in reasons_to_look(mark):
            students[reason].append(mark)
    return dict(students)


def reasons_to_look(mark: Mark) -> list[str]:
    """A mark entered by hand settles whatever it covers, until the work changes."""
    result = mark.result
    reasons = [
        f"The work has changed since `{item}` was marked, in {mark.by_hand[item].where}. That mark "
        f"still counts. Change it, or confirm it with {mark.seen.versions[item]} in the row's "
        "`version` column."
        for item in mark.outdated
    ]
    if mark.is_marked("total"):
        return reasons
    if mark.tally.score is None:
        reasons.append(f"Not graded: {result.reason}")
    for name, exercise in result.exercises.items():
        if mark.is_marked(name):
            continue
        if exercise.status in ("timeout", "crashed"):
            where = f" ({exercise.location})" if exercise.location else ""
            reasons.append(f"`{name}` {look(exercise)[1]}{where}: {exercise.message}")
        elif exercise.mistake == "banned-library":
            reasons.append(f"`{name}` calls a banned library.")
    if mark.tally.raw_score == 0 and result.max_score:
        untouched = all(e.status == "not_attempted" for e in result.exercises.values())
        reasons.append(
            "Nothing is attempted: is it the wrong file?"
            if untouched
            else "No exercise earned a point: is one fault behind them all?"
        )
    elif mark.tally.score == 0 and mark.tally.late_penalty:
        reasons.append("Lateness takes all of the exercises' points.")
    if mark.late_unknown:
        reasons.append(
            "The course site marks it late. No penalty was taken, for want of a time or a deadline."
        )
    return reasons + result.doubts
