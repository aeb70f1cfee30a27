"""The zip's own scripts, in Gradescope's layout."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from support import ROOT, answers, pcakit, write_class

pytestmark = pytest.mark.installs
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
        subprocess.run(
            ["bash", home / "source/setup.sh"], env=os.environ | {"AUTOGRADER": name}, check=True
        )
        yield home


def run(home, files):
    """The results, and the most memory that all the processes held at once, in MB."""
    shutil.rmtree(home / "submission", ignore_errors=True)
    write_class(home / "submission", files)
    (home / "submission_metadata.json").write_text('{"users": [{"id": 7}]}')
    environment = {"AUTOGRADER": str(home), "PATH": os.defpath}
    process, peak = psutil.Popen(["bash", home / "source/run_autograder"], env=environment), 0
    while process.poll() is None:
        try:
            peak = max(
                peak, sum(child.memory_info().rss for child in process.children(recursive=True))
            )
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.01)
    return json.loads((home / "results/results.json").read_text()), peak / 2**20


def snooper(home):
    return f"def project(Z, vectors, k):\n    open('{home}/source/solutions/from_scratch.py')\n    return Z @ vectors[:, :k]"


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
    assert 100 < peak < 768


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_without_landlock_student_code_runs_as_another_user(home):
    blocker = home / "source/autograder/landlock.py"
    blocker.write_text("raise ImportError")
    results, _ = run(home, {"mine.py": answers(project=snooper(home))})
    blocker.unlink()
    assert results["extra_data"]["confinement"] == "the user nobody and seccomp"
    assert sum(test["score"] for test in results["tests"]) == 90


def test_results_are_written_whatever_happens(home):
    assert "no .py" in run(home, {"essay.pdf": "%PDF"})[0]["output"]
    (home / "venv").rename(home / "gone")
    results, _ = run(home, {"mine.py": answers()})
    (home / "gone").rename(home / "venv")
    assert "did not finish" in results["output"]
