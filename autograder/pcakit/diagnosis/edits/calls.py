"""Edits to calls: another function, another option, other arguments."""

import ast
import difflib
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from pcakit.diagnosis.beside.program import ROUNDS
from pcakit.diagnosis.edits.scope import Edit, Edits, Scope
from pcakit.diagnosis.trees import called_name, changed, fill, names_in

# Functions that get taken for each other. Those of an earlier group are tried first.
_GROUPS = """
    std var | max argmax | min argmin | sort argsort | sorted argsort | sum mean | sum cumsum |
    cov corrcoef corr | dot outer | axhline axvline | xlabel ylabel | set_xlabel set_ylabel |
    append extend | any all | argmax argmin | max min | maximum minimum | floor ceil |
    sqrt square | flip fliplr flipud | hstack vstack column_stack | array column_stack |
    eig eigh | eigvals eig | eigvalsh eigh | plot scatter | bar plot | bar barh hist |
    mean median | sum len count_nonzero | sum max norm | mean std | zeros ones | multiply dot |
    inner outer | cumsum cumprod | diff gradient | set_title set_xlabel | xlim ylim |
    set_xlim set_ylim | zeros_like ones_like | empty zeros | abs square | norm abs | eye zeros
"""
_LOOKALIKES: dict[str, list[str]] = {}
for _group in _GROUPS.split("|"):
    for _name in _group.split():
        _LOOKALIKES.setdefault(_name, []).extend(n for n in _group.split() if n != _name)

_TAKE_AN_AXIS = """mean sum std var max min median norm cumsum sort argsort flip argmax argmin
    average nanmean nanstd ptp any all stack concatenate append diff"""
_MAKE_ARRAYS = "array asarray zeros_like empty_like ones_like full full_like copy zeros empty"
_OPTIONS = [
    ("std var nanstd cov", "ddof", (0, 1)),
    ("cov corrcoef", "rowvar", (False,)),
    ("sorted sort", "reverse", (True,)),
    ("sort_values", "ascending", (False,)),
    ("svd", "full_matrices", (False,)),
    ("searchsorted", "side", ("right",)),
    ("enumerate", "start", (1,)),
    ("diff", "n", (2,)),
]
_ALTER_VALUES = "abs absolute round around sort sorted sqrt square cumsum flip int astype unique"
# Options that only change how a plot looks.
STYLES = ("color", "linestyle", "ls", "marker", "alpha", "lw", "linewidth", "loc", "fontsize", "s")


def call_edits(scope: Scope, node: ast.Call) -> Edits:
    yield from _other_functions(scope, node)
    yield from _options(scope, node)
    yield from _arguments(scope, node)
    name, operand = called_name(node), _operand(scope, node)
    if operand is not None and scope.sort(operand) != "other" and scope.value(node) is not None:
        is_alike = scope.sort(operand) == scope.sort(node)
        cost = 2 if name in _ALTER_VALUES.split() else 4 if is_alike else 7
        yield Edit(cost, "needless", node, operand, habit=f"without {name}")
        if isinstance(operand, ast.BinOp) and node.args[:1] == [operand]:
            inside = changed(node, args=[operand.left, *node.args[1:]])
            yield Edit(4, "brackets", node, changed(operand, left=inside))
    if name == "reshape" and operand is not None:
        yield Edit(2, "reshape", node, "_np.transpose(_0)", (operand,))
    if operand is not None and node in scope.watched.used_nones:
        yield from _giving_operand(node, operand)
    if name == "range":
        yield from _range(scope, node)
    if name == "norm" and operand is not None:
        for total in ("mean", "sum"):
            yield Edit(4, "function", node, f"_np.{total}(_0 ** 2)", (operand,), mark=node.func)
    if isinstance(operand, ast.Subscript) and node.args[:1] == [operand]:
        inside = changed(node, args=[operand.value, *node.args[1:]])
        yield Edit(4, "brackets", node, changed(operand, value=inside))
    if name == "len" and isinstance(scope.value(operand), tuple):
        yield Edit(2, "size", node, "len(_0[0])", (operand,))
    if name in ("ones", "zeros") and scope.sort(node) == "vector":
        cost = 2 if scope.loops_around(node) else 5
        yield Edit(cost, "start", node, "_np.cos(_np.arange(1, len(_) + 1))")
    if name == "len" and len(node.args) == 1 and scope.sort(node.args[0]) == "matrix":
        yield Edit(2, "size", node, "_np.shape(_0)[1]", (node.args[0],))
        yield Edit(3, "size", node, "_np.size(_0)", (node.args[0],))


