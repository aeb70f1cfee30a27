"""A class of 60, from the course site's zip to the filled sheet and the feedback zip."""

import base64
import csv
import io
import json
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest

from leaks import leaks_in, secrets_of
from pcakit.model.course import load_course
from support import ROOT, edit, open_browser, pcakit, read_results, solution, write_zip
from support import definitions as definitions_in

IDS = [str(n) for n in range(1001, 1061)]
ABSENT, DAMAGED = IDS[-1], IDS[-2]
DOT = base64.b64encode(
    bytes.fromhex(
        "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
        "0000000d49444154789c63f8cfc0f01f00050001ff89993d1d0000000049454e44ae426082"
    )
).decode()
ESSAY = (
    "## My reading\n\nPC1 is **body**, with $\\lambda_1 = 4.7$.\n\n"
    f"![mine](data:image/png;base64,{DOT})\n\n"
    "<script>document.title = 'ran'</script><img src='http://127.0.0.1:9/a.png' onerror='document.title = \"ran\"'>\n\n"
    "![far](http://127.0.0.1:9/b.png) [link](javascript:alert(1))"
)
# Wrong in a way that has no name, and in two spellings.
DOUBLES = "def kaiser_rule(values):\n    return 2 * int(sum(np.asarray(values) > 1)) + 7"
DOUBLES_TOO = "def kaiser_rule(values):\n    count = len([v for v in values if v > 1])\n    return count + count + 7"
RAISES = "def elbow_rule(values):\n    return values.elbow"
# Right on small inputs, so that hidden checks have something of their own to say.
SMALL_ONLY = "def kaiser_rule(values):\n    return int(sum(np.asarray(values) > 1)) if len(values) < 7 else -1"


def work(essay=ESSAY, **replacements):
    """The lesson's notebook, filled in by a student who writes unlike the solution."""
    own = {
        name: source.replace("### BEGIN SOLUTION", "").replace("### END SOLUTION", "")
        for name, source in definitions_in(solution("interpretation")).items()
    } | replacements
    book = json.loads((ROOT / "assignments/interpretation.ipynb").read_text())
    for cell in book["cells"]:
        source = "".join(cell["source"])
        if source == "YOUR ANSWER HERE":
            cell["source"] = essay
        for name, answer in own.items():
            if cell["cell_type"] == "code" and f"def {name}(" in source:
                cell["source"] = answer
    return json.dumps(book)


def the_class():
    """Half are right, 18 share one unnamed fault, and the rest have others."""
    kinds = [work()] * 5 + [work(kaiser_rule=DOUBLES)] * 2 + [work(kaiser_rule=DOUBLES_TOO)]
    kinds += [work(elbow_rule=RAISES), work("PC1 is size.", kaiser_rule=SMALL_ONLY)]
    files = {id: kinds[n % 10] for n, id in enumerate(IDS[:-1])}
    return files | {DAMAGED: work()[:500]}


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"), newline="")))


def write_csv(path, rows, encoding="utf-8", **options):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **options).writerows(rows)


