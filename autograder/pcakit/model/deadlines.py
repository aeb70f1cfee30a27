"""Deadlines, extensions and the late policy. `pcakit grade` and nbgrader both ask here."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo

from pcakit.model.validation import require_number, require_setting


@dataclass(frozen=True)
class LatePolicy:
    per_day: float = 0.1  # the share of the score lost for each day, or part of one
    most: float = 1  # the largest share that can be lost
    grace_minutes: float = 0

    def __post_init__(self) -> None:
        require_number("late.per_day", self.per_day, zero=True, most=1)
        require_number("late.most", self.most, zero=True, most=1)
        require_number("late.grace_minutes", self.grace_minutes, zero=True)


@dataclass(frozen=True)
class Deadline:
    due: str | datetime  # such as "2027-03-01 17:00"
    zone: str | None = None  # such as "Europe/Paris"; needed unless each time has its offset
    late: LatePolicy = LatePolicy()
    extensions: dict[str, str | datetime] = field(default_factory=dict)  # student: their own due

    def __post_init__(self) -> None:
        require_setting(
            isinstance(self.late, LatePolicy), "deadline.late", "a LatePolicy(...)", self.late
        )
        require_setting(
            isinstance(self.extensions, dict), "deadline.extensions", "a dict", self.extensions
        )
        self._moment("deadline.due", self.due)
        for student, due in self.extensions.items():
            require_setting(
                isinstance(student, str), "each key of deadline.extensions", "text", student
            )
            self._moment(f"deadline.extensions[{student!r}]", due)

    def due_for(self, *names: str) -> datetime:
        """When, in UTC, work is due from the student who has any of these names or ids."""
        extensions = [self.extensions[name] for name in names if name in self.extensions]
        return max(self._moment("deadline", due) for due in extensions or [self.due])

    def local(self, moment: datetime) -> str:
        """A time as the class's own clocks showed it, such as "2027-03-01 17:00 CET"."""
        return f"{moment.astimezone(self.tzinfo):%Y-%m-%d %H:%M %Z}"

    def penalty(self, submitted: datetime, *names: str) -> float:
        """The share of the score that is lost by handing in at this time, which has a zone."""
        overdue = submitted - self.due_for(*names)
        if overdue <= timedelta(minutes=self.late.grace_minutes):
            return 0
        days = math.ceil(overdue / timedelta(days=1))
        return round(min(days * self.late.per_day, self.late.most), 9)

    @property
    def tzinfo(self) -> tzinfo | None:
        """The course's own zone, for the times that a course site gives without one."""
        if self.zone is None:
            return _parse("deadline.due", self.due).tzinfo
        from zoneinfo import ZoneInfo

        try:
            return ZoneInfo(self.zone)
        except (KeyError, ValueError, TypeError, OSError):
            wanted = 'a time zone such as "Europe/Paris"'
            raise ValueError(f"deadline.zone must be {wanted}, not {self.zone!r}") from None

    def _moment(self, name: str, value: str | datetime) -> datetime:
        moment, zone = _parse(name, value), self.tzinfo if self.zone else None
        if moment.tzinfo is None:
            if zone is None:
                raise ValueError(f'{name} has no time zone: add one, such as zone="Europe/Paris"')
            moment = moment.replace(tzinfo=zone)
        return moment.astimezone(UTC)


def _parse(name: str, value: object) -> datetime:
    if isinstance(value, datetime):
        return value
    # A bare date would mean the start of that day, which is rarely what was meant.
    try:
        if isinstance(value, str) and ":" in value:
            return datetime.fromisoformat(value.strip())
    except ValueError:
        pass
    raise ValueError(f'{name} must be a date and time such as "2027-03-01 17:00", not {value!r}')
