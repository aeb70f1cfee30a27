"""The course secret, from which each student's hidden data is drawn."""

import contextlib
import os
import secrets
import tempfile

from pcakit.course import Course
from pcakit.errors import UsageError


def course_secret(course: Course) -> str:
    """Reads the secret, making it on first use."""
    path = course.state / "secret"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=course.make_state()) as draft:
            draft.write(secrets.token_hex(32) + "\n")
            draft.flush()
            # Linking is atomic and never replaces, so two first runs agree on one secret.
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    secret = path.read_text().strip()
    if not secret:
        raise UsageError(f"{path} is empty; restore it, or delete it to start with new data")
    return secret
