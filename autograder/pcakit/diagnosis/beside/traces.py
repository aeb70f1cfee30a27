"""Evidence of a line where no edit repairs the answer."""

import ast
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from pcakit.compare import same
from pcakit.diagnosis.beside.program import NUMPY
from pcakit.diagnosis.beside.trials import Case, Trials
from pcakit.diagnosis.beside.watching import UNKNOWN, Watched
from pcakit.diagnosis.clues import Clue, shape_of
from pcakit.diagnosis.trees import (
    Version,
    called_name,
    fill,
    names_in,
    names_set_in,
    own_names,
    walk,
)

MOST_REMOVALS = 10
_IDLE = (ast.FunctionDef, ast.Import, ast.ImportFrom, ast.Pass)
_IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "update", "add", "shuffle")
_CONVERSIONS = ("array", "asarray", "int", "float", "DataFrame", "Series")


def changed_argument(trials: Trials, case: Case) -> Clue | None:
    """The line after which an argument is no longer what it was."""
    program, passed = trials.program, list[tuple[str, int]]()

    def note_line(frame: FrameType) -> None:
        if not same(trials.arguments, case.args):
            trials.counter.on_line = None
        elif NUMPY in frame.f_globals:
            passed.append((frame.f_code.co_filename, frame.f_lineno))

    trials.counter.on_line = note_line
    trials.run_afresh(program.written, case, as_written=True)
    has_changed, trials.counter.on_line = trials.counter.on_line is None, None
    for node in reversed(program.written.parents) if has_changed and passed else ():
        if isinstance(node, ast.stmt) and (program.filename(node), node.lineno) == passed[-1]:
            return Clue("changes-argument", node)
    return None


def first_nan(trials: Trials, watched: Watched) -> Clue | None:
    if not watched.gives_nan:
        return None
    node = Watched(trials, watched.version, watched.case, nans=True).first_nan
    return Clue("first-nan", node) if isinstance(node, ast.BinOp | ast.Call) else None


def result_of_in_place(watched: Watched) -> Clue | None:
    """The call that made a None, which may do its harm only some lines later."""
    for call in watched.used_nones:
        if called_name(call) in _IN_PLACE or any(k.arg == "inplace" for k in call.keywords):
            return Clue("returns-none", call)
    return None


def outside_variable(watched: Watched) -> Clue | None:
    for function, tree in zip(watched.program.functions, watched.version.trees, strict=True):
        own = own_names(tree)
        for node in sorted(_names(tree), key=lambda name: name.lineno):
            value = watched.value(node)
            is_data = value is not UNKNOWN and not callable(value) and type(value) is not ModuleType
            if is_data and node.id not in own and node.id in function.__globals__:
                return Clue("outside-variable", node)
    return None


def written_number(watched: Watched, numbers: set[int]) -> Clue | None:
    for node in watched.version.parents:
        if isinstance(node, ast.Constant) and node.value in numbers:
            return Clue("fixed-number", node)
    return None


def only_line(watched: Watched) -> Clue | None:
    """The one statement that computes anything."""
    working = [statement for statement in _working_statements(watched) if _computes(statement)]
    return Clue("only-line", working[0]) if len(working) == 1 else None


def responsible_lines(trials: Trials, watched: Watched) -> list[Any]:
    """The statements without which the first wrong aspect of a plot or an object changes.

    If some of them have no part in any right aspect, then only those.
    """
    run, case, version = watched.run, watched.case, watched.version
    if not (case.driver and run.aspects and isinstance(case.expected, dict)):
        return []
    aspect = next((key for key in run.aspects if key not in run.right), "")
    effects = [
        statement
        for statement in _working_statements(watched)
        if statement in watched.reached
        if isinstance(statement, ast.Expr)
        or _attributes_set_by(statement) & set(str(aspect).split())
    ]
    responsible, useless = [], []
    for statement in effects if len(effects) <= MOST_REMOVALS else ():
        without = trials.run(version.replacing({statement: fill("pass", statement)}), case)
        if not same(without.aspects.get(aspect), run.aspects.get(aspect)):
            responsible.append(statement)
            useless += [statement] if run.right <= without.right else []
    return useless or responsible


def misdrawn(watched: Watched) -> Clue | None:
    """A drawing call that cannot mean what it says."""
    for call in watched.version.parents:
        if called_name(call) != "scatter" or call not in watched.values:
            continue
        for keyword in call.keywords:
            if keyword.arg == "label" and np.size(watched.value(keyword.value)) > 1:
                return Clue("one-label", keyword.value)
        loops = [loop for loop in watched.version.loops_around(call) if isinstance(loop, ast.For)]
        drawn = {name for argument in call.args for name in names_in(argument)}
        if loops and call.args and not drawn & names_set_in(loops[0]):
            return Clue("same-each-round", call)
    return None


