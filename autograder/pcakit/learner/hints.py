"""Hints in steps, from the idea to the tool. How far a learner has read is kept between runs."""

import json
import tomllib

from pcakit.learner.names import no_such_exercise, owners
from pcakit.model.course import Course
from pcakit.model.errors import UsageError

STEPS = 3
NOTHING_TO_HINT = "No exercise is waiting to be put right, so there is nothing to hint at."


def load_hints(course: Course, assignment: str) -> dict[str, list[str]]:
    path = course.public(assignment) / "hints.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from None


def next_hint(course: Course, name: str, *, singly: bool = False) -> str:
    """One hint more than last time. After the last, all together, or `singly` the first again."""
    if not (assignments := owners(course.config, name)):
        raise UsageError(no_such_exercise(course.config, name))
    hints = load_hints(course, assignments[0]).get(name)
    if not hints:
        return f"There are no hints for {name}."
    steps = [f"Hint {n} of {len(hints)} for {name}: {hint}" for n, hint in enumerate(hints, 1)]
    read = _advance(course, name)
    if read is None or (read >= len(steps) and not singly):
        return "\n\n".join(steps)
    return steps[read % len(steps)]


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
