"""The route of Windows and macOS, as far as Linux can stand in for them."""

import contextlib
import os
import sys
import time

import psutil
import pytest

from pcakit.execution import guard, timers
from pcakit.execution.protocol import Halted
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.settings import Limits
from pcakit.sandboxes import watchdog
from pcakit.sandboxes.launching import ForkingSandbox, open_sandbox
from pcakit.sandboxes.spawning import SpawningSandbox
from support import answers, losses, pcakit, read_results, solution, wait_for, write_class

SWALLOWING = """
def loop():
    while True:
        try:
            sum(range(10**5))
        except:
            pass
"""


def test_asking_for_spawned_workers_never_lifts_confinement(course, monkeypatch):
    monkeypatch.setenv("PCAKIT_WORKERS", "spawn")
    for confined, kind in [(True, ForkingSandbox), (False, SpawningSandbox)]:
        with contextlib.closing(open_sandbox(course, confined=confined)) as sandbox:
            assert type(sandbox) is kind and (sandbox.confinement != "none") == confined


def test_nothing_is_left_for_the_next_student(course):
    messy = """
        def standardize(X):
            open("left", "w").close()
            np.linalg.eigh = np.cov = None
            kept = []
            while True: kept.append(np.ones(10**6))
    """
    wary = "import os\ndef project(Z, vectors, k):\n    assert not os.listdir()\n    return Z @ vectors[:, :k]"
    with contextlib.closing(SpawningSandbox(course)) as sandbox:
        grader = SubmissionGrader(AssignmentGraders(course, "from_scratch", hidden=True), sandbox)
        first = grader.grade("a", {"a.py": answers(standardize=messy).encode()}, ["standardize"])
        assert "kept.append" in first.exercises["standardize"].source_line
        sandbox.next.process.kill()  # as an unconfined answer could
        sandbox.next.process.wait()
        assert losses(grader.grade("b", {"b.py": answers(project=wary).encode()})) == set()


def test_one_large_array_is_past_the_memory_limit(course):
    greedy = """
        def project(Z, vectors, k):
            spare = np.ones(10**8)
            return Z @ vectors[:, :k] * spare[0]
    """
    with contextlib.closing(SpawningSandbox(course)) as sandbox:
        grader = SubmissionGrader(AssignmentGraders(course, "from_scratch", hidden=True), sandbox)
        result = grader.grade("a", {"a.py": answers(project=greedy).encode()}, ["project"])
    assert "512 MB" in result.exercises["project"].message


def test_a_class_gets_its_marks_and_leaves_no_folder_or_process(own_course, tmp_path):
    wrong = answers(project="def project(Z, vectors, k):\n    return Z @ vectors[:k]")
    write_class(own_course / "class", {"ada.py": solution(), "bo.py": wrong})
    (scratch := tmp_path / "scratch").mkdir()
    env = os.environ | {"PCAKIT_WORKERS": "spawn", "TMPDIR": str(scratch)}
    command = ("grade", "class", "--unconfined", "--workers", "1", "--out", "out")
    assert pcakit(*command, cwd=own_course, env=env).returncode == 0
    results = read_results(own_course / "out")
    assert (results["ada"]["score"], results["bo"]["score"]) == (100, 90)
    wait_for(lambda: not any(scratch.iterdir()))  # each worker removes its folder as it ends


@pytest.mark.parametrize("timer", [timers.Timer, timers.ThreadTimer])
def test_each_timer_stops_a_loop_that_swallows_errors(monkeypatch, timer):
    monkeypatch.setattr(guard, "timer_for_this_thread", timer)
    namespace, tracer = {}, sys.gettrace()
    exec(SWALLOWING, namespace)
    with pytest.raises(guard.TimeUp), guard.CallGuard(Limits(), {id(namespace)}).timing(0.05):
        namespace["loop"]()
    time.sleep(3 * timers.TICK)  # a late tick would end this process
    assert sys.gettrace() is tracer


def test_without_proc_the_watchdog_still_stops_a_sleeper(monkeypatch, tmp_path):
    monkeypatch.setattr(watchdog, "_usage", watchdog._usage_without_proc)
    with psutil.Popen(["sleep", "60"]) as sleeper:
        dog = watchdog.Watchdog(sleeper.pid, str(tmp_path), Limits(wall_seconds=50), 0.05, 1)
        with pytest.raises(Halted, match="after 0.05 s"):
            wait_for(dog.check)
        sleeper.kill()


def test_with_no_timer_at_all_a_loop_is_still_stopped(monkeypatch):
    monkeypatch.setattr(guard, "timer_for_this_thread", lambda: None)
    namespace = {}
    exec("def loop():\n    while True: k = 1", namespace)
    with pytest.raises(guard.TimeUp), guard.CallGuard(Limits(), {id(namespace)}).timing(0.05):
        namespace["loop"]()
