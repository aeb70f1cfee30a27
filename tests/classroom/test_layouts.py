"""However a class is wrapped or sorted, each student is found, or the run says which flag to pass."""

import io
import re
import tarfile
from datetime import datetime

import pytest

from classroom.downloads import as_csv, config, entries_of, intake_of
from pcakit.classroom.entries import open_entries
from pcakit.classroom.intake import take_in
from pcakit.classroom.sheets import read_sheet
from pcakit.classroom.times import add_times
from pcakit.model.errors import UsageError
from support import solution, write_class, write_zip

WORK = "def standardize(X):\n    return X\n"
PEOPLE = [("Ames, Ada", 101, "ada"), ("Bell, Bo", 102, "bo"), ("Cole, Cy", 103, "cy")]


def files_of(intake):
    return {handin.student: sorted(handin.entries) for handin in intake.handins}


def members_of(intake):
    return {handin.student: [p.id for p in handin.members] for handin in intake.handins}


@pytest.fixture
def roster_of(tmp_path):
    def roster_of(rows, title=None, groups=None):
        (tmp_path / "sheet.csv").write_text(as_csv(rows), encoding="utf-8")
        (tmp_path / "groups.csv").write_text(groups or "")
        return read_sheet(tmp_path / "sheet.csv", title, groups and tmp_path / "groups.csv").roster

    return roster_of


@pytest.fixture
def gradebook(roster_of):
    return lambda **options: roster_of([["Student", "ID", "SIS Login ID"], *PEOPLE], **options)


@pytest.mark.parametrize("with_sheet", [False, True])
@pytest.mark.parametrize(
    "file",
    [
        "x_LATE_101_9999_a.py",
        "101_9999_a.py",
        "9002_a.py",
        "hw_1_9002_final.py",
        "2027_03_01_a.py",
        "x_101_text.html",
        "x_101_assignsubmission_file_a.py",
    ],
)
def test_a_files_name_does_not_say_whose_it_is(gradebook, with_sheet, file):
    names = ["amesada_101_9001_a.py", "bellbo_102_9002_a.py", f"colecy_103_9003_{file}"]
    intake = intake_of(names, roster=gradebook() if with_sheet else None)
    assert files_of(intake) == {"101": ["a.py"], "102": ["a.py"], "103": [file]}
    assert not any(handin.flagged_late for handin in intake.handins)


def test_every_file_may_start_with_a_student_number():
    names = [f"{login}_{id}_9{id}_2027{id}_hw.py" for _, id, login in PEOPLE]
    assert list(files_of(intake_of(names))) == ["101", "102", "103"]


def test_two_readings_are_settled_by_the_sheet_or_by_owner(gradebook):
    names = ["team_2_102_9001_a.py"]
    with pytest.raises(UsageError, match=r"user 2 or 102.*--sheet.*--owner"):
        intake_of(names)
    assert members_of(intake_of(names, roster=gradebook())) == {"102": ["102"]}
    assert list(files_of(intake_of(names, owners=[f"{names[0]}=102"]))) == ["102"]


def test_all_of_a_canvas_students_files_are_one_attempt():
    names = ["ada_101_9001_part-1.py", "ada_101_9002_part-2.py", "ada_101_9003_helpers-1.py"]
    [handin] = intake_of(names).handins
    assert sorted(handin.entries) == ["helpers-1.py", "part-1.py", "part-2.py"]
    assert sorted(map("_".join, handin.uploads)) == names


def test_anonymous_canvas_fills_no_row(gradebook):
    names = ["anon_aB3dE_9001_a.py", "anon_aB3dE_9002_b.py", "LATE_anon_101_9003_hw_1_2_a.py"]
    intake = intake_of(names, roster=gradebook())
    assert members_of(intake) == {"anon_101": [], "anon_aB3dE": []}
    assert "anonymous" in intake.understood and "SpeedGrader" in intake.notices[0]


def test_canvas_groups(gradebook):
    names = ["teama_101_9001_a.py", "teamb_103_9002_a.py"]
    intake = intake_of(names, roster=gradebook())
    assert members_of(intake) == {"101": ["101"], "103": ["103"]}
    assert "--groups" in intake.notices[0]
    groups = "name,canvas_user_id,user_id,group_name\nAda,101,102,A\nBo,102,103,A\nCy,103,101,B\n"
    intake = intake_of(names, roster=gradebook(groups=groups))
    assert members_of(intake) == {"101": ["101", "102"], "103": ["103"]}
    assert not intake.notices


