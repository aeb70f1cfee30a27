"""The course secret, from which the course's hidden data is drawn.

Another secret means other data, and so possibly other marks. The course and each folder of
results therefore keep the secret's fingerprint, which tells nothing of the secret itself.
"""

import contextlib
import functools
import hashlib
import os
import secrets
from pathlib import Path

from pcakit.model.course import Course
from pcakit.model.errors import UsageError

# Git commits this one, so that a clone knows that it lacks the secret.
_IN_COURSE = Path("autograder", "hidden", ".data-fingerprint")
_IN_RESULTS = Path(".pcakit", "data-fingerprint")


def course_secret(course: Course, results: Path | None = None) -> str:
    """Reads the secret, making it on first use. `results` is the folder that keeps the marks."""
    path = course.state / "secret"
    of_course = [] if course.packaged else [course.root / _IN_COURSE]
    of_results = [results / _IN_RESULTS] if results else []
    if not path.exists():
        if records := [record for record in of_results + of_course if record.exists()]:
            raise _refusal(f"work has been graded with a secret, and {path} is missing", records)
        course.make_state()
        private = functools.partial(os.open, mode=0o600)
        # "x" never replaces, so two first runs agree on one secret.
        with contextlib.suppress(FileExistsError), open(path, "x", opener=private) as file:
            file.write(secrets.token_hex(32) + "\n")
    secret = path.read_text().strip()
    if not secret:
        raise UsageError(f"{path} is empty; restore it, or delete it to start with new data")
    if records := [record for record in of_results + of_course if _disagrees(record, secret)]:
        raise _refusal(f"work has been graded with another secret than {path}", records)
    for record in of_results + of_course:
        if not record.exists():
            with contextlib.suppress(OSError):  # a course may be read-only
                record.parent.mkdir(parents=True, exist_ok=True)
                draft = record.with_name(f"{record.name}-{os.getpid()}")
                draft.write_text(_fingerprint(secret) + "\n")
                draft.replace(record)
    return secret


def hidden_seed(secret: str, assignment: str) -> str:
    """What an assignment's hidden data is drawn from. It tells nothing of the secret itself."""
    return hashlib.sha256(f"{secret} {assignment}".encode()).hexdigest()


def _fingerprint(secret: str) -> str:
    return hashlib.sha256(f"fingerprint of {secret}".encode()).hexdigest()[:16]


def _disagrees(record: Path, secret: str) -> bool:
    return record.exists() and record.read_text().strip() != _fingerprint(secret)


def _refusal(problem: str, records: list[Path]) -> UsageError:
    return UsageError(
        f"{problem}. Copy .pcakit/secret from the course folder that graded first. If it is lost, "
        f"delete {' and '.join(map(str, records))}: everyone is then graded again on new hidden "
        "data, and marks may move"
    )
