"""Edits to operators, indexes, numbers and variables."""

import ast
import contextlib
import difflib
from types import ModuleType
from typing import Any

from pcakit.diagnosis.beside.watching import UNKNOWN
from pcakit.diagnosis.clues import shape_of
from pcakit.diagnosis.edits.calls import STYLES, attribute_edits, call_edits
from pcakit.diagnosis.edits.omissions import omission_edits
from pcakit.diagnosis.edits.scope import Edit, Edits, Scope, is_whole, sort_of
from pcakit.diagnosis.trees import called_name, changed, fill, span

OPERATORS: dict[type, list[tuple[float, Any]]] = {
    ast.Add: [(3, ast.Sub), (6, ast.Mult)],
    ast.Sub: [(3.5, ast.Add), (6, ast.Div)],
    ast.Mult: [(4, ast.Div), (6, ast.Add)],
    ast.Div: [(4, ast.Mult), (6, ast.Sub)],
    ast.FloorDiv: [(0.5, ast.Div)],
    ast.Mod: [(3, ast.Div)],
    ast.MatMult: [(5, ast.Mult)],
    ast.Pow: [(5, ast.Mult)],
    ast.BitXor: [(0, ast.Pow)],
}
_COMPARISONS: dict[type, list[Any]] = {
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE],
    ast.LtE: [ast.Lt, ast.GtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE],
    ast.GtE: [ast.Gt, ast.LtE, ast.Lt],
    ast.Eq: [ast.GtE, ast.NotEq, ast.LtE],
    ast.NotEq: [ast.Eq, ast.Lt],
}


def expression_edits(scope: Scope, node: Any) -> Edits:
    if scope.variable(node):
        yield from _variable(scope, node)
    match node:
        case ast.Call():
            yield from call_edits(scope, node)
            yield from _stored_already(scope, node)
        case ast.Attribute(ctx=ast.Load()):
            yield from attribute_edits(scope, node)
        case ast.BinOp():
            yield from _operation(scope, node)
        case ast.Compare(ops=[operator]):
            for rank, other in enumerate(_COMPARISONS.get(type(operator), [])):
                yield Edit(2 + rank, "comparison", node, changed(node, ops=[other()]))
        case ast.BoolOp(op=operator, values=values):
            other = ast.Or() if isinstance(operator, ast.And) else ast.And()
            yield Edit(3, "operator", node, changed(node, op=other))
            yield from (Edit(5, "condition", node, value) for value in values)
        case ast.UnaryOp(operand=operand):
            is_index = isinstance(scope.parents[node], ast.Slice | ast.Subscript)
            yield Edit(3, "index" if is_index else "sign", node, operand)
        case ast.Subscript():
            yield from _index(scope, node)
        case ast.Slice():
            yield from _slice(scope, node)
        case ast.Constant():
            yield from _constant(scope, node)
        case ast.Tuple(elts=items) if not isinstance(scope.parents[node], ast.Subscript):
            for first in range(len(items)) if len(items) < 4 else ():
                for second in range(first):
                    swapped = list(items)
                    swapped[first], swapped[second] = items[second], items[first]
                    yield Edit(2.5, "tuple-order", node, changed(node, elts=swapped))
        case ast.List(elts=[only], ctx=ast.Load()) if scope.is_array(only):
            yield Edit(1, "brackets", node, only)
        case ast.FormattedValue(value=value) if scope.sort(value) == "number":
            if "%" not in ast.dump(node.format_spec or ast.Pass()):
                yield Edit(1.5, "unit", value, "_ * 100", habit="shown as percent")
    if scope.value(node) is not UNKNOWN and not isinstance(node, ast.Constant):
        yield from omission_edits(scope, node)


def _variable(scope: Scope, node: Any) -> Edits:
    name, value, parent = scope.variable(node), scope.value(node), scope.parents[node]
    if not isinstance(node.ctx, ast.Load) or name == "self":
        return
    if node is scope.watched.failed:
        functions = [n for n, v in scope.outside.items() if callable(v) and n != name]
        for other in difflib.get_close_matches(name, functions, 1):
            yield Edit(0, "spelling", node, other, habit=f"{name} to {other}")
        for other in [*scope.available(node), *scope.sizes(), f"_np.{name}", "_np"]:
            is_near = name.removeprefix("self.").lower() in other.lower()
            yield Edit(2 - is_near, "variable", node, other, habit=f"{name} to {other}")
        return
    if callable(value) or isinstance(value, ModuleType) or scope.sort(node) == "other":
        return
    is_outside = name not in scope.own and "." not in name
    for other in scope.available(node):
        held = scope.variables[other]
        if other == name or shape_of(held) is None:
            continue
        is_alike = scope.sort(node) == sort_of(held)
        cost = 3 if is_alike and shape_of(held) == shape_of(value) else 4.5 if is_alike else 7
        if not is_alike and parent is scope.watched.failed:
            cost = 4.5
        cost += 2 * (isinstance(held, list) != isinstance(value, list))
        cost -= 2.5 * (scope.is_unused(other) or is_outside)
        kind = "outside-variable" if is_outside else "variable"
        yield Edit(cost, kind, node, other, habit=f"{name} to {other}")
        if is_alike and scope.sort(node) == "matrix" and scope.is_unused(other):
            yield Edit(2, kind, node, f"_np.transpose({other})")
    if is_whole(value) and (is_outside or isinstance(parent, ast.BinOp)):
        kind = "outside-variable" if is_outside else "size"
        yield from (Edit(5 - 4 * is_outside, kind, node, size) for size in scope.sizes())


