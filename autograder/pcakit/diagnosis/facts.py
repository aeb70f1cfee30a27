"""What an answer's code refers to. It confirms a diagnosis that behaviour suggests."""

import dis
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pcakit.execution.executor import CallExecutor, functions_of


def _nested(code: CodeType) -> Iterator[CodeType]:
    """`code`, and that of every function, class and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def instructions_of(function: FunctionType) -> list[dis.Instruction]:
    return [step for code in _nested(function.__code__) for step in dis.get_instructions(code)]


def reachable(
    answer: Any, exercises: Collection[str] = ()
) -> tuple[list[FunctionType], dict[str, Any]]:
    """An answer's functions with the helpers that they call, and the globals that they read."""
    functions, read = functions_of(answer), {}
    for function in functions:
        loaded = {i.argval for i in instructions_of(function) if i.opname == "LOAD_GLOBAL"}
        for name in sorted(loaded & function.__globals__.keys()):
            read[name] = value = function.__globals__[name]
            is_helper = (
                isinstance(value, FunctionType) and value.__globals__ is function.__globals__
            )
            if is_helper and name not in exercises and value not in functions:
                functions.append(value)
    return functions, read


def facts_about(context: CallExecutor) -> dict[str, Any]:
    answer = context.answer
    functions, read = reachable(answer)
    instructions = [step for function in functions for step in instructions_of(function)]
    literals = [i.argval for i in instructions if i.opname in ("LOAD_CONST", "LOAD_SMALL_INT")]
    literals += [item for value in literals if type(value) is tuple for item in value]
    literals += [value for function in functions for value in function.__defaults__ or ()]
    constants = {
        n: v for n, v in read.items() if type(v) is float or (n.isupper() and type(v) is int)
    }
    is_function = functions and not isinstance(answer, type)
    return {
        "numbers": [n for n in [*literals, *constants.values()] if type(n) in (int, float)],
        "variables": sorted(
            name
            for name, value in read.items()
            if name not in constants and not callable(value) and not isinstance(value, ModuleType)
        ),
        "unused": _unused_parameters(functions[0]) if is_function else [],
    }


def _unused_parameters(function: FunctionType) -> list[str]:
    code = function.__code__
    used = set(code.co_cellvars)
    for instruction in dis.get_instructions(code):
        if "LOAD_FAST" in instruction.opname:
            names = instruction.argval
            used.update(names if isinstance(names, tuple) else [names])
    return [name for name in code.co_varnames[: code.co_argcount] if name not in used]