def test_a_member_gets_neither_of_a_groups_two_marks(gradebook):
    roster = gradebook(groups="student,group\nada,A\nbo,A\ncy,A\n")
    intake = intake_of(["amesada_101_9001_a.py", "colecy_103_9002_a.py"], roster=roster)
    assert members_of(intake) == {"101": ["101"], "103": ["103"]}
    assert "Bell, Bo (102)" in intake.notices[0]


TEAMS = [
    "Team A_7_assignsubmission_file/a.py",
    "RD 2_6_assignsubmission_file/a.py",
    "Default group_assignsubmission_file_x_6_assignsubmission_file_a.py",
]
MEMBERS = [
    (6, "Ada", "Team A"),
    (7, "Bo", "R&D_2"),
    (8, "Cy", "Team A"),
    (9, "Di", "Default group"),
]


@pytest.mark.parametrize(
    "header", [["Identifier", "Full name", "Group", "Grade"], ["ID", "Naam", "Groep", "Cijfer"]]
)
def test_moodle_teams(roster_of, header):
    rows = [header, *([f"Participant {id}", name, team, ""] for id, name, team in MEMBERS)]
    intake = intake_of(TEAMS, roster=roster_of(rows, header[-1]))
    assert members_of(intake) == {"Team A": ["6", "8"], "RD 2": ["7"], "Default group": ["9"]}
    assert intake.understood == "a Moodle download, with 3 teams of 4 students"
    assert intake.find("7").student == "RD 2"
    assert intake.find("cy").feedback_folders == ["Team A_7_assignsubmission_file"]


def test_teams_are_never_read_as_participants(roster_of):
    rows = [["Identifier", "Full name"], *([f"Participant {id}", name] for id, name, _ in MEMBERS)]
    with pytest.raises(UsageError, match="Group column"):
        intake_of(TEAMS[:2], roster=roster_of(rows))
    intake = intake_of(TEAMS[:2], roster=roster_of(rows), layout="moodle-individuals")
    assert members_of(intake) == {"6": ["6"], "7": ["7"]}


def test_a_group_column_does_not_make_teams_of_individuals(roster_of):
    rows = [
        ["Identifier", "Full name", "Group"],
        *([f"Participant {i}", n, t] for i, n, t in MEMBERS),
    ]
    intake = intake_of(["Ada_6_assignsubmission_file/a.py"], roster=roster_of(rows))
    assert members_of(intake) == {"6": ["6"]}


def test_blind_marking_and_a_name_that_starts_with_a_dot(roster_of):
    roster = roster_of([["Identifier", "Status"], ["Participant 6", "Submitted"]])
    intake = intake_of(["Participant_6_assignsubmission_file/a.py"], roster=roster)
    assert members_of(intake) == {"6": ["6"]}
    assert files_of(intake_of([". Sukarno_6_assignsubmission_file/a.py"])) == {"6": ["a.py"]}


@pytest.mark.parametrize("word", ["poging", "intento", "Versuch", "尝试"])
def test_translated_blackboard(word):
    names = [f"HW_1_12345_{word}_2027-03-01-{hour}-00-00_a.py" for hour in (10, 16)]
    intake = intake_of([*names, f"HW_1_23456_{word}_2027-03-01-09-00-00_a.py"])
    assert list(files_of(intake)) == ["12345", "23456"]
    assert intake.handins[0].entries["a.py"].name == names[1]


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize("day", ["Mar 1, 2027", "1 March, 2027"])
def test_brightspace(joint, day):
    intake = intake_of(
        [
            f"1-500 - Ada Smith-Jones - {day} 1022 AM{joint}helpers.py",
            f"1-500 - Ada Smith-Jones - {day} 459 PM{joint}hw - final.py",
            f"2-500 - Bo Li - {day} 1205 AM{joint}a.py",
            "index.html",
        ]
    )
    assert files_of(intake) == {"1": ["hw - final.py"], "2": ["a.py"]}
    times = [datetime(2027, 3, 1, 16, 59), datetime(2027, 3, 1, 0, 5)]
    assert [handin.submitted for handin in intake.handins] == times
    assert "lacks helpers.py" in intake.notices[0] and intake.nobodys == []


