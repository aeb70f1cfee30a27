"""What comes back from beside the answer: places in the student's code, kinds, and shapes.

Student code could have written any of it. So a clue holds no words: each word shown comes from
our own tables, or from the grader's own copy of the student's file.
"""

import ast
import inspect
import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pcakit.diagnosis.trees import Span, span

MOST_PARTS = 4
_LARGEST_SHOWN = 999
_SORTS: dict[str, Any] = {
    "None": type(None),
    "True or False": bool | np.bool_,
    "a whole number": numbers.Integral,
    "a decimal number": numbers.Number,
    "text": str,
    "an array": np.ndarray,
    "a list": list,
    "a tuple": tuple,
    "a range": range,
    "a dict": dict,
    "a set": set,
}
_OTHER_SORTS = ("a function", "a DataFrame", "a Series", "another kind of object")


class Clue(NamedTuple):
    kind: str
    node: ast.AST
    parts: Sequence[tuple[ast.AST, Any]] = ()  # code that its message speaks of, with the values
    mistake: int | None = None  # the number of a known mistake that this is
    filename: str = ""

    def to_plain(self) -> dict[str, Any]:
        parts = [[_marked(node), *_describe(value)] for node, value in self.parts[:MOST_PARTS]]
        place = {"file": self.filename, "span": _marked(self.node)}
        return place | {"kind": self.kind, "parts": parts, "mistake": self.mistake}


def shape_of(value: Any) -> tuple[int, ...] | None:
    if isinstance(value, list | tuple | range):
        return (len(value),)
    if isinstance(value, numbers.Number):
        return ()
    shape = getattr(value, "shape", None)
    return shape if isinstance(shape, tuple) else None


def _marked(node: Any) -> Span:
    """The span to underline. Of a statement with a block, that is only its head."""
    if isinstance(node, ast.FunctionDef):
        return node.lineno, node.col_offset, node.lineno, node.col_offset + len(f"def {node.name}")
    head = getattr(node, "test", None) or getattr(node, "iter", None)
    return span(node)[:2] + span(head)[2:] if head and hasattr(node, "body") else span(node)


def _describe(value: Any) -> tuple[str, list[int]]:
    sorts = [sort for sort, kind in _SORTS.items() if isinstance(value, kind)]
    sorts += ["a function"] if inspect.isroutine(value) else []
    sort = sorts[0] if sorts else f"a {type(value).__name__}"
    if sort == "a whole number":
        return sort, [int(value)] if abs(value) <= _LARGEST_SHOWN else []
    return sort, list(shape_of(value) or ())


def in_words(sort: Any, sizes: Any) -> str:
    """Completes "`Z` is ..."."""
    if sort not in [*_SORTS, *_OTHER_SORTS]:
        return _OTHER_SORTS[-1]
    if len(sizes) > 4 or not all(type(n) is int and abs(n) <= _LARGEST_SHOWN for n in sizes):
        return sort
    if sort == "a whole number":
        return f"the number {sizes[0]}" if sizes else sort
    if len(sizes) > 1:
        return ("" if sort == "an array" else f"{sort} of ") + "×".join(map(str, sizes))
    if sizes:
        entries = f"{sizes[0]} {'entry' if sizes[0] == 1 else 'entries'}"
        return f"{'a flat array' if sort == 'an array' else sort} of {entries}"
    return "a single number" if sort == "an array" else sort
