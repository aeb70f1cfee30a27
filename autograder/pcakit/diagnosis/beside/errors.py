"""Works out why Python raised, from the code that failed and its values. Never from the wording."""

import ast
import difflib
import inspect
import numbers
from types import ModuleType
from typing import Any

import numpy as np

from pcakit.diagnosis.beside.counting import Endless
from pcakit.diagnosis.beside.watching import UNKNOWN, Watched
from pcakit.diagnosis.clues import Clue, shape_of
from pcakit.diagnosis.trees import called_name, children

_EXPLAINED = (
    *(TypeError, ValueError, LookupError, AttributeError, NameError),
    *(ArithmeticError, AssertionError, RecursionError),
)
_LIBRARIES = {"np", "numpy", "pd", "pandas", "plt", "sns", "math", "scipy", "linalg"}


def retell(watched: Watched) -> Clue | None:
    error, node = watched.run.error, watched.failed
    if node is None:
        takes_others = isinstance(error, TypeError) and not isinstance(watched.program.answer, type)
        return Clue("signature", watched.version.trees[0]) if takes_others else None
    if isinstance(error, Endless):
        loops = [n for n in watched.version.lineage(node) if isinstance(n, ast.While | ast.For)]
        loops.sort(key=lambda loop: isinstance(loop, ast.For))
        is_step = called_name(node) in watched.program.context.steps
        return Clue("endless", loops[0] if loops and not is_step else node)
    if not isinstance(error, _EXPLAINED) and not isinstance(node, ast.Raise):
        return None  # such as a missing library or file, where Python's own words are the best
    kind, at, parts = _Explainer(watched, error).explain(node)
    return Clue(kind, at, [(part, watched.value(part)) for part in parts])


Account = tuple[str, Any, list[Any]]  # a kind, the code to mark, and the parts to speak of


