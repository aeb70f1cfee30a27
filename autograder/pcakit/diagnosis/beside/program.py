"""A private copy of an answer, whose code can be swapped without touching the learner's own."""

import ast
import copy
import functools
import inspect
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pcakit.diagnosis.trees import Version, changed, fill, mapped, names_in, span, walk
from pcakit.execution.executor import CallExecutor
from pcakit.execution.programs import seed_random_numbers

NUMPY = "_np"  # the name by which edits reach NumPy, whatever the student imported
ROUNDS = 150  # a loop that repeats itself until a value settles has long done so by then


class Program:
    """The answer and its helpers. Other exercises are called as they are, and never edited."""

    def __init__(self, context: CallExecutor) -> None:
        self.context = context
        self.functions: list[FunctionType] = []
        self.namespaces: dict[int, dict[str, Any]] = {}
        self._trees: list[ast.FunctionDef] = []
        self._copies: dict[Any, Any] = {}
        self._state: list[tuple[dict[str, Any], str, Any]] = []
        self._class_cell = CellType()
        self._is_random = False
        self._module = functools.cache(context.tree)
        answer = context.answer
        self.answer = self._copy_class(answer) if isinstance(answer, type) else self._copy(answer)
        self.written = Version(tuple(self._trees))
        self._installed: list[ast.FunctionDef | None] = [None] * len(self._trees)
        self._compiled: dict[ast.FunctionDef, CodeType] = {}

    def install(self, version: Version) -> None:
        """Makes the copy run this version, starting from the learner's own variables."""
        for number, (function, tree) in enumerate(zip(self.functions, version.trees, strict=True)):
            if tree is not self._installed[number]:
                if tree not in self._compiled:
                    self._compiled[tree] = _compile(tree, function)
                function.__code__, self._installed[number] = self._compiled[tree], tree
        for namespace, name, value in self._state:
            namespace[name] = copy.deepcopy(value)
        if self._is_random:
            seed_random_numbers()

    def filename(self, node: ast.AST, version: Version | None = None) -> str:
        return self.functions[(version or self.written).home(node)].__code__.co_filename

    def _copy_class(self, original: type) -> type:
        members: dict[str, Any] = {}
        for name, member in vars(original).items():
            if isinstance(member, staticmethod | classmethod):
                members[name] = type(member)(self._copy(member.__func__))
            elif isinstance(member, property):
                members[name] = member.getter(self._copy(member.fget))
            elif isinstance(member, list | dict | set | np.ndarray):
                members[name] = copy.copy(member)
            elif name not in ("__dict__", "__weakref__"):
                members[name] = self._copy(member)
        metaclass: Any = type(original)
        self._class_cell.cell_contents = metaclass(original.__name__, original.__bases__, members)
        return self._class_cell.cell_contents

    def _copy(self, original: Any) -> Any:
        """A function whose source is not to be had is left as it is."""
        function = inspect.unwrap(original) if callable(original) else None
        if not isinstance(function, FunctionType) or not self.context.is_students(function):
            return original
        if function in self._copies:
            return self._copies[function]
        code = function.__code__
        tree = _definition(self._module(code.co_filename), code)
        if tree is None:
            return original
        if id(function.__globals__) not in self.namespaces:
            self.namespaces[id(function.__globals__)] = function.__globals__ | {NUMPY: np}
        namespace = self.namespaces[id(function.__globals__)]
        cells = tuple(
            self._class_cell if name == "__class__" else CellType(_own(cell.cell_contents))
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True)
        )
        twin = FunctionType(code, namespace, None, _own(function.__defaults__), cells)
        twin.__kwdefaults__ = _own(function.__kwdefaults__)
        twin.__qualname__ = function.__qualname__
        self._copies[function] = twin
        self.functions.append(twin)
        self._trees.append(tree)
        nodes = walk(tree)
        words = [getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes]
        self._is_random |= any("rand" in word.lower() or "rng" in word for word in words)
        for name in dict.fromkeys(node.id for node in nodes if type(node) is ast.Name):
            is_local = name in code.co_varnames or name in code.co_cellvars
            if name in function.__globals__ and not is_local and name not in self.context.steps:
                value = function.__globals__[name]
                if callable(value):
                    namespace[name] = self._copy(value)
                elif not isinstance(value, ModuleType):
                    self._state.append((namespace, name, value))
                elif self._is_script(value):
                    namespace[name] = self._copy_script(value, words)
        return twin

    def _is_script(self, value: Any) -> bool:
        return isinstance(value, ModuleType) and id(vars(value)) in self.context.students

    def _copy_script(self, original: ModuleType, names: list[str]) -> ModuleType:
        """A script or package of the student's own, with copies of its members of these names."""
        if original not in self._copies:
            self._copies[original] = ModuleType(original.__name__)
            vars(self._copies[original]).update(vars(original))
        for name in dict.fromkeys(names):
            if name in vars(original) and name not in self.context.steps:
                member, others = vars(original)[name], [other for other in names if other != name]
                is_script = self._is_script(member)
                twin = self._copy_script(member, others) if is_script else self._copy(member)
                setattr(self._copies[original], name, twin)
        return self._copies[original]


def _own(value: Any) -> Any:
    return value if isinstance(value, ModuleType) else copy.deepcopy(value)


def _definition(module: ast.Module, code: CodeType) -> ast.FunctionDef | None:
    line = code.co_firstlineno
    for statement in module.body:
        first = min(span(n)[0] for n in [statement, *getattr(statement, "decorator_list", ())])
        for node in walk(statement) if first <= line <= span(statement)[2] else ():
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                if line in (span(part)[0] for part in [node, *node.decorator_list[:1]]):
                    return _for_trials(changed(node, decorator_list=[]))
            elif isinstance(node, ast.Lambda) and (node.lineno, "<lambda>") == (line, code.co_name):
                place = ast.copy_location(ast.Pass(), node)
                function = fill("def function(): return _0", place, node.body)
                return _for_trials(changed(function, args=node.args))
    return None


def _for_trials(node: Any) -> Any:
    """The same code, with short loops, no type hints, and no way to catch our signal to stop."""
    node = mapped(node, _for_trials)
    match node:
        case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [ast.Constant(int(rounds))])):
            if rounds > ROUNDS and not any(name in names_in(line) for line in node.body):
                node.iter = fill(f"range({ROUNDS})", node.iter)
        case ast.ExceptHandler(type=None):
            node.type = fill("Exception", node)
        case ast.AnnAssign(target, _, ast.expr() as value):  # so that edits need know only one kind
            return fill("_0 = _1", node, target, value)
    return node


def _compile(tree: ast.FunctionDef, function: FunctionType) -> CodeType:
    """Compiles the function inside whatever it stood in: a class, or another function."""
    outer: Any = tree
    depth = 1
    *around, _ = function.__qualname__.split(".")
    if around and around[-1].isidentifier():
        outer, depth = changed(fill(f"class {around[-1]}: pass", tree), body=[outer]), depth + 1
    if shared := [name for name in function.__code__.co_freevars if name != "__class__"]:
        enclosing = fill(f"def enclosing({', '.join(shared)}): pass", tree)
        outer, depth = changed(enclosing, body=[outer]), depth + 1
    code = compile(ast.Module([outer], []), function.__code__.co_filename, "exec")
    for _level in range(depth):
        code = [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]
    return code
