"""Builds answers from a student's source text, each in a namespace of its own."""

import __future__

import ast
import contextlib
import importlib
import linecache
import random
import sys
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from pcakit.compare import as_array
from pcakit.execution.compiled import reveal
from pcakit.execution.executor import CallExecutor
from pcakit.execution.guard import TimeUp
from pcakit.execution.protocol import Load, Reply, RunStep
from pcakit.model.settings import Limits
from pcakit.reading.exports import TopLevel, top_level
from pcakit.reading.programs import Instruction, Program

Namespace = dict[str, Any]
# Annotations stay unevaluated: a type hint must not need its library to be installed.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


def import_libraries(modules: Iterable[str]) -> None:
    for module in modules:
        with contextlib.suppress(Exception):  # the answer that needs it will say so
            importlib.import_module(module)


class SourceExecutor(CallExecutor):
    """It is also the importer of the student's other scripts."""

    def __init__(self, limits: Limits, run_step: RunStep, *, shared_process: bool) -> None:
        super().__init__(limits, shared_process=shared_process)
        self.run_step = run_step
        self.statements: dict[str, list[TopLevel]] = {}  # by filename
        self.built: dict[Program, Namespace] = {}  # the answers that each program gave
        self.built_with: object = None
        self.namespaces: list[Namespace] = []  # kept alive, so that their ids stay their own
        self.own_modules: list[str] = []
        self.setup_errors: dict[str, BaseException] = {}  # by the names on the failed line
        # A lesson's first cell imports this. Its `check` must not run inside a check.
        self.notebook = sys.modules.get("pcakit.notebook")
        sys.modules["pcakit.notebook"] = SimpleNamespace(as_array=as_array)  # type: ignore[assignment]
        sys.meta_path.append(self)  # last, so that a stray `numpy.py` hides no library

    def close(self) -> None:
        self._forget()
        sys.meta_path.remove(self)
        del sys.modules["pcakit.notebook"]
        sys.modules.update({"pcakit.notebook": self.notebook} if self.notebook else {})

    def find(self, load: Load) -> Any:
        import_libraries(load.packages)
        reveal(load.watched)
        if load.substitutes != self.built_with:
            self._forget()
            self.built_with = load.substitutes
        seed_random_numbers()
        for name, program in load.programs.items():
            if load.substitutes.get(name) != "solution":
                self._answers(program)
        seed_random_numbers()
        return self._answer(load.name)

    def explain(self, error: BaseException) -> BaseException:
        # A name is missing because the line that should have set it failed.
        if isinstance(error, NameError):
            return self.setup_errors.get(error.name or "", error)
        return error

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        is_package = any(module.startswith(f"{name}.") for module in self.load.modules)
        if is_package or name in self.load.modules:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        self.own_modules.append(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        self._run(self.load.modules.get(module.__name__, Program()), vars(module), {})

    def _forget(self) -> None:
        self.built.clear()
        while self.own_modules:
            sys.modules.pop(self.own_modules.pop(), None)

    def _answer(self, name: str) -> Any:
        answers = self._answers(self.load.programs.get(name, Program()))
        if name not in answers:
            raise NameError(f"name {name!r} is not defined", name=name)
        return answers[name]

    def _answers(self, program: Program) -> Namespace:
        if program not in self.built:
            self.built[program] = {}  # in case building it calls for itself
            own = {name for instruction in program.instructions for name in instruction.exercises}
            others = {*self.load.programs, *self.load.substitutes} - own
            links = {name: self._link(name) for name in others}
            self.built[program] = self._run(program, {"__name__": "__main__"}, links)
        return self.built[program]

    def _run(self, program: Program, namespace: Namespace, fixed: Namespace) -> Namespace:
        """Returns the answers that it defines. No statement can change the `fixed` names."""
        self.namespaces.append(namespace)
        self.students.add(id(namespace))
        namespace |= {"display": print, "__file__": str(Path("answers.py").absolute())} | fixed
        last = {name: step for step in program.instructions for name in step.exercises}
        answers: Namespace = {}
        pending = list(program.instructions)
        # A notebook may have been run out of order, so a line that lacks a name gets a second turn.
        for _ in range(2):
            instructions, pending = pending, []
            for step in instructions:
                if isinstance(self._execute(step, namespace, program.whole_file), NameError):
                    pending.append(step)
                for name in filter(namespace.__contains__, step.exercises):
                    # `model = Model()` in a demo is no new answer for a function called `model`.
                    if callable(namespace[name]) or name not in answers:
                        answers[name] = namespace[name]
                    if step is last[name] and name in self.load.substitutes:
                        fixed[name] = self._substitute(name, answers[name])
                namespace |= fixed
        namespace |= answers | fixed
        return answers

    def _execute(self, step: Instruction, namespace: Namespace, whole_file: bool) -> object:
        """Runs a statement. An error is only noted, as the answer may not need what it sets."""
        if step.filename not in self.statements:
            source = self.load.sources[step.filename]
            self.statements[step.filename] = top_level(source)
            linecache.cache[step.filename] = 0, None, source.splitlines(True), step.filename
        node: Any = self.statements[step.filename][step.statement].node
        names: Iterable[str] = [getattr(node, "name", "")]
        try:
            code = compile(ast.Module([node], []), step.filename, "exec", _LAZY_ANNOTATIONS, True)
            names = code.co_names
            if whole_file:  # so that one endless demo leaves time for the rest
                self.guard.set_timer(self.limits.cpu_seconds * self.load.patience)
            exec(code, namespace)
        except BaseException as error:
            if (isinstance(error, TimeUp) and not whole_file) or self.is_interrupt(error):
                raise
            self.setup_errors = dict.fromkeys(names, error) | self.setup_errors
            return error
        return None

    def _link(self, name: str) -> Callable[..., Any]:
        """Calls another exercise, which has a namespace of its own."""

        def call(*args: Any, **kwargs: Any) -> Any:
            return self._answer(name)(*args, **kwargs)

        call.__name__ = call.__qualname__ = name
        return self._substitute(name, call) if name in self.load.substitutes else call

    def _substitute(self, name: str, step: Callable[..., Any]) -> Callable[..., Any]:
        if self.load.substitutes[name] == "arrays":
            return self.as_arrays(name, step)

        def ask_the_grader(*args: Any, **kwargs: Any) -> Any:
            question: Reply = {"step": name, "args": args, "kwargs": kwargs}
            result = self.run_step(question)
            if result.error:
                raise ValueError(result.error)
            return result.value

        ask_the_grader.__name__ = ask_the_grader.__qualname__ = name
        return ask_the_grader


def seed_random_numbers() -> None:
    """An answer that starts from random numbers gets the same ones on every run."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
