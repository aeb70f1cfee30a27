"""Puts the site together: its pages, its scripts, and the Python that they load."""

import hashlib
import json
import tempfile
from pathlib import Path

from pcakit.adapters.site.lesson import Lesson, read_lesson
from pcakit.adapters.site.pages import SiteFiles, home_page, lesson_page
from pcakit.adapters.site.runtime import Runtime, prepare_runtime, zipped
from pcakit.adapters.site.solved_lesson import run_solved
from pcakit.adapters.site.toolchain import BROWSER, Toolchain, fetch_toolchain
from pcakit.authoring.copying import write_generated
from pcakit.authoring.releasing import Release, refuse_unsafe
from pcakit.learner.updating.bundle import Files
from pcakit.model.course import Course
from pcakit.model.layout import files_under


def write_site(
    course: Course, folder: Path, assignments: list[str] | None = None, title: str = ""
) -> list[Lesson]:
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
    files |= _figures(course, lessons)
    for lesson in lessons:
        beside = {p.as_posix(): data for p, data in release.beside_notebook(lesson.name).items()}
        kit = site.add(f"{lesson.name}.zip", zipped(beside))
        files[Path(lesson.address)] = lesson_page(site, lesson, course.config.limits, kit)
    files[Path("index.html")] = home_page(site)
    write_generated(folder, files, prune=True)
    return lessons


def _run_lessons(
    release: Release, lessons: list[Lesson], tools: Toolchain, scratch: Path
) -> Runtime:
    """Runs each solved lesson here, for its outputs, and in Pyodide, to see what works there."""
    desk = scratch / "desk"  # a student's folder, so that no lesson writes into the course
    write_generated(desk, release.checks, prune=False)
    for lesson in lessons:
        sources = {number: cell["source"] for number, cell in lesson.solved.items()}
        for number, run in run_solved(lesson.source, sources, desk).items():
            lesson.add_run(number, run)
    solved = {lesson.name: lesson.solved for lesson in lessons}
    runtime = prepare_runtime(tools, scratch, release.checks, solved)
    for lesson in lessons:
        found = runtime.findings[lesson.name]
        lesson.needs, lesson.working = found["needs"], found["working"]
    return runtime


def _figures(course: Course, lessons: list[Lesson]) -> Files:
    """The lessons' pictures, and what interactive figures may load. No Python is published."""
    sources = course.lesson(lessons[0].name).parent
    shown = {
        Path(address): path
        for lesson in lessons
        for cell in lesson.cells
        for address, path in cell.pictures.items()
    }
    loaded = (p for p in files_under(sources, "figures") if p.suffix in (".js", ".json", ".css"))
    wanted = shown | {path: sources / path for path in loaded}
    return {address: path.read_bytes() for address, path in wanted.items()}
