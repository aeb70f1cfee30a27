"""Grades on a Dask cluster. The course travels with the job, so no file system is shared."""

import contextlib
import subprocess
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pcakit.authoring.copying import write_new
from pcakit.classroom.pool import Job, Task, as_finished
from pcakit.classroom.store import engine_digest
from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import course_files
from pcakit.model.results import SubmissionResult
from pcakit.model.settings import Config
from pcakit.sandboxes.confinement import unavailable

if TYPE_CHECKING:
    from distributed import Client

    from pcakit.grading.submission import SubmissionGrader

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60
_NEXT_WORKER_SECONDS = 20  # time enough for Dask to restart one
_KEPT = "What was graded is kept: run the same command again, with or without --scheduler"
# Waits until its input closes, which happens however the worker ends, then removes a folder.
_SWEEPER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@dataclass(frozen=True)
class Parcel:
    """All that a worker needs, but for pcakit itself."""

    id: str
    files: dict[Path, bytes] = field(repr=False)
    config: Config
    assignment: str
    secret: str = field(repr=False)
    confined: bool
    engine: str


def grade_on_cluster(job: Job, tasks: Iterator[Task], address: str) -> Iterator[SubmissionResult]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError('--scheduler needs Dask: install the extra "cluster"') from None
    files = {path: (job.course.root / path).read_bytes() for path in course_files(job.course.root)}
    parcel = Parcel(
        uuid.uuid4().hex,
        files,
        job.course.config,
        job.assignment,
        job.secret,
        job.confined,
        engine_digest(),
    )
    with contextlib.ExitStack() as cleanup:
        try:
            client = cleanup.enter_context(
                Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except (OSError, ValueError):
            raise UsageError(f"found no Dask scheduler with workers at {address}") from None
        cleanup.callback(_release_everywhere, client)
        # A task, unlike scattered data, is made again if the worker that holds it is lost.
        shared = client.submit(_same, parcel, pure=False)
        executor = client.get_executor(pure=False)
        pending: dict[Future[SubmissionResult], Task] = {}
        for future in as_finished(
            lambda task: executor.submit(_grade, shared, *task),
            tasks,
            pending,
            window=8 * len(client.nthreads()) + 8,
            watch=lambda: _require_a_worker(client, address),
        ):
            try:
                yield future.result()
            except KilledWorker:
                yield SubmissionResult(
                    pending[future].student, "grader_error", reason="its workers kept dying"
                )
            except CancelledError:
                raise UsageError(f"the Dask scheduler at {address} has gone. {_KEPT}") from None


def _require_a_worker(client: "Client", address: str) -> None:
    try:
        if not client.nthreads():
            print(f"No Dask worker is left; waiting {_NEXT_WORKER_SECONDS} s.", file=sys.stderr)
            client.wait_for_workers(1, timeout=_NEXT_WORKER_SECONDS)
    except OSError:
        raise UsageError(f"no Dask worker is left at {address}. {_KEPT}") from None


def _release_everywhere(client: "Client") -> None:
    with contextlib.suppress(OSError, RuntimeError):  # the scheduler may have gone
        client.run(_release, on_error="ignore")


def _same(parcel: Parcel) -> Parcel:
    return parcel


# What follows runs on the workers. A process grades one submission at a time.
_turn = threading.RLock()
_graders: dict[str, "SubmissionGrader"] = {}
_cleanup = contextlib.ExitStack()


def _grade(parcel: Parcel, student: str, files: dict[str, bytes]) -> SubmissionResult:
    with _turn:
        if parcel.id not in _graders:
            _release()
            _graders[parcel.id] = _unpack(parcel)
        return _graders[parcel.id].grade(student, files)


def _unpack(parcel: Parcel) -> "SubmissionGrader":
    from distributed import get_worker

    if parcel.engine != engine_digest():
        raise UsageError(
            "a Dask worker has other versions of Python, pcakit or its libraries than this machine"
        )
    if parcel.confined and (reason := unavailable()):
        raise UsageError(f"a Dask worker cannot confine student code: {reason}")
    root = Path(tempfile.mkdtemp(dir=get_worker().local_directory)).resolve()
    # The folder holds the solutions, and a worker that is killed cannot remove it itself.
    sweeper = [sys.executable, "-I", "-S", "-c", _SWEEPER, str(root)]
    _cleanup.enter_context(subprocess.Popen(sweeper, stdin=subprocess.PIPE, start_new_session=True))
    write_new(root, parcel.files)
    job = Job(Course(root, parcel.config), parcel.assignment, parcel.secret, parcel.confined)
    sandbox = _cleanup.enter_context(contextlib.closing(job.open_sandbox()))
    return job.grader(job.load_graders(), sandbox)


def _release() -> None:
    with _turn:
        _graders.clear()
        _cleanup.close()
