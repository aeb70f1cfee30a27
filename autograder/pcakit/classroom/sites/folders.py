"""Work that nbgrader or a person has sorted: a file or a folder for each student."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from pcakit.classroom.entries import Entry, without_archive_suffix
from pcakit.classroom.sites import Claim, Download, Names

_NOT_WORK = re.compile(r"readme\b.*|index\.html|.*\.(csv|md|xlsx|yml)", re.IGNORECASE)

# How browsers, Windows, macOS, Jupyter and Colab name a second file of the same name.
_COPY = re.compile(r"(?i)^copy of |( ?\(\d{1,3}\)|[- ]+copy ?\d*| \((another )?copy\))+$")
_NUMBERED = re.compile(r"[- ]\d$")  # also a copy, but only beside the name without the number


def is_paperwork(name: str) -> bool:
    """A file that lies beside the students' work, such as a grade sheet."""
    return "/" not in name and bool(_NOT_WORK.fullmatch(name))


def split(name: str) -> tuple[str, str]:
    """The student that a path starts with, and the file's name within their work."""
    folder, in_folder, file = name.partition("/")
    if in_folder:
        return folder, file
    if (bare := without_archive_suffix(name)) != name:
        return bare, name
    stem = re.sub(r"(?i)\.(ipynb|py)\.\w+$", r".\1", name)  # as in "ada.ipynb.txt"
    return PurePosixPath(stem).stem, name


def copies_among(students: Collection[str]) -> dict[str, str]:
    """Each name that looks like a copy of another, such as "ada (1)", with that other."""
    versions = defaultdict(list)
    for student in sorted(students, key=lambda student: (len(student), student)):
        original = _COPY.sub("", student)
        if (unnumbered := _NUMBERED.sub("", original)) in students:
            original = unnumbered
        versions[original].append(student)
    return {copy: first for first, *copies in versions.values() for copy in copies}


def below(names: Names, depth: int) -> Names:
    """What is at least this many folders down, by its path from there."""
    parts = {entry: name.split("/", depth) for entry, name in names.items()}
    return {e: p[depth] for e, p in parts.items() if len(p) > depth and p[depth]}


def read_plain(names: Names, homes: Names) -> Download:
    """`homes` has the folders above each student's own, such as their section's."""
    found = {entry: split(name) for entry, name in names.items() if not is_paperwork(name)}
    places = defaultdict(set)
    for entry, (student, _) in found.items():
        places[student].add(homes[entry])
    claims = {
        entry: Claim(student if len(places[student]) == 1 else f"{homes[entry]}/{student}", file)
        for entry, (student, file) in found.items()
    }
    notices = [
        f"{student} is in {' and '.join(sorted(folders))}; each is graded as another student."
        for student, folders in places.items()
        if len(folders) > 1
    ]
    return Download("plain", claims, notices=notices)


def read_nbgrader(names: Names, assignments: Collection[str]) -> Download | None:
    """`<student>/<assignment>/<file>`, if most of the folders are like that."""
    parts = {entry: name.split("/", 2) for entry, name in names.items() if name.count("/") >= 2}
    students = {p[0] for p in parts.values() if p[1] in assignments or p[2] == "timestamp.txt"}
    claims: dict[Entry, Claim] = {
        entry: Claim(student, file, assignment=assignment)
        for entry, (student, assignment, file) in parts.items()
        if student in students
    }
    # A plain folder can look like nbgrader's in part, and nobody in it may be lost.
    plain = read_plain(names, dict.fromkeys(names, "")).claims
    if not claims or 2 * len(students) < len({claim.student for claim in plain.values()}):
        return None
    return Download("nbgrader", plain | claims)
