"""The commands as a learner or an author types them."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pcakit.cli import main
from support import ROOT, answers, edit, notebook, pcakit, solution, wait_for, write_class

ROWS = (
    "def eigendecompose(C):\n    values, vectors = np.linalg.eigh(C)\n    return values, vectors.T"
)


def run_pytest(*args, cwd):
    return subprocess.run(
        [sys.executable, "-m", "pytest", *args], cwd=cwd, capture_output=True, text=True
    )


@pytest.fixture
def run_here(monkeypatch, capsys):
    """Like `pcakit`, but in this process, for a command that ends before it grades anything."""

    def run(*args, cwd):
        monkeypatch.chdir(cwd)
        status = main(list(map(str, args)))
        return subprocess.CompletedProcess(args, status, *capsys.readouterr())

    return run


def assert_one_line(finished, *words):
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (2, "", 1), (
        finished.stderr
    )
    assert all(word in finished.stderr for word in words), finished.stderr


@pytest.mark.parametrize(
    ("args", "word"),
    [
        ("check nowhere.py", "nowhere.py"),
        ("check docs", "folder"),
        ("check --course docs", "course_config.py"),
        ("check --assignment nope", "nope"),
        ("grade nowhere", "nowhere"),
        ("grade examples/class --assignment nope", "from_scratch"),
        ("grade examples/class --sheet nowhere.csv", "nowhere.csv"),
        ("grade examples/class --workers 0", "--workers"),
        ("hint nope", "standardize"),
        ("init README.md", "not a folder"),
        ("gradescope README.md --assignment from_scratch", "already exists"),
        ("dance", "dance"),
    ],
)
def test_bad_usage_gets_one_line(run_here, args, word):
    assert_one_line(run_here(*args.split(), cwd=ROOT), word)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("points=15", "points=-1", ["line", "points", "-1"]),
        ("points=15", "points='15'", ["points"]),
        ("points=15", "pionts=15", ["pionts"]),
        ("cpu_seconds=2", "cpu_seconds=0", ["limits.cpu_seconds"]),
        ("convention_share=0.8", "convention_share=80", ["convention_share"]),
        ('"sklearn",', '"scikit-learn",', ["banned"]),
        ("Exercise(points=15)", "15", ["exercises['standardize']"]),
        ("config = Config(", "config = Config((", ["line"]),
        ("config = ", "settings = ", ["config ="]),
    ],
)
def test_a_bad_config_names_the_field(run_here, tmp_path, old, new, words):
    edit(Path(shutil.copy(ROOT / "course_config.py", tmp_path)), old, new)
    assert_one_line(run_here("check", cwd=tmp_path), "course_config.py", *words)


def test_check_finds_the_work_and_its_exit_status_tells(own_course):
    untouched = pcakit("check", cwd=own_course)
    assert (untouched.returncode, untouched.stdout.count("not attempted")) == (1, 8)
    (own_course / "assignments/from_scratch.py").write_text(solution())
    assert pcakit("check", cwd=own_course / "assignments").returncode == 0
    assert "Score: 100 of 100" in pcakit("check", "--all", cwd=own_course).stdout
    assert run_pytest(cwd=own_course).returncode == 0
    assert run_pytest("autograder/hidden", cwd=own_course).returncode == 0


def test_check_and_plain_pytest_give_the_same_diagnosis(own_course):
    (own_course / "assignments/from_scratch.py").write_text(answers(eigendecompose=ROWS))
    for finished in (pcakit("check", cwd=own_course), run_pytest(cwd=own_course)):
        assert finished.returncode == 1
        assert "Your eigenvectors are the rows of the matrix." in finished.stdout
        assert "It depends on `eigendecompose`" in finished.stdout
        assert "Traceback" not in finished.stdout and len(finished.stdout.splitlines()) < 70


def test_plain_pytest_fails_stubs_and_a_changed_argument(own_course):
    assert " passed" not in run_pytest(cwd=own_course).stdout.splitlines()[-1]
    in_place = "def project(Z, vectors, k):\n    scores = Z @ vectors[:, :k]\n    Z += 1\n    return scores"
    (own_course / "mine.py").write_text(answers(project=in_place))
    finished = run_pytest("--submission=mine.py", "-k", "project", cwd=own_course)
    assert finished.returncode == 1
    assert "changes a value" in finished.stdout


@pytest.mark.parametrize("name", ["mine.py", "mine.ipynb"])
def test_check_follows_imports_of_a_learners_own_scripts(own_course, name):
    source = answers(
        project="import math, helpers\ndef project(Z, vectors, k):\n    return Z @ helpers.first(vectors, k)"
    )
    files = {
        name: source if name.endswith(".py") else notebook(source),
        "helpers.py": "from kit.columns import first",
        "kit/columns.py": "def first(vectors, k):\n    return vectors[:, :k]",
        "unrelated.py": solution(),
    }
    write_class(own_course / "work", files)
    finished = pcakit("check", f"work/{name}", cwd=own_course)
    assert finished.returncode == 0
    assert "Hand in helpers.py, kit/columns.py too" in finished.stdout


def test_check_gives_nothing_for_importing_the_solution(own_course):
    (own_course / "mine.py").write_text("from solutions.from_scratch import standardize")
    assert "No module named 'solutions'" in pcakit("check", "mine.py", cwd=own_course).stdout


def test_personal_pytest_settings_cannot_skip_a_grader(own_course):
    (own_course / "mine.py").write_text(answers(eigendecompose=ROWS))
    finished = pcakit(
        "check", "mine.py", cwd=own_course, env=os.environ | {"PYTEST_ADDOPTS": "-k project"}
    )
    assert "vectors-as-rows" in finished.stdout


def test_hints_come_one_step_at_a_time(run_here, own_course):
    shown = [run_here("hint", "project", cwd=own_course).stdout for _ in range(4)]
    assert [text.count("Hint ") for text in shown] == [1, 1, 1, 3]
    assert [text[:6] for text in shown[:3]] == ["Hint 1", "Hint 2", "Hint 3"]


def test_watch_keeps_to_the_first_unfinished_function(own_course):
    log = own_course / "log"
    with log.open("w") as output:
        watcher = subprocess.Popen(
            [sys.executable, "-m", "pcakit", "check", "--watch"], cwd=own_course, stdout=output
        )
    try:
        wait_for(lambda: "0 of 8 passed" in log.read_text())
        (own_course / "assignments/from_scratch.py").write_text(
            answers(eigendecompose=ROWS, project="")
        )
        wait_for(lambda: "5 of 8 passed" in log.read_text())
        assert "rows of the matrix" in log.read_text() and "project" not in log.read_text()
        (own_course / "draft").write_text(solution())
        (own_course / "draft").replace(own_course / "assignments/from_scratch.py")
        wait_for(lambda: "8 of 8 passed" in log.read_text())
    finally:
        watcher.send_signal(signal.SIGINT)
    assert watcher.wait(30) == 130


def test_init_and_build_never_overwrite_answers(run_here, own_course):
    mine = own_course / "assignments/from_scratch.py"
    mine.write_text(solution())
    assert_one_line(run_here("init", own_course, cwd=ROOT), "from_scratch.py")
    assert_one_line(pcakit("build", cwd=own_course), "from_scratch.py")
    assert mine.read_text() == solution()


def test_the_secret_is_made_once_and_kept_out_of_git_and_of_copies(own_course, tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=own_course, check=True)
    secrets = set()
    for out in ("a", "b"):
        pcakit("grade", "assignments/from_scratch.py", "--out", tmp_path / out, cwd=own_course)
        secrets.add((own_course / ".pcakit/secret").read_text())
    assert len(secrets) == 1
    assert (own_course / ".pcakit/secret").stat().st_mode & 0o077 == 0
    assert b".pcakit" not in subprocess.check_output(
        ["git", "status", "--short", "-uall"], cwd=own_course
    )
    pcakit("init", tmp_path / "copy", cwd=own_course)
    assert not (tmp_path / "copy/.pcakit").exists()


def test_no_code_among_the_submissions_is_ever_loaded(own_course):
    folder = own_course / "handed_in"
    folder.mkdir()
    for name in ("course_config", "conftest", "numpy", "argparse"):
        (folder / f"{name}.py").write_text("open('planted', 'w')")
    (folder / "ada.py").write_text(solution())
    subprocess.run([sys.executable, "-m", "pcakit", "grade", "."], cwd=folder, check=True)
    assert not (folder / "planted").exists()


def test_without_confinement_grade_needs_the_flag(own_course, tmp_path):
    (tmp_path / "pyseccomp.py").write_text("raise ImportError('not on this machine')")
    options = {"cwd": own_course, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    command = ("grade", "solutions/from_scratch.py", "--out", "out")
    assert_one_line(pcakit(*command, **options), "--unconfined")
    assert pcakit("check", "solutions/from_scratch.py", **options).returncode == 0
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    assert pcakit(*command, **options, stdin=terminal).returncode == 0
    assert pcakit(*command, "--unconfined", **options).returncode == 0
    assert '"confinement": "none"' in (own_course / "out/results.json").read_text()
