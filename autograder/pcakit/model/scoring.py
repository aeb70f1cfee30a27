"""Turns credit into points and takes off lateness, for `grade`, nbgrader and Gradescope alike."""

from dataclasses import replace

from pcakit.model.results import SubmissionResult
from pcakit.model.settings import Config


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


def late_penalty(score: float | None, share: float) -> float:
    """The points that an autograded score loses, given the share from `Deadline.penalty`."""
    return round((score or 0) * share, 2)
