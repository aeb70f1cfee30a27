"""Gathers the clues to one wrong answer, in one visit to its process."""

import ast
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

from pcakit.diagnosis.beside import traces
from pcakit.diagnosis.beside.counting import Endless
from pcakit.diagnosis.beside.errors import retell
from pcakit.diagnosis.beside.program import Program
from pcakit.diagnosis.beside.search import Known, Search, Step
from pcakit.diagnosis.beside.trials import Case, Level, Trials
from pcakit.diagnosis.beside.watching import Watched
from pcakit.diagnosis.clues import Clue
from pcakit.diagnosis.edits.ranking import feeding_into
from pcakit.diagnosis.trees import Version, called_name, span, walk
from pcakit.execution.executor import CallExecutor

# How often a search may call the answer.
CALLS = 300
CALLS_IF_PLACED = 60  # an error has shown the faulty line, so only a second fault is left to find
CALLS_IF_DRAWING = 7  # before the line is narrowed down, and again after
# How many lines the answer as written may run in one call.
LINES = 1_000_000
LINES_IF_TIMED_OUT = 20_000
# Edits that can leave a variable unread, and so hide a fault in the line that sets it.
_BYPASSING = ("variable", "size", "divisor", "needless", "returned")
_GUESSES = ("variable", "outside-variable", "returned")  # these put in a variable of our choosing
# Errors that are raised on the faulty line itself, and not by a wrong value from an earlier one.
_PLACING_ERRORS = {
    *("caret", "not-a-function", "function-indexed", "not-in-module", "no-attribute", "misspelt"),
    *("not-imported", "hides-function", "needs-self", "shape-as-tuple", "compares-arrays"),
    *("array-as-condition", "other-arguments", "only-arrays", "undefined", "signature"),
}


class Brief(NamedTuple):
    """What the grader knows already. All of it is public."""

    cases: list[Case]
    wrong: list[Case]  # the first is the one that the student is shown
    raises: bool  # for that one
    timed_out: bool
    mutating: Case | None  # a call that changes an argument
    fingerprint: Callable[..., Any] | None
    known: list[Known]
    draws: bool
    reads_outside: bool
    numbers: set[int]  # sizes of the lesson's data, if the code seems to have one written into it


def investigate(context: CallExecutor, brief: Brief) -> list[dict[str, Any]]:
    program = Program(context)
    clues = _Investigation(program, brief).clues() if program.functions else []
    return [clue.to_plain() for clue in clues]


