"""Runs the lessons in a real kernel, and checks the figures that their text quotes."""

import json
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from sklearn.datasets import load_iris

from pcakit.authoring import lessons
from pcakit.model.course import load_course
from pcakit.model.importing import load_file
from support import ROOT, solution

COURSE = load_course(ROOT)
ASSIGNMENTS = list(COURSE.config.assignments)
# Answers that use `eig`, which is complex from NumPy 2.5, or return other containers and signs.
OTHER_ANSWERS = [
    ("from_scratch", "textbook"),
    ("from_scratch", "containers"),
    ("interpretation", "frames"),
    ("interpretation", "loops"),
    ("in_practice", "plain"),
    ("in_practice", "containers"),
]
PRINTED = {
    "from_scratch": [
        "[2.938085 0.920165 0.147742 0.020854] sum: 4.027",
        "shapes: (150, 2) (150, 2)",
        "axis=0: [11 22 33]",
        "[7 2 3]",
        "random directions: 0.025 to 2.929 eigenvalues: 0.021 to 2.938",
        "using 7 of 8 rows",
        "pupil PC1 PC2 0 Ada",
    ],
    "interpretation": [
        "[2.938085 0.920165 0.147742 0.020854] percent: [72.96 22.85 3.67 0.52]",
        "[2.930354 0.927404 0.148342 0.020746] percent: [72.77 23.03 3.68 0.52]",
        "{'80%': 2, '90%': 2, '95%': 2, '99%': 3}",
        "Kaiser keeps 1 and the elbow keeps 1 95% of the variance needs 2",
        "of pure noise, Kaiser keeps 9",
        "Kaiser: 3 elbow: 1 95%: 10",
        "entries that differ: 3 of 600",
        "raw: PC1 has 99.8%, and leans most on proline",
        "standardized: PC1 has 36.2%",
        "'95%': 10",
    ],
    "in_practice": [
        "components with any variance: 19",
        "C would take 5243 MB",
        "without C: [81438. 65180. 60706.] 400 × small: [81438. 65180. 60706.]",
        "chose k = 20, which gets 97%",
        "components for 90% of the variance: 21",
        "noisy images: 16.0",
        "after keeping 15 components: 7.0",
        "k = 2: 61%",
        "k = 10: 97%",
        "pixels: 98%",
    ],
}
IRIS = {
    "scikit-learn": {
        "values": [2.938085, 0.920165, 0.147742, 0.020854],
        "percent": [72.96, 22.85, 3.67, 0.52],
        "loadings": [[0.5211, -0.2693, 0.5804, 0.5649], [0.3774, 0.9233, 0.0245, 0.0669]],
        "error": 0.041868,
    },
    "UCI": {
        "values": [2.930354, 0.927404, 0.148342, 0.020746],
        "percent": [72.77, 23.03, 3.68, 0.52],
        "loadings": [[0.5224, -0.2634, 0.5813, 0.5656], [0.3723, 0.9256, 0.0211, 0.0654]],
        "error": 0.041990,
    },
}


def execute(text):
    """The outputs of each code cell. An error in any cell raises."""
    notebook = nbformat.reads(text, as_version=4)
    folder = {"metadata": {"path": ROOT / "assignments"}}
    NotebookClient(notebook, timeout=120, resources=folder).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    # One of the right answers warns on purpose, and Matplotlib tells of a new font cache.
    warned = [o.text for c in cells for o in c.outputs if o.get("name") == "stderr"]
    assert [text for text in warned if not re.search("using the SVD|font cache", text)] == []
    return cells


def solved(assignment, right_answer=None):
    cells = lessons.lesson_cells(COURSE, assignment)
    if right_answer:
        source = (COURSE.hidden(assignment) / "right_answers" / f"{right_answer}.py").read_text()
        cells = [lessons.LessonCell("code", source) if c.role == "answer" else c for c in cells]
    cells.append(lessons.LessonCell("code", f"assert check({assignment!r}).passed"))
    return lessons.notebook_text(cells)


