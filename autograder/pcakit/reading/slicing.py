"""Picks out the statements that one definition needs, so that nothing else in a file is run."""

import __future__

import ast
import builtins
import marshal
import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from pcakit.bytecode import references
from pcakit.reading.cells import Cell
from pcakit.reading.parsing import Broken
from pcakit.reading.statements import IMPORTS, Statement

_LOOKS_UP_BY_STRING = {"eval", "exec", "globals"}


@dataclass(frozen=True)
class Compiled:
    code: bytes  # marshalled
    reads: set[str]
    imports: set[str]


@dataclass(eq=False)
class Step:
    """A statement at its place in a file."""

    position: int
    cell: Cell
    statement: Statement

    @cached_property
    def compiled(self) -> Compiled | Broken:
        node = self.statement.node
        try:
            with warnings.catch_warnings(action="ignore"):
                # Annotations stay unevaluated: a hint must not need a library to be installed.
                flags = __future__.annotations.compiler_flag
                code = compile(ast.Module([node], []), self.cell.filename, "exec", flags, True)
            return Compiled(marshal.dumps(code), *references(code))
        except SyntaxError as error:
            return Broken(None, error.lineno or node.lineno, error.msg)
        except (ValueError, RecursionError, MemoryError):
            return Broken(None, node.lineno, "this is nested too deeply")

    @property
    def reads(self) -> set[str]:
        return self.compiled.reads if isinstance(self.compiled, Compiled) else set()


class Slicer:
    def __init__(self, steps: list[Step], exercises: Collection[str]) -> None:
        self.steps = steps
        self.exercises = exercises
        self.binders: dict[str, list[Step]] = defaultdict(list)
        self.changers: dict[str, list[Step]] = defaultdict(list)
        self.definers: dict[str, list[Step]] = defaultdict(list)
        self.histories: dict[str, list[Step]] = defaultdict(list)
        self.imported: set[str] = set()
        for step in steps:
            statement = step.statement
            for index, names in [
                (self.binders, statement.binds),
                (self.changers, statement.changes),
                (self.definers, statement.defines),
                (self.histories, statement.binds | statement.changes),
            ]:
                for name in names:
                    index[name].append(step)
            if isinstance(statement.node, IMPORTS):
                self.imported |= statement.binds

    def needed_by(self, name: str, answers: Mapping[str, Step], *, whole_file: bool) -> list[Step]:
        """The steps to run, in order, to get the definition that `answers` has for `name`.

        Names mean what they meant at the definition, so that a scratch cell further down changes
        nothing, and other exercises are left to slices of their own. With `whole_file`, all is as
        in Python once the file has run: one namespace, in which the last value of a name stands.
        """
        definition = answers[name]
        pending = [definition]
        if whole_file:
            pending += filter(_assigns, self.changers[name])  # `Class.method = ...`
        needed, asked = set(pending), set()
        while pending:
            step = pending.pop()
            # A function's body looks names up when it is called, not where it stands.
            at = max(step.position, definition.position if step.statement.defines else 0)
            for used in step.reads:
                question = (used, 0 if whole_file else at)
                if step is answers.get(used) and not step.statement.defines:  # `f = decorate(f)`
                    found = [s for s in self.binders[used] if s.position < step.position]
                elif used in self.exercises:
                    found = [answers[used]] if whole_file and used in answers else []
                elif question in asked:
                    continue
                else:
                    asked.add(question)
                    found = self._all_sources(used) if whole_file else self._sources(used, at)
                pending += [source for source in found if source not in needed]
                needed.update(found)
        return sorted(needed, key=lambda step: step.position)

    def _sources(self, name: str, at: int) -> list[Step]:
        """The steps that give `name` the meaning that it has at a position."""
        binders = self.binders[name]
        redefinitions = [step for step in self.definers[name] if step.position > at]
        if not binders or binders[0].position >= at:
            if hasattr(builtins, name):
                return redefinitions or [step for step in self.binders["*"] if step.position < at]
            return binders[:1] + redefinitions or self.binders["*"]
        history = binders if name in self.imported else self.histories[name]
        found = []
        for index in reversed(range(bisect_left(history, at, key=lambda step: step.position))):
            found.append(step := history[index])
            replaces = step.statement.replaces and name in step.statement.binds
            # A step that reads the name will ask for what comes before it.
            if replaces or (name in step.reads and not step.statement.defines):
                break
        return found + redefinitions

    def _all_sources(self, name: str) -> list[Step]:
        if name in _LOOKS_UP_BY_STRING:
            return [s for s in self.steps if not s.statement.binds.issubset(self.exercises)]
        changers = self.changers[name]
        if name in self.imported:  # `plt.show()` is a demo, but `np.float = float` is setup
            return self.binders[name] + [step for step in changers if _assigns(step)]
        setters = [call for call, names in self._set_up_calls if name in names]
        return self.binders[name] + changers + setters + self.binders["*"]

    @cached_property
    def _set_up_calls(self) -> list[tuple[Step, set[str]]]:
        """Bare calls of the student's own helpers, with the variables that each may set."""
        calls, set_by = [], {}
        for step in self.steps:
            match step.statement.node:
                case ast.FunctionDef(name) as helper if name not in self.exercises:
                    set_by[name] = _variables_set_by(helper)
                case ast.Expr(ast.Call(ast.Name(name), arguments)) if name in set_by:
                    passed = {given.id for given in arguments if isinstance(given, ast.Name)}
                    calls.append((step, set_by[name] | passed))
        return [
            (step, {name for name in names if not self.definers[name]}) for step, names in calls
        ]


def _assigns(step: Step) -> bool:
    return isinstance(step.statement.node, ast.Assign)


def _variables_set_by(helper: ast.FunctionDef) -> set[str]:
    names = set()
    for node in ast.walk(helper):
        match node:
            case ast.Global(declared):
                names.update(declared)
            case ast.Subscript(ast.Name(name), ctx=ast.Store()) | ast.Attribute(
                ast.Name(name), ctx=ast.Store()
            ):
                names.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                names.add(name)
    return names
