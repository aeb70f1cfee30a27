"""Hints in steps, from the idea to the tool. How far a learner has read is kept between runs."""

import json
import tomllib

from pcakit.model.course import Course
from pcakit.model.errors import UsageError

STEPS = 3


def load_hints(course: Course, assignment: str) -> dict[str, list[str]]:
    path = course.public(assignment) / "hints.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from None


def next_hint(course: Course, name: str) -> str:
    """One hint more than last time. After the last, all of them together."""
    assignments = course.config.assignments
    owner = next((a for a, settings in assignments.items() if name in settings.exercises), None)
    if owner is None:
        known = ", ".join(name for settings in assignments.values() for name in settings.exercises)
        raise UsageError(f"there is no exercise {name!r}; the course has {known}")
    hints = load_hints(course, owner).get(name)
    if not hints:
        return f"There are no hints for {name}."
    steps = [f"Hint {n} of {len(hints)} for {name}: {hint}" for n, hint in enumerate(hints, 1)]
    read = _advance(course, name)
    return steps[read] if read is not None and read < len(steps) else "\n\n".join(steps)


def _advance(course: Course, name: str) -> int | None:
    """How many hints were read before this one, or None where nothing can be kept."""
    try:
        path = course.make_state() / "hints.json"
        try:
            progress = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            progress = {}
        read = progress.get(name, 0)
        path.write_text(json.dumps(progress | {name: read + 1}))
    except OSError:
        return None
    return read
