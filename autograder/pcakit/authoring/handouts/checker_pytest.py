"""Makes plain `pytest` run the graders that are inside the one-file checker."""

import os

import pytest

import pcakit
from pcakit.learner import plain_pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    plain_pytest.add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    course = vars(pcakit)["bundled_course"]
    plain_pytest.configure(config, course)
    # Each file is named, as pytest would not look for them under `__pycache__`.
    # The paths are relative, as pytest refuses a "[" in one, and a folder above may have that.
    config.args[:] = map(os.path.relpath, sorted(course.glob("autograder/public/**/test_*.py")))
