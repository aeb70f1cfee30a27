"""The site of a small course on another topic, with data, a figure and a written answer."""

import base64
import json
import textwrap
import zipfile

import nbformat
import pytest

from nbgrader_support import cell
from pcakit.adapters.site import building
from pcakit.adapters.site.lesson import read_lesson
from pcakit.adapters.site.solved_lesson import CellRun, Output, run_solved
from pcakit.cli import main
from pcakit.model.course import load_course
from pcakit.model.errors import UsageError
from site_support import LessonPage, serve
from support import edit, notebook, open_browser, write_class

installs = pytest.mark.installs
MODEL_ANSWER = "Short words are the common ones in every language."
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
COURSE = {
    "course_config.py": """
        from pcakit.config import *

        exercises = {"count_words": Exercise(10), "as_table": Exercise(10)}
        config = Config({"words": Assignment(exercises, written_points=5)})
    """,
    "data/poem.txt": "so much depends",
    "solutions/figures/dot.png": base64.b64decode(PIXEL),
    "solutions/figures/café dot.png": base64.b64decode(PIXEL),
    "data/above.png": base64.b64decode(PIXEL),
    "solutions/figures/dot.js": "export default (container) => { container.textContent = 'alive'; };",
    "solutions/figures/private.png": base64.b64decode(PIXEL),
    "solutions/words.py": '''
        import pandas as pd


        def count_words(text):
            """Return how many words the text has."""
            ### BEGIN SOLUTION
            return sum(1 for word in text.split())
            ### END SOLUTION


        def as_table(text):
            """Return a DataFrame with a row for each word."""
            ### BEGIN SOLUTION
            return pd.DataFrame(text.split())
            ### END SOLUTION
    ''',
    "solutions/words.md": f"""
        # Words </title><script>document.title = 1</script>

        ![A dot](figures/dot.png)

        ![With a space](<figures/café dot.png>)

        ![From above](../data/above.png)

        ```python
        # setup
        ```

        ```python tags=["fold"]
        poem = open("../data/poem.txt").read()
        print(poem.upper(), "</script><b>")
        ```

        ```python
        lengths = pd.Series(poem.split()).str.len().to_numpy()
        ```

        ```python
        # exercise: count_words
        ```

        ```python
        # exercise: as_table
        ```

        Which words are common?

        <!-- #region tags=["written"] -->
        {MODEL_ANSWER} ![Proof](figures/private.png)
        <!-- #endregion -->

        ```python
        check("words")
        ```
    """,
    "autograder/public/__init__.py": "",
    "autograder/public/words/test_words.py": '''
        import pandas as pd
        import pytest


        @pytest.mark.exercise("count_words")
        def test_counts(student):
            """Counts the words."""
            assert student.count_words("a b  c") == 3


        @pytest.mark.exercise("as_table")
        def test_rows(student):
            """Has a row for each word."""
            table: pd.DataFrame = student.as_table("a zebra")
            assert "zebra" in repr(table)
    ''',
}
RIGHT = "def count_words(text):\n    return len(text.split())  # é </script>"
TABLE = "def as_table(text):\n    return pd.DataFrame({'word': text.split()})"


def write_course(folder):
    texts = {n: textwrap.dedent(t).lstrip() for n, t in COURSE.items() if isinstance(t, str)}
    return load_course(write_class(folder, COURSE | texts))


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("words"))


