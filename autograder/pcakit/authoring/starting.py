"""Adds a small working assignment to a course."""

import ast
import keyword
import re
from collections.abc import Collection
from pathlib import Path
from string import Template

from pcakit.authoring.building import build
from pcakit.authoring.copying import write_new
from pcakit.model.course import Course, load_course
from pcakit.model.errors import UsageError
from pcakit.model.files import remove, write_whole
from pcakit.model.layout import CONFIG_FILE

_STARTER = Path(__file__).parent / "starter"
_FILES = {
    "solution.txt": "solutions/{}.py",
    "lesson.txt": "solutions/{}.md",
    "public.txt": "autograder/public/{0}/test_{0}.py",
    "hints.txt": "autograder/public/{}/hints.toml",
    "hidden.txt": "autograder/hidden/{0}/test_hidden_{0}.py",
    "examples.txt": "autograder/hidden/{}/examples.py",
}
_EXERCISES = ("count_words", "most_common")
_ENTRY = """\
"$name": Assignment(
    exercises={
        "$count_words": Exercise(points=5),
        "$most_common": Exercise(points=5),
    },
),
"""


def add_assignment(course: Course, name: str) -> list[Path]:
    """Returns the new files. If anything fails, the course is left as it was."""
    taken = {e for each in course.config.assignments.values() for e in each.exercises}
    _require_free(course, name, taken)
    # `hint` and `check` find an exercise by its name alone, so no two should share one.
    words = {e: f"{e}_{name}" if e in {*taken, name} else e for e in _EXERCISES} | {"name": name}
    files = {
        Path(place.format(name)): Template((_STARTER / file).read_text("utf-8"))
        .substitute(words)
        .encode()
        for file, place in _FILES.items()
    }
    config = course.root / CONFIG_FILE
    before = config.read_bytes()
    after = _with_entry(before, Template(_ENTRY).substitute(words))
    write_new(course.root, files)
    try:
        write_whole(config, after)
        built = build(load_course(course.root), [name])
    except BaseException:
        write_whole(config, before)
        for path in files:
            remove(course.root / path)
        raise
    return [*files, *(path.relative_to(course.root) for path in built)]


def _require_free(course: Course, name: str, exercises: Collection[str]) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UsageError(
            f"{name!r} cannot name an assignment: use up to 40 letters, digits and underscores, "
            "starting with a letter, such as week_4"
        )
    if name in exercises:
        raise UsageError(f"{name} is the name of an exercise; choose another")
    # Some disks ignore letter case, and a folder would hide a helper module of its name.
    for folder in ("assignments", "solutions", "autograder/public", "autograder/hidden"):
        for path in (course.root / folder).glob("*"):
            if path.stem.lower() == name.lower() and (path.is_file() or any(path.glob("*.*"))):
                raise UsageError(
                    f"the course already has {folder}/{path.name}; choose another name"
                )


def _with_entry(config: bytes, entry: str) -> bytes:
    """Adds to the `assignments={...}` that is written there, and changes no other byte."""
    newline = b"\r\n" if b"\r\n" in config else b"\n"
    tree = ast.parse(config)
    imported = {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    tables = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.keyword) and node.arg == "assignments"
    ]
    lines = config.splitlines(keepends=True)
    match tables:
        case [ast.Dict(values=[*_, last], end_lineno=int(end))] if (
            {"Assignment", "Exercise"} <= imported
            and lines[end - 1].lstrip().startswith(b"}")
            and lines[(last.end_lineno or 0) - 1][last.end_col_offset :].startswith(b",")
        ):
            indent = lines[end - 1].partition(b"}")[0] + b"    "
            lines[end - 1 : end - 1] = [
                indent + line + newline for line in entry.encode().splitlines()
            ]
            return b"".join(lines)
    # The settings are laid out in some other way, so the assignment is added after them.
    added = "\n".join(f"        {line}" for line in entry.splitlines())
    ending = (
        "\n\nfrom pcakit import Assignment, Exercise\n\n"
        f"config.assignments.update(\n    {{\n{added}\n    }}\n)\n"
    )
    return config.rstrip() + ending.encode().replace(b"\n", newline)
