"""The first released version of pcakit, to make the files that its users still have."""

import atexit
import functools
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

from support import ROOT

COMMIT = "332b0f2"


@functools.cache
def released_tree():
    """That commit's files. They are shared between tests, so run `init` for a course to change."""
    if not shutil.which("git"):
        pytest.skip(f"needs git, to get commit {COMMIT}")
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs the git history, with commit {COMMIT}")
    folder = Path(tempfile.mkdtemp(prefix="pcakit-released-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def released_environment(base=None):
    """In this environment, `import pcakit` finds the released version, as nbgrader must."""
    return dict(base or os.environ) | {"PYTHONPATH": str(released_tree() / "autograder")}


def released_pcakit(*args, cwd, env=None):
    """Runs the released program, which must succeed."""
    finished = subprocess.run(
        [sys.executable, "-P", "-m", "pcakit", *map(str, args)],
        cwd=cwd,
        env=released_environment(env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished


def released_course(folder):
    """A course folder as the released `pcakit init` makes it."""
    released_pcakit("init", folder, cwd=released_tree())
    return folder
