"""Puts a run's files in place of the earlier ones: all of them, or none."""

import contextlib
import hashlib
import pickle
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from pcakit.classroom.store import Store
from pcakit.model.errors import UsageError

_PAGES = "pages"


def key_of(*values: object) -> str:
    """Differs whenever the values do. It is far quicker than `repr`, and is never unpickled."""
    return hashlib.sha256(pickle.dumps(values)).hexdigest()


def digest_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None


class Staging:
    def __init__(self, out: Path, store: Store) -> None:
        self.out, self.store = out, store
        self.folder = out / ".pcakit" / "staging"
        self.digests: dict[str, str] = {}  # of each file of this run, by its name within `out`
        self.kept: list[Path] = []  # files that someone had edited, under their new names
        self._drafts: dict[str, Path] = {}
        self._moves: list[tuple[Path, Path]] = []
        self._count = 0
        self._folders: set[Path] = set()  # known to exist
        # For each page, the key of what it was made from, and its digest.
        self._earlier_pages: dict[str, list[str]] = store.cached(_PAGES, "") or {}
        self._pages: dict[str, list[str]] = {}

    def new_draft(self) -> Path:
        self._count += 1
        return self.folder / str(self._count)

    def add(self, name: str, content: bytes) -> None:
        self.digests[name] = hashlib.sha256(content).hexdigest()
        if (old := digest_of(self.out / name)) != self.digests[name]:
            draft = self.new_draft()
            draft.write_bytes(content)
            self._put(name, draft, old)

    def add_page(self, name: str, key: str, render: Callable[[], str]) -> None:
        """Renders a page, unless the one in place was made from the same `key` and is unedited."""
        made_from, content = self._earlier_pages.get(name, ("", ""))
        if made_from == key and digest_of(self.out / name) == content:
            self.digests[name] = content
        else:
            self.add(name, render().encode())
        self._pages[name] = [key, self.digests[name]]

    def add_draft(self, name: str, draft: Path) -> None:
        """Adds a file too large to hold in memory, which has been written to a `new_draft`."""
        self.digests[name] = digest_of(draft) or ""
        if (old := digest_of(self.out / name)) != self.digests[name]:
            self._put(name, draft, old)

    def read(self, name: str) -> bytes:
        """A file that this run has added."""
        return self._drafts.get(name, self.out / name).read_bytes()

    def left_over(self, pattern: str) -> list[Path]:
        """Files that an earlier run wrote, that nobody has edited and that this run lacks."""
        return [
            path
            for path in self.out.glob(pattern)
            if path.relative_to(self.out).as_posix() not in self.digests
            and self.store.wrote(digest_of(path) or "")
        ]

    def move(self, path: Path, to: Path | None = None) -> None:
        """Renames a file along with the rest, or with no `to` removes it."""
        self._moves.append((path, to or self.new_draft()))

    def _put(self, name: str, draft: Path, old: str | None) -> None:
        """`old` is the digest of the file that it replaces."""
        target = self.out / name
        if old:
            if self.store.wrote(old) or name.startswith(".pcakit/"):
                self.move(target)
            else:
                self.kept.append(target.with_stem(f"{target.stem}.edited-{old[:8]}"))
                self.move(target, self.kept[-1])
        elif target.parent not in self._folders:
            target.parent.mkdir(parents=True, exist_ok=True)
            self._folders.add(target.parent)
        self._drafts[name] = draft
        self.move(draft, target)

    def publish(self) -> None:
        self.store.note_written(self.digests[name] for name in self._drafts)
        if self._pages != self._earlier_pages:
            self.store.cache(_PAGES, "", self._pages)
        done: list[tuple[Path, Path]] = []
        try:
            for source, target in self._moves:
                source.replace(target)
                done.append((source, target))
        except OSError as error:
            held = target if source.parent == self.folder else source
            raise UsageError(
                f"cannot replace {held} ({error.strerror}): if another program has it open, close "
                f"it and run again. {self._undo(done)}"
            ) from None
        except KeyboardInterrupt:
            self._undo(done)
            raise

    def _undo(self, done: list[tuple[Path, Path]]) -> str:
        """Takes back the moves, and says what state that leaves the folder in."""
        state = "Earlier results are intact"
        for source, target in reversed(done):
            try:
                target.replace(source)
            except OSError:
                state = f"Until then use nothing in {self.out}, as it is part old and part new"
        return state


@contextlib.contextmanager
def staged(out: Path, store: Store) -> Iterator[Staging]:
    staging = Staging(out, store)
    try:
        staging.folder.mkdir(exist_ok=True)
        yield staging
        staging.publish()
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        raise UsageError(f"cannot write to {out} ({cause}). Earlier results are intact") from None
    finally:
        shutil.rmtree(staging.folder, ignore_errors=True)
