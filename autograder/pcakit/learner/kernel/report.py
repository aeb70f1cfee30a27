"""What `check` returns in a notebook, and how it is shown."""

import sys
from dataclasses import dataclass, field
from html import escape
from typing import Any

from pcakit.model.results import ExerciseResult
from pcakit.render import terminal


def _ipython() -> Any:
    """The running IPython, if this is one."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


class WithoutTraceback(BaseException):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the checker."""
        return [str(self)]


@dataclass(repr=False)
class Report:
    """Jupyter shows this as HTML, and anything else as text."""

    exercises: dict[str, ExerciseResult]
    notes: list[str] = field(default_factory=list)  # on what else there is to do
    understood: bool = True  # whether every name that was asked for is an exercise
    shown_during: object = None  # the run of the cell in which `show` showed it

    @property
    def passed(self) -> bool:
        return self.understood and all(r.status == "passed" for r in self.exercises.values())

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        parts = [terminal.render_exercises(self.exercises), *map(terminal.wrap, self.notes)]
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        from pcakit.render import html

        notes = (f'<div class="pcakit-exercise mixed">{escape(note)}</div>' for note in self.notes)
        return html.render_exercises(self.exercises) + "".join(notes)

    def show(self) -> None:
        """Shows it at once, since a cell by itself shows only the value of its last line."""
        if not (self.exercises or self.notes):
            return
        if shell := _ipython():
            self._ipython_display_()
            self.shown_during = shell.displayhook.exec_result
        elif not hasattr(sys, "ps1"):  # Python's own prompt prints each value
            print(self)

    def _ipython_display_(self) -> None:
        """IPython calls this for a cell's last value, which has usually just been shown."""
        from IPython.display import display

        if (self.exercises or self.notes) and not self._was_just_shown():
            display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython calls this for a report inside a list or a tuple."""
        brief = "passed" if self.passed else "not passed"
        printer.text(brief if self._was_just_shown() else repr(self))

    def _was_just_shown(self) -> bool:
        shell = _ipython()
        return bool(shell and self.shown_during) and (
            self.shown_during is shell.displayhook.exec_result
        )
