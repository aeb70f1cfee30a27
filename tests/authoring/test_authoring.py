"""Follows docs/authoring.md, with its own code blocks, to an assignment on another topic."""

import re
import shutil

import pytest

from guides import follow, steps_of
from leaks import leaks_in, secrets_of
from pcakit.model.course import load_course
from site_support import LessonPage, serve
from support import ROOT, open_browser, pcakit, read_results, write_class

ESSENTIAL, ON_THE_WEB, OPTIONAL = map(
    steps_of, re.split("## On the web|## Optional", (ROOT / "docs/authoring.md").read_text())
)
LOAD = """\
def load(path):
    rows = [line.split(",") for line in open(path)]
    return {(start, end): int(minutes) for start, end, minutes in rows}
"""
JOURNEY = """\
def journey_time(routes, stops):
    total = 0
    for i in range(len(stops) - 1):
        total += routes[stops[i], stops[i + 1]]
    return total
"""


def test_the_guide_leads_to_a_working_assignment(own_course, run, tmp_path):
    printed = follow(ESSENTIAL, own_course, run)
    assert "✓ trains" in printed and "mistakes named: 0" in printed
    assert not (own_course / "autograder/pcakit").exists()

    students = tmp_path / "students"
    assert (
        leaks_in(students, secrets_of(load_course(own_course)) | {"PCA": "eigendecompose"}) == set()
    )
    (students / "assignments/trains.py").write_text(LOAD + JOURNEY)
    assert "2 of 2 passed" in run("check", cwd=students)

    wrong = JOURNEY.replace("total = 0", "total = 1")
    fixed_path = LOAD.replace("open(path)", 'open("data/trains/routes.csv")')
    work = {"ada.py": LOAD + JOURNEY, "bo.py": LOAD + wrong, "cy.py": fixed_path + JOURNEY}
    write_class(tmp_path / "class", work)
    graded = pcakit("grade", tmp_path / "class", "--out", tmp_path / "out", cwd=own_course)
    assert graded.returncode == 0, graded.stderr
    results = read_results(tmp_path / "out")
    assert [results[name]["score"] for name in ("ada", "bo", "cy")] == [10, 4, 6]
    finding = results["bo"]["exercises"]["journey_time"]["findings"][0]
    assert (finding["mistake"], finding["source_line"]) == (None, "total = 1")

    assert "mistakes named: 1 (ways of writing them: 1)" in follow(OPTIONAL, own_course, run)
    stubs = shutil.copy(students / "assignments/trains.py", own_course / "assignments/trains.py")
    stubs.write_text(
        attempt := JOURNEY.replace("    return total", "        break\n    return total")
    )
    assert "Your code adds only the first leg." in run("check", stubs, cwd=own_course, status=1)
    assert "A journey is made of legs." in run("hint", "journey_time", cwd=own_course)
    assert "holds someone's answers" in run(
        "build", "--assignment", "trains", cwd=own_course, status=2
    )
    assert stubs.read_text() == attempt
    assert any("count_words" in path.read_text() for path in own_course.glob(".pcakit/replaced/*"))


@pytest.mark.installs
def test_the_guides_assignment_is_checked_on_the_site(small_course, run, tmp_path):
    printed = follow(ESSENTIAL + ON_THE_WEB, small_course, run)
    assert "trains: 2 of 2 exercises run in the browser" in printed
    with serve(tmp_path / "site") as host, open_browser() as browser:
        lesson = LessonPage(browser.new_context(), f"{host.address}trains.html")
        assert lesson.check("load", LOAD) == "passed"
        assert lesson.check("journey_time", JOURNEY.replace("total = 0", "total = 1")) == "failed"
        assert lesson.page.locator(".cm-line.faulty").first.inner_text() == "    total = 1"
        assert lesson.check("journey_time", JOURNEY) == "passed"


def test_a_new_assignment_verifies_at_once(small_course, run):
    assert [line[:7] for line in run("verify", cwd=small_course).splitlines()] == [
        "✓ week1",
        "✓ week2",
    ]
