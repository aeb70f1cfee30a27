"""Finds a course folder, loads its settings and knows where its parts are."""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pcakit.model.errors import UsageError
from pcakit.model.layout import CONFIG_FILE
from pcakit.model.settings import Assignment, Config
from pcakit.model.versions import require_known_version

ENGINE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    def assignment(self, name: str) -> Assignment:
        if name not in self.config.assignments:
            known = ", ".join(self.config.assignments)
            raise UsageError(f"there is no assignment {name!r}; the course has {known}")
        return self.config.assignments[name]

    def public(self, assignment: str) -> Path:
        return self.root / "autograder" / "public" / assignment

    def hidden(self, assignment: str) -> Path:
        return self.root / "autograder" / "hidden" / assignment

    def solution(self, assignment: str) -> Path:
        return self.root / "solutions" / f"{assignment}.py"

    def lesson(self, assignment: str) -> Path:
        return self.root / "solutions" / f"{assignment}.md"

    @property
    def data(self) -> Path:
        """Files that lessons and answers may read. Students receive all of them."""
        return self.root / "data"

    def stubs(self, assignment: str) -> tuple[Path, Path]:
        """The script and the notebook that a student edits."""
        stem = self.root / "assignments" / assignment
        return stem.with_suffix(".py"), stem.with_suffix(".ipynb")

    def has_hidden(self, assignment: str) -> bool:
        return self.hidden(assignment).is_dir() and self.solution(assignment).is_file()

    def still_has(self, digests: Mapping[str, str]) -> bool:
        """Whether these files, by their paths from the root, are as `file_digest` found them."""
        return all(file_digest(self.root / path) == digest for path, digest in digests.items())

    @property
    def packaged(self) -> bool:
        """Whether this is the copy inside the installed package, which we never write to."""
        return self.root.is_relative_to(ENGINE)

    @property
    def state(self) -> Path:
        """Where the secret and a learner's progress are kept."""
        return (Path.home() if self.packaged else self.root) / ".pcakit"

    def make_state(self) -> Path:
        self.state.mkdir(mode=0o700, exist_ok=True)
        # The folder hides itself, so no repository that holds the course can commit it.
        (self.state / ".gitignore").write_text("*\n")
        return self.state


def file_digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        status = path.stat()
        return _digest(path, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
    except OSError:
        return ""


@functools.cache
def _digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def find_course(given: Path | None = None, *, never_in: Path | None = None) -> Course:
    """The course at `given`, or above the current folder, or else the one we came with.

    `never_in` is a folder of submissions: a config found inside it is a student's, not ours.
    """
    if given is not None:
        if not (given / CONFIG_FILE).is_file():
            raise UsageError(f"{given} is not a course: it has no {CONFIG_FILE}")
        return load_course(given)
    here = Path.cwd().resolve()
    nearby = [
        folder
        for folder in (here, *here.parents)
        if never_in is None or not folder.is_relative_to(never_in.resolve())
    ]
    for folder in (*nearby, ENGINE / "packaged_course", ENGINE.parent.parent):
        if (folder / CONFIG_FILE).is_file():
            return load_course(folder)
    raise UsageError(f"no {CONFIG_FILE} here or above; go to the course's folder, or pass --course")


def load_course(root: Path) -> Course:
    require_known_version(root)
    path = root.resolve() / CONFIG_FILE
    settings: dict[str, object] = {"__file__": str(path)}
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), settings)
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno or 1}: {error.msg}") from None
    except Exception as error:
        raise UsageError(f"{path}{_line_in(path, error)}: {error}") from None
    config = settings.get("config")
    if not isinstance(config, Config):
        raise UsageError(f"{path} must set config = Config(...)")
    return Course(path.parent, config)


def _line_in(path: Path, error: Exception) -> str:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    return next((f", line {f.lineno}" for f in reversed(frames) if f.filename == str(path)), "")
