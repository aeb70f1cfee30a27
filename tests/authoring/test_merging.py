"""A student's notebook or script takes in a new lesson, and an owner's file a new version."""

import json
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcakit.authoring import three_way
from pcakit.authoring.lessons import LessonCell, notebook_text
from pcakit.learner.updating.documents import Unreadable, fingerprints_of, updated

NOTEBOOK, SCRIPT = Path("a.ipynb"), Path("a.py")


def stub(name, doc="Old.", args="x"):
    return (
        f'def {name}({args}):\n    """{doc}"""\n    # YOUR CODE HERE\n    raise NotImplementedError'
    )


def solve(source):
    return source.replace("raise NotImplementedError", "return 'mine'")


def lesson(*parts):
    """Code starts with "import", and prose with a capital."""
    cells = []
    for part in parts:
        if part.startswith("def "):
            name = part[4 : part.index("(")]
            cells += [
                LessonCell("answer", part, name),
                LessonCell("check", f'check("{name}")', name),
            ]
        else:
            role = (
                "written" if part == "YOUR ANSWER HERE" else "text" if part[0].isupper() else "code"
            )
            cells.append(LessonCell(role, part))
    return notebook_text(cells).encode()


class Work:
    def __init__(self, *parts):
        self.given = lesson(*parts)
        self.notebook = json.loads(self.given)
        self.cells = self.notebook["cells"]

    def write(self, place, source):
        self.cells[place]["source"] = source

    def add(self, place, source):
        self.cells.insert(place, dict(nbformat.v4.new_code_cell(source)))

    def take(self, *parts):
        new, ours = lesson(*parts), fingerprints_of({NOTEBOOK: self.given})
        merged, self.notes = updated(NOTEBOOK, json.dumps(self.notebook).encode(), new, ours)
        assert updated(NOTEBOOK, merged, new, ours)[0] == merged
        self.merged = json.loads(merged)
        nbformat.validate(self.merged)
        assert len({cell["id"] for cell in self.merged["cells"]}) == len(self.merged["cells"])
        return ["".join(cell["source"]) for cell in self.merged["cells"]]


def test_answers_and_own_cells_stay_in_the_corrected_lesson():
    work = Work("Tpyo", stub("f"), "Next", stub("g"), "Why?", "YOUR ANSWER HERE")
    work.write(1, solve(stub("f")))
    work.write(7, "Because.")
    work.add(3, 'check("g")')
    work.cells[3]["outputs"] = [nbformat.v4.new_output("stream", text="kept")]
    assert work.take(
        "Typo", "More", stub("f", "New."), "Next", stub("g", "New."), "Why so?", "YOUR ANSWER HERE"
    ) == [
        *("Typo", "More", solve(stub("f", "New.")), 'check("f")', 'check("g")', "Next"),
        *(stub("g", "New."), 'check("g")', "Why so?", "Because."),
    ]
    assert work.merged["cells"][4]["outputs"][0]["text"] == "kept"
    assert work.notes == ["the docstring of f has changed; read it again"]


def test_a_students_own_docstring_stays_and_new_arguments_are_told():
    work = Work(stub("f"))
    work.write(0, solve(stub("f", "My notes.")))
    assert work.take(stub("f", "New.", "x, y"))[0] == solve(stub("f", "My notes."))
    assert work.notes == ["change your answer's arguments to f(x, y)"]


def test_a_new_question_does_not_take_the_answer_to_an_old_one():
    work = Work("Second?", "YOUR ANSWER HERE")
    work.write(1, "Mine.")
    assert work.take("First?", "YOUR ANSWER HERE", "Second?", "YOUR ANSWER HERE") == [
        "First?",
        "YOUR ANSWER HERE",
        "Second?",
        "Mine.",
    ]


def test_no_stub_comes_back_to_hide_an_answer():
    work = Work(stub("f"), stub("g"))
    work.write(0, both := solve(stub("f") + "\n" + stub("g")))
    del work.cells[2]
    assert work.take("New", stub("f"), stub("g")) == ["New", both, 'check("f")', 'check("g")']


def test_an_old_cell_stays_while_an_answer_needs_it():
    work = Work("import math", "import os", stub("f"))
    work.write(2, answer := "def f(x):\n    return math.sqrt(x)")
    assert work.take(stub("f")) == ["import math", answer, 'check("f")']


def test_an_edited_lesson_cell_is_kept_and_not_doubled():
    work = Work("import os", "Old")
    work.write(0, "import os, sys")
    assert work.take("import os", "New") == ["import os, sys", "New"]


