"""Runs the answer once, and keeps the value of every expression in it.

That gives errors their shapes and types without evaluating anything twice, and lets the search
try only the edits that suit the values.
"""

import ast
import contextlib
import functools
import sys
import traceback
from types import FrameType
from typing import Any

import numpy as np

from pcakit.diagnosis.beside.trials import Case, Trials
from pcakit.diagnosis.trees import Version, changed, mapped, span

UNKNOWN: Any = type("Unknown", (), {})()
_UNWATCHED = (ast.Constant, ast.Starred, ast.FormattedValue)


class Watched:
    """What one call of a version did."""

    def __init__(self, trials: Trials, version: Version, case: Case, *, nans: bool = False) -> None:
        self.version, self.case, self.program = version, case, trials.program
        self.values: dict[ast.AST, Any] = {}  # the latest of each expression
        self.first_nan: ast.AST | None = None
        self._nans = nans
        self._nodes: list[ast.AST] = []
        self._begun: list[int] = []  # expressions that have no value yet, innermost last
        self._frames: dict[str, FrameType] = {}
        for namespace in self.program.namespaces.values():
            namespace.update(_begin=self._begin, _end=self._end)
        watching = Version(tuple(map(self._watch, version.trees)))
        self.run = trials.run_afresh(watching, case, as_written=version is self.program.written)
        trials.remember(version, case, self.run)

    def value(self, node: ast.AST | None) -> Any:
        if type(node) is ast.Constant:
            return node.value
        return UNKNOWN if node is None else self.values.get(node, UNKNOWN)

    @property
    def gives_nan(self) -> bool:
        returns = [node for node in self.reached if isinstance(node, ast.Return)]
        return has_nan(self.run.seen) or any(has_nan(self.value(node.value)) for node in returns)

    def variables(self, tree: ast.FunctionDef) -> dict[str, Any]:
        """The function's own, as it left them."""
        frame = self._frames.get(tree.name)
        return dict(frame.f_locals) if frame else {}

    @functools.cached_property
    def reached(self) -> set[ast.AST]:
        """The expressions that ran or began to, and all the code around them."""
        reached: set[ast.AST] = set()
        for node in [*self.values, *(self._nodes[number] for number in self._begun)]:
            while node is not None and node not in reached:
                reached.add(node)
                node = self.version.parents[node]
        return reached

    @functools.cached_property
    def used_nones(self) -> list[ast.Call]:
        """The calls that gave None where the code goes on to use their result."""
        parents = self.version.parents
        read = {node.id for node in self.values if type(node) is ast.Name}

        def is_used(call: ast.Call) -> bool:
            match parents[call]:
                case ast.Assign(targets=[ast.Name(name)]):
                    return name in read
                case ast.Expr() | ast.ListComp() | ast.Lambda():
                    return False
            return True

        calls = (node for node, value in self.values.items() if value is None)
        return [call for call in calls if isinstance(call, ast.Call) and is_used(call)]

    @functools.cached_property
    def failed(self) -> Any:
        """The expression or statement that raised. For an error in a call, that is the call."""
        if self.run.error is None:
            return None
        files = [function.__code__.co_filename for function in self.program.functions]
        for frame, line in reversed(list(traceback.walk_tb(self.run.error.__traceback__))):
            for filename, tree in zip(files, self.version.trees, strict=True):
                if filename == frame.f_code.co_filename and _covers(tree, line):
                    return self._innermost(tree, line)
        return None

    def _innermost(self, tree: ast.FunctionDef, line: int) -> ast.AST:
        lineage = self.version.lineage
        for number in reversed(self._begun):
            if _covers(self._nodes[number], line) and tree in lineage(self._nodes[number]):
                return self._nodes[number]
        statements = [
            node
            for node in self.version.parents
            if isinstance(node, ast.stmt) and _covers(node, line) and tree in lineage(node)
        ]
        return ([node for node in statements if node in self.reached] or statements)[-1]

    def _watch(self, node: Any) -> Any:
        if isinstance(node, ast.arguments):
            return node
        inner = mapped(node, self._watch)
        if type(node) is ast.FormattedValue:
            return changed(inner, format_spec=node.format_spec)
        is_read = isinstance(getattr(node, "ctx", None), ast.Load | None)
        # A constant that is all of a statement's value is the only sign that the statement ran.
        is_all = isinstance(self.version.parents[node], ast.Assign | ast.AugAssign | ast.Return)
        is_unwatched = isinstance(node, _UNWATCHED) and not is_all
        if not isinstance(node, ast.expr) or is_unwatched or not is_read:
            return inner
        self._nodes.append(node)
        first, column, last, end = span(node)
        at: Any = {"lineno": first, "col_offset": column, "end_lineno": last, "end_col_offset": end}
        number = ast.Constant(len(self._nodes) - 1, **at)
        begin = ast.Call(ast.Name("_begin", ast.Load(), **at), [number], [], **at)
        return ast.Call(ast.Name("_end", ast.Load(), **at), [begin, inner], [], **at)

    def _begin(self, number: int) -> int:
        self._begun.append(number)
        if self._nodes[number] not in self.values:
            frame = sys._getframe(1)
            self._frames[frame.f_code.co_name] = frame
        return number

    def _end(self, number: int, value: Any) -> Any:
        while self._begun and self._begun.pop() != number:
            pass  # those were cut short by an error that the student's code caught
        self.values[self._nodes[number]] = value
        if self._nans and self.first_nan is None and has_nan(value):
            self.first_nan = self._nodes[number]
        return value


def has_nan(value: Any) -> bool:
    """Whether the value holds NaN or infinity."""
    if isinstance(value, dict):
        return any(map(has_nan, value.values()))
    if isinstance(value, float) or (hasattr(value, "__array__") and not isinstance(value, type)):
        with contextlib.suppress(TypeError, ValueError):
            return not np.isfinite(np.asarray(value)).all()
    return isinstance(value, list | tuple) and any(map(has_nan, value))


def _covers(node: Any, line: int) -> bool:
    return node.lineno <= line <= node.end_lineno
