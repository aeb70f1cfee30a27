"""`pcakit upgrade`, from this version to a made-up later one."""

import shutil
from pathlib import Path

import pytest

from pcakit import __version__
from pcakit.authoring import originals
from pcakit.authoring.changes import plan_changes
from pcakit.model.course import load_course
from pcakit.model.layout import course_files
from support import edit

SOLUTION, LESSON = "solutions/week1.py", "solutions/week1.md"
HIDDEN = "autograder/hidden/week1/test_hidden_week1.py"


@pytest.fixture
def later(small_course, monkeypatch):
    """The course that pcakit comes with. A test edits it to make the next version."""
    monkeypatch.setattr(originals, "supplied_course", lambda: small_course)
    return small_course


@pytest.fixture
def mine(later, run, tmp_path):
    run("init", tmp_path / "mine", cwd=later)
    return tmp_path / "mine"


def contents(root):
    return {path.as_posix(): (root / path).read_bytes() for path in course_files(root)}


def test_an_unedited_course_becomes_the_new_one(mine, later, run):
    edit(later / LESSON, "Find the winner", "The winner")
    (later / HIDDEN).rename((later / HIDDEN).with_name("test_moved.py"))
    run("new", "week3", cwd=later)
    run("build", cwd=later)
    for name in (LESSON, HIDDEN):  # as git on Windows leaves them
        (mine / name).write_bytes((mine / name).read_bytes().replace(b"\n", b"\r\n"))
    assert "!" not in run("upgrade", cwd=mine)
    assert contents(mine) == contents(later) | {"autograder/version.txt": b"0.2.0\n"}


def test_a_course_made_from_inside_a_clone_records_its_originals(later, run, tmp_path):
    (later / "autograder/version.txt").write_text(__version__)
    clone = shutil.copytree(later, tmp_path / "clone")  # the installed package has its own copy
    edit(clone / LESSON, "Find the winner", "My own heading")
    run("init", tmp_path / "mine", cwd=clone)
    lesson = (later / LESSON).read_text()
    (later / LESSON).write_text(lesson + "\nA new ending.\n")
    assert "!" not in run("upgrade", cwd=tmp_path / "mine")
    merged = (tmp_path / "mine" / LESSON).read_text()
    assert "My own heading" in merged and "A new ending." in merged


def test_edits_answers_additions_and_deletions_are_kept(mine, later, run):
    edit(
        mine / "course_config.py",
        '"count_words": Exercise(points=5)',
        '"count_words": Exercise(points=7)',
    )
    edit(
        later / "course_config.py",
        '"most_common": Exercise(points=5)',
        '"most_common": Exercise(points=6)',
    )
    edit(mine / LESSON, "Counting words", "My title")
    edit(later / LESSON, "Find the winner", "The winner")
    run("build", cwd=mine)
    run("new", "own", cwd=mine)
    for name in ("week1.py", "week1.ipynb"):
        edit(mine / "assignments" / name, "  raise NotImplementedError", "  return 'my answer'")
    (mine / "autograder/public/week2/hints.toml").unlink()
    edit(later / "autograder/public/week2/hints.toml", "on paper", "in a book")
    before = contents(mine)

    assert "!" not in run("upgrade", cwd=mine)
    after = contents(mine)
    assert load_course(mine).assignment("week1").points == 13
    notebook = after["assignments/week1.ipynb"]
    assert all(text in notebook for text in (b"My title", b"The winner", b"my answer"))
    assert b"Find the winner" not in notebook
    assert after.keys() == before.keys()
    assert {name for name in after if after[name] != before[name]} == {
        "course_config.py",
        LESSON,
        "assignments/week1.ipynb",
    }
    assert (
        run("upgrade", cwd=mine) == "The course is at version 0.2.0.\n" and contents(mine) == after
    )