def printed(cells):
    return " ".join("".join(o.get("text", "") for c in cells for o in c.outputs).split())


@pytest.mark.parametrize(
    ("assignment", "answers"), [*((a, None) for a in ASSIGNMENTS), *OTHER_ANSWERS]
)
def test_a_solved_lesson_runs_and_prints_what_its_text_says(assignment, answers):
    cells = execute(solved(assignment, answers))
    text = printed(cells)
    assert "waiting" not in text
    assert [line for line in PRINTED[assignment] if line not in text] == []
    for cell in cells:
        pictures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        if "check(" in cell.source:
            assert not pictures  # a grader's own figures stay out of the notebook
        elif re.search(r"plt\.show|show_images", cell.source) and "def plot_" not in cell.source:
            assert pictures, cell.source


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_an_untouched_notebook_runs(assignment):
    cells = execute(COURSE.stubs(assignment)[1].read_text(encoding="utf-8"))
    assert "This cell is waiting for" in printed(cells)
    assert "not attempted" in json.dumps(cells[-1].outputs).lower()


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_lesson_names_each_library_and_each_ban(assignment):
    config = COURSE.config
    cells = lessons.lesson_cells(COURSE, assignment)
    text = " ".join(cell.source for cell in cells if cell.role == "text")
    libraries = {library.name for library in config.libraries} - set(config.banned)
    may_use = re.search(r"You may use(.*?)\n- ", text, re.DOTALL)[1].lower()
    assert [name for name in libraries if name not in may_use] == []

    exercises = config.assignments[assignment].exercises.values()
    bans = [*config.banned, *(ban for exercise in exercises for ban in exercise.banned)]
    public = {ban.split(".")[-1] for ban in bans if "._" not in ban and ".lapack." not in ban}
    assert [name for name in public if f"`{name}`" not in text] == []


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_each_prediction_is_answered_out_of_sight(assignment):
    questions = COURSE.lesson(assignment).read_text(encoding="utf-8").split("**Predict.**")[1:]
    assert len(questions) >= 3
    for question in questions:
        assert re.search('<details>|"predict"', question.split("\n#")[0]), question[:80]


@pytest.mark.parametrize("version", IRIS)
def test_the_solutions_give_the_published_figures(version):
    first, second = (load_file(COURSE, COURSE.solution(name)) for name in ASSIGNMENTS[:2])
    X, expected = load_iris().data, IRIS[version]
    if version == "UCI":
        X[[34, 37]] = [4.9, 3.1, 1.5, 0.1]
    Z = first.standardize(X)
    values, vectors = first.sort_eigenpairs(*first.eigendecompose(first.covariance_matrix(Z)))
    ratios = first.variance_explained(values)
    table = second.loadings_table(vectors, list("abcd"), 2).to_numpy()

    assert values.round(6).tolist() == expected["values"]
    assert (100 * ratios).round(2).tolist() == expected["percent"]
    assert (table * np.sign(table[:, :1])).round(4).tolist() == expected["loadings"]
    assert [first.select_components(ratios, t) for t in (0.8, 0.9, 0.95, 0.99)] == [2, 2, 2, 3]
    assert second.kaiser_rule(values) == 1
    assert round(second.reconstruction_error(Z, vectors, 2), 6) == expected["error"]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_students_files_hold_no_line_of_a_solution(assignment):
    bodies = re.findall(r"BEGIN SOLUTION(.*?)### END", solution(assignment), re.DOTALL)
    lines = {line.strip() for body in bodies for line in body.splitlines()}
    files = [*(ROOT / "assignments").glob("*.*"), *(ROOT / "autograder/public").glob("*/*.*")]
    given = "\n".join(path.read_text(encoding="utf-8") for path in files if path.suffix != ".pyc")
    assert [line for line in lines if len(line) > 30 and line in given] == []
