"""Answers a lesson page's requests. browser/protocol.ts gives the form of each."""

import contextlib
import io
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pcakit import notebook
from pcakit.adapters.site.in_browser import absent
from pcakit.adapters.site.in_browser.running import Printer, cells_traceback, run_cell
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import ENGINE, load_course
from pcakit.model.errors import UsageError
from pcakit.render.html import render_exercises
from pcakit.sandboxes.in_process import InProcessSandbox

_PLACE = re.compile(r"cell (\d+), line (\d+)")


@dataclass(frozen=True)
class Cell:
    """One of the lesson's cells that can run here, as the learner now has it."""

    source: str
    exercise: str = ""  # the one that it answers


class Session:
    def __init__(self) -> None:
        self.course = load_course(ENGINE.parent.parent)
        self.graders: dict[str, SubmissionGrader] = {}
        absent.stand_in_for_absent(library.name for library in self.course.config.libraries)
        desk = self.course.root / "assignments"  # from here, data/ and ../data/ are the same
        desk.mkdir()
        (desk / "data").symlink_to(self.course.data)
        os.chdir(desk)

    def answer(self, message: str, show: Callable[[str], object]) -> str:
        request = json.loads(message)
        cells = [Cell(**cell) for cell in request.get("cells", ())]
        reply: object = None
        if request["kind"] == "prepare":
            self.grader(request["assignment"])
        elif request["kind"] == "check":
            reply = self.check(request["assignment"], cells, request["exercise"])
        else:
            reply = self.run(cells, request["lines"], request["exercise"], show)
        return json.dumps(reply)

    def grader(self, assignment: str) -> SubmissionGrader:
        if assignment not in self.graders:
            graders = AssignmentGraders(self.course, assignment, hidden=False)
            self.graders[assignment] = SubmissionGrader(graders, InProcessSandbox(self.course))
        return self.graders[assignment]

    def check(self, assignment: str, cells: list[Cell], exercise: str) -> dict[str, Any]:
        """Grades the cells as a notebook, just as `pcakit check` would."""
        work = {"cells": [{"cell_type": "code", "source": cell.source} for cell in cells]}
        absent.used.clear()
        files = {"answers.ipynb": json.dumps(work).encode()}
        submission = self.grader(assignment).grade("you", files, only=[exercise])
        if exercise not in submission.exercises:
            raise UsageError(submission.reason)
        result = submission.exercises[exercise]

        def owner(place: re.Match[str]) -> str:
            number = int(place[1])
            return cells[number - 1].exercise if 0 < number <= len(cells) else ""

        def reworded(place: re.Match[str]) -> str:  # the page does not number its cells
            elsewhere = "" if owner(place) == exercise else f" of {owner(place) or 'the lesson'}"
            return f"line {place[2]}{elsewhere}"

        places = filter(None, (_PLACE.search(finding.location) for finding in result.findings))
        return {
            "status": result.status,
            "mistakes": [finding.mistake for finding in result.findings if finding.mistake],
            "html": _PLACE.sub(reworded, render_exercises({exercise: result})),
            "lines": [int(place[2]) for place in places if owner(place) == exercise],
            "needs": [] if result.status == "passed" else sorted(absent.used),
        }

    def run(
        self, cells: list[Cell], lines: str, exercise: str, show: Callable[[str], object]
    ) -> str:
        """Runs `lines` after the cells, afresh, and returns the traceback if there is one.

        Of the cells, only `exercise`'s may print or complain.
        """
        namespace: dict[str, Any] = {"__name__": "__main__"}
        printer = Printer(show)
        try:
            for number, cell in enumerate(cells, 1):
                own = bool(exercise) and cell.exercise == exercise
                namespace["ready"] = lambda *exercises: False  # skips the cells that use answers
                with (
                    _printing_to(printer if own else io.StringIO()),
                    contextlib.nullcontext() if own else contextlib.suppress(Exception),
                ):
                    run_cell(cell.source, cell.exercise or f"lesson cell {number}", namespace)
            namespace["ready"] = notebook.ready
            with _printing_to(printer):
                if (value := run_cell(lines, "your lines", namespace)) is not None:
                    print(repr(value))
        except BaseException as error:  # `exit()` too must leave Python running
            return cells_traceback(error)
        return ""


def _printing_to(stream: Any) -> contextlib.ExitStack:
    stack = contextlib.ExitStack()
    stack.enter_context(contextlib.redirect_stdout(stream))
    stack.enter_context(contextlib.redirect_stderr(stream))
    return stack
