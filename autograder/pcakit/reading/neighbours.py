"""Finds the scripts in a learner's folder that their answers import."""

import itertools
import re
import sys
from pathlib import Path

from pcakit.model.settings import Limits
from pcakit.reading.cells import MAX_CANDIDATES

# Two patterns, as one that starts with a fixed word skips a notebook's images ten times faster.
_IMPORTS = [re.compile(rb"from +(\w+)"), re.compile(rb"import +([\w., ]+)")]


def on_disk(file: Path, source: bytes, limits: Limits) -> dict[str, bytes]:
    """A learner's folder may hold anything, so only what an import names is opened."""
    found: dict[str, bytes] = {}
    # Libraries and the course's own folders are no part of the learner's work.
    pending, asked = [source], {*sys.modules, "autograder", "solutions"}
    while pending:
        text = pending.pop()
        listed = b" ".join(names for form in _IMPORTS for names in form.findall(text)).decode()
        for name in sorted(set(re.findall(r"\w{1,100}", listed)) - asked):
            asked.add(name)
            paths = itertools.chain(
                [file.with_name(f"{name}.py")], file.with_name(name).rglob("*.py")
            )
            for path in itertools.islice(filter(Path.is_file, paths), MAX_CANDIDATES - len(found)):
                relative = path.relative_to(file.parent).as_posix()
                if path != file and _is_module(relative, path.stat().st_size, limits):
                    found[relative] = path.read_bytes()
                    pending.append(found[relative])
    return found


def _is_module(path: str, size: int, limits: Limits) -> bool:
    parts = path.removesuffix(".py").split("/")
    is_named = path.endswith(".py") and all(map(str.isidentifier, parts))
    return is_named and size <= limits.code_kb * 1000
