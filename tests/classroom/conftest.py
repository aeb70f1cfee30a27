import shutil

import pytest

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
