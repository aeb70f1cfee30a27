"""Findings as text and as HTML."""

import io
from dataclasses import replace

from pcakit.model.results import Check, Comparison, ExerciseResult, Finding
from pcakit.render import html, terminal
from support import ROOT

WRONG = """
def project(Z, vectors, k):
    a_name_so_long_that_the_line_cannot_fit_on_the_screen_of_a_phone = vectors[:k]  # <b>
    return Z @ a_name_so_long_that_the_line_cannot_fit_on_the_screen_of_a_phone
"""


def test_the_marks_stand_under_the_faulty_part(check):
    source = "def project(Z, vectors, k):\n\t名 = Z @ vectors[:k]\n\treturn 名"
    assert (
        " 2 |     名 = Z @ vectors[:k]\n   |              ^^^^^^^^^^^ rows or columns?"
        in terminal.render_details(check(source))
    )


def test_verdicts_differ_in_a_console_without_our_signs(check, monkeypatch):
    results = {"a": ExerciseResult("passed"), "b": check(WRONG)}
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    text = terminal.render_exercises(results)
    assert text.isascii() and text.startswith("+ a  passed\nx b  not right yet") and "4x3" in text


def test_a_class_whose_methods_are_untouched_gets_one_line(check):
    result = check((ROOT / "assignments/in_practice.py").read_text())
    assert terminal.render_exercises({"PCA": result}) == "· PCA  not attempted"


def test_hidden_evidence_shows_only_when_asked_for():
    evidence = Comparison("f(x)", "x = 12345", "1", "2")
    results = {"f": ExerciseResult("failed", checks=[Check("Big.", True, False, evidence)])}
    assert "12345" in terminal.render_exercises(results, evidence=True)
    assert "12345" not in terminal.render_exercises(results, scores=True)
    assert "12345" not in html.render_exercises(results, scores=True)


def test_a_passed_exercise_shows_its_finding():
    results = {"f": ExerciseResult("passed", findings=[Finding("They clash.")])}
    assert "They clash." in terminal.render_exercises(results)
    assert "They clash." in html.render_exercises(results)


def test_a_sound_answer_is_not_told_that_no_check_passed():
    result = ExerciseResult(
        "failed", findings=[Finding("Sound.")], checks=[Check("A.", True, False)]
    )
    assert "0 of 1" in html.render_exercises({"f": result}, scores=True)
    assert "0 of 1" not in html.render_exercises(
        {"f": replace(result, convention=True)}, scores=True
    )


def test_a_block_reads_whole_on_a_phone(check, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.set_content(html.render_exercises({"project": check(WRONG)}))
    assert page.locator("mark").first.inner_text() == "vectors[:k]"
    assert "# <b>" in page.inner_text("body")
    assert page.evaluate(
        "[...document.querySelectorAll('*')].every(e => e.scrollWidth <= e.clientWidth + 1 || !e.clientWidth)"
    )
