"""Notices when what was taken for one student, such as a section's folder, holds several.

It only ever leads to a question. Whose work a file is never depends on what is in it.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from pcakit.classroom.entries import Entry, is_archive
from pcakit.classroom.handin import Handin
from pcakit.classroom.matching import folded
from pcakit.classroom.sites import Claim
from pcakit.classroom.sites.folders import split
from pcakit.model.settings import Config

_MAX_SECTIONS = 100  # more folders than this are students
_MOST_DRAFTS = 4  # more than this may be people, even if they are called "submission 1" and so on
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
    is_an_id = rest.isdigit() or re.search(r"\d{3}", rest)
    return bool(is_an_id or not _GENERIC.fullmatch(rest))


def crowded_folder(claims: dict[Entry, Claim], config: Config, fewest: int = 2) -> Crowd | None:
    """One of the crowded folders, if at least half are. If fewer, they hold students' drafts."""
    handins: dict[str, Handin] = {}
    for entry, claim in claims.items():
        handins.setdefault(claim.student, Handin(claim.student)).entries[claim.file] = entry
    folders = [handin for handin in handins.values() if not _is_loose_files(handin)]
    if len(folders) > _MAX_SECTIONS:
        return None
    crowds = [crowd for h in folders if (crowd := _crowd_in(h, config, fewest))]
    return crowds[0] if crowds and 2 * len(crowds) >= len(folders) else None


def _is_loose_files(handin: Handin) -> bool:
    return all(split(name)[0] == handin.student and not is_archive(name) for name in handin.entries)


def _crowd_in(handin: Handin, config: Config, fewest: int) -> Crowd | None:
    exercises = {name for each in config.assignments.values() for name in each.exercises}
    definition = re.compile(rf"(?:def|class) ({'|'.join(map(re.escape, exercises))})\b".encode())
    files = handin.read(config.limits)
    defined = {name: found for name, data in files.items() if (found := definition.findall(data))}
    people = _people(defined, lambda name: may_be_a_person(name, config))
    if len(people) < fewest:
        people = _people(defined, is_person=bool)  # whatever they are called
        if len(people) <= _MOST_DRAFTS:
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


def _people(defined: dict[str, list[bytes]], is_person: Callable[[str], bool]) -> list[str]:
    """The paths of those who answer the same exercise. `defined` has each file's exercises."""
    shared = os.path.commonprefix(list(defined)).count("/")
    authors: dict[bytes, set[str]] = defaultdict(set)
    own: dict[str, dict[str, list[bytes]]] = defaultdict(dict)
    for name, exercises in defined.items():
        parts = name.split("/")
        parts[-1] = split(parts[-1])[0]
        # A folder that is called "submissions" or "hw1" may hold people too.
        ends = (n + 1 for n in range(shared, len(parts)) if is_person(parts[n]))
        if who := "/".join(parts[: next(ends, 0)]):
            own[who][name] = exercises
            for exercise in exercises:
                authors[exercise].add(who)
    people = max(map(sorted, authors.values()), key=len, default=[])
    # They may be sections in their turn.
    inner = [_people(own[who], is_person) for who in people if len(people) > 1]
    crowds = [crowd for crowd in inner if len(crowd) > 1]
    return crowds[0] if crowds and 2 * len(crowds) >= len(people) else people
