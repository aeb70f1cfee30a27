"""The files that a run leaves. They replace the earlier ones together, or not at all."""

import contextlib
import csv
import hashlib
import io
import json
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pcakit.classroom.handin import Account
from pcakit.classroom.marks import Mark
from pcakit.classroom.store import Store
from pcakit.model.errors import UsageError
from pcakit.model.results import FORMAT
from pcakit.model.text import one_line

RESULTS = "results.json"
_UNSAFE_IN_NAMES = re.compile(r"[^\w @+,.'()-]|^[ .-]|[ .]$")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def page_names(students: Iterable[str]) -> dict[str, str]:
    """A student's own id where every file system allows it, and else something like it."""
    names, taken = {}, set()
    for student in students:
        name = _UNSAFE_IN_NAMES.sub("_", student)[:60]
        if name != student or not name or name.casefold() in taken or _WINDOWS_DEVICE.match(name):
            name = (
                f"{name.replace('.', '_')[:50]}-{hashlib.sha256(student.encode()).hexdigest()[:10]}"
            )
        taken.add(name.casefold())
        names[student] = f"feedback/{name}.html"
    return names


class Staging:
    def __init__(self, out: Path, store: Store) -> None:
        self.out, self.store = out, store
        self.folder = out / ".pcakit" / "staging"
        self.moves: list[tuple[Path, Path]] = []
        self.kept: list[Path] = []  # files that someone had edited

    def add(self, name: str, content: bytes) -> None:
        target = self.out / name
        old = target.read_bytes() if target.exists() else None
        if old == content:
            return
        if old is not None and not self.store.wrote(old):
            aside = target.with_stem(f"{target.stem}.edited-{hashlib.sha256(old).hexdigest()[:8]}")
            self.moves.append((target, aside))
            self.kept.append(aside)
        draft = self.folder / str(len(self.moves))
        draft.write_bytes(content)
        self.store.note_written(content)
        self.moves.append((draft, target))


@contextlib.contextmanager
def staged(out: Path, store: Store) -> Iterator[Staging]:
    staging = Staging(out, store)
    try:
        staging.folder.mkdir(exist_ok=True)
        (out / "feedback").mkdir(exist_ok=True)
        yield staging
        for source, target in staging.moves:
            source.replace(target)
    except OSError as error:
        raise UsageError(
            f"cannot write to {out} ({error.strerror}). Earlier results are intact"
        ) from None
    finally:
        shutil.rmtree(staging.folder, ignore_errors=True)


def earlier_scores(out: Path, assignment: str) -> dict[str, float | None]:
    try:
        earlier = json.loads((out / RESULTS).read_bytes())
        scores = {entry["student"]: entry["score"] for entry in earlier["submissions"]}
        version, graded = earlier["format"], earlier["assignment"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # if it is not ours, it is set aside and not replaced
    if version != FORMAT:
        raise UsageError(f"{out} was written by a later pcakit; upgrade, or choose another --out")
    if graded != assignment:
        raise UsageError(f"{out} holds the results of {graded}; choose another --out")
    return scores


def results_json(header: dict[str, Any], marks: list[Mark], accounts: list[Account]) -> bytes:
    """One line for each submission and each entry."""

    def listed(items: Iterable[Any]) -> str:
        return "[\n" + ",\n".join(map(json.dumps, items)) + "\n]"

    return (
        f"{json.dumps({'format': FORMAT} | header)[:-1]},\n"
        f'"submissions": {listed(mark.to_json() for mark in marks)},\n'
        f'"entries": {listed(account._asdict() for account in accounts)}}}\n'
    ).encode()


def grades_csv(marks: list[Mark], exercises: list[str]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["student", "name", "status", "score", "max_score", "late_penalty", *exercises, "note"]
    )
    for mark in marks:
        result = mark.result
        parts = [result.exercises[name].score if result.exercises else None for name in exercises]
        numbers = [mark.score, result.max_score, mark.late_penalty, *parts]
        writer.writerow(
            [
                *map(_as_text, (mark.student, mark.name, result.status)),
                *("" if number is None else f"{number:g}" for number in numbers),
                _as_text(result.reason),
            ]
        )
    return text.getvalue().encode()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts with one of these as a formula."""
    cell = one_line(cell)
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
