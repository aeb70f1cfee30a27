"""A run can be repeated, split, killed or starved, and no result is lost."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from pcakit.classroom import pool
from support import ROOT, answers, edit, pcakit, read_results, solution, wait_for, write_class

SLOW = answers(
    project="def project(Z, vectors, k):\n    import time\n    time.sleep(0.02)\n    return Z @ vectors[:, :k]"
)
LOOP = answers(project="def project(Z, vectors, k):\n    while True:\n        pass")
IMPATIENT = "from pcakit.classroom import cluster; cluster._NEXT_WORKER_SECONDS = 1; from pcakit.cli import run; run()"
COMMAND = ("grade", "class", "--out", "out")


def mixed_class(course, size):
    kinds = [
        SLOW,
        SLOW.replace("[:, :k]", "[:, :2]"),
        SLOW.replace("axis=0)\n", "axis=0, ddof=1)\n", 1),
    ]
    write_class(course / "class", {f"s{n:02}.py": kinds[n % 3] for n in range(size)})


@contextlib.contextmanager
def running(course, *args, program=("-m", "pcakit")):
    command = [sys.executable, *program, *COMMAND, *args]
    with subprocess.Popen(
        command,
        cwd=course,
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def stored(course):
    """Roughly how many results have been kept so far."""
    log = course / "out/.pcakit/results.sqlite-wal"
    data = log.read_bytes() if log.exists() else b""
    return sum(b'"student": "s%02d"' % n in data for n in range(99))


def snapshot(out):
    return {
        path: path.read_bytes()
        for path in out.rglob("*.*")
        if path.is_file() and ".pcakit" not in path.parts
    }


def alive(processes):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return list(filter(is_alive, processes))


def test_the_sample_class(own_course, page):
    assert pcakit("grade", ROOT / "examples/class", "--out", "out", cwd=own_course).returncode == 0
    scores = [result["score"] for result in read_results(own_course / "out").values()]
    assert scores == [100, 100, 90, 95, 70, 90, 85, 85, 45, 95, None, 0]
    page.goto((own_course / "out/class.html").as_uri())
    assert "11 of 12 submissions graded" in page.inner_text("body")
    group = page.locator(".group", has_text="vectors-as-rows")
    group.evaluate("group => group.open = true")
    group.get_by_role("link", name="chen").first.click()
    page.get_by_role("link", name="What the student sees").click()
    assert "the eigenvectors are its columns" in page.inner_text("body")


def test_a_rerun_grades_only_what_changed_and_keeps_an_edited_file(own_course):
    write_class(own_course / "class", {"ada.py": solution(), "bo.py": solution()})
    assert "2 run now" in pcakit(*COMMAND, cwd=own_course).stdout
    edit(own_course / "out/grades.csv", "ada", "ada (see me)")
    assert "0 run now" in pcakit(*COMMAND, cwd=own_course).stdout
    [kept] = (own_course / "out").glob("grades.edited-*.csv")
    assert "see me" in kept.read_text()
    write_class(own_course / "class", {"bo.py": answers(project="")})
    printed = pcakit(*COMMAND, cwd=own_course).stdout
    assert "1 run now" in printed and "bo: 100 -> 90" in printed and "ada: 100" not in printed
    edit(own_course / "autograder/public/data.py", "Random data", "Data")
    assert "2 run now" in pcakit(*COMMAND, cwd=own_course).stdout


def test_a_killed_run_resumes_and_any_number_of_workers_agree(own_course):
    mixed_class(own_course, 8)
    with running(own_course, "--workers", "2") as process:
        wait_for(lambda: stored(own_course) >= 3)
        process.kill()
    resumed = pcakit(*COMMAND, "--workers", 3, cwd=own_course).stdout
    assert 0 < int(resumed.split(" run now")[0].split()[-1]) <= 6
    pcakit("grade", "class", "--out", "whole", "--workers", 1, cwd=own_course)
    assert read_results(own_course / "out") == read_results(own_course / "whole")


def test_the_class_goes_on_when_a_grading_process_dies(own_course):
    mixed_class(own_course, 6)
    with running(own_course, "--workers", "2") as process:
        wait_for(lambda: stored(own_course) >= 1)
        next(
            child for child in psutil.Process(process.pid).children() if "grade" in child.cmdline()
        ).kill()
        assert "6 of 6 graded" in process.communicate(timeout=120)[0]


def test_suspending_a_run_changes_no_grade(own_course):
    edit(own_course / "course_config.py", "cpu_seconds=2", "cpu_seconds=2, wall_seconds=2")
    mixed_class(own_course, 6)
    with running(own_course, "--workers", "2") as process:
        wait_for(lambda: stored(own_course) >= 1)
        os.killpg(process.pid, signal.SIGSTOP)
        assert stored(own_course) < 6
        time.sleep(3)
        os.killpg(process.pid, signal.SIGCONT)
        assert "6 of 6 graded" in process.communicate(timeout=120)[0]
    assert "timeout" not in (own_course / "out/results.json").read_text()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_a_run(own_course, stop):
    edit(own_course / "course_config.py", "cpu_seconds=2", "cpu_seconds=25")
    write_class(own_course / "class", {"a.py": LOOP, "b.py": LOOP})
    with running(own_course, "--workers", "2") as process:
        wait_for(lambda: len(psutil.Process(process.pid).children(recursive=True)) == 6)
        family = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        said, errors = process.communicate(timeout=15)
    assert errors == "" and ("is kept" in said) == (stop == signal.SIGINT)
    wait_for(lambda: not alive(family), seconds=10)


def test_no_room_to_write_leaves_the_earlier_results(own_course):
    write_class(own_course / "class", {f"s{n}/hw.py": solution() for n in range(20)})
    pcakit(*COMMAND, cwd=own_course)
    before = snapshot(own_course / "out")
    edit(own_course / "course_config.py", "points=15", "points=25")
    for room in (100, 30_000, 90_000):
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
        finished = pcakit(*COMMAND, cwd=own_course, preexec_fn=limit)
        assert (finished.returncode, finished.stderr.count("\n")) == (2, 1), finished.stderr
        assert "cannot write to out" in finished.stderr
        assert snapshot(own_course / "out") == before
    assert "0 run now" in pcakit(*COMMAND, cwd=own_course).stdout


@pytest.mark.parametrize(
    "spoil", ["mount -o remount,ro out", "cat /dev/zero > out/filler"], ids=["read-only", "full"]
)
def test_a_real_disk_that_is_read_only_or_full(own_course, spoil):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.call([*private, "true"]):
        pytest.skip("needs a mount namespace of its own")
    write_class(own_course / "class", {"ada.py": solution()})
    grade = f"{sys.executable} -m pcakit {' '.join(COMMAND)}"
    script = f"""
        mkdir out; mount -t tmpfs -o size=1m none out; {grade} > /dev/null; cp out/results.json before
        {spoil} 2> /dev/null; cp class/ada.py class/bo.py
        {grade} > /dev/null; echo status $?; cmp before out/results.json && echo intact
    """
    finished = subprocess.run(
        [*private, "sh", "-c", script], cwd=own_course, capture_output=True, text=True
    )
    assert finished.stdout.split() == ["status", "2", "intact"]
    assert (
        finished.stderr.startswith("pcakit: cannot write to out")
        and finished.stderr.count("\n") == 1
    )


def local_cluster(folder, **options):
    return pytest.importorskip("distributed").LocalCluster(
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=str(folder),
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        threads_per_worker=1,
        **options,
    )


def test_a_dask_cluster_that_loses_a_worker(own_course, tmp_path):
    mixed_class(own_course, 9)
    snooper = f"def project(Z, vectors, k):\n    open({str(own_course / 'solutions/from_scratch.py')!r})\n    return Z @ vectors[:, :k]"
    write_class(own_course / "class", {"snooper.py": answers(project=snooper)})
    with (
        local_cluster(tmp_path, n_workers=2) as cluster,
        running(own_course, "--scheduler", cluster.scheduler_address) as process,
    ):
        wait_for(lambda: stored(own_course) >= 2)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert stored(own_course) < 9
        assert "10 of 10 graded" in process.communicate(timeout=200)[0]
    pcakit("grade", "class", "--out", "local", cwd=own_course)
    results = read_results(own_course / "out")
    assert results == read_results(own_course / "local")
    assert "PermissionError" in results["snooper"]["exercises"]["project"]["message"]


def test_the_last_dask_worker_dies(own_course, tmp_path):
    mixed_class(own_course, 6)
    scratch = tmp_path / "scratch"
    with local_cluster(scratch, n_workers=0) as cluster:
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--no-nanny"]
        command += ["--no-dashboard", "--host=127.0.0.1", f"--local-directory={scratch}"]
        with (
            subprocess.Popen(command, stderr=subprocess.DEVNULL) as worker,
            running(
                own_course, "--scheduler", cluster.scheduler_address, program=("-c", IMPATIENT)
            ) as process,
        ):
            try:
                wait_for(lambda: stored(own_course) >= 2, seconds=120)
                assert list(scratch.rglob("solutions"))
            finally:
                worker.kill()
            assert "no Dask worker is left" in process.communicate(timeout=100)[1]
            assert process.returncode == 2
    assert not list(scratch.rglob("solutions"))
    resumed = pcakit(*COMMAND, cwd=own_course).stdout
    assert 0 < int(resumed.split(" run now")[0].split()[-1]) <= 4


def test_a_pool_on_windows_takes_at_most_61_workers(monkeypatch):
    monkeypatch.setattr(pool.sys, "platform", "win32")
    monkeypatch.setattr(pool, "_pool", lambda job, workers: pytest.fail(f"{workers} workers"))
    with pytest.raises(pytest.fail.Exception, match="61 workers"):
        next(pool.grade_locally(None, iter([]), 128))
