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
    """One of the crowded folders, if at least half are. A lone one is a student with drafts."""
    handins: dict[str, Handin] = {}
    for entry, claim in download.claims.items():
        handins.setdefault(claim.student, Handin(claim.student)).entries[claim.file] = entry
    if len(handins) > _MAX_SECTIONS:
        return None
    crowds = [crowd for h in handins.values() if (crowd := _crowd_in(h, config, fewest))]
    return crowds[0] if crowds and 2 * len(crowds) >= len(handins) else None


def _crowd_in(handin: Handin, config: Config, fewest: int) -> Crowd | None:
    """People answer the same exercises, where one person's files answer different ones."""
    exercises = {name for each in config.assignments.values() for name in each.exercises}
    definition = re.compile(rf"(?:def|class) ({'|'.join(map(re.escape, exercises))})\b".encode())
    files = handin.read(config.limits)
    defined = {name: found for name, data in files.items() if (found := definition.findall(data))}
    shared = os.path.commonprefix(list(defined))
    shared = shared[: shared.rfind("/") + 1]
    authors: dict[str, set[str]] = defaultdict(set)
    for name, found in defined.items():
        parts = name.removeprefix(shared).split("/")
        # A folder that is called "submissions" or "hw1" may hold people too.
        who = next((p for p in parts if may_be_a_person(split(p)[0], config)), None)
        for exercise in found if who else ():
            authors[exercise].add(split(who or "")[0])
    people = max(map(sorted, authors.values()), key=len, default=[])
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
        ", ".join(people[:3]),
        entry,
        inside_archive=shared.startswith(f"{file}/"),
        folder_depth=above.index(handin.student) if handin.student in above else len(above),
        depth=len(above) + shared.count("/"),
    )
