"""Which files make up a course. The wheel's build reads this, so it imports nothing of ours."""

from pathlib import Path

CONFIG_FILE = "course_config.py"
CHECKER = "pcakit.pyz"  # all that a student's checks need, in one file
COURSE_PARTS = (
    CONFIG_FILE,
    "assignments",
    "solutions",
    "data",
    "autograder/conftest.py",
    "autograder/public",
    "autograder/hidden",
)


def files_under(root: Path, *parts: str) -> list[Path]:
    """The files of `parts`, relative to `root`, without caches and dot files."""
    found = (path for part in parts for path in [root / part, *sorted((root / part).rglob("*"))])
    files = (path.relative_to(root) for path in found if path.is_file())
    return [f for f in files if not any(p.startswith(".") or p == "__pycache__" for p in f.parts)]


def course_files(root: Path) -> list[Path]:
    return files_under(root, *COURSE_PARTS)
