"""Grades the work that has changed since the last run, and keeps each result."""

import contextlib
import functools
import hashlib
import itertools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pcakit.classroom.answers import WrittenAnswers
from pcakit.classroom.handin import Handin
from pcakit.classroom.pool import Job, Task
from pcakit.classroom.store import Store, digest, graders_digest
from pcakit.model.results import SubmissionResult

Engine = Callable[[Job, Iterator[Task]], Iterator[SubmissionResult]]


@dataclass
class Graded:
    """The results themselves are in the store."""

    answers: WrittenAnswers
    versions: dict[str, str] = field(default_factory=dict)  # a digest of each student's files
    regraded: int = 0


def grade_what_changed(job: Job, handins: list[Handin], store: Store, engine: Engine) -> Graded:
    graders = graders_digest(job.course, job.assignment, job.secret, confined=job.confined)
    graded = Graded(WrittenAnswers(job.course, job.assignment, store))
    keys: dict[str, str] = {}
    # The very same files are run once, so that they cannot get two different marks.
    sharers: dict[str, list[str]] = {}

    @functools.cache
    def are_unchanged(files: tuple[tuple[str, str], ...]) -> bool:
        return not files or job.course.still_has(dict(files))

    def changed(advance: Callable[[], object]) -> Iterator[Task]:
        for handin in handins:
            student, files = handin.student, handin.read(job.course.config.limits)
            contents = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
            unread = handin.unread
            key = keys[student] = digest(graders, sorted(contents.items()))
            # A course site renames a file that is handed in again, so names are left out.
            graded.versions[student] = digest(sorted(contents.values()), sorted(unread.values()))
            graded.answers.read(student, key, files, unread)
            found = None if key in sharers else store.find(key, student)
            if found and are_unchanged(tuple(found.graders_read.items())):
                if found.student != student:
                    store.copy(key, found.student, student)
                    graded.regraded += 1
                advance()
                continue
            graded.regraded += 1
            sharers.setdefault(key, []).append(student)
            if len(sharers[key]) == 1:
                yield Task(student, files)
            else:
                advance()

    with _progress_bar(len(handins)) as advance:
        tasks = changed(advance)
        if first := next(tasks, None):  # with nothing to grade, no grader is even loaded
            with contextlib.closing(engine(job, itertools.chain([first], tasks))) as results:  # type: ignore[type-var]
                for result in results:
                    store.put(keys[result.student], result)
                    advance()
    for key, (runner, *others) in sharers.items():
        for student in others:
            store.copy(key, runner, student)
    return graded


@contextlib.contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, as we are about to fork
    with tqdm(total=total, desc="Grading", unit=" submissions", leave=False, miniters=1) as bar:
        yield bar.update
