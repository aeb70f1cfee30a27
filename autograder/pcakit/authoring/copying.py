"""Writes a set of files into a folder, without overwriting anyone's work."""

from collections.abc import Mapping
from pathlib import Path

from pcakit.course import Course
from pcakit.errors import UsageError
from pcakit.layout import course_files

PYTEST_INI = b"""\
[pytest]
testpaths = autograder/public
addopts = --import-mode=importlib
"""


def write_new(folder: Path, files: Mapping[Path, bytes]) -> None:
    """Writes nothing at all if any of the files is already there with other content."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, not a folder")
    for path, content in files.items():
        if (folder / path).exists() and (folder / path).read_bytes() != content:
            raise UsageError(f"{folder / path} already exists and differs; choose a new folder")
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def copy_course(course: Course, folder: Path) -> None:
    files = {path: (course.root / path).read_bytes() for path in course_files(course.root)}
    write_new(folder, files | {Path("pytest.ini"): PYTEST_INI})
