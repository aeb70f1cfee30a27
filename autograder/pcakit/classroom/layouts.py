"""Recognizes how a download is laid out, and stops to ask where it can be read in two ways."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from pcakit.classroom.crowds import crowded_folder, may_be_a_person
from pcakit.classroom.entries import Entry
from pcakit.classroom.matching import folded
from pcakit.classroom.roster import Roster
from pcakit.classroom.sites import Claim, Download, Names, blackboard, brightspace, canvas, moodle
from pcakit.classroom.sites.folders import below, is_paperwork, read_nbgrader, read_plain, split
from pcakit.model.errors import UsageError
from pcakit.model.layout import CHECKER
from pcakit.model.settings import Config

SITES = {"Canvas": canvas, "Moodle": moodle, "Blackboard": blackboard, "Brightspace": brightspace}
_BY_DEPTH = re.compile(r"((?:folder/)*)student")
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
            return self._as_told(names, layout.lower())
        names, assignment = self._of_one_assignment(names)
        download = self._from_a_site(names) or self._from_folders(names)
        if assignment:
            claims = download.claims.items()
            download.claims = {e: replace(claim, assignment=assignment) for e, claim in claims}
        return download

    def _as_told(self, names: Names, layout: str) -> Download:
        if found := _BY_DEPTH.fullmatch("student" if layout == "plain" else layout):
            return read_plain(names, found[1].count("/"))
        site = layout.capitalize()
        if site not in SITES and layout != "nbgrader":
            choices = ", ".join([*map(str.lower, SITES), "nbgrader", "student"])
            raise UsageError(f"--layout must be {choices} or folder/student, not {layout!r}")
        for level in _levels(names):
            if site in SITES:
                download: Download | None = SITES[site].read(level, self._roster_of(site))
            else:
                download = read_nbgrader(level, self.config.assignments)
            if download and download.claims:
                return download
        raise UsageError(f"no file in {self.source} is named as {layout} names them")

    def _roster_of(self, site: str) -> Roster | None:
        if self.roster and site in ("Canvas", "Moodle") and self.roster.site != site:
            raise UsageError(
                f"the sheet is from {self.roster.site}, but the submissions are from {site}"
            )
        return self.roster

    def _of_one_assignment(self, names: Names) -> tuple[Names, str]:
        """Where there is a folder for each assignment, what is in the one to grade."""
        ours = {folded(name): name for name in self.config.assignments}
        for level in _unwrappings(names):
            folders = {name.partition("/")[0] for name in level.values() if "/" in name}
            found = {ours[folded(folder)] for folder in folders if folded(folder) in ours}
            if found and 2 * len(found) >= len(_tops(level)):
                chosen = self.assignment or choose_assignment(found, self.config)
                own = {e: n for e, n in level.items() if folded(split(n)[0]) == folded(chosen)}
                inside = below(own, 1)
                if len(found) > 1 or any(
                    may_be_a_person(top, self.config) for top in _tops(inside)
                ):
                    return inside, chosen
        return names, ""

    def _from_a_site(self, names: Names) -> Download | None:
        """A site's download may be inside folders, such as one for each section."""
        for depth, level in enumerate(_levels(names)):
            if not (site := self._site_of(level)):
                continue
            fitting = SITES[site].owners(level)
            # Otherwise the folders may be students', in which they can call a file anything.
            outside = _tops(names) - _tops({entry: names[entry] for entry in fitting})
            if depth and outside:
                if 2 * len(outside) > len(_tops(names)):
                    continue
                raise self._doubt(f"{site}'s names, but not in {min(outside)}", site, "student")
            download = SITES[site].read(level, self._roster_of(site))
            students = {claim.student for claim in download.claims.values()}
            is_lone = site == "Canvas" and len(students) == 1 and not self.roster
            if is_lone and crowded_folder(download, self.config, fewest=3):  # "hw_1_1234_ada.py"
                raise self._doubt("one Canvas user, but several people's work", site, "student")
            return download
        return None

    def _site_of(self, names: Names) -> str | None:
        """Every name fits the true site, whatever else a student has made theirs look like."""
        ranks = {}
        for site, module in SITES.items():
            owners = module.owners(names)
            fitting = len(_tops({entry: names[entry] for entry in owners}, stems=False))
            if owners and 2 * fitting >= len(_tops(names, stems=False)):
                is_the_sheets = bool(self.roster and self.roster.site == site)
                ranks[site] = fitting, is_the_sheets, len(set(owners.values()))
        best = [site for site in ranks if ranks[site] == max(ranks.values())]
        if len(best) > 1:
            raise self._doubt(f"names that fit both {best[0]} and {best[1]}", best[0], best[1])
        return best[0] if best else None

    def _from_folders(self, names: Names) -> Download:
        if CHECKER in names.values():  # one student's copy of the course
            student = split(self.source.resolve().name)[0]
            return Download("plain", {entry: Claim(student, name) for entry, name in names.items()})
        depth = self._depth_by_roster(names)
        sure = depth is not None
        if depth is None:
            depth = self._wrapper_depth(names)
        download = read_nbgrader(below(names, depth), self.config.assignments)
        sure |= any(name.endswith("/timestamp.txt") for name in names.values())
        download = download or read_plain(names, depth)
        if not sure and (crowd := crowded_folder(download, self.config)):
            if crowd.inside_archive:
                raise UsageError(
                    f"{crowd.entry.name} seems to hold several students' work ({crowd.examples}). "
                    "Grade that archive by itself, or pass "
                    f"--layout {'folder/' * crowd.folder_depth}student if it is one student's"
                )
            raise self._doubt(
                f"{crowd.student}, which may be a student or a folder of them ({crowd.examples})",
                "folder/" * crowd.depth + "student",
                "folder/" * crowd.folder_depth + "student",
            )
        return download

    def _depth_by_roster(self, names: Names) -> int | None:
        """The first level at which the sheet knows anyone, so that no student's file decides."""
        if not self.roster:
            return None
        for depth, level in enumerate(_levels(names)):
            tops = _tops(level)
            if known := sum(bool(self.roster.find(top)) for top in tops):
                return depth if 2 * known >= len(tops) else None
        return None

    def _wrapper_depth(self, names: Names) -> int:
        """Zipping a class wraps it in a folder. A lone folder on disk may be a student's."""
        levels = _unwrappings(names)
        for depth, level in enumerate(levels):
            if any(
                name.count("/") == 2 and name.endswith("/timestamp.txt") for name in level.values()
            ):
                return depth
        inner = levels[-1]
        people = [top for top in _tops(inner) if may_be_a_person(top, self.config)]
        if CHECKER in inner.values() or len(people) < 2:
            return 0
        is_nbgraders = read_nbgrader(inner, self.config.assignments)
        return len(levels) - 1 if is_nbgraders or not self.source.is_dir() else 0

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


def _tops(names: Names, *, stems: bool = True) -> set[str]:
    work = [name for name in names.values() if not is_paperwork(name)]
    return {split(name)[0] if stems else name.partition("/")[0] for name in work}


def _levels(names: Names) -> list[Names]:
    return [level for depth in range(_MAX_DEPTH) if (level := below(names, depth))]


def _unwrappings(names: Names) -> list[Names]:
    """The names, and then the same without each folder that holds all of them."""
    levels = [names]
    while len(_tops(levels[-1], stems=False)) == 1 and (inner := below(levels[-1], 1)):
        levels.append(inner)
    return levels
