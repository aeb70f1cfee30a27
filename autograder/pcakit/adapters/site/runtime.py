"""Packs the Python that the browser downloads, and tries the course in it first.

Compiling is most of what an import costs in WebAssembly. So the trial, which runs Pyodide under
Node.js, also hands back the bytecode of each module that it needed, and we ship that.
"""

import json
import zipfile
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from pcakit.adapters.site.toolchain import Toolchain
from pcakit.learner.updating.bundle import Files, moved_to, pack, unpack
from pcakit.model.course import ENGINE
from pcakit.model.layout import ENGINE_FOLDER, files_under

_PACKAGES = Path("packages")  # in the browser, both of these are at the top of the file system
_COURSE = Path("course")
_NEVER_USED = (
    "*/tests/* *.pyi *.pxd *.a *.h *.c *-linux-gnu.so *_tests.cpython-* */RECORD "
    "numpy/f2py/* numpy/_pyinstaller/* numpy/random/_examples/*"
)
_ONLY_IF_IMPORTED = "packages/pygments/*/*.py"  # several hundred languages and styles


@dataclass(frozen=True)
class Runtime:
    files: dict[str, bytes]  # "stdlib.zip", "packages.zip" and "course.zip"
    findings: dict[str, Any]  # by assignment: what `in_browser.trial` found out


def prepare_runtime(
    tools: Toolchain, scratch: Path, checks: Files, lessons: dict[str, Any]
) -> Runtime:
    """`scratch` holds the bundled trial. `lessons` are solved, and stay out of the result."""
    ours = files_under(ENGINE, "adapters/site/in_browser")
    engine = {ENGINE_FOLDER / path: (ENGINE / path).read_bytes() for path in ours}
    course = moved_to(_COURSE, checks | engine)
    packages = {
        _PACKAGES / path: content
        for wheel in tools.wheels
        for path, content in unpack(wheel.read_bytes()).items()
        if not any(fnmatch(path.as_posix(), pattern) for pattern in _NEVER_USED.split())
    }
    with zipfile.ZipFile(scratch / "files.zip", "w") as archive:  # read once, so not compressed
        for path, content in (packages | course).items():
            archive.writestr(path.as_posix(), content)
    (scratch / "lessons.json").write_text(json.dumps(lessons))
    tools.node(scratch / "trial.mjs", tools.pyodide, scratch)
    bytecode = unpack((scratch / "bytecode.zip").read_bytes())

    packages = {
        path: content
        for path, content in _compiled(packages, bytecode).items()
        if not fnmatch(path.as_posix(), _ONLY_IF_IMPORTED)
    }
    stdlib = _compiled(unpack((tools.pyodide / "python_stdlib.zip").read_bytes()), bytecode)
    # The engine and the graders keep their source, which they read, beside their bytecode.
    course |= {path: code for path, code in bytecode.items() if path.is_relative_to(_COURSE)}
    archives = {"stdlib.zip": stdlib, "packages.zip": packages, "course.zip": course}
    return Runtime(
        {name: pack(files) for name, files in archives.items()},
        json.loads((scratch / "findings.json").read_bytes()),
    )


def _compiled(sources: Files, bytecode: Files) -> Files:
    """With each x.py that has an x.pyc replaced by it."""
    available = sources | bytecode
    chosen = (pyc if (pyc := Path(f"{path}c")) in bytecode else path for path in sources)
    return {path: available[path] for path in chosen}
