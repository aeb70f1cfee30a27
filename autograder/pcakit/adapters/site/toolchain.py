"""Fetches the site's pinned parts with npm and pip, once, and runs Node.js on them."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pcakit.model.errors import UsageError

BROWSER = Path(__file__).parent / "browser"
_PINS = ("package.json", "wheels.txt")
# MarkupSafe publishes no pure wheel, but works without the compiled part of any other.
_SPARE_PLATFORM = "manylinux_2_28_x86_64"


@dataclass(frozen=True)
class Toolchain:
    folder: Path

    @property
    def node_modules(self) -> Path:
        return self.folder / "node_modules"

    @property
    def pyodide(self) -> Path:
        return self.node_modules / "pyodide"

    @property
    def wheels(self) -> list[Path]:
        return sorted((self.folder / "wheels").glob("*.whl"))

    def licences(self) -> bytes:
        """Those of the npm packages. Each wheel's own travels inside it."""
        notices = []
        for name in json.loads((BROWSER / "package.json").read_bytes())["dependencies"]:
            package = self.node_modules / name
            about = json.loads((package / "package.json").read_bytes())
            heading = f"{name} {about['version']} ({about['license']}) {about.get('homepage', '')}"
            notices += [heading.encode(), *(path.read_bytes() for path in package.glob("LICEN*"))]
        return b"\n\n".join(notices)

    def node(self, script: Path, *arguments: Path) -> str:
        """Runs a script that may `require` the pinned packages, and returns what it printed."""
        command: list[str | Path] = [_program("node"), script, *arguments]
        return _run(f"run {script.name}", command, NODE_PATH=str(self.node_modules))


def fetch_toolchain() -> Toolchain:
    """From the user's cache, which is filled first if these pins are new to it."""
    _program("npm")
    pins = hashlib.sha256(b"".join((BROWSER / name).read_bytes() for name in _PINS))
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pcakit"
    folder = cache / f"site-{pins.hexdigest()[:12]}"
    if not folder.is_dir():
        print(f"Fetching Pyodide, NumPy and the editor into {folder}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        # It gets its name only when complete, so an interrupted download is never used.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            unfinished = Path(scratch) / "toolchain"
            _download(Toolchain(unfinished))
            if not folder.is_dir():  # another build may have been quicker
                unfinished.rename(folder)
    return Toolchain(folder)


def _download(tools: Toolchain) -> None:
    tools.folder.mkdir()
    shutil.copy(BROWSER / "package.json", tools.folder)
    npm = [_program("npm"), "install", "--prefix", str(tools.folder), "--loglevel=error"]
    _run("fetch packages with npm", [*npm, "--ignore-scripts", "--no-audit", "--no-fund"])
    built_for = json.loads((tools.pyodide / "pyodide-lock.json").read_bytes())["info"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-deps", "--only-binary=:all:", "--python-version", built_for["python"]]
    pip += ["--platform", f"pyemscripten_{built_for['abi_version']}_wasm32"]
    pip += ["--platform", _SPARE_PLATFORM, "--dest", str(tools.folder / "wheels")]
    _run("fetch packages with pip", [*pip, "--requirement", BROWSER / "wheels.txt"])


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise UsageError(f"building the site needs {name}: install Node.js 20 or later, with npm")


def _run(purpose: str, command: list[str | Path], **variables: str) -> str:
    done = subprocess.run(
        command,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise UsageError(f"could not {purpose}: {done.stderr.strip()[-600:]}")
    return done.stdout
