"""`pcakit new` adds an assignment to any settings file, or else changes nothing."""

import pytest

from pcakit.model.course import load_course
from pcakit.model.layout import course_files

ONE = '{"week1": c.Assignment({"count_words": c.Exercise(5)})}'


def contents(root):
    return {path: (root / path).read_bytes() for path in course_files(root)}


@pytest.mark.parametrize(
    "settings",
    [
        f"import pcakit.config as c\nconfig = c.Config(assignments={ONE})",
        f"import pcakit.config as c\r\nMINE = {ONE}  # é\r\nconfig = c.Config(MINE)\r\n",
        "from pcakit import Assignment, Config, Exercise\nconfig = Config(assignments={\n"
        '  "week1": Assignment({"count_words": Exercise(5)})  # no comma\n})\n',
    ],
)
def test_settings_of_any_layout_are_added_to(small_course, run, settings):
    (small_course / "course_config.py").write_bytes(settings.encode())
    run("new", "extra", cwd=small_course)
    assignments = load_course(small_course).config.assignments
    assert {name: list(each.exercises) for name, each in assignments.items()} == {
        "week1": ["count_words"],
        "extra": ["count_words_extra", "most_common"],
    }
    assert (small_course / "course_config.py").read_bytes().startswith(settings.rstrip().encode())


@pytest.mark.parametrize(
    "name", ["week1", "WEEK1", "week 3", "../up", "3rd", "class", "most_common", ""]
)
def test_a_name_that_cannot_work_is_refused(small_course, run, name):
    before = contents(small_course)
    assert run("new", name, cwd=small_course, status=2).count("\n") == 1
    assert contents(small_course) == before


def test_answers_to_another_assignment_are_left_alone(small_course, run):
    mine = small_course / "assignments/week1.py"
    mine.write_text("def count_words(text):\n    return {}\n")
    run("new", "week3", cwd=small_course)
    assert "return {}" in mine.read_text()
    assert (small_course / "assignments/week3.ipynb").exists()


def test_a_failure_leaves_the_course_as_it_was(small_course, run):
    config = small_course / "course_config.py"
    config.write_text(
        config.read_text() + "assert len(config.assignments) == 2, 'two are enough'\n"
    )
    before = contents(small_course)
    assert "two are enough" in run("new", "week3", cwd=small_course, status=2)
    assert contents(small_course) == before
