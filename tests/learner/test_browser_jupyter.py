"""JupyterLab and the formgrader, in headless Chromium.

Each test leaves screenshots in its temporary folder; those in docs/images come from there.
"""

import base64
import contextlib
import io
import json
import subprocess
import sys

import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect

from nbgrader_support import (
    SMALL_SOLUTION,
    Classroom,
    answered,
    cell,
    isolated,
    save,
    write_small_course,
)
from pcakit.cli import main
from support import ROOT, wait_for

PATIENCE = 45_000  # milliseconds
ATTACK = (
    "</pre></textarea><script>window.attacked = 1</script>\n\n"
    '<img src="x" onerror="window.attacked = 1"> [link](javascript:attacked=1) $\\href{x}{y}$'
)
expect.set_options(timeout=PATIENCE)


@contextlib.contextmanager
def jupyterlab(page, folder, env):
    """Serves `folder` on loopback, and yields a function that opens one of its pages."""
    runtime = folder.parent / "runtime"
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
    ]
    options += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    settings = f"{env['HOME']}/.jupyter/lab/user-settings/@jupyterlab/apputils-extension"
    save(folder / settings / "notification.jupyterlab-settings", {"fetchNews": "false"})
    stay_local(page)
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=folder,
        env=env | {"JUPYTER_RUNTIME_DIR": str(runtime)},
        stderr=subprocess.DEVNULL,
    ) as server:
        try:
            wait_for(lambda: any(runtime.glob("jpserver-*-open.html")))
            info = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
            page.goto(f"{info['url']}api?token={info['token']}")  # logs in, for the whole site
            yield lambda path: page.goto(info["url"] + path)
        finally:
            server.terminate()


def stay_local(page):
    page.set_default_timeout(PATIENCE)
    page.route(lambda url: not url.startswith(("http://127.0.0.1", "file:")), lambda r: r.abort())


def command(page, name, **args):
    page.evaluate("([name, args]) => { jupyterapp.commands.execute(name, args) }", [name, args])


def test_a_student_edits_a_stub_and_checks_it(page, tmp_path):
    release = ["release", str(tmp_path / "course"), "--assignment=from_scratch"]
    assert main([*release, f"--course={ROOT}"]) == 0
    path = tmp_path / "course/assignments/from_scratch.ipynb"
    lesson = json.loads(path.read_bytes())
    place = lesson["cells"].index(cell(lesson, "answer-standardize"))
    setup = lesson["cells"].index(cell(lesson, "setup"))
    page.set_viewport_size({"width": 1000, "height": 940})
    active = page.locator(".jp-Cell.jp-mod-active")
    verdict = page.locator(".pcakit-exercise")

    def go_to(index):
        page.evaluate(
            """async index => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, "start");
            }""",
            index,
        )

    def answer(line, replacing):
        go_to(place)
        active.locator(".cm-line", has_text=replacing).click()
        page.keyboard.press("End")
        page.keyboard.press("Shift+Home")
        page.keyboard.insert_text(line)
        page.keyboard.press("Shift+Enter")
        expect(active).to_contain_text('check("standardize")')
        page.keyboard.press("Control+Enter")

    with jupyterlab(page, tmp_path / "course", isolated(tmp_path / "home")) as visit:
        visit("lab/tree/assignments/from_scratch.ipynb")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
        command(page, "application:toggle-left-area")
        go_to(setup)
        command(page, "notebook:run-cell")

        answer("return (X - X.mean()) / X.std()", replacing="raise NotImplementedError")
        expect(verdict).to_contain_text("[global-statistics]")
        go_to(place)
        page.screenshot(path=tmp_path / "jupyterlab.png")

        running = tmp_path / "running"
        lingers = "[sum(range(10**7)) for _ in range(4)]"  # so that it seems endless by then
        answer(f"while True: {lingers}; open({str(running)!r}, 'w').close()", replacing="return (X")
        wait_for(running.exists)
        command(page, "notebook:interrupt-kernel")
        expect(verdict).to_contain_text("You interrupted it.")

        answer(
            "return (X - X.mean(0)) / np.where(np.ptp(X, 0), X.std(0), np.inf)",
            replacing="while True",
        )
        expect(verdict).to_contain_text("passed")
        answer("return X - X.mean(0)", replacing="return (X")
        expect(verdict).to_contain_text("[not-scaled]")
        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        expect(verdict).to_have_css("color", "rgb(255, 255, 255)")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        go_to(place)
        page.screenshot(path=tmp_path / "jupyterlab-dark.png")


