"""Which names each top-level statement reads, sets and changes."""

import ast
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field

from pcakit.reading.exports import top_level
from pcakit.reading.parsing import Broken

IMPORTS = (ast.Import, ast.ImportFrom)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CACHED_CELL_LENGTH = 5000


@dataclass
class Names:
    """What some code does with the names of the scope that it stands in."""

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)  # `x = 1`, `import x`, `def x`, or "*"
    defines: set[str] = field(default_factory=set)  # those of `binds` that are functions or classes
    assigns_into: set[str] = field(default_factory=set)  # `x[0] = 1`, `x.y = 1`, `global x`
    calls_on: set[str] = field(default_factory=set)  # `x.append(1)`, as a statement
    members: set[str] = field(default_factory=set)  # `y` of `x.y`, and of `from x import y`
    imports: set[str] = field(default_factory=set)  # modules, by their dotted names
    declared_global: set[str] = field(default_factory=set)

    def add_scope(self, inner: "Names", own: set[str]) -> None:
        """Adds what a nested scope does with names other than its `own`."""
        own = own - inner.declared_global
        self.reads |= inner.reads - own
        self.assigns_into |= (inner.assigns_into | inner.declared_global) - own
        self.members |= inner.members
        self.imports |= inner.imports


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    names: Names
    only_as_main: bool

    @property
    def replaces(self) -> bool:
        """Whether earlier values of the names that it binds are certainly gone after it."""
        if isinstance(self.node, ast.Import):  # `import a.b` adds to what `import a.c` gave
            return bool(self.node.names[0].asname)
        return isinstance(self.node, ast.Assign | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def statements_of(source: str) -> tuple[Statement | Broken, ...]:
    # Classmates share the lesson's cells, so most are parsed once for a whole class.
    return _cached(source) if len(source) < _CACHED_CELL_LENGTH else _statements(source)


def _statements(source: str) -> tuple[Statement | Broken, ...]:
    try:
        return tuple(
            node if isinstance(node, Broken) else Statement(node, _scan([node]), only_as_main)
            for node, only_as_main in top_level(source)
        )
    except RecursionError:
        return (Broken(None, 1, "this is nested too deeply"),)


_cached = functools.lru_cache(maxsize=256)(_statements)


def _scan(nodes: Iterable[ast.AST | None]) -> Names:
    names, pending = Names(), [node for node in nodes if node]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            (names.reads if isinstance(node.ctx, ast.Load) else names.binds).add(node.id)
        elif isinstance(node, (*_FUNCTIONS, ast.ClassDef, *_COMPREHENSIONS)):
            pending += _scan_scope(node, names)
        elif not isinstance(node, ast.Constant):
            _note(node, names)
            pending += (part for part in ast.iter_child_nodes(node) if part._fields)
    return names


def _scan_scope(node: ast.AST, names: Names) -> list[ast.AST]:
    """Scans the inside of a scope, and returns the parts that Python evaluates outside it."""
    outside: list[ast.AST] = [*getattr(node, "decorator_list", ())]
    if name := getattr(node, "name", None):
        names.binds.add(name)
        names.defines.add(name)
    if isinstance(node, _COMPREHENSIONS):
        inner = _scan(ast.iter_child_nodes(node))
        own = _scan(loop.target for loop in node.generators).binds
        names.binds |= inner.binds - own  # `:=` sets a name outside
        outside.append(node.generators[0].iter)
    elif isinstance(node, _FUNCTIONS):
        given = node.args
        inner = _scan(node.body if isinstance(node.body, list) else [node.body])
        parameters = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg]
        own = inner.binds | {parameter.arg for parameter in parameters if parameter}
        outside += filter(None, [*given.defaults, *given.kw_defaults])
    else:  # methods cannot see a class's own names
        inner, own = _scan(ast.iter_child_nodes(node)), set()
    names.add_scope(inner, own)
    return outside


def _note(node: ast.AST, names: Names) -> None:
    if isinstance(node, ast.Attribute | ast.Subscript):
        names.members.add(getattr(node, "attr", ""))
        if not isinstance(node.ctx, ast.Load):
            names.assigns_into.add(_root_name(node))
    elif isinstance(node, ast.stmt):
        match node:
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                names.calls_on.add(_root_name(method))
            case ast.AugAssign(ast.Name(name)):
                names.reads.add(name)
            case ast.Assign([ast.Name(name)], ast.Lambda()):
                names.defines.add(name)
            case ast.Global(declared):
                names.declared_global.update(declared)
            case ast.Import(aliases):
                names.imports.update(alias.name for alias in aliases)
                names.binds.update(a.asname or a.name.partition(".")[0] for a in aliases)
            case ast.ImportFrom(module, aliases):
                names.imports.update([module] if module and not node.level else [])
                names.members.update(alias.name for alias in aliases)
                names.binds.update(alias.asname or alias.name for alias in aliases)


def _root_name(node: ast.expr) -> str:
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
    # A decorator, such as `singledispatch`, may put the work elsewhere.
    is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
    return is_plain and all(map(_is_placeholder, getattr(node, "body", ())))


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False
