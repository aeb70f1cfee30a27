"""What an output folder remembers from one run to the next, besides the results themselves."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcakit.model.errors import UsageError

MEMORY = ".pcakit/memory.json"


@dataclass
class Seen:
    """One student's work as markers last saw it."""

    versions: dict[str, str] = field(default_factory=dict)  # of each item
    groups: list[str] = field(default_factory=list)  # every id that these answers have had
    # For each item with a person's points: that row, and the version that it was a mark for.
    marked: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Memory:
    source: str = ""  # the download or folder that was graded
    options: dict[str, Any] = field(default_factory=dict)  # by their names on the command line
    cells: dict[str, Any] = field(default_factory=dict)  # what we have written into the sheet
    students: dict[str, Seen] = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)  # every id that class.html has shown
    # By a student's or group's id and then by item: a person's points, and what they were out of.
    given: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    times: dict[str, str] = field(default_factory=dict)  # those of a folder that version 0.1 wrote

    def to_bytes(self) -> bytes:
        students = {student: vars(seen) for student, seen in self.students.items()}
        return json.dumps(vars(self) | {"students": students}).encode()


def read_memory(out: Path) -> Memory:
    path = out / MEMORY
    try:
        stored = json.loads(path.read_bytes())
        students = {student: Seen(**seen) for student, seen in stored["students"].items()}
        return Memory(**stored | {"students": students})
    except (FileNotFoundError, NotADirectoryError):
        return Memory()
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UsageError(
            f"{path} is damaged; delete it, and give options such as --sheet and --times again"
        ) from None
