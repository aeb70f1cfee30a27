"""Finds each exercise's answer in a file, by name."""

import ast
import itertools
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol

from pcakit.model.results import ExerciseResult
from pcakit.reading.cells import Cell
from pcakit.reading.parsing import Broken, require_few
from pcakit.reading.slicing import Compiled, Slicer, Step
from pcakit.reading.statements import IMPORTS, is_stub, root_name, statements_of

Program = tuple[bytes, ...]  # marshalled statements, to be run in order


@dataclass(frozen=True)
class Answer:
    # One program, or two where the file can be read in two ways. The better counts.
    programs: list[Program] = field(default_factory=list)
    calls: set[str] = field(default_factory=set)  # the other exercises that it uses
    imports: set[str] = field(default_factory=set)
    modules: dict[str, bytes] = field(default_factory=dict)  # the student's own, if it imports any
    parameters: list[str] = field(default_factory=list)
    verdict: ExerciseResult | None = None  # set when there is nothing to run


class Work(Protocol):
    """Something with answers in it: a file, or a running notebook."""

    def answer(self, name: str) -> Answer: ...

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        """Where a line of the student's code is, in words, and what it says."""


NOT_STARTED = ExerciseResult("not_attempted", message="Not attempted yet.")


def missing(name: str, advice: str = "Keep the name that the stub gave it.") -> ExerciseResult:
    return ExerciseResult("not_attempted", message=f"`{name}` is not defined.", advice=advice)


