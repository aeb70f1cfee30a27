"""Looks for the fewest small edits that make the answer right on the public examples."""

import heapq
import itertools
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pcakit.compare import same
from pcakit.diagnosis.beside.program import NUMPY
from pcakit.diagnosis.beside.trials import Case, Level, Run, Trials
from pcakit.diagnosis.beside.watching import Watched
from pcakit.diagnosis.edits.ranking import likely_changes
from pcakit.diagnosis.edits.scope import Edit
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
_EVIDENT = 0.5  # an edit that costs no more than this mends a near certain fault


class Known(NamedTuple):
    """One way of making a known mistake."""

    number: int
    convention: bool
    behaviour: list[Any]


@dataclass(frozen=True, eq=False)
class Step:
    """A version, and the edits that made it from the one before."""

    version: Version
    edits: Sequence[Edit] = ()
    before: "Step | None" = None

    @property
    def history(self) -> "list[Step]":
        """From the code that the search began with, up to this step."""
        return [*self.before.history, self] if self.before else [self]

    @property
    def depth(self) -> int:
        return len(self.history) - 1

    def after(self, edits: Sequence[Edit]) -> "Step":
        edited = {edit.node: edit.replacement() for edit in edits}
        return Step(self.version.replacing(edited), edits, self)


class Search:
    """Best first: an edit that brings the answer closer is followed by edits of that version."""

    def __init__(
        self, trials: Trials, watched: Watched, cases: list[Case], known: list[Known]
    ) -> None:
        """A repair is right on all the `cases`. The one that was watched is tried first."""
        self.trials, self.probe, self.known = trials, watched.case, known
        self.cases = list(dict.fromkeys([self.probe, *cases]))
        self.plain = [case for case in self.cases if case.is_plain or case is self.probe]
        self.last_line = trials.counter.lines + MOST_LINES
        self.rival: Step | None = None  # a repair on another line, which is as good
        self.best: Step | None = None  # short of a repair, it removes one fault for certain
        self._queue: list[tuple[float, int, Step, list[Edit]]] = []
        self._order = itertools.count()
        self._leads: list[Any] = []  # the results of the edited versions that are searched on from
        self.start = Step(watched.version)
        self._enqueue(self.start, watched, 0)

    def confine(self, statements: set[Any]) -> None:
        """From now on, edits the code as written only in these statements."""
        self._queue = [
            (cost, order, step, edits)
            for cost, order, step, edits in sorted(self._queue)
            if step is not self.start or step.version.statement(edits[0].node) in statements
        ]

    def run(self, calls: int) -> Step | None:
        """Goes on for about this many calls of the answer."""
        trials, last_call = self.trials, self.trials.calls + calls
        while self._queue and trials.calls < last_call and trials.counter.lines < self.last_line:
            cost, _, before, edits = heapq.heappop(self._queue)
            step = before.after(edits)
            if self._repairs(step):
                step = self._shortened(step)
                if step.before is self.start:
                    self.rival = self._rival(step.edits[0], min(MOST_RIVALS, calls // 3))
                return step
            if step.depth < MOST_EDITS:
                self._follow(step, before, cost)
        return None

    def mistake_in(self, version: Version) -> Known | None:
        return next((known for known in self.known if self._behaves_like(known, version)), None)

    def _behaves_like(self, known: Known, version: Version) -> bool:
        due = [(case, known.behaviour[case.number]) for case in self.plain]
        due = [(case, seen) for case, seen in due if seen is not None]
        return bool(due) and all(same(self.trials.run(version, c).seen, seen) for c, seen in due)

    def _enqueue(self, step: Step, watched: Watched, start: float) -> None:
        # A None hides all else that is wrong with its line, such as the direction of a sort.
        unmasked = {edit.node.lineno for edit in step.edits if edit.kind == "returns-none"}
        for cost, edits in likely_changes(watched):
            cost += start - (edits[0].node.lineno in unmasked)
            heapq.heappush(self._queue, (cost, next(self._order), step, edits))

    def _repairs(self, step: Step) -> bool:
        return self.trials.is_right(step.version, self.cases)

    def _shortened(self, step: Step) -> Step:
        """Leaves out the earlier edits, if the last does as well alone."""
        is_apart = all(edit.node in self.start.version.parents for edit in step.edits)
        if step.before is self.start or not is_apart:
            return step
        return alone if self._repairs(alone := self.start.after(step.edits)) else step

    def _rival(self, repair: Edit, tries: int) -> Step | None:
        """Tries the likeliest edits of a related kind, taking the other lines in turn."""
        kinds = {kind for related in _MOVABLE if repair.kind in related for kind in related}
        kinds.discard("needless")
        by_line: dict[int, list[Edit]] = {}
        for _, _, before, (edit, *more) in sorted(self._queue) if kinds else ():
            if before is self.start and edit.kind in kinds and not more:
                by_line.setdefault(edit.node.lineno, []).append(edit)
        by_line.pop(repair.node.lineno, None)
        for edits in by_line.values():
            edits.sort(key=lambda edit: edit.new != repair.new)
        turns = itertools.chain.from_iterable(itertools.zip_longest(*by_line.values()))
        rivals = (self.start.after([edit]) for edit in turns if edit)
        return next(filter(self._repairs, itertools.islice(rivals, tries)), None)

    def _follow(self, step: Step, before: Step, cost: float) -> None:
        """Searches on from a version that has come closer."""
        was, now = (self.trials.run(s.version, self.probe) for s in (before, step))
        is_evident = step.edits[0].cost <= _EVIDENT
        if now.level == Level.RAISES:
            if not (was.error and is_evident and _line_reached(now) > _line_reached(was)):
                return
        elif now.level < was.level or same(now.seen, was.seen):
            return
        is_certain = not was.error and self._removes_a_fault(step, before)
        if is_certain and (not self.best or step.depth > self.best.depth):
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
        """Whether an aspect becomes right on every example, and none becomes wrong.

        For a result that has no aspects, whether only another convention is left.
        """
        if not isinstance(self.probe.expected, dict):
            return self._is_sound(step.version) and not self._is_sound(before.version)
        gained = set(self.probe.expected)
        for case in self.plain:
            was, now = (self.trials.run(s.version, case) for s in (before, step))
            if case is self.probe:
                gained = {key for key in now.right - was.right if key in was.aspects}
            gained &= now.right
            if not gained or not was.right <= now.right:
                return False
        return True

    def _is_sound(self, version: Version) -> bool:
        """Whether the version would be right under another convention."""
        return any(known.convention and self._behaves_like(known, version) for known in self.known)

    def _becomes_known(self, step: Step, before: Step) -> bool:
        # Two edits hit a small whole number too easily by luck.
        is_plain_value = not isinstance(self.probe.expected, dict | int)
        return bool(
            is_plain_value and not self.mistake_in(before.version) and self.mistake_in(step.version)
        )


def _line_reached(run: Run) -> int:
    """How far into the student's outermost function the call came before it raised."""
    frames = traceback.walk_tb(run.error.__traceback__ if run.error else None)
    return next((line for frame, line in frames if NUMPY in frame.f_globals), 0)
