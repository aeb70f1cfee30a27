"""Points, lateness and a person's marks, for `grade`, nbgrader and Gradescope alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from pcakit.model.results import SubmissionResult
from pcakit.model.settings import Assignment, Config

# What a person can mark, besides each exercise.
WRITTEN = "written"
TOTAL = "total"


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
    total = _added(exercise.score for exercise in exercises.values())
    return replace(
        result,
        exercises=exercises,
        max_score=settings.points,
        score=total if result.status == "graded" else None,
    )


def late_penalty(exercises: Iterable[float | None], share: float) -> float:
    """What the exercises' points lose, whoever gave them. `share` is from `Deadline.penalty`."""
    return round(_added(exercises) * share, 2)


def _added(points: Iterable[float | None]) -> float:
    return round(sum(each or 0 for each in points), 6)


def maximums(settings: Assignment) -> dict[str, float]:
    """Each item that a person can mark, with the most that it can get."""
    most = {name: exercise.points for name, exercise in settings.exercises.items()}
    written = {WRITTEN: settings.written_points} if settings.written_points else {}
    return most | written | {TOTAL: settings.points + settings.written_points}


@dataclass(frozen=True)
class Tally:
    """How one student's mark adds up. None means that there is no mark, which is not a zero."""

    exercises: dict[str, float | None]
    raw_score: float | None  # the exercises together
    late_penalty: float
    score: float | None  # the exercises, after lateness
    written: float | None
    total: float | None  # the score and whatever the written answer has got, or a person's total
    max_total: float
    awaits_written: bool  # the total lacks written points that nobody has marked yet


def tally(
    result: SubmissionResult,
    settings: Assignment,
    late_share: float = 0,
    by_hand: Mapping[str, float] | None = None,
) -> Tally:
    """Adds up an awarded result. The points in `by_hand`, by item, outrank ours."""
    by_hand = by_hand or {}
    ours = {name: exercise.score for name, exercise in result.exercises.items()}
    points = {name: by_hand.get(name, ours.get(name)) for name in settings.exercises}
    unknown = any(points[name] is None and e.points for name, e in settings.exercises.items())
    trusted = result.status == "graded" or by_hand.keys() & points.keys()
    raw = _added(points.values()) if trusted and not unknown else None
    penalty = 0.0 if raw is None else late_penalty(points.values(), late_share)
    score = None if raw is None else max(round(raw - penalty, 6), 0)
    written = by_hand.get(WRITTEN)
    total = by_hand.get(TOTAL, None if score is None else round(score + (written or 0), 6))
    awaits = bool(settings.written_points) and written is None and TOTAL not in by_hand
    most = settings.points + settings.written_points
    return Tally(points, raw, penalty, score, written, total, most, awaits)
