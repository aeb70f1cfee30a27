"""From a course site's zip to its grade sheet, filled in."""

import io

import openpyxl
import pytest

from classroom.downloads import as_csv, intake_of, rows_of
from classroom.small_class import set_deadline
from pcakit.classroom.filling import Score
from pcakit.classroom.sheets import read_sheet
from pcakit.model.errors import UsageError
from support import answers, pcakit, solution, write_zip

NINETY = answers(project="")

CANVAS = [
    [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Essay (8)",
        "From scratch (9)",
        "Current Score",
    ],
    ["", "", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "10.00", "25.00", "(read only)"],
    ["Núñez, José", "007", "00123", "jn", "A", "7.50", "", "75"],
    ["Öz, Eda", "1002", "00124", "eo", "A", "", "", ""],
    ["Absent, Al", "1003", "00125", "aa", "A", "", "", ""],
    ["Excused, Em", "1004", "00126", "ee", "A", "", "EX", ""],
    ["Cut, Cy", "1005", "00127", "cc", "A", "", "", ""],
]

MOODLE = [
    [
        "Identifier",
        "Full name",
        "Email address",
        "Status",
        "Grade",
        "Maximum grade",
        "Grade can be changed",
        "Last modified (submission)",
        "Last modified (grade)",
    ],
    [
        "Participant 31",
        "O'Neil, Zoë",
        "zoe@example.org",
        "Submitted",
        "",
        "20.00",
        "Yes",
        "Monday, 1 March 2027, 4:59 PM",
        "-",
    ],
    [
        "Participant 032",
        "Ada King",
        "ada@example.org",
        "Submitted",
        "",
        "20.00",
        "Yes",
        "Tuesday, 2 March 2027, 6:00 PM",
        "-",
    ],
    [
        "Participant 33",
        "Ada King",
        "ada2@example.org",
        "No submission",
        "",
        "20.00",
        "Yes",
        "-",
        "-",
    ],
]


def with_column(rows, column, cells):
    return [
        [*row[:column], cell, *row[column + 1 :]] for row, cell in zip(rows, cells, strict=True)
    ]


def test_canvas_zip_to_sheet(own_course):
    files = {
        "núñezjosé_007_51_a.py": solution(),
        "özeda_LATE_1002_52_a.py": NINETY,
        "ex_1004_53_a.py": NINETY,
        "cut_1005_54_a.ipynb": "{",
        "dropped_1999_55_a.py": NINETY,
    }
    write_zip(own_course / "submissions.zip", files)
    (own_course / "marks.csv").write_text(as_csv(CANVAS))
    finished = pcakit(
        "grade", "submissions.zip", "--sheet", "marks.csv", "--out", "out", cwd=own_course
    )
    cells = ["From scratch (9)", "Manual Posting", "25.00", "25.00", "22.50", "", "EX", ""]
    assert rows_of((own_course / "out/marks-filled.csv").read_bytes()) == with_column(
        CANVAS, 6, cells
    )
    for line in (
        "Absent, Al (1003): no submission",
        "Cut, Cy (1005): not graded",
        "(1004): excused",
        "1999: matches no",
    ):
        assert line in finished.stdout
    assert "marks it late" in (own_course / "out/class.html").read_text()


def test_moodle_zip_to_sheet_with_a_late_penalty(own_course):
    set_deadline(own_course, 'Deadline("2027-03-01 17:00", zone="America/Chicago")')
    files = {
        "O'Neil, Zoë_31_assignsubmission_file/a.py": NINETY,
        "Ada King_32_assignsubmission_file/a.py": solution(),
    }
    write_zip(own_course / "submissions.zip", files)
    (own_course / "marks.csv").write_text(as_csv(MOODLE), encoding="utf-8-sig")
    pcakit("grade", "submissions.zip", "--sheet", "marks.csv", "--out", "out", cwd=own_course)
    filled = rows_of((own_course / "out/marks-filled.csv").read_bytes())
    assert filled == with_column(MOODLE, 4, ["Grade", "18.00", "16.00", ""])


def filled(tmp_path, data, layout="Canvas", students=("007", "1002"), title=None):
    (tmp_path / "sheet.csv").write_bytes(data)
    return fill(tmp_path / "sheet.csv", layout, students, title).data


