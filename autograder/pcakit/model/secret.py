"""The course secret, from which the course's hidden data is drawn."""

import contextlib
import functools
import hashlib
import os
import secrets

from pcakit.model.course import Course
from pcakit.model.errors import UsageError


def course_secret(course: Course) -> str:
    """Reads the secret, making it on first use."""
    path = course.state / "secret"
    if not path.exists():
        course.make_state()
        private = functools.partial(os.open, mode=0o600)
        # "x" never replaces, so two first runs agree on one secret.
        with contextlib.suppress(FileExistsError), open(path, "x", opener=private) as file:
            file.write(secrets.token_hex(32) + "\n")
    secret = path.read_text().strip()
    if not secret:
        raise UsageError(f"{path} is empty; restore it, or delete it to start with new data")
    return secret


def hidden_seed(secret: str, assignment: str) -> str:
    """What an assignment's hidden data is drawn from. It tells nothing of the secret itself."""
    return hashlib.sha256(f"{secret} {assignment}".encode()).hexdigest()