def _stored_already(scope: Scope, node: ast.Call) -> Edits:
    """A variable that nothing reads, in place of a value that is worked out afresh."""
    shape = shape_of(scope.value(node))
    for name in scope.available(node) if shape else ():
        if scope.is_unused(name) and shape_of(scope.variables[name]) == shape:
            yield Edit(2.5, "worked-out-afresh", node, name)


def _operation(scope: Scope, node: ast.BinOp) -> Edits:
    left, right, operator = node.left, node.right, type(node.op)
    sorts = scope.sort(left), scope.sort(right)
    for cost, other in OPERATORS.get(operator, []):
        yield Edit(cost, "operator", node, changed(node, op=other()), habit=other.__name__)
    if operator is ast.Mult and scope.is_array(left) and scope.is_array(right):
        cost = 1 if "matrix" in sorts else 2
        yield Edit(cost, "product", node, changed(node, op=ast.MatMult()), habit="product")
    if operator in (ast.Mult, ast.MatMult) and sorts == ("vector", "vector"):
        cost = 0.5 if getattr(right, "attr", "") == "T" else 2.5
        yield Edit(cost, "product", node, "_np.outer(_0, _1)", (left, right))
    if operator is ast.Mult and scope.value(right) is not UNKNOWN and sorts[1] == "whole":
        yield Edit(3, "operator", node, changed(node, op=ast.Pow()))
        if isinstance(left, ast.List) and len(left.elts) == 1 and scope.is_array(left.elts[0]):
            yield Edit(0, "shared-rows", node, "[_0 for _i in range(_1)]", (left.elts[0], right))
    if operator in (ast.Sub, ast.Div, ast.MatMult):
        cost = 3 if operator is ast.MatMult else 4.5
        yield Edit(cost, "order", node, changed(node, left=right, right=left))
    if operator is ast.MatMult and sorts == ("matrix", "matrix"):
        yield Edit(2.5, "transpose", node, "_0.T @ _1.T", (left, right))
    is_number = isinstance(right, ast.Constant)
    kind = "off-by-one" if is_number and scope.value(right) == 1 else "needless"
    yield Edit(2.5 if is_number else 4, kind, node, left, habit=f"no {ast.dump(node.op)}{kind}")
    yield Edit(3 if isinstance(left, ast.Constant) else 5.5, "needless", node, right)
    if isinstance(left, ast.BinOp):
        inner = changed(node, left=left.right)
        cost = 2 if isinstance(left.op, ast.Div) and operator is not ast.Div else 5
        yield Edit(cost, "brackets", node, changed(node, left=left.left, op=left.op, right=inner))
    if isinstance(right, ast.BinOp):
        regrouped = changed(
            node, left=changed(node, right=right.left), op=right.op, right=right.right
        )
        cost = 2 if isinstance(right.op, ast.Div | ast.Pow) else 5
        yield Edit(cost, "brackets", node, regrouped)
    if isinstance(left, ast.Call) and left.args:
        inside = changed(node, left=left.args[0])
        cost = 2 if operator is ast.Pow else 5
        yield Edit(cost, "brackets", node, changed(left, args=[inside, *left.args[1:]]))
    elif isinstance(left, ast.Call) and isinstance(left.func, ast.Attribute):
        method = changed(left.func, value=changed(node, left=left.func.value))
        yield Edit(2 if operator is ast.Pow else 6, "brackets", node, changed(left, func=method))
    if operator is ast.Div and sorts[1] in ("whole", "number"):
        for size in scope.sizes():
            yield Edit(5, "size", right, size)
            yield Edit(5, "size", right, f"{size} - 1")
        if sorts[0] == "vector":
            cost = 3 if isinstance(right, ast.Call) else 5
            yield Edit(cost, "divisor", right, "_np.linalg.norm(_0)", (left,))
        for name in scope.available(node, "vector"):
            yield Edit(5, "divisor", right, f"_np.sum({name})")
    if operator is ast.Div and sorts == ("matrix", "vector"):
        yield Edit(6, "divisor", right, "_np.std(_0, axis=0)", (left,))