def wrong_texts(watched: Watched) -> Clue | None:
    """The code that makes a list of texts which ends up in a wrong aspect of the result."""
    wrong = [part for key, part in watched.run.aspects.items() if key not in watched.run.right]
    texts = [part for part in wrong if type(part) is list and part and type(part[0]) is str]
    for node, value in watched.values.items():
        is_texts = type(value) is list and all(type(item) is str for item in value)
        if isinstance(node, ast.List | ast.ListComp) and is_texts and value in texts:
            return Clue("responsible", node)
    return None


def first_match(watched: Watched) -> Clue | None:
    """A search by value, in a list that holds some value twice."""
    for call in watched.values:
        if isinstance(call, ast.Call) and called_name(call) == "index":
            items = watched.value(getattr(call.func, "value", None))
            if type(items) is list and len(set(map(repr, items))) < len(items):
                return Clue("first-match", call)
    return None


def same_key(watched: Watched) -> Clue | None:
    """A dict that ends with fewer entries than were put into it."""
    place: ast.expr
    for node in watched.version.parents:
        match node:
            case ast.Assign([ast.Subscript(owner) as place]):
                # It stores in every round only if it stands directly in the loop.
                table, items = owner, getattr(watched.version.parents[node], "iter", None)
            case ast.DictComp(generators=[ast.comprehension(iter=items, ifs=[])]):
                table = place = node
            case ast.Call(ast.Name("dict"), [items]):
                table = place = node
            case _:
                continue
        if isinstance(items, ast.Call) and called_name(items) in ("zip", "enumerate"):
            items = items.args[0] if items.args else None
        entries, sides = watched.value(table), shape_of(watched.value(items))
        if type(entries) is dict and sides and len(entries) < sides[0]:
            return Clue("same-key", place)
    return None


def special_branch(trials: Trials, watched: Watched, right: list[Case]) -> Clue | None:
    """The `if` whose branch is taken for the wrong example, and for no right one."""
    taken = [
        n for n in watched.version.parents if type(n) is ast.If and n.body[0] in watched.reached
    ]
    for case in right:
        reached = Watched(trials, watched.version, case).reached if taken else set()
        taken = [branch for branch in taken if branch.body[0] not in reached]
    return Clue("special-case", taken[0]) if right and len(taken) == 1 else None


def bypassed(before: Version, after: Version, tree: int) -> Any:
    """The assignment whose value an edit leaves unread. The fault may really lie there."""
    unread = _read(before.trees[tree]) - _read(after.trees[tree])
    nodes = walk(before.trees[tree])
    kept = [node for node in nodes if isinstance(node, ast.Assign) and node in after.parents]
    assignments = [node for node in kept if names_set_in(node) & unread]
    grown = any(isinstance(n, ast.AugAssign) and names_in(n.target) & unread for n in nodes)
    return assignments[0] if len(assignments) == 1 and not grown else None


def _read(tree: ast.AST) -> set[str]:
    """The variables that are read, other than to change some of their own entries."""
    patching = {
        name
        for node in walk(tree)
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
        for name in _names(node)
        if name.id in names_in(node.targets[0].value)
    }
    return {n.id for n in _names(tree) if isinstance(n.ctx, ast.Load) and n not in patching}


def _attributes_set_by(statement: ast.stmt) -> set[str]:
    return {t.attr for t in getattr(statement, "targets", ()) if isinstance(t, ast.Attribute)}


def _names(tree: ast.AST) -> Iterator[ast.Name]:
    return (node for node in walk(tree) if isinstance(node, ast.Name))


def _working_statements(watched: Watched) -> list[Any]:
    """All but definitions, imports, docstrings and prints."""
    return [
        node
        for node in watched.version.parents
        if isinstance(node, ast.stmt) and not isinstance(node, _IDLE)
        if type(node) is not ast.Expr or (names_in(node) and called_name(node.value) != "print")
    ]


def _computes(statement: Any) -> bool:
    """False for a statement that only hands a value on, or converts it."""
    value = getattr(statement, "value", None)
    while value is not None and called_name(value) in _CONVERSIONS:
        value = value.args[0] if value.args and not value.keywords[1:] else None
    parts = getattr(value, "elts", [value])
    return not all(isinstance(part, ast.Name) for part in parts)