class _Explainer:
    def __init__(self, watched: Watched, error: BaseException | None) -> None:
        self.watched, self.error, self.value = watched, error, watched.value

    def explain(self, node: Any) -> Account:
        if isinstance(self.error, RecursionError):
            return "recursion", node, []
        match node:
            case ast.Name():
                return self._name(node), node, [node]
            case ast.Attribute(value=owner):
                return self._unusable([owner]) or (self._attribute(node), node, [owner])
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left=left, right=right):
                return self._operation(node, left, right)
            case ast.Compare(left=left, comparators=[right]):
                return self._operation(node, left, right)
            case ast.AugAssign(target=target, value=right):
                return self._in_place(node, target, right)
            case ast.Subscript():
                return self._index(node) or self._other(node, [node.value])
            case ast.Assign(targets=[ast.Tuple() | ast.List() as names], value=value):
                return self._unusable([value]) or ("unpacking", names, [value])
            case ast.Assign(targets=[ast.Subscript() as place], value=value):
                return self._index(place, storing=True) or ("does-not-fit", node, [place, value])
            case ast.For() | ast.ListComp() | ast.GeneratorExp():
                loop = node if isinstance(node, ast.For) else node.generators[0]
                if not np.iterable(self.value(loop.iter)):
                    return "not-iterable", loop.iter, [loop.iter]
                if isinstance(loop.target, ast.Tuple):
                    return "loop-unpacking", loop.target, [loop.iter]
            case ast.Raise() | ast.Assert() if not self._conditions(node):
                return "own-error", node, []
            case ast.JoinedStr(values=pieces):
                return self._other(node, [p.value for p in pieces if type(p) is ast.FormattedValue])
        if conditions := self._conditions(node):
            return "array-as-condition", conditions[0], conditions[:1]
        return self._other(node, list(children(node)))

    def _conditions(self, node: Any) -> list[Any]:
        """The arrays that this code takes as true or false."""
        tested = [getattr(node, "test", None), getattr(node, "operand", None)]
        tested += node.values if isinstance(node, ast.BoolOp) else []
        arrays = [part for part in tested if hasattr(self.value(part), "shape")]
        is_possible = isinstance(self.error, ValueError)
        return [part for part in arrays if is_possible and np.size(self.value(part)) != 1]

    def _name(self, node: ast.Name) -> str:
        home = self.watched.version.home(node)
        outside = self.watched.program.functions[home].__globals__
        variables = self.watched.variables(self.watched.version.trees[home])
        if isinstance(self.error, UnboundLocalError):
            return "hides-function" if callable(outside.get(node.id)) else "not-set-yet"
        if hasattr(variables.get("self"), node.id):
            return "needs-self"
        if node.id in _LIBRARIES:
            return "not-imported"
        known = [*variables, *outside, *self.watched.program.context.steps]
        near = [n for n in known if n != node.id and n.lower() == node.id.lower()]
        near += difflib.get_close_matches(node.id, set(known) - {node.id}, cutoff=0.8)
        return "misspelt" if near else "undefined"

    def _attribute(self, node: ast.Attribute) -> str:
        owner = self.value(node.value)
        if not isinstance(self.error, AttributeError):
            return "fails"
        if isinstance(owner, ModuleType):
            return "not-in-module"
        if type(owner) is self.watched.program.answer:
            return "never-stored"
        is_plain = isinstance(owner, list | tuple | range)
        return "only-arrays" if is_plain and hasattr(np.ndarray, node.attr) else "no-attribute"

    def _call(self, node: ast.Call) -> Account:
        function, name = self.value(node.func), called_name(node)
        given = [a.value if isinstance(a, ast.Starred) else a for a in node.args]
        given += [keyword.value for keyword in node.keywords]
        if not callable(function):
            return "not-a-function", node, [node.func]
        if unusable := self._unusable(given) if isinstance(self.error, TypeError) else None:
            return unusable
        if isinstance(self.error, TypeError) and not self._binds(function, node):
            return "other-arguments", node, [node.func]
        if name in self.watched.program.context.steps:
            return "handed-to-step", node, [node.func, *given]
        if function is range:
            wrong = [a for a in given if not isinstance(self.value(a), numbers.Integral)]
            return ("range-needs-count", wrong[0], wrong[:1]) if wrong else self._other(node, given)
        owner = getattr(node.func, "value", None)
        operands = [owner, *given] if shape_of(self.value(owner)) is not None else given
        if name in ("dot", "matmul") and len(operands) == 2 and isinstance(self.error, ValueError):
            return "inner-sizes", node, operands
        if isinstance(self.error, np.exceptions.AxisError) and operands:
            return "no-such-axis", node, operands[:1]
        if name in ("zeros", "ones", "empty") and [type(self.value(a)) for a in given] == [int] * 2:
            return "shape-as-tuple", node, [node.func]
        if name in ("sort", "sorted", "max", "min") and isinstance(self.error, ValueError):
            items = self.value(operands[0]) if operands else None
            if isinstance(items, zip) or (isinstance(items, list) and tuple in map(type, items)):
                return "compares-arrays", node, operands[:1]
        return "call-fails", node, [node.func, *self._telling(operands)]

    def _binds(self, function: Any, call: ast.Call) -> bool:
        if any(type(a) is ast.Starred for a in call.args) or not all(k.arg for k in call.keywords):
            return True
        try:
            inspect.signature(function).bind(*call.args, **{str(k.arg): k for k in call.keywords})
        except TypeError:
            return False
        except ValueError:
            pass  # it does not tell its parameters
        return True

    def _operation(self, node: Any, left: Any, right: Any) -> Account:
        operator, both = getattr(node, "op", None), [left, right]
        if isinstance(operator, ast.BitXor):
            return "caret", node, []
        if isinstance(self.error, ZeroDivisionError):
            return "divides-by-zero", node, [right]
        shapes = [shape_of(self.value(part)) for part in both]
        if isinstance(self.error, ValueError) and None not in shapes:
            if not isinstance(operator, ast.MatMult):
                return "broadcasting", node, both
            return "inner-sizes" if all(shapes) else "product-of-number", node, both
        lists = [part for part in both if isinstance(self.value(part), list | tuple | range)]
        if lists and isinstance(self.error, TypeError):
            return "list-arithmetic", node, lists[:1]
        return self._other(node, both)

    def _in_place(self, node: ast.AugAssign, target: Any, right: Any) -> Account:
        tree = self.watched.version.trees[self.watched.version.home(node)]
        if isinstance(self.error, NameError):
            return "not-set-yet", target, [target]
        if isinstance(target, ast.Subscript):
            if wrong_index := self._index(target, storing=True):
                return wrong_index
            held = self.value(target.value)
        else:
            held = self.watched.variables(tree).get(getattr(target, "id", ""), UNKNOWN)
            self.watched.values[target] = held
        is_whole = isinstance(held, np.ndarray) and held.dtype.kind in "iu"
        if is_whole and isinstance(self.error, TypeError):
            return "integer-array", node, [target]
        return self._operation(node, target, right)

    def _index(self, node: ast.Subscript, *, storing: bool = False) -> Account | None:
        owner, index = self.value(node.value), self.value(node.slice)
        indexes = index if isinstance(index, tuple) else (index,)
        shape = shape_of(owner)
        if callable(owner):
            return "function-indexed", node, [node.value]
        if unusable := self._unusable([node.value]):
            return unusable
        if isinstance(self.error, KeyError):
            return "no-such-key", node, [node.value, node.slice]
        if storing and isinstance(owner, tuple):
            return "tuple-is-fixed", node, [node.value]
        ends = [e for i in indexes for e in ((i.start, i.stop) if type(i) is slice else (i,))]
        if any(
            isinstance(x, float | np.floating) for end in ends for x in np.array(end, object).flat
        ):
            return "fraction-as-index", node.slice, [node.slice]
        if isinstance(owner, list | tuple) and isinstance(index, tuple | list | np.ndarray):
            return "list-index", node, [node.value]
        if shape is not None and sum(i is not None for i in indexes) > len(shape):
            return "too-many-indexes", node, [node.value]
        if isinstance(self.error, IndexError):
            parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            return "past-the-end", node, [node.value, *self._telling(parts)]
        return None

    def _unusable(self, parts: list[Any]) -> Account | None:
        """A value that is None, or a function that was meant to be called."""
        for part in parts:
            value = self.value(part)
            is_keyword = isinstance(self.watched.version.parents.get(part), ast.keyword)
            if value is None and not isinstance(part, ast.Constant):
                return "is-none", part, [part]
            if inspect.isroutine(value) and not is_keyword:
                return "not-called", part, [part]
        return None

    def _other(self, node: Any, parts: list[Any]) -> Account:
        return self._unusable(parts) or ("fails", node, self._telling(parts))

    def _telling(self, parts: list[Any]) -> list[Any]:
        """The parts whose value is not plain from the code."""
        return [
            part
            for part in parts
            if self.value(part) is not UNKNOWN
            and not isinstance(part, ast.Constant | ast.Slice | ast.JoinedStr)
        ]
