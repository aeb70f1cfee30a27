"""Releases go out in steps, and a student takes each one in."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from leaks import leaks_in
from pcakit.learner.updating.documents import updated
from pcakit.model.course import load_course
from pcakit.model.layout import files_under
from released import released_course, released_pcakit
from support import ROOT, edit

MINE = "return dict.fromkeys(text.split(), 1)  # mine"


def python(*args, cwd):
    finished = subprocess.run([sys.executable, *args], cwd=cwd, capture_output=True, text=True)
    return finished.stdout + finished.stderr


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def mine(small_course, run, tmp_path):
    """A student's copy of week1, begun in both the notebook and the script."""
    write(small_course / "data/poem.txt", "shared words")
    write(small_course / "data/week2/exam.txt", "second week's words")
    run("release", tmp_path / "mine", "--assignment", "week1", cwd=small_course)
    for path in (tmp_path / "mine/assignments").iterdir():
        edit(path, "  raise NotImplementedError", f"  {MINE}")
    return tmp_path / "mine"


def test_a_release_holds_nothing_of_a_later_assignment(mine):
    assert leaks_in(mine, {"name": "week2", "data": "secondweek's", "shared": "sharedwords"}) == {
        "shared"
    }
    assert not [path for path in mine.rglob("*") if "week2" in path.name]


def test_a_second_release_into_one_folder_adds_to_it(small_course, run, tmp_path):
    run("release", tmp_path / "out", "--assignment", "week2", cwd=small_course)
    assert "week1, week2" in run(
        "release", tmp_path / "out", "--assignment", "week1", cwd=small_course
    )
    assert list(load_course(tmp_path / "out").config.assignments) == ["week1", "week2"]
    assert "no assignment" in run(
        "release", tmp_path / "out", "--assignment", "week3", cwd=small_course, status=2
    )


def test_a_helper_of_another_assignment_goes_along_if_it_is_imported(small_course, run, tmp_path):
    public = small_course / "autograder/public"
    write(public / "week1/helper.py", "from . import more\n")
    write(public / "week1/more.py", "")
    edit(
        public / "week2/test_week2.py",
        "import pytest",
        "import pytest\nfrom public.week1 import helper",
    )
    run("release", tmp_path / "out", "--assignment", "week2", cwd=small_course)
    assert {path.name for path in (tmp_path / "out/autograder/public/week1").iterdir()} == {
        "helper.py",
        "more.py",
    }


@pytest.mark.parametrize("spelling", ["data/poem.txt", "../data/poem.txt"])
@pytest.mark.parametrize("alone", [False, True])
def test_a_lesson_reads_its_data_in_the_release_and_beside_the_checker_alone(
    small_course, run, tmp_path, spelling, alone
):
    write(small_course / "data/poem.txt", "shared words")
    edit(
        small_course / "solutions/week1.md",
        "## Count",
        f'```python\nprint(open("{spelling}").read())\n```\n\n## Count',
    )
    run("release", tmp_path / "out", cwd=small_course)
    folder = tmp_path / "out/assignments"
    cells = json.loads((folder / "week1.ipynb").read_bytes())["cells"]
    if alone:
        (folder := tmp_path / "hosted").mkdir()
        shutil.copy(tmp_path / "out/pcakit.pyz", folder)
    assert (
        python("-c", "\n".join("".join(cell["source"]) for cell in cells[1:3]), cwd=folder)
        == "shared words\n"
    )


def test_a_correction_replaces_ours_and_keeps_the_students(mine, small_course, run, tmp_path):
    edit(small_course / "solutions/week1.py", "Any white space", "Any blank")
    edit(small_course / "solutions/week1.md", "Find the winner", "The winner")
    write(small_course / "data/poem.txt", "corrected")
    public = small_course / "autograder/public/week1"
    (public / "test_week1.py").rename(public / "test_renamed.py")
    write(mine / "README.md", "my notes")
    write(mine / "data/own.txt", "my data")
    run("release", tmp_path / "new", cwd=small_course)
    archive = shutil.make_archive(tmp_path / "download", "zip", tmp_path, "new")

    told = run("update", archive, cwd=mine / "assignments")
    assert (
        "the docstring of count_words has changed" in told
        and "README.md, which you had edited" in told
    )
    for name in ("week1.py", "week1.ipynb"):
        text = (mine / "assignments" / name).read_text()
        assert (
            MINE in text
            and "Any blank" in text
            and "Any white space" not in text
            and "Find the" not in text
        )
    answered = {"week1.py", "week1.ipynb", "own.txt"}
    for path in files_under(mine, "."):
        assert (
            path.name in answered
            or (mine / path).read_bytes() == (tmp_path / "new" / path).read_bytes()
        )
    assert set(files_under(tmp_path / "new", ".")) < set(files_under(mine, "."))
    assert [path.read_text() for path in mine.glob(".pcakit/before-update/*README.md")] == [
        "my notes"
    ]
    assert "needed no change" in run("update", archive, cwd=mine)


