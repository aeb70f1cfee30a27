"""A class of three, and its output folder `out`, which the fixture `here` has graded."""

from pathlib import Path

from support import answers, edit, read_results, solution, write_class

WRONG = answers(project="def project(Z, vectors, k):\n    return Z @ vectors[:, :2]")
SHEET = "Student,ID,SIS Login ID,from_scratch (7)\nPoints Possible,,,100\nAda A,1,ada,\nBo B,2,bo,\nCy C,3,cy,\n"
TIMES = "student,submitted\nada,2027-03-01 12:00\nbo,2027-03-02 12:00\ncy,2027-03-01 12:00\n"


def set_up(course):
    write_class(course / "class", {"ada.py": solution(), "bo.py": WRONG, "cy.py": WRONG})
    write_class(course, {"sheet.csv": SHEET, "times.csv": TIMES})
    set_deadline(course, 'Deadline("2027-03-01 17:00", "UTC")')


def totals(out="out"):
    return {student: result["total"] for student, result in read_results(Path(out)).items()}


def snapshot():
    paths = [path for path in Path("out").rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in paths if "sqlite" not in path.name}


def enter(*rows):
    Path("out/marks.csv").write_text("\n".join(["student,item,points,comment", *rows]))


def set_deadline(course, deadline):
    edit(
        course / "course_config.py",
        "import Assignment,",
        "import Deadline, LatePolicy, Assignment,",
    )
    edit(
        course / "course_config.py",
        '"from_scratch": Assignment(',
        f'"from_scratch": Assignment(deadline={deadline},',
    )
