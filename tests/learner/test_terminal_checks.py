"""What `check`, `hint` and `check --watch` understand and show."""

import json
import os
import re
import shutil
import subprocess
import sys
import termios
import threading
from pathlib import Path

import pytest

from pcakit.cli import main
from pcakit.learner.remaining import written_reminder
from support import ROOT, answers, edit, solution, wait_for

TRANSPOSED = "def project(Z, vectors, k):\n    return Z @ vectors.T[:, :k]"


@pytest.fixture
def run(own_course, monkeypatch, capsys):
    monkeypatch.chdir(own_course)

    def run(*args):
        return main(list(args)), " ".join("".join(capsys.readouterr()).split())

    return run


def test_check_and_hint_understand_names(run):
    Path("assignments/from_scratch.py").write_text(answers(project=TRANSPOSED))
    status, text = run("check", "standardize")
    assert (status, "1 of 1 passed" in text, "project" in text) == (0, True, False)
    assert (
        "1 of 2 passed" in run("check", "assignments/from_scratch.py", "project", "standardize")[1]
    )
    assert "0 of 3 passed" in run("check", "in_practice")[1]
    for command in ("check", "hint"):
        status, text = run(command, "standardise")
        assert status == 2 and text.endswith('Did you mean "standardize"?')
    assert run("hint")[1].startswith("Hint 1 of 3 for project")
    assert "fails this hidden check" in run("check", "--all", "project")[1]
    assert "hidden" not in run("check", "project")[1]


def test_a_copy_without_hidden_graders_says_that_it_ran_none(run):
    Path("mine.py").write_text(solution())
    shutil.rmtree("autograder/hidden")
    status, text = run("check", "--all", "mine.py", "project")
    assert status == 0 and "no hidden graders" in text and "Score" not in text


def test_an_optional_exercise_may_be_left(run, own_course):
    edit(own_course / "course_config.py", '"pca": Exercise(points=10)', '"pca": Exercise(points=0)')
    Path("assignments/from_scratch.py").write_text(answers(pca=""))
    status, text = run("check")
    assert status == 0 and text.endswith("Optional, and not attempted: pca.")
    assert "nothing to hint at" in run("hint")[1]
    finished = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True)
    assert finished.returncode == 0 and "skipped" in finished.stdout


def test_a_breakpoint_costs_nothing_and_an_unlisted_library_is_named(run):
    paused = "def project(Z, vectors, k):\n    import pdb, psutil\n    breakpoint()\n    pdb.set_trace()\n    return Z @ vectors[:, :k]"
    Path("mine.py").write_text(answers(project=paused))
    status, text = run("check", "mine.py", "project")
    assert status == 0 and "`psutil`, which is not one of the course's" in text


def test_a_failing_plot_is_saved_and_a_script_is_told_of_the_written_answer(run):
    wrong = "def plot_scores(scores, labels, ratios, ax):\n    ax.plot(scores[:, 0])"
    Path("mine.py").write_text(answers("interpretation", plot_scores=wrong))
    text = run("check", "mine.py")[1]
    assert Path(re.search(r"saved in (\S+)", text)[1]).read_bytes().startswith(b"\x89PNG")
    Path("mine.py").write_text(solution("interpretation"))
    status, text = run("check", "mine.py")
    assert status == 0 and "Not checked: the written answer" in text and "saved in" not in text


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(
    ("texts", "is_blank"),
    [
        (["YOUR ANSWER HERE"], True),
        (["YOUR ANSWER HERE\n", ""], True),
        (["PC1 is phenols."], False),
        (["YOUR ANSWER HERE\n\nPC1 is phenols."], False),
        (["YOUR ANSWER HERE", "PC1 is phenols."], False),
    ],
)
def test_a_blank_written_answer_is_told_from_a_given_one(
    course, tmp_path, texts, is_blank, has_ids
):
    lesson = json.loads((ROOT / "assignments/interpretation.ipynb").read_bytes())
    cells = lesson["cells"]
    place = next(n for n, cell in enumerate(cells) if cell["id"].startswith("written"))
    cells[place]["source"] = texts[0]
    cells[place + 1 : place + 1] = [{"cell_type": "markdown", "source": t} for t in texts[1:]]
    for cell in [] if has_ids else cells:
        cell.pop("id", None)
    (tmp_path / "mine.ipynb").write_text(json.dumps(lesson))
    notes = written_reminder(course, "interpretation", [tmp_path / "mine.ipynb"])
    assert ("is blank" in "".join(notes)) == is_blank
    assert is_blank or not has_ids or notes == []


def test_watch_fits_a_small_terminal_and_has_keys(own_course):
    wrong = solution("in_practice").replace("self.components_.T", "self.components_")
    (own_course / "assignments/in_practice.py").write_text(wrong)
    keyboard, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    env = {k: v for k, v in os.environ.items() if k not in ("LINES", "COLUMNS")} | {"TERM": "xterm"}
    command = [sys.executable, "-m", "pcakit", "check", "--watch"]
    watcher = subprocess.Popen(command, cwd=own_course, env=env, stdin=terminal, stdout=terminal)
    written = bytearray()

    def read():
        while not written.endswith(b"quit\r\n"):
            written.extend(os.read(keyboard, 4096))

    def screen(*words):
        def latest():
            return written.decode(errors="replace").rpartition("\x1b[2J")[2]

        wait_for(lambda: all(word in latest() for word in (*words, "q: quit")))
        lines = re.sub(r"\x1b\[\d+m", "", latest()).split("\r\n")
        return sum(max(1, -(-len(line) // 80)) for line in lines)

    threading.Thread(target=read, daemon=True).start()
    try:
        assert screen("✗ PCA", "2 of 3 passed") <= 24
        os.write(keyboard, b"h")
        assert screen("✗ PCA", "Hint 1 of 3 for PCA", "press m") <= 24
        os.write(keyboard, b"m")
        assert screen("m: less") > 24
        (own_course / "assignments/in_practice.py").write_text(solution("in_practice"))
        screen("Well done")
        os.write(keyboard, b"q")
        assert watcher.wait(30) == 0
    finally:
        watcher.kill()
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
