"""The top-level statements of a cell, without the wrapping that an export to a script adds."""

import ast
import copy
import functools
from collections.abc import Iterator
from typing import NamedTuple

from pcakit.reading.parsing import Broken, parse

TIMING_MAGICS = ("time", "timeit", "capture", "prun")


class TopLevel(NamedTuple):
    node: ast.stmt | Broken
    only_as_main: bool = False  # it stands under `if __name__ == "__main__":`


def top_level(source: str) -> list[TopLevel]:
    """The reader and the worker both call this, so they number the statements alike."""
    nodes = parse(source)
    if "get_ipython" in source:
        nodes = [part for node in nodes for part in _without_magics(node)]
    return [statement for node in nodes for statement in _unwrapped(node, "marimo" in source)]


def _unwrapped(node: ast.stmt | Broken, marimo: bool) -> Iterator[TopLevel]:
    unwrap = functools.partial(_unwrapped, marimo=marimo)
    match node:
        case ast.Import(names) | ast.ImportFrom(names=names) if len(names) > 1:
            for alias in names:  # one missing library must not take its neighbours along
                single = copy.copy(node)
                single.names = [alias]
                yield TopLevel(single)
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            yield from (TopLevel(part.node, True) for inner in node.body for part in unwrap(inner))
        case ast.With([ast.withitem(context), *_], body) if marimo and _is_app(context, "setup"):
            yield from (part for inner in body for part in unwrap(inner))
        case ast.FunctionDef(decorator_list=[first]) if marimo and _is_app(first, "cell"):
            cell = (inner for inner in node.body if not isinstance(inner, ast.Return))
            yield from (part for inner in cell for part in unwrap(inner))
        case ast.FunctionDef() | ast.ClassDef() if marimo:
            marks = ("function", "class_definition")
            node.decorator_list = [d for d in node.decorator_list if not _is_app(d, *marks)]
            yield TopLevel(node)
        case _:
            yield TopLevel(node)


def _is_app(node: ast.expr, *members: str) -> bool:
    """Whether this is marimo's `app.member` or `app.member(...)`."""
    match node.func if isinstance(node, ast.Call) else node:
        case ast.Attribute(ast.Name("app"), member):
            return member in members
    return False


def _without_magics(node: ast.stmt | Broken) -> list[ast.stmt | Broken]:
    """Jupyter exports a magic as a call. A timed one holds code, and the others can go."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments)):
            return [*_timed_code(arguments, node.lineno), ast.copy_location(ast.Pass(), node)]
        case ast.stmt():
            for block in ast.walk(node):
                for part in ("body", "orelse", "finalbody"):
                    if isinstance(inner := getattr(block, part, None), list):
                        inner[:] = [kept for old in inner for kept in _one_level(old)]
    return [node]


def _one_level(node: ast.stmt) -> list[ast.stmt]:
    parts = _without_magics(node) if isinstance(node, ast.Expr) else [node]
    return [part for part in parts if isinstance(part, ast.stmt)]


def _timed_code(arguments: list[ast.expr], line: int) -> list[ast.stmt | Broken]:
    match arguments:
        case [ast.Constant(magic), *_, ast.Constant(str(code))] if magic in TIMING_MAGICS:
            return parse("\n" * (line - 1) + code)
    return []
