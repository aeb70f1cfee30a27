"""Finding written answers, with and without ids, and after the lesson has changed."""

import json
from dataclasses import asdict

import pytest

from nbgrader_support import answered as filled_in
from pcakit.model.course import Course
from pcakit.model.settings import Assignment, Config, Exercise, Limits
from pcakit.reading.lesson import WRITTEN_STUB, Lesson, fingerprints
from pcakit.reading.written import WrittenWork, read_written
from support import solution

ANSWER = "Every point moves **twice** as far from the origin."
QUESTION = "What does doubling do to a cloud of points? Say so in a sentence."
PNG = "iVBORw0KGgoAAAAA"
CELLS = [
    ("text", "This lesson is about doubling, which is the simplest linear map."),
    ("answer", "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError"),
    ("code", "# Try it on a number of your choice\ndouble(2)"),
    ("text", QUESTION),
    ("written", WRITTEN_STUB),
    ("code", "check()"),
    ("text", "That is all for this week."),
]


def cell(kind, source, **more):
    return {"cell_type": kind, "metadata": {}, "source": source, **more}


def handed_out(cells=CELLS):
    return {
        "cells": [
            cell("markdown" if role in ("text", "written") else "code", text, id=f"{role}-{n}")
            for n, (role, text) in enumerate(cells, 1)
        ],
        "metadata": {"pcakit": {"lesson": fingerprints(text for _, text in cells)}},
    }


def without_metadata(notebook):
    return {"cells": notebook["cells"]}


def without_ids(notebook):
    return {"cells": [{k: v for k, v in c.items() if k != "id"} for c in notebook["cells"]]}


@pytest.fixture(params=[dict, without_metadata, without_ids])
def read(request):
    def read(notebook, lesson=CELLS, files=None, others=()):
        files = {"hw.ipynb": json.dumps(request.param(notebook)).encode(), **(files or {})}
        return read_written(files, Lesson(handed_out(lesson)), Limits(), others)

    return read


def answered(text=ANSWER):
    notebook = handed_out()
    notebook["cells"][1]["source"] = "def double(x):\n    # two times the input\n    return 2 * x"
    notebook["cells"][4]["source"] = text
    return notebook


def test_an_answer_is_found_in_its_cell_below_it_or_in_the_question(read):
    below, in_question = answered(WRITTEN_STUB), answered(WRITTEN_STUB)
    below["cells"].insert(5, cell("markdown", ANSWER))
    in_question["cells"][3]["source"] += "\n" + ANSWER
    for notebook in (answered(), answered(f"{WRITTEN_STUB}\n{ANSWER}"), below, in_question):
        assert read(notebook) == WrittenWork({"written-1": ANSWER})
    assert read(answered(WRITTEN_STUB)).is_blank


def test_an_answer_in_the_questions_own_words_is_still_an_answer(read):
    echo = "What doubling does do to a cloud of points is to stretch it, in a sentence."
    assert read(answered(echo)).answers == {"written-1": echo}
    assert read(answered(echo), EDITS["reworded"]).answers == {"written-1": echo}


def test_the_real_lesson_is_blank_until_its_answer_is_written(course):
    lesson = Lesson.of(course, "interpretation")
    notebook = filled_in(course.stubs("interpretation")[1], solution("interpretation"))

    def work(notebook):
        return read_written({"a.ipynb": json.dumps(notebook).encode()}, lesson, Limits())

    assert work(notebook).is_blank and work(without_ids(notebook)).is_blank
    next(c for c in notebook["cells"] if c["id"].startswith("written"))["source"] = ANSWER
    assert work(notebook) == work(without_ids(notebook)) == WrittenWork({"written-1": ANSWER})


def test_pasted_pictures_and_the_next_cells_plot_come_along(read):
    notebook = answered("See ![it](attachment:my%20plot.png)")
    notebook["cells"][4]["attachments"] = {"my plot.png": {"image/png": PNG}}
    outputs = [{"data": {"image/png": [PNG + "\n", "BBBB"]}}, 7, {"data": None}]
    notebook["cells"].insert(5, cell("code", "plt.plot(x)", outputs=outputs))
    work = read(notebook)
    assert f"(data:image/png;base64,{PNG})" in work.answers["written-1"]
    assert f"(data:image/png;base64,{PNG}BBBB)" in work.answers["written-1"]
    outputs.clear()
    assert read(notebook).digest != work.digest


@pytest.mark.parametrize(
    "added",
    [
        cell("markdown", ANSWER),
        cell("code", f"x = 1\n# {ANSWER}"),
        cell("code", f'"""\n{ANSWER}\n"""'),
        cell("code", f'print("{ANSWER}")'),
        cell("code", "def f():\n" + f"    # {ANSWER}\n" * 3 + "    pass"),
    ],
)
def test_a_marker_is_sent_to_prose_in_another_cell(read, added):
    notebook = answered(WRITTEN_STUB)
    notebook["cells"].insert(1, added)
    (lead,) = read(notebook).elsewhere
    assert "cell 2 of hw.ipynb" in lead.where and ANSWER in lead.text


def test_a_marker_is_sent_to_other_files(read):
    files = {"a.py": f"# {ANSWER}".encode(), "b.py": b"x = 1", "c.txt": b"Hm.", "d.ipynb": b"{"}
    work = read(answered(WRITTEN_STUB), files=files, others=["essay.pdf"])
    assert [e.where for e in work.elsewhere] == [
        "comments in a.py",
        "c.txt",
        "d.ipynb",
        "essay.pdf",
    ]
    assert WrittenWork.from_dict(asdict(work)) == work
    assert not read_written({"b.py": b"x = 1"}, Lesson(handed_out()), Limits()).is_blank


EDITS = {
    "reworded": [*CELLS[:3], ("text", QUESTION.replace("a sentence", "two lines")), *CELLS[4:]],
    "rewritten": [*CELLS[:3], ("text", "Explain scaling."), *CELLS[4:]],
    "inserted": [("text", "Due on Friday."), *CELLS],
    "removed": CELLS[1:],
    "new ending": [*CELLS[:-1], ("text", "Goodbye!")],
}


@pytest.mark.parametrize("edit", EDITS)
def test_old_lesson_text_is_never_the_answer(read, edit):
    assert read(answered(), EDITS[edit]).answers == {"written-1": ANSWER}
    assert read(answered(WRITTEN_STUB), EDITS[edit]).answers == {}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_of_the_lesson_changes_nothing_for_a_notebook_with_its_metadata(edit):
    files = {"hw.ipynb": json.dumps(answered(WRITTEN_STUB)).encode()}
    assert read_written(files, Lesson(handed_out(EDITS[edit])), Limits()).is_blank


def test_the_digest_follows_the_writing_and_not_the_code(read):
    recoded = answered()
    recoded["cells"][1]["source"] = "def double(x):\n    return x + x"
    assert read(recoded).digest == read(answered()).digest != read(answered("No idea.")).digest


def test_a_course_that_is_not_built_still_shows_the_answer(tmp_path):
    course = Course(tmp_path, Config({"hw": Assignment({"double": Exercise(1)}, written_points=1)}))
    files = {"hw.ipynb": json.dumps(answered()).encode()}
    assert read_written(files, Lesson.of(course, "hw"), Limits()).answers == {"written-1": ANSWER}
