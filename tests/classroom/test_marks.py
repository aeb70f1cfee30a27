"""People's marks and the pages, on results that are made up and so cost nothing to grade."""

import csv
import io
import json
import random
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.downloads import intake_of
from pcakit.classroom import report
from pcakit.classroom.attention import Attention, by_reason
from pcakit.classroom.handmarks import HandMarks, read_hand_marks
from pcakit.classroom.marks import Marker
from pcakit.classroom.returning import add_feedback_zip
from pcakit.classroom.roster import Person
from pcakit.classroom.staging import staged
from pcakit.classroom.store import open_store
from pcakit.config import Assignment, Exercise
from pcakit.model.results import Check, ExerciseResult, SubmissionResult
from pcakit.model.scoring import tally
from pcakit.render.feedback import Feedback
from pcakit.render.html import render_feedback

NAMES = [f"step{n}" for n in range(8)]
SETTINGS = Assignment({name: Exercise(10) for name in NAMES}, written_points=20)


def result_of(student, faults=()):
    """`faults` gives the behaviour of each wrong exercise."""
    exercises = {name: ExerciseResult("passed", 10, 10, credit=1) for name in NAMES}
    for name, behaviour in dict(faults).items():
        code = f"def {name}(X):\n    return X * {behaviour}"
        exercises[name] = ExerciseResult("failed", 0, 10, code=code, behaviour=str(behaviour))
    return SubmissionResult(student, "graded", None, 80, exercises)


def marks_of(intake, faults=lambda: (), hand=None):
    marker = Marker(SETTINGS, intake, hand or HandMarks(), {})
    return [
        marker.mark(h, result_of(h.student, faults()), f"{h.student}.html", "work", "written")
        for h in intake.handins
    ]


def feedback_on(result, by_hand=(), comments=()):
    added_up = tally(result, SETTINGS, 0, dict(by_hand))
    return Feedback("Ada", "a", SETTINGS, result, added_up, dict(by_hand), dict(comments))


ROWS = st.dictionaries(
    st.tuples(
        st.sampled_from(["007", "ada", "Zoë"]), st.sampled_from(["step0", "written", "total"])
    ),
    st.tuples(
        st.integers(0, 40).map(lambda quarters: quarters / 4),
        st.text('ab é,;"\n=', max_size=12).map(str.strip),
        st.integers(0, 2),
    ),
)


@settings(max_examples=60)
@given(ROWS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]))
def test_every_row_counts_however_it_is_shared_out_and_saved(
    tmp_path_factory, rows, separator, encoding
):
    files = [tmp_path_factory.getbasetemp() / f"marks-{marker}.csv" for marker in range(3)]
    for marker, path in enumerate(files):
        with path.open("w", newline="", encoding=encoding) as file:
            writer = csv.writer(file, delimiter=separator)
            writer.writerow(["student", "item", "points", "comment"])
            for (student, item), (points, comment, whose) in rows.items():
                if whose == marker:
                    number = f"{points:g}".replace(".", "," if separator == ";" else ".")
                    writer.writerow([student.lstrip("0"), item, number, comment])
    intake = intake_of(["007.py", "ada.py", "Zoë.py"])
    hand = read_hand_marks(files, intake, SETTINGS)
    assert hand.problems == []
    for mark in marks_of(intake, hand=hand):
        own = {item: row for (student, item), row in rows.items() if student == mark.student}
        points = {"step0": 10, "written": 0} | {item: row[0] for item, row in own.items()}
        assert mark.tally.total == points.get("total", 70 + points["step0"] + points["written"])
        assert {i: r.comment for i, r in mark.by_hand.items()} == {i: r[1] for i, r in own.items()}


def test_lateness_costs_a_share_of_the_exercises_alone():
    result = result_of("ada", {"step0": 1})
    assert tally(result, SETTINGS, 0.5, {"step0": 4, "written": 20}).total == 37 + 20
    assert tally(result, SETTINGS, 0.5, {"total": 90, "written": 20}).total == 90


