"""One file of a submission: where it defines each exercise, and what each definition needs."""

import ast
import builtins
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from pcakit.reading.cells import Cell
from pcakit.reading.parsing import Broken, require_few
from pcakit.reading.statements import IMPORTS, Names, Statement, is_stub, statements_of

_LOOKS_UP_BY_STRING = {"eval", "exec", "globals", "setattr"}
# Matplotlib's and seaborn's settings, which change a plot without its code naming them.
_SETS_STYLE = re.compile(
    r"(\w+\.)*(rc|rcParams|rcdefaults|style\.use|set_(theme|style|palette|context))\b|sns\.set$"
)


@dataclass(eq=False)
class Step:
    """A statement at its place in a file."""

    position: int
    filename: str  # of its cell, as tracebacks show it
    index: int  # among the cell's statements
    statement: Statement
    node: ast.stmt
    names: Names


class Document:
    def __init__(self, name: str, cells: list[Cell], exercises: Collection[str]) -> None:
        self.name, self.exercises = name, exercises
        self.cells = {f"<{name}, cell {cell.number or 1}>": cell for cell in cells}
        self.steps: list[Step] = []
        self.broken: dict[str, tuple[str, Broken]] = {}  # by the name that it was meant to define
        self.binders: dict[str, list[Step]] = defaultdict(list)
        self.histories: dict[str, list[Step]] = defaultdict(list)  # what binds or changes a name
        self.assigned_into: set[str] = set()
        self.looks_up_by_string = False
        count = 0
        for filename, cell in self.cells.items():
            statements = statements_of(cell.source) if cell.kind == "code" else ()
            require_few(count := count + len(statements))
            for index, part in enumerate(statements):
                if not isinstance(part, Broken):
                    self._add(Step(len(self.steps), filename, index, part, part.node, part.names))
                elif part.name:
                    self.broken[part.name] = filename, part
        self.definitions = {n: step for n in exercises if (step := self._definition(n))}

    def _add(self, step: Step) -> None:
        names = step.names
        self.steps.append(step)
        self.assigned_into |= names.assigns_into
        self.looks_up_by_string |= not _LOOKS_UP_BY_STRING.isdisjoint(names.reads)
        for name in names.binds:
            self.binders[name].append(step)
        changes = set() if names.defines else names.assigns_into | names.calls_on
        for name in names.binds | changes:
            self.histories[name].append(step)

    def _definition(self, name: str) -> Step | None:
        """The last `def` or `class`. Only in place of a stub does an assignment count."""
        binders, functions = self.binders[name], self.functions(name)
        if functions and (not is_stub(functions[-1].node) or isinstance(binders[-1].node, IMPORTS)):
            return functions[-1]
        return binders[-1] if binders else None

    def functions(self, name: str) -> list[Step]:
        return [step for step in self.binders[name] if name in step.names.defines]

    def attempted(self, name: str) -> bool:
        """A name that is only imported, or given a call's result, is graded but is no attempt."""
        if step := self.definitions.get(name):
            is_alias = isinstance(getattr(step.node, "value", None), ast.Name | ast.Attribute)
            if is_alias or (name in step.names.defines and not is_stub(step.node)):
                return True
        return name in self.broken

    def source_of(self, name: str) -> str:
        """An exercise's definition as it was written, even if Python cannot read it."""
        step = self.definitions.get(name)
        if name in self.broken and (not step or is_stub(step.node)):
            filename, broken = self.broken[name]
            first, last = broken.extent
        elif step:
            decorators = getattr(step.node, "decorator_list", ())
            filename, last = step.filename, step.node.end_lineno or step.node.lineno
            first = min(node.lineno for node in (step.node, *decorators))
        else:
            return ""
        return "\n".join(self.cells[filename].source.split("\n")[first - 1 : last]).rstrip()

    def style_settings(self) -> list[Step]:
        """Statements such as `plt.rc(...)` and `plt.rcParams[...] = ...`."""

        def sets_style(node: ast.stmt) -> bool:
            match node:
                case ast.Expr(ast.Call(target)) | ast.Assign([ast.Subscript(target)]):
                    return bool(_SETS_STYLE.match(_dotted(target)))
            return False

        return [step for step in self.steps if sets_style(step.node)]

    def needed_by(self, name: str, *, draws: bool = False) -> list[Step]:
        """The steps that an exercise's definition needs, in order, less the other exercises.

        Names mean what they meant at the definition, so a scratch cell below changes nothing.
        """
        definition = self.definitions[name]
        pending = [definition, *(self.style_settings() if draws else [])]
        needed, asked = set(pending), set()
        while pending:
            step = pending.pop()
            # A function's body looks names up when it is called, not where it stands.
            at = max(step.position, definition.position if step.names.defines else 0)
            for used in step.names.reads:
                wraps_itself = used == name and name in step.names.binds - step.names.defines
                if (used, at) not in asked and (wraps_itself or used not in self.exercises):
                    asked.add((used, at))
                    found = set(self._sources(used, at)) - needed
                    needed |= found
                    pending += found
        return sorted(needed, key=lambda step: step.position)

    def _sources(self, name: str, at: int) -> list[Step]:
        """The steps that give `name` the meaning that it has at a position."""
        binders, stars = self.binders[name], self.binders["*"]
        redefinitions = [step for step in self.functions(name) if step.position > at]
        if not binders or binders[0].position >= at:
            if hasattr(builtins, name):
                return redefinitions or [step for step in stars if step.position < at]
            return binders[:1] + redefinitions or stars
        # `plt.show()` is a demo, and no part of setting `plt` up.
        imported = any(isinstance(step.node, IMPORTS) for step in binders)
        history, found = binders if imported else self.histories[name], []
        for index in reversed(range(bisect_left(history, at, key=lambda step: step.position))):
            found.append(step := history[index])
            replaces = step.statement.replaces and name in step.names.binds
            # A step that reads the name will ask for what comes before it.
            if replaces or (name in step.names.reads and not step.names.defines):
                break
        return found + redefinitions

    def is_self_contained(self, name: str, steps: list[Step]) -> bool:
        """Whether running the rest of the file could not change what these steps define."""
        used = {read for step in steps for read in step.names.reads}.difference(self.exercises)
        return (
            not self.looks_up_by_string
            and self.binders[name][-1] is self.definitions[name]
            and self.assigned_into.isdisjoint({name, *used})
            and all(_holds_no_state(step, name) for step in steps)
            and all(len({_meaning(step) for step in self.binders[read]}) <= 1 for read in used)
        )


def _dotted(node: ast.expr) -> str:
    """`a.b.c`. It starts with a dot if `a` is anything but a name."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.insert(0, node.attr)
        node = node.value
    return ".".join([getattr(node, "id", ""), *parts])


def _holds_no_state(step: Step, exercise: str) -> bool:
    match step.node:
        case ast.FunctionDef(decorator_list=[]) | ast.Assign(value=ast.Constant() | ast.Lambda()):
            return True
        case ast.ClassDef(name, decorator_list=[]):
            return name == exercise
    return isinstance(step.node, IMPORTS)


def _meaning(step: Step) -> object:
    """The same for an import that is merely repeated."""
    return ast.dump(step.node) if isinstance(step.node, IMPORTS) else step
