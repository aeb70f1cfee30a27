"""Looks for the fewest small edits that make the answer right on the public examples."""

import heapq
import itertools
from dataclasses import dataclass
from typing import Any

from pcakit.compare import same
from pcakit.diagnosis.beside.program import NUMPY
from pcakit.diagnosis.beside.trials import Case, Level, Trials
from pcakit.diagnosis.beside.watching import Watched
from pcakit.diagnosis.edits.ranking import Change, likely_changes
from pcakit.diagnosis.trees import Version

MOST_EDITS = 3
MOST_LEADS = 5  # edited versions that are searched in their turn
MOST_RIVALS = 10  # edits elsewhere that are tried once a repair is found
MOST_LINES = 120_000  # run in one search
# Repairs of these kinds can often be made at either end of a value's way through the code.
_MOVABLE = [
    {"transpose", "rows-or-columns"},
    {"off-by-one", "number", "bound"},
    {"missing-step", "missing-slice", "order-of-entries", "unit", "shape"},
    {"tuple-order", "argument-order"},
    {"size"},
    {"unit", "needless"},
]


@dataclass(frozen=True)
class Known:
    """One way of making a known mistake."""

    number: int
    convention: bool
    behaviour: list[Any]


@dataclass(frozen=True, eq=False)
class Step:
    """A version, and the change that led to it."""

    version: Version
    change: Change | None = None
    before: "Step | None" = None

    @property
    def path(self) -> "list[Step]":
        return [*self.before.path, self] if self.before else []

    def after(self, change: Change) -> "Step":
        edited = {edit.node: edit.replacement() for edit in change.edits}
        return Step(self.version.replacing(edited), change, self)


