"""Grades on every core of this machine."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pcakit.grading.preloading import usual_modules
from pcakit.model.course import Course
from pcakit.model.results import SubmissionResult
from pcakit.model.secret import hidden_seed
from pcakit.sandboxes.launching import ForkingSandbox, Sandbox, open_sandbox, uses_fork_server

if TYPE_CHECKING:
    from pcakit.grading.graders import AssignmentGraders
    from pcakit.grading.submission import SubmissionGrader

_MOST_ON_WINDOWS = 61  # its process pools take no more
_WATCH_SECONDS = 2


@dataclass(frozen=True)
class Job:
    course: Course
    assignment: str
    secret: str
    confined: bool
    private: tuple[Path, ...] = ()

    def open_sandbox(self) -> Sandbox:
        return open_sandbox(
            self.course, confined=self.confined, private=self.private, assignment=self.assignment
        )

    def load_graders(self) -> "AssignmentGraders":
        from pcakit.grading.graders import AssignmentGraders

        return AssignmentGraders(self.course, self.assignment, hidden=True)

    def grader(self, graders: "AssignmentGraders", sandbox: Sandbox) -> "SubmissionGrader":
        from pcakit.grading.submission import SubmissionGrader

        return SubmissionGrader(
            graders, sandbox, seed=hidden_seed(self.secret, self.assignment), figures=True
        )


class Task(NamedTuple):
    student: str
    files: dict[str, bytes]


Submit = Callable[[Task], Future[SubmissionResult]]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def as_finished(
    submit: Submit,
    tasks: Iterator[Task],
    pending: dict[Future[SubmissionResult], Task],
    window: int,
    watch: Callable[[], None] = lambda: None,
) -> Iterator[Future[SubmissionResult]]:
    """Keeps `window` tasks under way, so that a class is never all in memory.

    `watch` is called now and then while nothing finishes, and may raise to end the wait.
    """
    while True:
        while len(pending) < window and (task := next(tasks, None)):
            pending[submit(task)] = task
        if not pending:
            return
        finished = wait(pending, _WATCH_SECONDS, FIRST_COMPLETED).done
        if not finished:
            watch()
        for future in finished:
            yield future
            del pending[future]


def grade_locally(job: Job, tasks: Iterator[Task], workers: int) -> Iterator[SubmissionResult]:
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    pending: dict[Future[SubmissionResult], Task] = {}
    while True:
        try:
            with _pool(job, workers) as submit:
                for future in as_finished(submit, tasks, pending, 2 * workers + 1):
                    yield future.result()
            return
        except BrokenProcessPool:
            # One of these took a grading process down. Alone, each can only fail itself.
            for task in pending.values():
                yield _grade_alone(job, task)
            pending.clear()


def _grade_alone(job: Job, task: Task) -> SubmissionResult:
    try:
        with _pool(job, 1) as submit:
            return submit(task).result()
    except BrokenProcessPool:
        return SubmissionResult(task.student, "grader_error", reason="its grading process died")


@contextlib.contextmanager
def _pool(job: Job, workers: int) -> Iterator[Submit]:
    with contextlib.ExitStack() as cleanup:
        forks = uses_fork_server(confined=job.confined)
        context = multiprocessing.get_context("fork" if forks else "spawn")
        # The fork servers warm up while the graders load, which then happens once for all.
        sandboxes: list[ForkingSandbox] = []
        if forks:
            first = cleanup.enter_context(contextlib.closing(job.open_sandbox()))
            assert isinstance(first, ForkingSandbox)
            modules = usual_modules(job.course, job.assignment, confined=job.confined)
            sandboxes = first.split(workers, modules)
            for other in sandboxes[1:]:
                cleanup.callback(other.close)
        gc.disable()  # imports make many objects and little garbage
        try:
            graders = job.load_graders()
            gc.freeze()  # or each process's first collection would copy the shared memory
        finally:
            gc.enable()
        inherited = (graders, sandboxes, context.Value("i", 0)) if forks else ()
        executor = ProcessPoolExecutor(workers, context, partial(_start, job, *inherited))
        cleanup.callback(executor.shutdown, cancel_futures=True)

        def submit(task: Task) -> Future[SubmissionResult]:
            try:
                return executor.submit(_grade, task)
            except BrokenProcessPool as error:  # the task must still count as under way
                failed: Future[SubmissionResult] = Future()
                failed.set_exception(error)
                return failed

        try:
            yield submit
        except BaseException:
            for process in multiprocessing.active_children():
                process.kill()
            raise


_grader: "SubmissionGrader"


def _start(
    job: Job, graders: "AssignmentGraders | None" = None, sandboxes: Any = None, count: Any = None
) -> None:
    global _grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides when to stop
    if graders is None:
        _grader = job.grader(job.load_graders(), job.open_sandbox())
        return
    from pcakit.sandboxes.lifetime import die_with_parent

    die_with_parent()
    with count.get_lock():
        _grader = job.grader(graders, sandboxes[count.value])
        if len(sandboxes) == len(cores := sorted(os.sched_getaffinity(0))):
            os.sched_setaffinity(0, {cores[count.value]})  # its server follows
        count.value += 1


def _grade(task: Task) -> SubmissionResult:
    return _grader.grade(task.student, task.files)