def attribute_edits(scope: Scope, node: ast.Attribute) -> Edits:
    owner, parent = scope.value(node.value), scope.parents[node]
    is_called = isinstance(parent, ast.Call) and parent.func is node
    is_handed_on = (
        isinstance(parent, ast.keyword | ast.Attribute) and parent is not scope.watched.failed
    )
    if callable(scope.value(node)) and not is_called and not is_handed_on:
        yield Edit(0, "uncalled", node, "_()", habit="call")
    if node.attr in ("T", "real", "values"):
        yield Edit(2, "transpose" if node.attr == "T" else "needless", node, node.value)
    if node.attr == "size":
        yield Edit(2, "size", node, "len(_0)", (node.value,))
    if node is not scope.watched.failed:
        return
    if isinstance(owner, list | tuple) and hasattr(np.ndarray, node.attr):
        yield Edit(0, "type", node.value, "_np.array(_)")
    if isinstance(owner, ModuleType):
        for module in ("_np", "_np.linalg"):
            yield Edit(1, "function", node, f"{module}.{node.attr}")
    spellings = [f"set_{node.attr}", node.attr.removeprefix("set_"), f"{node.attr}_"]
    spellings = [name for name in spellings if hasattr(owner, name)]
    for name in spellings or difflib.get_close_matches(node.attr, dir(owner), 2):
        yield Edit(0, "spelling", node, changed(node, attr=name))


def _giving_operand(call: ast.Call, operand: Any) -> Edits:
    """Makes a call that works in place give back what it has worked on."""
    it = fill("_it", operand)
    if operand in call.args:
        on_it = changed(call, args=[it, *call.args[1:]])
    else:
        on_it = changed(call, func=changed(call.func, value=it))
    # After `ranked = values.sort()`, the code may count on `values` being as it was.
    for given in ("_1.copy()", "_1") if called_name(call) in ("sort", "reverse") else ("_1",):
        yield Edit(0, "returns-none", call, f"(lambda _it: _0 or _it)({given})", (on_it, operand))


def _range(scope: Scope, node: ast.Call) -> Edits:
    loop, args = scope.parents[node], tuple(node.args)
    if isinstance(loop, ast.For) and scope.is_unused(getattr(loop.target, "id", "")):
        yield Edit(2 if scope.loops_around(loop) else 4, "rounds", node, f"range({ROUNDS})")
    elif len(args) == 1:
        yield Edit(3, "bound", node, "range(1, _0)", args)
        yield Edit(3, "bound", node, "range(1, _0 + 1)", args)
        yield Edit(4, "bound", node, "range(1, _0 - 1)", args)
    elif len(args) == 2:
        yield Edit(3, "bound", node, "range(_0 + 1, _1 + 1)", args)
        yield Edit(3.5, "bound", node, "range(_1)", args)
    if len(args) == 1 and scope.is_array(args[0]):
        yield Edit(0, "size", args[0], "len(_)")


def _operand(scope: Scope, call: ast.Call) -> Any:
    """What the call works on: the `X` of both `np.mean(X)` and `X.mean()`."""
    owner = getattr(call.func, "value", None)
    if owner is not None and not isinstance(scope.value(owner), ModuleType):
        return owner
    return call.args[0] if call.args and not isinstance(call.args[0], ast.Starred) else None