@dataclass
class Job:
    site: str
    course: Path

    @property
    def out(self):
        return self.course / "graded/download-interpretation"

    def download(self, files):
        names = {
            "Canvas": "student{0}_{0}_9{0}_hw.ipynb",
            "Moodle": "Student {0}_{0}_assignsubmission_file/hw.ipynb",
        }[self.site]
        write_zip(self.course / "download.zip", {names.format(id): files[id] for id in files})

    def export_sheet(self, cells=()):
        cells = dict(cells)
        if self.site == "Canvas":
            rows = [
                ["Student", "ID", "SIS Login ID", "Section", "Midterm (1)", "Interpretation (2)"]
            ]
            rows += [["Points Possible", "", "", "", "50.00", "110.00"]]
            rows += [[f"{id}, Student", id, f"s{id}", "A", "41", cells.get(id, "")] for id in IDS]
        else:
            rows = [
                [
                    "Identifier",
                    "Full name",
                    "Username",
                    "Grade",
                    "Maximum Grade",
                    "Feedback comments",
                ]
            ]
            rows += [
                [f"Participant {id}", f"Student {id}", f"s{id}", cells.get(id, ""), "110.00", ""]
                for id in IDS
            ]
        write_csv(self.course / "sheet.csv", rows)

    def grade(self, *args):
        finished = pcakit("grade", "download.zip", *args, cwd=self.course)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    def cells(self, column=None):
        column = column or {"Canvas": "Interpretation (2)", "Moodle": "Grade"}[self.site]
        rows = read_csv(self.out / "sheet-filled.csv")[-60:]
        return {id: row[column] for id, row in zip(IDS, rows, strict=True)}

    def returned(self):
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture(scope="module", params=["Canvas", "Moodle"])
def job(request, untouched_course, tmp_path_factory):
    """Takes the class through the whole job, checking each step."""
    job = Job(request.param, tmp_path_factory.mktemp("job") / "course")
    shutil.copytree(untouched_course, job.course)
    files, out = the_class(), job.out
    job.download(files)
    job.export_sheet()
    edit(
        job.course / "course_config.py",
        "written_points=10,",
        'written_points=10, deadline=__import__("pcakit.config").config.Deadline("2027-03-01 17:00", "America/New_York", extensions={"S1004": "2027-03-09 17:00"}),',
    )
    times = [[id, "2027-03-01 16:00"] for id in IDS if id not in ("1003", "1004")]
    times += [["s1003", "2027-03-02T14:30Z"], ["1004", "2027-03-05 09:00"]]
    write_csv(job.course / "times.csv", [["student", "submitted"], *times[::-1]])

    printed = job.grade("--sheet", "sheet.csv", "--times", "times.csv")
    opening, ending = "\n".join(printed.split("\n")[:2]), printed.partition("Needs a person:")[2]
    column = {"Canvas": "'Interpretation (2)'", "Moodle": "'Grade'"}[job.site]
    assert all(fact in opening for fact in (job.site, "59 students", "interpretation", column))
    assert all(fact in ending for fact in ("59 written answers", DAMAGED, ABSENT))
    assert "Ready to upload" not in printed
    assert [job.cells()[id] for id in ("1001", "1003", "1004", "1006", DAMAGED)] == [
        *("100.00", "90.00", "100.00", "90.00", "")
    ]
    results = read_results(out)
    group = results["1006"]["exercises"]["kaiser_rule"]["group"]
    assert (out / "class.html").read_text().count(f"{group},kaiser_rule,") == 1

    # Ana fills in half of the worksheet where it lies. Ben saves the other half from Excel.
    header, *rows = csv.reader(io.StringIO((out / "worksheet.csv").read_text("utf-8-sig")))
    assert [row[0] for row in rows] == IDS[:-1] and "PC1 is" in rows[0][header.index("answer")]
    ana = [[id, item, 8, f"Ana on {id}.", *rest] for id, item, _, _, *rest in rows[:30]]
    ben = [[id, item, "6,5", f"Très bien; {id}", *rest] for id, item, _, _, *rest in rows[30:]]
    write_csv(out / "worksheet.csv", [header, *ana, *rows[30:]])
    write_csv(out / "marks-ben.csv", [header, *ben], "cp1252", delimiter=";")
    with (out / "marks.csv").open("a") as file:
        file.write(f"{group},kaiser_rule,4,Count once, not twice.\n")
        file.write("s1007,kaiser_rule,9,We spoke.\n")
        file.write(f"{DAMAGED},total,55,Shown on paper.\n")
    entered = {
        name: (out / name).read_bytes() for name in ("marks.csv", "marks-ben.csv", "worksheet.csv")
    }
    printed = job.grade()
    assert "0 run now" in printed and "Ready to upload" in printed and "--times" in printed

    # The marks go up to the site, and someone changes one there. Then a file comes by e-mail.
    job.export_sheet(job.cells() | {"1002": "77"})
    (job.course / "late.ipynb").write_text(work("PC1 is late."))
    before = (out / "results.json").read_bytes()
    refused = pcakit("grade", "late.ipynb", "--out", out, cwd=job.course)
    assert refused.returncode == 2 and "--add" in refused.stderr
    assert (out / "results.json").read_bytes() == before
    assert "1 run now" in job.grade("--add", f"s{ABSENT}=late.ipynb")
    assert [row["student"] for row in read_csv(out / "worksheet-2.csv")] == [ABSENT]
    (out / "marks-late.csv").write_text(f"student,item,points,comment\n{ABSENT},written,3,\n")

    # A grader is edited, one student hands in again, and the inputs are tidied away.
    for name in ("late.ipynb", "times.csv", "sheet.csv"):
        (job.course / name).unlink()
    with (job.course / "autograder/hidden/interpretation/examples.py").open("a") as file:
        file.write("# edited\n")
    job.download(files | {"1005": work("PC1 is something else.")})
    job.printed = job.grade()
    assert "60 run now" in job.printed
    assert entered == {name: (out / name).read_bytes() for name in entered}
    assert not (out / "worksheet-2.csv").exists()
    return job


# The pages are made alike for every site.
one_site = pytest.mark.parametrize("job", ["Canvas"], indirect=True, scope="module")


def test_every_cell_holds_what_people_decided(job):
    lost = {6: 6, 7: 6, 8: 6, 9: 10}  # by the id's last digit
    small_only = read_results(job.out)["1010"]["score"]
    assert 90 <= small_only < 100
    due = {
        id: (100 - lost.get(int(id[-1]), 0) if id[-1] != "0" else small_only)
        + (8 if id <= "1030" else 6.5)
        for id in IDS
    } | {"1002": 77, "1003": 98, "1007": 107, DAMAGED: 55, ABSENT: 103}
    assert {id: float(cell) for id, cell in job.cells().items()} == due
    totals = {row["student"]: float(row["total"]) for row in read_csv(job.out / "grades.csv")}
    assert totals == due | {"1002": 108}
    results = read_results(job.out)
    assert (results["1007"]["score"], results["1007"]["exercises"]["kaiser_rule"]["score"]) == (
        99,
        9,
    )
    if job.site == "Canvas":
        assert set(job.cells("Midterm (1)").values()) == {"41"}
    else:
        assert (
            job.cells("Feedback comments")["1036"]
            == "100.5 of 110 points. Marks lost in kaiser_rule. Très bien; 1036"
        )


