"""Edits that add a step which may have been left out."""

import ast
from typing import Any

import numpy as np

from pcakit.diagnosis.edits.scope import Edit, Edits, Scope, sort_of
from pcakit.diagnosis.trees import called_name

# What may still have to be done to a value of each sort.
_STEPS: dict[str, list[tuple[float, str, str]]] = {
    "matrix": [
        (5, "order-of-entries", "_[:, ::-1]"),
        (6, "order-of-entries", "_[::-1]"),
        (5, "missing-step", "_ - _np.mean(_, axis=0)"),
        (6, "missing-step", "_ ** 2"),
        (7, "missing-step", "_ / _np.std(_, axis=0)"),
        (7, "missing-step", "_ / _np.linalg.norm(_, axis=0)"),
        (7, "missing-step", "_np.mean(_)"),
        (7, "shape", "_np.diag(_)"),
        (7, "shape", "_np.ravel(_)"),
    ],
    "vector": [
        (4, "order-of-entries", "_[::-1]"),
        (5, "missing-step", "_np.cumsum(_)"),
        (5, "missing-step", "_ ** 2"),
        (5.5, "missing-step", "_np.sqrt(_)"),
        (5.5, "shape", "_[0]"),
        (6, "missing-step", "_ / _np.linalg.norm(_)"),
        (6, "missing-step", "_ / _np.sum(_)"),
        (6, "missing-step", "_np.sum(_)"),
        (6.5, "unit", "_np.multiply(_, 100)"),
        (7, "unit", "_np.divide(_, 100)"),
        (7, "missing-step", "_np.abs(_)"),
        (7, "missing-step", "_np.mean(_)"),
        (7, "shape", "_np.asarray(_)[:, None]"),
    ],
    "number": [
        (5, "missing-step", "_ ** 2"),
        (5, "missing-step", "_np.sqrt(_)"),
        (5, "unit", "_ * 100"),
        (5.5, "unit", "_ / 100"),
        (5.5, "missing-step", "abs(_)"),
        (7, "sign", "-_"),
    ],
}


def omission_edits(scope: Scope, node: Any) -> Edits:
    """Edits that do something more to a value, where it is handed on."""
    parent, sort, value = scope.parents[node], scope.sort(node), scope.value(node)
    if isinstance(parent, ast.Tuple) and isinstance(scope.parents[parent], ast.Return | ast.Assign):
        parent = scope.parents[parent]
    is_result = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign)
    is_operand = isinstance(parent, ast.BinOp | ast.Compare)
    is_argument = isinstance(parent, ast.Call | ast.keyword) and called_name(parent) != "len"
    if sort == "whole":
        cost = 2.5 if isinstance(parent, ast.Return | ast.FormattedValue) else 3.5
        yield Edit(cost, "off-by-one", node, "_ + 1")
        is_divisor = isinstance(getattr(parent, "op", None), ast.Div)
        yield Edit(2 if is_divisor else cost + 0.5, "off-by-one", node, "_ - 1")
    if sort == "truth" and isinstance(parent, ast.If | ast.While):
        yield Edit(5, "condition", node, "not _")
    if not (is_result or is_operand or is_argument or isinstance(parent, ast.Starred)):
        return
    extra = 0 if isinstance(parent, ast.Return) else 0.5 if is_result or is_argument else 1
    if scope.variable(node) in scope.assigned and not isinstance(parent, ast.Return):
        extra += 1.5  # the line that computes the variable is the likelier place
    for step in scope.steps if scope.read & set(scope.steps) and sort != "other" else ():
        if step not in scope.read and step in scope.outside:
            template = f"{step}(*_)" if isinstance(value, tuple) else f"{step}(_)"
            yield Edit(3 + extra, "missing-step", node, template)
    if isinstance(value, tuple | range):
        return
    if isinstance(value, list) and parent is scope.watched.failed:
        yield Edit(1, "type", node, "_np.array(_)")
    is_array = isinstance(value, np.ndarray)
    is_alias = isinstance(node, ast.Name | ast.Subscript) or called_name(node) == "asarray"
    if is_array and is_alias and isinstance(parent, ast.Assign):
        yield Edit(3, "no-copy", node, "_np.array(_, dtype=float)", habit="copy")
    is_symmetric = is_array and np.array_equal(value, value.T)
    if sort == "matrix" and getattr(node, "attr", "") != "T" and not is_symmetric:
        yield Edit(2.5 if is_result or is_operand else 3, "transpose", node, "_np.transpose(_)")
    for cost, kind, template in _STEPS.get(sort, []):
        yield Edit(cost + extra, kind, node, template, habit=template * (kind == "unit"))
    if sort in ("whole", "truth", "other"):
        return
    for name in scope.available(node):
        other, unused = sort_of(scope.variables[name]), 3 * scope.is_unused(name)
        is_count = other == "whole" and name not in scope.counters
        if is_count and sort != "number" and (is_result or unused):
            yield Edit(5.5 - unused + extra, "missing-slice", node, f"_[:{name}]")
            if sort == "matrix":
                yield Edit(5 - unused + extra, "missing-slice", node, f"_[:, :{name}]")
        elif (sort, other) == ("matrix", "vector") and name != scope.variable(node):
            for sign in "-+/":
                yield Edit(6.5 - unused + extra, "missing-step", node, f"_ {sign} {name}")
        elif (sort, other) == ("vector", "matrix") and is_argument:
            yield Edit(5.5, "missing-step", node, f"{name} @ _")
        elif other == "number" and (unused or is_operand):
            yield Edit(4 - unused + extra, "missing-step", node, f"_ * {name}")
    for size in scope.sizes() if is_result else ():
        yield Edit(6 + extra, "missing-step", node, f"_ / ({size} - 1)")
        yield Edit(6.5 + extra, "missing-step", node, f"_ / {size}")
