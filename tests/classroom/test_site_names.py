"""Each course site's names say whose a file is, and what a student typed in them does not."""

from datetime import datetime

import pytest

from classroom.downloads import PEOPLE, files_of, intake_of, members_of
from pcakit.model.errors import UsageError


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


@pytest.mark.parametrize("name", ["x_101_9001", "x_101_9001_hw", "bellbo_102_9001", "x_7_8_"])
@pytest.mark.parametrize("classmates_id", [102, 52_000])
def test_ids_in_a_display_name_never_pass(name, classmates_id):
    names = [f"bellbo_{classmates_id}_9002_a.py", f"{name}_103_9003_a.py"]
    with pytest.raises(UsageError, match=r"or 103; give the gradebook with --sheet.*--owner"):
        intake_of(names)
    assert set(files_of(intake_of(names, owners=[f"{names[1]}=103"]))) == {
        f"{classmates_id}",
        "103",
    }


def test_a_canvas_file_that_is_given_an_owner_is_still_late_and_gets_feedback():
    names = ["bellbo_102_9002_a.py", "x_101_9001_LATE_103_9003_helpers.py"]
    handin = intake_of(names, owners=[f"{names[1]}=103"]).handins[1]
    assert (list(handin.entries), handin.flagged_late) == (["helpers.py"], True)
    assert list(map("_".join, handin.uploads)) == names[1:]


@pytest.mark.parametrize("file", ["colecy_103_9001_a.py", "hw_1_9500_a.py", "HW_104_9500_a.py"])
def test_numbers_that_can_be_nobody_elses_ids_are_not_asked_about(file):
    intake = intake_of(["bellbo_102_9002_a.py", f"colecy_103_9003_{file}"])
    assert (files_of(intake), intake.notices) == ({"102": ["a.py"], "103": [file]}, [])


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


def test_a_groups_work_that_is_given_an_owner_is_still_the_groups(gradebook):
    roster = gradebook(groups="student,group\nada,A\nbo,A\n")
    intake = intake_of(["colecy_103_9002_a.py", "a.py"], roster=roster, owners=["a.py=ada"])
    assert members_of(intake) == {"101": ["101", "102"], "103": ["103"]}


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
