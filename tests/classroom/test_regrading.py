"""Work is graded again when, and only when, its result could differ."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from classroom.small_class import totals
from pcakit.classroom.store import graders_digest
from pcakit.config import Deadline
from pcakit.model.course import load_course
from support import answers, edit, pcakit, read_results, write_class


def test_damaged_stored_results_are_graded_again(here):
    before = read_results(here / "out")
    with closing(sqlite3.connect("out/.pcakit/results.sqlite")) as database, database:
        database.execute("UPDATE results SET result = substr(result, 1, 99) WHERE student = 'bo'")
        database.execute(
            "UPDATE results SET result = replace(result, 'project', 'proiect') WHERE student = 'cy'"
        )
    assert "2 run now" in pcakit("grade", "class", "--out", "out", cwd=here).stdout
    assert read_results(here / "out") == before


def test_editing_a_file_that_a_grader_reads_grades_again(here):
    (here / "limit.txt").write_text("3")
    hidden = next((here / "autograder/hidden/from_scratch").glob("test_hidden_from*.py"))
    hidden.write_text(hidden.read_text() + f"\nLIMIT = open({str(here / 'limit.txt')!r}).read()\n")
    command = ("grade", "class", "--out", "out")
    assert "3 run now" in pcakit(*command, cwd=here).stdout
    assert "0 run now" in pcakit(*command, cwd=here).stdout
    (here / "limit.txt").write_text("4")
    assert "3 run now" in pcakit(*command, cwd=here).stdout


def test_only_what_can_change_a_result_grades_everyone_again(here):
    course = load_course(here)
    config, settings = course.config, course.assignment("from_scratch")

    def key(config):
        return graders_digest(replace(course, config=config), "from_scratch", "s", confined=True)

    def with_settings(**changes):
        return replace(
            config,
            assignments={"from_scratch": replace(settings, **changes)}
            | {n: a for n, a in config.assignments.items() if n != "from_scratch"},
        )

    def with_pca(**changes):
        return with_settings(
            exercises=settings.exercises | {"pca": replace(settings.exercises["pca"], **changes)}
        )

    first = key(config)
    same = [
        with_pca(points=0),
        with_settings(deadline=Deadline("2030-01-01 00:00Z"), written_points=5),
        replace(config, convention_share=0.5),
    ]
    other = [
        with_pca(may_change_arguments=True),
        replace(config, allowed=["os"]),
        replace(config, libraries=config.libraries[:1]),
    ]
    assert [key(each) == first for each in same + other] == [True] * 3 + [False] * 3
    write_class(here, {"data/new.csv": "1"})
    assert key(config) != first


def test_an_optional_exercise_costs_nothing(rerun):
    edit(Path("course_config.py"), '"project": Exercise(points=10', '"project": Exercise(points=0')
    rerun()
    assert totals() == {"ada": 90, "bo": 90, "cy": 90}


def test_the_same_work_gets_the_same_mark(here):
    rounds = answers(
        project="def project(Z, vectors, k):\n    return np.round(Z @ vectors[:, :k], 5)"
    )
    dice = answers(
        project="def project(Z, vectors, k):\n    import os\n    return Z @ vectors[:, :k] * (os.urandom(1)[0] > 20)"
    )
    files = {f"r{n}.py": rounds for n in range(6)} | {f"d{n}/hw.py": dice for n in range(8)}
    pcakit("grade", write_class(here / "twins", files), "--out", "same", cwd=here)
    assert len(totals("same")) == 14
    assert len({(student[0], total) for student, total in totals("same").items()}) == 2
