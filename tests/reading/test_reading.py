"""Answers are found by name, whatever else is in the file and however it was saved."""

import codecs
import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcakit.model.errors import Ungradable
from pcakit.reading.choosing import choose, likeliest_assignment
from support import answer_cells, answers, losses, notebook, solution

RIGHT = "def variance_explained(values):\n    return values / values.sum()"
USES = "def variance_explained(values):\n    return {}"


def with_cells(*cells, before=()):
    return notebook(*before, *answer_cells(variance_explained="pass"), *cells)


FULL_MARKS = {
    "byte-order mark": codecs.BOM_UTF8 + solution().encode(),
    "byte-order mark on a notebook": codecs.BOM_UTF8 + with_cells(RIGHT).encode(),
    "Windows line ends": solution().replace("\n", "\r\n"),
    "old Mac line ends": solution().replace("\n", "\r"),
    "Windows line ends in cells": with_cells("%%time\r\n" + RIGHT.replace("\n", "\r\n")),
    "coding line": (
        "# -*- coding: latin-1 -*-\né = 1\n"
        + answers(variance_explained=USES.format("é * values / sum(values)"))
    ).encode("latin-1"),
    "other scripts": with_cells(
        "def 合计(值):  # مجموع\u2028\x0c\n    return sum(值)", USES.format("values / 合计(values)")
    ),
    "tabs": solution().replace("    ", "\t"),
    "VS Code cells": solution().replace("\ndef ", "\n# %%\ndef "),
    "Colab's script": answers(
        variance_explained="# Commented out IPython magic.\n# %%time\n# "
        + RIGHT.replace("\n", "\n# ")
    ),
    "Jupyter's script": answers(
        variance_explained=f"get_ipython().run_cell_magic('time', '', {RIGHT!r})"
    ),
    "magics": with_cells(
        "%matplotlib inline\n!echo it's (\nfiles = !ls\nnp.sum?\npip install x\n" + RIGHT
    ),
    "magic inside a function": with_cells(
        "def variance_explained(values):\n    %time t = values.sum()\n    !ls\n    return values / t"
    ),
    "a line that only looks like a magic": with_cells(
        "%pwd\n" + USES.format("values / values.sum() * (3\n% 2)")
    ),
    "an indented cell": with_cells("  " + RIGHT.replace("\n", "\n  ")),
    "one missing library among others": with_cells(
        "import not_installed, math as m", USES.format("values / m.fsum(values)")
    ),
    "a missing library in an annotation": with_cells(
        "import not_installed\n" + RIGHT.replace("(values)", "(values: not_installed.Array)")
    ),
    "a guarded import": with_cells(
        "try:\n    from not_installed import fsum\nexcept ImportError:\n    from math import fsum",
        USES.format("values / fsum(values)"),
    ),
    "a star import": with_cells(
        "from numpy import *", USES.format("divide(values, sum(values, axis=0))")
    ),
    "helpers further down": with_cells(
        USES.format("values / total(values)"), "def total(v):\n    return ONE * v.sum()", "ONE = 1"
    ),
    "a constant under the main guard": with_cells(
        USES.format("ONE * values / values.sum()"),
        "if __name__ == '__main__':\n    while True: pass\n    ONE = 1",
    ),
    "constants set inside expressions": with_cells(
        "print(ONE := 1)\nif (ZERO := 0) < 1:\n    pass",
        USES.format("ONE * values / values.sum() + ZERO"),
    ),
    "a table filled in later": with_cells(
        "UNITS = {}", USES.format("UNITS['a'] * values / values.sum()"), "UNITS.update(a=1)"
    ),
    "a constant set by a call": with_cells(
        "def set_up():\n    global ONE\n    ONE = 1\nset_up()",
        USES.format("ONE * values / values.sum()"),
    ),
    "a constant corrected later": with_cells(
        "UNIT = 7", USES.format("UNIT * values / values.sum()"), "UNIT = 1"
    ),
    "names reused later": with_cells(
        "unit = 1",
        USES.format("unit * values / sum(values)"),
        "unit = 'cm'\nsum = 0\nnp = None\npca = pca([[1]])",
    ),
    "cells run out of order": with_cells(
        "ONE = fsum([1])", "from math import fsum", USES.format("ONE * values / values.sum()")
    ),
    "a runaway demo that imports too": with_cells(
        RIGHT, before=["while True:\n    import numpy as np"]
    ),
    "state that two functions share": answers(
        variance_explained="SEEN = {}\ndef variance_explained(v):\n    global LAST\n    LAST = SEEN['r'] = v / v.sum()\n    return LAST",
    ).replace(
        "select_components(variance_explained(variances), threshold)",
        "select_components((variance_explained(variances) + LAST + SEEN['r']) / 3, threshold)",
    ),
    "a method in the stub's place": with_cells(
        "def variance_explained(v):\n    raise NotImplementedError",
        "class Kit:\n    def share(self, v):\n        return v / v.sum()\nkit = Kit()",
        "variance_explained = kit.share",
    ),
    "a lambda": with_cells("variance_explained = lambda v: v / v.sum()"),
    "an alias": with_cells(
        USES.format("0"), RIGHT.replace("variance_explained", "mine"), "variance_explained = mine"
    ),
    "a decorator": with_cells(
        "def logged(f):\n    def call(*a):\n        return f(*a)\n    return call",
        "@logged\n" + RIGHT,
    ),
    "wrapped afterwards": with_cells(
        "def absolute(f):\n    return lambda v: abs(f(v))",
        USES.format("-values / values.sum()"),
        "variance_explained = absolute(variance_explained)",
    ),
    "defined under an if": with_cells("if True:\n    " + RIGHT.replace("\n", "\n    ")),
    "a broken copy after a right one": with_cells(
        RIGHT, "def variance_explained(values)\n    pass"
    ),
    "broken neighbours in one cell": with_cells(
        'x = (1,\nprint "a"\nNOTE = """\ndef project(): pass\n"""\nONE = [\n1,\n]\n'
        + USES.format("ONE[0] * values / values.sum()")
        + "\nif"
    ),
    "an open bracket above much else": with_cells("x = (1,\n" + "y = f(2)\n" * 500 + RIGHT),
    "a local with a demo's name": with_cells(
        "total = [x for x in iter(int, 1)]",
        "def variance_explained(v):\n    total = v.sum()\n    return v / total",
    ),
    "IPython's display": with_cells(
        "def variance_explained(v):\n    display(v)\n    return v / v.sum()"
    ),
    "a stray byte in a comment": "# résumé\n".encode("cp1252") + solution().encode(),
    "a registry": with_cells(
        "WAYS = {}\ndef register(f):\n    WAYS[f.__name__] = f\n    return f",
        "@register\ndef share(v):\n    return v / v.sum()",
        USES.format("WAYS['share'](values)"),
    ),
    "singledispatch": with_cells(
        "from functools import singledispatch\n@singledispatch\n"
        "def variance_explained(v):\n    raise NotImplementedError",
        "@variance_explained.register\ndef _(v: np.ndarray):\n    return v / v.sum()",
    ),
    "a setup whose result is kept": with_cells(
        "def set_up():\n    global ONE\n    ONE = 1\n    return True\nok = set_up()",
        USES.format("ONE * values / values.sum()"),
    ),
    "a table filled through an alias": with_cells(
        "UNITS = {}\nalias = UNITS\nalias['a'] = 1",
        USES.format("UNITS['a'] * values / sum(values)"),
    ),
    "a name set by a string": with_cells(
        "exec('ONE = 1')", USES.format("ONE * values / sum(values)")
    ),
    "a maker in the stub's place": with_cells(
        "def variance_explained(v):\n    raise NotImplementedError",
        "def make():\n    return lambda v: v / v.sum()\nvariance_explained = make()",
    ),
    "an exported line magic": answers(
        variance_explained="def variance_explained(v):\n    if True:\n"
        "        get_ipython().run_line_magic('time', 'total = v.sum()')\n"
        "    get_ipython().system('ls')\n    return v / total"
    ),
    "marimo's functions": "import marimo\napp = marimo.App()\nwith app.setup:\n    import numpy as np\n"
    + "\n".join(f"@app.function\n{cell}" for cell in answer_cells()[1:])
    + "\nif __name__ == '__main__':\n    app.run()",
    "marimo's cells": "import marimo\napp = marimo.App()\n"
    + "\n".join(
        f"@app.cell(hide_code=True)\ndef _(np):\n{textwrap.indent(cell, '    ')}\n    return (np,)"
        for cell in answer_cells()
    ),
    "odd cells": json.dumps(
        {"cells": [None, {"source": 3}, {"source": solution().splitlines(True)}]}
    ),
}