def _other_functions(scope: Scope, node: ast.Call) -> Edits:
    name, function = called_name(node), node.func
    owner = scope.value(getattr(function, "value", None))
    if node is scope.watched.failed and not callable(scope.value(function)):
        if len(node.args) < 2:
            template = "_0[_1]" if node.args else "_0"
            yield Edit(0, "brackets", node, template, (function, *node.args), habit="index")
        return
    others = _LOOKALIKES.get(name, [])
    is_numpys = isinstance(owner, ModuleType) and owner.__name__.startswith("numpy")
    if not is_numpys and (isinstance(function, ast.Name) or isinstance(owner, ModuleType)):
        others = [name, *others]  # Python's own `sum`, or `math.sqrt`, in place of NumPy's
    for rank, other in enumerate(others):
        cost, habit = 2.5 + rank, f"{name} to {other}"
        if other != name and isinstance(function, ast.Attribute) and hasattr(owner, other):
            yield Edit(cost, "function", function, changed(function, attr=other), habit=habit)
        elif (other == "norm" or hasattr(np, other)) and other not in ("array", "dot"):
            operand = _operand(scope, node)
            args = node.args if operand in node.args else [operand, *node.args]
            if scope.is_array(operand) and (other != name or scope.sort(operand) == "matrix"):
                numpys = fill(f"_np.{'linalg.' * (other == 'norm')}{other}", function)
                new = changed(node, func=numpys, args=args)
                yield Edit(cost, "function", node, new, mark=function, habit=habit)
    if name in scope.steps:
        for other in scope.steps:
            if other != name and other not in scope.read and other in scope.outside:
                yield Edit(4, "function", function, other)


def _with(call: ast.Call, option: str, value: Any) -> ast.Call:
    kept = [keyword for keyword in call.keywords if keyword.arg != option]
    constant: Any = value if isinstance(value, ast.AST) else ast.Constant(value)
    added = ast.keyword(option, ast.copy_location(constant, call))
    return changed(call, keywords=[*kept, ast.copy_location(added, call)])


def _options(scope: Scope, node: ast.Call) -> Edits:
    name, operand = called_name(node), _operand(scope, node)
    given = {keyword.arg for keyword in node.keywords}
    for keyword in node.keywords:
        if keyword.arg not in STYLES or (keyword.arg == "color" and scope.loops_around(node)):
            rest = changed(node, keywords=[k for k in node.keywords if k is not keyword])
            kind = "axis" if keyword.arg == "axis" else "option"
            cost = 2.5 if isinstance(keyword.value, ast.Constant | ast.Name) else 5
            cost = 1 if keyword.arg == "color" else cost
            yield Edit(cost, kind, node, rest, mark=keyword, habit=f"no {keyword.arg}")
    if name in _TAKE_AN_AXIS.split() and scope.sort(operand) == "matrix":
        yield from _axes(scope, node, operand)
    for functions, option, values in _OPTIONS:
        if name in functions.split() and option not in given:
            for value in values:
                yield Edit(2, "option", node, _with(node, option, value), habit=f"{option}{value}")
    made = scope.value(node)
    if name in _MAKE_ARRAYS.split() and isinstance(made, np.ndarray) and made.dtype.kind in "iu":
        yield Edit(0, "integers", node, "_.astype(float)")
    owner = scope.value(getattr(node.func, "value", None))
    if owner is np.random or isinstance(owner, np.random.Generator):
        if len(node.args) == 1 and not node.keywords and scope.sort(node) == "number":
            sized = _with(changed(node, args=[]), "size", changed(node.args[0]))
            yield Edit(0, "option", node, sized)
        elif scope.sort(node) == "matrix":
            yield Edit(3, "shape", node, "_[:, 0]")
    for option in sorted({"index", "columns"} - given) if name == "DataFrame" else ():
        for variable in scope.available(node, "vector"):
            labelled = _with(node, option, fill(variable, node))
            yield Edit(1 if scope.is_unused(variable) else 4, "option", node, labelled)
    if name in ("scatter", "plot") and "label" not in given:
        for loop in [loop for loop in scope.loops_around(node) if isinstance(loop, ast.For)][:1]:
            for variable in sorted(names_in(loop.target)):
                label = fill(f"str({variable})", node)
                yield Edit(2, "option", node, _with(node, "label", label))


