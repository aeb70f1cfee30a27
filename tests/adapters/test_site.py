"""The course's own site, as a learner meets it in Chromium. test_site_any_course.py has the rest."""

import gzip

import pytest
from playwright.sync_api import expect

from leaks import leaks_in, secrets_of
from pcakit.adapters.site.building import write_site
from site_support import LessonPage, serve
from support import definitions, losses, open_browser, solution

pytestmark = pytest.mark.installs
WRONG_AXIS = "def standardize(X):\n    mean = X.mean(axis=1, keepdims=True)\n    return (X - mean) / X.std(axis=0)"
ENDLESS = "def covariance_matrix(Z):\n    while True:\n        pass"


@pytest.fixture(scope="module")
def site(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (lesson,) = write_site(course, folder, ["from_scratch"])
    assert lesson.needs == {}
    return folder


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


def test_a_learner_goes_from_a_mistake_to_full_marks(site, browser, grade, tmp_path):
    with serve(site) as host, browser.new_context() as visitor:
        asked = []
        visitor.on("request", lambda request: asked.append(request.url))
        lesson = LessonPage(visitor, f"{host.address}from_scratch.html")
        assert lesson.check("standardize") == "not_attempted"
        assert lesson.check("standardize", WRONG_AXIS) == "failed"
        assert "row" in lesson.part("standardize", ".verdict").inner_text()
        assert "axis=1" in lesson.part("standardize", ".faulty").inner_text()
        hint = lesson.button("standardize", "hint")
        hint.evaluate("button => button.scrollIntoView({block: 'end', behavior: 'instant'})")
        hint.click()
        expect(lesson.page.locator(".hints li:visible")).to_be_in_viewport(ratio=0.9)
        assert lesson.check("covariance_matrix", ENDLESS) == "timeout"
        for name, source in definitions(solution()).items():
            assert lesson.check(name, source) == "passed"

        lesson.load_every_picture()
        assert sum(len(gzip.compress(path.read_bytes(), 1)) for path in set(host.served)) < 15e6
        lesson.page.reload()
        assert lesson.page.inner_text("[data-count]") == "8 of 8 passed"
        assert lesson.page.locator(".hints li:visible").count() == 1
        downloaded = lesson.download(tmp_path)
        lesson.page.click("text=Lessons")
        lesson.page.wait_for_selector("text=8 of 8 passed")

    assert lesson.errors == []
    assert all(url.startswith((host.address, "data:", "blob:")) for url in asked)
    result = grade(downloaded.read_bytes(), downloaded.name)
    assert (result.score, losses(result)) == (100, set())


def test_a_lesson_reads_on_a_phone_before_any_script_has_run(site, browser):
    phone = {"java_script_enabled": False, "viewport": {"width": 390, "height": 800}}
    with serve(site) as host, browser.new_context(**phone) as visitor:
        page = LessonPage(visitor, f"{host.address}from_scratch.html").page
        assert page.locator("math").count() > 10 and page.locator(".plot img").count() > 2
        assert "def standardize" in page.inner_text("#exercise-standardize")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert not any(path.suffix in (".zip", ".wasm") for path in host.served)


def test_the_site_holds_nothing_private_and_no_other_assignment(site, course):
    assert leaks_in(site, secrets_of(course) | {"a later exercise": "defkaiser_rule"}) == set()
    assert {page.name for page in site.glob("*.html")} == {"index.html", "from_scratch.html"}
