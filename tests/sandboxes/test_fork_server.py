"""Several graders' servers are forked from one, and must then have nothing to do with each other."""

import contextlib
import tempfile

import psutil
import pytest

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.preloading import usual_modules
from pcakit.grading.submission import SubmissionGrader
from pcakit.sandboxes.launching import open_sandbox
from support import answers, losses, solution


@pytest.fixture
def pair(course, tmp_path, monkeypatch):
    """Two graders, and the folder that their scratch folders are in."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    modules = usual_modules(course, "from_scratch", confined=True)
    first, second = open_sandbox(course, confined=True).split(2, modules)
    graders = AssignmentGraders(course, "from_scratch", hidden=True)
    with contextlib.closing(first), contextlib.closing(second):
        yield SubmissionGrader(graders, first), SubmissionGrader(graders, second), tmp_path


def test_a_forked_servers_worker_is_kept_out_of_the_first_ones_folder(pair):
    first, second, _ = pair
    with contextlib.closing(first.sandbox.connect(first.usual, [])) as busy:
        prying = f"""
            def project(Z, vectors, k):
                open("own", "w").close()
                try:
                    open({busy.scratch + "/planted"!r}, "w")
                except PermissionError:
                    return Z @ vectors[:, :k]
        """
        assert losses(second.grade("ada", {"a.py": answers(project=prying).encode()})) == set()


def test_a_forked_server_outlives_the_first_and_then_cleans_up(pair):
    first, second, folder = pair
    files = {"a.py": solution().encode()}
    assert second.grade("ada", files).passed
    original = psutil.Process(first.sandbox.servers[False].process.pid)
    [forked] = original.children()
    original.kill()
    assert second.grade("bo", files).passed and forked.is_running()
    assert first.grade("cy", files).passed
    before = len(list(folder.glob("pcakit-*")))
    second.sandbox.close()
    assert len(list(folder.glob("pcakit-*"))) == before - 1
