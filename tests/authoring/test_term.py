"""One instructor's term with the PCA course, and one student's, as docs/term.md describes them."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
from nbclient import NotebookClient

from leaks import leaks_in, secrets_of
from pcakit.authoring import originals
from pcakit.model.course import load_course
from support import definitions, edit, pcakit, read_results, solution

OWN_TEST = '''\
import pytest


@pytest.mark.exercise("project")
def test_unfair(student, rng):
    """Demands what the docstring does not."""
    assert type(student.project(rng.normal(size=(3, 3)), rng.normal(size=(3, 3)), 2)) is not list
'''
OWN_CELL = 'print("my note:", open("data/survey.csv").read())'


def answer(notebook, answers):
    work = nbformat.read(notebook, 4)
    for cell in work.cells:
        cell.source = answers.get(cell.id.removeprefix("answer-"), cell.source)
    work.cells.append(nbformat.v4.new_code_cell(OWN_CELL))
    nbformat.write(work, notebook)


def test_a_term(own_course, run, tmp_path, monkeypatch):
    course, students, mine = own_course, tmp_path / "students", tmp_path / "mine"
    config, lesson = course / "course_config.py", course / "solutions/from_scratch.md"
    later = shutil.copytree(course, tmp_path / "later")

    def drop(exercise):
        config.write_text(re.sub(rf' *"{exercise}": Exercise.*\n', "", config.read_text()))

    def grade():
        (tmp_path / "class").mkdir(exist_ok=True)
        shutil.copy(mine / "assignments/from_scratch.ipynb", tmp_path / "class/ada.ipynb")
        graded = pcakit("grade", tmp_path / "class", "--out", tmp_path / "out", cwd=course)
        assert graded.returncode == 0, graded.stderr
        result = read_results(tmp_path / "out")["ada"]
        return result["score"], result["max_score"]

    # Before term: own data, a dropped exercise that others call, an optional one, and an own test.
    (course / "data").mkdir(exist_ok=True)
    (course / "data/survey.csv").write_text("1,2,3")
    lesson.write_text(
        lesson.read_text()
        + '\nOur survay:\n\n```python\nprint("read", open("../data/survey.csv").read())\n```\n'
    )
    drop("covariance_matrix")
    edit(config, '"pca": Exercise(points=10', '"pca": Exercise(points=0')
    assert "students are given its solution" in run("build", cwd=course)
    assert "✓ from_scratch" in run("verify", "--assignment", "from_scratch", cwd=course)
    own_test = course / "autograder/hidden/from_scratch/test_own.py"
    own_test.write_text(OWN_TEST)

    # Week one.
    run("release", students, "--assignment", "from_scratch", cwd=course)
    private = secrets_of(load_course(course)) | {
        name: name for name in ("kaiser_rule", "top_eigenpairs")
    }
    assert leaks_in(students, private) == {"solution 1 of from_scratch"}  # the given function
    shutil.copytree(students, mine)
    answers = definitions(solution())
    del answers["variance_explained"]
    answers["project"] = (
        "def project(Z, vectors, k):\n    return (np.asarray(Z, float) @ np.asarray(vectors)[:, :k]).tolist()"
    )
    answer(mine / "assignments/from_scratch.ipynb", answers)

    # A correction, which also drops an exercise that the student has not done.
    edit(lesson, "survay", "survey")
    drop("variance_explained")
    run("build", cwd=course)
    run("release", students, "--assignment", "from_scratch", cwd=course)
    subprocess.run([sys.executable, students / "pcakit.pyz", "update"], cwd=mine, check=True)
    work = nbformat.read(mine / "assignments/from_scratch.ipynb", 4)
    assert {answers["project"], answers["pca"], OWN_CELL} <= {c.source for c in work.cells}
    NotebookClient(
        work, timeout=200, resources={"metadata": {"path": mine / "assignments"}}
    ).execute()
    shown = json.dumps([cell.get("outputs") for cell in work.cells])
    assert "read 1,2,3" in shown and "my note: 1,2,3" in shown
    assert "Our survey" in json.dumps(work) and "survay" not in json.dumps(work)
    assert "is waiting for" not in shown

    # Grading, a dropped test, and a regrade.
    score, out_of = grade()
    assert 55 < score < out_of == 65
    edit(own_test, "def test_unfair", "@pytest.mark.skip\ndef test_unfair")
    assert grade() == (65, 65)

    # Week two.
    run("release", students, "--assignment", "interpretation", cwd=course)
    run("update", students, cwd=mine)
    assert list(load_course(mine).config.assignments) == ["from_scratch", "interpretation"]
    assert not leaks_in(mine, {"week three": "top_eigenpairs"})

    # A later pcakit has changed the lesson and the settings that this instructor edited.
    monkeypatch.setattr(originals, "supplied_course", lambda: later)
    edit(later / "solutions/from_scratch.md", "\n", "\n\nA new opening.\n")
    edit(
        later / "course_config.py", '"project": Exercise(points=10', '"project": Exercise(points=12'
    )
    assert "!" not in run("upgrade", cwd=course)
    notebook = (course / "assignments/from_scratch.ipynb").read_text()
    assert "A new opening." in notebook and "Our survey:" in notebook
    assert grade() == (67, 67)
