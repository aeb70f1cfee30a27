"""Works the lessons' interactive figures in Chromium, and checks their numbers against NumPy."""

import functools
import json
import re
import runpy
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from support import ROOT, open_browser

FOLDER = ROOT / "solutions" / "figures"
FIGURES = sorted(path.stem for path in FOLDER.glob("*.png"))
PHONE = {"width": 390, "height": 844}
SHOW = """async (name) => {
    document.head.innerHTML = '<meta name="viewport" content="width=device-width">';
    document.body.innerHTML = '<main style="margin: 8px; font: 17px/1.5 sans-serif"></main>';
    (await import(`./${name}.js`)).default(document.querySelector("main"));
}"""


@pytest.fixture(scope="module")
def make():
    return runpy.run_path(str(FOLDER / "make.py"))


@pytest.fixture(scope="module")
def show():
    """Shows a figure alone, on a phone's touch screen."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=FOLDER)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, open_browser() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page, errors = browser.new_page(viewport=PHONE, has_touch=True), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"http://127.0.0.1:{server.server_port}/")

        def show(name):
            page.evaluate(SHOW, name)
            return page

        yield show
        server.shutdown()
    assert errors == []


def readout(page):
    return page.get_by_role("status").inner_text()


def place(page, degrees, share=0.8):
    """The pixel in this direction from the plane's centre, a share of the way to its edge."""
    box = page.get_by_role("img").first.bounding_box()
    half = box["width"] / 2
    across, up = (
        share * half * np.cos(np.radians(degrees)),
        share * half * np.sin(np.radians(degrees)),
    )
    return box["x"] + half + across, box["y"] + half - up


def drag_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()
    page.mouse.move(*start)  # with the button up, this must change nothing


def drag_finger(page, start, end):
    session = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(np.linspace(start, end, 5)):
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def exported(module):
    text = (FOLDER / f"{module}.js").read_text(encoding="utf-8")
    return {name: np.array(json.loads(v)) for name, v in re.findall(r"const (\w+) = (.*);", text)}


def test_the_data_modules_hold_what_their_script_makes(make):
    model, digits = make["make_digits"]()
    stored = exported("digits_data")
    assert np.allclose(exported("cloud_data")["CLOUD"], make["make_cloud"](), atol=1e-4)
    assert np.array_equal(stored["DIGITS"], digits)
    assert np.allclose(stored["MEAN"], model.mean_, atol=1e-4)
    # The last few have no variance, so any basis of their span is right.
    assert np.allclose(abs(stored["COMPONENTS"][:55]), abs(model.components_[:55]), atol=1e-4)


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_fits_a_phone_has_labels_and_answers_to_keys(show, name):
    page = show(name)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for role in ("img", "slider", "group"):
        named = page.get_by_role(role, name=re.compile(r"\w"))
        assert named.count() == page.get_by_role(role).count() > 0
    for slider in page.get_by_role("slider").all():
        before = readout(page)
        slider.press("Home")
        assert readout(page) != before
        assert "NaN" not in page.content()


@pytest.mark.parametrize("degrees", [0, 30, 60, 95, 120, 180])
def test_the_line_keeps_the_variance_of_its_scores(show, make, degrees):
    page = show("turn_the_line")
    page.get_by_role("slider").fill(str(degrees))
    kept = np.var(make["make_cloud"]() @ make["unit_vector"](degrees), ddof=1)
    assert f"Kept {kept:.2f} + lost {3.75 - kept:.2f} = 3.75" in readout(page)
    assert ("first component" in readout(page)) == (degrees == 30)
    assert ("second component" in readout(page)) == (degrees == 120)


def test_cv_lines_up_at_the_eigenvectors_and_nowhere_else(show):
    sweep = """(slider) => Array.from({ length: 360 }, (_, degrees) => {
        slider.value = degrees;
        slider.dispatchEvent(new Event("input"));
        return document.querySelector("output").value;
    }).join()"""
    said = show("line_up").get_by_role("slider").evaluate(sweep)
    found = re.findall(r"At (\d+)°, they line up: Cv = (\S+) v", said)
    assert found == [("30", "3.00"), ("120", "0.75"), ("210", "3.00"), ("300", "0.75")]


@pytest.mark.parametrize("drag", [drag_mouse, drag_finger])
def test_dragging_turns_the_line_and_v(show, drag):
    page = show("turn_the_line")
    drag(page, place(page, 275), place(page, 210))
    assert readout(page).startswith("At 30°, the line keeps 80%")
    page = show("line_up")
    drag(page, place(page, 80), place(page, 298))  # near enough to be drawn in
    assert readout(page).startswith("At 300°, they line up")


@pytest.mark.parametrize("drag", [drag_mouse, drag_finger])
def test_a_dragged_point_turns_the_first_component(show, make, drag):
    page = show("wild_point")
    drag(page, place(page, 110, 0.4), place(page, 90, 0.75))
    points = np.vstack([make["make_cloud"](), (0, 9)])
    first = np.linalg.eigh(np.cov(points.T))[1][:, -1]
    turn = np.degrees(np.arccos(abs(first @ make["unit_vector"](30))))
    assert f"by {turn:.0f}°" in readout(page)


def test_a_rebuilt_digit_has_the_error_that_scikit_learn_gives(show, make):
    model, digits = make["make_digits"]()
    page = show("rebuild_digit")
    for digit, k in [(4, 0), (4, 20), (0, 1), (7, 9), (9, 64)]:
        page.get_by_role("slider", name="Digit").fill(str(digit))
        page.get_by_role("slider", name="Components kept").fill(str(k))
        expected = np.sum(model.transform(digits)[digit, k:] ** 2) / 64
        shown = float(re.search(r"error: (\S+)", readout(page))[1])
        assert shown == pytest.approx(expected, abs=0.01)
