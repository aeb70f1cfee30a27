"""Course folders that the first released version made work as they are, and after an upgrade."""

import shutil
import subprocess
import sys

import pytest

from guides import steps_of
from pcakit import __version__
from pcakit.authoring import originals
from pcakit.model.course import load_course
from pcakit.model.layout import course_files, files_under
from pcakit.model.secret import course_secret
from pcakit.model.versions import version_of
from released import released_course, released_pcakit, released_tree
from support import ROOT, edit, pcakit, read_results

ANSWER = "  return X - X.mean(0)  # mine"


def contents(root):
    return {path: (root / path).read_bytes() for path in course_files(root)}


@pytest.fixture(scope="module")
def unedited(tmp_path_factory):
    return released_course(tmp_path_factory.mktemp("first") / "course")


@pytest.fixture(scope="module")
def edited(unedited):
    """With the exercise that the author's page of that version adds, other points, and state."""
    course = shutil.copytree(unedited, unedited.with_name("edited"))
    for name, code in steps_of((released_tree() / "docs/authoring.md").read_text()):
        if name == "course_config.py":
            edit(course / name, "exercises={", "exercises={" + code)
        elif name:
            target = course / name
            with (min(target.glob("*.py")) if target.is_dir() else target).open("a") as file:
                file.write(f"\n\n{code}")
    edit(
        course / "course_config.py",
        '"project": Exercise(points=10)',
        '"project": Exercise(points=11)',
    )
    released_pcakit("build", cwd=course)
    released_pcakit("hint", "project", cwd=course)
    released_pcakit("grade", "solutions/from_scratch.py", "--out", "old", cwd=course)
    return course


def scores(course, *assignments):
    for name in assignments:
        graded = pcakit("grade", f"solutions/{name}.py", "--out", name, cwd=course)
        assert graded.returncode == 0, graded.stderr
    return [read_results(course / name)[name]["score"] for name in assignments]


def test_the_package_carries_that_versions_files(unedited):
    assert originals.first_originals() == contents(unedited)


def test_an_edited_course_works_without_an_upgrade(edited, run, tmp_path):
    course = shutil.copytree(edited, tmp_path / "course")
    before, secret = contents(course), (course / ".pcakit/secret").read_bytes()
    assert scores(course, "from_scratch", "interpretation", "in_practice") == [106, 100, 100]
    assert "Hint 2 of 3" in run("hint", "project", cwd=course)
    (wrong := tmp_path / "wrong.py").write_text(
        "def total_variance(X):\n    return sum(X.std(axis=0))\n"
    )
    assert "Your code adds up standard deviations." in run("check", wrong, cwd=course, status=1)
    assert contents(course) == before and (course / ".pcakit/secret").read_bytes() == secret
    run("release", tmp_path / "students", "--assignment", "from_scratch", cwd=course)
    assert "9 of 9 passed" in run(
        "check", course / "solutions/from_scratch.py", cwd=tmp_path / "students"
    )


def test_plain_pytest_works_without_an_upgrade(unedited):

    command = [sys.executable, "-m", "pytest", "-q", "--submission=solutions/from_scratch.py"]
    finished = subprocess.run(command, cwd=unedited, capture_output=True, text=True)
    assert finished.returncode == 0 and " passed" in finished.stdout, finished.stdout


def test_a_self_learner_gets_the_new_course_and_keeps_their_answers(unedited, run, tmp_path):
    course = shutil.copytree(unedited, tmp_path / "course")
    for name in ("from_scratch.py", "from_scratch.ipynb"):
        edit(course / "assignments" / name, "  raise NotImplementedError", ANSWER)
    assert "!" not in run("upgrade", cwd=course)
    found = contents(course)
    assert sum(ANSWER.encode() in data for data in found.values()) == 2
    for path, data in contents(ROOT).items():
        if path.name != "recorded.json":  # its round-off is this machine's
            assert found[path].replace(ANSWER.encode(), b"  raise NotImplementedError") == data, (
                path
            )
    assert found.keys() == contents(ROOT).keys()


def test_an_edited_course_is_upgraded_with_its_edits_secret_and_hint_progress(
    edited, run, tmp_path
):
    course = shutil.copytree(edited, tmp_path / "course")
    secret = course_secret(load_course(course))
    assert "left as it was" not in run("upgrade", cwd=course)
    for name in ("interpretation.md", "in_practice.py"):
        assert (course / "solutions" / name).read_bytes() == (
            ROOT / "solutions" / name
        ).read_bytes()
    assert scores(course, "from_scratch") == [106]
    assert "def total_variance" in (course / "assignments/from_scratch.ipynb").read_text()
    assert "Hint 2 of 3" in run("hint", "project", cwd=course)
    assert course_secret(load_course(course)) == secret


def test_its_release_folder_can_be_released_into_again(unedited, run, tmp_path):
    released_pcakit("release", tmp_path / "again", cwd=unedited)
    for name in ("again", "fresh"):
        run("release", tmp_path / name, cwd=ROOT)
    assert files_under(tmp_path / "again", ".") == files_under(tmp_path / "fresh", ".")


def test_the_supplied_course_records_this_version():
    assert version_of(ROOT) == __version__
