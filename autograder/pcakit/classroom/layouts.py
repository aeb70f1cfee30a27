"""Recognizes how a download is laid out, and stops to ask where it can be read in two ways."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pcakit.classroom.crowds import crowded_folder, may_be_a_person
from pcakit.classroom.entries import Entry, is_archive
from pcakit.classroom.matching import folded
from pcakit.classroom.roster import Roster
from pcakit.classroom.sites import Claim, Download, Names, blackboard, brightspace, canvas, moodle
from pcakit.classroom.sites.folders import (
    below,
    copies_among,
    is_paperwork,
    read_nbgrader,
    read_plain,
    split,
)
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER
from pcakit.model.settings import Config
from pcakit.reading.choosing import is_code

SITES = {"Canvas": canvas, "Moodle": moodle, "Blackboard": blackboard, "Brightspace": brightspace}
_BY_DEPTH = re.compile(r"((?:folder/)*)student")
_LISTED = 10
_MAX_DEPTH = 6  # folders above a student's own


@dataclass(frozen=True)
class Recognizer:
    source: Path
    config: Config
    assignment: str | None
    roster: Roster | None

    def read(self, entries: list[Entry], layout: str | None) -> Download:
        """Entries that do not fit the layout are left unclaimed."""
        names = {entry: entry.name for entry in entries}
        if "nbgrader_config.py" in names.values():
            names = below({e: n for e, n in names.items() if n.startswith("submitted/")}, 1)
        if layout:
            download = self._as_told(names, layout.lower())
        else:
            download = self._from_a_site(names) or self._from_folders(names)
        if download.question and layout != moodle.INDIVIDUALS:
            raise UsageError(download.question)
        if download.layout == "plain":
            self._ask_about_copies(download, is_told=bool(layout))
        return download

    def _ask_about_copies(self, download: Download, *, is_told: bool) -> None:
        """`ada (1).py` beside `ada.py` may be Ada's second file, or another Ada's."""
        paths = {claim.student: _own_path(entry, claim) for entry, claim in download.claims.items()}
        copies = {
            copy: original
            for copy, original in copies_among(paths).items()
            if not (self.roster and self.roster.find(copy))
            # "hw.py" and "hw (1).py" name nobody, so --layout is answer enough.
            and (not is_told or may_be_a_person(original, self.config))
        }
        if copies:
            copy, original = min(copies.items())
            flags = [f'--owner "{paths[each]}={copies[each]}"' for each in sorted(copies)]
            raise UsageError(
                f"{paths[copy]} may be more of {original}'s work, or another student's. Say whose "
                f"each such copy is, as in {' '.join(flags[:_LISTED])}"
            )

    def _as_told(self, names: Names, layout: str) -> Download:
        if found := _BY_DEPTH.fullmatch("student" if layout == "plain" else layout):
            # Someone's file may lie beside the folders that hold the others.
            loose = {e: file for e, n in names.items() if _may_be_work(file := n.split("/")[-1])}
            return self._read(None, names, loose | below(names, found[1].count("/")))
        site = "Moodle" if layout == moodle.INDIVIDUALS else layout.capitalize()
        if site in SITES:
            if fitting := _fitting(site, names):
                return self._read(site, names, fitting)
        elif layout == "nbgrader":
            for level in _levels(names):
                if download := read_nbgrader(level, self.config.assignments):
                    return download
        else:
            choices = ", ".join([*map(str.lower, SITES), "nbgrader", "student"])
            raise UsageError(f"--layout must be {choices} or folder/student, not {layout!r}")
        raise UsageError(f"no file in {self.source} is named as {layout} names them")

    def _read(self, site: str | None, names: Names, inner: Names) -> Download:
        """`inner` has the names without the folders above, of which one may be an assignment's."""
        if self.roster and site in ("Canvas", "Moodle") and self.roster.site != site:
            raise UsageError(
                f"the sheet is from {self.roster.site}, but the submissions are from {site}"
            )
        homes = {
            entry: names[entry].removesuffix(name).rstrip("/") for entry, name in inner.items()
        }
        named = {home: self._assignment_in(home) for home in set(homes.values())}
        found = set(named.values()) - {""}
        chosen = (self.assignment or choose_assignment(found, self.config)) if found else ""
        own = {entry: name for entry, name in inner.items() if named[homes[entry]] in ("", chosen)}
        download = SITES[site].read(own, self.roster) if site else read_plain(own, homes)
        download.assignment = chosen
        download.other_assignments = inner.keys() - own.keys()
        return download

    def _assignment_in(self, path: str) -> str:
        folders = set(map(folded, path.split("/")))
        return next((name for name in self.config.assignments if folded(name) in folders), "")

    def _from_a_site(self, names: Names) -> Download | None:
        """A site's download may be inside folders, such as one for each section."""
        known_at = self._depth_by_roster(names)
        for depth, level in enumerate(_levels(names)):
            if site := self._site_of(level):
                fitting = _fitting(site, names) if depth else level
                if depth == 0 or self._are_sections(site, names, fitting):
                    return self._not_lone(self._read(site, names, fitting))
            if depth == known_at:
                break  # these are students, who can call their own files anything
        return None

    def _site_of(self, names: Names) -> str | None:
        """Every name fits the true site, whatever else a student has made theirs look like."""
        ranks = {}
        for site, module in SITES.items():
            owners = module.owners(names)
            fitting = len(_tops({entry: names[entry] for entry in owners}))
            if owners and 2 * fitting >= len(_tops(names)):
                is_the_sheets = bool(self.roster and self.roster.site == site)
                is_odd = site == "Canvas" and any(canvas.has_capitals(names[e]) for e in owners)
                ranks[site] = fitting, is_the_sheets, not is_odd
        best = [site for site in ranks if ranks[site] == max(ranks.values())]
        if len(best) > 1:
            raise self._doubt(f"names that fit both {best[0]} and {best[1]}", best[0], best[1])
        return best[0] if best else None

    def _are_sections(self, site: str, names: Names, fitting: Names) -> bool:
        """Or else the folders are students', some of whose files look like the site's."""
        folders = defaultdict(set)
        for entry, owner in SITES[site].owners(fitting).items():
            folders[split(names[entry])[0]].add(owner)
        others = {split(n)[0] for n in names.values() if _may_be_work(n)} - folders.keys()
        if len(others) > len(folders):
            return False
        if others:
            raise self._doubt(f"{site}'s names, but not in {min(others)}", site, "student")
        # Canvas's form is the only one that a name like "hw_1_2_final.py" fits by chance.
        if site == "Canvas" and len(folders) > 1 and max(map(len, folders.values())) == 1:
            raise self._doubt("one of Canvas's names in each folder", site, "student")
        return True

    def _not_lone(self, download: Download) -> Download:
        """A class of "hw_1_1234_ada.py" and "hw_1_5678_bo.py" would be Canvas's user 1."""
        students = {claim.student for claim in download.claims.values()}
        if download.layout == "Canvas" and len(students) == 1:
            is_listed = self.roster and self.roster.with_id(min(students))
            if not is_listed and crowded_folder(download.claims, self.config, fewest=3):
                raise self._doubt("one Canvas user, but several people's work", "canvas", "student")
        return download

    def _from_folders(self, names: Names) -> Download:
        if CHECKER in names.values():  # one student's copy of the course
            student = split(self.source.resolve().name)[0]
            return Download("plain", {entry: Claim(student, name) for entry, name in names.items()})
        known_at = self._depth_by_roster(names)
        level = below(names, self._likely_depth(names) if known_at is None else known_at)
        download = read_nbgrader(level, self.config.assignments) or self._read(None, names, level)
        unknown = {
            entry: claim
            for entry, claim in download.claims.items()
            if not (self.roster and self.roster.find(claim.student))
        }
        if _has_timestamps(level) or not (crowd := crowded_folder(unknown, self.config)):
            return download
        one = "folder/" * crowd.folder_depth + "student"
        if crowd.inside_archive:
            raise UsageError(
                f"{crowd.entry.name} seems to hold several students' work ({crowd.examples}). "
                f"Grade that archive by itself, or pass --layout {one} if it is one student's"
            )
        raise UsageError(
            f"{crowd.student} may be one student, or a folder of several ({crowd.examples}). "
            f"Pass --layout {one} if it is one, or --layout {'folder/' * crowd.depth}student"
        )

    def _depth_by_roster(self, names: Names) -> int | None:
        """The first level at which the sheet knows anyone, if it knows enough of them there."""
        above = 0
        for depth, level in enumerate(_levels(names) if self.roster else ()):
            students = _students(level)
            if known := sum(bool(self.roster and self.roster.find(s)) for s in students):
                # With no more of them than folders above, they may be students' own file names.
                is_enough = 2 * known >= len(students) and (known > above or above == 1)
                return depth if is_enough else None
            above = len(students)
        return None

    def _likely_depth(self, names: Names) -> int:
        """Zipping a class wraps it in a folder. A lone folder on disk may be a student's."""
        for depth, level in enumerate(_levels(names)):
            if _has_timestamps(level):
                return depth
            people = sum(may_be_a_person(student, self.config) for student in _students(level))
            if depth and people > 1 and CHECKER not in level.values():
                is_wrapped = not self.source.is_dir() or read_nbgrader(
                    level, self.config.assignments
                )
                return depth if is_wrapped else 0
            folders = [top for top in _tops(level) if top.endswith("/")]
            if depth == 0 and 2 * sum(map(bool, map(self._assignment_in, folders))) > len(folders):
                inner = _students(below(names, 1))
                if any(may_be_a_person(student, self.config) for student in inner):
                    return 1
            if len(_tops(level)) > 1:
                break
        return 0

    def _doubt(self, what: str, one: str, other: str) -> UsageError:
        return UsageError(
            f"{self.source} holds {what}; "
            f"say which it is with --layout {one.lower()} or --layout {other.lower()}"
        )


