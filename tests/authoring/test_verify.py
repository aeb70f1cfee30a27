"""`pcakit verify` passes the course as it is, and fails each way of spoiling it."""

import json

import pytest

from support import ROOT, edit, pcakit, read_results

PUBLIC = "autograder/public/from_scratch/test_from_scratch.py"
HIDDEN = "autograder/hidden/from_scratch/test_hidden_from_scratch.py"
MISTAKES = "autograder/hidden/from_scratch/mistakes_1_preparing.py"
GRADER = '\n\n@pytest.mark.exercise("project")\ndef test_added(student, rng):\n    """Added."""\n    scores = student.project(rng.normal(size=(3, 3)), np.eye(3), 3)\n    {}\n'


def append(path, text):
    path.write_text(path.read_text() + text)


def test_the_course_is_sound():
    finished = pcakit("verify", "--seeds", 2, cwd=ROOT)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_every_listed_mistake_is_known_and_every_exercise_has_hints(course):
    from pcakit.learner.hints import load_hints

    recorded = json.loads((course.public("from_scratch") / "recorded.json").read_text())
    assert len({mistake["id"] for part in recorded.values() for mistake in part["mistakes"]}) == 46
    for name, assignment in course.config.assignments.items():
        assert load_hints(course, name).keys() == assignment.exercises.keys()


def test_each_flaw_is_reported(own_course):
    edit(own_course / "solutions/from_scratch.md", "Meet the flowers", "The flowers")
    append(own_course / HIDDEN, GRADER.format("assert np.shape(scores) == (3, 3)"))
    append(own_course / PUBLIC, GRADER.format("assert isinstance(scores, np.ndarray)"))
    append(
        own_course / MISTAKES,
        '\n\n@mistake("covariance_matrix", "twin")\ndef twin(Z):\n    """A."""\n    return Z.T @ Z\n',
    )
    append(
        own_course / MISTAKES,
        '\n\n@mistake("covariance_matrix", "fine")\ndef fine(Z):\n    """A."""\n    return np.cov(Z.T)\n',
    )
    (own_course / "autograder/hidden/test_stray.py").touch()
    finished = pcakit("verify", "--assignment", "from_scratch", cwd=own_course)
    assert finished.returncode == 1
    for problem in (
        "from_scratch.ipynb is out of date",
        "recorded.json is out of date",
        "test_stray.py never runs",
        "project in loops.py is right, but loses marks",
        "project earns marks for returning zeros",
        "twin (way 1, seed 0) is named no-divisor",
        "fine (way 1, seed 0) loses no marks",
    ):
        assert problem in finished.stdout


@pytest.mark.parametrize("fault", ["undefined_name", "assert False", "pytest.skip()"])
def test_a_graders_own_fault_is_no_score_and_not_a_zero(own_course, fault):
    append(own_course / HIDDEN, GRADER.format(fault))
    assert (
        pcakit("grade", "solutions/from_scratch.py", "--out", "out", cwd=own_course).returncode == 0
    )
    result = read_results(own_course / "out")["from_scratch"]
    assert (result["status"], result["score"]) == ("grader_error", None)
    assert "test_added" in result["reason"]


def test_a_grader_that_cannot_be_imported_gets_one_line(own_course):
    append(own_course / PUBLIC, "\nimport not_installed\n")
    finished = pcakit("check", cwd=own_course)
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert "not_installed" in finished.stderr
