"""Helpers that the tests share."""

import ast
import contextlib
import json
import shutil
import subprocess
import sys
import textwrap
import time
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def pcakit(*args, cwd, **options):
    """Runs the real program."""
    command = [sys.executable, "-P", "-m", "pcakit", *map(str, args)]
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300, **options)


def solution(assignment="from_scratch"):
    return (ROOT / "solutions" / f"{assignment}.py").read_text()


def definitions(source):
    nodes = ast.parse(source).body
    return {
        node.name: ast.get_source_segment(source, node) for node in nodes if hasattr(node, "name")
    }


def answers(assignment="from_scratch", **replacements):
    """The solution, with some definitions replaced by the given source."""
    source = solution(assignment)
    for name, replacement in replacements.items():
        source = source.replace(definitions(source)[name], textwrap.dedent(replacement).strip())
    return source


def answer_cells(**replacements):
    """from_scratch's solution as a list of cells, with some definitions replaced."""
    cells = definitions(solution()) | {
        n: textwrap.dedent(s).strip() for n, s in replacements.items()
    }
    return ["import numpy as np", *cells.values()]


def notebook(*cells):
    """A notebook with no metadata. A cell is its source, or a dict."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell if isinstance(cell, dict) else code | {"source": cell} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2})


def losses(result):
    """The exercises of a result record that did not get full marks."""
    assert result.status == "graded", result.reason
    return {name for name, e in result.exercises.items() if e.score != e.max_score}


@contextlib.contextmanager
def open_browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def write_class(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def read_results(out):
    """The submissions of a results.json, by student."""
    return {
        entry["student"]: entry
        for entry in json.loads((out / "results.json").read_text())["submissions"]
    }


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
