"""A student's result with what the class adds to it: a name, a time and a person's marks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pcakit.classroom.groups import group_id
from pcakit.classroom.handin import Handin
from pcakit.classroom.handmarks import HandMark, HandMarks, joined
from pcakit.classroom.intake import Intake
from pcakit.classroom.memory import Seen
from pcakit.classroom.store import digest
from pcakit.model.results import SubmissionResult
from pcakit.model.scoring import TOTAL, WRITTEN, Tally, tally
from pcakit.model.settings import Assignment


@dataclass(frozen=True)
class Mark:
    result: SubmissionResult  # as it was graded, before any person's marks
    name: str  # as the sheet gives it, or else the download
    label: str  # how people are shown whose it is
    page: str  # the name of its feedback page, and of its page for staff
    tally: Tally
    submitted: datetime | None
    due: datetime | None
    late_share: float
    late_unknown: bool  # the course site says late, but not by how much
    by_hand: dict[str, HandMark]  # by item
    groups: dict[str, str]  # by exercise
    seen: Seen
    unsettled: bool  # a row that was meant for it cannot count

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def feedback(self) -> str:
        return f"feedback/{self.page}"

    @property
    def staff_page(self) -> str:
        return f"staff/students/{self.page}"

    @property
    def outdated(self) -> list[str]:
        """The items that a person marked, and whose work has changed since."""
        now = self.seen.versions
        return [item for item, (_, then) in self.seen.marked.items() if _changed(then, now[item])]

    def is_marked(self, item: str) -> bool:
        return item in self.by_hand and self.by_hand[item].points is not None


class Marker:
    """Applies today's deadline and people's marks to each result."""

    def __init__(
        self, settings: Assignment, intake: Intake, hand: HandMarks, seen: Mapping[str, Seen]
    ) -> None:
        self.settings, self.hand, self.seen = settings, hand, seen
        self.extensions: dict[str, list[str]] = {}  # the keys that the deadline knows a student by
        self.stray_extensions: list[str] = []
        for key in settings.deadline.extensions if settings.deadline else ():
            if handin := intake.find(key):
                self.extensions.setdefault(handin.student, []).append(key)
            else:
                self.stray_extensions.append(key)

    def mark(
        self, handin: Handin, result: SubmissionResult, page: str, work: str, written: str
    ) -> Mark:
        """`work` and `written` are digests of all the files, and of the written answer."""
        deadline, submitted, due, share = self.settings.deadline, handin.submitted, None, 0.0
        if deadline and submitted:
            keys = self.extensions.get(handin.student, [])
            submitted = submitted.replace(tzinfo=submitted.tzinfo or deadline.tzinfo)
            submitted = submitted.astimezone(UTC)
            due, share = deadline.due_for(*keys), deadline.penalty(submitted, *keys)
        groups = {n: group for n, e in result.exercises.items() if (group := group_id(n, e))}
        before = self.seen.get(handin.student, Seen())
        versions = self._versions(result, work, written)
        # A change to the graders may rename a group. Its mark stays with the answers it was for.
        ids = [*groups.values()] + [
            group
            for group in before.groups
            for name in groups
            if group.split(":")[1] == name.casefold()
            and group != groups[name]
            and not _changed(before.versions.get(name, ""), versions[name])
        ]
        own = self.hand.rows.get(handin.student, {})
        by_hand = dict(own)
        for group in ids:
            for item, row in self.hand.rows.get(group, {}).items():
                if item not in by_hand or by_hand[item].points is None:
                    by_hand[item] = joined([row, by_hand.get(item, row)])
        marked = {
            item: _marked_version(row, before.marked.get(item), before.versions.get(item), now)
            for item, row in own.items()
            if row.points is not None and (now := versions[item])
        }
        points = {item: row.points for item, row in by_hand.items() if row.points is not None}
        called = _name(handin)
        return Mark(
            result,
            called,
            handin.student if called in ("", handin.student) else f"{called} ({handin.student})",
            page,
            tally(result, self.settings, share, points),
            submitted,
            due,
            share,
            handin.flagged_late and not due,
            by_hand,
            groups,
            Seen(versions, ids, marked),
            unsettled=not self.hand.unsettled.isdisjoint([handin.student, *ids]),
        )

    def _versions(self, result: SubmissionResult, work: str, written: str) -> dict[str, str]:
        """For each item, a digest of all the files and one of that item alone."""
        parts = dict.fromkeys([*self.settings.exercises, TOTAL], work) | {WRITTEN: written}
        for name, exercise in result.exercises.items():
            parts[name] = digest(exercise.code or work, exercise.credit)
        return {item: f"v{work[:6]}-{part[:6]}" for item, part in parts.items()}


def _name(handin: Handin) -> str:
    """The sheet spells a name better than a download, which may run its words together."""
    if not handin.members:
        return handin.name
    first = handin.members[0]
    if handin.is_team:
        return first.group or handin.name
    # Excel saves the letters of some scripts as "?".
    return handin.name if "?" in first.name and handin.name else first.name


def _changed(then: str, now: str) -> bool:
    """Only if both halves differ: editing another item changes just the first, and an edit to
    the graders just the second.
    """
    return all(a != b for a, b in zip(then.partition("-")[::2], now.split("-"), strict=True))


def _marked_version(
    row: HandMark, before: list[str] | None, shown: str | None, now: str
) -> list[str]:
    """A digest of the row, and the version of the work that its marker had in front of them.

    `before` is what this gave in the last run, and `shown` is the version on that run's pages.
    """
    content = digest(row.points, row.comment, row.version)[:12]
    if before and before[0] == content:
        return before
    # A new or edited row was written from the last run's pages, unless it says otherwise.
    return [content, (row.version if not before else "") or shown or now]


def without_pictures(mark: Mark) -> Mark:
    """Only a student's own pages need figures and evidence, which would fill the memory."""
    exercises = {
        name: replace(
            exercise,
            figure="",
            checks=[replace(c, evidence=None) if c.evidence else c for c in exercise.checks],
        )
        if exercise.figure or exercise.status != "passed"
        else exercise
        for name, exercise in mark.result.exercises.items()
    }
    return replace(mark, result=replace(mark.result, exercises=exercises))
