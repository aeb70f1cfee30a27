"""How each verdict is shown: always a sign and a word, so that colour is never needed."""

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


def has_details(result: ExerciseResult) -> bool:
    plain_stub = result.status == "not_attempted" and not result.advice
    return result.status != "passed" and not plain_stub
