"""Hand-in times as people and sites write them, and what lateness costs."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom.downloads import as_csv, intake_of
from classroom.small_class import enter, set_deadline, totals
from pcakit.classroom.sheets import read_sheet
from pcakit.classroom.times import parse_time, read_times
from pcakit.model.deadlines import Deadline, LatePolicy
from pcakit.model.errors import UsageError
from support import answers, edit, pcakit, read_results, solution, write_class


@pytest.mark.parametrize(
    ("other", "month"),
    [("13/03/2027 9:00", 3), ("3/13/2027 9:00", 2), ("2027-03-13 9:00", None)],
)
def test_another_row_shows_whether_the_day_comes_first(tmp_path, other, month):
    (tmp_path / "times.csv").write_text(f"student,submitted\nada,02/03/2027 10:00\nbo,{other}\n")
    if month:
        assert read_times(tmp_path / "times.csv")["ada"].month == month
    else:
        with pytest.raises(UsageError, match="more than one way"):
            read_times(tmp_path / "times.csv")


def test_a_time_with_no_student_is_refused(tmp_path):
    (tmp_path / "times.csv").write_text("student,submitted\n\n,2027-03-13 9:00\n")
    with pytest.raises(UsageError, match="line 3"):
        read_times(tmp_path / "times.csv")


def test_times_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Student", "Submitted"], [7, datetime(2027, 3, 1)]]:
        book.active.append(row)
    book.save(tmp_path / "times.xlsx")
    assert read_times(tmp_path / "times.xlsx") == {"7": datetime(2027, 3, 1)}
    book.active.append([8, date(2027, 3, 1)])
    book.save(tmp_path / "times.xlsx")
    with pytest.raises(UsageError, match="no time of day"):
        read_times(tmp_path / "times.xlsx")


@pytest.mark.parametrize(
    "text", ["2027-03-13 17:05", "13/03/2027 17:05", "3/13/27 5:05 PM", "13 March 2027, 17:05"]
)
def test_times_as_people_write_them(text):
    assert parse_time(text) == datetime(2027, 3, 13, 17, 5)


@pytest.mark.parametrize(
    "text", ["01/03/2027 17:05", "2027-03-01", "17:05", "2027-03-01 17:05 XST", "soon: ish"]
)
def test_a_time_that_could_mean_two_things_is_refused(text):
    with pytest.raises(ValueError, match="it"):
        parse_time(text)


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"due": "2027-03-01 17:00"}, "no time zone"),
        ({"due": datetime(2027, 3, 1)}, "no time zone"),
        ({"due": "2027-03-01", "zone": "UTC"}, "deadline.due"),
        ({"due": "2027-03-01 17:00", "zone": "Paris"}, "deadline.zone"),
        ({"due": "2027-03-01 17:00Z", "extensions": {"ada": "2027-03-02 17:00"}}, "ada"),
    ],
)
def test_a_deadline_needs_its_zone(options, field):
    with pytest.raises(ValueError, match=field):
        Deadline(**options)


@given(st.integers(-5000, 20_000), st.integers(0, 5000))
def test_later_never_costs_less(minutes, more):
    deadline = Deadline(
        "2027-03-27 17:00", "Europe/Paris", LatePolicy(0.2, most=0.5, grace_minutes=10)
    )
    moment = datetime(2027, 3, 27, 16, tzinfo=UTC) + timedelta(minutes=minutes)
    assert deadline.penalty(moment) <= deadline.penalty(moment + timedelta(minutes=more)) <= 0.5
    assert (deadline.penalty(moment) == 0) == (minutes <= 10)


def test_points_deadlines_and_extensions_change_marks_without_running_anything(own_course):
    write_class(
        own_course / "class",
        {"ada.py": solution(), "007.py": solution(), "cy.py": answers(project="")},
    )
    (own_course / "times.csv").write_text(
        "Student;Submitted\nada;2027-03-01 17:00\n7;2027-03-02 17:01\ncy;2027-03-01 16:30 UTC\n"
    )

    def scores():
        finished = pcakit("grade", "class", "--times", "times.csv", "--out", "out", cwd=own_course)
        return finished.stdout, [
            result["score"] for result in read_results(own_course / "out").values()
        ]

    assert scores()[1] == [100, 100, 90]
    set_deadline(
        own_course,
        'Deadline("2027-03-01 17:00", "Europe/Paris", extensions={"cy": "2027-03-05 09:00"})',
    )
    edit(own_course / "course_config.py", "points=15", "points=25")
    printed, now = scores()
    assert now == [88, 110, 100]
    assert "0 run now" in printed and "007: 100 -> 88" in printed


def test_new_work_with_the_old_hand_in_time_is_pointed_out(rerun):
    rerun("--times", "times.csv")
    printed = rerun("--add", "bo=class/ada.py")
    assert "bo: The work has changed, but its hand-in time has not" in printed


def test_an_extension_matches_by_any_key_in_the_sheet(rerun):
    enter("bo,project,10,")
    edit(Path("course_config.py"), '"UTC")', '"UTC", extensions={"KEY": "2027-03-03 09:00"})')
    config = Path("course_config.py").read_text()
    for key, due in [("Bo B", 100), ("2", 100), ("BO", 100), ("nobody", 90)]:
        Path("course_config.py").write_text(config.replace("KEY", key))
        printed = rerun("--sheet", "sheet.csv", "--times", "times.csv")
        assert (totals()["bo"], "extensions fit no" in printed) == (due, due == 90)


def translated_times(tmp_path, *cells):
    """`cells` follow the maximum grade, in the row of the one student who handed in."""
    header = ["ID", "Nom", "Date limite", "Note", "Max", *(f"Titre {n}" for n in range(len(cells)))]
    due = "lundi 4 janvier 2027, 09:00"
    rows = [["P7", "Ada", due, "", "20", *cells], ["P8", "Bo", due, "", "20", *"-" * len(cells)]]
    (tmp_path / "sheet.csv").write_text(as_csv([header, *rows]), encoding="utf-8")
    sheet = read_sheet(tmp_path / "sheet.csv", "Note")
    return sheet.times(intake_of(["Ada_7_assignsubmission_file/a.py"], roster=sheet.roster))


@pytest.mark.parametrize(
    ("text", "month"),
    [
        ("mardi 2 mars 2027, 16:59", 3),
        ("Dienstag, 2. März 2027, 16:59", 3),
        ("martes, 2 de febrero de 2027, 16:59", 2),
        ("wtorek, 2 listopada 2027, 16:59", 11),
        ("subota, 2. listopada 2027., 16:59", 10),  # the same word, in Croatian
        ("tiistai 2. maaliskuuta 2027, 16.59", 3),
        ("2027年 03月 2日(火曜日) 16:59", 3),
        ("2027년 3월 2일, 화요일, 오후 4:59", 3),
        ("Tuesday, 2 March 2027, 4:59 PM", 3),
    ],
)
def test_moodles_times_in_any_language(tmp_path, text, month):
    times = translated_times(tmp_path, "Oui", text, "typed text", "lundi 6 décembre 2027, 10:00")
    assert times == {"7": datetime(2027, month, 2, 16, 59)}


@pytest.mark.parametrize("text", ["02/03/2027 16:59", "2 blorp 2027, 16:59"])
def test_a_translated_time_is_never_guessed(tmp_path, text):
    with pytest.raises(UsageError, match="of Ada is of no use"):
        translated_times(tmp_path, text, "-")


def test_the_time_of_marking_is_not_taken_for_the_time_of_handing_in(tmp_path):
    assert translated_times(tmp_path, "Oui", "lundi 6 décembre 2027, 10:00") == {}


def test_times_in_a_translated_worksheet_are_not_silently_left_out(rerun):
    header = "Identifiant,Nom complet,Courriel,Note,Note maximale,Dernière modification"
    rows = [
        f"Participant{n},{who},{who}@x.fr,,100,2 mars 2027 12:00" for n, who in enumerate(totals())
    ]
    write_class(Path(), {"notes.csv": "\n".join([header, *rows])})
    printed = rerun("--sheet", "notes.csv", "--column", "Note")
    assert "no hand-in time" in printed and "Without late penalties" in printed
    printed = rerun("--times", "times.csv")
    assert "Ready to upload" in printed and "no hand-in time" not in printed
