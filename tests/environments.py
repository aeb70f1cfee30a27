"""Virtual environments that start with what pip would otherwise spend long on installing."""

import os
import shutil
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement


def create_environment(folder, requirements):
    """Holds the packages that `requirements` need and that are installed here, and no others.

    The test must still run pip on it, which fetches any that are missing.
    """
    venv.create(folder, symlinks=True)
    ours = Path(sysconfig.get_path("data"))
    for package in _needed([Requirement(line) for line in ["pip", *requirements]]):
        for file in package.files or ():
            source = Path(os.path.normpath(package.locate_file(file)))
            if source.is_file() and source.is_relative_to(ours):
                _borrow(source, folder / source.relative_to(ours), folder / "bin/python")


def _needed(wanted):
    found, seen = {}, set()
    for requirement in wanted:  # which grows
        try:
            package = metadata.distribution(requirement.name)
        except metadata.PackageNotFoundError:
            continue
        found[package.name] = package
        for extra in {"", *requirement.extras}:
            if (package.name, extra) not in seen:
                seen.add((package.name, extra))
                needs = map(Requirement, package.requires or ())
                wanted += [r for r in needs if not r.marker or r.marker.evaluate({"extra": extra})]
    return found.values()


def _borrow(source, target, python):
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.parent == python.parent and source.read_bytes().startswith(b"#!"):
        target.write_bytes(b"#!%s\n" % bytes(python) + source.read_bytes().partition(b"\n")[2])
        target.chmod(0o755)
    elif not target.exists():
        try:
            os.link(source, target)
        except OSError:  # another disk
            shutil.copy2(source, target)
