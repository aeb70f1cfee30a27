"""Tells what a student made from what they were given, when they hand in the whole folder."""

import re
from collections.abc import Collection

from pcakit.classroom.entries import is_junk
from pcakit.model.layout import CHECKER, CONFIG_FILE

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # nbgrader writes these
_FILES = {CHECKER, CONFIG_FILE, "README.md", "pytest.ini", "requirements.txt", "pyproject.toml"}
_RENAMING = re.compile(r"(-\d+| ?\(\d+\))(?=\.\w+$)")  # by Canvas, or a browser
_ENGINE = re.compile(
    r"(^|/)(autograder/(pcakit/|public/|conftest\.py$|version\.txt$)|build/lib/pcakit/|[^/]*\.egg-info/)"
)
_DATA = re.compile(r"(^|/)data/.*\.(?!(py|ipynb|pdf|html?|zip)$)\w+$", re.IGNORECASE)
_ENVIRONMENT = re.compile(r"(.+/)(pyvenv\.cfg|conda-meta/history)")


def own_files(names: Collection[str]) -> list[str]:
    """Leaves out the course's files, installed libraries and what systems leave behind."""
    environments = {found[1] for name in names if (found := _ENVIRONMENT.fullmatch(name))}
    return [
        name
        for name in names
        if not (is_junk(name) or _is_given(name) or _is_installed(name, environments))
    ]


def _is_given(name: str) -> bool:
    file = _RENAMING.sub("", name.rpartition("/")[2])
    return file in _FILES or name in RECEIPTS or bool(_ENGINE.search(name) or _DATA.search(name))


def _is_installed(name: str, environments: set[str]) -> bool:
    """Work may sit at the top of an environment, after `python -m venv .`."""
    return bool(environments) and any(
        name[: part.start()] in environments
        for part in re.finditer(
            r"(?i)(?<=/)((bin|scripts|lib|lib64|include|share|etc|conda-meta)(/|$)|pyvenv\.cfg$)",
            name,
        )
    )
