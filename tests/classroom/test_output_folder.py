"""The output folder over many runs: what it remembers, what it refuses, and what it never loses."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from pcakit.classroom import pool
from pcakit.classroom.staging import Staging
from pcakit.classroom.store import graders_digest
from pcakit.cli import main
from pcakit.config import Deadline
from pcakit.model.course import load_course
from released import released_course, released_pcakit
from support import ROOT, answers, edit, pcakit, read_results, solution, write_class

WRONG = answers(project="def project(Z, vectors, k):\n    return Z @ vectors[:, :2]")
SHEET = "Student,ID,SIS Login ID,from_scratch (7)\nPoints Possible,,,100\nAda A,1,ada,\nBo B,2,bo,\nCy C,3,cy,\n"
TIMES = "student,submitted\nada,2027-03-01 12:00\nbo,2027-03-02 12:00\ncy,2027-03-01 12:00\n"


def set_up(course):
    write_class(course / "class", {"ada.py": solution(), "bo.py": WRONG, "cy.py": WRONG})
    write_class(course, {"sheet.csv": SHEET, "times.csv": TIMES})
    edit(
        course / "course_config.py",
        "from pcakit.config import ",
        "from pcakit.config import Deadline, ",
    )
    edit(
        course / "course_config.py",
        '"from_scratch": Assignment(',
        '"from_scratch": Assignment(deadline=Deadline("2027-03-01 17:00", "UTC"),',
    )


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = tmp_path_factory.mktemp("once") / "course"
    pcakit("init", course, cwd=ROOT)
    set_up(course)
    assert pcakit("grade", "class", "--out", "out", cwd=course).returncode == 0
    return course


@pytest.fixture
def here(graded_once, tmp_path, monkeypatch):
    """A course whose class of three has been graded into `out`."""
    monkeypatch.chdir(shutil.copytree(graded_once, tmp_path / "course"))
    return Path.cwd()


@pytest.fixture
def rerun(here, capsys):
    """Runs in this process, which is quick, and so is for runs that have nothing to grade."""

    def rerun(*args, status=0, path="class"):
        assert main(["grade", path, "--out", "out", *args]) == status
        return "".join(capsys.readouterr())

    return rerun


def totals(out="out"):
    return {student: result["total"] for student, result in read_results(Path(out)).items()}


def snapshot():
    paths = [path for path in Path("out").rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in paths if "sqlite" not in path.name}


def enter(*rows):
    Path("out/marks.csv").write_text("\n".join(["student,item,points,comment", *rows]))


def test_a_rerun_remembers_its_inputs_until_told_to_forget(rerun):
    base = totals()["bo"]
    rerun("--sheet", "sheet.csv", "--times", "times.csv")
    before = snapshot()
    assert "Remembered from an earlier run: --sheet" in rerun()
    assert snapshot() == before
    Path("sheet.csv").unlink()
    Path("times.csv").unlink()
    enter("bo,project,10,")
    rerun()
    assert totals()["bo"] == 90 and "bo,90.00" in Path("out/sheet-filled.csv").read_text()
    enter()
    assert "sheet-filled.outdated.csv" in rerun("--forget", "times", "--forget", "sheet")
    assert totals()["bo"] == base and not Path("out/sheet-filled.csv").exists()


def test_a_refusal_says_when_a_remembered_option_may_be_its_cause(rerun):
    rerun("--sheet", "sheet.csv")
    Path("sheet.csv").write_text("something else")
    assert "--forget sheet" in rerun(status=2)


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


def cells():
    return [line.split(",")[-1] for line in Path("out/sheet-filled.csv").read_text().splitlines()][
        2:
    ]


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


def test_times_in_a_translated_worksheet_are_not_silently_left_out(rerun):
    header = "Identifiant,Nom complet,Courriel,Note,Note maximale,Dernière modification"
    rows = [
        f"Participant{n},{who},{who}@x.fr,,100,2 mars 2027 12:00" for n, who in enumerate(totals())
    ]
    write_class(Path(), {"notes.csv": "\n".join([header, *rows])})
    printed = rerun("--sheet", "notes.csv", "--column", "Note")
    assert "Set Moodle to English" in printed and "Without late penalties" in printed
    printed = rerun("--times", "times.csv")
    assert "Ready to upload" in printed and "English" not in printed


def test_people_go_by_the_sheets_names(rerun):
    enter("bo,total,5,")
    assert "Bo B (bo): " in rerun("--sheet", "sheet.csv").partition("Marks that moved")[2]
    assert "\nbo,Bo B," in Path("out/grades.csv").read_text()


def test_a_rerun_renders_only_the_pages_that_would_differ(rerun, monkeypatch):
    rendered = []
    add = Staging.add

    def noting(staging, name, content):
        rendered.extend([name] * name.endswith(".html"))
        add(staging, name, content)

    monkeypatch.setattr(Staging, "add", noting)
    rerun()
    assert rendered == []
    enter("bo,project,,See me.")
    Path("out/feedback/cy.html").write_text("edited")
    rerun()
    assert rendered == [
        "feedback/bo.html",
        "staff/students/bo.html",
        "feedback/cy.html",
        "class.html",
    ]
    for args in (["--times", "times.csv"], ["--sheet", "sheet.csv"]):
        rerun(*args)
        kept = snapshot()
        with monkeypatch.context() as patch:
            patch.setattr("pcakit.classroom.publishing.pages_digest", lambda: "another version")
            rendered.clear()
            rerun()
        assert len(rendered) == 7 and snapshot() == kept
        rerun()


def test_rows_for_nobody_and_files_that_cannot_be_read(rerun):
    enter("di,total,5,", "group:project:nothing,project,5,")
    printed = rerun()
    assert "line 2: no submission is from 'di'" in printed and "line 3: class.html has" in printed
    Path("out/marks.csv").write_text("bo,project,5,no header")
    before = snapshot()
    assert "marks.csv has no header row" in rerun(status=2)
    assert snapshot() == before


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


def test_another_secret_is_refused_with_the_way_out(here, rerun):
    before, secret = snapshot(), Path(".pcakit/secret")
    kept = secret.read_text()
    secret.unlink()
    assert "Copy .pcakit/secret" in rerun(status=2) and not secret.exists()
    secret.write_text("another")
    in_course = here / "autograder/hidden/.data-fingerprint"
    assert f"delete out/.pcakit/data-fingerprint and {in_course}" in rerun(status=2)
    assert f"delete {in_course}" in rerun("--out", "new", status=2) and not Path("new").exists()
    assert snapshot() == before
    secret.write_text(kept)
    assert "0 run now" in rerun()
    secret.write_text("another")
    Path("out/.pcakit/data-fingerprint").unlink()
    in_course.unlink()
    assert "3 run now" in pcakit("grade", "class", "--out", "out", cwd=here).stdout


def test_git_takes_no_marks_and_a_clone_knows_that_it_lacks_the_secret(here, rerun):
    def git(*args):
        return subprocess.check_output(
            ["git", "-c", "user.name=A", "-c", "user.email=a@b.c", *args], text=True
        )

    rerun("--sheet", "sheet.csv")
    edit(Path("out/grades.csv"), "ada", "Ada")
    rerun()
    (
        git("init", "-q"),
        git("add", "-A"),
        git("commit", "-qm", "All"),
        git("clone", "-q", ".", "../clone"),
    )
    assert git("ls-files", "out", ".pcakit") == ""
    refused = pcakit("grade", here / "class", "--out", "new", cwd=here.parent / "clone")
    assert refused.returncode == 2 and "Copy .pcakit/secret" in refused.stderr
    assert not (here.parent / "clone/.pcakit/secret").exists()


def test_students_leave_the_results_only_when_that_is_meant(here, rerun):
    write_class(here / "other", {"ada.py": solution(), "bo.py": WRONG})
    before = snapshot()
    for path in ("class/ada.py", "other"):
        assert "--add STUDENT=FILE" in rerun(path=path, status=2)
    assert "no file" in rerun("--add", "ada=nowhere.py", status=2)
    assert snapshot() == before
    assert "cy: " in rerun("--replace-class", path="other").partition("Marks that moved")[2]
    assert sorted(path.name for path in Path("out/feedback").iterdir()) == ["ada.html", "bo.html"]


def test_an_added_file_counts_until_its_folder_is_deleted(here, rerun):
    base = totals()["bo"]
    write_class(here / "mail", {"ada.py": solution(), "cy.py": WRONG})  # both are graded already
    rerun("--add", "bo=mail/cy.py", "--add", "di=mail/ada.py")
    rerun("--add", "bo=mail/ada.py")
    shutil.rmtree("mail")
    assert "for bo, di" in rerun()
    assert totals() == {"ada": 100, "bo": 100, "cy": base, "di": 100}
    assert Path("out/added/.replaced/bo/1/cy.py").read_text() == WRONG
    shutil.rmtree("out/added/bo")
    pcakit("grade", "class", "--out", "out", cwd=here)
    assert totals()["bo"] == base


def test_an_output_folder_in_the_input_invents_nobody(here, capsys):
    assert main(["grade", "class", "--out", "class/."]) == 2
    shutil.copytree("out", "class/graded/first")
    shutil.copytree("out", "class/second")
    assert main(["grade", "class", "--out", "class/second"]) == 0
    assert list(totals("class/second")) == ["ada", "bo", "cy"]


@pytest.mark.parametrize("held", ["grades.csv", "class.html"])
def test_a_file_that_cannot_be_replaced_leaves_all_as_it_was(rerun, monkeypatch, held):
    enter("bo,total,1,")
    before, rename = snapshot(), Path.replace

    def refuse(source, target):
        if held in (source.name, Path(target).name):
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        printed = rerun(status=2)
    assert f"cannot replace out/{held}" in printed and "Earlier results are intact" in printed
    assert snapshot() == before
    assert "edited" not in rerun() and totals()["bo"] == 1


def test_a_failure_that_cannot_be_undone_is_not_called_intact(rerun, monkeypatch):
    enter("bo,total,1,")
    rename, allowed = Path.replace, iter(range(3))

    def fail_from_the_fourth(source, target):
        if next(allowed, None) is None:
            raise OSError(5, "Input/output error")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", fail_from_the_fourth)
    printed = rerun(status=2)
    assert "part old and part new" in printed and "intact" not in printed


def test_damaged_stored_results_are_graded_again(here):
    before = read_results(here / "out")
    with closing(sqlite3.connect("out/.pcakit/results.sqlite")) as database, database:
        database.execute("UPDATE results SET result = substr(result, 1, 99) WHERE student = 'bo'")
        database.execute(
            "UPDATE results SET result = replace(result, 'project', 'proiect') WHERE student = 'cy'"
        )
    assert "2 run now" in pcakit("grade", "class", "--out", "out", cwd=here).stdout
    assert read_results(here / "out") == before


def test_editing_a_file_that_a_grader_reads_grades_again(here):
    (here / "limit.txt").write_text("3")
    hidden = next((here / "autograder/hidden/from_scratch").glob("test_hidden_from*.py"))
    hidden.write_text(hidden.read_text() + f"\nLIMIT = open({str(here / 'limit.txt')!r}).read()\n")
    command = ("grade", "class", "--out", "out")
    assert "3 run now" in pcakit(*command, cwd=here).stdout
    assert "0 run now" in pcakit(*command, cwd=here).stdout
    (here / "limit.txt").write_text("4")
    assert "3 run now" in pcakit(*command, cwd=here).stdout


def test_only_what_can_change_a_result_grades_everyone_again(here):
    course = load_course(here)
    config, settings = course.config, course.assignment("from_scratch")

    def key(config):
        return graders_digest(replace(course, config=config), "from_scratch", "s", confined=True)

    def with_settings(**changes):
        return replace(
            config,
            assignments={"from_scratch": replace(settings, **changes)}
            | {n: a for n, a in config.assignments.items() if n != "from_scratch"},
        )

    def with_pca(**changes):
        return with_settings(
            exercises=settings.exercises | {"pca": replace(settings.exercises["pca"], **changes)}
        )

    first = key(config)
    same = [
        with_pca(points=0),
        with_settings(deadline=Deadline("2030-01-01 00:00Z"), written_points=5),
        replace(config, convention_share=0.5),
    ]
    other = [
        with_pca(may_change_arguments=True),
        replace(config, allowed=["os"]),
        replace(config, libraries=config.libraries[:1]),
    ]
    assert [key(each) == first for each in same + other] == [True] * 3 + [False] * 3
    write_class(here, {"data/new.csv": "1"})
    assert key(config) != first


def test_an_optional_exercise_costs_nothing(rerun):
    edit(Path("course_config.py"), '"project": Exercise(points=10', '"project": Exercise(points=0')
    rerun()
    assert totals() == {"ada": 90, "bo": 90, "cy": 90}


def test_the_same_work_gets_the_same_mark(here):
    rounds = answers(
        project="def project(Z, vectors, k):\n    return np.round(Z @ vectors[:, :k], 5)"
    )
    dice = answers(
        project="def project(Z, vectors, k):\n    import os\n    return Z @ vectors[:, :k] * (os.urandom(1)[0] > 20)"
    )
    files = {f"r{n}.py": rounds for n in range(6)} | {f"d{n}/hw.py": dice for n in range(8)}
    pcakit("grade", write_class(here / "twins", files), "--out", "same", cwd=here)
    assert len(totals("same")) == 14
    assert len({(student[0], total) for student, total in totals("same").items()}) == 2


def test_a_pool_on_windows_takes_at_most_61_workers(monkeypatch):
    monkeypatch.setattr(pool.sys, "platform", "win32")
    monkeypatch.setattr(pool, "_pool", lambda job, workers: pytest.fail(f"{workers} workers"))
    with pytest.raises(pytest.fail.Exception, match="61 workers"):
        next(pool.grade_locally(None, iter([]), 128))


def test_a_folder_of_the_first_release_opens_whole(tmp_path):
    course = released_course(tmp_path / "course")
    set_up(course)
    released_pcakit(
        "grade", "class", "--out", "out", "--times", "times.csv", "--sheet", "sheet.csv", cwd=course
    )
    out = course / "out"
    old, sheet = (
        json.loads((out / "results.json").read_text()),
        (out / "sheet-filled.csv").read_text(),
    )
    header = (out / "grades.csv").read_text().splitlines()[0]
    edit(out / "feedback/bo.html", "</body>", "See me.</body>")
    for _ in range(2):
        finished = pcakit("grade", "class", "--out", "out", cwd=course)
        assert finished.returncode == 0, finished.stderr
    new = json.loads((out / "results.json").read_text())
    assert old.keys() <= new.keys() and old["entries"] == new["entries"]
    for before, after in zip(old["submissions"], new["submissions"], strict=True):
        assert before.keys() <= after.keys()
        assert before["exercises"]["pca"].keys() < after["exercises"]["pca"].keys()
        for field in ("student", "score", "late_penalty", "submitted", "feedback"):
            assert before[field] == after[field]
    assert new["submissions"][1]["late_penalty"] > 0
    assert (out / "sheet-filled.csv").read_text() == sheet
    assert (out / "grades.csv").read_text().startswith(header)
    [kept] = out.rglob("*.edited-*")
    assert "See me." in kept.read_text()
