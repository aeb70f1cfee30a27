"""Made-up classes: each notebook is the whole lesson, with stored outputs and answers of its own."""

import copy
import json
import random
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from pcakit.authoring.lessons import lesson_cells, notebook
from pcakit.model.course import Course

# For each function: its parameters, right bodies, and wrong ones. `{v}` is a name that varies.
FUNCTIONS = {
    "standardize": (
        "X",
        [
            "{v} = X.std(axis=0)\n{v}[{v} < 1e-12] = 1\nreturn (X - X.mean(axis=0)) / {v}",
            "{v} = np.zeros(X.shape)\nfor j in range(X.shape[1]):\n    column = X[:, j]\n    if column.max() > column.min():\n        {v}[:, j] = (column - column.mean()) / column.std()\nreturn {v}",
            "{v} = X - np.mean(X, axis=0)\ns = np.sqrt(np.mean({v} ** 2, axis=0))\nreturn {v} / np.where(s > 1e-12, s, 1)",
        ],
        [
            "{v} = X.std(axis=0)\nreturn (X - X.mean(axis=0)) / {v}",
            "{v} = X.std(axis=0, ddof=1)\nreturn (X - X.mean(axis=0)) / {v}",
            "{v} = X.mean()\nreturn (X - {v}) / X.std()",
        ],
    ),
    "covariance_matrix": (
        "Z",
        [
            "{v} = np.cov(Z, rowvar=False)\nreturn {v}",
            "{v} = len(Z) - 1\nreturn Z.T @ Z / {v}",
            "{v} = Z.shape[0]\nreturn (1 / ({v} - 1)) * np.dot(Z.T, Z)",
        ],
        ["{v} = len(Z)\nreturn Z.T @ Z / {v}", "{v} = np.corrcoef(Z.T)\nreturn {v}"],
    ),
    "eigendecompose": (
        "C",
        [
            f"values, {{v}} = np.linalg.{solver}(C)\nreturn values, {{v}}"
            for solver in ("eig", "eigh")
        ],
        ["values, {v} = np.linalg.eigh(C)\nreturn values, {v}.T"],
    ),
    "sort_eigenpairs": (
        "values, vectors",
        ["{v} = np.argsort(values)[::-1]\nreturn values[{v}], vectors[:, {v}]"],
        [
            "{v} = np.argsort(-values)\nreturn values[{v}], vectors[{v}]",
            "{v} = np.argsort(values)\nreturn values[{v}], vectors[:, {v}]",
        ],
    ),
    "variance_explained": (
        "values",
        [
            "{v} = np.sum(values)\nreturn values / {v}",
            "{v} = sum(values)\nreturn np.array([x / {v} for x in values])",
        ],
        ["{v} = np.sum(values)\nreturn np.cumsum(values) / {v}"],
    ),
    "select_components": (
        "ratios, threshold=0.95",
        [
            "{v} = np.cumsum(ratios)\nreturn min(int(np.sum({v} < threshold)) + 1, len(ratios))",
            "{v} = 0\nfor k, r in enumerate(ratios, 1):\n    {v} += r\n    if {v} >= threshold:\n        return k\nreturn len(ratios)",
        ],
        ["{v} = np.cumsum(ratios)\nreturn int(np.argmax({v} >= threshold))"],
    ),
    "project": (
        "Z, vectors, k",
        ["{v} = vectors[:, :k]\nreturn Z @ {v}", "{v} = np.dot(Z, vectors)\nreturn {v}[:, :k]"],
        ["{v} = vectors[:k]\nreturn Z @ {v}.T", "{v} = vectors[:, :k]\nreturn Z @ {v} + 0.01"],
    ),
    "pca": (
        "X, threshold=0.95",
        [
            "{v} = standardize(X)\nw, V = eigendecompose(covariance_matrix({v}))\nw, V = sort_eigenpairs(w, V)\nreturn project({v}, V, select_components(variance_explained(w), threshold))"
        ],
        [],
    ),
}


def answer(name: str, rng: random.Random, *, wrong: bool = False, jitter: bool = False) -> str:
    parameters, right, mistaken = FUNCTIONS[name]
    body = rng.choice(mistaken if wrong else right).format(v=f"tmp_{rng.getrandbits(32):x}")
    if jitter and name != "select_components":  # so that no two results are the same bytes
        first = parameters.partition(",")[0]
        body = f"{first} = {first} * {1 + rng.uniform(1e-13, 1e-10)!r}\n{body}"
    return f"def {name}({parameters}):\n    " + body.replace("\n", "\n    ")


def stored_outputs(course: Course, assignment: str) -> nbformat.NotebookNode:
    """The solved lesson after a run, with its tables and figures."""
    book = nbformat.reads(json.dumps(notebook(lesson_cells(course, assignment))), as_version=4)
    return NotebookClient(
        book, resources={"metadata": {"path": course.root / "assignments"}}
    ).execute()


def write_class(
    folder: Path,
    template: dict,
    size: int,
    *,
    wrong_every: int = 3,
    mistakes: int = 1,
    padding: int = 0,
    jitter: bool = False,
) -> set[str]:
    """Writes nbgrader's `submitted` layout, and returns the students who made a mistake."""
    mistaken = set()
    for number in range(size):
        rng, student, book = random.Random(number), f"s{number:04}", copy.deepcopy(template)
        wrong = rng.sample(list(FUNCTIONS)[:7], mistakes) if number % wrong_every == 0 else []
        mistaken |= {student} if wrong else set()
        for cell in book["cells"]:
            name = cell["id"].removeprefix("answer-")
            if name in FUNCTIONS:
                docstring = "".join(cell["source"]).split('"""')[1]
                heading, _, body = answer(name, rng, wrong=name in wrong, jitter=jitter).partition(
                    "\n"
                )
                cell["source"] = f'{heading}\n    """{docstring}"""\n{body}'
        scratch = {"cell_type": "code", "id": "own", "metadata": {}, "execution_count": None}
        image = {
            "output_type": "display_data",
            "metadata": {},
            "data": {"image/png": "A" * padding},
        }
        book["cells"].append(
            scratch | {"source": f"print({rng.random()})", "outputs": [image] * bool(padding)}
        )
        _write(folder / student / "from_scratch" / "from_scratch.ipynb", book)
    return mistaken


def write_right_class(folder: Path, course: Course, assignment: str, size: int) -> None:
    """Any assignment's lesson, answered in turn by each of the course's right answers."""
    template = stored_outputs(course, assignment)
    scripts = [
        course.solution(assignment),
        *sorted(course.hidden(assignment).glob("right_answers/*.py")),
    ]
    lesson = [cell for cell in template["cells"] if not cell["id"].startswith("answer-")]
    for number in range(size):
        source = f"{scripts[number % len(scripts)].read_text()}\n# student {number}"
        _write(
            folder / f"s{number:04}.ipynb",
            {"cells": [*lesson, {"cell_type": "code", "source": source}]},
        )


def _write(path: Path, book: dict) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(book, indent=1))