def test_a_file_that_may_be_work_but_names_nobody_is_listed():
    intake = intake_of(
        [
            "1-500 - Bo Li - Mar 1, 2027 459 PM/a.py",
            "2-500 - Cy - Mar 1, 2027 459 PM/a.py",
            "3-500 - Di - Mar 1, 2027 459 PM/a.py",
            "late.pdf",
            ".DS_Store",
        ]
    )
    assert intake.nobodys == ["late.pdf: its name points to no student"]


@pytest.mark.parametrize(
    "form",
    [
        "class/{login}.py",
        "class/{login}/hw.py",
        "2027/class/{login}/from_scratch.py",
        "{section}/{login}.py",
        "{section}/{login}/from_scratch.py",
        "class/{section}/{login}/hw.py",
        "from_scratch/{login}.py",
        "From Scratch/{login}/hw.py",
        "hw1/{login}/hw.py",
        "class/from_scratch/{login}/hw.py",
        "{section}/from_scratch/{login}.py",
        "submitted/{login}/from_scratch/hw.py",
    ],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_a_class_in_folders_is_never_one_student(tmp_path, gradebook, form, zipped):
    files = {form.format(login=login, section="AB"[id % 2]): WORK for _, id, login in PEOPLE}
    source = "class.zip" if zipped else tmp_path
    try:
        intake = intake_of(files, source)
    except UsageError as question:
        intake = intake_of(files, source, layout=re.findall(r"--layout (\S+)", str(question))[-1])
    assert list(files_of(intake)) == ["ada", "bo", "cy"]
    assert list(files_of(intake_of(files, source, roster=gradebook()))) == ["ada", "bo", "cy"]


@pytest.mark.parametrize("form", ["a/b/{file}", "{section}/{file}", "{section}/{deeper}{file}"])
def test_a_sites_download_in_folders(form):
    names = [
        form.format(section="AB"[id % 2], deeper="x/" * (id % 2), file=f"{login}_{id}_9{id}_a.py")
        for _, id, login in PEOPLE
    ]
    assert list(files_of(intake_of([*names, "marks.csv"]))) == ["101", "102", "103"]


@pytest.mark.parametrize("file", ["{login}.py", "{login}_{id}_9{id}_a.py"])
def test_a_folder_for_each_assignment(file):
    names = [
        f"{assignment}/{file.format(login=login, id=id)}"
        for assignment, people in [("from_scratch", PEOPLE), ("in_practice", PEOPLE[:2])]
        for _, id, login in people
    ]
    with pytest.raises(UsageError, match="--assignment"):
        intake_of(names, assignment=None)
    intake = intake_of(names, assignment="in_practice")
    assert [e.name for h in intake.handins for e in h.entries.values()] == names[3:]
    assert {account.reason for account in intake.set_aside} == {"it belongs to another assignment"}


@pytest.mark.parametrize("with_sheet", [False, True])
def test_a_folder_of_latecomers_beside_the_others(gradebook, with_sheet):
    files = dict.fromkeys(["ada.py", "di.py", "ed.py", "late/bo.py", "late/cy.py"], WORK)
    roster = gradebook() if with_sheet else None
    with pytest.raises(UsageError, match=r"late may be one student.*--layout folder/student"):
        intake_of(files, roster=roster)
    assert len(intake_of(files, roster=roster, layout="folder/student").handins) == 5


@pytest.mark.parametrize("numbers", [range(1, 6), [1001, 1002]])
def test_students_who_are_only_numbered(tmp_path, numbers):
    with pytest.raises(UsageError, match="--layout folder/student"):
        intake_of({f"export/submission_{n}/hw.py": WORK for n in numbers}, tmp_path)


def test_names_that_fit_two_sites():
    names = [f"ada_101_{n}_x_attempt_2027-03-09-10-00-00_a.py" for n in (9001, 9002)]
    with pytest.raises(UsageError, match="--layout canvas or --layout blackboard"):
        intake_of(names)
    assert list(files_of(intake_of(names, layout="canvas"))) == ["101"]


def test_namesakes_in_two_sections_stay_apart():
    intake = intake_of(["A/ada.py", "A/bo.py", "B/ada.py"], layout="folder/student")
    assert list(files_of(intake)) == ["A/ada", "B/ada", "bo"]


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        ["from_scratch.ipynb", "from_scratch.py"],
        ["old.ipynb", "final version 2.py"],
        ["from_scratch/mine.py", "in_practice/mine.py"],
        ["pcakit.pyz", "assignments/from_scratch.py", "autograder/public/data.py", "zebra.py"],
    ],
)
def test_one_students_drafts_are_no_class(tmp_path, zipped, names):
    intake = intake_of({f"ada/{n}": WORK for n in names}, "class.zip" if zipped else tmp_path)
    assert list(files_of(intake)) == ["ada"]