def _index(scope: Scope, node: ast.Subscript) -> Edits:
    owner, index = node.value, node.slice
    if callable(scope.value(owner)):
        yield Edit(0, "brackets", node, "_0(_1)", (owner, index))
    if isinstance(index, ast.Constant) and is_whole(index.value):
        alike = [n for n in scope.nodes if type(n) is ast.Subscript and span(n) < span(node)]
        if ast.dump(node) in map(ast.dump, alike):  # copied, and then not changed
            yield Edit(1, "index", index, "_ + 1")
    if isinstance(index, ast.Tuple) and len(index.elts) == 2:
        crossed = changed(node, slice=changed(index, elts=index.elts[::-1]))
        yield Edit(2, "rows-or-columns", node, crossed, habit="crossed")
        if isinstance(node.ctx, ast.Load) and isinstance(index.elts[1], ast.Slice):
            yield Edit(5, "index", node, changed(node, slice=index.elts[0]))
        if not all(isinstance(part, ast.Slice) for part in index.elts):
            yield Edit(5, "index", node, "_0[:, _1]", (owner, index.elts[1]))
    elif scope.sort(owner) == "matrix":
        yield Edit(1.5, "rows-or-columns", node, "_0[:, _1]", (owner, index), habit="crossed")
    for part in index.elts if isinstance(index, ast.Tuple) else [index]:
        if scope.sort(part) == "whole" and not isinstance(part, ast.Constant):
            yield Edit(3, "slice", part, fill("_[:_]", part).slice)
            yield Edit(4, "slice", part, fill("_[:_ + 1]", part).slice)
        elif scope.sort(part) == "number":
            yield Edit(1, "type", part, "int(_)")
    if isinstance(node.ctx, ast.Load):
        yield Edit(3.5, "needless", node, owner)
        if called_name(owner) in ("sort", "sorted"):
            yield from (Edit(2, "needless", node, what) for what in getattr(owner, "args", ())[:1])
        if scope.sort(owner) == "matrix":
            yield Edit(2.2, "rows-or-columns", owner, "_np.transpose(_)", mark=node)
        if isinstance(scope.value(owner), list) and node is scope.watched.failed:
            yield Edit(1, "type", owner, "_np.array(_)")


def _slice(scope: Scope, node: ast.Slice) -> Edits:
    lower, upper, step = node.lower, node.upper, node.step
    if (lower is None) != (upper is None) and step is None:
        end: Any = lower or upper
        yield Edit(3.5, "slice", node, changed(node, lower=upper, upper=lower))
        if isinstance(end, ast.UnaryOp):
            yield Edit(2, "slice", node, changed(node, lower=None, upper=None, step=end))
            yield Edit(2, "slice", node, changed(node, lower=None, upper=end.operand), habit="end")
    if lower and upper:
        yield Edit(3, "slice", node, changed(node, lower=None), habit="from the start")
        yield Edit(3, "slice", node, fill("_[_0 - 1:_1 - 1]", node, lower, upper).slice)
    if lower or upper or step:
        yield Edit(4, "slice", node, changed(node, lower=None, upper=None, step=None))


def _constant(scope: Scope, node: ast.Constant) -> Edits:
    value, parent = node.value, scope.parents[node]
    mark = parent if isinstance(parent, ast.keyword) else None
    if isinstance(value, bool):
        yield Edit(2, "option", node, repr(not value), mark=mark)
    elif isinstance(value, str) and "{" in value and not isinstance(parent, ast.JoinedStr):
        if not isinstance(parent, ast.Attribute | ast.Expr):
            with contextlib.suppress(SyntaxError):  # its braces hold no code
                yield Edit(0, "f-string", node, fill(f"f{value!r}", node), habit="f-string")
    elif isinstance(value, int | float) and getattr(mark, "arg", "") not in ("axis", *STYLES):
        is_index = isinstance(parent, ast.Subscript | ast.Tuple)
        is_side = getattr(getattr(parent, "value", None), "attr", "") == "shape"
        kind = "size" if is_side else "index" if is_index else "option" if mark else "number"
        if isinstance(value, int) and value < 20:
            for new in [1 - value] if is_side else [value - 1, value + 1]:
                cost: float = 2 if is_side else 3 if new >= 0 else 5
                shown = parent if is_side else mark
                yield Edit(cost, kind, node, repr(new), mark=shown, habit=f"{kind} {new - value}")
        elif 0 < value < 0.1:
            yield Edit(3, "tolerance" if value > 1e-14 else "too-strict", node, "1e-14")
        elif value != 1:
            yield from (Edit(5, kind, node, new) for new in ("1", "2", "0.5"))
        if is_side:
            return
        sort = "whole" if isinstance(value, int) else "number"
        for name in scope.available(node, sort):
            cost = 0.5 if scope.is_unused(name) and value not in (0, 1) else 4 + 2 * (value < 2)
            meant = "index" if is_index and name not in scope.parameters else "fixed-number"
            yield Edit(cost, meant, node, name, habit=f"{value} to {name}")
        if sort == "whole" and value > 1:
            for size in scope.sizes():
                cost = 2 if value > 2 and value != 100 else 5
                yield Edit(cost, "fixed-number", node, size, habit=f"{value} to {size}")
                yield Edit(cost + 2, "fixed-number", node, f"{size} - 1")
