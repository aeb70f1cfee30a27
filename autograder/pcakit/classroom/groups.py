"""Wrong answers that went wrong in the same way, so that a person looks at them once."""

import hashlib

from pcakit.classroom.handmarks import GROUP_PREFIX
from pcakit.model.results import ExerciseResult


def group_id(name: str, exercise: ExerciseResult) -> str | None:
    """Such as "group:project:fixed-k", or "group:project:3fa9c1e0" where the fault has no name."""
    if exercise.status in ("passed", "not_attempted", "grader_error"):
        return None
    mistakes = [finding.mistake or "" for finding in exercise.findings] or [exercise.mistake or ""]
    if all(mistakes):
        kind = "+".join(dict.fromkeys(mistakes))
    else:
        behaviour = exercise.behaviour or exercise.code or exercise.message
        kind = hashlib.sha256(behaviour.encode(errors="replace")).hexdigest()[:8]
    return f"{GROUP_PREFIX}{name}:{kind}".casefold()