def test_a_release_of_another_week_alone_adds_to_the_students_copy(
    mine, small_course, run, tmp_path
):
    run("release", tmp_path / "new", "--assignment", "week2", cwd=small_course)
    run("update", tmp_path / "new", cwd=mine)
    assert list(load_course(mine).config.assignments) == ["week1", "week2"]
    assert (mine / "data/week2/exam.txt").exists() and MINE in (
        mine / "assignments/week1.py"
    ).read_text()
    alone = tmp_path / "alone"
    alone.mkdir()
    shutil.copy(mine / "pcakit.pyz", alone)
    for name in ("count_words", "count_words_week2"):
        assert "Keep a tally" in python("pcakit.pyz", "hint", name, cwd=alone)


def test_a_script_with_a_syntax_error_waits_for_the_next_run(mine, small_course, run, tmp_path):
    script = mine / "assignments/week1.py"
    edit(script, "# mine", "( # mine")
    edit(small_course / "solutions/week1.py", "Any white space", "Any blank")
    run("build", cwd=small_course)
    shutil.rmtree(small_course / ".pcakit")  # as if another instructor made this release
    run("release", tmp_path / "new", cwd=small_course)
    before = script.read_text()
    assert "Python cannot read its line" in run("update", tmp_path / "new", cwd=mine, status=1)
    assert script.read_text() == before
    for encoding in ("utf-16", "cp1252"):
        script.write_text(f"{before}# é\n", encoding)
        assert "save it as UTF-8" in run("update", tmp_path / "new", cwd=mine, status=1)
    script.write_text(before)
    edit(script, "( # mine", "# mine")
    run("update", tmp_path / "new", cwd=mine)
    assert "Any blank" in script.read_text()


def test_one_notebook_can_be_updated_anywhere(mine, small_course, run, tmp_path):
    edit(small_course / "solutions/week1.md", "Find the winner", "The winner")
    run("release", tmp_path / "new", cwd=small_course)
    notebook = shutil.copy(mine / "assignments/week1.ipynb", tmp_path / "week1.ipynb")
    said = run("update", tmp_path / "new/pcakit.pyz", "--into", notebook, cwd=tmp_path)
    assert "put the new pcakit.pyz beside it" in said and "Everything" not in said
    assert MINE in notebook.read_text() and "Find the winner" not in notebook.read_text()


def test_what_is_no_release_or_no_students_copy_is_refused(mine, small_course, run, tmp_path):
    assert "is no release" in run("update", small_course, cwd=mine, status=2)
    assert "is no release" in run("update", "README.md", cwd=mine, status=2)
    assert "a whole course" in run("update", mine, cwd=small_course, status=2)
    assert "not your copy" in run("update", mine, cwd=tmp_path, status=2)
    assert "a student's copy" in run("upgrade", cwd=mine, status=2)


def test_a_copy_from_the_first_version_takes_in_a_release(run, tmp_path):
    mine, new = tmp_path / "mine", tmp_path / "new"
    released_pcakit("release", mine, cwd=released_course(tmp_path / "old"))
    assert "Hint 1 of 3" in released_pcakit("hint", "project", cwd=mine).stdout
    for name in ("from_scratch.py", "from_scratch.ipynb"):
        edit(mine / "assignments" / name, "  raise NotImplementedError", "  return X - X.mean(0)")
    run("release", new, cwd=ROOT)

    assert "Everything is up to date" in python(new / "pcakit.pyz", "update", cwd=mine)
    assert files_under(mine, ".") == files_under(new, ".")
    for path in files_under(new, "."):
        text = (
            (mine / path)
            .read_bytes()
            .replace(b"return X - X.mean(0)", b"raise NotImplementedError")
        )
        assert (path.stem == "from_scratch") == (text != (mine / path).read_bytes())
        assert text == (new / path).read_bytes(), path
    assert "Hint 2 of 3" in python("pcakit.pyz", "hint", "project", cwd=mine)


def test_a_student_is_told_of_a_method_that_a_correction_adds():
    stub = b"class Till:\n    def take(self):\n        raise NotImplementedError\n"
    answer = stub.replace(b"raise NotImplementedError", b"return 1")
    new = stub + b"\n    def give(self, n):\n        raise NotImplementedError\n"
    kept, notes = updated(Path("a.py"), answer, new, set())
    assert (kept, notes) == (answer, ["your class still needs the method Till.give(self, n)"])
