"""A student's whole route, and unconfined grading, as they go on Windows and macOS.

On those systems these tests always run. On Linux they run under Wine, if PCAKIT_WINE_PYTHON names
the python.exe that set_up_wine.sh installs.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pcakit.authoring.releasing import Release
from support import ROOT, answers, pcakit, read_results, solution, write_class, write_zip

WINE_PYTHON = os.environ.get("PCAKIT_WINE_PYTHON")
pytestmark = pytest.mark.skipif(
    sys.platform == "linux" and not WINE_PYTHON, reason="set PCAKIT_WINE_PYTHON to use Wine"
)

ENDLESS = "def variance_explained(values):\n    while True: values = values + 0"
GREEDY = "def select_components(*args):\n    kept = []\n    while True: kept.append(np.ones(10**6))"
TRANSPOSED = "def project(Z, vectors, k):\n    return Z @ vectors.T[:, :k]"
FAULTY = answers(variance_explained=ENDLESS, select_components=GREEDY, project=TRANSPOSED)


def start(*args, cwd, engine=False):
    """That system's Python, writing to a pipe in Windows's usual Western encoding."""
    program, env = [sys.executable], os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    env |= {"PYTHONPATH": str(ROOT / "autograder")} if engine else {}
    if WINE_PYTHON:
        home = Path(WINE_PYTHON).parent
        program = ["wine", WINE_PYTHON]
        env |= {
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(home.parent / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
            "WINEPATH": f"Z:{home};Z:{home}/Library/bin".replace("/", "\\"),
        }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([*program, *args], cwd=cwd, env=env, **pipes)


def python(*args, **options):
    process = start(*args, **options)
    output = process.communicate(timeout=400)[0].decode("cp1252", errors="replace")
    assert "Traceback" not in output, output
    return process.returncode, " ".join(output.split())


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows") / "Zoë's 课程 [1]"
    assert pcakit("release", folder, cwd=ROOT).returncode == 0
    return folder


def test_check_names_each_faulty_line_in_signs_that_a_pipe_can_carry(release):
    (release / "assignments/from_scratch.py").write_text(FAULTY)
    status, text = python("pcakit.pyz", "check", cwd=release)
    assert status == 1 and "?" not in text.split(), text
    assert "+ standardize passed" in text and "x project not right yet" in text, text
    assert "timed out" in text and "while True: values" in text, text
    assert "more than 512 MB" in text and "kept.append" in text, text


def test_hint_and_pytest_find_the_unfinished_exercise(release):
    (release / "assignments/from_scratch.py").write_text(answers(project=TRANSPOSED))
    assert python("pcakit.pyz", "hint", cwd=release)[1].startswith("Hint 1 of 3 for project")
    status, text = python("-m", "pytest", cwd=release)
    assert status == 1 and "vectors.T" in text and " passed" in text, text


@pytest.mark.parametrize("assignment", ["interpretation", "in_practice"])
def test_the_checker_alone_passes_right_work_under_any_name(release, tmp_path, assignment):
    shutil.copy(release / "pcakit.pyz", tmp_path)
    (tmp_path / "答案 é (1).py").write_text(solution(assignment), encoding="utf-8")
    status, text = python("pcakit.pyz", "check", "答案 é (1).py", cwd=tmp_path)
    assert status == 0, text


def test_watch_checks_again_on_a_save(release):
    mine = release / "watched.py"
    mine.write_text(answers(project=TRANSPOSED))
    watcher = start("pcakit.pyz", "check", "--watch", mine.name, cwd=release)
    try:
        assert any(b"6 of 8 passed" in line for line in watcher.stdout)
        mine.write_text(solution())
        assert any(b"8 of 8 passed" in line for line in watcher.stdout)
    finally:
        watcher.kill()


def test_a_live_check_stops_a_loop_at_its_line(release):
    start = 'import sys\nsys.path.insert(0, "pcakit.pyz")\nfrom pcakit.notebook import check\n'
    (release / "live.py").write_text(f"{start}{FAULTY}\ncheck()\nprint('went on')")
    status, text = python("live.py", cwd=release)
    assert status == 0 and text.endswith("went on") and "+ standardize passed" in text, text
    assert "timed out" in text and "while True: values" in text, text
    assert "more than 512 MB" in text and "kept.append" in text, text


def test_a_class_is_graded_whatever_its_files_are_called(own_course):
    names = ["ada", "李雷", "con", "nul.x", 'who? "me": <a|b>*', "dot. "]
    files = {f"{name}/answers.py": solution() for name in names}
    files |= {"bo/aux.py": answers(variance_explained=ENDLESS), "Ada/a:b.py": answers(pca="")}
    write_zip(own_course / "class.zip", files)
    command = ("grade", "class.zip", "--unconfined", "--workers", "2", "--out", "out")
    status, text = python("-m", "pcakit", *command, cwd=own_course, engine=True)
    assert status == 0, text
    scores = sorted(entry["score"] or 0 for entry in read_results(own_course / "out").values())
    assert scores == [90, 90, *[100] * len(names)], text
    assert len(list((own_course / "out/feedback").glob("*.html"))) == len(files)
    assert python("-m", "pcakit", *command, cwd=own_course, engine=True)[0] == 0


def test_pytest_runs_beside_a_notebook_that_travels_alone(course, tmp_path):
    files = Release(course).beside_notebook("from_scratch") | {"from_scratch.py": solution()}
    status, text = python("-m", "pytest", cwd=write_class(tmp_path / "课程 [1]", files))
    assert status == 0 and " passed" in text, text
