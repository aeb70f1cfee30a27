"""Which of a student's files are read. Work that could not be read is never a zero."""

import io
import tarfile
import zipfile
from dataclasses import replace

import pytest

from classroom.downloads import config, entries_of
from pcakit.authoring.releasing import Release
from pcakit.classroom.handin import Handin
from pcakit.model.results import ExerciseResult, SubmissionResult


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(name, content):
    data, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size = len(content)
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def handin_of(files):
    return Handin("ada", entries={entry.name: entry for entry in entries_of(files)})


def outcome(files, status="not_attempted"):
    handin = handin_of({"from_scratch.py": "stub"} | files)
    handin.read(config().limits)
    exercises = {"pca": ExerciseResult(status)}
    return handin.with_refusals(
        SubmissionResult("ada", "graded", 0, 100, exercises, file="from_scratch.py")
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("work.pdf", "%PDF"),
        ("work.pdf", ""),
        ("work.html", "<html>"),
        ("work.docx", "PK"),
        ("work.rar", "Rar!"),
        ("work.py.bak", "def pca(): ..."),
        ("link.txt", "It is in my Colab"),
        ("photos/1.jpg", "JFIF"),
        ("work.zip", "cut short"),
        ("work.tar.gz", "cut short"),
        ("work.zip", zipped({"work.pdf": "%PDF"})),
        ("work.zip", zipped({"inner.zip": zipped({"a.py": "def pca(): ..."})})),
    ],
    ids=lambda value: value if isinstance(value, str) else "zip",
)
def test_the_stub_beside_something_unread_has_no_score(name, content):
    result = outcome({name: content})
    assert (result.status, result.score) == ("ungradable", None)
    assert name in result.reason


def test_the_stub_alone_is_a_zero():
    result = outcome({"iris.csv": "1,2", ".DS_Store": "x", "timestamp.txt": "now"})
    assert (result.status, result.score) == ("graded", 0)


def test_attempted_work_keeps_its_score():
    assert outcome({"essay.pdf": "%PDF"}, "failed").doubts == []
    result = outcome({"more.zip": "cut short"}, "failed")
    assert result.score == 0 and "more.zip" in result.doubts[0]


@pytest.mark.parametrize("name", ["work.tar.gz", "work.tar-1.gz", "work.TGZ"])
def test_a_students_tar_is_opened(name):
    files = handin_of({name: tarred("hw/a.py", b"x = 1")}).read(config().limits)
    assert files == {f"{name}/hw/a.py": b"x = 1"}


def test_a_tar_that_unpacks_to_too_much_is_refused():
    handin = handin_of({"work.tgz": tarred("a.py", b"#" * 2**20)})
    assert handin.read(replace(config().limits, submission_mb=0.01)) == {}
    assert "limit" in handin.refused["work.tgz"]


@pytest.fixture(scope="module")
def release(course):
    return Release(course, ["from_scratch"])


@pytest.fixture(scope="module")
def released(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    release.write(folder)
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize("in_zip", [False, True])
def test_the_whole_released_folder_counts_only_its_assignments(released, in_zip):
    extras = ["venv/pyvenv.cfg", "pcakit.egg-info/SOURCES.txt", "README-1.md", "uv.lock"]
    for n in range(60):
        extras += [f".venv/bin/tool{n}.py", f"venv/bin/tool{n}.py", f"data/{n}.json"]
    files = {f"pca/{name}": data for name, data in (released | dict.fromkeys(extras, "x")).items()}
    handin = handin_of({"pca.zip": zipped(files)} if in_zip else files)
    read = {name.partition("pca/")[2] for name in handin.read(config().limits)}
    assert read == {
        n for n in released if n.startswith("assignments/") and n.endswith(("py", "ipynb"))
    }
    assert (handin.refused, handin.other_files) == ({}, [])


def test_what_nbgrader_hands_out_is_not_read(release):
    given = {p.as_posix(): d for p, d in release.beside_notebook("from_scratch").items()}
    handin = handin_of(given | {"from_scratch.ipynb": "{}"})
    assert list(handin.read(config().limits)) == ["from_scratch.ipynb"]
    assert handin.other_files == []
