"""`pcakit verify` passes the course as it is, and fails each way of spoiling one."""

import shutil

import pytest

from pcakit.learner.hints import load_hints
from support import ROOT, edit, pcakit, read_results

PUBLIC = "autograder/public/week1/test_week1.py"
HIDDEN = "autograder/hidden/week1/test_hidden_week1.py"
MISTAKE = '\n@mistake("{}", "{}")\ndef {}(text):\n    """A."""\n    return {}\n'


def grader(body, exercise="count_words", name="added"):
    return f'\n\n@pytest.mark.exercise("{exercise}")\ndef test_{name}(student):\n    """{name}"""\n    {body}\n'


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def verify(course, run, status=1):
    return run("verify", "--assignment", "week1", cwd=course, status=status)


def test_the_course_is_sound():
    finished = pcakit("verify", "--seeds", 2, cwd=ROOT)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_every_exercise_has_hints(course):
    for name, assignment in course.config.assignments.items():
        assert load_hints(course, name).keys() == assignment.exercises.keys()


def test_each_flaw_is_reported(small_course, run):
    hidden = (small_course / HIDDEN).parent
    append(small_course / "solutions/week1.md", "\n![A plot](figures/gone.png)\n")
    append(small_course / HIDDEN, grader("pass", "count_word", "typo"))
    append(small_course / PUBLIC, grader('assert list(student.count_words("b a")) == ["b", "a"]'))
    append(small_course / PUBLIC, "\nimport hidden\n")
    append(hidden / "examples.py", 'EXAMPLES["mostcommon"] = []\n')
    append(small_course / "autograder/public/week1/hints.toml", 'other = ["A."]\n')
    (hidden / "right_answers").mkdir()
    counts = "{w: text.lower().split().count(w) for w in sorted(text.lower().split())}"
    (hidden / "right_answers/tidy.py").write_text(f"def count_words(text):\n    return {counts}\n")
    (hidden / "mistakes.py").write_text(
        "from collections import Counter\nfrom pcakit import mistake\n"
        + MISTAKE.format("count_words", "fine", "fine", "dict(Counter(text.lower().split()))")
        + MISTAKE.format("count_words", "unrecorded", "cased", "dict(Counter(text.split()))")
        + MISTAKE.format("countwords", "lost", "lost", "None")
    )
    (hidden.parent / "test_stray.py").touch()
    printed = verify(small_course, run)
    for problem in (
        "week1.ipynb is out of date",
        "recorded.json is out of date",
        "picture solutions/figures/gone.png is missing",
        "test_stray.py never runs",
        "test_typo is for count_word, which is not an exercise: did you mean count_words?",
        "an example is for mostcommon",
        "a hint is for other",
        "the mistake lost is for countwords",
        "test_week1.py imports hidden, which students do not have",
        "count_words in tidy.py is right, but loses marks",
        "unrecorded (way 1, seed 0) is named nothing",
        "fine (way 1, seed 0) loses no marks",
    ):
        assert problem in printed
    assert "✓" not in printed


@pytest.mark.parametrize(
    ("removed", "problem"),
    [
        (HIDDEN, "most_common has no hidden test: add one in autograder/hidden/week1"),
        ("autograder/hidden/week1", "count_words has no hidden test"),
        (PUBLIC, "count_words has no public test"),
        ("solutions/week1.md", "it has no lesson: write solutions/week1.md"),
        ("solutions/week1.py", "it has no solution"),
    ],
)
def test_what_is_missing_is_named_and_the_rest_is_verified(small_course, run, removed, problem):
    path = small_course / removed
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    printed = run("verify", cwd=small_course, status=1)
    assert problem in printed and "✓ week2" in printed


def test_a_skipped_test_is_allowed_unless_it_is_the_only_hidden_one(small_course, run):
    append(small_course / HIDDEN, grader("pytest.skip()"))
    assert "test_added is skipped" in verify(small_course, run, status=0)
    edit(small_course / HIDDEN, "def test_count_any", "@pytest.mark.skip\ndef test_count_any")
    assert "count_words has no hidden test" in verify(small_course, run)


def test_graders_that_any_answer_passes_are_reported(small_course, run):
    for path in (PUBLIC, HIDDEN):
        others = grader('assert student.most_common("a b") == ("a", 1)', "most_common", "other")
        weak = grader('assert set(student.count_words("a b")) == {"a", "b"}', name="weak")
        (small_course / path).write_text(f"import pytest\n{others}{weak}")
    assert "count_words earns marks for returning zeros (seed 0): ['weak'" in verify(
        small_course, run
    )


def test_a_special_case_may_expect_an_empty_result(small_course, run):
    append(small_course / HIDDEN, grader('assert student.count_words(" ") == {}'))
    assert "✓" in verify(small_course, run, status=0)


def test_a_dropped_or_optional_exercise_is_no_flaw(small_course, run):
    edit(small_course / "course_config.py", '"count_words": Exercise(points=5),', "")
    edit(
        small_course / "course_config.py",
        '"count_words_week2": Exercise(points=5)',
        '"count_words_week2": Exercise(points=0)',
    )
    run("build", cwd=small_course)
    assert "count_words is dropped from week1" in run("verify", cwd=small_course)


@pytest.mark.parametrize("fault", ["undefined_name", "assert False"])
def test_a_graders_own_fault_is_no_score_and_not_a_zero(small_course, fault):
    append(small_course / HIDDEN, grader(fault))
    assert pcakit("grade", "solutions/week1.py", "--out", "out", cwd=small_course).returncode == 0
    result = read_results(small_course / "out")["week1"]
    assert (result["status"], result["score"]) == ("grader_error", None)
    assert "test_added" in result["reason"]


def test_a_grader_that_cannot_be_imported_gets_one_line(small_course, run):
    append(small_course / PUBLIC, "\nimport not_installed\n")
    printed = run("check", cwd=small_course, status=2)
    assert printed.count("\n") == 1 and "not_installed" in printed
