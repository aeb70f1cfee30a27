"""The engine grades any subject, with any of pytest's ordinary means."""

import contextlib
import inspect
import os
import subprocess
import sys
import textwrap

import pytest

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import load_course
from pcakit.sandboxes import confinement
from pcakit.sandboxes.launching import open_sandbox
from support import edit, write_class

SOLUTION = """
def load(name):
    return open(f"data/{name}").read().split()

def run(numbers):
    numbers.sort()
    return numbers[0], {(1, 2): 3**100}, set(numbers)

def old(x):
    return x + 1

def later(x):
    return 2 * old(x)
"""
CONFIG = """
from pcakit.config import *

exercises = {"load": Exercise(1), "run": Exercise(1, may_change_arguments=True), "later": Exercise(1)}
config = Config({"plain": Assignment(exercises)}, limits=Limits(cpu_seconds=0.5))
"""
GRADERS = """
from pathlib import Path

import pytest


@pytest.mark.exercise("load")
def test_load(student, words):
    assert student.load("words.txt") == words


@pytest.mark.exercise("load")
@pytest.mark.skip
def test_withdrawn(student):
    assert student.load("words.txt") == []


@pytest.mark.exercise("run")
def test_run(student, tmp_path):
    assert tmp_path.is_dir()
    assert student.run([3, 1]) == (1, {(1, 2): 3**100}, {1, 3})


@pytest.mark.exercise("old")
def test_dropped(student):
    assert student.old(1) == 2


@pytest.mark.exercise("later")
def test_later(student):
    assert student.later(1) == int((Path(__file__).parents[3] / "key.txt").read_text())
"""


@pytest.fixture
def plain(tmp_path):
    files = {
        "course_config.py": CONFIG,
        "solutions/plain.py": SOLUTION,
        "data/words.txt": "a b",
        "key.txt": "4",
        "autograder/hidden/plain/test_plain.py": GRADERS,
        "autograder/hidden/plain/conftest.py": "import pytest\n@pytest.fixture\ndef words():\n    yield ['a', 'b']",
    }
    return write_class(tmp_path / "above" / "course", files)


def graded(root, *sources):
    course = load_course(root)
    with contextlib.closing(open_sandbox(course, confined=True)) as sandbox:
        grader = SubmissionGrader(AssignmentGraders(course, "plain", hidden=True), sandbox)
        return [grader.grade("ada", {"a.py": source.encode()}) for source in sources]


def test_plain_values_fixtures_data_and_skipped_tests(plain):
    right, beside, stale, wrong = graded(
        plain,
        SOLUTION,
        SOLUTION.replace('"data/', '"../data/'),
        SOLUTION.replace("return x + 1", "raise NotImplementedError"),
        SOLUTION.replace("3**100", "3**100 + 1"),
    )
    assert [result.score for result in (right, beside, stale, wrong)] == [3, 3, 3, 2]
    assert len(right.exercises["load"].checks) == 1


def test_changing_a_list_costs_marks_unless_the_exercise_allows_it(plain):
    edit(plain / "course_config.py", "may_change_arguments=True", "")
    assert graded(plain, SOLUTION)[0].exercises["run"].mistake == "mutates-input"


def test_an_answer_cannot_change_the_data_or_leave_it(plain):
    for path, mode in [("data/words.txt", "w"), ("data/../key.txt", "r")]:
        source = SOLUTION.replace(
            "def load(name):", f"def load(name):\n    open({path!r}, {mode!r})"
        )
        [check] = graded(plain, source)[0].exercises["load"].checks
        assert "PermissionError" in check.evidence.got
    assert (plain / "data/words.txt").read_text() == "a b"


def test_a_result_knows_the_files_that_its_graders_read(plain):
    [result] = graded(plain, SOLUTION)
    assert load_course(plain).still_has(result.graders_read)
    (plain / "key.txt").write_text("5")
    assert not load_course(plain).still_has(result.graders_read)


def test_work_within_the_time_limit_passes_on_a_busy_machine(plain):
    burn = "def later(x):\n    import time\n    end = time.process_time() + 0.45\n    while time.process_time() < end: sum(range(999))"
    core = {min(os.sched_getaffinity(0))}
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
        os.sched_setaffinity(0, core)
        for _ in range(2):
            rival = cleanup.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            cleanup.callback(rival.kill)
        assert graded(plain, SOLUTION.replace("def later(x):", burn))[0].score == 3


def test_pytest_looks_no_higher_than_the_course(plain, monkeypatch):
    scandir = os.scandir

    def guarded(path="."):
        if str(path) == str(plain.parent):
            raise PermissionError(path)
        return scandir(path)

    (plain.parent / "conftest.py").write_text("1 / 0")
    monkeypatch.setattr(os, "scandir", guarded)  # a folder's mode would not stop root
    assert graded(plain, SOLUTION)[0].score == 3


def test_a_library_installed_as_links_can_be_imported(plain, tmp_path, monkeypatch):
    write_class(tmp_path, {"cache/linked/__init__.py": "ONE = 1"})
    (tmp_path / "site-packages/linked").mkdir(parents=True)
    (tmp_path / "site-packages/linked/__init__.py").symlink_to(
        tmp_path / "cache/linked/__init__.py"
    )
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    source = "import linked\n" + SOLUTION.replace("2 * old", "2 * linked.ONE * old")
    assert graded(plain, source)[0].score == 3


def test_a_kernel_with_an_odd_name_and_no_landlock_gets_our_message(monkeypatch):
    def refuse():
        raise ValueError("invalid literal for int() with base 10: '85+'")

    monkeypatch.setattr("landlock.landlock_abi_version", refuse)
    assert "no Landlock" in confinement.unavailable()


def test_the_private_part_of_pytest_that_we_use_still_forgets_fixtures():
    source = textwrap.dedent(inspect.getsource(pytest.Function._initrequest))
    assert "self.funcargs" in source and "self._request" in source