def _axes(scope: Scope, node: ast.Call, operand: Any) -> Edits:
    given = {keyword.arg: keyword for keyword in node.keywords}
    # A whole number among the arguments is the axis, given by position.
    bare = changed(node, args=[a for a in node.args if a is operand or scope.sort(a) != "whole"])
    keyword, now = given.get("axis"), None
    if keyword or len(bare.args) < len(node.args):
        now = scope.value(keyword.value if keyword else node.args[-1])
    if not isinstance(now, int | None):
        return
    bare.keywords = [each for each in node.keywords if each.arg != "keepdims"]
    for axis in {0, 1} - {now}:
        new = _with(bare, "axis", axis)
        yield Edit(1 + axis + (now == 0), "axis", node, new, mark=keyword, habit=f"axis {axis}")
    if now == 1 and "keepdims" not in given:
        yield Edit(3, "option", node, _with(node, "keepdims", True), habit="keepdims")


def _arguments(scope: Scope, node: ast.Call) -> Edits:
    args, function, name = node.args, scope.value(node.func), called_name(node)
    has_failed = node is scope.watched.failed
    for first in range(len(args) - 1) if name not in ("range", "min", "max") else ():
        swapped = [*args[:first], args[first + 1], args[first], *args[first + 2 :]]
        if not isinstance(scope.value(args[first + 1]), str):
            yield Edit(3, "argument-order", node, changed(node, args=swapped))
    if name in ("dot", "matmul") and len(args) == 1 and isinstance(node.func, ast.Attribute):
        yield Edit(3, "order", node, "_0 @ _1", (args[0], node.func.value))
    if name in ("dot", "matmul") and len(args) == 2 and getattr(args[1], "attr", "") == "T":
        yield Edit(2, "transpose", node, "_0.T @ _1", (args[0], getattr(args[1], "value", node)))
    labelled = [k for k in node.keywords if k.arg not in STYLES]
    if len(labelled) == 2 and scope.sort(labelled[0].value) == scope.sort(labelled[1].value):
        one, other = labelled
        crossed = [changed(one, value=other.value), changed(other, value=one.value)]
        yield Edit(4, "argument-order", node, changed(node, keywords=crossed))
    if len(args) > 1:
        yield Edit(5, "argument", node, changed(node, args=args[:-1]), mark=args[-1])
    if has_failed and len(args) == 2:
        yield Edit(2, "brackets", node, changed(node, args=[fill("(_0, _1)", node, *args)]))
    if has_failed and len(args) == 1 and not isinstance(args[0], ast.Starred):
        yield Edit(3, "argument", node, changed(node, args=[fill("(*_,)", args[0]).elts[0]]))
        counted = [fill("_np.arange(len(_))", args[0]), args[0]]
        yield Edit(3, "missing-argument", node, changed(node, args=counted))
    if name == "plot" and [scope.is_array(argument) for argument in args[:2]].count(True) == 1:
        for variable in scope.available(node, "vector"):
            placed = changed(node, args=[fill(variable, node), *args])
            yield Edit(1 + 3 * (variable in scope.parameters), "missing-argument", node, placed)
    is_python = isinstance(function, FunctionType)
    is_own = name in scope.steps or (is_python and function in scope.watched.program.functions)
    if is_own or (has_failed and is_python):
        for variable in scope.available(node):
            cost = 0.5 if scope.is_unused(variable) else 3 if has_failed else 7
            longer = changed(node, args=[*args, fill(variable, node)])
            yield Edit(cost, "missing-argument", node, longer)
