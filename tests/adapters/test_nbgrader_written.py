"""A written answer reaches nbgrader's marker, and the lesson's own text does not."""

from nbgrader_support import (
    ANSWER,
    MODEL_ANSWER,
    PNG,
    SMALL_LESSON,
    SMALL_SOLUTION,
    cell,
    save,
    stripped,
)


def test_the_written_answer_reaches_the_marker_wherever_it_is(room):
    prose = {"cell_type": "markdown", "id": "new", "metadata": {}, "source": ANSWER}
    below, elsewhere, as_code = room.work(), room.work(), room.work(f"# {ANSWER}")
    below["cells"].insert(-1, prose)
    elsewhere["cells"].insert(0, prose)
    cell(as_code, "written")["cell_type"] = "code"
    in_question = room.work()
    in_question["cells"][-3]["source"] = "What does doubling do?\n" + ANSWER
    in_comments = room.work()
    cell(in_comments, "answer")["source"] += f"\n# {ANSWER}"
    ways = {
        "plain": room.work(ANSWER),
        "stripped": stripped(room.work(ANSWER)),
        "below": below,
        "elsewhere": stripped(elsewhere),
        "as_code": stripped(as_code),
        "in_question": in_question,
        "in_comments": in_comments,
    }
    for student, notebook in ways.items():
        room.hand_in(student, notebook)
    room.hand_in("split", room.work(ANSWER, double="def double(x):\n    pass"))
    room.hand_in("split", SMALL_SOLUTION, suffix=".py")
    drew = room.work()
    saved = {"output_type": "display_data", "metadata": {}, "data": {"image/png": PNG}}
    cell(drew, "setup")["outputs"] = cell(drew, "answer")["outputs"] = [saved]
    room.hand_in("silent", drew)
    room.hand_in("blank", room.released.read_text())
    save(room.hand_in("attached", room.work()) / "essay.pdf", "%PDF")
    room.autograde()
    for student in [*ways, "split"]:
        assert ANSWER in room.shown(student, "written-1")["source"], student
        assert room.marks(student) == ({"double": 10, "written-1": None}, False, True), student
    assert room.marks("silent") == ({"double": 10, "written-1": 0}, False, False)
    assert room.marks("blank") == ({"double": 0, "written-1": 0}, False, False)
    assert room.marks("attached") == ({"double": 10, "written-1": None}, False, True)
    assert room.path("autograded", "silent").read_text().count(PNG) == 1
    assert "essay.pdf" in room.path("autograded", "attached").read_text()
    assert MODEL_ANSWER not in room.released.read_text()
    assert MODEL_ANSWER not in room.path("autograded", "blank").read_text()


def test_a_written_answer_is_rendered_with_its_pictures_and_nothing_live(room):
    notebook = room.work(
        "**Twice** $x^2$ ![p](attachment:p.png) <img src=https://example.invalid/a onerror=a()>"
        "\n\n```\n\n\n<script>b()</script>\n```"
    )
    cell(notebook, "written")["attachments"] = {"p.png": {"image/png": PNG}}
    drawn = {"output_type": "display_data", "metadata": {}, "data": {"image/png": PNG + "BBBB"}}
    notebook["cells"].insert(-1, {"cell_type": "code", "source": "plot()", "outputs": [drawn]})
    room.hand_in("ada", notebook)
    room.autograde()
    room.nbgrader("generate_feedback", "small")
    page = room.path("feedback", "ada", ".html").read_text()
    assert "<strong>Twice</strong>" in page and "<msup>" in page
    assert page.count(f'src="data:image/png;base64,{PNG}') == 2
    assert not any(live in page for live in ("example.invalid", "onerror", "<script>b()"))
    assert "written answer still to be marked" in page


def test_an_edited_lesson_is_not_taken_for_the_students_text(room):
    room.hand_in("answered", stripped(room.work(ANSWER)))
    room.hand_in("silent", stripped(room.work()))
    lesson = room.course / "solutions/small.md"
    for question in ("Explain scaling.", "Why is it linear?"):
        lesson.write_text(
            SMALL_LESSON.replace("What does doubling do to a cloud of points?", question)
        )
        room.open("--force")
    room.autograde()
    assert ANSWER in room.shown("answered", "written-1")["source"]
    assert "cloud" not in room.path("autograded", "answered").read_text()
    assert room.marks("silent") == ({"double": 10, "written-1": 0}, False, False)
