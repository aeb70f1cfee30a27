"""The package works away from its checkout, and keeps its own copy of the solutions private."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support import ROOT, answers, read_results, write_class

pytestmark = pytest.mark.installs


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    listed = subprocess.check_output(
        ["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True
    )
    for name in listed.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = "-c user.name=test -c user.email=test@example.org"
    subprocess.run(
        f"git init -q && git add . && git {identity} commit -qm all",
        shell=True,
        cwd=folder,
        check=True,
    )
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_grade_and_init_outside_the_checkout(repository, tmp_path, source):
    target = f"git+{repository.as_uri()}"
    if source == "wheel":  # by way of the source distribution
        subprocess.run(
            [sys.executable, "-m", "build", "-nq", "-o", tmp_path / "dist", repository], check=True
        )
        [target] = (tmp_path / "dist").glob("*.whl")
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv/bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", target],
        check=True,
    )
    # Borrow the libraries. A folder added this way does not bring its own .pth files, so the
    # checkout stays out of reach.
    [packages] = (tmp_path / "venv/lib").glob("*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def pcakit(*args, cwd=tmp_path):
        environment = {"HOME": str(tmp_path), "PATH": os.defpath}
        return subprocess.run(
            [python.with_name("pcakit"), *args], cwd=cwd, env=environment, check=True
        )

    copies = [
        *packages.glob("pcakit/packaged_course/solutions/**/from_scratch*.py*"),
        *repository.glob(".git/objects/??/*"),
    ][:5]
    assert Path(copies[0]).is_relative_to(packages)
    snoopers = {
        f"snooper{n}.py": answers(
            project=f"def project(Z, V, k):\n    open('{path}', 'rb')\n    return Z @ V[:, :k]"
        )
        for n, path in enumerate(copies)
    }
    write_class(tmp_path / "class", snoopers | {"ada.py": answers()})
    pcakit("grade", "class", "--out", "out")
    assert [result["score"] for result in read_results(tmp_path / "out").values()] == [100] + [
        90
    ] * 5
    assert (tmp_path / ".pcakit/secret").exists() and not list(packages.rglob(".pcakit"))
    pcakit("init", "mine")
    pcakit("check", "--all", "solutions/from_scratch.py", cwd=tmp_path / "mine")
