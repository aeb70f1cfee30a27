"""Edits to single statements: assignments, returns, loops, and results that are dropped."""

import ast
import difflib
import itertools
from typing import Any

import numpy as np

from pcakit.diagnosis.edits.expressions import OPERATORS
from pcakit.diagnosis.edits.moves import move_edits, postponed
from pcakit.diagnosis.edits.scope import Edit, Edits, Scope
from pcakit.diagnosis.trees import called_name, changed, fill, names_in, names_set_in, walk


def statement_edits(scope: Scope, node: Any) -> Edits:
    yield from move_edits(scope, node)
    match node:
        case ast.FunctionDef():
            yield from _function(scope, node)
        case ast.Expr(value=value) if not isinstance(value, ast.Constant):
            yield from _dropped(scope, node, value)
        case ast.Assign(targets=[target, *_], value=value):
            yield from _assignment(scope, node, target, value)
        case ast.AugAssign(target=target, op=operator, value=value):
            old = changed(target, ctx=ast.Load())
            for cost, other in OPERATORS.get(type(operator), []):
                yield Edit(cost, "operator", node, changed(node, op=other()))
            yield Edit(4, "accumulating", node, "_0 = _1", (target, value))
            apart = ast.copy_location(ast.BinOp(old, operator, value), node)
            yield Edit(3, "in-place", node, "_0 = _1", (target, apart), habit="not in place")
            yield Edit(4.5, "needless", node, "pass")
            if scope.sort(value) in ("whole", "number") and not isinstance(value, ast.Constant):
                yield Edit(4, "counting", value, "1")
        case ast.Return(value=value):
            for name in scope.available(node) if not scope.variable(value) else ():
                cost = 0 if value is None else 2 if scope.is_unused(name) else 6
                yield Edit(cost, "returned", node, f"return {name}")
        case ast.For(iter=items):
            yield from _loop(scope, items)
        case ast.Break():
            yield Edit(3, "leaves-early", node, "continue")
        case ast.Continue():
            yield Edit(3, "goes-on", node, "break")
        case ast.If(body=body):
            yield from _record_keeping(scope, node)
            yield Edit(5, "condition", node.test, "False")
            yield Edit(5.5, "condition", node.test, "True")
            if scope.loops_around(node) and not isinstance(body[-1], ast.Return | ast.Break):
                stopping = changed(node, body=[*body, fill("break", body[-1])])
                yield Edit(2.5, "goes-on", node, stopping, mark=body[-1])
        case ast.While(test=test) if isinstance(scope.watched.failed, ast.Subscript):
            parts = test, scope.watched.failed.slice, scope.watched.failed.value
            yield Edit(1, "unbounded", test, "_0 and _1 < len(_2)", parts)


def _record_keeping(scope: Scope, node: ast.If) -> Edits:
    """A loop that compares each value with the best so far, but never moves that on."""
    match node.test, scope.loops_around(node):
        case ast.Compare(left, _, [right]), [loop, *_]:
            for best, value in ((left, right), (right, left)):
                if (name := scope.variable(best)) in scope.assigned - names_set_in(loop):
                    keeping = changed(node, body=[*node.body, fill(f"{name} = _0", node, value)])
                    yield Edit(2, "never-updated", node, keeping, mark=best)


def _loop(scope: Scope, items: Any) -> Edits:
    """Edits to what a loop goes through."""
    if _has_repeats(scope.value(items)):
        yield Edit(0.5, "repeats", items, "_np.unique(_)")
    for name in scope.available(items, "vector"):
        if _has_repeats(scope.variables[name]) and "unique" not in ast.dump(items):
            yield Edit(1, "loop-items", items, f"_np.unique({name})")
    if scope.sort(items) == "matrix":
        yield Edit(2.5, "transpose", items, "_np.transpose(_)")


def _has_repeats(value: Any) -> bool:
    is_whole = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iu"
    return is_whole and len(set(value.tolist())) < len(value)


def _function(scope: Scope, node: ast.FunctionDef) -> Edits:
    last, watched = node.body[-1], scope.watched

    def returning(cost: float, result: str) -> Edit:
        longer = changed(node, body=[*node.body, fill(f"return {result}", last)])
        return Edit(cost, "no-return", node, longer, mark=last)

    if watched.run.error and watched.failed is None:  # the call itself was refused
        extra = ast.copy_location(ast.arg("_rest"), node)
        for args in ({"vararg": extra}, {"args": [changed(extra, arg="self"), *node.args.args]}):
            yield Edit(1, "parameters", node, changed(node, args=changed(node.args, **args)))
        if "self" in scope.parameters:
            yield returning(2, "self")
    elif not isinstance(last, ast.Return) and node in watched.reached and node.name != "__init__":
        if watched.case.driver and "self" not in scope.parameters:
            return  # it is called for what it draws
        latest = sorted(scope.variables, key=lambda name: -scope.set_at.get(name, 0))
        results = ["self"] * ("self" in scope.parameters) + latest[:3]
        results += [", ".join(pair) for pair in itertools.permutations(latest[:3], 2)]
        results += [ast.unparse(last.targets[0])] if isinstance(last, ast.Assign) else []
        for rank, result in enumerate(results + scope.sizes()[:1]):
            yield returning(0.5 + rank / 4, result)