def test_a_notebook_that_lost_its_ids_is_still_understood():
    work = Work("Old", stub("f"), stub("g"))
    work.write(1, solve(stub("f")))
    for cell in work.cells:
        del cell["id"]
    assert work.take("New", stub("f"), stub("g", "New.")) == [
        "New",
        solve(stub("f")),
        'check("f")',
        stub("g", "New."),
        'check("g")',
    ]


PARTS = st.lists(
    st.sampled_from(["One", "Two", "Three", "import os", *map(stub, "fgh")]),
    unique=True,
    min_size=1,
)


@given(PARTS, PARTS, st.data())
def test_whatever_the_lesson_becomes_no_work_is_lost_and_the_last_answer_counts(old, new, data):
    work, mine, last = Work(*old), [], {}
    for place, cell in enumerate(work.cells):
        if cell["id"].startswith("answer") and data.draw(st.booleans()):
            work.write(place, solve("".join(cell["source"])))
    for number in range(data.draw(st.integers(0, 3))):
        name = data.draw(st.sampled_from("fgx"))
        work.add(
            data.draw(st.integers(0, len(work.cells))), f"def {name}(x): return 'mine', {number}"
        )
    for source in ("".join(cell["source"]) for cell in work.cells):
        mine += [source] if "mine" in source else []
        last[source[:6]] = source
    merged = work.take(*new)
    assert sorted(source for source in merged if "mine" in source) == sorted(mine)
    assert [s for s in merged if not s.startswith(("def", "check"))] == [
        p for p in new if p[:3] != "def"
    ]
    for start, source in last.items():
        if "mine" in source and any(part.startswith(start) for part in new):
            assert [s for s in merged if s.startswith(start)][-1] == source


@given(PARTS, PARTS)
def test_an_untouched_notebook_becomes_the_new_one(old, new):
    old, new = lesson(*old), lesson(*new)
    assert updated(NOTEBOOK, old, new, fingerprints_of({NOTEBOOK: old}))[0] == new


def script(*parts):
    return ("\n\n\n".join(parts) + "\n").encode()


def test_a_script_keeps_answers_helpers_and_comments():
    old = script('"""Old."""', "import os", stub("f"), stub("g"), stub("dropped"))
    new = script('"""New."""', "import sys", stub("f", "New."), stub("g", "New."), stub("h"))
    own = ["# héllo\ndef helper():\n    return os.sep\n    # at last", "print(f(1))"]
    mine = script(
        '"""Old."""', "import os", solve(stub("f")), own[0], stub("g"), stub("dropped"), own[1]
    )
    ours = fingerprints_of({SCRIPT: old})
    merged, _ = updated(SCRIPT, mine.replace(b"\n", b"\r\n"), new, ours)
    assert merged == script(
        '"""New."""',
        "import os",
        "import sys",
        solve(stub("f", "New.")),
        own[0],
        stub("g", "New."),
        own[1],
        stub("h"),
    )
    assert updated(SCRIPT, old, new, ours)[0] == new


@pytest.mark.parametrize(
    ("path", "mine"), [(SCRIPT, b"def f(:"), (NOTEBOOK, b'{"cells": ['), (NOTEBOOK, b"[]")]
)
def test_a_file_that_cannot_be_read_is_not_touched(path, mine):
    with pytest.raises(Unreadable):
        updated(path, mine, lesson("One") if path == NOTEBOOK else b"", set())


TEXT = st.lists(st.sampled_from("abcd"), max_size=8).map(
    lambda lines: "".join(f"{line}\n" for line in lines)
)


@given(TEXT, TEXT)
def test_an_edit_on_one_side_or_alike_on_both_is_taken(original, edited):
    for owners, new in [(original, edited), (edited, original), (edited, edited)]:
        merged = three_way.merge(original, owners, new)
        assert merged.is_clean and merged.text == edited


@given(TEXT, TEXT, st.integers(0, 8))
def test_a_line_that_the_owner_added_is_never_lost(original, new, place):
    owners = f"{original[: 2 * place]}mine\n{original[2 * place :]}"
    assert "mine\n" in three_way.merge(original, owners, new).text


def test_neighbouring_lines_merge_and_one_line_conflicts():
    assert three_way.merge("a\nb\n", "A\nb\n", "a\nB\n") == three_way.Merge("A\nB\n", "A\nB\n")
    merged = three_way.merge("a\nb\nc\n", "A\nb\nc\n", "1\nb\nC\n")
    assert merged.text == "A\nb\nC\n"
    assert merged.marked == "<<<<<<< yours\nA\n=======\n1\n>>>>>>> new\nb\nC\n"
