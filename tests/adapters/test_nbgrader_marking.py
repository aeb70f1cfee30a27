"""Written answers, regrading, deadlines and refusals, on a small course."""

import json
from datetime import datetime

import pytest

from leaks import leaks_in
from nbgrader_support import (
    MODEL_ANSWER,
    SMALL_SOLUTION,
    Classroom,
    answered,
    cell,
    save,
    stripped,
    write_small_course,
)

ANSWER = "Every point moves twice as far from the origin."
PNG = "iVBORw0KGgoAAAAA"
WRONG = "def double(x):\n    return x"
DEADLINE = (
    'Deadline("2030-01-01 01:00", "Europe/Paris", LatePolicy(per_day=0.125), '
    'extensions={"quentin": "2030-01-09 12:00"})'
)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    return Classroom(folder, write_small_course(folder / "course"), "small").open()


@pytest.fixture
def room(template, tmp_path):
    return template.copy(tmp_path / "room")


def work(room, written=None, **replacements):
    notebook = answered(room.released, SMALL_SOLUTION, **replacements)
    if written:
        cell(notebook, "written")["source"] = written
    return notebook


def shown(room, student, name):
    cells = json.loads(room.path("autograded", student).read_bytes())["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name)


def test_the_written_answer_reaches_the_marker_wherever_it_is(room):
    prose = {"cell_type": "markdown", "id": "new", "metadata": {}, "source": ANSWER}
    below, elsewhere, as_code = work(room), work(room), work(room, f"# {ANSWER}")
    below["cells"].insert(-1, prose)
    elsewhere["cells"].insert(0, prose)
    cell(as_code, "written")["cell_type"] = "code"
    in_question = work(room)
    in_question["cells"][-3]["source"] = "What does doubling do?\n" + ANSWER
    ways = {
        "plain": work(room, ANSWER),
        "stripped": stripped(work(room, ANSWER)),
        "below": below,
        "elsewhere": stripped(elsewhere),
        "as_code": stripped(as_code),
        "in_question": in_question,
    }
    for student, notebook in ways.items():
        room.hand_in(student, notebook)
    room.hand_in("split", work(room, ANSWER, double="def double(x):\n    pass"))
    room.hand_in("split", SMALL_SOLUTION, suffix=".py")
    drew = work(room)
    saved = {"output_type": "display_data", "metadata": {}, "data": {"image/png": PNG}}
    cell(drew, "code")["outputs"] = cell(drew, "answer")["outputs"] = [saved]
    room.hand_in("silent", drew)
    room.hand_in("blank", room.released.read_text())
    save(room.hand_in("attached", work(room)) / "essay.pdf", "%PDF")
    room.autograde()
    for student in [*ways, "split"]:
        assert ANSWER in shown(room, student, "written-1")["source"], student
        assert room.marks(student) == ({"double": 10, "written-1": None}, False, True), student
    assert room.marks("silent") == ({"double": 10, "written-1": 0}, False, False)
    assert room.marks("blank") == ({"double": 0, "written-1": 0}, False, False)
    assert room.marks("attached") == ({"double": 10, "written-1": None}, False, True)
    assert room.path("autograded", "silent").read_text().count(PNG) == 1
    assert "essay.pdf" in room.path("autograded", "attached").read_text()
    assert MODEL_ANSWER not in room.released.read_text()
    assert MODEL_ANSWER not in room.path("autograded", "blank").read_text()


def test_manual_marks_and_comments_survive_a_regrade(room):
    room.hand_in("ada", work(room, ANSWER, double=WRONG))
    room.hand_in("bo", "{")
    room.autograde()
    assert room.marks("bo")[1]
    with room.gradebook() as book:
        for name, mark in {"written-1": 4, "double": 3}.items():
            grade = book.find_grade(name, "small", "small", "ada")
            grade.manual_score, grade.needs_manual_grade = mark, False
        book.find_comment("written-1", "small", "small", "ada").manual_comment = "Nicely put."
        book.db.commit()
    room.autograde("--force")
    assert room.marks("ada") == ({"double": 0, "written-1": None}, False, False)
    room.hand_in("ada", work(room, ANSWER), at="2030-01-02 00:00:00 UTC")
    room.hand_in("bo", work(room))  # repaired
    room.autograde()
    assert room.marks("ada") == ({"double": 10, "written-1": None}, False, True)
    assert room.marks("bo") == ({"double": 10, "written-1": 0}, False, False)
    room.nbgrader("generate_feedback", "small")
    page = room.path("feedback", "ada", ".html").read_text()
    assert "Nicely put." in page and "Score: 7.0 / 15.0" in page
    write_small_course(room.course, points=20)
    room.join()
    room.nbgrader("generate_feedback", "small")
    assert "Score: 7.0 / 25.0" in room.path("feedback", "ada", ".html").read_text()


def test_edits_to_points_and_deadlines_take_effect(room):
    times = {
        "punctual": "2030-01-01 00:00:00 UTC",
        "late": "2030-01-02 00:00:01 UTC",
        "quentin": "2030-01-05 00:00:00 UTC",
        "granted": "2030-01-03 00:00:00 UTC",
        "undated": "last Tuesday",
    }
    for student, at in times.items():
        room.hand_in(student, work(room, ANSWER), at)
    room.autograde()
    with room.gradebook() as book:
        book.grant_extension("small", "granted", days=1)
        book.find_grade("written-1", "small", "small", "late").manual_score = 4
        book.db.commit()
    write_small_course(room.course, points=33, deadline=DEADLINE)
    room.join()
    rows = room.export()
    penalties = {student: float(row["late_submission_penalty"]) for student, row in rows.items()}
    assert penalties == {"punctual": 0, "late": 8.25, "quentin": 0, "granted": 4.12, "undated": 0}
    assert (rows["late"]["score"], rows["late"]["max_score"]) == ("28.75", "38.0")
    assert rows["late"]["duedate"] == "2030-01-01 00:00:00"
    assert room.marks("undated")[1]
    room.nbgrader("generate_assignment", "small", "--force")
    searched = {"the deadline": "Europe/Paris", "an extension": "quentin"}
    assert leaks_in(room.released.parent, searched) == {"the deadline"}
    write_small_course(room.course, points=33)
    room.join()
    row = room.export()["late"]
    assert (row["score"], row["duedate"]) == ("37.0", "")


def test_with_no_deadline_of_ours_nbgraders_own_policy_applies(room):
    with room.gradebook() as book:
        book.update_or_create_assignment("small", duedate=datetime(2029, 1, 1))
    room.join()
    room.hand_in("ada", work(room))
    room.autograde("--LateSubmissionPlugin.penalty_method=zero")
    assert room.export()["ada"]["late_submission_penalty"] == "10.0"


def test_nbgraders_filters_are_obeyed_and_graded_work_is_skipped(room):
    for student in ("ada", "007", "left out"):
        room.hand_in(student, work(room))
    room.autograde("--student", "007")
    assert [path.name for path in (room.root / "autograded").iterdir()] == ["007"]
    log = room.autograde("--CourseDirectory.student_id_exclude=left out").stderr
    assert "Skipping 007" in log and "ada: 10 of 10" in log
    assert not room.path("autograded", "left out").exists()


def test_an_answer_cannot_read_the_course_or_the_root(room):
    targets = {"course": room.course / "solutions/small.py", "root": room.root / "gradebook.db"}
    for student, target in targets.items():
        peek = f"def double(x):\n    open({str(target)!r}, 'rb').read()\n    return 2 * x"
        room.hand_in(student, work(room, double=peek))
    linked = room.hand_in("linked", room.released.read_text())
    (linked / "answers.py").symlink_to(targets["course"])
    room.autograde()
    assert [room.marks(student)[0]["double"] for student in [*targets, "linked"]] == [0, 0, None]


def test_without_confinement_it_refuses_until_the_instructor_opts_out(room):
    config = room.root / "nbgrader_config.py"
    missing = "import sys\nsys.modules['pyseccomp'] = None\n"
    config.write_text(missing + config.read_text())
    room.hand_in("ada", work(room))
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
    notebook = work(room)
    cell(notebook, "answer")["source"] += "\ndef check(name): pass"
    room.hand_in("ada", notebook)
    assert "cannot be graded" in room.autograde().stderr
    assert room.marks("ada")[0]["double"] == 0
    assert "runner is not in use" in shown(room, "ada", "double")["outputs"][0]["evalue"]
    config.write_text(ours)
    room.autograde()
    assert room.marks("ada")[0]["double"] == 10


def test_a_moved_course_is_reported_and_no_mark_is_touched(room):
    room.hand_in("ada", work(room))
    room.course.rename(room.course.with_name("moved"))
    refusal = room.autograde(check=False)
    assert refusal.returncode == 1 and "run `pcakit nbgrader` again" in refusal.stderr
    assert "Traceback" not in refusal.stderr and not (room.root / "autograded").exists()
