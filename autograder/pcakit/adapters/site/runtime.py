"""Packs the Python that the browser downloads, and tries the course in it first.

Compiling is most of what an import costs in WebAssembly. So the trial, which runs Pyodide under
Node.js, also hands back the bytecode of each module that it needed, and we ship that.
"""

import fnmatch
import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pcakit.adapters.site.toolchain import Toolchain
from pcakit.model.course import ENGINE
from pcakit.model.layout import files_under

Members = dict[str, bytes]  # an archive's files, by name

_PACKAGES = "packages/"  # in the browser, both of these are at the top of the file system
_COURSE = "course/"
_NEVER_USED = (
    "*/tests/* *.pyi *.pxd *.a *.h *.c *-linux-gnu.so *_tests.cpython-* */RECORD "
    "numpy/f2py/* numpy/_pyinstaller/* numpy/random/_examples/*"
)
_ONLY_IF_IMPORTED = "packages/pygments/*/*.py"  # several hundred languages and styles


@dataclass(frozen=True)
class Runtime:
    files: Members  # "stdlib.zip", "packages.zip" and "course.zip"
    findings: dict[str, Any]  # by assignment: what `in_browser.trial` found out


def prepare_runtime(
    tools: Toolchain, scratch: Path, course_files: dict[Path, bytes], lessons: dict[str, Any]
) -> Runtime:
    """`scratch` holds the bundled trial. `lessons` are solved, and stay out of the result."""
    ours = files_under(ENGINE, "adapters/site/in_browser")
    course = {f"{_COURSE}{path.as_posix()}": content for path, content in course_files.items()}
    course |= {
        f"{_COURSE}autograder/pcakit/{path.as_posix()}": (ENGINE / path).read_bytes()
        for path in ours
    }
    packages = {
        _PACKAGES + name: content
        for wheel in tools.wheels
        for name, content in unzipped(wheel).items()
        if not any(fnmatch.fnmatch(name, pattern) for pattern in _NEVER_USED.split())
    }
    (scratch / "files.zip").write_bytes(zipped(packages | course, zipfile.ZIP_STORED))
    (scratch / "lessons.json").write_text(json.dumps(lessons))
    tools.node(scratch / "trial.mjs", tools.pyodide, scratch)
    bytecode = unzipped(scratch / "bytecode.zip")

    packages = _compiled(packages, bytecode)
    stdlib = _compiled(unzipped(tools.pyodide / "python_stdlib.zip"), bytecode)
    for name in fnmatch.filter(packages, _ONLY_IF_IMPORTED):
        del packages[name]
    # The engine and the graders keep their source, which they read, beside their bytecode.
    course |= {name: code for name, code in bytecode.items() if name.startswith(_COURSE)}
    archives = {"stdlib.zip": stdlib, "packages.zip": packages, "course.zip": course}
    return Runtime(
        {name: zipped(members) for name, members in archives.items()},
        json.loads((scratch / "findings.json").read_bytes()),
    )


def _compiled(sources: Members, bytecode: Members) -> Members:
    """With each x.py that has an x.pyc replaced by it."""
    return dict(
        (f"{name}c", bytecode[f"{name}c"]) if f"{name}c" in bytecode else (name, content)
        for name, content in sources.items()
    )


def unzipped(path: Path) -> Members:
    with zipfile.ZipFile(path) as archive:
        return {m.filename: archive.read(m) for m in archive.infolist() if not m.is_dir()}


def zipped(members: Members, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same members always give the same bytes, so a browser's cached copy stays good."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(members.items()):
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()