class Document:
    """One file of a submission."""

    def __init__(self, name: str, cells: list[Cell], exercises: Collection[str]) -> None:
        self.name = name
        self.neighbours: dict[str, bytes] = {}  # scripts that it can import, by relative path
        self.cells = cells
        self.exercises = exercises
        self.broken: dict[str, tuple[Cell, Broken]] = {}
        steps: list[Step] = []
        count = itertools.count(1)
        for cell in cells:
            for statement in statements_of(cell.source) if cell.kind == "code" else ():
                require_few(next(count))
                if not isinstance(statement, Broken):
                    steps.append(Step(len(steps), cell, statement))
                elif statement.name:
                    self.broken[statement.name] = cell, statement
        self.slicer = Slicer(steps, exercises)
        self.definitions = {name: self._definitions(name) for name in exercises}
        self._answers: dict[str, Answer] = {}

    def attempted(self, name: str) -> bool:
        """A name that is only imported, or given to a variable, is graded but is no attempt."""
        written = self._has_work(name) and self._is_function(self.definitions[name][-1], name)
        return written or name in self.broken

    def imported_from(self, name: str) -> str | None:
        """The module that `from ... import` takes an exercise from."""
        node = self.definitions[name][-1].statement.node if self.definitions[name] else None
        return node.module if isinstance(node, ast.ImportFrom) else None

    def mentions(self, name: str) -> bool:
        return bool(self.definitions[name] or name in self.broken or self._misplaced(name))

    @property
    def notes(self) -> list[str]:
        return [
            f"`{name}` is defined {len(steps)} times; the last one counts "
            f"({steps[-1].cell.locate(steps[-1].statement.node.lineno)[0]})."
            for name, steps in self.definitions.items()
            if len(steps) > 1
        ]

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        return next((c.locate(line) for c in self.cells if c.filename == filename), ("", ""))

    def answer(self, name: str) -> Answer:
        if name not in self._answers:
            self._answers[name] = self._find(name)
        return self._answers[name]

    def _has_work(self, name: str) -> bool:
        steps = self.definitions[name]
        return bool(steps) and not is_stub(steps[-1].statement.node)

    def _definitions(self, name: str) -> list[Step]:
        """`model = Model()` in a demo is no new answer for a function called `model`."""
        binders = self.slicer.binders[name]
        functions = [step for step in binders if self._is_function(step, name)]
        if functions and is_stub(functions[-1].statement.node) and _is_alias(binders[-1]):
            return [*functions, binders[-1]]  # such as an object's method, in the stub's place
        return functions or binders[-1:]

    def _is_function(self, step: Step, name: str) -> bool:
        if name in step.statement.defines:
            return True
        match step.statement.node:
            case ast.Assign(value=ast.Lambda()):
                return True
            case ast.Assign(value=ast.Name() | ast.Attribute() as alias):
                sources = (source.statement for source in self.slicer.binders[root_name(alias)])
                return any(s.defines or isinstance(s.node, IMPORTS) for s in sources)
            case ast.Assign(value=ast.Call(ast.Name("partial") | ast.Attribute(attr="partial"))):
                return True
            case ast.Assign(value=ast.Call(ast.Name(maker))) if maker not in self.exercises:
                return any(_returns_function(s.statement.node) for s in self.slicer.binders[maker])
        return False

    def _find(self, name: str) -> Answer:
        if not self._has_work(name):
            return Answer(verdict=self._why_absent(name))
        definition = self.definitions[name][-1]
        answers = {n: self.definitions[n][-1] for n in self.exercises if self._has_work(n)}
        slices = [self.slicer.needed_by(name, answers, whole_file=whole) for whole in (False, True)]
        if len(_distinct(slices[0] + slices[1])) == len(_distinct(slices[0])):
            slices[1] = slices[0]  # an import that is merely repeated makes no second reading
        if isinstance(definition.compiled, Broken):
            return Answer(verdict=_syntax_error(definition.cell, definition.compiled))
        compiled = [
            [s.compiled for s in steps if isinstance(s.compiled, Compiled)] for steps in slices
        ]
        reads = {read for part in compiled[0] + compiled[1] for read in part.reads}
        node = definition.statement.node
        arguments = (
            node.args.posonlyargs + node.args.args if isinstance(node, ast.FunctionDef) else []
        )
        imports = {module for part in compiled[0] for module in part.imports}
        own = {path.removesuffix(".py").partition("/")[0] for path in self.neighbours}
        imports_own = any(module.partition(".")[0] in own for module in imports)
        return Answer(
            programs=list(dict.fromkeys(tuple(part.code for part in parts) for parts in compiled)),
            calls=reads.intersection(self.exercises) - {name},
            imports=imports,
            modules=self.neighbours if imports_own else {},
            parameters=[argument.arg for argument in arguments],
            verdict=self._broken_helper(definition.reads.difference(self.exercises)),
        )

    def _broken_helper(self, reads: set[str]) -> ExerciseResult | None:
        for helper in sorted(reads & self.broken.keys()):
            if not self.slicer.binders[helper]:
                return _syntax_error(*self.broken[helper])
        return None

    def _why_absent(self, name: str) -> ExerciseResult:
        if name in self.broken:
            return _syntax_error(*self.broken[name])
        if cell := self._misplaced(name):
            return ExerciseResult(
                "failed",
                message=f"`{name}` is in cell {cell.number}, which is a {cell.kind} cell, "
                "so Python never runs it.",
                advice="Make it an ordinary code cell.",
                location=f"cell {cell.number}",
            )
        if self.definitions[name]:
            return NOT_STARTED
        for other, steps in self.slicer.binders.items():
            if steps and steps[-1].statement.defines and _folded(other) == _folded(name):
                return missing(name, f"There is a `{other}`; the name must match exactly.")
        return missing(name)

    def _misplaced(self, name: str) -> Cell | None:
        heading = re.compile(rf"^(?:def|class)[ \t]+{name}\b", re.MULTILINE)
        found = (c for c in self.cells if c.kind != "code" and heading.search(c.source))
        return next(found, None)


def _distinct(steps: list[Step]) -> set[object]:
    nodes = (step.statement.node for step in steps)
    return {ast.dump(node) if isinstance(node, IMPORTS) else node for node in nodes}


def _is_alias(step: Step) -> bool:
    node = step.statement.node
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Name | ast.Attribute)


def _returns_function(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    inner = {part.name for part in node.body if isinstance(part, ast.FunctionDef)}
    match node.body[-1]:
        case ast.Return(ast.Lambda()):
            return True
        case ast.Return(ast.Name(name)):
            return name in inner
    return False


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().replace("_", "").replace("z", "s")


def _syntax_error(cell: Cell, broken: Broken) -> ExerciseResult:
    location, text = cell.locate(broken.line)
    return ExerciseResult(
        "failed",
        message=f"Python cannot read this code. SyntaxError: {broken.problem[:200]}",
        advice="Look at that line and the one above it.",
        location=location,
        source_line=text[:200],
    )
