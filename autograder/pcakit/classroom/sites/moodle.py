"""Moodle: `<name>_<id>_assignsubmission_file/<file>`, or the same with no folder.

Moodle turns a name's underscores into spaces, so the first id is its own. A team's work has the
group's name and the group's number, which may also be some participant's.
"""

import re
from collections import defaultdict
from dataclasses import replace

from pcakit.classroom.entries import Entry
from pcakit.classroom.matching import alike_names, folded, same_name
from pcakit.classroom.roster import Person, Roster
from pcakit.classroom.sites import Claim, Download, Names
from pcakit.model.errors import UsageError

INDIVIDUALS = "moodle-individuals"  # the --layout that trusts the ids, whatever the names
_NAME = re.compile(
    r"(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.*)", re.DOTALL
)
_NOT_IN_FILE_NAMES = re.compile(r"""[\x00-\x1f&<>"`|':\\/]""")

_Groups = dict[str, dict[str, list[Person]]]  # by their folded name, and then by their own


def owners(names: Names) -> dict[Entry, str]:
    return {entry: claim.student for entry, claim in _claims(names).items()}


def read(names: Names, roster: Roster | None) -> Download:
    claims = _claims(names)
    owners = {claim.student: claim.name for claim in claims.values()}
    groups = _groups(owners, roster) if roster else {}
    # Only the team of those who are in no group has no number.
    if groups or not all(map(str.isdigit, owners)):
        return _teams(claims, owners, groups)
    download = Download("Moodle", claims)
    if roster:
        _check_names(download, owners, roster)
    return download


def feedback_folder(name: str, id: str) -> str:
    """For a team, Moodle wants the group's number here, and gives the file to every member."""
    return f"{_as_in_download(name)}_{id}_assignsubmission_file"


def _claims(names: Names) -> dict[Entry, Claim]:
    return {
        entry: Claim(
            found["id"] or found["name"],
            found["file"],
            found["name"],
            feedback_folder=feedback_folder(found["name"], found["id"]) if found["id"] else "",
        )
        for entry, name in names.items()
        if (found := _NAME.fullmatch(name))
    }


def _groups(owners: dict[str, str], roster: Roster) -> _Groups:
    """Nothing, unless more of the download's names are groups' than are their participants'."""
    best: _Groups = {}
    most = sum(
        bool((person := roster.with_id(id)) and same_name(name, person.name))
        for id, name in owners.items()
    )
    columns = [
        [person.cells[column] for person in roster.people] for column in roster.group_columns
    ]
    for column in [[person.group for person in roster.people], *columns]:
        groups: _Groups = defaultdict(lambda: defaultdict(list))
        for person, group in zip(roster.people, column, strict=True):
            if group.strip():
                groups[folded(group)][group.strip()].append(person)
        if (count := sum(folded(name) in groups for name in owners.values())) > most:
            best, most = groups, count
    return best


def _as_in_download(name: str) -> str:
    return " ".join(_NOT_IN_FILE_NAMES.sub("", name).replace("_", " ").split())


def _teams(claims: dict[Entry, Claim], owners: dict[str, str], groups: _Groups) -> Download:
    teams: dict[str, list[Person]] = {}
    for name in owners.values():
        alike = groups.get(folded(name), {})
        exact = [group for group in alike if _as_in_download(group) == _as_in_download(name)]
        fitting = exact or list(alike)
        if name in teams or len(fitting) > 1:
            raise UsageError(
                f"more than one team goes by {name!r} in the download; "
                "rename one in Moodle, and download the work and the worksheet again"
            )
        teams[name] = alike[fitting[0]] if fitting else []
    by_name = {e: replace(c, student=c.name, name="") for e, c in claims.items()}
    return Download("Moodle", by_name, teams)


def _check_names(download: Download, owners: dict[str, str], roster: Roster) -> None:
    people = {id: person for id in owners if (person := roster.with_id(id))}
    odd = [
        f"{owners[id]} ({id}) is {person.name} in the sheet"
        for id, person in people.items()
        if not (alike_names(owners[id], person.name) or alike_names(owners[id], person.cells[0]))
    ]
    if 2 * len(odd) > len(people):
        download.question = (
            f"the download's names are not the sheet's: {odd[0]}. If it is teams' work, give the "
            "worksheet with its Group column, or pass --groups; "
            f"if it is not, pass --layout {INDIVIDUALS}"
        )
    else:
        download.notices += [f"{line}; the mark goes to that row." for line in odd]
