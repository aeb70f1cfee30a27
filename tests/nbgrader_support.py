"""An instructor and students who use real nbgrader, with every file under one folder."""

import csv
import functools
import json
import multiprocessing
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from unittest import mock

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from support import definitions

SMALL_SOLUTION = '''\
import numpy as np


def double(x):
    """Return twice the array x."""
    ### BEGIN SOLUTION
    return np.multiply(x, 2)
    ### END SOLUTION
'''
MODEL_ANSWER = "Doubling stretches every distance by the same factor."
SMALL_LESSON = f"""\
# Doubling

```python
# setup
```

```python
# exercise: double
```

What does doubling do to a cloud of points?

<!-- #region tags=["written"] -->
{MODEL_ANSWER}
<!-- #endregion -->

That is all.
"""
SMALL_GRADER = '''\
import numpy as np
import pytest


@pytest.mark.exercise("double")
def test_doubles(student):
    """Doubles each entry."""
    assert list(student.double(np.array([1.0, 3.0]))) == [2, 6]
'''
ANSWER = "Every point moves twice as far from the origin."
PNG = "iVBORw0KGgoAAAAA"
WRONG = "def double(x):\n    return x"
DEADLINE = (
    'Deadline("2030-01-01 01:00", "Europe/Paris", LatePolicy(per_day=0.125), '
    'extensions={"quentin": "2030-01-09 12:00"})'
)
HALVE = """\
def halve(x):
    ### BEGIN SOLUTION
    return x / 2
    ### END SOLUTION
"""
HALVE_GRADER = '''

@pytest.mark.exercise("halve")
def test_halves(student):
    """Halves a number."""
    assert student.halve(3.0) == 1.5
'''


# What nearly every command imports. Not pcakit, which some tests take away.
PRELOADED = [
    *("nbgrader.apps", "sqlalchemy.dialects.sqlite", "pytest", "numpy", "jupytext", "nh3"),
    *("IPython.lib.lexers", "ipython_pygments_lexers", "pygments.lexers.python"),
]


@functools.cache
def empty_gradebook():
    """nbgrader starts `alembic` to make one, which costs as much as several commands."""
    with tempfile.TemporaryDirectory() as folder:
        with mock.patch.dict(os.environ, isolated(Path(folder))):
            Gradebook(f"sqlite:///{folder}/gradebook.db").close()
        return Path(folder, "gradebook.db").read_bytes()


def isolated(home):
    """An environment in which Jupyter, nbgrader and Matplotlib write only under `home`."""
    home.mkdir(exist_ok=True)
    theirs = ("JUPYTER", "XDG_", "IPYTHON", "MPL", "PYTEST")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return kept | {"HOME": str(home), "PATH": path}


def run_module(module, *args, cwd, env):
    """`python -m module`. Importing nbgrader takes seconds, so it forks from a process that has."""
    command = [module, *map(str, args)]
    if env.get("PYTHONPATH") != os.environ.get("PYTHONPATH"):  # only a new Python reads that
        options = {"cwd": cwd, "env": env, "capture_output": True, "text": True, "timeout": 300}
        return subprocess.run([sys.executable, "-P", "-m", *command], **options)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = context.Process(target=_run_forked, args=(command, cwd, env, outputs))
        process.start()
        process.join(300)
        process.kill()
        return subprocess.CompletedProcess(command, process.exitcode, *map(Path.read_text, outputs))


def _run_forked(command, cwd, env, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = command
    runpy.run_module(command[0], run_name="__main__")


def write_small_course(folder, points=10, deadline=None, halve=None):
    """An exercise and a written answer; with points for `halve`, a second exercise.

    Call it again to change the settings.
    """
    more = "" if halve is None else f', "halve": Exercise({halve})'
    config = f"""\
        from pcakit.config import *

        small = Assignment({{"double": Exercise({points}){more}}}, written_points=5, deadline={deadline})
        config = Config({{"small": small}})
    """
    files = {
        "course_config.py": textwrap.dedent(config),
        "solutions/small.py": SMALL_SOLUTION,
        "solutions/small.md": SMALL_LESSON,
        "autograder/public/__init__.py": "",
        "autograder/public/small/test_small.py": SMALL_GRADER,
    }
    if halve is not None:
        files["solutions/small.py"] += f"\n\n{HALVE}"
        files["solutions/small.md"] += "\n```python\n# exercise: halve\n```\n"
        files["autograder/public/small/test_small.py"] += HALVE_GRADER
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def answered(notebook, solution, **replacements):
    """A handed-out notebook, as a dict, with each stub replaced by its definition."""
    notebook = json.loads(notebook.read_bytes())
    sources = definitions(solution) | {n: textwrap.dedent(s) for n, s in replacements.items()}
    for cell in notebook["cells"]:
        if cell["id"].startswith("answer-"):
            lines = sources[cell["id"].removeprefix("answer-")].strip().splitlines(keepends=True)
            cell["source"] = "".join(line for line in lines if "SOLUTION" not in line)
    return notebook


def cell(notebook, prefix):
    return next(cell for cell in notebook["cells"] if cell["id"].startswith(prefix))


def stripped(notebook):
    """As an editor that keeps no metadata and no ids would save it."""
    cells = [
        {k: v for k, v in c.items() if k != "id"} | {"metadata": {}} for c in notebook["cells"]
    ]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2}


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


