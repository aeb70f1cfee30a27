"""Due dates, extensions and late penalties in nbgrader, on a small course."""

from datetime import datetime

from leaks import leaks_in
from nbgrader_support import ANSWER, DEADLINE, WRONG, save, write_small_course
from support import pcakit, read_results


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


def test_late_work_that_is_marked_by_hand_gets_the_total_of_pcakit_grade(room, tmp_path):
    write_small_course(room.course, deadline=DEADLINE)
    save(room.course / "autograder/hidden/small/__init__.py", "")
    handed_in = {
        "raised": (room.work(ANSWER, double=WRONG), {"double": 7.3, "written": 4}),
        "lowered": (room.work(ANSWER), {"double": 1, "written": 0}),
        "damaged": ("{", {"double": 8, "written": 1}),
    }
    rows = ["student,item,points,comment"]
    for student, (work, _) in handed_in.items():
        room.hand_in(student, work, at="2030-01-03 00:00:00 UTC")
    room.autograde()
    for student, (_, marks) in handed_in.items():
        room.mark(student, **marks)
        rows += [f"{student},{item},{points}," for item, points in marks.items()]
    out = tmp_path / "out"
    save(out / "marks.csv", "\n".join(rows))
    done = pcakit("grade", room.root / "submitted", "--out", out, cwd=room.course)
    assert done.returncode == 0, done.stderr
    totals = {student: result["total"] for student, result in read_results(out).items()}
    assert totals == {"raised": 9.48, "lowered": 0.75, "damaged": 7}
    room.nbgrader("export")
    assert {student: float(row["score"]) for student, row in room.exported_rows().items()} == totals

    room.mark("raised", double=None)  # taken back
    room.nbgrader("generate_feedback", "small", "--student", "raised")
    assert "Your mark: 4 of 15" in room.path("feedback", "raised", ".html").read_text()
    room.mark("lowered", double=4)
    assert "Skipping lowered" in room.autograde().stderr
    assert room.scores()["lowered"] == 3