@pytest.mark.parametrize("kind", FULL_MARKS)
def test_right_work_gets_full_marks(grade, kind):
    assert losses(grade(FULL_MARKS[kind], name="Copy of hw (1).txt")) == set()


@pytest.mark.parametrize(
    "body",
    [
        "return values / (values.sum()",
        'x = "open',
        '"""open',
        "return values +",
        "  return 1\n    x",
        "break",
        "x = 1\x00",
    ],
)
@pytest.mark.parametrize("form", ["script", "notebook"])
def test_a_syntax_error_costs_its_own_function(grade, body, form):
    broken = f"def variance_explained(values):\n    {body}"
    result = grade(answers(variance_explained=broken) if form == "script" else with_cells(broken))
    assert losses(result) == {"variance_explained"}
    exercise = result.exercises["variance_explained"]
    assert "SyntaxError" in exercise.message
    assert "line" in exercise.location


def test_the_error_names_the_line_of_the_file(grade):
    source = answers(project="def project(Z, vectors, k):\n    return Z @@ vectors")
    line = source.splitlines().index("    return Z @@ vectors") + 1
    exercise = grade(source).exercises["project"]
    assert (exercise.location, exercise.source_line) == (f"line {line}", "return Z @@ vectors")


def test_a_failed_import_is_blamed_and_not_the_missing_name(grade):
    result = grade(
        with_cells("from not_installed import total", USES.format("values / total(values)"))
    )
    assert "No module named 'not_installed'" in result.exercises["variance_explained"].message


