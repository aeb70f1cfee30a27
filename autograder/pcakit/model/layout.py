"""Which files make up a course. The wheel's build reads this, so it imports nothing of ours."""

from collections.abc import Collection
from pathlib import Path

CONFIG_FILE = "course_config.py"
CHECKER = "pcakit.pyz"  # all that a student's checks need, in one file
ENGINE_FOLDER = "autograder/pcakit"
VERSION_FILE = "autograder/version.txt"  # the version of pcakit that the course's files are from
# What `pcakit upgrade` compares with. These hold solutions, so they lie among the private files.
ORIGINALS = "autograder/hidden/.originals.tar.xz"  # a course's files as it first had them
FIRST_ORIGINALS = "autograder/hidden/.originals-0.1.0.tar.xz"  # that version kept no such record
DATA_COPY = "assignments/data"  # a notebook's first cell copies data/ here
COURSE_PARTS = (
    CONFIG_FILE,
    "assignments",
    "solutions",
    "data",
    VERSION_FILE,
    "autograder/conftest.py",
    "autograder/public",
    "autograder/hidden",
)


def files_under(root: Path, *parts: str) -> list[Path]:
    """The files of `parts`, relative to `root`, without caches and dot files."""
    found = (path for part in parts for path in _walk(root / part, ()))
    files = (path.relative_to(root) for path in found)
    return [f for f in files if not any(map(_is_clutter, f.parts))]


def _walk(path: Path, above: tuple[Path, ...]) -> list[Path]:
    """Follows links to folders, as a large data set is often one."""
    if not path.is_dir():
        return [path] if path.is_file() else []
    if (real := path.resolve()) in above:
        return []
    children = (child for child in sorted(path.iterdir()) if not _is_clutter(child.name))
    return [file for child in children for file in _walk(child, (*above, real))]


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def course_files(root: Path) -> list[Path]:
    files = files_under(root, *COURSE_PARTS)
    if not (root / DATA_COPY / ".gitignore").exists():  # so the author made that folder
        return files
    return [path for path in files if not path.is_relative_to(DATA_COPY)]


def files_for(root: Path, folder: str, assignments: Collection[str]) -> list[Path]:
    """The files of `folder`, without the subfolders that are named after other assignments."""
    others = {path.stem for path in root.glob("solutions/*.md")} - set(assignments)
    return [f for f in files_under(root, folder) if f.relative_to(folder).parts[0] not in others]


def data_files(root: Path, assignments: Collection[str]) -> list[Path]:
    """`data/NAME/` goes out with the assignment NAME, and the rest of `data/` with every one."""
    return files_for(root, "data", assignments)
