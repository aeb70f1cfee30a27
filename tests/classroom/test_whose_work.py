"""Whatever students call themselves and their files, each gets their own mark, or the run asks."""

import re
from dataclasses import dataclass

import pytest
from hypothesis import event, given
from hypothesis import strategies as st

from classroom.downloads import as_csv, config, intake_of, rows_of
from pcakit.classroom.filling import Score
from pcakit.classroom.sheets import read_sheet
from pcakit.model.errors import UsageError

WORDS = ["Ada", "Bo", "Núñez", "O'Neil", "王伟", "Anon", "late", "r2_d2", "Li-Wu", "Team"]
FORGERIES = [
    "_{}",
    "_ {} _9003",
    "_{}_9004_",
    "_LATE_{}_9999_",
    "_{}_assignsubmission_file_",
    "_s_{}_attempt_2027-03-09-10-00-00_",
    " - {}-500 - Ada - Mar 9, 2027 900 AM - ",
]
FILE_PIECES = ["hw", "-1", "2027_03_01_", "9002_", "{}_", "anon_aB3dE_"]
CELLS = ["", "", "", "", "EX", "N/A", "0.25", "see me"]
RANDOMS = st.randoms(use_true_random=True)


@dataclass
class Student:
    id: int
    name: str
    cell: str  # what the sheet already holds

    @property
    def login(self):
        return f"s_{self.id}"


@dataclass
class Work:
    owners: list[Student]
    team: str
    number: int  # the group's, which may be some student's id too
    files: list[str]
    attempts: int
    late: bool
    mark: int


def random_class(rng, *, teams):
    ids = rng.sample(range(100, 140), rng.randint(1, 8))

    def name():
        forgery = rng.choice(FORGERIES).format(rng.choice(ids)) if rng.random() < 0.2 else ""
        return ", ".join(rng.choices(WORDS, k=2)) + forgery

    def file():
        pieces = rng.choices(FORGERIES + FILE_PIECES, k=rng.randint(0, 3))
        return "".join(piece.format(rng.choice(ids)) for piece in pieces) + "a.py"

    students = [Student(id, name(), rng.choice(CELLS)) for id in ids]
    groups = {}
    for n, student in enumerate(students):
        groups.setdefault(rng.randrange(4) if teams else n, []).append(student)
    numbers = rng.sample(ids, len(ids))
    works = [
        Work(
            owners,
            team=f"{name()} {'ABCD'[key]}{rng.choice(['', '_2'])}" if teams else "",
            number=numbers[n],
            files=sorted({file() for _ in range(rng.randint(1, 3))}),
            attempts=rng.randint(1, 3),
            late=rng.random() < 0.3,
            mark=10 + n,
        )
        for n, (key, owners) in enumerate(groups.items())
        if n == 0 or rng.random() < 0.8
    ]
    return students, works


def canvas(works):
    for n, work in enumerate(works):
        name = re.sub(r"_(\d+)_", r"\1", work.team or work.owners[0].name).lower()
        prefix = re.sub(r"\W", "", f"{name}{'_LATE' * work.late}_{work.owners[0].id}")
        for k, file in enumerate(work.files):
            yield f"{prefix}_{9000 + 3 * n + k}_{file}", work.mark


def anonymous_canvas(works):
    for n, work in enumerate(works):
        for k, file in enumerate(work.files):
            yield (
                f"{'LATE_' * work.late}anon_aB{work.owners[0].id}_{9000 + 3 * n + k}_{file}",
                work.mark,
            )


def moodle(works, joint="/"):
    for work in works:
        name = (work.team or work.owners[0].name).replace("_", " ").replace("'", "")
        number = work.number if work.team else work.owners[0].id
        for file in work.files:
            yield f"{name}_{number}_assignsubmission_file{joint}{file}", work.mark


def flat_moodle(works):
    return moodle(works, "_")


def blackboard(works):
    for work in works:
        [student] = work.owners
        for n in range(1, work.attempts + 1):
            head = f"PCA_1_{student.login}_poging_2027-03-0{n}-10-00-00"
            yield f"{head}.txt", f"Naam: {student.name} ({student.login})\nOpmerking: x (s_100)"
            yield from ((f"{head}_{f}", work.mark * (n == work.attempts)) for f in work.files)


def brightspace(works):
    yield "index.html", ""
    for work in works:
        [student] = work.owners
        for n, time in enumerate(["1205 AM", "1022 AM", "459 PM"][: work.attempts], 1):
            head = f"{student.id}-500 - {student.name} - Mar 1, 2027 {time}"
            yield from ((f"{head}/{f}", work.mark * (n == work.attempts)) for f in work.files)