def test_files_in_a_students_folder_name_nobody(gradebook):
    names = {"cy/ada.py": WORK, "cy/bo.py": WORK, "cy/amesada_101_9001_a.py": WORK}
    assert members_of(intake_of(names, roster=gradebook())) == {"cy": ["103"]}


def test_a_download_inside_a_folder_is_no_student(tmp_path):
    inner = write_zip(tmp_path / "a.zip", {f"{n}_{id}_9{id}_a.py": WORK for _, id, n in PEOPLE})
    with pytest.raises(UsageError, match=r"submissions\.zip seems to hold several"):
        intake_of({"submissions.zip": inner.read_bytes()}, tmp_path)


def test_names_that_only_look_like_canvass():
    files = {f"hw_1_2027{id}_{login}.py": WORK for _, id, login in PEOPLE}
    with pytest.raises(UsageError, match="--layout student"):
        intake_of(files)
    assert len(intake_of(files, layout="student").handins) == 3
    with pytest.raises(UsageError, match="--layout must be"):
        intake_of(files, layout="sakai")


@pytest.mark.parametrize("suffix", ["tar.gz", "tgz", "tar.xz", "tar"])
def test_a_class_in_a_tar(tmp_path, suffix):
    folder = write_class(tmp_path / "class", {"ada.py": solution(), "bo/a.py": WORK})
    (folder / "cy.py").symlink_to("ada.py")
    path = tmp_path / f"class.{suffix}"
    with tarfile.open(path, "w:" + {"tar": "", "tar.xz": "xz"}.get(suffix, "gz")) as archive:
        archive.add(folder, "./class")
        archive.addfile(tarfile.TarInfo("../up.py"), io.BytesIO())
    limits = config().limits
    with open_entries(path, limits) as entries:
        read = {h.student: h.read(limits) for h in take_in(entries, config(), path).handins}
    assert read == {"ada": {"ada.py": solution().encode()}, "bo": {"a.py": WORK.encode()}, "cy": {}}
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(UsageError, match="not be whole"), open_entries(path, limits):
        pass


def test_a_student_goes_by_every_key(gradebook):
    intake = intake_of(["amesada_101_9001_a.py", "bellbo_102_9002_a.py"], roster=gradebook())
    for key in ("101", "0101", "101.0", "ADA", "Ames, Ada", " ada  ames", "amesada"):
        assert intake.find(key).student == "101"
    noon = datetime(2027, 3, 1, 12)
    assert add_times(intake, {"Bo Bell": noon, "cy": noon}) == ["cy"]
    assert [handin.submitted for handin in intake.handins] == [None, noon]
    with pytest.raises(UsageError, match="different times"):
        add_times(intake, {"bo": noon, "102": noon.replace(hour=13)})


def test_a_shared_name_finds_nobody(roster_of):
    roster = roster_of([["Student", "ID"], ["Li, Bo", 1], ["Li, Bo", 2]])
    intake = intake_of(["libo_1_91_a.py"], roster=roster)
    assert intake.find("Li, Bo") is None
    with pytest.raises(UsageError, match="several"):
        intake.add("Li, Bo", entries_of(["a.py"]))


def test_work_that_came_by_mail(gradebook):
    intake = intake_of(["amesada_LATE_101_9001_a.py"], roster=gradebook())
    intake.add("cy", entries_of(["b.py"]))
    intake.add("Ada Ames", entries_of(["c.py"]))
    assert files_of(intake) == {"101": ["c.py"], "103": ["b.py"]}
    assert members_of(intake) == {"101": ["101"], "103": ["103"]}
    assert [account.status for account in intake.set_aside] == ["superseded"]
    with pytest.raises(UsageError, match="nobody's"):
        intake.add("zed", entries_of(["a.py"]))
