"""Notices when what was taken for one student, such as a section's folder, holds several.

It only ever leads to a question. Whose work a file is never depends on what is in it.
"""

import os
import re
from collections import defaultdict
from dataclasses import dataclass

from pcakit.classroom.entries import Entry
from pcakit.classroom.handin import Handin
from pcakit.classroom.matching import folded
from pcakit.classroom.sites import Download
from pcakit.classroom.sites.folders import split
from pcakit.model.settings import Config

_MAX_SECTIONS = 100  # more folders than this are students
# What people call the versions and parts of their own work.
_FILE_WORDS = """
    answers? assignments? attempt backup code copy draft exercises? final finished first fixed
    helpers? homework hw lab last latest main mine my new notebooks? of old original part
    scripts? second solutions? src stub submissions? tests? untitled utils v version work wrong
"""
_GENERIC = re.compile(f"(?:{'|'.join(_FILE_WORDS.split())}|[0-9])*")


@dataclass(frozen=True)
class Crowd:
    student: str
    examples: str
    entry: Entry  # one of the crowd's
    inside_archive: bool
    folder_depth: int  # folders above what was taken for the student
    depth: int  # folders above each of the crowd


def may_be_a_person(name: str, config: Config) -> bool:
    rest = folded(name)
    for assignment in config.assignments:
        rest = rest.replace(folded(assignment), "hw")
    return rest.isdigit() or not _GENERIC.fullmatch(rest)


def crowded_folder(download: Download, config: Config, fewest: int = 2) -> Crowd | None:
    """One of the crowded folders, if at least half are. If fewer, they hold students' drafts."""
    handins: dict[str, Handin] = {}
    for entry, claim in download.claims.items():
        handins.setdefault(claim.student, Handin(claim.student)).entries[claim.file] = entry
    if len(handins) > _MAX_SECTIONS:
        return None
    crowds = [crowd for h in handins.values() if (crowd := _crowd_in(h, config, fewest))]
    return crowds[0] if crowds and 2 * len(crowds) >= len(handins) else None


def _crowd_in(handin: Handin, config: Config, fewest: int) -> Crowd | None:
    exercises = {name for each in config.assignments.values() for name in each.exercises}
    definition = re.compile(rf"(?:def|class) ({'|'.join(map(re.escape, exercises))})\b".encode())
    files = handin.read(config.limits)
    defined = {name: found for name, data in files.items() if (found := definition.findall(data))}
    people = _people(defined, config)
    if len(people) < fewest:
        return None
    file, entry = next(
        (file, entry)
        for file, entry in handin.entries.items()
        if any(f"{name}/".startswith(f"{file}/") for name in defined)
    )
    above = entry.name.removesuffix(file).split("/")[:-1]
    return Crowd(
        handin.student,
        ", ".join(person.rpartition("/")[2] for person in people[:3]),
        entry,
        inside_archive=people[0].startswith(f"{file}/"),
        folder_depth=above.index(handin.student) if handin.student in above else len(above),
        depth=len(above) + people[0].count("/"),
    )


def _people(defined: dict[str, list[bytes]], config: Config) -> list[str]:
    """The paths of those who answer the same exercise. `defined` has each file's exercises."""
    shared = os.path.commonprefix(list(defined)).count("/")
    authors: dict[bytes, set[str]] = defaultdict(set)
    own: dict[str, dict[str, list[bytes]]] = defaultdict(dict)
    for name, exercises in defined.items():
        parts = name.split("/")
        parts[-1] = split(parts[-1])[0]
        # A folder that is called "submissions" or "hw1" may hold people too.
        ends = (n + 1 for n in range(shared, len(parts)) if may_be_a_person(parts[n], config))
        if who := "/".join(parts[: next(ends, 0)]):
            own[who][name] = exercises
            for exercise in exercises:
                authors[exercise].add(who)
    people = max(map(sorted, authors.values()), key=len, default=[])
    # They may be sections in their turn.
    inner = [_people(own[who], config) for who in people if len(people) > 1]
    crowds = [crowd for crowd in inner if len(crowd) > 1]
    return crowds[0] if crowds and 2 * len(crowds) >= len(people) else people
