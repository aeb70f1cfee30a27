"""What becomes of a lesson's cells in the notebook that students get."""

import base64
import json

import nbformat
import pytest

from pcakit.authoring import lessons
from pcakit.config import Assignment, Config, Exercise
from pcakit.model.course import Course
from pcakit.model.errors import UsageError

SOLUTION = """\
from __future__ import annotations
import math

SCALE = 2


def double(x):
    ### BEGIN SOLUTION
    return SCALE * x
    ### END SOLUTION


def root(x):
    ### BEGIN SOLUTION
    return math.sqrt(x)
    ### END SOLUTION


def quadruple(x):
    ### BEGIN SOLUTION
    return double(double(x))
    ### END SOLUTION
"""
CELLS = ["# setup", "# exercise: double", "# exercise: root", "# exercise: quadruple"]


def student_cells(root, more="", exercises=("double", "root", "quadruple"), helper=""):
    (root / "solutions").mkdir(exist_ok=True)
    (root / "solutions/sums.py").write_text(SOLUTION + helper)
    (root / "solutions/sums.md").write_text(
        "".join(f"```python\n{c}\n```\n\n" for c in CELLS) + more
    )
    course = Course(root, Config({"sums": Assignment({name: Exercise(1) for name in exercises})}))
    cells = lessons.for_students(lessons.lesson_cells(course, "sums"))
    nbformat.validate(lessons.notebook(cells))
    return course, cells


def test_the_first_cell_is_enough_for_an_answer(tmp_path):
    namespace = {}
    exec(student_cells(tmp_path)[1][0].source, namespace)
    assert {"math", "SCALE", "check"} <= namespace.keys()


def test_a_solution_with_a_mistyped_fence_is_never_handed_out(tmp_path):
    code = "### BEGIN SOLUTION\nanswer = 42\n### END SOLUTON\n"
    with pytest.raises(UsageError, match=r"sums.md: in the cell that starts `x = 1`.* pairs"):
        student_cells(tmp_path, f"```python\nx = 1\n{code}```\n")
    with pytest.raises(UsageError, match=r"sums.py: outside the exercises.* pairs"):
        student_cells(tmp_path, helper=code)


def test_only_a_tagged_cell_is_folded(tmp_path):
    _, cells = student_cells(tmp_path, '```python tags=["fold"]\nplot()\n```\n')
    folded = [cell for cell in lessons.notebook(cells)["cells"] if cell["metadata"]]
    assert [cell["source"] for cell in folded] == [["plot()"]]
    assert folded[0]["metadata"] == {"cellView": "form", "jupyter": {"source_hidden": True}}


@pytest.mark.parametrize(
    "markup",
    [
        '![a [b]](figures/my%20plot.png "Title")',
        "![](<figures/my plot.png>)",
        '<img width="9" src="figures/my%20plot.png">',
    ],
)
def test_pictures_travel_inside_the_notebook_but_not_a_model_answers(tmp_path, markup):
    (tmp_path / "solutions/figures").mkdir(parents=True)
    (tmp_path / "solutions/figures/my plot.png").write_bytes(b"lesson")
    (tmp_path / "solutions/figures/answer.png").write_bytes(b"answer")
    answer = '<!-- #region tags=["written"] -->\n![](figures/answer.png)\n<!-- #endregion -->'
    _, cells = student_cells(tmp_path, f"{markup} ![](https://example.org/x.png)\n\n{answer}\n")
    text = json.dumps(lessons.notebook(cells))
    assert f"data:image/png;base64,{base64.b64encode(b'lesson').decode()}" in text
    assert text.count("base64") == 1 and "https://example.org/x.png" in text
    assert cells[-2].source.startswith(markup)


@pytest.mark.parametrize(
    ("more", "root_is_given"), [("", False), ("```python\nroot(4)\n```", True)]
)
def test_a_dropped_exercise_is_given_only_if_something_calls_it(tmp_path, more, root_is_given):
    course, cells = student_cells(tmp_path, more, exercises=["quadruple"])
    assert [cell.exercise for cell in cells if cell.exercise] == ["quadruple"] * 2
    for text in (lessons.notebook_text(cells), lessons.script_text(course, "sums")):
        assert "return SCALE * x" in text and "SOLUTION" not in text
        assert ("sqrt" in text) == ("def root" in text) == root_is_given
        assert "double(double" not in text