def test_work_that_was_not_run_has_a_mark_only_once_a_person_gives_all_of_it():
    unread = SubmissionResult("ada", "ungradable", reason="It is cut short.")
    assert tally(unread, SETTINGS, 0, {"step0": 10, "written": 20}).total is None
    assert tally(unread, SETTINGS, 0, dict.fromkeys(NAMES, 5)).total == 40
    page = render_feedback(feedback_on(unread, {"total": 55}))
    assert "55 of 100 points" in page and "Not graded" not in page


def test_a_name_that_excel_has_lost_is_taken_from_the_download():
    intake = intake_of(["王伟_11_901_hw.py", "amesada_12_902_hw.py"])
    for handin, name in zip(intake.handins, ["?, ?", "Ames, Ada"], strict=True):
        handin.members = [Person(handin.student, name)]
    assert [mark.label for mark in marks_of(intake)] == ["王伟 (11)", "Ames, Ada (12)"]


def test_a_student_on_zero_needs_a_look():
    [mark] = marks_of(intake_of(["ada.py"]), lambda: dict.fromkeys(NAMES, 1))
    assert list(by_reason([mark]).values()) == [[mark]]


def test_a_sound_convention_is_not_shown_beside_failed_checks():
    checks = [Check(f"check {n}", False, False) for n in range(7)]
    result = result_of("ada")
    result.exercises["step0"] = ExerciseResult("failed", 8, 10, convention=True, checks=checks)
    page = render_feedback(feedback_on(result))
    assert "8 / 10" in page and "0 of 7" not in page


def test_canvas_gets_a_file_of_the_kind_that_it_handed_out(tmp_path):
    own = ["a_1_11_hw.py", "b_LATE_2_12_hw.ipynb", "c_3_13_hw.zip"]
    intake = intake_of([*own, "a_1_10_notes.pdf", "d_4_14_scan.pdf"])
    marks = marks_of(intake)
    comment = "Look:\rprint(1)\n```\n<img src=x>"
    feedback = feedback_on(result_of("ada", {"step0": "'\u2028print(2)'"}), {}, {"step0": comment})
    with open_store(tmp_path) as store, staged(tmp_path, store) as staging:
        for mark in marks:
            staging.add(mark.feedback, b"page")
        assert add_feedback_zip(staging, intake, marks, lambda mark: feedback) == marks[3:]
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert archive.namelist() == own
        script, book, inner = map(archive.read, own)
    assert b"70 of 100 points so far" in script
    assert all(line.startswith(b"#") for line in script.splitlines())
    nbformat.validate(json.loads(book))
    assert json.loads(book)["cells"][1]["source"].startswith("````\n")
    assert zipfile.ZipFile(io.BytesIO(inner)).read("feedback.html") == b"page"


@pytest.fixture(scope="module")
def crowd():
    chance = random.Random(0)

    def faults():
        return {n: int(chance.paretovariate(0.5)) for n in NAMES if chance.random() < 0.25}

    return marks_of(intake_of([f"s{n}.py" for n in range(3000)]), faults)


def test_the_class_page_sorts_and_filters_3000_students(crowd, page, tmp_path):
    todo = Attention(students={"Look.": crowd[:40]})
    html = report.render_class("a", SETTINGS, [], crowd, todo)
    (tmp_path / "class.html").write_text(html, encoding="utf-8")
    assert len(html) < 2_000_000
    page.goto((tmp_path / "class.html").as_uri())
    assert page.locator(".group:visible").count() == 15

    def column(n):
        return page.evaluate(
            "n => [...students.tBodies[0].rows].map(r => r.cells[n].textContent)", n
        )

    totals = sorted(mark.tally.total for mark in crowd)
    for expected in (totals, totals[::-1]):
        page.click("th:has-text('Total')")
        assert list(map(float, column(1))) == expected
    page.fill("#search", "S299")
    page.click("th:has-text('Student')")
    assert column(0) == ["s299", *(f"s299{n}" for n in range(10))]
    page.fill("#search", "")
    page.check("#flagged")
    assert page.inner_text("#shown") == "40 of 3000"


def test_a_crowds_written_answers_are_each_on_one_page(crowd):
    answers = SimpleNamespace(questions=list, of=lambda student: report.Answer())
    pages = dict(report.render_answers("a", 20, crowd, answers))
    assert [page.count("<section>") for page in pages.values()] == [250] * 12
    assert 'href="written-12.html"' in pages["staff/written.html"]
