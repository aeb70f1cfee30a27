"""Runs a solved lesson, in a process of its own, for what the browser cannot work out."""

import ast
import base64
import contextlib
import io
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pcakit.adapters.site.in_browser.running import Printer, run_cell
from pcakit.model.course import ENGINE
from pcakit.model.errors import UsageError

PIXELS_PER_INCH = 160  # a page shows a plot at 100, so it stays sharp on a dense screen
_LONGEST_RUN = 600  # seconds
_LONGEST_VALUE = 20_000  # characters


@dataclass(frozen=True)
class Output:
    kind: Literal["text", "html", "png"]
    content: str  # a PNG is in base64
    about: str = ""  # a plot in words, for a screen reader


@dataclass(frozen=True)
class CellRun:
    outputs: list[Output]
    values: str = ""  # code that sets the small, plain variables that the cell set


def run_solved(lesson: Path, sources: dict[int, str], folder: Path) -> dict[int, CellRun]:
    """Runs the numbered cells, in `folder`."""
    report = folder / f"{lesson.stem}.outputs.json"
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, report],
            input=json.dumps(sources),
            cwd=folder,
            env=os.environ | {"MPLBACKEND": "agg", "PYTHONPATH": _search_path()},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_LONGEST_RUN,
        )
    except subprocess.TimeoutExpired:
        raise UsageError(f"{lesson} was still running after {_LONGEST_RUN} seconds") from None
    if done.returncode or not report.exists():
        reason = done.stderr.strip().rpartition("\n")[2] or "it ended Python"
        raise UsageError(f"{lesson} does not run: {reason}")
    return {
        int(number): CellRun([Output(**each) for each in run["outputs"]], run["values"])
        for number, run in json.loads(report.read_bytes()).items()
    }


def _search_path() -> str:
    return os.pathsep.join(filter(None, [str(ENGINE.parent), os.environ.get("PYTHONPATH")]))


class _Display:
    """Collects what one cell shows, in order."""

    def __init__(self) -> None:
        self.outputs: list[Output] = []

    def text(self, text: str) -> None:
        if self.outputs and self.outputs[-1].kind == "text":
            text = self.outputs.pop().content + text
        self.outputs.append(Output("text", text))

    def value(self, value: Any) -> None:
        if html := getattr(value, "_repr_html_", lambda: None)():
            self.outputs.append(Output("html", html))
        elif value is not None:
            self.text(f"{value!r}\n")

    def plots(self) -> None:
        pyplot = sys.modules.get("matplotlib.pyplot")
        while pyplot and (numbers := pyplot.get_fignums()):
            figure, png = pyplot.figure(numbers[0]), io.BytesIO()
            figure.savefig(png, format="png", dpi=PIXELS_PER_INCH, bbox_inches="tight")
            pyplot.close(figure)
            labels = [(ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) for ax in figure.axes]
            words = dict.fromkeys(label for each in labels for label in each if label)
            about = "; ".join(["A plot made by the code above", *words])
            self.outputs.append(Output("png", base64.b64encode(png.getvalue()).decode(), about))


def _assignments(values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        is_array = type(value) is np.ndarray and value.size < _LONGEST_VALUE
        text = repr(value.tolist() if is_array else value)
        with contextlib.suppress(ValueError, SyntaxError):  # it is not plain data
            if len(text) < _LONGEST_VALUE and not name.startswith("_"):
                ast.literal_eval(text)
                yield (
                    f"import numpy\n{name} = numpy.array({text})"
                    if is_array
                    else f"{name} = {text}"
                )


def _run_lesson(sources: dict[str, str]) -> dict[str, dict[str, Any]]:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    # These are the solutions, so nothing needs checking, and no hint may be used up.
    quiet = {"ready": lambda *_: True, "check": lambda *_: None, "hint": lambda *_: None}
    shown = {}
    for number, source in sources.items():
        display = _Display()
        namespace |= quiet | {"display": display.value}
        before = dict(namespace)
        try:
            # Warnings quote source lines, which may be a solution's, so stderr is never shown.
            with contextlib.redirect_stdout(Printer(display.text)):
                display.value(run_cell(source, f"cell {number}", namespace))
            display.plots()
        except Exception as error:
            start = source.partition("\n")[0]
            sys.exit(f"the cell that starts `{start}` raised {error!r}")
        new = {name: value for name, value in namespace.items() if value is not before.get(name)}
        shown[number] = asdict(CellRun(display.outputs, "\n".join(_assignments(new))))
    return shown


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(_run_lesson(json.load(sys.stdin))))
