"""What an update needs to know about a piece of Python code, which may be unfinished."""

import ast
import re
from collections.abc import Collection, Iterator

from pcakit.reading.lesson import fingerprint
from pcakit.reading.statements import Statement, statements_of

Definition = ast.FunctionDef | ast.ClassDef


def _readable(source: str) -> list[Statement]:
    """What Python cannot read is left out, so an update leaves it as it is."""
    return [statement for statement in statements_of(source) if isinstance(statement, Statement)]


def defined_names(source: str) -> list[str]:
    return re.findall(r"(?m)^(?:def|class) +(\w+)", source)


def bound_names(source: str) -> set[str]:
    """The names that this code gives to the code after it."""
    return set(defined_names(source)).union(*(each.names.binds for each in _readable(source)))


def needed_names(source: str) -> set[str]:
    """The names that this code takes from other code."""
    return {name for each in _readable(source) for name in each.names.reads} - bound_names(source)


def _definitions(source: str) -> dict[str, Definition]:
    """Functions, classes and methods, by their full names."""
    nodes = (statement.node for statement in _readable(source))
    found = {node.name: node for node in nodes if isinstance(node, Definition)}
    return found | {
        f"{name}.{method.name}": method
        for name, node in found.items()
        for method in node.body
        if isinstance(node, ast.ClassDef) and isinstance(method, Definition)
    }


def _heading(name: str, node: Definition) -> str:
    parts = ast.walk(node.args) if isinstance(node, ast.FunctionDef) else ()
    parameters = [part.arg for part in parts if isinstance(part, ast.arg)]
    return f"{name}({', '.join(parameters)})"


def contracts(source: str) -> Iterator[str]:
    """The docstring and the heading of each definition: the parts that a student did not write."""
    for name, node in _definitions(source).items():
        yield from (ast.get_docstring(node) or name, _heading(name, node))


def with_docstrings(answer: str, stub: str, ours: Collection[str]) -> str:
    """`answer`, with the stub's docstrings in place of those of an earlier release."""
    wanted = _definitions(stub)
    lines, stub_lines = answer.split("\n"), stub.split("\n")
    for name, node in sorted(_definitions(answer).items(), key=lambda item: -item[1].lineno):
        had, corrected = ast.get_docstring(node), name in wanted and ast.get_docstring(wanted[name])
        if not (had and corrected) or had == corrected or fingerprint(had) not in ours:
            continue
        old, new = node.body[0], wanted[name].body[0]
        place = slice(old.lineno - 1, old.end_lineno)
        if "\n".join(lines[place]).strip() != ast.get_source_segment(answer, old):
            continue  # the student's own text shares its lines
        indent = lines[old.lineno - 1][: old.col_offset]
        lines[place] = [
            line and indent + line.removeprefix(" " * new.col_offset)
            for line in stub_lines[new.lineno - 1 : new.end_lineno]
        ]
    return "\n".join(lines)


def changed_headings(answer: str, stub: str, ours: Collection[str]) -> list[str]:
    """The stub's headings, where the answer still has those of an earlier release."""
    had = {name: _heading(name, node) for name, node in _definitions(answer).items()}
    return [
        heading
        for name, node in _definitions(stub).items()
        if had.get(name, heading := _heading(name, node)) != heading
        and fingerprint(had[name]) in ours
    ]


def missing_methods(answer: str, stub: str) -> list[str]:
    """The headings of the stub's methods that the answer's class lacks."""
    had = _definitions(answer)
    return [
        _heading(name, node)
        for name, node in _definitions(stub).items()
        if name not in had and name.partition(".")[0] in had
    ]
