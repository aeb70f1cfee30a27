"""Decides, by content, what to grade among a student's files."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from pcakit.model.errors import Ungradable
from pcakit.model.settings import Config, Limits
from pcakit.reading.cells import MAX_CANDIDATES, read_cells
from pcakit.reading.document import Document
from pcakit.reading.work import SubmittedWork

MAX_RIVALS = 5
_SUFFIXES = {".py", ".ipynb", ".txt", ".json", ""}
_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}


def is_clutter(name: str) -> bool:
    """Whether a system or an editor made this file. Names are written with forward slashes."""
    return any(part in _CLUTTER or (part[:1] == "." and part != "..") for part in name.split("/"))


def may_hold_answers(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return not is_clutter(name) and (path.suffix in _SUFFIXES or ".ipynb" in path.name)


def by_promise(names: Iterable[str]) -> list[str]:
    """The order in which to open files, when there may be too many to open them all."""
    return sorted(names, key=lambda name: (not is_code(name), name.count("/"), name))


def read_document(name: str, data: bytes, exercises: Collection[str], limits: Limits) -> Document:
    return Document(name, read_cells(name, data, limits), exercises)


@dataclass
class Choice:
    rivals: list[SubmittedWork]  # equally complete, so each is graded and the best counts
    attempts: list[str]  # every file with an attempt in it
    doubts: list[str]  # what was not read, for a marker to look at


def choose(
    files: Mapping[str, bytes],
    config: Config,
    assignment: str,
    beside: Mapping[str, bytes] | None = None,
) -> Choice:
    """`beside` holds scripts from a learner's folder, which may be imported but never chosen."""
    exercises, given = config.assignments[assignment].exercises, {**(beside or {}), **files}
    documents, damaged = [], []
    for name in by_promise(given)[:MAX_CANDIDATES]:
        try:
            documents.append(read_document(name, given[name], exercises, config.limits))
        except Ungradable as problem:
            if len(files) == 1 or (is_code(name) and not name.endswith("__init__.py")):
                damaged += [f"{name}: {problem}"] if name in files else []
    progress = {document: sum(map(document.attempted, exercises)) for document in documents}
    documents.sort(key=lambda d: (-progress[d], PurePosixPath(d.name).stem != assignment))
    works = [
        SubmittedWork(main, [other for other in documents if other is not main])
        for main in documents
        if main.name in files
    ]
    # An untouched stub must not turn lost work into a zero.
    if not any(work.progress or (not damaged and work.mentions) for work in works):
        empty = [f"{d.name}: it defines none of the exercises of {assignment}" for d in documents]
        raise Ungradable("; ".join((damaged or empty)[:5]) or "there is no .py or .ipynb file")
    doubts = [f"Passed over {problem}." for problem in damaged[:5]]
    if len(files) > MAX_CANDIDATES:
        doubts.append(f"Only {MAX_CANDIDATES} of the {len(files)} files were opened.")
    return Choice(_rivals(works), [d.name for d in documents if progress[d]], doubts)


def _rivals(works: list[SubmittedWork]) -> list[SubmittedWork]:
    """The most complete pieces of work, less any that has just the answers of another."""
    if len(works) == 1:
        return works
    completeness = {work: (work.reach, work.mentions) for work in works}
    most = max(completeness.values())
    distinct: dict[object, SubmittedWork] = {}
    for work in sorted(works, key=lambda work: -len(work.imported)):
        if completeness[work] == most or work.reach == most[0] > 0:
            homes = tuple(home for name, home in work.homes.items() if home.attempted(name))
            distinct.setdefault(homes, work)
    return list(distinct.values())[:MAX_RIVALS]


def likeliest_assignment(files: Mapping[str, bytes], config: Config) -> str | None:
    """The assignment whose exercises these files attempt most, or else mention most."""
    evidence = {}
    for assignment in config.assignments:
        try:
            work = choose(files, config, assignment).rivals[0]
        except Ungradable:
            continue
        evidence[assignment] = work.progress, work.mentions
    return max(evidence, key=evidence.__getitem__, default=None)


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))
