"""Keeps each result as soon as it exists, so that a run resumes and a rerun skips what is done."""

import contextlib
import hashlib
import importlib.metadata
import json
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pcakit.model.course import ENGINE, Course
from pcakit.model.errors import UsageError
from pcakit.model.layout import files_for, files_under
from pcakit.model.results import SubmissionResult, from_json, to_json

STORE = ".pcakit/results.sqlite"  # within the output folder
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "pytest")
_MARKING_CODE = (
    "model",
    "reading",
    "execution",
    "sandboxes",
    "diagnosis",
    "grading",
    "authoring/mistakes.py",
    "compare.py",
    "wire.py",
)


def digest(*facts: object, files: Mapping[str, bytes] | None = None) -> str:
    files = files or {}
    names = sorted(files)
    total = hashlib.sha256(repr((facts, [(name, len(files[name])) for name in names])).encode())
    for name in names:
        total.update(files[name])
    return total.hexdigest()


def engine_digest() -> str:
    """Changes with anything installed that could change a result."""
    versions = [sys.version_info[:2], *map(importlib.metadata.version, _LIBRARIES)]
    return digest(versions, files=_read(ENGINE, files_under(ENGINE, *_MARKING_CODE)))


def pages_digest() -> str:
    """Changes with the code and the templates that make pages."""
    return digest(files=_read(ENGINE, files_under(ENGINE, "classroom", "model", "render")))


def graders_digest(course: Course, assignment: str, secret: str, *, confined: bool) -> str:
    """Changes with anything but a submission that could change a result. Points cannot."""
    config, settings = course.config, course.assignment(assignment)
    paths = files_under(course.root, f"solutions/{assignment}.py", "data")
    for folder in ("autograder/public", "autograder/hidden"):
        paths += files_for(course.root, folder, [assignment])
    # Every setting counts but those named here, so one that is added later is not forgotten.
    exercises = {name: replace(e, points=1) for name, e in settings.exercises.items()}
    settings = replace(settings, exercises=exercises, written_points=0, deadline=None)
    rules = replace(config, assignments={assignment: settings}, convention_share=1)
    return digest(engine_digest(), rules, secret, confined, files=_read(course.root, paths))


def _read(root: Path, paths: list[Path]) -> dict[str, bytes]:
    return {path.as_posix(): (root / path).read_bytes() for path in paths}


def _packed(value: object) -> bytes:
    content = json.dumps(value).encode()
    return b"%08x" % zlib.crc32(content) + content


def _unpacked(stored: bytes | None) -> Any:
    """None if there is nothing, or it is damaged."""
    is_whole = stored and stored[:8] == b"%08x" % zlib.crc32(stored[8:])
    return json.loads(stored[8:]) if stored and is_whole else None


class Found(NamedTuple):
    student: str  # whose result it is
    graders_read: dict[str, str]  # as in the result


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        # The lock also keeps a second run out of the same folder.
        database.executescript("""
            PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
            BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS results (student TEXT PRIMARY KEY, key TEXT, result TEXT);
            CREATE INDEX IF NOT EXISTS results_by_key ON results (key);
            CREATE TABLE IF NOT EXISTS written (digest TEXT PRIMARY KEY);
            CREATE TABLE IF NOT EXISTS cache (name TEXT PRIMARY KEY, key TEXT, value TEXT);
            COMMIT;
        """)

    def find(self, key: str, student: str) -> Found | None:
        """An undamaged result for this key: the student's own, or else a classmate's."""
        rows = "SELECT CAST(result AS BLOB) FROM results WHERE key = ?"
        found = self._value(f"{rows} AND student = ?", key, student)
        found = found or self._value(f"{rows} AND student != ?", key, student)
        return Found(found["student"], found.get("graders_read", {})) if found else None

    def put(self, key: str, result: SubmissionResult) -> None:
        # A fault of ours is kept for this run's report, under no key, so the next run tries again.
        row = (
            result.student,
            "" if result.status == "grader_error" else key,
            _packed(to_json(result)),
        )
        self.database.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", row)

    def copy(self, key: str, owner: str, student: str) -> None:
        """Gives `student` the result of `owner`, who handed in the same files."""
        self.put(key, replace(self.get(owner), student=student))

    def get(self, student: str) -> SubmissionResult:
        query = "SELECT CAST(result AS BLOB) FROM results WHERE student = ?"
        return from_json(self._value(query, student))

    def cached(self, name: str, key: str) -> Any:
        """What was kept under this name, or None if it was made from other inputs than `key`."""
        query = "SELECT CAST(value AS BLOB) FROM cache WHERE name = ? AND key = ?"
        return self._value(query, name, key)

    def cache(self, name: str, key: str, value: object) -> None:
        row = (name, key, _packed(value))
        self.database.execute("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", row)

    def _value(self, query: str, *parameters: str) -> Any:
        row = self.database.execute(f"{query} LIMIT 1", parameters).fetchone()
        return _unpacked(row[0]) if row else None

    def note_written(self, file_digests: Iterable[str]) -> None:
        with self.database:
            self.database.execute("BEGIN")
            self.database.executemany("INSERT OR IGNORE INTO written VALUES (?)", zip(file_digests))

    def wrote(self, file_digest: str) -> bool:
        """Whether a run of ours wrote a file with this digest, and so nobody has edited it."""
        query = "SELECT 1 FROM written WHERE digest = ?"
        return bool(self.database.execute(query, (file_digest,)).fetchone())


@contextlib.contextmanager
def open_store(out: Path) -> Iterator[Store]:
    path = out / STORE
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with contextlib.closing(
            sqlite3.connect(path, timeout=0.5, isolation_level=None)
        ) as database:
            yield Store(database)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise UsageError(f"another run is writing to {out}") from None
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise UsageError(
                f"{path} is damaged; delete it, and everyone is graded again"
            ) from None
        raise UsageError(
            f"cannot write to {out} ({error}): is it full or read-only? Earlier results are intact"
        ) from None
