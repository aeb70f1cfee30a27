"""However a class is wrapped or sorted, each student is found, or the run says which flag to pass."""

import io
import re
import tarfile

import pytest

from classroom.downloads import PEOPLE, config, files_of, intake_of, members_of
from pcakit.classroom.entries import open_entries
from pcakit.classroom.intake import take_in
from pcakit.model.errors import UsageError
from support import solution, write_class, write_zip

WORK = "def standardize(X):\n    return X\n"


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


@pytest.mark.parametrize(
    "copy",
    [
        "ada (1)",
        "ada(2)",
        "ada (1) (1)",
        "ada - Copy",
        "ada - Copy (2)",
        "ada copy 2",
        "ada-Copy1",
        "Copy of ada",
        "ada-1",
        "ada 2",
    ],
)
@pytest.mark.parametrize(("above", "below"), [("", ".py"), ("", "/hw.py"), ("class/", ".ipynb")])
def test_a_copy_is_no_student_until_the_instructor_says_whose_it_is(gradebook, copy, above, below):
    names = [f"{above}{student}{below}" for student in ("ada", copy, "bo")]
    for options in ({}, {"roster": gradebook()}, {"layout": "folder/" * bool(above) + "student"}):
        with pytest.raises(UsageError, match="more of ada's work") as question:
            intake_of(names, **options)
    [owner] = re.findall(r'--owner "(.*?)"', str(question.value))
    counts = {s: len(files) for s, files in files_of(intake_of(names, owners=[owner])).items()}
    assert counts == {"ada": 2, "bo": 1}
    assert list(files_of(intake_of(names, owners=[owner + "2"]))) == ["ada", "ada2", "bo"]


def test_two_copies_with_no_original_are_asked_about():
    with pytest.raises(UsageError, match="--owner"):
        intake_of(["ada (1).py", "ada (2).py", "bo.py"])


def test_names_that_only_look_like_copies(roster_of):
    assert len(intake_of(["team 1.py", "team 2.py", "s-1.py", "s-2.py", "bo (1).py"]).handins) == 5
    assert len(intake_of(["hw.py", "hw (1).py"], layout="student").handins) == 2
    roster = roster_of([["Student", "ID", "SIS Login ID"], ["A", 1, "li"], ["B", 2, "li-2"]])
    assert members_of(intake_of(["li.py", "li-2.py"], roster=roster)) == {
        "li": ["1"],
        "li-2": ["2"],
    }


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