class _Investigation:
    def __init__(self, program: Program, brief: Brief) -> None:
        self.program, self.brief, self.cases = program, brief, brief.cases
        patience = LINES_IF_TIMED_OUT if brief.timed_out else LINES
        self.trials = Trials(program, brief.fingerprint, patience)

    def clues(self) -> list[Clue]:
        wrong = self._endless() if self.brief.timed_out else self.brief.wrong
        found = self._about_values(wrong) if wrong else []
        if self.brief.mutating:
            found += self._placed(traces.changed_argument(self.trials, self.brief.mutating))
        return found

    def _endless(self) -> list[Case]:
        """The first example on which a loop goes on and on. A wait cannot be stopped by a count."""
        written = self.program.written
        waits = any(called_name(node) in ("sleep", "wait") for node in written.parents)
        loops = any(isinstance(node, ast.While) for node in written.parents)
        if not waits and (loops or self.program.context.steps):
            for case in self.cases:
                if isinstance(self.trials.run(written, case).error, Endless):
                    return [case]
        return []

    def _about_values(self, wrong: list[Case]) -> list[Clue]:
        watched = Watched(self.trials, self.program.written, wrong[0])
        raises = watched.run.level == Level.RAISES
        is_faithful = watched.run.level != Level.RIGHT and raises == self.brief.raises
        if not (is_faithful or self.brief.timed_out):
            return []  # our copy does not behave as the answer did, so it is no evidence
        if (raised := watched.run.error) and self.program.context.explain(raised) is not raised:
            return []  # a name is missing because the line that sets it failed, and that is told
        error = retell(watched) if raises else traces.misdrawn(watched)
        none = traces.result_of_in_place(watched)
        if wrong[0].expected is None:  # a test failed it, and did not say what was due
            last = error if raises or none else traces.only_line(watched)
            return self._placed(none) + self._placed(last)
        if (watched.failed and not error) or (error and not raises):
            return self._placed(error)
        # A repair of the ordinary cases counts, though an edge case may have a fault of its own.
        right = [case for case in self.cases if case not in wrong and not self.brief.timed_out]
        cases = [case for case in self.cases if case.is_plain] + right
        search = Search(self.trials, watched, cases, self.brief.known)
        repair, responsible = search.run(self._budget(watched, error)), []
        if not (repair or search.best):
            responsible = traces.responsible_lines(self.trials, watched)
        if responsible and self._draws(watched):
            statements = [n for n in watched.version.parents if isinstance(n, ast.stmt)]
            search.confine({*responsible, *feeding_into(statements, responsible)})
            repair = search.run(CALLS_IF_DRAWING)
        if step := repair or search.best:
            is_whole = repair and not any(map(_drops_a_branch, step.history))
            later = self._edge_fault(step.version, wrong, cases) if is_whole else []
            return self._edits(search, step) + self._placed(error) + later
        if raises or none:
            return self._placed(none) + self._placed(error)
        # A line that does well on ordinary inputs is more likely handed the wrong thing.
        is_placed = len(responsible) == 1 and wrong[0].is_plain
        return self._placed(
            self._trace(watched, right)
            or (Clue("responsible", responsible[0]) if is_placed else None)
        )

    def _trace(self, watched: Watched, right: list[Case]) -> Clue | None:
        clue = (
            (traces.outside_variable(watched) if self.brief.reads_outside else None)
            or traces.written_number(watched, self.brief.numbers)
            or traces.first_nan(self.trials, watched)
            or traces.wrong_texts(watched)
            or traces.only_line(watched)
        )
        if clue or watched.case.is_plain:
            return clue
        return (
            traces.first_match(watched)
            or traces.same_key(watched)
            or traces.special_branch(self.trials, watched, right)
        )

    def _edge_fault(self, repaired: Version, wrong: list[Case], right: list[Case]) -> list[Clue]:
        """A second fault, which shows in a special case once the first is out of the way."""
        left = (c for c in wrong if c not in right and not self.trials.is_right(repaired, [c]))
        if self.brief.draws or not (case := next(left, None)):
            return []
        watched = Watched(self.trials, repaired, case)
        if clue := traces.first_nan(self.trials, watched):
            found = self._placed(clue, repaired)
        else:
            search = Search(self.trials, watched, right, [])
            step = search.run(CALLS_IF_PLACED // 2)
            found = self._edits(search, step) if step else []
        return [clue._replace(mistake=case.reveals) for clue in found[:1]] + found[1:]

    def _draws(self, watched: Watched) -> bool:
        libraries = {type(value).__module__.partition(".")[0] for value in watched.values.values()}
        return "matplotlib" in libraries or self.brief.draws

    def _budget(self, watched: Watched, error: Clue | None) -> int:
        """How often the search may call the answer."""
        if self._draws(watched):
            return CALLS_IF_DRAWING * (2 if error else 1)  # an error is not narrowed down
        is_placed = error.kind in _PLACING_ERRORS if error else watched.gives_nan
        if not watched.case.is_plain:
            return CALLS_IF_PLACED // 2 if is_placed or error else CALLS // 4
        return CALLS_IF_PLACED if is_placed and error else CALLS

    def _edits(self, search: Search, repair: Step) -> list[Clue]:
        found, partners = list[Clue](), list[Clue]()
        rivals = [(search.start, search.rival)] if search.rival else []
        for earlier, step in [*itertools.pairwise(repair.history), *rivals]:
            if _finishes_a_guess(step):
                continue
            before = earlier.version
            # What is left before the last edit is a single fault, which may be a known one.
            is_last = step is repair and repair.depth > 1 and repair is not search.best
            known = search.mistake_in(before) if is_last else None
            for edit in sorted(step.edits, key=lambda edit: span(edit.node)):
                home, filename = before.home(edit.node), self.program.filename(edit.node, before)
                kind = "rival" if step is search.rival else edit.kind
                number = known.number if known else None
                found.append(Clue(kind, edit.mark or edit.node, (), number, filename))
                if edit.partner:
                    partners.append(Clue("too-late", edit.partner, filename=filename))
                elif kind in _BYPASSING and (source := traces.bypassed(before, step.version, home)):
                    partners.append(Clue("bypassed", source, filename=filename))
        return found + partners[:1]

    def _placed(self, clue: Clue | None, version: Version | None = None) -> list[Clue]:
        """The clue with its file, if there is a clue."""
        return [clue._replace(filename=self.program.filename(clue.node, version))] if clue else []


def _drops_a_branch(step: Step) -> bool:
    """A special case that fails after such an edit may be the very one that the branch was for."""
    return any(edit.kind == "condition" and edit.new in ("True", "False") for edit in step.edits)


def _finishes_a_guess(step: Step) -> bool:
    """Whether the step adds to a value that an earlier edit of ours put in, not the student."""
    edit = step.edits[0]
    inside = {span(node) for node in walk(edit.node) if isinstance(node, ast.expr)}
    return edit.kind == "missing-step" and any(
        guess.kind in _GUESSES and span(guess.node) in inside
        for earlier in step.history[:-1]
        for guess in earlier.edits
    )
