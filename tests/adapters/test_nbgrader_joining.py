"""`pcakit nbgrader` on folders that are already in use."""

import json

import pytest

from nbgrader_support import SMALL_SOLUTION, Classroom, answered, cell, save, write_small_course
from pcakit.adapters.nbgrader.source import marking
from support import notebook

THEIR_CONFIG = """\
from their_plugin import Flat

c.CourseDirectory.course_id = "stats"
c.CourseDirectory.source_directory = "masters"
c.AssignLatePenalties.plugin_class = Flat
c.ClearSolutions.begin_solution_delimeter = "ANSWER STARTS"
c.ClearSolutions.end_solution_delimeter = "ANSWER ENDS"
c.ClearSolutions.text_stub = "Write here."  # no newline follows"""
THEIR_PLUGIN = """\
from nbgrader.plugins import BasePlugin

class Flat(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return 1
"""


@pytest.fixture
def room(tmp_path):
    course = write_small_course(tmp_path / "course", deadline='Deadline("2029-12-31 12:00Z")')
    return Classroom(tmp_path, course, "small")


def test_an_existing_course_works_as_before(room):
    test = {"cell_type": "code", "outputs": [], "execution_count": None, "source": "assert True"}
    theirs = json.loads(notebook(test | {"metadata": marking("test", points=3)}))
    theirs["metadata"]["kernelspec"] = {"name": "python3", "display_name": "", "language": "python"}
    save(room.root / "nbgrader_config.py", THEIR_CONFIG)
    save(room.root / "their_plugin.py", THEIR_PLUGIN)
    save(room.root / "masters/ps1/ps1.ipynb", theirs)
    room.nbgrader("generate_assignment", "ps1")
    with room.gradebook() as book:
        book.update_or_create_assignment("ps1", duedate="2029-01-01 00:00:00 UTC")
        book.add_student("ada", last_name="Lovelace")
    submitted = room.root / "submitted/ada/ps1"
    save(submitted / "ps1.ipynb", (room.root / "release/ps1/ps1.ipynb").read_text())
    save(submitted / "timestamp.txt", "2030-01-01 00:00:00 UTC")

    room.join()
    config = (room.root / "nbgrader_config.py").read_text()
    room.open()
    assert config.startswith(THEIR_CONFIG + "\n") and not (room.root / "source").exists()
    assert (room.root / "nbgrader_config.py").read_text() == config
    assert "multiply" not in room.released.read_text() and "def double" in room.released.read_text()
    room.hand_in("ada", answered(room.released, SMALL_SOLUTION))
    room.hand_in("bo", answered(room.released, SMALL_SOLUTION), at="2030-01-02 00:00:00 UTC")
    room.nbgrader("autograde", "*")
    assert room.marks("ada")[0] == {"double": 10, "written-1": 0}
    assert room.scores() == {"ada": 9, "bo": 8}
    row = room.export("ps1")["ada"]
    assert (row["score"], row["last_name"]) == ("2.0", "Lovelace")


def test_a_source_notebook_may_be_run_but_an_edit_is_never_overwritten(room):
    room.join()
    path = room.root / "source/small/small.ipynb"
    ran = json.loads(path.read_bytes())
    cell(ran, "setup")["execution_count"] = 1
    save(path, ran)
    write_small_course(room.course, points=20)
    room.join()
    edited = json.loads(path.read_bytes())
    assert cell(edited, "check")["metadata"]["nbgrader"]["points"] == 20
    edited["cells"][0]["source"] = "My own title"
    save(path, edited)
    lesson = room.course / "solutions/small.md"
    lesson.write_text(lesson.read_text() + "\nOne more thing.\n")
    refusal = room.join(check=False)
    assert refusal.returncode == 2 and "small.ipynb holds someone's own work" in refusal.stderr
    assert json.loads(path.read_bytes()) == edited


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("source/small/problem1.ipynb", "{}", "no part of our small"),
        ("nbgrader_config.py", "c.CourseDirectory.course_id = oops", "NameError"),
        ("pcakit.pyz", "", "is for students"),
    ],
)
def test_a_root_that_cannot_be_joined_is_left_alone(room, name, content, complaint):
    save(room.root / name, content)
    refusal = room.join(check=False)
    assert refusal.returncode == 2 and complaint in refusal.stderr
    assert refusal.stderr.count("\n") == 1
    assert [path for path in room.root.rglob("*") if path.is_file()] == [room.root / name]
