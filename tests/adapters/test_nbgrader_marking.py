"""Written answers, regrading, deadlines and refusals, on a small course."""

import contextlib
import sqlite3
from datetime import datetime

import pytest

from leaks import leaks_in
from nbgrader_support import (
    MODEL_ANSWER,
    SMALL_GRADER,
    SMALL_LESSON,
    SMALL_SOLUTION,
    Classroom,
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
    return Classroom(folder, write_small_course(folder / "course"), "small").with_gradebook().open()


@pytest.fixture
def room(template, tmp_path):
    return template.copy(tmp_path / "room")


def test_the_written_answer_reaches_the_marker_wherever_it_is(room):
    prose = {"cell_type": "markdown", "id": "new", "metadata": {}, "source": ANSWER}
    below, elsewhere, as_code = room.work(), room.work(), room.work(f"# {ANSWER}")
    below["cells"].insert(-1, prose)
    elsewhere["cells"].insert(0, prose)
    cell(as_code, "written")["cell_type"] = "code"
    in_question = room.work()
    in_question["cells"][-3]["source"] = "What does doubling do?\n" + ANSWER
    in_comments = room.work()
    cell(in_comments, "answer")["source"] += f"\n# {ANSWER}"
    ways = {
        "plain": room.work(ANSWER),
        "stripped": stripped(room.work(ANSWER)),
        "below": below,
        "elsewhere": stripped(elsewhere),
        "as_code": stripped(as_code),
        "in_question": in_question,
        "in_comments": in_comments,
    }
    for student, notebook in ways.items():
        room.hand_in(student, notebook)
    room.hand_in("split", room.work(ANSWER, double="def double(x):\n    pass"))
    room.hand_in("split", SMALL_SOLUTION, suffix=".py")
    drew = room.work()
    saved = {"output_type": "display_data", "metadata": {}, "data": {"image/png": PNG}}
    cell(drew, "setup")["outputs"] = cell(drew, "answer")["outputs"] = [saved]
    room.hand_in("silent", drew)
    room.hand_in("blank", room.released.read_text())
    save(room.hand_in("attached", room.work()) / "essay.pdf", "%PDF")
    room.autograde()
    for student in [*ways, "split"]:
        assert ANSWER in room.shown(student, "written-1")["source"], student
        assert room.marks(student) == ({"double": 10, "written-1": None}, False, True), student
    assert room.marks("silent") == ({"double": 10, "written-1": 0}, False, False)
    assert room.marks("blank") == ({"double": 0, "written-1": 0}, False, False)
    assert room.marks("attached") == ({"double": 10, "written-1": None}, False, True)
    assert room.path("autograded", "silent").read_text().count(PNG) == 1
    assert "essay.pdf" in room.path("autograded", "attached").read_text()
    assert MODEL_ANSWER not in room.released.read_text()
    assert MODEL_ANSWER not in room.path("autograded", "blank").read_text()


def test_manual_marks_and_comments_survive_a_regrade(room):
    room.hand_in("ada", room.work(ANSWER, double=WRONG))
    room.hand_in("bo", "{")
    room.autograde()
    assert room.marks("bo")[1]
    room.mark("ada", written=4, double=3)
    with room.gradebook() as book:
        book.find_comment("written-1", "small", "small", "ada").manual_comment = "Nicely put."
        book.db.commit()
    room.autograde("--force")
    assert room.marks("ada") == ({"double": 0, "written-1": None}, False, False)
    room.hand_in("ada", room.work(ANSWER), at="2030-01-02 00:00:00 UTC")
    room.hand_in("bo", room.work())  # repaired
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
        room.hand_in(student, room.work(ANSWER), at)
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
    room.hand_in("ada", room.work())
    room.autograde("--LateSubmissionPlugin.penalty_method=zero")
    assert room.export()["ada"]["late_submission_penalty"] == "10.0"


def test_nbgraders_filters_are_obeyed_and_graded_work_is_skipped(room):
    for student in ("ada", "007", "left out"):
        room.hand_in(student, room.work())
    room.autograde("--student", "007")
    assert [path.name for path in (room.root / "autograded").iterdir()] == ["007"]
    log = room.autograde("--CourseDirectory.student_id_exclude=left out").stderr
    assert "Skipping 007" in log and "ada: 10 of 10" in log
    assert not room.path("autograded", "left out").exists()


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


def test_a_written_answer_is_rendered_with_its_pictures_and_nothing_live(room):
    notebook = room.work(
        "**Twice** $x^2$ ![p](attachment:p.png) <img src=https://example.invalid/a onerror=a()>"
        "\n\n```\n\n\n<script>b()</script>\n```"
    )
    cell(notebook, "written")["attachments"] = {"p.png": {"image/png": PNG}}
    drawn = {"output_type": "display_data", "metadata": {}, "data": {"image/png": PNG + "BBBB"}}
    notebook["cells"].insert(-1, {"cell_type": "code", "source": "plot()", "outputs": [drawn]})
    room.hand_in("ada", notebook)
    room.autograde()
    room.nbgrader("generate_feedback", "small")
    page = room.path("feedback", "ada", ".html").read_text()
    assert "<strong>Twice</strong>" in page and "<msup>" in page
    assert page.count(f'src="data:image/png;base64,{PNG}') == 2
    assert not any(live in page for live in ("example.invalid", "onerror", "<script>b()"))
    assert "written answer still to be marked" in page


def test_an_edited_lesson_is_not_taken_for_the_students_text(room):
    room.hand_in("answered", stripped(room.work(ANSWER)))
    room.hand_in("silent", stripped(room.work()))
    lesson = room.course / "solutions/small.md"
    for question in ("Explain scaling.", "Why is it linear?"):
        lesson.write_text(
            SMALL_LESSON.replace("What does doubling do to a cloud of points?", question)
        )
        room.open("--force")
    room.autograde()
    assert ANSWER in room.shown("answered", "written-1")["source"]
    assert "cloud" not in room.path("autograded", "answered").read_text()
    assert room.marks("silent") == ({"double": 10, "written-1": 0}, False, False)


def test_work_that_changes_under_the_same_timestamp_asks_for_another_look(room):
    for student in ("rewrote", "recoded"):
        room.hand_in(student, room.work(ANSWER))
    room.autograde()
    for student in ("rewrote", "recoded"):
        room.mark(student, written=5)
    room.hand_in("rewrote", room.work("No idea."))
    room.hand_in("recoded", room.work(ANSWER, double="def double(x):\n    return x + x"))
    room.autograde()
    assert room.marks("rewrote")[1:] == (True, True)
    assert room.marks("recoded")[1:] == (False, False)
    assert room.scores() == {"rewrote": 15, "recoded": 15}


def test_the_later_change_of_a_due_date_rules_and_says_so(room):
    def set_in_formgrader(due):
        with room.gradebook() as book:
            book.update_or_create_assignment("small", duedate=due)

    write_small_course(room.course, deadline=DEADLINE)
    room.hand_in("ada", room.work(), at="2030-01-10 00:00:00 UTC")
    room.hand_in("quentin", room.work(), at="2030-01-10 00:00:00 UTC")
    room.autograde()
    assert room.scores() == {"ada": 0, "quentin": 8.75}
    set_in_formgrader("2030-01-11 00:00:00 UTC")
    assert "as set in nbgrader. That rules" in room.autograde().stderr
    assert room.scores() == {"ada": 10, "quentin": 10}
    write_small_course(room.course, deadline=DEADLINE.replace("01-01 01", "01-08 01"))
    assert "Deadline in course_config.py rules" in room.join().stdout
    assert room.scores() == {"ada": 7.5, "quentin": 8.75}


def test_export_and_feedback_follow_a_due_date_an_extension_and_a_resubmission(room):
    write_small_course(room.course, points=9.3, deadline=DEADLINE)
    for student in ("moved", "granted", "resubmitted"):
        room.hand_in(student, room.work(), at="2030-01-03 00:00:00 UTC")
    room.hand_in("punctual", room.work())
    assert "moved: 9.3 of 9.3, less 2.33 for lateness" in room.autograde().stderr
    with room.gradebook() as book:
        book.update_or_create_assignment("small", duedate="2030-01-02 00:00:00 UTC")
    room.hand_in("resubmitted", room.work(double=WRONG), at="2030-01-03 00:00:01 UTC")
    assert "punctual" not in room.nbgrader("export").stderr
    scores = {student: row["score"] for student, row in room.exported_rows().items()}
    assert scores == {"moved": "8.14", "granted": "8.14", "resubmitted": "0.0", "punctual": "9.3"}
    with room.gradebook() as book:
        book.grant_extension("small", "granted", days=1)
    room.hand_in("punctual", room.work(double=WRONG), at="2030-01-01 00:00:01 UTC")
    assert "moved:" not in room.nbgrader("generate_feedback", "small").stderr
    page = room.path("feedback", "granted", ".html").read_text()
    assert "Your mark: 9.3 of" in page and "Handed in late" not in page
    assert "Your mark: 0 of" in room.path("feedback", "punctual", ".html").read_text()


def test_ungraded_work_is_no_zero_in_the_export_or_the_feedback_until_it_is_marked(room):
    write_small_course(room.course, deadline=DEADLINE)
    for student in ("waiting", "marked"):
        room.hand_in(student, "{", at="2030-01-02 00:00:00 UTC")
    room.hand_in("blank", room.released.read_text())
    room.hand_in("unread", room.work(ANSWER))
    room.autograde()
    room.nbgrader("generate_feedback", "small")
    room.hand_in("new", room.work())
    room.mark("marked", double=8, written=1)
    with room.gradebook() as book:
        book.update_or_create_student("waiting", last_name="King, Jr.")
    log = room.nbgrader("export").stderr
    assert "left empty: new (small), waiting (small)" in log and "a part: unread (small)" in log
    rows = [line.split(",") for line in (room.root / "grades.csv").read_text().splitlines()[1:]]
    scores = {row[3]: row[-2] for row in rows}
    assert scores == {"waiting": "", "marked": "9.0", "blank": "0.0", "unread": "10.0"}
    save(
        room.root / "mine.py",
        "from nbgrader.plugins import ExportPlugin\nclass E(ExportPlugin): ...",
    )
    refusal = room.nbgrader("export", "--exporter=mine.E", check=False)
    assert refusal.returncode == 1 and "would give 0" in refusal.stderr

    room.nbgrader("generate_feedback", "small")
    marked, waiting = (room.path("feedback", s, ".html").read_text() for s in ("marked", "waiting"))
    assert "Your mark: 9 of 15" in marked and "A marker gave this 8 points" in marked
    assert not any(untrue in marked for untrue in ("Not graded", "needs to look", "which costs"))
    assert "not a zero" in waiting and "Score: 0" not in waiting


def test_feedback_that_cannot_be_fetched_is_named_and_the_rest_is_released(room):
    (room.hand_in("by_hand", room.work()) / "timestamp.txt").unlink()
    save(room.hand_in("collected", room.work()) / "submission_secret.txt", "secret")
    room.autograde()
    room.nbgrader("generate_feedback", "small")
    log = room.nbgrader("release_feedback", "small").stderr
    assert "by_hand cannot fetch feedback" in log and "Traceback" not in log
    assert len(list((room.folder / "exchange/pca101/feedback").iterdir())) == 1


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


def test_exercises_come_and_go_after_submissions_and_no_mark_by_hand_is_lost(room):
    config = room.course / "course_config.py"
    write_small_course(room.course, halve=4)
    room.open("--force")
    room.hand_in("ada", room.work(ANSWER))
    room.hand_in("bo", room.work(halve="def halve(x):\n    raise NotImplementedError"))
    room.autograde()
    room.mark("ada", halve=3, written=5)
    config.write_text(config.read_text().replace(', "halve": Exercise(4)', ""))
    room.open("--force")
    assert room.scores() == {"ada": 15, "bo": 10} and room.export()["ada"]["max_score"] == "15.0"
    room.nbgrader("generate_feedback", "small")
    write_small_course(room.course, halve=4)
    room.join()
    assert room.scores() == {"ada": 18, "bo": 10}
    write_small_course(room.course, halve=0)
    room.open("--force")
    assert room.marks("bo") == ({"double": 10, "halve": 0, "written-1": 0}, False, False)


def test_doubtful_work_is_flagged_once_and_no_hidden_input_is_shown(room):
    grader = SMALL_GRADER.replace("1.0, 3.0", "1.0, 87531.0").replace("2, 6", "2, 175062")
    save(room.course / "autograder/hidden/__init__.py", "")
    save(room.course / "autograder/hidden/small/test_hidden_small.py", grader)
    room.hand_in("ada", room.work(double="def double(x):\n    return np.minimum(2 * x, 9)"))
    room.hand_in("rivals", room.work(double=WRONG))
    room.hand_in("rivals", SMALL_SOLUTION, suffix=".py")
    assert "rivals is flagged: These files are equally complete" in room.autograde().stderr
    assert room.marks("rivals")[:2] == ({"double": 10, "written-1": 0}, True)
    assert "1 of 2 checks passed" in room.path("autograded", "ada").read_text()
    assert "87531" not in room.path("autograded", "ada").read_text()
    with room.gradebook() as book:
        book.find_submission_notebook("small", "small", "rivals").flagged = False
        book.db.commit()
    room.autograde("--force")
    assert not room.marks("rivals")[1]
