"""Edits that move statements: into or out of a block, or past each other."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from pcakit.diagnosis.edits.scope import Edit, Edits, Scope
from pcakit.diagnosis.trees import called_name, changed, names_in, names_set_in

_LOOPS = ast.For | ast.While
_MOST_MOVED = 3  # statements


class _Move(NamedTuple):
    cost: float
    kind: str
    mark: ast.stmt
    new: list[Any]  # the statements that take the place of the old
    replaces: int = 1  # how many old ones
    partner: ast.stmt | None = None


def move_edits(scope: Scope, owner: ast.stmt) -> Edits:
    for field in ("body", "orelse"):
        block = getattr(owner, field, [])
        for at, statement in enumerate(block):
            for move in _moves(scope, block[:at], statement, block[at + 1 :]):
                moved = changed(
                    owner, **{field: [*block[:at], *move.new, *block[at + move.replaces :]]}
                )
                yield Edit(move.cost, move.kind, owner, moved, mark=move.mark, partner=move.partner)


def postponed(scope: Scope, node: ast.Assign, target: Any) -> Edits:
    """Puts the assignment off until just before the `return`."""
    *body, last = scope.tree.body
    if isinstance(last, ast.Return) and node in body:
        at = body.index(node)
        readers = [later for later in body[at + 1 :] if names_in(later) & names_in(target)]
        if readers:
            moved = changed(scope.tree, body=[*body[:at], *body[at + 1 :], node, last])
            yield Edit(4, "line-order", scope.tree, moved, mark=node, partner=readers[0])


def _moves(scope: Scope, above: list[Any], statement: Any, below: list[Any]) -> Iterator[_Move]:
    is_reached = statement in scope.watched.reached
    if isinstance(statement, _LOOPS | ast.If):
        yield from _dedented(statement) if is_reached else ()
        yield from _indented(statement, below)
    if isinstance(statement, _LOOPS):
        yield from _resets(above, statement)
    for following in below[:1] if is_reached else ():
        shared = names_in(statement) & names_in(following) & scope.set_at.keys()
        if shared and not isinstance(following, ast.Return):
            cost = 2 if called_name(getattr(statement, "value", None)) == "legend" else 4.5
            yield _Move(cost, "line-order", statement, [following, statement], 2, following)


def _dedented(owner: Any) -> Iterator[_Move]:
    """The end of a loop's or an `if`'s block, moved out of it."""
    *before, last = body = owner.body
    is_loop = isinstance(owner, _LOOPS)
    returns = is_loop and isinstance(last, ast.Return)
    kind, cost = ("return-in-loop", 0) if returns else ("indented-too-far", 3.5)
    for cut in range(max(1, len(body) - _MOST_MOVED), len(body)):
        new = [changed(owner, body=body[:cut]), *body[cut:]]
        yield _Move(cost + 0.3 * (len(before) - cut), kind, body[cut], new)
    match last:
        case ast.If(orelse=[*_, ast.Return() as leaving]) if is_loop:
            shorter = changed(owner, body=[*before, changed(last, orelse=[])])
            yield _Move(0.5, "return-in-loop", leaving, [shorter, *last.orelse])


def _indented(owner: Any, below: list[Any]) -> Iterator[_Move]:
    """The statements below a loop or an `if`, moved into its block."""
    for count, last in enumerate(below[:_MOST_MOVED], 1):
        if isinstance(owner, _LOOPS) and isinstance(last, ast.Return):
            break
        longer = changed(owner, body=[*owner.body, *below[:count]])
        yield _Move(2 + count / 2, "not-indented", below[0], [longer], 1 + count)


def _resets(above: list[Any], loop: Any) -> Iterator[_Move]:
    """A starting value set once in place of in every round, or the other way round."""
    changing = names_set_in(loop)
    for setting in loop.body[:-1]:
        if isinstance(setting, ast.Assign) and not names_in(setting.value) & changing:
            shorter = changed(loop, body=[line for line in loop.body if line is not setting])
            yield _Move(2, "reset-in-loop", setting, [setting, shorter])
    for setting in above:
        if isinstance(setting, ast.Assign) and names_in(setting.targets[0]) & changing:
            for longer in _starting_with(setting, loop):
                yield _Move(3.5, "not-reset", setting, [longer])


def _starting_with(setting: ast.stmt, loop: Any) -> Iterator[Any]:
    """The loop, with the statement at the top of it or of one of the loops in it."""
    yield changed(loop, body=[setting, *loop.body])
    for inner in loop.body:
        for new in _starting_with(setting, inner) if isinstance(inner, _LOOPS) else ():
            yield changed(loop, body=[new if old is inner else old for old in loop.body])
