"""What an autograded notebook remembers of its own grading, for the next one to compare with."""

import json
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Memory:
    stamp: str = ""  # a digest of the work and the rules; empty if it is worth another try
    graders_read: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # a digest of each, by its marked cell
    doubts: list[str] = field(default_factory=list)  # why we flagged it
    seconds_late: float | None = None  # by nbgrader's due date and extension, as they were then
    late_share: float = 0  # of the exercises' points, which our Deadline takes off


def recall(autograded: Path) -> Memory | None:
    """None if pcakit has not graded it. An empty Memory if it has, but kept no details."""
    try:
        stored = json.loads(autograded.read_bytes())["metadata"]["pcakit"]
        return Memory() if isinstance(stored, str) else Memory(**stored)
    except (OSError, ValueError, KeyError, TypeError):
        return None
