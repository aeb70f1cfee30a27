"""Makes plain `pytest` grade your answers."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE))  # the students' copy keeps the checker here, uninstalled

from pcakit.learner import plain_pytest  # noqa: E402


def pytest_addoption(parser):
    plain_pytest.add_options(parser)


def pytest_configure(config):
    plain_pytest.configure(config, HERE.parent)
