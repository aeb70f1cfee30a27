"""Runs the one-file checker in a terminal: `python pcakit.pyz check`."""

import sys
from pathlib import Path

import pcakit
from pcakit.cli import run
from pcakit.model.layout import CONFIG_FILE, ENGINE_FOLDER

if __name__ == "__main__":
    beside = Path(__file__).absolute().parent.parent
    in_a_release = (beside / CONFIG_FILE).is_file() and (beside / ENGINE_FOLDER).is_dir()
    sys.argv[1:1] = ["--course", str(beside if in_a_release else vars(pcakit)["bundled_course"])]
    run()
