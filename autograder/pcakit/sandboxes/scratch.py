"""The one folder that student code may write in. The course's data shows in it and beside it."""

import itertools
import os
import shutil
import tempfile
from pathlib import Path

from pcakit.model.settings import Limits


def make(data: Path, *, copy_data: bool = False) -> str:
    """`copy_data` is for a worker whose user may not enter the course's folder."""
    scratch = Path(tempfile.mkdtemp(prefix="pcakit-"), "work")
    scratch.mkdir(mode=0o700)
    if copy_data:
        scratch.parent.chmod(0o711)
    if data.is_dir():
        _show(data, scratch.with_name("data"), copy=copy_data)
    return str(scratch)


def link_data(scratch: str) -> None:
    """Both `data/x` and `../data/x` then work, wherever the student's notebook stood."""
    if (data := Path(scratch).with_name("data")).exists():
        _show(data, Path(scratch, "data"), copy=False)


def _show(data: Path, place: Path, *, copy: bool) -> None:
    if copy or os.name == "nt":  # where making a link takes a privilege
        shutil.copytree(data, place)
        for path in (place, *place.rglob("*")):
            path.chmod(0o755)
    else:
        place.symlink_to(data)


def remove(scratch: str) -> None:
    shutil.rmtree(Path(scratch).parent, ignore_errors=True)


def over_quota(scratch: str, limits: Limits) -> bool:
    files = size = 0
    pending = [scratch]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if os.name == "nt" and entry.name == "data":
                        continue
                    files += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
                    if files > limits.files or size > limits.files_mb * 2**20:
                        return True
        except FileNotFoundError:
            continue  # removed while we looked
        except OSError:
            return True  # a folder that we cannot measure could hold anything
    return False


def empty(scratch: str) -> None:
    """Unlike `shutil.rmtree`, copes with unreadable folders and with any depth of nesting."""
    root = Path(scratch)
    spare_names = (path for n in itertools.count() if not os.path.lexists(path := root / str(n)))
    while entries := list(root.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for child in entry.iterdir():
                if child.is_dir() and not child.is_symlink():
                    child.chmod(0o700)
                child.rename(next(spare_names))
            entry.rmdir()