def fill(path, layout="Canvas", students=("007", "1002"), title=None, score=None, **options):
    forms = {
        "Canvas": "x_{0}_9{0}_a.py",
        "Moodle": "Zoë_{}_assignsubmission_file/a.py",
        "plain": "{}.py",
    }
    sheet = read_sheet(path, title)
    intake = intake_of([forms[layout].format(student) for student in students], roster=sheet.roster)
    scores = dict.fromkeys(students, score or Score(90))
    options = {"autograded": 100, "written": 0, "earlier": {}} | options
    return sheet.grade_column("from_scratch").fill(intake, scores, **options)


@pytest.mark.parametrize(
    "data",
    [
        as_csv(CANVAS).encode("utf-8-sig"),
        as_csv(CANVAS).encode("cp1252"),
        as_csv(CANVAS, delimiter="\t").encode("utf-16"),
        as_csv(CANVAS, lineterminator="\r").encode(),
        ("sep=,\nMarks, spring\n\n" + as_csv(CANVAS) + ",,,,,,,\n").encode(),
        as_csv(CANVAS)
        .replace("007", "7")
        .replace("1002", "1002.0")
        .replace("25.00", "25")
        .encode(),
        as_csv(CANVAS).upper().encode(),
    ],
    ids=["mark", "Windows", "Unicode text", "Mac", "title", "numbers", "capitals"],
)
def test_a_sheet_that_has_been_through_excel(tmp_path, data):
    assert [row[6] for row in rows_of(filled(tmp_path, data))[3:]] == [
        "22.50",
        "22.50",
        "",
        "EX",
        "",
    ]


def test_semicolons_and_decimal_commas_are_kept(tmp_path):
    data = as_csv(CANVAS, delimiter=";").replace(".", ",").encode("cp1252")
    assert filled(tmp_path, data) == data.replace(b"7,50;;", b"7,50;22,50;").replace(
        b"eo;A;;;", b"eo;A;;22,50;"
    )


def test_a_plain_folder_is_matched_by_login_or_address(tmp_path):
    assert rows_of(filled(tmp_path, as_csv(CANVAS).encode(), "plain", ["EO"]))[4][6] == "22.50"
    assert rows_of(filled(tmp_path, as_csv(MOODLE).encode(), "plain", ["ada"]))[2][4] == "18.00"


def test_moodle_in_another_language(tmp_path):
    data = 'ID,Name,Bewertung,Bestwertung\nTeilnehmer/in31,Zoë,,"50,00"\n'.encode()
    with pytest.raises(UsageError, match="--column"):
        filled(tmp_path, data, "Moodle", ["31"])
    assert rows_of(filled(tmp_path, data, "Moodle", ["31"], "Bewertung"))[1][2] == "45,00"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (as_csv(CANVAS).replace("From scratch", "Homework"), "Homework"),
        (as_csv(CANVAS).replace("25.00", '"1,000"'), "maximum"),
        (as_csv(CANVAS[:1] + CANVAS[3:]), "Points Possible"),
        (as_csv(MOODLE), "from Moodle"),
        ("PK\x03\x04", "workbook"),
        ("", "header"),
    ],
    ids=range(6),
)
def test_a_doubtful_sheet_names_the_cause(tmp_path, data, cause):
    with pytest.raises(UsageError, match=cause):
        filled(tmp_path, data.encode())


def cells(result):
    return [row[6] for row in rows_of(result.data)[3:5]]


def sheet_with(tmp_path, first="", second="", maximum="25.00"):
    column = ["From scratch (9)", "Manual Posting", maximum, first, second, "", "EX", ""]
    (tmp_path / "sheet.csv").write_text(as_csv(with_column(CANVAS, 6, column)), encoding="utf-8")
    return tmp_path / "sheet.csv"


@pytest.mark.parametrize("typed", ["20", "0", "N/A", "ex", "see me", "=A1"])
def test_a_cell_that_someone_else_filled_is_kept_and_listed(tmp_path, typed):
    result = fill(sheet_with(tmp_path, typed))
    assert cells(result) == [typed, "22.50"]
    assert result.count == 1 and result.left_alone[0].startswith("Núñez, José (007): ")


