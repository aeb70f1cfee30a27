"""Puts the site together: its pages, its scripts, and the Python that they load."""

import hashlib
import json
import tempfile
from collections.abc import Collection
from pathlib import Path

from pcakit.adapters.site.lesson import SiteLesson, read_lesson
from pcakit.adapters.site.pages import SiteFiles, home_page, lesson_page
from pcakit.adapters.site.runtime import Runtime, prepare_runtime
from pcakit.adapters.site.solved_lesson import run_solved
from pcakit.adapters.site.toolchain import BROWSER, Toolchain, fetch_toolchain
from pcakit.authoring.copying import write_generated, write_new
from pcakit.authoring.releasing import Release, refuse_unsafe
from pcakit.learner.updating.bundle import Files, pack
from pcakit.model.course import Course
from pcakit.model.layout import files_under


def write_site(
    course: Course, folder: Path, assignments: Collection[str] = (), title: str = ""
) -> list[SiteLesson]:
    refuse_unsafe(course, folder)
    release = Release(course, assignments)
    tools = fetch_toolchain()
    lessons = [read_lesson(course, name) for name in release.assignments]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        entries = json.loads(tools.node(BROWSER / "bundle.cjs", scratch / "assets", scratch))
        files = {path: (scratch / path).read_bytes() for path in files_under(scratch, "assets")}
        runtime = _run_lessons(release, lessons, tools, scratch)

    addresses = {entry: f"assets/{name}" for entry, name in entries.items()}
    site = SiteFiles(title or lessons[0].title, lessons, files, addresses)
    for name, content in runtime.files.items():
        addresses[name] = site.add(name, content)
    wasm = (tools.pyodide / "pyodide.asm.wasm").read_bytes()
    addresses["pyodide"] = f"assets/pyodide-{hashlib.sha256(wasm).hexdigest()[:10]}/"
    files[Path(addresses["pyodide"], "pyodide.asm.wasm")] = wasm
    files[Path("licences.txt")] = tools.licences()
    files |= _figure_scripts(lessons[0].source.parent)
    for lesson in lessons:
        kit = site.add(f"{lesson.name}.zip", pack(release.beside_notebook(lesson.name)))
        files[Path(lesson.address)] = lesson_page(site, lesson, course.config.limits, kit)
    files[Path("index.html")] = home_page(site)
    write_generated(folder, files)
    return lessons


def _run_lessons(
    release: Release, lessons: list[SiteLesson], tools: Toolchain, scratch: Path
) -> Runtime:
    """Runs each solved lesson here, for its outputs, and in Pyodide, to see what works there."""
    desk = scratch / "desk"  # a student's folder, so that no lesson writes into the course
    checks = release.checks(release.assignments)
    write_new(desk, checks)
    for lesson in lessons:
        sources = {number: cell["source"] for number, cell in lesson.solved.items()}
        for number, run in run_solved(lesson.source, sources, desk).items():
            lesson.add_run(number, run)
    solved = {lesson.name: lesson.solved for lesson in lessons}
    runtime = prepare_runtime(tools, scratch, checks, solved)
    for lesson in lessons:
        found = runtime.findings[lesson.name]
        lesson.needs, lesson.working = found["needs"], found["working"]
    return runtime


def _figure_scripts(sources: Path) -> Files:
    """What interactive figures may load. No Python is published."""
    loaded = (p for p in files_under(sources, "figures") if p.suffix in (".js", ".json", ".css"))
    return {path: (sources / path).read_bytes() for path in loaded}
