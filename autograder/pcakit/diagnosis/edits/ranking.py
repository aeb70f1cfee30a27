"""Every edit that could change what a call did, the likeliest first."""

import ast
import re
from collections import defaultdict
from typing import Any, NamedTuple

from pcakit.diagnosis.beside.counting import Endless
from pcakit.diagnosis.beside.watching import Watched
from pcakit.diagnosis.edits.expressions import expression_edits
from pcakit.diagnosis.edits.scope import Edit, Scope
from pcakit.diagnosis.edits.statements import statement_edits
from pcakit.diagnosis.trees import called_name, names_in, walk

MOST_NODES = 1500  # in one function; a longer one is not searched
_WORD = re.compile(r"[a-z]{3,}")


class Change(NamedTuple):
    """One edit, or the same edit wherever the student has repeated the slip."""

    cost: float
    edits: list[Edit]


def likely_changes(watched: Watched) -> list[Change]:
    changes: list[Change] = []
    habits: dict[str, list[Edit]] = defaultdict(list)
    for tree in watched.version.trees:
        scope = Scope(watched, tree)
        if len(scope.nodes) > MOST_NODES:
            continue
        surcharges = _surcharges(scope)
        for edit in _edits(scope):
            shown = edit.mark if edit.mark in scope.parents else edit.node
            cost = edit.cost + surcharges.get(
                shown, surcharges.get(watched.version.statement(shown), 0)
            )
            changes.append(Change(cost, [edit]))
            if edit.habit:
                habits[edit.habit].append(edit._replace(cost=cost))
    for edits in habits.values():
        for group in _repeats(watched, edits):
            changes.append(Change(sum(edit.cost for edit in group) / len(group) + 0.2, group))
    return sorted(changes, key=lambda change: change.cost)


def _edits(scope: Scope) -> list[Edit]:
    edits: list[Edit] = []
    reached, silent = scope.watched.reached, set()  # what is only printed, and the parameters
    for node in scope.nodes:
        parent = scope.parents[node]
        is_option = isinstance(parent, ast.keyword) and scope.parents[parent] in reached
        if parent in silent or called_name(parent) == "print" or isinstance(node, ast.arguments):
            silent.add(node)
        elif isinstance(node, ast.stmt):
            if node in reached or parent in reached or parent is None:
                edits += statement_edits(scope, node)
        elif isinstance(node, ast.expr) and (node in reached or parent in reached or is_option):
            edits += expression_edits(scope, node) if called_name(node) != "print" else ()
    return edits


def _repeats(watched: Watched, edits: list[Edit]) -> list[list[Edit]]:
    """All the places of a habit, and those of each statement."""
    by_statement: dict[Any, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_statement[watched.version.statement(edit.node)].append(edit)
    groups = [edits, *(by_statement.values() if len(by_statement) > 1 else ())]
    return [group for group in groups if 1 < len(group) <= 6]


def _surcharges(scope: Scope) -> dict[Any, float]:
    """What to add to the cost of editing a node or a statement. Below 0 for a likely culprit."""
    watched = scope.watched
    statements = [node for node in scope.nodes[1:] if isinstance(node, ast.stmt)]
    if watched.failed is not None and scope.tree in watched.version.lineage(watched.failed):
        if isinstance(watched.run.error, Endless):
            loops = watched.version.loops_around(watched.failed)
            return dict.fromkeys(walk(loops[0] if loops else watched.failed), -1)
        feeding = feeding_into(statements, [watched.failed])
        surcharges = {statement: 0.0 if statement in feeding else 3 for statement in statements}
        near = [node for node in walk(watched.failed) if not isinstance(node, ast.stmt)]
        if isinstance(watched.run.error, IndexError):  # as likely as not, a loop went too far
            loops = watched.version.loops_around(watched.failed)
            bounds = (getattr(loop, "iter", None) or loop.test for loop in loops)
            surcharges |= {node: -1.5 for bound in bounds for node in walk(bound)}
        return surcharges | dict.fromkeys([watched.failed, *near], -1)
    # The name of an aspect that is wrong often stands in the line that is to blame.
    expected, seen = watched.case.expected, watched.run.seen
    if not (watched.case.driver and isinstance(expected, dict) and isinstance(seen, dict)):
        return {}
    wrong = next((str(key) for key in expected if key not in watched.run.right), "")
    if wrong.startswith(tuple(tree.name for tree in watched.version.trees)):  # a method's result
        return dict.fromkeys(statements, -2 if wrong.startswith(scope.tree.name) else 2)
    words = {word.removesuffix("s") for word in _WORD.findall(wrong)} - {"the"}
    simple = [statement for statement in statements if not hasattr(statement, "body")]
    shares = {s: sum(word in _words_of(s) for word in words) for s in simple}
    most = max(shares.values(), default=0)
    named = [statement for statement in simple if most and shares[statement] == most]
    feeding = feeding_into(statements, named)
    return {s: -1.5 if s in named else 0 if s in feeding or not named else 1 for s in statements}


def _words_of(statement: ast.AST) -> str:
    fields = ("id", "attr", "arg")
    return " ".join(getattr(node, f, None) or "" for node in walk(statement) for f in fields)


def feeding_into(statements: list[Any], ends: list[Any]) -> set[Any]:
    """The statements whose results may flow into these nodes."""
    needed: set[str] = set().union(*map(names_in, ends))
    feeding: set[Any] = set()
    sets = {statement: _set_by(statement) for statement in statements}
    while more := [s for s in statements if s not in feeding and sets[s] & needed]:
        feeding.update(more)
        needed.update(*map(names_in, more))
    return feeding


def _set_by(statement: Any) -> set[str]:
    if isinstance(statement, ast.Assign):
        return set().union(*map(names_in, statement.targets))
    return names_in(getattr(statement, "target", statement))
