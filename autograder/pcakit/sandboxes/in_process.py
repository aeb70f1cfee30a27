"""Runs answers in the grader's own process: a learner's in a notebook or a browser, or ours."""

from collections.abc import Sequence

from pcakit.execution.executor import CallExecutor
from pcakit.execution.programs import SourceExecutor, import_libraries
from pcakit.execution.protocol import RunStep, StepResult
from pcakit.model.course import Course


class InProcessChannel:
    spent = 0.0

    def __init__(self, executor: CallExecutor) -> None:
        self.executor = executor

    def ask(self, request: bytes, seconds: float, patience: float, run_step: RunStep) -> bytes:
        return self.executor.handle(request)

    def audit(self) -> None:
        """Nothing here has a quota."""

    def close(self) -> None:
        self.executor.close()


class InProcessSandbox:
    """It needs no process, thread or timer. It protects nothing, so no marks may come from it."""

    confinement = "none"

    def __init__(self, course: Course) -> None:
        self.limits = course.config.limits

    def connect(self, usual: Sequence[str], extra: Sequence[str]) -> InProcessChannel:
        import_libraries(extra)
        return InProcessChannel(SourceExecutor(self.limits, no_solution, shared_process=True))

    def close(self) -> None:
        """Each channel cleans up after itself."""


def no_solution(question: object) -> StepResult:
    return StepResult(None, "there is no solution here to stand in for this step")
