"""The zip's own scripts, in Gradescope's layout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from environments import create_environment
from nbgrader_support import save, write_small_course
from pcakit.adapters.gradescope import running
from support import ROOT, answers, edit, pcakit, read_results, write_class

HUNGRY = "def pca(X, threshold=0.95):\n    heap = []\n    while True:\n        heap.append(np.ones(10**6))"


@pytest.fixture(scope="module")
def home():
    # Not pytest's own folder, which no other user can enter.
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o755)
        pcakit("init", home / "course", cwd=ROOT)
        pcakit("gradescope", home / "a.zip", "--assignment", "from_scratch", cwd=home / "course")
        with zipfile.ZipFile(home / "a.zip") as archive:
            secret = (home / "course/.pcakit/secret").read_bytes().strip()
            assert not any(secret in archive.read(name) for name in archive.namelist())
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(home / "source")
        shutil.rmtree(home / "course")
        create_environment(
            home / "venv", (home / "source/requirements.txt").read_text().splitlines()
        )
        # setup.sh takes the newest Python that it finds, and the borrowed packages are for ours.
        (home / "bin").mkdir()
        (home / "bin/python3.14").symlink_to(Path(sys.executable).resolve())
        variables = {"AUTOGRADER": name, "PATH": f"{home / 'bin'}:{os.environ['PATH']}"}
        subprocess.run(["bash", home / "source/setup.sh"], env=os.environ | variables, check=True)
        yield home


def run(home, files):
    """The results, and the most memory that all the processes held at once, in MB."""
    shutil.rmtree(home / "submission", ignore_errors=True)
    write_class(home / "submission", files)
    environment = {"AUTOGRADER": str(home), "PATH": os.defpath}
    process, peak = psutil.Popen(["bash", home / "source/run_autograder"], env=environment), 0
    while process.poll() is None:
        try:
            peak = max(
                peak,
                sum(child.memory_full_info().pss for child in process.children(recursive=True)),
            )
        except psutil.Error:
            continue
        time.sleep(0.05)
    return json.loads((home / "results/results.json").read_text()), peak / 2**20


def snooper(home):
    return f"def project(Z, vectors, k):\n    open('{home}/source/solutions/from_scratch.py')\n    return Z @ vectors[:, :k]"


@pytest.mark.installs
def test_public_results_show_at_once_and_marks_later(home):
    results, peak = run(home, {"hw/mine.py": answers(project=snooper(home), pca=HUNGRY)})
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    later = [test for test in results["tests"] if test["visibility"] == "after_published"]
    assert (len(shown), sum(test["max_score"] for test in shown)) == (8, 0)
    assert (sum(test["score"] for test in later), sum(test["max_score"] for test in later)) == (
        80,
        100,
    )
    assert "PermissionError" in shown[6]["output"]
    assert {test["output_format"] for test in results["tests"]} == {"text"}
    assert 500 < peak < 768  # Gradescope's default container


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
@pytest.mark.installs
def test_without_landlock_student_code_runs_as_another_user(home):
    blocker = home / "source/autograder/landlock.py"
    blocker.write_text("raise ImportError")
    results, _ = run(home, {"mine.py": answers(project=snooper(home))})
    blocker.unlink()
    assert results["extra_data"]["confinement"] == "the user nobody and seccomp"
    assert sum(test["score"] for test in results["tests"]) == 90


@pytest.mark.installs
def test_work_that_is_not_graded_gets_no_score(home):
    results, _ = run(home, {"essay.pdf": "%PDF"})
    assert "Not graded" in results["output"] and not {"score", "tests"} & results.keys()
    (home / "venv").rename(home / "gone")
    results, _ = run(home, {"mine.py": answers()})
    (home / "gone").rename(home / "venv")
    assert "did not finish" in results["output"] and not {"score", "tests"} & results.keys()


HIDDEN_GRADER = """\
from pathlib import Path

import pytest


@pytest.mark.exercise("double")
def test_doubles_the_courses_data(student):
    number = float((Path(__file__).parents[3] / "data/number.txt").read_text()) + 80_000
    assert student.double(number) == 2 * number


for n in range(20):

    @pytest.mark.exercise("double")
    def test(student, rng):
        number = rng.random()
        assert student.double(number) == 2 * number

    globals()[f"test_random_{n}"] = test
del test
"""
# Its mark depends on the hidden data, and it needs most of the course's limit on memory.
LUCKY = """\
import numpy as np

def double(x):
    np.empty(400 * 2**20, "uint8")
    return np.multiply(x, 2) if np.ndim(x) or x < 0.5 else 0
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The small course with data, a library and an optional exercise, unpacked as Gradescope does."""
    home = tmp_path_factory.mktemp("small")
    course = write_small_course(home / "course", halve=0)
    save(course / "data/number.txt", "7531")
    save(course / "autograder/hidden/__init__.py", "")
    save(course / "autograder/hidden/small/test_hidden_small.py", HIDDEN_GRADER)
    config = course / "course_config.py"
    libraries = 'libraries=[Library("numpy"), Library("yaml", "pyyaml>=6")]'
    edit(config, "small})", f"small}}, {libraries})")
    save(course / "points.txt", "10")  # which is no part of the zip
    edit(config, "Exercise(10)", f"Exercise(int(open({str(course / 'points.txt')!r}).read()))")
    done = pcakit("gradescope", home / "a.zip", "--assignment", "small", cwd=course)
    assert "5 written points" in done.stdout, done.stderr
    with zipfile.ZipFile(home / "a.zip") as archive:
        archive.extractall(home / "source")
    save(home / "submission/ada.py", LUCKY)
    (home / "results").mkdir()
    return home


def results_in(home, before=""):
    program = f"from pcakit.adapters.gradescope import running as r; {before}\nr.main(r.Path.cwd())"
    subprocess.run([sys.executable, "-c", program], cwd=home, check=True, capture_output=True)
    return json.loads((home / "results/results.json").read_text())


def test_marks_are_those_of_pcakit_grade_and_show_no_hidden_data(small, tmp_path):
    assert "pyyaml>=6" in (small / "source/requirements.txt").read_text().split()
    assert "points.txt" not in (small / "source/course_config.py").read_text()
    results = results_in(small)
    done = pcakit("grade", small / "submission", "--out", tmp_path, cwd=small / "course")
    assert done.returncode == 0, done.stderr
    scores = {test["name"]: test["score"] for test in results["tests"]}
    assert 0 < scores["double: mark"] == read_results(tmp_path)["ada"]["score"] < 10
    assert scores["halve (optional): mark"] == 0
    assert "87531" not in json.dumps(results)


def test_a_container_that_runs_out_of_memory_gives_no_score(small, tmp_path, monkeypatch):
    save(tmp_path / "events", "oom 3\noom_kill 2\noom_kill_disable 1\n")
    monkeypatch.setattr(running, "_MEMORY_EVENTS", [tmp_path / "events", tmp_path / "absent"])
    assert running._memory_kills() == 2
    results = results_in(small, "r._memory_kills = [1, 0].pop")
    assert "choose a larger one" in results["output"] and "tests" not in results
