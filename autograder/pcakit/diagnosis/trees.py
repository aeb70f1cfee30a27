"""Changes syntax trees by copying only the path to the change, so that versions share the rest."""

import ast
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)
Span = tuple[int, int, int, int]  # first line, its column, last line, its column; as `ast` counts

_PLACE = ("lineno", "col_offset", "end_lineno", "end_col_offset")
_NOT_CODE = {"ctx", "op", "ops", "annotation", "returns", "decorator_list", "pattern"}


def span(node: Any) -> Span:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def changed(node: Node, **fields: Any) -> Node:
    copy = ast.AST.__new__(type(node))
    copy.__dict__.update(node.__dict__, **fields)
    return copy


@functools.cache
def _code_among(fields: tuple[str, ...]) -> list[str]:
    return [name for name in fields if name not in _NOT_CODE]


def children(node: ast.AST) -> Iterator[ast.AST]:
    for name in _code_among(node._fields):
        value = getattr(node, name, None)
        if isinstance(value, ast.AST):
            yield value
        elif type(value) is list:
            yield from (item for item in value if isinstance(item, ast.AST))


def walk(node: ast.AST) -> list[Any]:
    found = [node]
    for parent in found:
        found += children(parent)
    return found


def mapped(node: Node, change: Callable[[Any], Any]) -> Node:
    """A copy of the node, with `change` applied to each of its children."""
    copy = changed(node)
    for name in _code_among(node._fields):
        value = getattr(node, name, None)
        if isinstance(value, ast.AST):
            setattr(copy, name, change(value))
        elif type(value) is list:
            setattr(copy, name, [change(v) if isinstance(v, ast.AST) else v for v in value])
    return copy


@functools.lru_cache(maxsize=2048)
def _parsed(template: str) -> ast.stmt:
    return ast.parse(template).body[0]


def fill(template: str, node: ast.AST, *parts: ast.AST) -> Any:
    """Code to stand in the node's place. `_` means the node, and `_0`, `_1` mean the parts."""
    holes = {"_": node} | {f"_{number}": part for number, part in enumerate(parts)}
    place = dict(zip(_PLACE, span(node), strict=True))

    def build(piece: ast.AST) -> ast.AST:
        if type(piece) is ast.Name and piece.id in holes:
            return holes[piece.id]
        copy = mapped(piece, build)
        copy.__dict__.update(place)
        return copy

    statement: Any = _parsed(template)
    if isinstance(node, ast.stmt):
        return build(statement)
    built = build(statement.value)
    is_target = isinstance(getattr(node, "ctx", None), ast.Store)
    return changed(built, ctx=ast.Store()) if is_target else built


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in walk(node) if type(part) is ast.Name}


def names_set_in(node: ast.AST) -> set[str]:
    return {p.id for p in walk(node) if type(p) is ast.Name and type(p.ctx) is ast.Store}


def own_names(function: ast.FunctionDef) -> set[str]:
    """Its parameters and variables, and those of the functions inside it."""
    return names_set_in(function) | {p.arg for p in walk(function) if type(p) is ast.arg}


def called_name(node: ast.AST | None) -> str:
    """`mean` for both `np.mean(X)` and `X.mean()`."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


class Version:
    """The functions that make up an answer, as written or after some edits."""

    def __init__(self, trees: tuple[ast.FunctionDef, ...]) -> None:
        self.trees = trees

    @functools.cached_property
    def parents(self) -> dict[Any, Any]:
        """Every node, each after its parent."""
        parents: dict[Any, Any] = dict.fromkeys(self.trees)
        nodes: list[ast.AST] = list(self.trees)
        for node in nodes:
            for child in children(node):
                parents[child] = node
                nodes.append(child)
        return parents

    def lineage(self, node: ast.AST | None) -> Iterator[Any]:
        """The node, then each node around it, up to its function."""
        while node is not None:
            yield node
            node = self.parents[node]

    def loops_around(self, node: ast.AST) -> list[Any]:
        """The innermost first."""
        around = self.lineage(self.parents[node])
        return [loop for loop in around if isinstance(loop, ast.For | ast.While)]

    def statement(self, node: ast.AST) -> Any:
        return next(around for around in self.lineage(node) if isinstance(around, ast.stmt))

    def home(self, node: ast.AST) -> int:
        """Which of the trees holds the node."""
        return self.trees.index(list(self.lineage(node))[-1])

    def replacing(self, changes: dict[Any, Any]) -> "Version":
        waiting = dict(changes)
        on_path = {around for node in changes for around in self.lineage(node)}

        def rebuild(node: Any) -> Any:
            node = waiting.pop(node, node)
            may_hold_more = waiting and (node in on_path or node not in self.parents)
            return mapped(node, rebuild) if may_hold_more else node

        return Version(tuple(map(rebuild, self.trees)))
