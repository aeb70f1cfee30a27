import contextlib
import shutil
import sys

import pytest

from pcakit.cli import main
from support import ROOT


@pytest.fixture
def run(capsys):
    """Runs a command in this process, which is quicker, and returns all that it printed."""

    def run(*args, cwd, status=0):
        for name in [name for name in sys.modules if name.split(".")[0] in ("public", "hidden")]:
            del sys.modules[name]  # the test may have edited a grader
        with contextlib.chdir(cwd):
            actual = main(list(map(str, args)))
        printed = "".join(capsys.readouterr())
        assert actual == status, printed
        return printed

    return run


@pytest.fixture
def small_course(tmp_path, run):
    """A quick course, of the two assignments that `pcakit new week1` and `week2` make."""
    root = tmp_path / "small"
    for name in ("conftest.py", "public/__init__.py", "hidden/__init__.py"):
        (root / "autograder" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "autograder" / name, root / "autograder" / name)
    seed = '        "seed": Assignment({"f": Exercise(1)}),\n'
    config = root / "course_config.py"
    config.write_text(
        "from pcakit import Assignment, Config, Exercise\n\n"
        f"config = Config(\n    assignments={{\n{seed}    }},\n    libraries=[],\n)\n"
    )
    for name in ("week1", "week2"):
        run("new", name, cwd=root)
    config.write_text(config.read_text().replace(seed, ""))
    return root
