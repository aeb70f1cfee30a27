"""The top-level statements of a cell, and the names that each one sets."""

import ast
import copy
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from pcakit.reading.parsing import Broken, parse

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_CACHED_CELL_LENGTH = 5000


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    binds: frozenset[str]  # `x = 1`, `import x`, `def x`; "*" for a star import
    changes: frozenset[str]  # `x[0] = 1`, `x.append(1)`
    defines: frozenset[str]  # those of `binds` that are functions or classes

    @property
    def replaces(self) -> bool:
        """Whether earlier values of the names that it binds are certainly gone after it."""
        if isinstance(self.node, ast.Import):  # `import a.b` adds to what `import a.c` gave
            return bool(self.node.names[0].asname)
        return isinstance(self.node, (ast.Assign, ast.ImportFrom, *DEFINITIONS))


def statements_of(source: str) -> tuple[Statement | Broken, ...]:
    # Classmates share the lesson's cells, so most are parsed once for a whole class.
    return _cached(source) if len(source) < _CACHED_CELL_LENGTH else _statements(source)


def _statements(source: str) -> tuple[Statement | Broken, ...]:
    found: list[Statement | Broken] = []
    describe = functools.partial(_describe, may_have_walrus=":=" in source)
    for node in parse(source):
        if isinstance(node, Broken):
            found.append(node)
        elif isinstance(node, IMPORTS):  # one missing library must not take its neighbours along
            found += [describe(_with_names(node, [alias])) for alias in node.names]
        elif isinstance(node, ast.If) and _is_main_guard(node.test):
            found += map(describe, node.body)
        elif exported := _exported_cell(node):
            found += _statements("\n" * (node.lineno - 1) + exported)
        else:
            found.append(describe(node))
    return tuple(found)


_cached = functools.lru_cache(maxsize=256)(_statements)


def _with_names(node: ast.Import | ast.ImportFrom, names: list[ast.alias]) -> ast.stmt:
    single = copy.copy(node)
    single.names = names
    return single


def _is_main_guard(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def _exported_cell(node: ast.stmt) -> str | None:
    """The body of a `%%time` cell, which Jupyter's export to a script turns into a string."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant("time" | "timeit" | "capture" | "prun"), _, ast.Constant(str(body))],
            )
        ) if "run_cell_magic" not in body:
            return body
    return None


def _describe(statement: ast.stmt, *, may_have_walrus: bool) -> Statement:
    binds, changes, defines = set(), set(), set()
    for node in _module_level(statement):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                defines.add(name)
            case ast.alias(name, alias):
                binds.add(alias or name.partition(".")[0])
            case ast.Name(name, ast.Store()):
                binds.add(name)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                changes.add(root_name(node))
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                changes.add(root_name(method))
            case ast.expr() if may_have_walrus:  # otherwise no value is worth searching
                binds.update(n.target.id for n in ast.walk(node) if isinstance(n, ast.NamedExpr))
    return Statement(statement, frozenset(binds | defines), frozenset(changes), frozenset(defines))


def _module_level(statement: ast.stmt) -> Iterator[ast.AST]:
    """The nodes that can set a module's names: neither function bodies nor computed values."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        yield node
        is_target = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_target or not isinstance(node, (*DEFINITIONS, ast.expr)):
            pending += ast.iter_child_nodes(node)


def root_name(node: ast.expr) -> str:
    """`a` for `a.b[0].c`, and "" when the chain starts with anything but a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_stub(node: ast.AST) -> bool:
    """Whether a function, or every ordinary method of a class, has no work in it yet."""
    if isinstance(node, ast.ClassDef):
        methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
        methods = [method for method in methods if not method.name.startswith("__")]
        return bool(methods) and all(map(is_stub, methods))
    return isinstance(node, ast.FunctionDef) and all(map(_is_placeholder, node.body))


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False