class Classroom:
    def __init__(self, folder, course, assignment):
        self.folder, self.course, self.assignment = folder, course, assignment
        self.root = folder / "pca101"
        self.env = isolated(folder / "home")
        (folder / "exchange").mkdir(exist_ok=True)
        save(
            folder / "home/.jupyter/nbgrader_config.py",
            f"c.Exchange.root = {str(folder / 'exchange')!r}\n",
        )

    def with_gradebook(self):
        """For a test that need not see the gradebook made."""
        self.root.mkdir(exist_ok=True)
        (self.root / "gradebook.db").write_bytes(empty_gradebook())
        return self

    def join(self, check=True):
        done = run_module("pcakit", "nbgrader", self.root, cwd=self.course, env=self.env)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def open(self, *flags):
        self.join()
        self.nbgrader("generate_assignment", self.assignment, *flags)
        return self

    def copy(self, folder):
        """A classroom of its own, in the state of this one."""
        shutil.copytree(self.folder, folder, symlinks=True)
        copy = Classroom(folder, folder / self.course.relative_to(self.folder), self.assignment)
        config = copy.root / "nbgrader_config.py"
        config.write_text(config.read_text().replace(str(self.folder), str(folder)))
        return copy

    def nbgrader(self, *args, cwd=None, check=True):
        done = run_module("nbgrader", *args, cwd=cwd or self.root, env=self.env)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def autograde(self, *args, check=True):
        return self.nbgrader("autograde", self.assignment, *args, check=check)

    def as_student(self, student, command, *args):
        desk = self.folder / "students" / student
        desk.mkdir(parents=True, exist_ok=True)
        who = ["--course", self.root.name, "--student", student, f"--Exchange.cache={desk}/.cache"]
        return self.nbgrader(command, self.assignment, *who, *args, cwd=desk)

    def desk(self, student):
        return self.folder / "students" / student / self.assignment

    @property
    def released(self):
        return self.root / "release" / self.assignment / f"{self.assignment}.ipynb"

    def path(self, step, student, suffix=".ipynb"):
        return self.root / step / student / self.assignment / f"{self.assignment}{suffix}"

    def hand_in(self, student, content, at="2030-01-01 00:00:00 UTC", suffix=".ipynb"):
        """Straight into `submitted`, as `collect` leaves it."""
        path = self.path("submitted", student, suffix)
        save(path, content)
        save(path.with_name("timestamp.txt"), at)
        return path.parent

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")

    def marks(self, student):
        """The automatic scores, and whether the submission is flagged and needs a marker."""
        with self.gradebook() as book:
            notebook = book.find_submission_notebook(self.assignment, self.assignment, student)
            scores = {grade.name: grade.auto_score for grade in notebook.grades}
            return scores, notebook.flagged, notebook.needs_manual_grade

    def mark(self, student, **points):
        """As the formgrader does when a marker types these in. `written` is the written answer."""
        with self.gradebook() as book:
            for name, mark in points.items():
                name = name.replace("written", "written-1")
                grade = book.find_grade(name, self.assignment, self.assignment, student)
                grade.manual_score, grade.needs_manual_grade = mark, False
            book.db.commit()

    def shown(self, student, name):
        """A marked cell of the notebook that the formgrader shows."""
        cells = json.loads(self.path("autograded", student).read_bytes())["cells"]
        return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name)

    def work(self, written=None, **replacements):
        """The small course's notebook, filled in."""
        notebook = answered(self.released, f"{SMALL_SOLUTION}\n{HALVE}", **replacements)
        if written:
            cell(notebook, "written")["source"] = written
        return notebook

    def export(self, assignment=None):
        """What `nbgrader export` writes, without the wait for another process."""
        with self.gradebook() as book:
            CsvExportPlugin(to=str(self.root / "grades.csv")).export(book)
        return self.exported_rows(assignment)

    def exported_rows(self, assignment=None):
        with (self.root / "grades.csv").open() as file:
            rows = list(csv.DictReader(file))
        wanted = assignment or self.assignment
        return {row["student_id"]: row for row in rows if row["assignment"] == wanted}

    def scores(self, assignment=None):
        return {student: float(row["score"]) for student, row in self.export(assignment).items()}
