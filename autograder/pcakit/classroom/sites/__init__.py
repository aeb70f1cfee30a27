"""How each course site names the files of a download.

A site's module has two functions. `owners(names)` picks out the names in that site's form, each
with a rough owner, to recognize a download by. `read(names, roster)` says whose each one is.
"""

from dataclasses import dataclass, field
from datetime import datetime

from pcakit.classroom.entries import Entry
from pcakit.classroom.handin import Upload
from pcakit.classroom.roster import Person

Names = dict[Entry, str]  # without any folders that wrap the download


@dataclass(frozen=True)
class Claim:
    """What an entry's name says of it."""

    student: str
    file: str  # its name within the student's work; empty for a receipt
    name: str = ""
    attempt: datetime | None = None  # with no zone
    flagged_late: bool = False
    assignment: str = ""
    upload: Upload | None = None
    feedback_folder: str = ""


@dataclass
class Download:
    layout: str
    claims: dict[Entry, Claim]
    teams: dict[str, list[Person]] = field(default_factory=dict)  # by the claims' `student`
    anonymous: bool = False
    notices: list[str] = field(default_factory=list)
    question: str = ""  # why it cannot be used until the instructor answers
    assignment: str = ""  # if a folder above the students is named after one
    other_assignments: set[Entry] = field(default_factory=set)
    sites_own: set[Entry] = field(default_factory=set)  # such as a list of the files
