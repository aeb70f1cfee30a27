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
    ],
    ids=["a script", "a chain", "a package", "a guarded demo", "a library's name"],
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
    assert "8 of 8" in result.notes[0]
