"""Which version of pcakit a course's files are from."""

import re
from pathlib import Path

from pcakit import __version__
from pcakit.model.errors import UsageError
from pcakit.model.layout import VERSION_FILE

FIRST_VERSION = "0.1.0"  # its courses do not record their version


def version_of(root: Path) -> str:
    path = root / VERSION_FILE
    if not path.is_file():
        return FIRST_VERSION
    version = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch(r"\d+(\.\d+)+\w*", version):
        raise UsageError(f"{path} must hold only a version of pcakit, such as {__version__}")
    return version


def is_later(version: str, than: str = __version__) -> bool:
    first, second = (list(map(int, re.findall(r"\d+", text)[:3])) for text in (version, than))
    return first > second


def require_known_version(root: Path) -> None:
    if is_later(version := version_of(root)):
        raise UsageError(
            f"{root} is from pcakit {version}, which is newer than this one ({__version__}); "
            f"install pcakit {version} or later"
        )
