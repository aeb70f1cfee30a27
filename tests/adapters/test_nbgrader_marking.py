"""Marks by hand, regrading, feedback and export in nbgrader, on a small course."""

from nbgrader_support import (
    ANSWER,
    DEADLINE,
    SMALL_GRADER,
    SMALL_SOLUTION,
    WRONG,
    save,
    write_small_course,
)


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
    assert "AgreeWithMarks" not in room.nbgrader("generate_feedback", "small").stderr
    page = room.path("feedback", "ada", ".html").read_text()
    assert "Nicely put." in page and "Score: 7.0 / 15.0" in page
    write_small_course(room.course, points=20)
    room.join()
    room.nbgrader("generate_feedback", "small")
    assert "Score: 7.0 / 25.0" in room.path("feedback", "ada", ".html").read_text()


def test_nbgraders_filters_are_obeyed_and_graded_work_is_skipped(room):
    for student in ("ada", "007", "left out"):
        room.hand_in(student, room.work())
    room.autograde("--student", "007")
    assert [path.name for path in (room.root / "autograded").iterdir()] == ["007"]
    log = room.autograde("--CourseDirectory.student_id_exclude=left out").stderr
    assert "Skipping 007" in log and "ada: 10 of 10" in log
    assert not room.path("autograded", "left out").exists()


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
    assert scores == {"waiting": "", "marked": "8.0", "blank": "0.0", "unread": "10.0"}
    save(
        room.root / "mine.py",
        "from nbgrader.plugins import ExportPlugin\nclass E(ExportPlugin): ...",
    )
    refusal = room.nbgrader("export", "--exporter=mine.E", check=False)
    assert refusal.returncode == 1 and "would give 0" in refusal.stderr

    room.nbgrader("generate_feedback", "small")
    marked, waiting = (room.path("feedback", s, ".html").read_text() for s in ("marked", "waiting"))
    assert "Your mark: 8 of 15" in marked and "A marker gave this 8 points" in marked
    assert not any(untrue in marked for untrue in ("Not graded", "needs to look"))
    assert "costs 12.5% of the exercises" in marked
    assert "not a zero" in waiting and "Score: 0" not in waiting


def test_feedback_that_cannot_be_fetched_is_named_and_the_rest_is_released(room):
    (room.hand_in("by_hand", room.work()) / "timestamp.txt").unlink()
    save(room.hand_in("collected", room.work()) / "submission_secret.txt", "secret")
    room.autograde()
    room.nbgrader("generate_feedback", "small")
    log = room.nbgrader("release_feedback", "small").stderr
    assert "by_hand cannot fetch feedback" in log and "Traceback" not in log
    assert len(list((room.folder / "exchange/pca101/feedback").iterdir())) == 1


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
