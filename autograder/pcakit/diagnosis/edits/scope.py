"""An edit, and what is known about the function in which it is made."""

import ast
import numbers
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from pcakit.diagnosis.beside.watching import UNKNOWN, Watched
from pcakit.diagnosis.clues import shape_of
from pcakit.diagnosis.trees import called_name, fill, names_in, own_names, walk


class Edit(NamedTuple):
    cost: float  # from 0 for a near certain fault to 9 for a long shot; the cheapest go first
    kind: str  # a key of a table in `wording`
    node: Any  # what is replaced
    new: Any  # a node, or a template for `fill`
    parts: tuple[Any, ...] = ()  # for the template
    mark: Any = None  # what the student is shown, if not `node`
    habit: str = ""  # a student repeats a slip, so edits with the same habit are also tried at once
    partner: Any = None  # a statement that shares the blame

    def replacement(self) -> Any:
        return fill(self.new, self.node, *self.parts) if isinstance(self.new, str) else self.new


Edits = Iterator[Edit]


def is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def sort_of(value: Any) -> str:
    """Values of one sort can stand in for each other."""
    if isinstance(value, bool | np.bool_):
        return "truth"
    shape = shape_of(value)
    if shape is None:
        return "other"
    return "whole" if is_whole(value) else ("number", "vector", "matrix")[min(len(shape), 2)]


def _may_store_in_a_list(statement: ast.stmt) -> bool:
    is_item = any(isinstance(target, ast.Subscript) for target in getattr(statement, "targets", ()))
    return is_item or called_name(getattr(statement, "value", None)) in ("append", "insert")


class Scope:
    def __init__(self, watched: Watched, tree: ast.FunctionDef) -> None:
        self.watched, self.tree, self.value = watched, tree, watched.value
        self.parents, self.nodes = watched.version.parents, walk(tree)
        self.loops_around = watched.version.loops_around
        self.parameters = [argument.arg for argument in tree.args.args]
        self.outside = watched.program.functions[watched.version.home(tree)].__globals__
        self.steps = sorted(watched.program.context.steps)
        self.set_at = dict.fromkeys(self.parameters, 0)
        self.own = own_names(tree)
        self.read: set[str] = set()
        self.assigned = {
            self.variable(node.targets[0]) for node in self.nodes if isinstance(node, ast.Assign)
        } - {"", *self.parameters}
        self.counters = {
            self.variable(node.target): node for node in self.nodes if isinstance(node, ast.For)
        }
        known = watched.variables(tree)
        for node in self.nodes:
            name = self.variable(node)
            if name and isinstance(node.ctx, ast.Store):
                self.set_at[name] = min(node.lineno, self.set_at.get(name, node.lineno))
            elif name and node in watched.reached:
                self.read.add(name)
                if self.value(node) is not UNKNOWN:
                    known.setdefault(name, self.value(node))
        stored = getattr(known.get("self"), "__dict__", {})
        known |= {f"self.{name}": value for name, value in stored.items()}
        self.variables = {
            name: value
            for name, value in known.items()
            if (name in self.set_at or "." in name) and name != "_"
            if not callable(value) and not isinstance(value, ModuleType)
        }

    @staticmethod
    def variable(node: Any) -> str:
        """The node's text, if it is a name or an attribute of `self`."""
        if type(node) is ast.Attribute and getattr(node.value, "id", "") == "self":
            return f"self.{node.attr}"
        return node.id if type(node) is ast.Name else ""

    def sort(self, node: ast.AST | None) -> str:
        return sort_of(self.value(node))

    def is_array(self, node: ast.AST | None) -> bool:
        return self.sort(node) in ("vector", "matrix")

    def is_unused(self, name: str) -> bool:
        return name not in self.read and not (name in self.set_at and "." in name)

    def available(self, node: Any, *sorts: str) -> list[str]:
        """The variables of these sorts that have a value by the time the node runs."""
        statement = self.watched.version.statement(node)
        line, stores = statement.lineno, _may_store_in_a_list(statement)
        return [
            name
            for name, value in self.variables.items()
            if self.set_at.get(name, 0) < line or name in self._comprehended(node)
            if not (stores and isinstance(value, list))  # which could then hold itself
            if name in self.read or name not in self.counters or self._may_count(name, node)
            if not sorts or sort_of(value) in sorts
        ]

    def sizes(self) -> list[str]:
        """Code for each side of each argument."""
        shapes = {name: shape_of(self.variables.get(name)) or () for name in self.parameters}
        return [
            f"_np.shape({name})[{side}]"
            for name, shape in shapes.items()
            for side in range(len(shape))
        ]

    def _may_count(self, name: str, node: ast.AST) -> bool:
        """Whether a loop variable that nothing reads could be meant here.

        In a long loop it only counts the rounds, and is meant nowhere.
        """
        loop = self.counters[name]
        is_rounds = (shape_of(self.value(loop.iter)) or (0,))[0] > 20
        return loop in self.loops_around(node) and not is_rounds

    def _comprehended(self, node: ast.AST) -> set[str]:
        """The variables of the comprehensions around the node."""
        return {
            name
            for around in self.watched.version.lineage(node)
            for loop in getattr(around, "generators", ())
            for name in names_in(loop.target)
        }
