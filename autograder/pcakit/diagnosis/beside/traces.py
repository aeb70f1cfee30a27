"""Evidence of a line where no edit repairs the answer."""

import ast
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from pcakit.compare import same
from pcakit.diagnosis.beside.trials import Case, Trials
from pcakit.diagnosis.beside.watching import UNKNOWN, Watched, has_nan
from pcakit.diagnosis.clues import Clue
from pcakit.diagnosis.trees import called_name, fill, names_in, walk

MOST_REMOVALS = 8


def changed_argument(trials: Trials, cases: list[Case]) -> Clue | None:
    """The line after which an argument is no longer what it was."""
    program, places = trials.program, list[tuple[str, int]]()
    for case in cases:
        places.clear()
        found: list[tuple[str, int]] = []

        def on_line(frame: FrameType, case: Case = case, found: list[Any] = found) -> None:
            if not found and not all(map(np.array_equal, trials.arguments, case.args)):
                found += places[-1:]
            if any(frame.f_globals is namespace for namespace in program.namespaces.values()):
                places.append((frame.f_code.co_filename, frame.f_lineno))

        trials.counter.on_line = on_line
        trials.run_afresh(program.written, case, as_written=True)
        trials.counter.on_line = None
        for filename, line in found:
            for function, tree in zip(program.functions, program.written.trees, strict=True):
                here = [n for n in walk(tree) if isinstance(n, ast.stmt) and n.lineno == line]
                if here and function.__code__.co_filename == filename:
                    return Clue("changes-argument", here[-1])
    return None


def first_nan(trials: Trials, watched: Watched) -> Clue | None:
    if not has_nan(watched.run.seen):
        return None
    node = Watched(trials, watched.version, watched.case, nans=True).first_nan
    return Clue("first-nan", node) if isinstance(node, ast.BinOp | ast.Call) else None


def outside_variable(watched: Watched) -> Clue | None:
    for function, tree in zip(watched.program.functions, watched.version.trees, strict=True):
        own = {node.id for node in walk(tree) if isinstance(getattr(node, "ctx", 0), ast.Store) and type(node) is ast.Name}
        own |= {node.arg for node in walk(tree) if isinstance(node, ast.arg)}
        for node in sorted(_names(tree), key=lambda name: name.lineno):
            value = watched.value(node)
            is_data = value is not UNKNOWN and not callable(value) and type(value) is not ModuleType
            if is_data and node.id not in own and node.id in function.__globals__:
                return Clue("outside-variable", node)
    return None


def written_number(watched: Watched, numbers: list[int]) -> Clue | None:
    for node in watched.version.parents:
        if isinstance(node, ast.Constant) and node.value in numbers:
            return Clue("fixed-number", node)
    return None


def only_line(watched: Watched) -> Clue | None:
    """The one statement that computes anything."""
    working = [statement for statement in _simple_statements(watched) if _computes(statement)]
    return Clue("only-line", working[0]) if len(working) == 1 else None


def responsible_line(trials: Trials, watched: Watched) -> Clue | None:
    """The one statement without which the first wrong aspect of a plot or an object changes."""
    seen, case, version = watched.run.seen, watched.case, watched.version
    if not (case.driver and isinstance(seen, dict) and isinstance(case.expected, dict)):
        return None
    aspect = next((key for key in seen if key not in watched.run.right), "")
    effects = [
        statement
        for statement in _simple_statements(watched)
        if statement in watched.reached
        if isinstance(statement, ast.Expr) or aspect in (getattr(n, "attr", 0) for n in getattr(statement, "targets", ()))
    ]
    responsible = []
    for statement in effects if len(effects) <= MOST_REMOVALS else ():
        without = trials.run(version.replacing({statement: fill("pass", statement)}), case).seen
        if not isinstance(without, dict) or not same(without.get(aspect), seen.get(aspect)):
            responsible.append(statement)
    return Clue("responsible", responsible[0]) if len(responsible) == 1 else None


def _names(tree: ast.AST) -> Iterator[ast.Name]:
    return (node for node in walk(tree) if isinstance(node, ast.Name))


def _simple_statements(watched: Watched) -> list[Any]:
    return [
        node
        for node in watched.version.parents
        if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef)
        if not isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)
        if not (isinstance(node, ast.Expr) and (not names_in(node) or called_name(node.value) == "print"))
    ]


def _computes(statement: Any) -> bool:
    """False for a statement that only hands a value on, or converts it."""
    value = getattr(statement, "value", None)
    while value is not None and called_name(value) in ("array", "asarray", "int", "float"):
        value = value.args[0] if value.args else None
    parts = getattr(value, "elts", [value])
    return not all(isinstance(part, ast.Name) for part in parts)
