"""The output folder over many runs: what it remembers, what it refuses, and what it never loses."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from classroom.small_class import WRONG, enter, set_up, snapshot, totals
from pcakit.classroom.staging import Staging
from pcakit.cli import main
from released import released_course, released_pcakit
from support import edit, pcakit, solution, write_class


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
    results = Path("out/results.json").read_text()
    shutil.rmtree("mail")
    assert "for bo, di" in rerun()
    assert Path("out/results.json").read_text() == results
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
