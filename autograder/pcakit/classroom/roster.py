"""Who is in the class, as the instructor's grade sheet lists them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pcakit.classroom.matching import Index
from pcakit.classroom.tables import read_pairs
from pcakit.model.errors import UsageError

_MEMBER_TITLES = ("canvas_user_id", "student", "id", "login_id", "login", "email address", "email")
_GROUP_TITLES = ("group_name", "group", "team")


@dataclass(eq=False)
class Person:
    """A student's row."""

    id: str  # the one that the site's download uses
    name: str
    logins: list[str] = field(default_factory=list)  # and addresses, and the school's own ids
    row: int = 0
    cells: list[str] = field(default_factory=list)
    group: str = ""  # from --groups

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})"

    @property
    def keys(self) -> list[str]:
        last, _, first = self.name.partition(", ")
        return [self.id, *self.logins, self.name, f"{first} {last}".strip()]


@dataclass
class Roster:
    site: str
    people: list[Person]
    group_columns: list[int] = field(default_factory=list)  # those that may name Moodle's teams

    def with_id(self, id: str) -> Person | None:
        found = self._by_id.find(id)
        return found[0] if len(found) == 1 else None

    def find(self, key: str) -> list[Person]:
        """Everyone who goes by this id or, failing that, this login, address or name."""
        return self._by_id.find(key) or self._by_any_key.find(key)

    def folder_names(self, person: Person) -> list[str]:
        """What an instructor may call this person's folder. Moodle's ids change each assignment."""
        return [*person.logins, *([person.id] if self.site == "Canvas" else [])]

    def read_groups(self, path: Path) -> None:
        rows = read_pairs(path, _MEMBER_TITLES, _GROUP_TITLES, "the columns student and group")
        spellings: dict[str, str] = {}
        for line, member, title in rows:
            found, group = self.find(member), " ".join(title.split())
            group = spellings.setdefault(group.casefold(), group)
            if len(found) > 1:
                raise UsageError(f"{path}, line {line}: {member} fits several rows; use an id")
            for person in found if group else ():
                if person.group not in ("", group):
                    raise UsageError(f"{path}, line {line}: {person.label} is in a second group")
                person.group = group
        if not any(person.group for person in self.people):
            raise UsageError(f"{path} puts none of the sheet's students in a group")

    @cached_property
    def _by_id(self) -> Index[Person]:
        return Index((person, [person.id]) for person in self.people)

    @cached_property
    def _by_any_key(self) -> Index[Person]:
        return Index((person, person.keys) for person in self.people)
