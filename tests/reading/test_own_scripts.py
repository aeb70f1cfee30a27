"""Answers may import other scripts that the student hands in."""

import pytest

from support import answer_cells, answers, definitions, losses, notebook, solution

USES_TOTAL = "def variance_explained(values):\n    return values / total(values)"
TOTAL = "import numpy as np\ndef total(v):\n    return np.sum(v)"


@pytest.mark.parametrize(
    ("line", "beside"),
    [
        ("from helpers import total", {"helpers.py": TOTAL}),
        ("from helpers import *", {"helpers.py": "from sums import *", "sums.py": TOTAL}),
        ("from kit.sums import total", {"kit/__init__.py": "", "kit/sums.py": TOTAL}),
        ("from helpers import total", {"helpers.py": TOTAL + "\nif __name__ == '__main__': 1 / 0"}),
        ("from helpers import total", {"helpers.py": "import wave\n" + TOTAL, "wave.py": "1 / 0"}),
        ("%run helpers.py", {"helpers.py": TOTAL}),
        ("import sys\nsys.path.append('src')\nfrom sums import total", {"src/sums.py": TOTAL}),
        (
            "import helpers\nfrom helpers import total\nhelpers.use(sum)",
            {
                "helpers.py": "def use(f):\n    global add\n    add = f\ndef total(v):\n    return add(v)"
            },
        ),
    ],
    ids=[
        "a script",
        "a chain",
        "a package",
        "a guarded demo",
        "a library's name",
        "%run",
        "on the path",
        "set up by a call",
    ],
)
def test_scripts_handed_in_beside_the_answers_can_be_imported(grade, line, beside):
    source = notebook(*answer_cells(variance_explained="pass"), line, USES_TOTAL)
    result = grade(source, "hw/a.ipynb", beside={f"hw/{n}": text for n, text in beside.items()})
    assert (losses(result), result.notes) == (set(), [])
    # The next student does not inherit them.
    assert losses(grade(source)) == {"variance_explained"}


@pytest.mark.parametrize(
    ("helper", "mistake"),
    [
        ("from sklearn.preprocessing import scale", "banned-library"),
        ("import os\nos._exit(0)", None),
        ("def scale(X:", None),
    ],
)
def test_a_bad_script_costs_the_function_that_imports_it(grade, helper, mistake):
    source = answers(standardize="import mine\ndef standardize(X):\n    return mine.scale(X)")
    result = grade(source, beside={"mine.py": helper})
    assert losses(result) == {"standardize"}
    assert result.exercises["standardize"].mistake == mistake


def test_answers_split_over_two_files_are_graded_as_one(grade):
    steps = definitions(solution())
    chain = steps.pop("pca")
    source = f"import numpy as np\nfrom steps import {', '.join(steps)}\n{chain}"
    result = grade(source, "z.py", beside={"steps.py": answers(pca="")})
    assert (result.file, losses(result)) == ("z.py", set())


def test_a_file_that_only_gathers_answers_counts_as_work(grade):
    steps = list(definitions(solution()))
    halves = {"first": steps[:4], "second": steps[4:]}
    source = "\n".join(f"from {half} import {', '.join(names)}" for half, names in halves.items())
    beside = {
        "first.py": answers(**dict.fromkeys(halves["second"], "")),
        "second.py": "from first import *\n" + answers(**dict.fromkeys(halves["first"], "")),
        "__init__.py": "",
    }
    result = grade(source, "main.py", beside=beside)
    assert (result.file, losses(result)) == ("main.py", set())
    assert sorted(result.files) == ["first.py", "main.py", "second.py"]


STEPS = list(definitions(solution()))
WRONG_STEP = "def standardize(X):\n    return X - X.mean(0)"


def only(names, **replacements):
    return answers(**dict.fromkeys(set(STEPS) - set(names), "") | replacements)


@pytest.mark.parametrize(
    "main",
    [
        "from first import *\n" + only(["pca"]),
        only(["pca"]),
        "import first\n" + only(["pca"]).replace("standardize(X)", "first.standardize(X)"),
        "from first import standardize as z\n" + only(["pca"]).replace("standardize(X)", "z(X)"),
    ],
    ids=["a star import", "two parts", "by its module", "renamed"],
)
def test_a_wrong_step_in_another_script_costs_marks_once(grade, main):
    result = grade(main, "second.py", beside={"first.py": only(STEPS[:-1], standardize=WRONG_STEP)})
    assert losses(result) == {"standardize"}
    assert result.exercises["standardize"].code == WRONG_STEP


def test_a_helper_that_a_site_renamed_is_imported_by_its_own_name(grade):
    source = answers(variance_explained=f"from helpers import total\n{USES_TOTAL}")
    beside = {"helpers.py": "def total(v):\n    return 1", "helpers-1.py": TOTAL}
    assert losses(grade(source, "hw-1.py", beside=beside)) == set()


def test_an_error_in_a_helper_is_located_there(grade):
    source = answers(variance_explained=f"from helpers import total\n{USES_TOTAL}")
    result = grade(source, beside={"helpers.py": "def total(v):\n    return v.summ()"})
    found = result.exercises["variance_explained"]
    assert (found.location, found.source_line) == ("helpers.py, line 2", "return v.summ()")


@pytest.mark.parametrize("right", ["a.py", "z.py"])
def test_of_equally_complete_files_the_best_counts_and_is_listed(grade, right):
    old = notebook(*answer_cells(standardize=WRONG_STEP))
    result = grade(old, "from_scratch.ipynb", beside={right: solution()})
    assert (result.score, result.file) == (100, right)
    assert "from_scratch.ipynb (85)" in result.doubts[0]


def test_a_script_that_python_cannot_decode_is_told_so(grade):
    assert "save it as UTF-8" in grade(solution().encode("utf-16")).reason
    accented = "def project(Z, vectors, k):\n    größe = k\n    return Z @ vectors[:, :größe]"
    result = grade(answers(project=accented).encode("cp1252"))
    assert "Save it as UTF-8" in result.exercises["project"].advice