def test_a_demo_after_a_stub_is_no_attempt(grade):
    result = grade(
        with_cells("def variance_explained(v):\n    pass", "variance_explained = len([])")
    )
    assert result.exercises["variance_explained"].status == "not_attempted"


def test_a_misspelt_name_is_pointed_out(grade):
    result = grade(solution().replace("standardize", "standardise"))
    assert losses(result) == {"standardize"}
    assert "`standardise`" in result.exercises["standardize"].advice


def test_the_fullest_file_is_chosen(course):
    stubs = course.stubs("from_scratch")[0].read_bytes()
    files = {"from_scratch.py": stubs, "mine.ipynb": with_cells().encode(), "util.py": b"x = 1"}
    [work] = choose(files, course.config, "from_scratch").rivals
    assert work.files == ["mine.ipynb"]


def test_an_untouched_file_is_known_for_its_own_assignment(course):
    for assignment in course.config.assignments:
        for stub in course.stubs(assignment):
            files = {"a.txt": stub.read_bytes()}
            assert likeliest_assignment(files, course.config) == assignment


def test_a_stub_beside_a_damaged_file_is_no_zero(course):
    files = {
        "from_scratch.py": course.stubs("from_scratch")[0].read_bytes(),
        "mine.ipynb": b'{"cells": [',
    }
    with pytest.raises(Ungradable, match="mine.ipynb"):
        choose(files, course.config, "from_scratch")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b'{"cells": ' + b"[" * 100_000, "damaged"),
        (b'{"cells": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n]}', "merge conflict"),
        (b'{"a": 1}', "not a notebook"),
        (b"x = 1\n" * 200_000, "limit"),
        (b"def pca(): pass\n" + b"x = 1\n" * 6000, "limit"),
        (b"def pca(): pass\n" + b"x = [\n" * 100_000, "limit"),
        (b"print('hello')", "none of the exercises"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_has_no_score_and_a_reason(grade, data, reason):
    result = grade(data)
    assert (result.status, result.score) == ("ungradable", None)
    assert reason in result.reason


pieces = st.sampled_from(
    [
        "def pca(",
        "def project(Z):",
        "class pca:",
        "pca = ",
        "lambda: ",
        "\n",
        "\n    ",
        "\t",
        "(",
        ")",
        '"""',
        "'",
        "\\",
        "%",
        "%%time",
        "!",
        "@",
        "else:",
        "import *",
        "from . import x",
        "from a import *",
        "return ",
        "await x",
        "global pca",
        "x",
        "pass",
        "\x00",
        "\r",
        "\x0c",
        "\ud800",
        "-" * 3000,
        ".a" * 3000,
    ]
)
code = st.lists(pieces | st.text(max_size=3), max_size=25).map("".join)
any_json = st.recursive(
    st.none() | st.integers() | code,
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["cells", "source", "cell_type"]), inner)
    ),
    max_leaves=6,
)
files = st.one_of(
    st.binary(),
    code.map(lambda text: text.encode(errors="replace")),
    st.lists(code, max_size=4).map(lambda cells: notebook(*cells).encode()),
    any_json.map(lambda tree: json.dumps({"cells": tree}).encode()),
    st.integers(0, 5000).map(lambda cut: solution().encode()[:cut]),
)


@given(files, st.sampled_from(["a.py", "a.ipynb"]))
def test_any_file_gives_answers_or_a_reason(course, data, name):
    try:
        [work] = choose({name: data}, course.config, "from_scratch").rivals
    except Ungradable as problem:
        assert name in str(problem)
        return
    for exercise in work.exercises:
        assert work.verdict(exercise) or all(
            r.program.instructions for r in work.readings(exercise)
        )
        assert isinstance(work.source_of(exercise), str)


@given(code, st.integers(0, 9))
def test_no_other_cell_hides_an_answer(course, junk, place):
    cells = answer_cells()
    cells.insert(place, junk)
    [work] = choose({"a.ipynb": notebook(*cells).encode()}, course.config, "from_scratch").rivals
    assert work.verdict("sort_eigenpairs") is None
