"""The one folder that student code may write in."""

import itertools
import os
from pathlib import Path

from pcakit.model.settings import Limits


def over_quota(scratch: str, limits: Limits) -> bool:
    files = size = 0
    pending = [scratch]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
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
