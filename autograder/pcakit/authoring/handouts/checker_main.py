"""Runs the one-file checker in a terminal: `python pcakit.pyz check`."""

import sys

import pcakit
from pcakit.cli import run

if __name__ == "__main__":
    sys.argv[1:1] = ["--course", str(vars(pcakit)["bundled_course"])]
    run()