def choose_assignment(found: set[str], config: Config) -> str:
    ours = sorted(found & config.assignments.keys())
    if len(ours) != 1:
        raise UsageError(f"that folder holds {', '.join(sorted(found))}: choose with --assignment")
    return ours[0]


def _fitting(site: str, names: Names) -> Names:
    """In each top folder, the names at the first level that has any in the site's form."""
    fitting: Names = {}
    done: set[str] = set()
    for level in _levels(names):
        left = {e: name for e, name in level.items() if _top(names[e]) not in done}
        found = {entry: left[entry] for entry in SITES[site].owners(left)}
        done |= {_top(names[entry]) for entry in found}
        fitting |= found
    return fitting


def _own_path(entry: Entry, claim: Claim) -> str:
    """The student's folder, or the file itself if it is named after them."""
    folder = entry.name.removesuffix(claim.file).rstrip("/")
    return folder if f"/{folder}".endswith(f"/{claim.student}") else entry.name


def _top(name: str) -> str:
    return "".join(name.partition("/")[:2])


def _tops(names: Names) -> set[str]:
    return {_top(name) for name in names.values() if not is_paperwork(name)}


def _students(names: Names) -> set[str]:
    return {split(top)[0] for top in _tops(names)}


def _levels(names: Names) -> list[Names]:
    return [level for depth in range(_MAX_DEPTH) if (level := below(names, depth))]


def _may_be_work(name: str) -> bool:
    return "/" in name or is_archive(name) or is_code(name)


def _has_timestamps(names: Names) -> bool:
    return any(name.count("/") == 2 and name.endswith("/timestamp.txt") for name in names.values())
