"""An instructor and students who use real nbgrader, with every file under one folder."""

import csv
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from support import definitions, pcakit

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


def isolated(home):
    """An environment in which Jupyter, nbgrader and Matplotlib write only under `home`."""
    home.mkdir(exist_ok=True)
    theirs = ("JUPYTER", "XDG_", "IPYTHON", "MPL", "PYTEST")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return kept | {"HOME": str(home), "PATH": path}


def write_small_course(folder, points=10, deadline=None):
    """One exercise and a written answer. Call it again to change the settings."""
    config = f"""\
        from pcakit.config import *

        small = Assignment({{"double": Exercise({points})}}, written_points=5, deadline={deadline})
        config = Config({{"small": small}})
    """
    files = {
        "course_config.py": textwrap.dedent(config),
        "solutions/small.py": SMALL_SOLUTION,
        "solutions/small.md": SMALL_LESSON,
        "autograder/public/__init__.py": "",
        "autograder/public/small/test_small.py": SMALL_GRADER,
    }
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

    def join(self, check=True):
        done = pcakit("nbgrader", self.root, cwd=self.course, env=self.env)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def open(self):
        self.join()
        self.nbgrader("generate_assignment", self.assignment)
        return self

    def copy(self, folder):
        """A classroom of its own, in the state of this one."""
        shutil.copytree(self.folder, folder)
        copy = Classroom(folder, folder / self.course.relative_to(self.folder), self.assignment)
        config = copy.root / "nbgrader_config.py"
        config.write_text(config.read_text().replace(str(self.folder), str(folder)))
        return copy

    def nbgrader(self, *args, cwd=None, check=True):
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *map(str, args)],
            cwd=cwd or self.root,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=300,
        )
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
