"""Measures the course's web site in headless Chromium.

python benchmarks/site.py size                     what a first visit downloads
python benchmarks/site.py speed                    from cold to a verdict, against bare Pyodide
python benchmarks/site.py agreement answers.toml   the browser's verdicts against `pcakit check`'s

Each builds the site first, unless --site names one. In answers.toml, `base.ASSIGNMENT` has a right
answer to each exercise, and each `[[answer]]` has an `id`, `assignment`, `exercise` and `source`.
"""

import argparse
import gzip
import json
import shutil
import statistics
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from pcakit.adapters.site.building import write_site  # noqa: E402
from pcakit.adapters.site.toolchain import fetch_toolchain  # noqa: E402
from pcakit.learner.checking import open_checker  # noqa: E402
from pcakit.model.course import load_course  # noqa: E402
from site_support import LessonPage, serve  # noqa: E402
from support import definitions, notebook, open_browser, solution  # noqa: E402

COURSE = load_course(ROOT)
FIRST_ANSWERS = {
    "wrong": "def standardize(X):\n    return (X - X.mean()) / X.std(axis=0)",
    "right": definitions(solution())["standardize"],
}
BARE_PAGE = """<script type="module">
import {{ loadPyodide }} from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage(new URL("{wheel}", location.href).href);
pyodide.runPython("import numpy");
window.finished = performance.now();
</script>"""
WATCH_FOR_VERDICT = """
new MutationObserver(() => window.finished ??= performance.now())
    .observe(document, { subtree: true, attributeFilter: ["data-status"] });
"""


def size(browser, site, args):
    for assignment in COURSE.config.assignments:
        with serve(site) as host, browser.new_context() as visitor:
            visitor.new_page().goto(host.address)
            lesson = LessonPage(visitor, f"{host.address}{assignment}.html")
            lesson.check(next(iter(COURSE.assignment(assignment).exercises)))
            lesson.load_every_picture()
            sizes = [len(gzip.compress(path.read_bytes(), 6)) for path in set(host.served)]
        print(f"{assignment}: {sum(sizes) / 1e6:.2f} MB with gzip, in {len(sizes)} files")


def speed(browser, site, args):
    """Each run has a new browser profile, so nothing is cached. The page keeps the time."""
    tools, bare = fetch_toolchain(), site / "bare"
    shutil.copytree(tools.pyodide, bare)
    wheel = next(wheel for wheel in tools.wheels if wheel.name.startswith("numpy-"))
    shutil.copy(wheel, bare)
    (bare / "index.html").write_text(BARE_PAGE.format(wheel=wheel.name))
    seconds = {"bare": []} | {kind: [] for kind in FIRST_ANSWERS}
    with serve(site, unknown=()) as host:
        for _ in range(args.runs):
            for kind, times in seconds.items():
                with browser.new_context() as visitor:
                    if kind == "bare":
                        page = visitor.new_page()
                        page.goto(f"{host.address}bare/", timeout=0)
                        page.wait_for_function("() => window.finished", timeout=120_000)
                    else:
                        visitor.add_init_script(WATCH_FOR_VERDICT)
                        lesson = LessonPage(visitor, f"{host.address}from_scratch.html")
                        status = lesson.check("standardize", FIRST_ANSWERS[kind])
                        assert status == ("passed" if kind == "right" else "failed")
                        page = lesson.page
                    times.append(page.evaluate("window.finished") / 1000)
    baseline = statistics.median(seconds.pop("bare"))
    print(f"bare Pyodide, to import NumPy: {baseline:.2f} s (median of {args.runs})")
    for kind, times in seconds.items():
        median = statistics.median(times)
        print(f"to the verdict on a {kind} answer: {median:.2f} s, {median / baseline:.2f} times")


def agreement(browser, site, args):
    """Equal means the same status, mistakes, messages and faulty lines."""
    cases = tomllib.loads(args.answers.read_text(encoding="utf-8"))
    equal, different, elsewhere, lessons = [], [], [], {}
    file = site / "answers.ipynb"
    with serve(site) as host, open_checker(COURSE, hidden=False) as checker:
        for case in cases["answer"]:
            assignment, exercise = case["assignment"], case["exercise"]
            if assignment not in lessons:
                address = f"{host.address}{assignment}.html"
                lessons[assignment] = LessonPage(browser.new_context(), address)
            lesson = lessons[assignment]
            sources = cases["base"][assignment] | {exercise: case["source"]}
            cells = [
                {"cell_type": "code", "id": f"answer-{name}", "source": source}
                for name, source in sources.items()
            ]
            setup = json.loads(COURSE.stubs(assignment)[1].read_bytes())["cells"]
            file.write_text(notebook(*(c for c in setup if c["id"].startswith("setup")), *cells))
            if not lesson.button(exercise, "check").count():
                elsewhere.append(case["id"])
                continue
            lesson.load(file)
            lesson.check(exercise)
            if lesson.part(exercise, ".handover").is_visible():
                elsewhere.append(case["id"])
                continue
            expected = checker.check(assignment, [file]).exercises[exercise]
            problems = differences(lesson, exercise, expected)
            (different if problems else equal).append(case["id"])
            for problem in problems:
                print(f"{case['id']} {exercise}: {problem}", flush=True)
    print(f"{len(equal)} equal, {len(different)} different, {len(elsewhere)} need another library")
    return 1 if different else 0


def differences(lesson, exercise, expected):
    verdict = lesson.part(exercise, ".verdict")
    shown = "".join(verdict.text_content().replace("`", "").split())
    mistakes = " ".join(filter(None, (finding.mistake for finding in expected.findings)))
    problems = [
        f"{name} is {verdict.get_attribute(f'data-{name}')!r}, not {due!r}"
        for name, due in {"status": expected.status, "mistakes": mistakes}.items()
        if verdict.get_attribute(f"data-{name}") != due
    ]
    return problems + [
        f"does not say {text!r}"
        for finding in expected.findings
        for text in (finding.message, finding.source_line)
        if "".join(text.replace("`", "").split()) not in shown
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--site", type=Path, help="a site that `pcakit site` has written")
    measures = parser.add_subparsers(required=True)
    commands = {each: measures.add_parser(each.__name__) for each in (size, speed, agreement)}
    for measure, command in commands.items():
        command.set_defaults(measure=measure)
    commands[speed].add_argument("--runs", type=int, default=5)
    commands[agreement].add_argument("answers", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, open_browser() as browser:
        site = Path(scratch, "site")
        if args.site:
            shutil.copytree(args.site, site)
        else:
            write_site(COURSE, site)
        return args.measure(browser, site, args)


if __name__ == "__main__":
    sys.exit(main())