class Search:
    """Best first: an edit that brings the answer closer is followed by edits of that version."""

    def __init__(
        self, trials: Trials, watched: Watched, cases: list[Case], known: list[Known]
    ) -> None:
        """A repair is right on all the `cases`. The one that was watched is tried first."""
        self.trials, self.probe, self.known = trials, watched.case, known
        self.cases = list(dict.fromkeys([self.probe, *cases]))
        self.plain = [case for case in self.cases if case.is_plain or case is self.probe]
        self.last_call, self.last_line = 0, trials.counter.lines + MOST_LINES
        self.rival: Step | None = None  # a repair on another line, which is as good
        self.best: Step | None = None  # short of a repair, it removes one fault for certain
        self._queue: list[tuple[float, int, Step, Change]] = []
        self._order = itertools.count()
        self._leads: list[Any] = []
        self._enqueue(Step(watched.version), watched, 0)

    def confine(self, statements: set[Any]) -> None:
        """From now on, edits the code as written only in these statements."""
        self._queue = [
            (cost, order, step, change)
            for cost, order, step, change in sorted(self._queue)
            if step.before or step.version.statement(change.edits[0].node) in statements
        ]

    def run(self, calls: int) -> Step | None:
        """Goes on for about this many calls of the answer."""
        self.last_call = self.trials.calls + calls
        while self._queue and self._may_go_on():
            cost, _, before, change = heapq.heappop(self._queue)
            step = self._make(before, change)
            if step and self._repairs(step):
                step = self._shortened(step)
                tries = min(MOST_RIVALS, calls // 3) if len(step.path) == 1 else 0
                self.rival = self._rival(step, tries)
                return step
            if step and len(step.path) < MOST_EDITS:
                self._follow(step, before, cost)
        return None

    def mistake_in(self, version: Version) -> Known | None:
        for known in self.known:
            due = [(case, known.behaviour[case.number]) for case in self.plain]
            due = [(case, seen) for case, seen in due if seen is not None]
            if due and all(same(self.trials.run(version, case).seen, seen) for case, seen in due):
                return known
        return None

    def _may_go_on(self) -> bool:
        return self.trials.calls < self.last_call and self.trials.counter.lines < self.last_line

    def _enqueue(self, step: Step, watched: Watched, cost: float) -> None:
        for change in likely_changes(watched):
            heapq.heappush(self._queue, (cost + change.cost, next(self._order), step, change))

    def _make(self, before: Step, change: Change) -> Step | None:
        try:
            return before.after(change)
        except SyntaxError:  # text with braces that is no f-string
            return None

    def _repairs(self, step: Step) -> bool:
        return self.trials.is_right(step.version, self.cases)

    def _shortened(self, step: Step) -> Step:
        """Leaves out the earlier edits, if the last does as well alone."""
        first = step.path[0].before
        assert first and step.change
        is_apart = all(edit.node in first.version.parents for edit in step.change.edits)
        if first is step.before or not is_apart:
            return step
        return alone if self._repairs(alone := first.after(step.change)) else step

    def _rival(self, step: Step, tries: int) -> Step | None:
        """Tries the likeliest edits of a related kind, taking the other lines in turn."""
        assert step.change and step.before
        edit = step.change.edits[0]
        kinds = {kind for related in _MOVABLE if edit.kind in related for kind in related} - {
            "needless"
        }
        by_line: dict[int, list[Change]] = {}
        for _, _, before, change in sorted(self._queue) if kinds else ():
            other = change.edits[0]
            if before is step.before and other.kind in kinds and len(change.edits) == 1:
                by_line.setdefault(other.node.lineno, []).append(change)
        by_line.pop(edit.node.lineno, None)
        for changes in by_line.values():
            changes.sort(key=lambda change: change.edits[0].new != edit.new)
        turns = itertools.chain.from_iterable(itertools.zip_longest(*by_line.values()))
        for change in itertools.islice(filter(None, turns), tries):
            if (rival := self._make(step.before, change)) and self._repairs(rival):
                return rival
        return None

    def _follow(self, step: Step, before: Step, cost: float) -> None:
        """Searches on from a version that has come closer."""
        was, now = (self.trials.run(s.version, self.probe) for s in (before, step))
        is_evident = bool(step.change and step.change.edits[0].cost <= 0.5)
        if now.level == Level.RAISES:
            if not (was.error and is_evident and _line(now.error) > _line(was.error)):
                return
        elif now.level < was.level or same(now.seen, was.seen):
            return
        is_certain = not was.error and self._removes_a_fault(step, before)
        if is_certain and (not self.best or len(step.path) > len(self.best.path)):
            self.best = step
        is_new = not any(same(now.seen, seen) for seen in self._leads)
        if len(self._leads) >= MOST_LEADS + 2 * is_certain or not is_new:
            return
        if is_certain:
            start = -3.0
        elif was.error and is_evident:
            start = -1
        elif now.level > was.level or now.formed > was.formed:
            # One edit that repairs it all is likelier than two, of which one may undo the other.
            start = max(cost, 0) / 2 + 2.5 + (now.level == Level.RETURNS)
        elif cost < 4 and self._becomes_known(step, before):
            start = 2.5
        else:
            return
        self._leads.append(now.seen)
        self._enqueue(step, Watched(self.trials, step.version, self.probe), start)

    def _removes_a_fault(self, step: Step, before: Step) -> bool:
        """Whether an aspect becomes right on every example, and none becomes wrong."""
        if not isinstance(self.probe.expected, dict):
            known = self._convention(step.version)
            return known and not self._convention(before.version)
        gained = set(self.probe.expected)
        for case in self.plain:
            was, now = (self.trials.run(s.version, case) for s in (before, step))
            if case is self.probe:
                gained = {key for key in now.right - was.right if _tells(was.seen, key)}
            gained &= now.right
            if not gained or not was.right <= now.right:
                return False
        return True

    def _convention(self, version: Version) -> bool:
        """Whether the version is sound, though under another convention."""
        return any(
            all(
                same(self.trials.run(version, case).seen, known.behaviour[case.number])
                for case in self.plain
            )
            for known in self.known
            if known.convention
        )

    def _becomes_known(self, step: Step, before: Step) -> bool:
        # Two edits hit a small whole number too easily by luck.
        is_plain_value = not isinstance(self.probe.expected, dict | int)
        return bool(
            is_plain_value and not self.mistake_in(before.version) and self.mistake_in(step.version)
        )


def _tells(seen: Any, aspect: str) -> bool:
    """Whether the aspect was judged at all."""
    return isinstance(seen, dict) and aspect in seen


def _line(error: BaseException | None) -> int:
    """How far into the student's outermost function the call came."""
    trace, lines = error and error.__traceback__, []
    while trace:
        lines += [trace.tb_lineno] if NUMPY in trace.tb_frame.f_globals else []
        trace = trace.tb_next
    return lines[0] if lines else 0
