import contextlib
import os
import signal

import pytest
from hypothesis import settings

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import load_course
from pcakit.sandboxes.launching import open_sandbox
from support import ROOT, pcakit

# Seeded and quick by default. `--hypothesis-profile=long` searches in earnest.
settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.register_profile("long", max_examples=3000, deadline=None, database=None)
settings.load_profile("quick")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A shell's background job ignores Ctrl-C, and so would the commands that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """A file's tests stay together, as they share costly fixtures."""
    from xdist.scheduler import LoadFileScheduling

    return LoadFileScheduling(config, log)


@pytest.fixture(scope="session")
def course():
    return load_course(ROOT)


@pytest.fixture(scope="session")
def grade(course):
    """Grades source text or bytes as `pcakit grade` does: confined, with the hidden graders."""
    kits = {}
    sandbox = open_sandbox(course, confined=True)

    def grade(
        source, name="answers.py", assignment="from_scratch", student="ada", only=None, beside=None
    ):
        if assignment not in kits:
            kits[assignment] = AssignmentGraders(course, assignment, hidden=True)
        given = {name: source} | (beside or {})
        files = {n: text.encode() if isinstance(text, str) else text for n, text in given.items()}
        grader = SubmissionGrader(kits[assignment], sandbox, seed="test", figures=True)
        return grader.grade(student, files, only)

    with contextlib.closing(sandbox):
        yield grade


@pytest.fixture
def own_course(tmp_path):
    """A fresh `pcakit init` folder, for tests that change a course or leave state in it."""
    folder = tmp_path / "course"
    assert pcakit("init", folder, cwd=ROOT).returncode == 0
    return folder


@pytest.fixture
def page():
    """A page in headless Chromium."""
    from support import open_browser

    with open_browser() as browser:
        yield browser.new_page()
