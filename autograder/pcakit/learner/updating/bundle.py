"""The one-file checker: a zip that holds a whole release, so a student can update from it."""

import io
import textwrap
import zipfile
from dataclasses import MISSING, Field, fields, is_dataclass
from pathlib import Path
from typing import Any

from pcakit.model.layout import CHECKER, ENGINE_FOLDER
from pcakit.model.settings import Config

Files = dict[Path, bytes]

COURSE = Path("course")  # the engine, the settings, the public graders and the data
HANDOUTS = Path("handouts")  # the rest of a student's folder
EARLIER = Path("earlier.txt")  # fingerprints of the cells and docstrings of earlier releases


def pack(members: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in sorted(members.items()):
            # A bare ZipInfo has a fixed date, so the same course gives the same bytes.
            archive.writestr(zipfile.ZipInfo(path.as_posix()), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unpack(packed: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {Path(i.filename): archive.read(i) for i in archive.infolist() if not i.is_dir()}


def inside(folder: Path, files: Files) -> Files:
    return {
        path.relative_to(folder): data for path, data in files.items() if folder in path.parents
    }


def moved_to(folder: Path, files: Files) -> Files:
    return {folder / path: data for path, data in files.items()}


def student_folder(members: Files) -> Files:
    """The files of a release. Its engine stays inside the checker."""
    course = inside(COURSE, members)
    loose = {path: data for path, data in course.items() if not path.is_relative_to(ENGINE_FOLDER)}
    return loose | inside(HANDOUTS, members) | {Path(CHECKER): pack(members)}


def config_text(config: Config) -> bytes:
    return (
        '"""The course\'s settings. Grading uses your instructor\'s copy, not this one."""\n\n'
        f"from pcakit.config import *\n\nconfig = {_as_code(config)}\n"
    ).encode()


def _as_code(value: Any) -> str:
    """Like `repr`, with a line for each setting that differs from its default."""
    if isinstance(value, dict):
        opening, closing = "{", "}"
        parts = [f"{key!r}: {_as_code(item)}" for key, item in value.items()]
    elif isinstance(value, list) and any(map(is_dataclass, value)):
        opening, closing, parts = "[", "]", list(map(_as_code, value))
    elif is_dataclass(value):
        opening, closing = f"{type(value).__name__}(", ")"
        given = {f.name: v for f in fields(value) if (v := getattr(value, f.name)) != _default(f)}
        parts = [f"{name}={_as_code(item)}" for name, item in given.items()]
    else:
        return repr(value)
    if len(parts) < 2 and "\n" not in "".join(parts):
        return opening + "".join(parts) + closing
    body = textwrap.indent("".join(f"{part},\n" for part in parts), "    ")
    return f"{opening}\n{body}{closing}"


def _default(setting: Field[Any]) -> Any:
    return setting.default if setting.default_factory is MISSING else setting.default_factory()