def picture():
    figure, png = Figure(figsize=(3, 1.6)), io.BytesIO()
    figure.subplots().scatter([1, 2, 3], [2, 4, 6])
    figure.savefig(png, format="png")
    return base64.b64encode(png.getvalue()).decode()


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, write_small_course(tmp_path / "course"), "small").open()
    ada = answered(room.released, SMALL_SOLUTION, double="def double(x):\n    return x + 2")
    cell(ada, "written")["source"] = "Every point moves twice as far from the origin."
    room.hand_in("ada", ada)

    shouts = f"def double(x):\n    print({ATTACK!r})\n    raise ValueError({ATTACK!r})"
    eve = answered(room.released, SMALL_SOLUTION, double=shouts)
    cell(eve, "written")["source"] = ATTACK
    live = {"text/html": ATTACK, "application/javascript": "attacked = 1", "image/png": picture()}
    outputs = [{"output_type": "display_data", "metadata": {}, "data": live}]
    outputs.append(outputs[0] | {"data": {"image/png": '" onerror="window.attacked = 1'}})
    cell(eve, "check")["outputs"] = outputs
    eve["cells"][:0] = [
        {"cell_type": kind, "source": f"# {ATTACK}", "metadata": {}, "outputs": outputs}
        for kind in ("markdown", "raw", "code")
    ]
    save(room.hand_in("eve", eve) / "<img src=x onerror=attacked=1>.html", ATTACK)
    return room


def assert_inert(page):
    expect(page.locator(".nbgrader_cell pre", has_text="[link](javascript").last).to_be_visible()
    assert page.evaluate("window.attacked") is None
    assert page.locator("#notebook script, [onerror], a[href^=javascript]").count() == 0
    assert page.locator("#notebook img").evaluate_all("all => all.map(i => i.naturalWidth)") == [
        300
    ]


def test_an_instructor_marks_in_the_formgrader_where_students_text_is_inert(room, page, tmp_path):
    page.set_viewport_size({"width": 1100, "height": 1120})
    with jupyterlab(page, room.root, room.env) as visit:
        visit("formgrader/manage_submissions/small")
        for student in ("ada", "eve"):
            page.locator("tr", has_text=student).locator("td.autograde a").click()
            expect(page.locator("#success-modal")).to_contain_text(f"{student}: 0 of 10")
            page.reload()
        with room.gradebook() as book:
            ids = {n.student.id: n.id for n in book.notebook_submissions("small", "small")}

        visit(f"formgrader/submissions/{ids['ada']}/")
        expect(page.locator("#double")).to_have_attribute("placeholder", "0")
        expect(page.locator("body")).to_contain_text("twice as far from the origin")
        for field, value in {
            "double": "2",
            "written-1": "4.5",
            "written-1-comment": "Yes.",
        }.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(f"#{field}").fill(value)
                page.locator(f"#{field}").blur()
        page.screenshot(path=tmp_path / "formgrader.png")

        visit(f"formgrader/submissions/{ids['eve']}/")
        assert_inert(page)

    room.autograde("--force")
    assert room.scores() == {"ada": 6.5, "eve": 0}
    room.nbgrader("generate_feedback", "small")
    page.goto(room.path("feedback", "ada", ".html").as_uri())
    expect(page.locator("body")).to_contain_text("Comments: Yes.")
    page.goto(room.path("feedback", "eve", ".html").as_uri())
    assert_inert(page)
    page.screenshot(path=tmp_path / "feedback.png", full_page=True)