def folders(works):
    for work in works:
        yield from ((f"{work.owners[0].login}/{file}", work.mark) for file in work.files)


def canvas_sheet(students, works):
    return [
        ["Student", "ID", "SIS Login ID", "Midterm (5)", "From scratch (6)"],
        ["Points Possible", "", "", "30.00", "100.00"],
        *([s.name, str(s.id), s.login, "17.50", s.cell] for s in students),
    ]


def moodle_sheet(students, works):
    teams = {owner.id: work.team for work in works for owner in work.owners}
    third = "Group" if works[0].team else "Status"
    return [
        ["Identifier", "Full name", third, "Maximum grade", "Grade"],
        *([f"Participant {s.id}", s.name, teams.get(s.id, ""), "100.00", s.cell] for s in students),
    ]


def marks_of(files, **options):
    """Each file holds its owner's mark, so a hand-in with two marks has someone else's file."""
    try:
        intake = intake_of({name: str(content) for name, content in files}, **options)
    except UsageError as question:
        assert re.search(r"--(owner|layout|sheet)", str(question))
        event("asked")
        return None, {}
    marks = {}
    for handin in intake.handins:
        [mark] = set(handin.read(config().limits).values())
        marks[handin.student] = int(mark)
    return intake, marks


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sheets")


@pytest.mark.parametrize(
    ("download", "sheet_of", "teams"),
    [
        (canvas, canvas_sheet, False),
        (canvas, canvas_sheet, True),
        (moodle, moodle_sheet, False),
        (moodle, moodle_sheet, True),
        (flat_moodle, moodle_sheet, False),
        (flat_moodle, moodle_sheet, True),
        (blackboard, canvas_sheet, False),
        (folders, canvas_sheet, False),
    ],
)
@given(rng=RANDOMS)
def test_each_cell_gets_its_own_students_mark(folder, download, sheet_of, teams, rng):
    students, works = random_class(rng, teams=teams)
    rows = sheet_of(students, works)
    (folder / "sheet.csv").write_text(as_csv(rows), encoding="utf-8")
    groups = folder / "groups.csv" if teams and download is canvas else None
    if groups:
        members = [[owner.id, work.team] for work in works for owner in work.owners]
        groups.write_text(as_csv([["canvas_user_id", "group_name"], *members]), encoding="utf-8")
    sheet = read_sheet(folder / "sheet.csv", groups=groups)
    wrapper = rng.choice(["", "download/"])
    intake, marks = marks_of(((wrapper + n, c) for n, c in download(works)), roster=sheet.roster)
    if intake is None:
        return
    scores = {student: Score(mark) for student, mark in marks.items()}
    column = sheet.grade_column("from_scratch")
    filled = column.fill(intake, scores, autograded=100, written=0, earlier={})
    earned = {owner.id: f"{work.mark}.00" for work in works for owner in work.owners}
    for row, student in zip(rows[-len(students) :], students, strict=True):
        row[-1] = student.cell or earned.get(student.id, "")
    assert rows_of(filled.data) == rows
    assert filled.count + len(filled.left_alone) == len(students)


@pytest.mark.parametrize(
    ("download", "id_of"),
    [
        (canvas, "{}"),
        (anonymous_canvas, "anon_aB{}"),
        (moodle, "{}"),
        (flat_moodle, "{}"),
        (blackboard, "s_{}"),
        (brightspace, "{}"),
    ],
)
@given(rng=RANDOMS)
def test_with_no_sheet_each_student_gets_their_own_mark(download, id_of, rng):
    _, works = random_class(rng, teams=False)
    intake, marks = marks_of(download(works))
    if intake is None:
        return
    assert marks == {id_of.format(work.owners[0].id): work.mark for work in works}


@pytest.mark.parametrize(
    ("download", "sheet_of"),
    [(canvas, canvas_sheet), (moodle, moodle_sheet), (blackboard, canvas_sheet)],
)
def test_a_large_ordinary_class_is_asked_nothing(folder, download, sheet_of):
    students = [Student(id, f"{WORDS[id % 5]}, {WORDS[id % 7]}", "") for id in range(100, 3100)]
    files = ["hw.py", "2027_03_01_notes.py"]
    works = [Work([s], "", 0, files, attempts=1, late=s.id % 9 == 0, mark=s.id) for s in students]
    (folder / "sheet.csv").write_text(as_csv(sheet_of(students, works)), encoding="utf-8")
    intake, marks = marks_of(download(works), roster=read_sheet(folder / "sheet.csv").roster)
    assert {int(h.members[0].id): marks[h.student] for h in intake.handins} == {
        student.id: student.id for student in students
    }
