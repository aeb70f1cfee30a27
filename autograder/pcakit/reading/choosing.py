"""Chooses, by content, which of a student's files to grade."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

from pcakit.model.errors import Ungradable
from pcakit.model.settings import Config, Limits
from pcakit.reading.answers import Document
from pcakit.reading.cells import MAX_CANDIDATES, read_cells
from pcakit.reading.neighbours import handed_in_with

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
    return sorted(names, key=lambda name: (not _is_code(name), name.count("/"), name))


def read_document(name: str, data: bytes, exercises: Collection[str], limits: Limits) -> Document:
    return Document(name, read_cells(name, data, limits), exercises)


def progress(document: Document) -> int:
    return sum(map(document.attempted, document.exercises))


def choose(
    files: Mapping[str, bytes],
    config: Config,
    assignment: str,
    beside: Mapping[str, bytes] | None = None,
) -> tuple[Document, list[str]]:
    """The file with the most exercises attempted, and notes that report the choice.

    `beside` holds scripts from a learner's folder, which may be imported but never chosen.
    """
    exercises = config.assignments[assignment].exercises
    documents, problems = [], {}
    for name in by_promise(files)[:MAX_CANDIDATES]:
        try:
            document = read_document(name, files[name], exercises, config.limits)
            if not any(map(document.mentions, exercises)):
                raise Ungradable(f"it defines none of the exercises of {assignment}")
            documents.append(document)
        except Ungradable as problem:
            if _is_code(name) or len(files) == 1:
                problems[name] = f"{name}: {problem}"
    if not documents:
        raise Ungradable("; ".join([*problems.values()][:5]) or "there is no .py or .ipynb file")
    reach = {document: _reach(document, documents) for document in documents}
    best = max(documents, key=lambda d: (reach[d], progress(d), _stem(d) == assignment))
    damaged = [problem for problem in problems.values() if "defines none" not in problem]
    if damaged and not reach[best]:  # an untouched stub must not turn lost work into a zero
        raise Ungradable("; ".join(damaged[:5]))
    best.neighbours = handed_in_with(best.name, files, config.limits) | dict(beside or {})
    notes = []
    if best.neighbours and any(best.answer(name).modules for name in exercises):
        problems = {name: problem for name, problem in problems.items() if not name.endswith(".py")}
        if beside:
            notes.append(f"Hand in {', '.join(beside)} too, as {best.name} imports from there.")
    notes += [f"Passed over {problem}." for problem in [*problems.values()][:5]]
    others = [f"{d.name} ({reach[d]})" for d in documents if d is not best]
    if others and reach[best]:
        notes.append(
            f"Graded {best.name}, with {reach[best]} of {len(exercises)} exercises attempted, "
            f"and not {', '.join(others[:5])}."
        )
    if len(files) > MAX_CANDIDATES:
        notes.append(f"Only {MAX_CANDIDATES} of the {len(files)} files were opened.")
    return best, notes + best.notes


def likeliest_assignment(files: Mapping[str, bytes], config: Config) -> str | None:
    """The assignment whose exercises these files attempt most, or else mention most."""
    evidence = {}
    for assignment in config.assignments:
        try:
            document, _ = choose(files, config, assignment)
        except Ungradable:
            continue
        evidence[assignment] = progress(document), sum(map(document.mentions, document.exercises))
    return max(evidence, key=evidence.__getitem__, default=None)


def _reach(document: Document, documents: list[Document]) -> int:
    """Its progress, counting exercises that it imports from the student's other scripts."""
    scripts = {_stem(d): d for d in documents if d.name.endswith(".py")}
    homes = {n: scripts.get(document.imported_from(n) or "", document) for n in document.exercises}
    return sum(home.attempted(name) for name, home in homes.items())


def _stem(document: Document) -> str:
    return PurePosixPath(document.name).stem


def _is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))