def test_a_deleted_assignment_does_not_come_back(mine, later, run):
    for folder in mine.glob("autograder/*/week2"):
        shutil.rmtree(folder)
    for path in mine.glob("*/week2.*"):
        path.unlink()
    text = (mine / "course_config.py").read_text()
    (mine / "course_config.py").write_text(
        text[: text.index('        "week2"')] + text[text.index("    },\n    libraries") :]
    )
    (later / "autograder/hidden/week2/more.py").write_text("")
    edit(later / "solutions/week2.py", "Any white space", "Any blank")
    assert "!" not in run("upgrade", cwd=mine)
    assert not [name for name in contents(mine) if "week2" in name]


def test_where_both_changed_one_line_the_owners_stays_and_is_reported(mine, later, run):
    edit(mine / LESSON, "Counting words", "My title")
    edit(later / LESSON, "Counting words", "New title")
    edit(later / LESSON, "Find the winner", "The winner")
    before = (mine / LESSON).read_text()
    assert f"! {LESSON}: merged, but" in run("upgrade", cwd=mine)
    assert (mine / LESSON).read_text() == before.replace("Find the winner", "The winner")
    assert "# My title\n=======\n# New title" in (mine / ".pcakit/upgrade" / LESSON).read_text()
    assert [path.read_text() for path in mine.glob(".pcakit/before-upgrade/*.md")] == [before]


def test_a_merge_that_would_leave_a_name_undefined_is_not_made(mine, later, run):
    (mine / HIDDEN).write_text(before := (mine / HIDDEN).read_text() + "\n\nCHECK = require\n")
    (later / HIDDEN).write_text(
        (later / HIDDEN)
        .read_text()
        .replace("require(", "need(")
        .replace(", require", ", require as need")
    )
    assert f"! {HIDDEN}: yours is kept" in run("upgrade", cwd=mine)
    assert (mine / HIDDEN).read_text() == before


def test_a_skip_does_not_slide_onto_another_test():
    path, original = Path("test_x.py"), b"def test_a(): ...\ndef test_b(): ...\n"
    owners = b"@print\n" + original
    [change] = plan_changes(
        {path: original}, {path: owners}, {path: b"def test_b(): ...\n"}
    ).values()
    assert change.content == owners and change.conflict


def test_an_assignment_that_the_upgrade_would_break_is_held_back_until_it_fits(mine, later, run):
    (mine / HIDDEN).with_name("test_own.py").write_text(
        'import pytest\n@pytest.mark.exercise("count_words")\ndef test_own(student):\n'
        '    """Mine."""\n    assert student.count_words("a.") == {"a.": 1}\n'
    )
    edit(later / SOLUTION, "text.lower()", 'text.lower().replace(".", "")')
    edit(later / "solutions/week2.md", "Find the winner", "The winner")
    before = contents(mine)
    assert "! week1 is left as it was" in run("upgrade", cwd=mine)
    assert {name for name, data in contents(mine).items() if data != before[name]} == {
        "solutions/week2.md",
        "assignments/week2.ipynb",
    }
    (mine / HIDDEN).with_name("test_own.py").unlink()
    assert "!" not in run("upgrade", cwd=mine)
    assert (mine / SOLUTION).read_text() == (later / SOLUTION).read_text()


def test_nothing_changes_if_a_shared_file_would_break_the_owners_assignment(later, run, tmp_path):
    (later / "autograder/public/shared.py").write_text("OLD = 1\n")
    run("init", mine := tmp_path / "mine", cwd=later)
    edit(mine / HIDDEN, "import pytest", "import pytest\nfrom public.shared import OLD")
    (later / "autograder/public/shared.py").write_text("NEW = 1\n")
    before = contents(mine)
    assert "nothing was changed, as week1" in run("upgrade", cwd=mine, status=2)
    assert contents(mine) == before


@pytest.mark.parametrize(
    ("version", "message"),
    [("0.10.0", "from pcakit 0.10.0, which is newer"), ("two", "must hold only a version")],
)
@pytest.mark.parametrize("command", ["upgrade", "build", "check"])
def test_a_course_from_a_later_version_is_refused(mine, run, version, message, command):
    (mine / "autograder/version.txt").write_text(version)
    (mine / "course_config.py").write_text("from pcakit import SomethingNew")
    assert message in run(command, cwd=mine, status=2)
