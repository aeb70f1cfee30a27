"""`pcakit nbgrader` on folders that are already in use."""

import base64
import json
import shutil
import zipfile

import pytest

from nbgrader_support import SMALL_SOLUTION, Classroom, answered, cell, save, write_small_course
from pcakit.adapters.nbgrader.source import marking
from released import released_environment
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
    room.with_gradebook().nbgrader("generate_assignment", "ps1")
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
    room.with_gradebook().join()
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


def test_a_root_that_nbgrader_would_read_as_a_pattern_is_refused(room):
    room.root = room.folder / "pca [2027]"
    refusal = room.join(check=False)
    assert refusal.returncode == 2 and "square brackets" in refusal.stderr
    assert not room.root.exists()


def test_an_assignment_has_its_data_and_pictures_and_nothing_of_later_ones(room):
    config, lesson = room.course / "course_config.py", room.course / "solutions/small.md"
    config.write_text(
        config.read_text().replace('"small": small', '"small": small, "later": small')
    )
    for name in (
        "solutions/small.py",
        "solutions/small.md",
        "autograder/public/small/test_small.py",
    ):
        save(room.course / name.replace("small", "later"), (room.course / name).read_text())
    for name in ("data/points.csv", "data/later/exam.csv", "solutions/cloud.png"):
        save(room.course / name, name)
    lesson.write_text(lesson.read_text().replace("points?", "points? ![A cloud](cloud.png)"))
    release = room.with_gradebook().open().released.parent
    assert (release / "data/points.csv").read_text() == "data/points.csv"
    assert base64.b64encode(b"solutions/cloud.png").decode() in room.released.read_text()
    with zipfile.ZipFile(release / "pcakit.pyz") as checker:
        names = [*checker.namelist(), *(str(p.relative_to(release)) for p in release.rglob("*"))]
    assert not [name for name in names if "later" in name]
    shutil.copytree(release, room.path("submitted", "ada").parent)
    room.hand_in("ada", room.work())
    room.autograde()
    assert room.marks("ada") == ({"double": 10, "written-1": 0}, False, False)


def test_a_root_of_the_first_release_keeps_its_marks_and_goes_on(room):
    ours, room.env = room.env, released_environment(room.env)
    room.with_gradebook().open()
    for student in ("ada", "rewrote"):
        room.hand_in(student, room.work("It stretches."))
    room.hand_in("damaged", "{")
    room.autograde()
    assert isinstance(
        json.loads(room.path("autograded", "ada").read_bytes())["metadata"]["pcakit"], str
    )
    room.mark("ada", written=4, double=7)
    room.mark("rewrote", written=4)
    room.hand_in("rewrote", room.work("No idea."))
    before = room.export()

    room.env = ours
    room.nbgrader("generate_feedback", "small")
    assert "Your mark: 10 of 15" in room.path("feedback", "ada", ".html").read_text()
    assert "ada: 10 of 10" in room.autograde().stderr
    room.open("--force")
    # The marker's 7 points now take the penalty, where the first release charged our 10.
    before["ada"] |= {"late_submission_penalty": "0.7", "score": "10.3"}
    assert room.export() == before
    assert [room.marks(s)[1:] for s in ("ada", "rewrote", "damaged")] == [
        (False, False),
        (True, True),
        (True, True),
    ]