def test_the_run_ends_with_what_needs_a_person(job):
    ending = job.printed.partition("Needs a person:")[2]
    page = (job.out / "class.html").read_text()
    [changed] = [line for line in ending.splitlines() if "has changed since" in line]
    assert "1005" in changed and "worksheet.csv, line 6" in changed
    assert "it holds 77" in ending and "it holds 77" in page and "worksheet.csv, line 6" in page
    assert DAMAGED not in ending


def test_each_student_gets_their_own_feedback_back(job):
    returned = job.returned()
    if job.site == "Canvas":  # which takes a file back only for one that it handed out
        names = {id: f"student{id}_{id}_9{id}_hw.ipynb" for id in IDS[:-1]}
        assert "feedback.zip cannot reach them" in job.printed
        books = {name: nbformat.reads(text, 4) for name, text in returned.items()}
        nbformat.validate(books[names["1006"]])
        returned = {name: "".join(c.source for c in book.cells) for name, book in books.items()}
    else:
        names = {id: f"Student {id}_{id}_assignsubmission_file/feedback.html" for id in IDS}
    assert sorted(returned) == sorted(names.values())
    for id in IDS[:-2]:
        assert (f"Ana on {id}." if id <= "1030" else f"Très bien; {id}") in returned[names[id]]
    assert "102 of 110 points" in returned[names["1006"]]
    assert "Count once, not twice." in returned[names["1008"]]
    assert "return count + count + 7" in returned[names["1008"]]
    assert "Count once" not in returned[names["1007"]] and "We spoke." in returned[names["1007"]]
    assert "2027-03-02 09:30 EST" in returned[names["1003"]]


def test_nothing_for_staff_reaches_a_student(job, tmp_path, browser):
    page = browser.new_page()
    page.goto((job.out / "staff/students/1010.html").as_uri())
    inputs = page.locator(".evidence pre:first-of-type").all_text_contents()
    assert inputs and "-1" in page.locator(".evidence pre:nth-of-type(2)").first.text_content()
    # A student sees their own code, which here is partly the solution's, so only for lost marks.
    private = secrets_of(load_course(job.course))
    private |= {f"hidden input {n}": "".join(text.split()) for n, text in enumerate(inputs)}
    assert "hidden input 0" in leaks_in(job.out / "staff", private)
    private |= {word: word for word in ("Staffonly", "staff/", "class.html", "group:", ".csv")}
    (tmp_path / "feedback.zip").write_bytes((job.out / "feedback.zip").read_bytes())
    assert leaks_in(tmp_path, private) == leaks_in(job.out / "feedback", private) == set()
    assert "evidence" not in (job.out / "results.json").read_text()


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@one_site
def test_written_answers_show_whole_and_run_and_fetch_nothing(job, browser):
    page, requests = browser.new_context(bypass_csp=True).new_page(), []
    page.route("http*://**", lambda route: (requests.append(route.request.url), route.abort()))
    page.goto((job.out / "staff/written.html").as_uri())
    first = page.locator("section").first
    assert page.locator("section").count() == 60
    assert first.locator("strong").inner_text() == "body" and first.locator("math").count() == 1
    assert first.locator("img[src]").evaluate_all("all => all.map(i => i.naturalWidth)") == [1]
    assert (page.title(), requests) == ("interpretation: written answers", [])
    assert page.locator("script, [onerror], [href^=javascript]").count() == 0


@one_site
def test_the_largest_group_comes_first_though_it_has_no_name(job, browser):
    page = browser.new_page()
    page.goto((job.out / "class.html").as_uri())
    group = page.locator(".group").first
    assert group.locator(".count").inner_text() == "18"
    assert "def kaiser_rule" in group.locator("pre").inner_text()
    page.fill("#search", group.locator(".row").inner_text().partition(",")[0])
    assert page.locator("#students tbody tr").count() == 18
    page.locator("#students tbody a").first.click()
    assert "2 * int(sum" in page.inner_text("#kaiser_rule")


@one_site
def test_every_page_fits_a_phone(job, browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    clipped = "() => [document.documentElement, ...document.querySelectorAll('pre')].filter(e => e.scrollWidth > e.clientWidth).length"
    for id in ("1003", "1008", "1009", "1010", DAMAGED):
        page.goto((job.out / f"feedback/{id}.html").as_uri())
        assert page.evaluate(clipped) == 0, id
    for name in ("class.html", "staff/written.html", "staff/students/1010.html"):
        page.goto((job.out / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name
