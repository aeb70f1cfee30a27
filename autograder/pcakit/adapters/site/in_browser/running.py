"""Runs cells as a notebook does. The build uses this too, for a lesson's outputs."""

import ast
import io
import linecache
import traceback
from collections.abc import Callable
from typing import Any

MOST_PRINTED = 20_000  # characters from one run


def run_cell(source: str, label: str, namespace: dict[str, Any]) -> Any:
    """Returns the value of the last line, if that is an expression."""
    filename = f"<{label}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    tree = ast.parse(source, filename)
    last = tree.body[-1] if tree.body and not source.rstrip().endswith(";") else None
    if not isinstance(last, ast.Expr):
        exec(compile(tree, filename, "exec"), namespace)
        return None
    exec(compile(ast.Module(tree.body[:-1], []), filename, "exec"), namespace)
    return eval(compile(ast.Expression(last.value), filename, "eval"), namespace)


def cells_traceback(error: BaseException) -> str:
    """Python's report of an error, with only the lines that are in cells."""
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename.startswith("<")]
    report.stack = traceback.StackSummary.from_list(own)
    return "".join(report.format(chain=False))


class Printer(io.TextIOBase):
    """Passes text on as it is printed, so that it is seen even if the run must be stopped."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self.show, self.room = show, MOST_PRINTED

    def write(self, text: str) -> int:
        if self.room > 0:
            cut = "\n… (the rest is not shown)\n" if len(text) >= self.room else ""
            self.show(text[: self.room] + cut)
            self.room -= len(text)
        return len(text)
