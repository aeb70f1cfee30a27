"""Rows of marks.csv: which count, which are named as wrong, and when they need another look."""

from pathlib import Path

import pytest

from classroom.small_class import SHEET, WRONG, enter, snapshot, totals
from support import edit, pcakit, read_results, write_class


def cells():
    return [line.split(",")[-1] for line in Path("out/sheet-filled.csv").read_text().splitlines()][
        2:
    ]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["bo,projekt,5,"], "marks.csv, line 2: the item is 'projekt'"),
        (["", "bo,project,50,"], "line 3: the points are '50', and must be a number from 0 to 10"),
        (["bo,project,7/20,"], "the points are '7/20', but the item is out of 10"),
        (["bo,project,-1,"], "the points are '-1'"),
        (["bo,project,nan,"], "the points are 'nan'"),
        (["bo,project,7-Oct,"], "the points are '7-Oct'"),
        (["bo,project,7,5,good"], "use a dot"),
        (["bo,written,5,"], "the item is 'written'"),
        (["bo,project,5,", "2,Project,6,"], "line 2 (5) and marks.csv, line 3 (6) disagree"),
    ],
)
def test_a_bad_row_is_named_and_holds_back_only_its_own_cell(rerun, rows, said):
    base = totals()["bo"]
    enter(*rows, "cy,total,61,")
    printed = rerun("--sheet", "sheet.csv")
    assert said in printed.partition("Needs a person")[2] and "Not ready" in printed
    assert "Bo B (2): a row of marks that may be theirs must be put right first" in printed
    assert totals() == {"ada": 100, "bo": base, "cy": 61}
    assert cells() == ["100.00", "", "61.00"]


def test_a_row_that_may_be_for_several_students_holds_back_each_of_them(rerun):
    Path("sheet.csv").write_text(SHEET.replace("Cy C", "Bo B") + "Di D,4,di,\n")
    enter("Bo B,total,5,")
    assert "may be bo or cy" in rerun("--sheet", "sheet.csv")
    assert cells() == ["100.00", "", "", ""]
    Path("groups.csv").write_text("student,group\nada,Owls\ndi,Owls\n")
    enter("Di D,total,5,", "bo,total,1,", "cy,total,2,")
    printed = rerun("--groups", "groups.csv")
    assert "shares the mark of 'ada'" in printed and "Owls (ada)" in printed
    assert cells() == ["", "1.00", "2.00", ""]


def test_points_given_before_an_items_worth_changed_are_listed_until_confirmed(rerun):
    enter("bo,project,5,", "cy,total,80,", "ada,pca,9,")
    assert "marked out of" not in rerun()
    edit(Path("course_config.py"), '"project": Exercise(points=10)', '"project": Exercise(20)')
    for _ in range(2):
        project, total = [line for line in rerun().splitlines() if "marked out of" in line]
        assert "out of 10, and is now out of 20" in project and project.endswith("line 2.")
        assert "with 110 in" in total and totals() == {"ada": 109, "bo": 95, "cy": 80}
    enter("bo,project,5/20,", "cy,total,88,", "ada,pca,9,")
    assert "marked out of" not in rerun()
    for out_of in (10, 20):  # a marker's file that comes back only after the change
        Path("out/marks-ana.csv").write_text(f"student,item,points,out_of\nada,project,7,{out_of}")
        assert ("marked out of 10" in rerun()) == (out_of == 10)


def test_rows_for_nobody_and_files_that_cannot_be_read(rerun):
    enter("di,total,5,", "group:project:nothing,project,5,")
    printed = rerun()
    assert "line 2: no submission is from 'di'" in printed and "line 3: class.html has" in printed
    Path("out/marks.csv").write_text("bo,project,5,no header")
    before = snapshot()
    assert "marks.csv has no header row" in rerun(status=2)
    assert snapshot() == before


def test_a_total_for_work_that_could_not_be_graded_is_shown_as_a_persons(here):
    write_class(here / "class", {"di.ipynb": "{"})
    enter("di,total,80,")
    printed = pcakit("grade", "class", "--out", "out", cwd=here).stdout
    [row] = [line for line in printed.splitlines() if line.startswith("  di ")]
    assert row.split()[1:3] == ["80", "di.ipynb:"] and row.endswith("marked by hand")


def test_rows_as_people_type_them(rerun):
    Path("out/marks.csv").write_text(
        "Week 3\n\nStudent ;Item;Points;Comments\n BO ;Project; 7,5 ;<b>Near</b>\n;;;\n"
        "cy;project;4/10;\nstudent;item;points;comment\nada;pca;;Neat.\ncy;project;4;Again\n"
    )
    assert "marks.csv," not in rerun().partition("Needs a person")[2]
    assert totals() == {"ada": 100, "bo": 97.5, "cy": 94}
    assert "&lt;b&gt;Near" in Path("out/feedback/bo.html").read_text()
    assert "From your marker: Neat." in Path("out/feedback/ada.html").read_text()


def test_a_mark_asks_for_another_look_when_its_own_work_changes(here, rerun):
    # The marks are entered, and the work changes, before the next run.
    enter("bo,project,5,", "cy,project,5,")
    write_class(here / "class", {"bo.py": WRONG.replace(":2]", ":3]"), "cy.py": WRONG + "\n# bye"})
    pcakit("grade", "class", "--out", "out", cwd=here)
    [line] = [line for line in rerun().splitlines() if "has changed since" in line]
    assert line.startswith("  bo:") and totals()["bo"] == 95
    version = line.partition("confirm it with ")[2].split()[0]
    Path("out/marks.csv").write_text(
        f"student,item,points,comment,version\nbo,project,5,,{version}"
    )
    assert "has changed since" not in rerun()


def test_a_groups_mark_stays_when_the_group_is_renamed(rerun, monkeypatch):
    enter(f"{read_results(Path('out'))['bo']['exercises']['project']['group']},project,6,")
    monkeypatch.setattr(
        "pcakit.classroom.marks.group_id",
        lambda name, exercise: None if exercise.status == "passed" else f"group:{name}:other",
    )
    for _ in range(2):
        rerun()
        assert totals() == {"ada": 100, "bo": 96, "cy": 96}