def test_only_our_own_earlier_marks_are_replaced(tmp_path):
    history = fill(sheet_with(tmp_path)).history
    history = fill(sheet_with(tmp_path), score=Score(80), earlier=history).history
    result = fill(sheet_with(tmp_path, "22.5", "21"), score=Score(100), earlier=history)
    assert cells(result) == ["25.00", "21"]
    assert "holds 21" in result.left_alone[0] and "our mark is 25" in result.left_alone[0]


def test_a_typed_mark_that_once_agreed_with_ours_is_still_the_persons(tmp_path):
    history = fill(sheet_with(tmp_path, "22.5")).history
    result = fill(sheet_with(tmp_path, "22.5"), score=Score(100), earlier=history)
    assert cells(result) == ["22.5", "25.00"]


@pytest.mark.parametrize(
    ("maximum", "score", "mark"),
    [
        ("110", Score(100), "100.00"),
        ("110", Score(100, written=7), "107.00"),
        ("55", Score(100), "50.00"),
        ("55", Score(40, written=0, total=88), "44.00"),
        ("100", Score(90), "90.00"),
        ("100", Score(90, written=7), "90.00"),
        ("110", Score(0), "0.00"),
    ],
)
def test_unmarked_points_are_never_granted(tmp_path, maximum, score, mark):
    result = fill(sheet_with(tmp_path, maximum=maximum), score=score, written=10)
    assert cells(result) == [mark, mark]
    assert bool(result.notices) == (maximum == "100")


@pytest.mark.parametrize(
    ("titles", "chosen"),
    [
        (["Midterm (1)"], None),
        (["From scratches (1)"], None),
        (["From scratch A (1)", "From scratch B (2)"], None),
        (["Midterm (1)", "HW 1: From-Scratch (2)"], 1),
        (["From scratch, essay (1)", "from_scratch (2)"], 1),
    ],
)
def test_the_column_is_the_assignments_own(tmp_path, titles, chosen):
    rows = [["Student", "ID", *titles], ["Points Possible", "", *["9"] * len(titles)], ["Ada", "1"]]
    (tmp_path / "sheet.csv").write_text(as_csv(rows))
    if chosen is None:
        with pytest.raises(UsageError, match="--column"):
            read_sheet(tmp_path / "sheet.csv").grade_column("from_scratch")
    told = titles[0].rpartition(" (")[0] if chosen is None else None
    column = read_sheet(tmp_path / "sheet.csv", told).grade_column("from_scratch")
    assert column.title == titles[chosen or 0]


def test_names_in_two_columns(tmp_path):
    data = b"LastName,FirstName,ID,from_scratch (5)\n Points Possible,,,10\nAmes,Ada,7,\n"
    assert filled(tmp_path, data, students=["7"]) == data.replace(b"7,", b"7,9.00")


def test_moodles_comments_follow_the_same_rule(tmp_path):
    rows = with_column(MOODLE, 8, ["Feedback comments", "", "See me", ""])
    (tmp_path / "sheet.csv").write_text(as_csv(rows), encoding="utf-8")
    result = fill(tmp_path / "sheet.csv", "plain", ["zoe", "ada"], score=Score(90, comment="=Good"))
    marks = [(row[4], row[8]) for row in rows_of(result.data)[1:]]
    assert marks == [("18.00", "Good"), ("18.00", "See me"), ("", "")]


def test_a_workbook_is_filled_as_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "=1+1"])
    tab = book.create_sheet("Marks")
    for row in [["Spring"], [], *CANVAS[:4], [], *CANVAS[4:]]:
        tab.append([cell or None for cell in row])
    tab["B6"], tab["G5"], tab["H6"], tab["G9"] = 7, 25, "=F6+G6", "=F9"
    tab["G6"].font = openpyxl.styles.Font(bold=True)
    book.save(tmp_path / "sheet.xlsx")
    result = fill(tmp_path / "sheet.xlsx", students=["007", "1002", "1003"])
    tab["G6"] = tab["G8"] = 22.5
    after = openpyxl.load_workbook(io.BytesIO(result.data))
    assert [list(each.values) for each in after] == [list(each.values) for each in book]
    assert after["Marks"]["G6"].font.bold and result.name == "sheet-filled.xlsx"
    book.copy_worksheet(tab)
    book.save(tmp_path / "sheet.xlsx")
    with pytest.raises(UsageError, match="several tabs"):
        read_sheet(tmp_path / "sheet.xlsx")
