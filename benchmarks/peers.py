"""The same seven functions as a stock nbgrader assignment and as an otter-grader one."""

import json
import sqlite3
import subprocess
import textwrap
from pathlib import Path

import nbformat

DATA = """\
import numpy as np
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
test_raw = load_iris().data
test_other = np.random.default_rng(0).normal(size=(40, 6)) * np.arange(1, 7)
test_other -= test_other.mean(axis=0)
test_fitted = PCA().fit(test_other)
"""
# For each function, a visible test and a hidden one.
TESTS = {
    "standardize": (
        "assert_allclose(standardize(test_raw), scale(test_raw), atol=1e-8)",
        "flat = np.c_[test_other, np.ones(40)]\nassert_allclose(standardize(flat), scale(flat), atol=1e-8)",
    ),
    "covariance_matrix": (
        "assert covariance_matrix(scale(test_raw)).shape == (4, 4)",
        "assert_allclose(covariance_matrix(test_other), test_fitted.get_covariance(), atol=1e-8)",
    ),
    "eigendecompose": (
        "w, V = eigendecompose(np.cov(test_raw.T))\nassert_allclose(np.linalg.norm(V, axis=0), 1)",
        "w, V = eigendecompose(np.cov(test_other.T))\nassert_allclose(np.cov(test_other.T) @ V, V * w, atol=1e-8)",
    ),
    "sort_eigenpairs": (
        "assert_allclose(sort_eigenpairs(np.array([1.0, 3, 2]), np.eye(3))[0], [3, 2, 1])",
        "mix = [2, 0, 1, 5, 3, 4]\nw, V = sort_eigenpairs(test_fitted.explained_variance_[mix], test_fitted.components_.T[:, mix])\nassert_allclose(V, test_fitted.components_.T)",
    ),
    "variance_explained": (
        "assert_allclose(variance_explained(np.array([3.0, 1])), [0.75, 0.25])",
        "assert_allclose(variance_explained(test_fitted.explained_variance_), test_fitted.explained_variance_ratio_)",
    ),
    "select_components": (
        "assert select_components(np.array([0.6, 0.3, 0.1]), 0.8) == 2",
        "assert select_components(test_fitted.explained_variance_ratio_, 0.9) == PCA(0.9).fit(test_other).n_components_",
    ),
    "project": (
        "assert project(test_raw, np.eye(4), 2).shape == (150, 2)",
        "assert_allclose(project(test_other, test_fitted.components_.T, 3), test_fitted.transform(test_other)[:, :3], atol=1e-8)",
    ),
}
# The lesson's own helpers, without pcakit.
SETUP = "from numpy import real as as_real\nready = lambda *names: True\nas_array = lambda x, n=0: as_real(x)\n"


def run(*command: object, cwd: Path, check: bool = True) -> None:
    subprocess.run(list(map(str, command)), cwd=cwd, check=check, capture_output=True)


def make_nbgrader_course(root: Path, solved: nbformat.NotebookNode, *, lesson: bool) -> dict:
    """Returns the notebook that students get. Without `lesson`, it has only answers and tests."""
    cells = [nbformat.v4.new_code_cell(DATA + SETUP * lesson)]
    for cell in solved.cells:
        role, _, name = cell.id.partition("-")
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        if role == "answer":
            metadata = {"nbgrader": flags | {"solution": True, "grade_id": cell.id}}
            cells.append(nbformat.v4.new_code_cell(cell.source, id=cell.id, metadata=metadata))
        elif role == "check" and name in TESTS:
            source = "{}\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format(*TESTS[name])
            metadata = {
                "nbgrader": flags | {"grade": True, "locked": True, "points": 2, "grade_id": name}
            }
            cells.append(nbformat.v4.new_code_cell(source, metadata=metadata))
        elif lesson and role in ("text", "code") and not cell.source.startswith("check("):
            cells.append(cell)
    source = root / "source/from_scratch"
    source.mkdir(parents=True)
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=solved.metadata),
        source / "from_scratch.ipynb",
    )
    (root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "stock"\n')
    run("nbgrader", "generate_assignment", "from_scratch", cwd=root)
    released = json.loads((root / "release/from_scratch/from_scratch.ipynb").read_text())
    outputs = {cell.id: cell.get("outputs") for cell in solved.cells}
    for cell in released["cells"]:
        if outputs.get(cell["id"]):
            cell["outputs"] = outputs[cell["id"]]
    return released


def nbgrader_losers(root: Path) -> set[str]:
    """The students who lost marks, to show that the peer really graded."""
    query = """
        SELECT DISTINCT student_id FROM grade
        JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
        JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
        JOIN grade_cells ON grade_cells.id = grade.cell_id
        WHERE auto_score < max_score
    """
    return {row[0] for row in sqlite3.connect(root / "gradebook.db").execute(query)}


def make_otter_autograder(root: Path) -> Path:
    (root / "tests").mkdir(parents=True)
    for name, sources in TESTS.items():
        cases = "".join(
            f"\n@test_case(points=1, hidden={hidden})\ndef test_{hidden:d}({name}):\n{textwrap.indent(source, '    ')}\n"
            for hidden, source in zip((False, True), sources, strict=True)
        )
        heading = (
            f"from otter.test_files import test_case\n{DATA}OK_FORMAT = False\nname = {name!r}\n"
        )
        (root / "tests" / f"{name}.py").write_text(heading + cases)
    run("otter", "generate", cwd=root)
    return root / "autograder.zip"


def otter_lost_marks(autograder: Path, notebook: Path) -> bool:
    run("otter", "run", "-a", autograder, "-o", autograder.parent, notebook, cwd=autograder.parent)
    tests = json.loads((autograder.parent / "results.json").read_text())["tests"]
    return sum(test.get("score", 0) for test in tests) < 2 * len(TESTS)
