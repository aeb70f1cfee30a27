"""Chooses what students receive of the engine, the public graders and the settings."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from pcakit.learner.updating.bundle import config_text
from pcakit.model.course import ENGINE, Course
from pcakit.model.layout import files_for, files_under
from pcakit.model.settings import Assignment, Config

# The layers above `notebook`. No lower layer imports them, so the rest works without them.
STAFF_LAYERS = ("authoring", "classroom", "adapters")
_PUBLIC = "autograder/public"


def learner_engine() -> list[Path]:
    """The lower layers, and the commands that use nothing else. Paths are relative to ENGINE."""

    def is_for_staff(path: Path) -> bool:
        if path.parts[0] != "commands":
            return path.parts[0] in (*STAFF_LAYERS, "packaged_course")
        used = imports_of(ENGINE / path, "pcakit.commands")
        return any(f"pcakit.{layer}." in f"{name}." for name in used for layer in STAFF_LAYERS)

    return [path for path in files_under(ENGINE, ".") if not is_for_staff(path)]


def public_graders(course: Course, assignments: Collection[str], recorded: str) -> list[Path]:
    """Those of these assignments, the shared files, and any module of another that they use.

    `recorded` is the text of their recorded examples, which name drivers and fingerprints.
    """
    files = files_for(course.root, _PUBLIC, assignments)

    def add(module: str) -> None:
        for end in range(2, len(names := module.split(".")) + 1):
            stem = Path("autograder", *names[:end])
            for path in (stem.with_suffix(".py"), stem / "__init__.py"):
                if names[0] == "public" and path not in files and (course.root / path).is_file():
                    files.append(path)

    for module in re.findall(r'"(public\.[\w.]+):', recorded):
        add(module)
    for path in files:  # which grows, as one helper may import another
        if path.suffix == ".py":
            for module in imports_of(course.root / path, ".".join(path.parts[1:-1])):
                add(module)
    return files


def public_config(course: Course, assignments: Collection[str]) -> bytes:
    """Written from the values: the instructor's own file may name students, or read other files."""
    settings = {name: _without_extensions(course.assignment(name)) for name in assignments}
    return config_text(replace(course.config, assignments=settings))


def _without_extensions(assignment: Assignment) -> Assignment:
    if not (deadline := assignment.deadline):
        return assignment
    return replace(assignment, deadline=replace(deadline, due=str(deadline.due), extensions={}))


def library_requirements(config: Config) -> list[str]:
    return [library.requirement or library.name for library in config.libraries]


def imports_of(path: Path, package: str) -> Iterator[str]:
    """The full name of everything that a file of `package` imports."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:  # `pcakit verify` reports it
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = [package.rsplit(".", node.level - 1)[0]] if node.level else []
            for alias in node.names:
                yield ".".join(filter(None, [*start, node.module, alias.name]))
