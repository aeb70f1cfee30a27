"""What nbgrader's commands do when it is not safe or possible to grade."""

import contextlib
import sqlite3

import pytest

from nbgrader_support import (
    cell,
)


def test_an_answer_cannot_read_the_course_or_the_root(room):
    targets = {"course": room.course / "solutions/small.py", "root": room.root / "gradebook.db"}
    for student, target in targets.items():
        peek = f"def double(x):\n    open({str(target)!r}, 'rb').read()\n    return 2 * x"
        room.hand_in(student, room.work(double=peek))
    linked = room.hand_in("linked", room.released.read_text())
    (linked / "answers.py").symlink_to(targets["course"])
    room.autograde()
    assert [room.marks(student)[0]["double"] for student in [*targets, "linked"]] == [0, 0, None]


def test_without_confinement_it_refuses_until_the_instructor_opts_out(room):
    config = room.root / "nbgrader_config.py"
    missing = "import sys\nsys.modules['pyseccomp'] = None\n"
    config.write_text(missing + config.read_text())
    room.hand_in("ada", room.work())
    refusal = room.autograde(check=False)
    assert refusal.returncode == 1 and "c.Pcakit.confined = False" in refusal.stderr
    assert not (room.root / "autograded").exists()
    config.write_text(config.read_text() + "c.Pcakit.confined = False\n")
    room.autograde()
    assert room.marks("ada")[0]["double"] == 10


def test_without_our_runner_nothing_is_earned_and_the_notebook_says_why(room):
    config = room.root / "nbgrader_config.py"
    ours = config.read_text()
    config.write_text("import sys\nsys.modules['pcakit'] = None\n" + ours)
    notebook = room.work()
    cell(notebook, "answer")["source"] += "\ndef check(name): pass"
    room.hand_in("ada", notebook)
    assert "cannot be graded" in room.autograde().stderr
    assert room.marks("ada")[0]["double"] == 0
    assert "runner is not in use" in room.shown("ada", "double")["outputs"][0]["evalue"]
    config.write_text(ours)
    room.nbgrader("export")
    assert room.exported_rows()["ada"]["score"] == ""
    room.autograde()
    assert room.marks("ada")[0]["double"] == 10


def test_a_moved_course_is_reported_and_no_mark_is_touched(room):
    room.hand_in("ada", room.work())
    room.course.rename(room.course.with_name("moved"))
    refusal = room.autograde(check=False)
    assert refusal.returncode == 1 and "run `pcakit nbgrader` again" in refusal.stderr
    assert "Traceback" not in refusal.stderr and not (room.root / "autograded").exists()


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_gradebook_is_one_line(room, lock):
    config, database = room.root / "nbgrader_config.py", room.root / "gradebook.db"
    config.write_text(
        config.read_text() + f"c.CourseDirectory.db_url = 'sqlite:///{database}?timeout=0'"
    )
    room.hand_in("ada", room.work())
    with contextlib.closing(sqlite3.connect(database)) as other:
        other.execute(f"BEGIN {lock}")
        refusals = [room.autograde(check=False)]
        refusals += [room.nbgrader("export", check=False)] if lock == "EXCLUSIVE" else []
    for refusal in refusals:
        assert refusal.returncode == 1 and "database is locked" in refusal.stderr
        assert refusal.stderr.count("ERROR") == 1 and refusal.stderr.count("\n") < 3


def test_marks_from_another_secret_are_refused(room):
    room.hand_in("ada", room.work())
    room.autograde()
    (room.course / ".pcakit/secret").write_text("another")
    refusal = room.autograde(check=False)
    assert refusal.returncode == 1 and "Copy .pcakit/secret" in refusal.stderr
