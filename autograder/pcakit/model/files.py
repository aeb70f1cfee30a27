"""Changes files in ways that lose nothing."""

import hashlib
import shutil
from pathlib import Path


def keep_copy(path: Path, folder: Path) -> Path:
    content = path.read_bytes()
    copy = folder / f"{hashlib.sha256(content).hexdigest()[:8]}-{path.name}"
    write_whole(copy, content)
    return copy


def write_whole(path: Path, content: bytes) -> None:
    """A rename is all or nothing, so a full disk or Ctrl-C never leaves half a file."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def remove(path: Path) -> None:
    """Also removes each folder that is left with nothing but Python's cache."""
    path.unlink()
    for folder in path.parents:
        if any(child.name != "__pycache__" for child in folder.iterdir()):
            return
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        folder.rmdir()
