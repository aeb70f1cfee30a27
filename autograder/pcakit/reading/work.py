"""A student's files as one piece of work: one main file, and others that fill its gaps."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from pcakit.model.results import ExerciseResult, verdict
from pcakit.reading.document import Document, Step
from pcakit.reading.parsing import Broken
from pcakit.reading.programs import NOT_STARTED, Instruction, Program, Reading, missing
from pcakit.reading.statements import is_stub

_RENAMED = re.compile(r"(-\d+| ?\(\d+\))+$")  # what course sites and browsers add to a name


class SubmittedWork:
    def __init__(self, main: Document, others: list[Document]) -> None:
        """`others` is in order of preference."""
        self.main, self.exercises, self.documents = main, main.exercises, [main, *others]
        self.scripts = _importable(main, others)
        self.imported = list(self._imported_by(main.steps).values())
        self.homes = {name: self._home(name) for name in self.exercises}
        self._first: dict[str, Reading] = {}

    @property
    def files(self) -> list[str]:
        """Those that the marks come from, the main one first."""
        used = [self.main, *self.homes.values(), *self.imported]
        return list(dict.fromkeys(document.name for document in used))

    @property
    def reach(self) -> int:
        """How many exercises the main file attempts, itself or in the scripts that it imports."""
        own = [self.main, *self.imported]
        return sum(home in own and home.attempted(name) for name, home in self.homes.items())

    @property
    def progress(self) -> int:
        return sum(home.attempted(name) for name, home in self.homes.items())

    @property
    def mentions(self) -> int:
        return sum(
            name in home.definitions or name in home.broken or bool(_misplaced(home, name))
            for name, home in self.homes.items()
        )

    @property
    def notes(self) -> list[str]:
        return [
            f"`{name}` is defined {len(steps)} times; the last one counts "
            f"({self.locate(steps[-1].filename, steps[-1].node.lineno)[0]})."
            for name, home in self.homes.items()
            if len(steps := [s for s in home.functions(name) if not is_stub(s.node)]) > 1
            and steps[-1] is home.definitions[name]
        ]

    def source_of(self, name: str) -> str:
        return self.homes[name].source_of(name)

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        for document in self.documents:
            if cell := document.cells.get(filename):
                place, text = cell.locate(line)
                return place if document is self.main else f"{document.name}, {place}", text
        return "", ""

    def verdict(self, name: str) -> ExerciseResult | None:
        home = self.homes[name]
        definition = home.definitions.get(name)
        if not definition or (is_stub(definition.node) and name not in home.assigned_into):
            return self._why_absent(home, name)
        helpers = definition.names.reads.difference(self.exercises)
        for document in (home, *self.imported):
            for helper in sorted(helpers & document.broken.keys()):
                if not document.binders[helper]:
                    return self._syntax_error(*document.broken[helper])
        return None

    def readings(self, name: str, *, draws: bool = False) -> Iterator[Reading]:
        """First only what the definition needs. Then, if it could matter, the whole file."""
        home = self.homes[name]
        if name not in home.definitions:
            yield Reading()
            return
        if name not in self._first:
            steps = home.needed_by(name, draws=draws)
            self._first[name] = self._reading(name, steps, whole_file=False)
        yield self._first[name]
        if self._first[name].modules or not home.is_self_contained(name, home.needed_by(name)):
            yield self._reading(name, home.steps, whole_file=True)

    def _home(self, name: str) -> Document:
        """The file whose answer to an exercise counts."""
        if self.main.attempted(name) or not self.documents[1:]:
            return self.main
        named = self._imported_by(self.main.binders[name][-1:]).values()
        likeliest = (*named, *self.imported, *self.documents)
        return next((document for document in likeliest if document.attempted(name)), self.main)

    def _imported_by(self, steps: Iterable[Step]) -> dict[str, Document]:
        """The student's own scripts that these steps import, directly or not."""
        found: dict[str, Document] = {}
        pending = list(steps) if self.scripts else []
        for step in pending:
            packages = {module.partition(".")[0] for module in step.names.imports}
            for module, script in self.scripts.items() if packages else ():
                if module not in found and module.partition(".")[0] in packages:
                    found[module] = script
                    pending += script.steps
        return found

    def _reading(self, name: str, steps: list[Step], *, whole_file: bool) -> Reading:
        home, scripts = self.homes[name], self._imported_by(steps)
        imported = {
            module: [step for step in script.steps if not step.statement.only_as_main]
            for module, script in scripts.items()
        }
        everything = [*steps, *(step for own in imported.values() for step in own)]
        cells = {n: c for document in (home, *scripts.values()) for n, c in document.cells.items()}
        packages = {m.partition(".")[0] for step in everything for m in step.names.imports}
        reads = self._names_used(steps, list(scripts.values()))
        given = getattr(home.definitions[name].node, "args", None)
        return Reading(
            self._program(home, steps, None if whole_file else name),
            {module: self._program(scripts[module], own) for module, own in imported.items()},
            {step.filename: cells[step.filename].source for step in everything},
            reads.intersection(self.exercises) - {name},
            reads,
            packages - {module.partition(".")[0] for module in scripts},
            [parameter.arg for parameter in given.posonlyargs + given.args] if given else [],
        )

    def _program(self, document: Document, steps: list[Step], only: str | None = None) -> Program:
        """`only` is the one exercise that the steps were picked for, unless they are the file."""

        def defined_by(step: Step) -> tuple[str, ...]:
            return tuple(
                name
                for name in sorted(
                    step.names.binds.intersection([only] if only else self.exercises)
                )
                if self.homes[name] is document
                and step.position >= document.definitions[name].position
            )

        instructions = (Instruction(step.filename, step.index, defined_by(step)) for step in steps)
        return Program(tuple(instructions), whole_file=not only)

    def _names_used(self, steps: list[Step], scripts: list[Document]) -> set[str]:
        used: set[str] = set()
        pending = list(steps)
        for step in pending:
            new = (step.names.reads | step.names.members if scripts else step.names.reads) - used
            used |= new
            for script in scripts:
                pending += (s for n in new.difference(self.exercises) for s in script.binders[n])
        return used

    def _why_absent(self, home: Document, name: str) -> ExerciseResult:
        if name in home.broken:
            return self._syntax_error(*home.broken[name])
        if filename := _misplaced(home, name):
            cell = home.cells[filename]
            return verdict(
                "failed",
                f"`{name}` is in cell {cell.number}, which is a {cell.kind} cell, "
                "so Python never runs it.",
                "Make it an ordinary code cell.",
                (f"cell {cell.number}", ""),
            )
        if name in home.definitions:
            return NOT_STARTED
        for other in (other for step in home.steps for other in step.names.defines):
            if _folded(other) == _folded(name):
                return missing(name, f"There is a `{other}`; the name must match exactly.")
        return missing(name)

    def _syntax_error(self, filename: str, broken: Broken) -> ExerciseResult:
        advice = "Look at that line and the one above it."
        if "\N{REPLACEMENT CHARACTER}" in broken.problem:
            advice = "The file is in another text encoding than Python's. Save it as UTF-8."
        message = f"Python cannot read this code. SyntaxError: {broken.problem[:200]}"
        return verdict("failed", message, advice, self.locate(filename, broken.line))


def _importable(main: Document, others: list[Document]) -> dict[str, Document]:
    """The other scripts, by the dotted names that import them."""
    folder = main.name[: main.name.rfind("/") + 1]
    scripts, by_stem = {}, {}
    # Of `helpers.py` and `helpers-1.py`, the second was uploaded later.
    for script in sorted(others, key=lambda document: (len(document.name), document.name)):
        if script.name.endswith(".py"):
            path = _RENAMED.sub("", script.name.removesuffix(".py")).removesuffix("/__init__")
            by_stem[path.rpartition("/")[2]] = script  # its folder may be put on `sys.path`
            if path.startswith(folder):
                scripts[path.removeprefix(folder).replace("/", ".")] = script
    return by_stem | scripts


def _misplaced(document: Document, name: str) -> str | None:
    """The cell that has an exercise's definition, but is not one of code."""
    heading = re.compile(rf"^(?:def|class)[ \t]+{name}\b", re.MULTILINE)
    cells = document.cells.items()
    return next(
        (n for n, cell in cells if cell.kind != "code" and heading.search(cell.source)), None
    )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().replace("_", "").replace("z", "s")
