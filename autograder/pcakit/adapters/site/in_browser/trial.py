"""Tries the solved course in the browser's Python, while the site is being built."""

import importlib
import importlib.util
import json
import marshal
import pkgutil
import re
import sys
import zipfile
from typing import Any

import pcakit.diagnosis
from pcakit.adapters.site.in_browser import absent
from pcakit.adapters.site.in_browser.session import Cell, Session

_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # a .pyc's flags: never compare with the source


def try_course(lessons: str, archive: str) -> str:
    """Returns what works in each lesson, and writes the bytecode that it took to `archive`."""
    session = Session()
    findings = {name: _try_lesson(session, name, c) for name, c in json.loads(lessons).items()}
    for module in pkgutil.walk_packages(pcakit.diagnosis.__path__, "pcakit.diagnosis."):
        importlib.import_module(module.name)  # only wrong answers need some of them
    assignment, settings = next(iter(session.course.config.assignments.items()))
    exercise = next(iter(settings.exercises))
    for mistake in ("return 0", "return no_such_name"):  # loads what else a wrong answer needs
        answer = Cell(f"def {exercise}(*args):\n    {mistake}", exercise)
        session.check(assignment, [answer], exercise)
    _write_bytecode(archive)
    return json.dumps(findings)


def _try_lesson(session: Session, name: str, lesson: dict[str, dict[str, str]]) -> dict[str, Any]:
    """Which exercises cannot be checked, with the libraries that they lack; which cells run."""
    cells: list[Cell] = []
    working: dict[str, str | None] = {}
    needs: dict[str, list[str]] = {}
    for number, fields in lesson.items():
        cell, instead = Cell(fields["source"], fields["exercise"]), None
        absent.used.clear()
        if cell.exercise:
            verdict = session.check(name, [*cells, cell], cell.exercise)
            if verdict["status"] != "passed":
                needs[cell.exercise] = verdict["needs"]
                continue
        elif needs.keys() & set(re.findall(r"\w+", cell.source)):
            continue  # it would wait for ever for an exercise that is not checked here
        elif session.run(cells, cell.source, "", lambda text: None) or absent.used:
            if not (instead := fields.get("values")):
                continue
            cell = Cell(instead)
        cells.append(cell)
        working[number] = instead
    return {"needs": needs, "working": working}


def _write_bytecode(archive: str) -> None:
    """Each member is named as it will be in the site's archives."""
    with zipfile.ZipFile(archive, "w") as out:
        for module in {getattr(m, "__file__", None): m for m in [*sys.modules.values()]}.values():
            path, loader = getattr(module, "__file__", None), getattr(module, "__loader__", None)
            if not (path and path.endswith(".py") and loader and hasattr(loader, "get_data")):
                continue
            if path.startswith("/course/"):
                name = importlib.util.cache_from_source(path)
            else:
                name = path.rpartition(".zip/")[2] + "c"
            code = compile(loader.get_data(path), path, "exec", dont_inherit=True)
            content = importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
            out.writestr(name.lstrip("/"), content)