def _dropped(scope: Scope, node: ast.Expr, value: Any) -> Edits:
    """A statement that is only an expression."""
    if called_name(value) == "print":
        if value.args and node is scope.tree.body[-1]:
            yield Edit(0, "no-return", node, "return _0", (value.args[-1],))
            shown = tuple(part for part in value.args if not isinstance(part, ast.Constant))
            if len(shown) > 1:
                results = ", ".join(f"_{number}" for number in range(len(shown)))
                yield Edit(0, "no-return", node, f"return {results}", shown)
        return
    yield Edit(5, "needless", node, "pass")
    if scope.sort(value) == "other" or (scope.watched.case.driver and scope.loops_around(node)):
        return
    if called_name(value) in ("plot", "bar", "hist"):
        return
    if node is scope.tree.body[-1] or isinstance(scope.parents[node], ast.If):
        yield Edit(0, "no-return", node, "return _0", (value,))
    used = [part for part in walk(value) if scope.variable(part) in scope.variables]
    names = list(dict.fromkeys(map(scope.variable, used)))
    for target in [*names[:3], *([", ".join(names)] if len(names) > 1 else [])]:
        yield Edit(0.5, "dropped", node, f"{target} = _0", (value,))


def _assignment(scope: Scope, node: ast.Assign, target: Any, value: Any) -> Edits:
    name, old = scope.variable(target), changed(target, ctx=ast.Load())
    stored = names_set_in(target)
    if stored & set(scope.parameters) - names_in(value):
        yield Edit(1, "overwrites-argument", node, "pass")
    elif any(scope.set_at[name] < node.lineno for name in stored) or not name:
        yield Edit(4, "needless", node, "pass")
    if name in scope.variables and scope.set_at[name] < node.lineno and stored & names_in(value):
        # What follows may have needed the value from before this line.
        yield from postponed(scope, node, target)
    if (
        scope.loops_around(node)
        and not isinstance(target, ast.Tuple)
        and not stored & names_in(value)
    ):
        yield Edit(2.5, "accumulating", node, "_0 = _1 + _2", (target, old, value))
    if isinstance(target, ast.Attribute) and not name:
        for method in (target.attr, f"set_{target.attr}"):
            if hasattr(type(scope.value(target.value)), method):
                template = f"type(_0).{method}(_0, _1)"
                yield Edit(0, "assigned", node, template, (target.value, value), habit="assigned")
    if "self" in scope.parameters:
        yield from _in_method(scope, node, target)
    if name and scope.is_unused(name):
        for other in scope.available(node, scope.sort(value)):
            if other != name:
                yield Edit(3, "variable", target, other)


def _in_method(scope: Scope, node: ast.Assign, target: Any) -> Edits:
    """Edits to what a method stores on its object."""
    watched, method = scope.watched, scope.tree
    for setting in map(scope.variable, node.targets):
        if "." in setting and setting in scope.read and method.name != "__init__":
            # Each call of the method then starts from what the first one found there.
            first = f"vars(self).setdefault('_first', getattr(self, {setting[5:]!r}, None))"
            afresh = changed(method, body=[fill(f"{setting} = {first}", node), *method.body])
            yield Edit(6 if watched.case.is_plain else 1, "carried-over", method, afresh, mark=node)
    if name := scope.variable(target):
        expected, run = watched.case.expected, watched.run
        wanted = (
            [key for key in expected if str(key).isidentifier()] if type(expected) is dict else []
        )
        wanted += [watched.failed.attr] if hasattr(watched.failed, "attr") else []
        lacking = [key for key in wanted if f"self.{key}" not in scope.variables]
        for key in difflib.get_close_matches(name.removeprefix("self."), lacking, 1, 0.7):
            both = [target, fill(f"self.{key}", target)]
            kind = "spelling" if "." in name else "not-stored"
            cost = 0 if isinstance(run.seen, str) or key in run.aspects else 3
            yield Edit(cost, kind, node, changed(node, targets=both), mark=target, habit=kind)
