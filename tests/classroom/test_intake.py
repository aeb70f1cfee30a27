"""Downloads as course sites make them: one whole attempt each, and every entry accounted for."""

import io
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from pcakit.classroom.entries import Entry, open_entries
from pcakit.classroom.intake import take_in
from pcakit.classroom.outputs import page_names
from pcakit.model.errors import UsageError
from support import answers, pcakit, read_results, solution, write_class, write_zip


@pytest.fixture(params=["zip", "wrapped zip", "folder"])
def intake_of(request, course, tmp_path):
    def intake_of(files):
        if request.param == "folder":
            path = write_class(tmp_path / "class", files)
        else:
            wrapper = "download/" * (request.param == "wrapped zip")
            path = write_zip(
                tmp_path / "class.zip", {wrapper + name: text for name, text in files.items()}
            )
        with open_entries(path, course.config.limits) as entries:
            return take_in(entries, course.config, path, assignment="from_scratch")

    return intake_of


def people(intake):
    return {h.student: (h.name, sorted(h.entries)) for h in intake.handins}


def test_canvas(intake_of):
    names = [
        "núñezjosé_007_90001_from_scratch.ipynb",
        "núñezjosé_007_90009_from_scratch-1.ipynb",
        "team_2_1002_90002_a.py",
        "王伟_LATE_1003_90003_2027_01_final.py",
        "r2_d2_1004_90004_1_2_hw.py",
        "typed_1005_text.html",
        "__MACOSX/._x",
    ]
    intake = intake_of(dict.fromkeys(names, ""))
    assert people(intake) == {
        "007": ("núñezjosé", ["from_scratch-1.ipynb", "from_scratch.ipynb"]),
        "1002": ("team_2", ["a.py"]),
        "1003": ("王伟", ["2027_01_final.py"]),
        "1004": ("r2_d2", ["1_2_hw.py"]),
        "1005": ("typed", ["text.html"]),
    }
    assert [h.student for h in intake.handins if h.flagged_late] == ["1003"]
    assert sorted(account.status for account in intake.set_aside) == ["not_gradable"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(intake_of, joint):
    names = [
        f"O'Neil, Zoë_31_assignsubmission_file{joint}a_1_2_b.py",
        f"Ada_32_assignsubmission_file{joint}x.ipynb",
    ]
    assert people(intake_of(dict.fromkeys(names, ""))) == {
        "31": ("O'Neil, Zoë", ["a_1_2_b.py"]),
        "32": ("Ada", ["x.ipynb"]),
    }


def test_blackboard_takes_the_last_attempt_whole(intake_of):
    intake = intake_of(
        {
            "PCA_1_s_01_attempt_2027-03-01-10-00-00_a.py": "",
            "PCA_1_s_01_attempt_2027-03-02-09-00-00_b.py": "",
            "PCA_1_s_01_attempt_2027-03-02-09-00-00.txt": "Name: Ada King (s_01)\n",
            "PCA_1_bo_attempt_2027-03-01-11-00-00_a.py": "",
        }
    )
    assert people(intake) == {"s_01": ("Ada King", ["b.py"]), "bo": ("", ["a.py"])}
    assert intake.handins[1].submitted == datetime(2027, 3, 2, 9)


def test_nbgraders_folder(intake_of):
    intake = intake_of(
        {
            "007/from_scratch/a.ipynb": "",
            "007/from_scratch/timestamp.txt": "2027-03-01 17:00:01.500000 UTC",
            "007/other/a.ipynb": "",
            "bo/from_scratch/b.ipynb": "",
        }
    )
    assert people(intake) == {"007": ("", ["a.ipynb"]), "bo": ("", ["b.ipynb"])}
    assert intake.handins[0].submitted == datetime(2027, 3, 1, 17, 0, 1, 500000, UTC)


def test_a_plain_folder(intake_of):
    names = [
        "ada.py",
        "ada.ipynb",
        "j.r.smith.PY",
        "bo/deep/x.py",
        "bo/.ipynb_checkpoints/x.ipynb",
        "cy.pdf",
        "README.md",
        "hw_1_2_a.py",
        "hw_1_2_b.py",
    ]
    assert people(intake_of(dict.fromkeys(names, ""))) == {
        "ada": ("", ["ada.ipynb", "ada.py"]),
        "j.r.smith": ("", ["j.r.smith.PY"]),
        "bo": ("", ["deep/x.py"]),
        "cy": ("", ["cy.pdf"]),
        "hw_1_2_a": ("", ["hw_1_2_a.py"]),
        "hw_1_2_b": ("", ["hw_1_2_b.py"]),
    }


parts = st.sampled_from(
    [
        "a",
        "é",
        "_",
        "_1",
        "_22_333_",
        "_LATE",
        "/",
        "..",
        ".py",
        ".txt",
        "_assignsubmission_file",
        "_attempt_2027-01-01-00-00-00",
        "from_scratch",
    ]
)


@given(st.sets(st.lists(parts, min_size=1, max_size=7).map("".join), max_size=6))
def test_every_entry_is_taken_or_set_aside_once(course, names):
    entries = [Entry(name, 0, io.BytesIO) for name in sorted(names | {"x_1_2_y.py"})]
    try:
        intake = take_in(entries, course.config, Path("class.zip"), assignment="from_scratch")
    except UsageError:
        reject()
    taken = [entry.name for handin in intake.handins for entry in handin.entries.values()]
    assert sorted(taken + [account.entry for account in intake.set_aside]) == [
        e.name for e in entries
    ]


@given(st.sets(st.text(max_size=300) | st.sampled_from(["Ada", "ada", "..", "con"])))
def test_any_students_get_pages_of_their_own(students):
    pages = [f"feedback/{name}" for name in page_names(students).values()]
    assert len({page.casefold() for page in pages}) == len(students)
    assert all(
        page.count("/") == 1 and "\\" not in page and len(page.encode()) < 255 for page in pages
    )


def test_dangerous_entries_are_refused_one_by_one(own_course, tmp_path):
    own_zip = write_zip(
        tmp_path / "own.zip", {"hw/a.py": solution(), "../up.py": "x", "__MACOSX/a.py": ""}
    )
    path = write_zip(
        tmp_path / "class.zip",
        {
            "ada_1_11_a.py": solution(),
            "bo_2_12_work.zip": own_zip.read_bytes(),
            "cy_3_13_big.py": b"#" * 60 * 2**20,
            "di_4_14_broken.zip": b"not a zip",
            "ed_5_15_report.pdf": b"%PDF",
            "gil_7_17_a.py": answers(project="") + "# unique",
            "../escape_8_18_a.py": solution(),
            "/tmp/absolute_9_19_a.py": solution(),
        },
    )
    with zipfile.ZipFile(path, "a") as archive:
        link = zipfile.ZipInfo("fay_6_16_link.py")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(own_course / "solutions/from_scratch.py"))
        archive.writestr(zipfile.ZipInfo("hal_10_20_a.py"), "corrupt me")
    path.write_bytes(path.read_bytes().replace(b"corrupt me", b"corrupted!"))
    assert pcakit("grade", path, "--out", "out", cwd=own_course).returncode == 0
    results = read_results(own_course / "out")
    assert {s: r["score"] for s, r in results.items() if r["score"] is not None} == {
        "1": 100,
        "2": 100,
        "7": 90,
    }
    for student, word in [
        ("3", "limit"),
        ("4", "zip"),
        ("5", "no .py"),
        ("6", "link"),
        ("10", "cannot be read"),
    ]:
        assert word in results[student]["reason"]
    entries = json.loads((own_course / "out/results.json").read_text())["entries"]
    assert sorted(entry["entry"] for entry in entries) == sorted(zipfile.ZipFile(path).namelist())
    assert all(entry["reason"] for entry in entries if entry["status"] != "graded")


def test_a_link_in_a_folder_is_not_followed(own_course, tmp_path):
    folder = write_class(tmp_path / "class", {"ada.py": solution()})
    (folder / "bo.py").symlink_to(own_course / "solutions/from_scratch.py")
    (folder / "cy").symlink_to(own_course / "solutions")
    (folder / "di").mkdir()
    pcakit("grade", folder, "--out", "out", cwd=own_course)
    scores = {
        student: result["score"] for student, result in read_results(own_course / "out").items()
    }
    assert scores == {"ada": 100, "bo": None, "cy": None, "di": None}
