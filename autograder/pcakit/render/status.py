"""How each verdict is shown: always a sign and a word, so that colour is never needed."""

from collections.abc import Mapping

from pcakit.model.results import ExerciseResult

_LOOKS = {
    "passed": ("✓", "passed", "good"),
    "failed": ("✗", "not right yet", "bad"),
    "not_attempted": ("·", "not attempted", "quiet"),
    "waiting": ("·", "waiting", "quiet"),
    "timeout": ("✗", "timed out", "bad"),
    "crashed": ("✗", "crashed", "bad"),
    "grader_error": ("?", "not graded", "mixed"),
}


def look(result: ExerciseResult) -> tuple[str, str, str]:
    """A sign, the verdict in words, and its tone."""
    return ("~", "another convention", "mixed") if result.convention else _LOOKS[result.status]


def first_unfinished(exercises: Mapping[str, ExerciseResult]) -> str | None:
    return next((name for name, result in exercises.items() if result.status != "passed"), None)


def has_details(result: ExerciseResult) -> bool:
    """A passed exercise can have a finding too, such as a clash between its steps."""
    if result.status == "not_attempted":
        return bool(result.advice)
    return result.status != "passed" or bool(result.findings)