@pytest.fixture(scope="module")
def site(words, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert main(["site", str(folder), "--course", str(words.root)]) == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture
def host(site):
    with serve(site) as host:
        yield host


@pytest.fixture
def open_tab(browser, host):
    """Opens the lesson. Python is kept from loading, which is slow, unless it is asked for."""
    with browser.new_context() as visitor:

        def open_tab(*, python=False):
            if not python:
                visitor.route("**/worker-*.js", lambda route: route.abort())
            return LessonPage(visitor, f"{host.address}words.html")

        yield open_tab


@installs
def test_python_runs_a_learners_lines_and_outlives_them(open_tab):
    lesson, name = open_tab(python=True), "count_words"
    assert lesson.check(name, RIGHT) == "passed"
    assert lesson.run(name, "print('<i>')\ncount_words(poem)") == "<i>\n3"
    assert lesson.run(name, "lengths") == "array([2, 4, 7])"  # though pandas made it
    error = lesson.run(name, "count_words(7)")
    assert "AttributeError" in error and "len(text.split())" in error and "pcakit" not in error
    assert "SystemExit" in lesson.run(name, "raise SystemExit")
    assert "use it in the notebook" in lesson.run(name, "pd.Series([1])")
    assert len(lesson.run(name, "for i in range(50_000): print(i)")) < 21_000

    lesson.start_lines(name, "print('so far')\nwhile True: pass")
    lesson.part(name, ".printed:has-text('so far')").wait_for()
    lesson.page.click("#stop")
    assert "You stopped it" in lesson.printed(name)

    with_pandas = "def count_words(text):\n    return pd.Series(text.split()).size"
    assert lesson.check(name, with_pandas) != "passed"
    assert "needs pandas" in lesson.part(name, ".handover:visible").inner_text()
    lesson.type(name, RIGHT)
    lesson.page.click("text=Check everything")
    summary = lesson.page.inner_text(".check-all ul[aria-busy=false]")
    assert "count_words passed" in summary and "written answer is still blank" in summary

    lesson.page.click("text=Show the code")
    lesson.page.click("text=Edit and run")
    assert "SO MUCH DEPENDS" in lesson.page.inner_text(".example .outputs[aria-busy=false]")
    assert lesson.errors == []


@installs
def test_the_page_shows_figures_and_outputs_but_nothing_private(open_tab, site):
    lesson = open_tab()
    assert lesson.page.inner_text("figure .interactive") == "alive"
    assert lesson.page.inner_text(".printed") == "SO MUCH DEPENDS </script><b>"
    assert lesson.page.title().startswith("Words")
    assert MODEL_ANSWER not in (site / "words.html").read_text()
    assert not list(site.rglob("private*"))
    lesson.load_every_picture()
    assert lesson.page.locator("figure img").count() == 2 and not (site.parent / "data").exists()
    assert lesson.check("count_words", RIGHT) == "grader_error"
    assert "Python could not be loaded" in lesson.part("count_words", ".verdict").inner_text()


@installs
def test_an_exercise_that_needs_pandas_is_handed_on_with_the_answers(open_tab, words, tmp_path):
    lesson = open_tab()
    assert "needs pandas" in lesson.part("as_table", ".handover:visible").inner_text()
    lesson.type("count_words", RIGHT)
    lesson.type("as_table", TABLE)
    with zipfile.ZipFile(lesson.download(tmp_path, "kit")) as kit:
        assert {"pcakit.pyz", "data/poem.txt", "README.md"} < set(kit.namelist())
        assert (
            main(["check", kit.extract("words.ipynb", tmp_path), "--course", str(words.root)]) == 0
        )


@installs
def test_a_download_is_the_lessons_notebook_and_loads_back(open_tab, tmp_path):
    lesson = open_tab()
    lesson.type("count_words", RIGHT)
    lesson.page.fill(".written textarea", "The short ones.\n\n$x$")
    file = lesson.download(tmp_path)
    saved = nbformat.read(file, 4)
    nbformat.validate(saved)
    assert cell(saved, "answer-count_words").source == RIGHT
    assert cell(saved, "written").source == "The short ones.\n\n$x$"

    lesson.type("count_words", "a later idea")
    lesson.type("as_table", TABLE)
    lesson.page.fill(".written textarea", "")
    assert "Answers loaded: 2" in lesson.load(file)
    assert (lesson.text("count_words"), lesson.text("as_table")) == (RIGHT, TABLE)
    assert lesson.page.input_value(".written textarea") == "The short ones.\n\n$x$"
    lesson.part("count_words", ".earlier").select_option(index=1)
    assert lesson.text("count_words") == "a later idea"

    for content, said in {
        file.read_text()[:200]: "not a notebook",
        json.dumps({"cells": 3}): "not a notebook",
        notebook("def other(): pass"): "none of this lesson's exercises",
        notebook(RIGHT + "#" * 200_000): "longer than",
    }.items():
        file.write_text(content)
        assert said in lesson.load(file)
        assert lesson.text("count_words") == "a later idea"
    file.write_text(notebook("helper = 1", RIGHT))  # as an editor that keeps no ids saves it
    assert "not loaded: 1" in lesson.load(file)
    assert lesson.text("count_words") == RIGHT


@installs
def test_two_tabs_lose_nothing(open_tab):
    first, second = open_tab(), open_tab()
    first.type("count_words", RIGHT)
    second.type("as_table", TABLE)
    second.part("count_words", ".cm-content:has-text('len(text')").wait_for()
    first.part("as_table", ".cm-content:has-text('word')").wait_for()
    second.type("count_words", "another idea")
    first.part("count_words", ".earlier").select_option(index=1)
    assert first.text("count_words") == RIGHT
    first.button("as_table", "reset").click()
    assert "NotImplementedError" in first.text("as_table")
    first.page.reload()
    first.part("as_table", ".earlier").select_option(index=1)
    assert first.text("as_table") == TABLE


@installs
def test_a_browser_that_will_not_save_says_so(open_tab, tmp_path):
    lesson = open_tab()
    lesson.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    lesson.type("count_words", RIGHT)
    assert "will not save" in lesson.page.inner_text("#notice:visible")
    assert "len(text.split())" in lesson.download(tmp_path).read_text()


@installs
def test_work_survives_a_new_version_of_the_site(open_tab, host, tmp_path):
    lesson = open_tab()
    lesson.type("count_words", RIGHT)
    lesson.page.fill(".written textarea", "The short ones.")
    course = write_course(tmp_path / "course")
    edit(course.lesson("words"), "Which words", "```python\n1 + 1\n```\n\nSo, which words")
    edit(course.solution("words"), "a row for each word", "one row a word")
    host.folder = tmp_path / "site"
    building.write_site(course, host.folder)
    lesson.page.reload()
    assert lesson.text("count_words") == RIGHT
    assert "one row a word" in lesson.text("as_table")
    assert lesson.page.input_value(".written textarea") == "The short ones."


def test_without_npm_there_is_one_clear_line(words, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["site", str(tmp_path / "site"), "--course", str(words.root)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "install Node.js" in line and not (tmp_path / "site").exists()


def test_the_site_is_not_written_over_the_course(words):
    with pytest.raises(UsageError, match="private"):
        building.write_site(words, words.root)


@pytest.mark.parametrize("secret", ["return sum(1 for word in text.split())", MODEL_ANSWER])
def test_an_output_that_quotes_a_solution_is_refused(words, secret):
    printed = f"see: {secret} ![Proof](figures/private.png)"
    with pytest.raises(UsageError, match="shows part of a solution"):
        read_lesson(words, "words").add_run(2, CellRun([Output("text", printed)]))


def test_a_lesson_that_does_not_run_names_its_cell(words, tmp_path):
    with pytest.raises(UsageError, match=r"words.md .* `x = 1` raised ZeroDivisionError"):
        run_solved(words.lesson("words"), {1: "x = 1\nx / 0"}, tmp_path)
