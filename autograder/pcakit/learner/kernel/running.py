"""Runs a notebook's answers, and remembers those that had to be stopped."""

import ast
import inspect
import operator
import os
import textwrap
import time
import tokenize
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import FrameType
from typing import Any

from pcakit.diagnosis.facts import reachable
from pcakit.execution.executor import LiveExecutor, functions_of
from pcakit.execution.guard import CallGuard
from pcakit.execution.programs import seed_random_numbers
from pcakit.execution.protocol import Load
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.live import LiveWork, live_grader
from pcakit.learner.kernel.report import WithoutTraceback
from pcakit.learner.kernel.scripts import own_scripts
from pcakit.learner.kernel.state import left_as_found, working_copies
from pcakit.model.results import ExerciseResult, verdict
from pcakit.model.settings import Limits
from pcakit.reading.programs import NOT_STARTED
from pcakit.reading.statements import is_stub

# Time in these modules is not the answer's: an import, or a debugger with the learner at it.
_OFF_THE_CLOCK = ("importlib._bootstrap", "_frozen_importlib", "bdb", "pydevd", "_pydevd")
_SEEMS_ENDLESS = 0.25  # seconds in one call; the public examples take a few thousandths
_LOOP_ADVICE = "If it never finishes, look for a loop whose condition can never become false."
_NOT_RUN_AGAIN = "It has not changed, so it was not run again. Run its cell to have it tried anew."


class _Guard(CallGuard):
    measures_memory = True

    def __init__(self, limits: Limits, students: set[int]) -> None:
        super().__init__(limits, students)
        if self.timer:
            self.clock = time.thread_time  # a kernel's other threads compute too

    def on_tick(self, frame: FrameType | None) -> None:
        modules = (str(each.f_globals.get("__name__")) for each in self.frames_of_call(frame))
        if not self.stopping and any(module.startswith(_OFF_THE_CLOCK) for module in modules):
            self.start_counting()
        else:
            super().on_tick(frame)


class _Executor(LiveExecutor):
    """Each answer starts from the same random numbers, and from copies of what it reads."""

    def __init__(self, limits: Limits, namespace: dict[str, Any], work: "_Work") -> None:
        super().__init__(limits, namespace)
        self.students.update(id(vars(script)) for script in work.scripts.values())
        self.own, self.guard = work.namespace, _Guard(limits, self.students)
        self.interrupted_at: tuple[str, int] | None = None  # only in a call that seemed endless

    def find(self, load: Load) -> Any:
        self.namespace.update(self.own)
        read = reachable(self.own[load.name])[1]
        self.namespace |= working_copies({n: v for n, v in read.items() if self.own.get(n) is v})
        seed_random_numbers()
        return super().find(load)

    def is_interrupt(self, error: BaseException) -> bool:
        if not super().is_interrupt(error):
            return False
        if self.guard.clock() - self.guard.started > _SEEMS_ENDLESS:
            place = self._describe(error)
            self.interrupted_at = place["filename"], place["line"]
        return True


@dataclass(frozen=True)
class _Stopped:
    made_of: list[Any]
    result: ExerciseResult


class _Work(LiveWork):
    def __init__(
        self, namespace: dict[str, Any], exercises: Collection[str], stopped: dict[str, _Stopped]
    ) -> None:
        super().__init__(namespace, exercises)
        self.stopped, self.scripts = stopped, own_scripts()

    def locate(self, filename: str, line: int) -> tuple[str, str]:
        place, text = super().locate(filename, line)
        if text and filename in self.scripts:
            place = f"{Path(os.path.relpath(filename)).as_posix()}, line {line}"
        return place, text

    def made_of(self, name: str) -> list[Any]:
        """An answer, with all that it calls and reads. Running a cell again makes new objects."""
        answer = self.namespace.get(name)
        functions, read = reachable(answer)
        return [answer, *(function.__code__ for function in functions), *read.values()]

    def verdict(self, name: str) -> ExerciseResult | None:
        if earlier := self.stopped.get(name):
            now = self.made_of(name)
            if len(now) == len(earlier.made_of) and all(map(operator.is_, now, earlier.made_of)):
                first, *others = earlier.result.findings
                first = replace(first, advice=f"{first.advice} {_NOT_RUN_AGAIN}")
                return replace(earlier.result, findings=[first, *others], checks=[])
            del self.stopped[name]
        return NOT_STARTED if _is_stub(self.namespace.get(name)) else super().verdict(name)


def _is_stub(answer: Any) -> bool:
    """A class in a notebook has no source of its own, so it is judged by its methods."""
    try:
        sources = [textwrap.dedent(inspect.getsource(each)) for each in functions_of(answer)]
        nodes = [ast.parse(source).body[0] for source in sources]
    except (OSError, SyntaxError, tokenize.TokenError):  # such as a script that is being edited
        return False
    if isinstance(answer, type):
        return is_stub(ast.ClassDef("", [], [], nodes, []))
    return bool(nodes) and is_stub(nodes[0])


class Interrupted(WithoutTraceback, KeyboardInterrupt):
    """The learner pressed Stop. As an error, it keeps Run All from going on to the next cell."""

    def __init__(self, results: dict[str, ExerciseResult]) -> None:
        super().__init__("You stopped the check.")
        self.results = results


@dataclass
class KernelChecker:
    """Checks one assignment, for as long as the kernel lives."""

    graders: AssignmentGraders
    stopped: dict[str, _Stopped] = field(default_factory=dict)

    def check(
        self, names: Iterable[str], namespace: dict[str, Any], *, explained: bool
    ) -> dict[str, ExerciseResult]:
        """Without `explained` it skips the pictures, and the search for the faulty line."""
        work = _Work(dict(namespace), self.graders.settings.exercises, self.stopped)
        executors: list[_Executor] = []

        def new_executor(limits: Limits, namespace: dict[str, Any]) -> _Executor:
            executors.append(_Executor(limits, namespace, work))
            return executors[-1]

        grader = live_grader(self.graders, namespace, work=work, executor=new_executor)
        try:
            with left_as_found(namespace):
                return grader.grade(names) if explained else {n: grader.result(n) for n in names}
        except KeyboardInterrupt:
            place = executors[-1].interrupted_at if executors else None
            if place and grader.running not in grader.results:
                grader.results[grader.running] = verdict(
                    "timeout", "You interrupted it.", _LOOP_ADVICE, work.locate(*place)
                )
            raise Interrupted(grader.results) from None
        finally:
            for name, result in grader.results.items():
                if result.status in ("timeout", "crashed"):
                    self.stopped.setdefault(name, _Stopped(work.made_of(name), result))
