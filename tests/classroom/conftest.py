import shutil
from pathlib import Path

import pytest

from classroom.downloads import PEOPLE, as_csv
from classroom.small_class import set_up
from pcakit.classroom.sheets import read_sheet
from pcakit.cli import main
from support import ROOT, pcakit


@pytest.fixture(scope="session")
def untouched_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untouched") / "course"
    assert pcakit("init", folder, cwd=ROOT).returncode == 0
    return folder


@pytest.fixture
def own_course(untouched_course, tmp_path):
    """A copy is quicker than another `pcakit init`, and many tests here need one."""
    return shutil.copytree(untouched_course, tmp_path / "course")


@pytest.fixture
def roster_of(tmp_path):
    def roster_of(rows, title=None, groups=None):
        (tmp_path / "sheet.csv").write_text(as_csv(rows), encoding="utf-8")
        (tmp_path / "groups.csv").write_text(groups or "")
        return read_sheet(tmp_path / "sheet.csv", title, groups and tmp_path / "groups.csv").roster

    return roster_of


@pytest.fixture
def gradebook(roster_of):
    return lambda **options: roster_of([["Student", "ID", "SIS Login ID"], *PEOPLE], **options)


@pytest.fixture(scope="session")
def graded_once(untouched_course, tmp_path_factory):
    course = shutil.copytree(untouched_course, tmp_path_factory.mktemp("once") / "course")
    set_up(course)
    assert pcakit("grade", "class", "--out", "out", cwd=course).returncode == 0
    return course


@pytest.fixture
def here(graded_once, tmp_path, monkeypatch):
    """A course whose class of three has been graded into `out`."""
    monkeypatch.chdir(shutil.copytree(graded_once, tmp_path / "course"))
    return Path.cwd()


@pytest.fixture
def rerun(here, capsys):
    """Runs in this process, which is quick, and so is for runs that have nothing to grade."""

    def rerun(*args, status=0, path="class"):
        assert main(["grade", path, "--out", "out", *args]) == status
        return "".join(capsys.readouterr())

    return rerun
