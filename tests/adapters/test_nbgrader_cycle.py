"""A whole term with real nbgrader and its exchange, on the real course."""

import json
import shutil

import pytest

from leaks import leaks_in, secrets_of
from nbgrader_support import Classroom, answered, cell, save, stripped
from pcakit.authoring.releasing import Release
from pcakit.model.course import load_course
from support import ROOT, pcakit, read_results, solution, write_zip

NAME = "from_scratch"
# Not the solution's own text, so that finding that in the feedback would be a leak.
RIGHT = (ROOT / "autograder/hidden/from_scratch/right_answers/loops.py").read_text()
BY_N = "def covariance_matrix(Z):\n    return Z.T @ Z / len(Z)"
ASCENDING = "def sort_eigenpairs(w, V):\n    i = np.argsort(w)\n    return w[i], V[:, i]"
NOISY = "def project(Z, V, k):\n    __import__('warnings').warn('hm'); print(k, file=sys.stderr)\n    return Z @ V[:, :k]"
ENDLESS = "def project(Z, vectors, k):\n    while True:\n        pass"


def work(released, **replacements):
    notebook = answered(released, solution(), **replacements)
    for each in notebook["cells"]:
        if each["id"].startswith("answer-"):
            lines = each["source"].splitlines()
            each["source"] = "\n".join(f"{line}  # mine" for line in lines)
    return notebook


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    assert pcakit("init", folder / "course", cwd=ROOT).returncode == 0
    room = Classroom(folder, folder / "course", NAME).open()
    room.nbgrader("release_assignment", NAME)
    room.as_student("blank", "fetch_assignment")
    fetched = room.desk("blank") / f"{NAME}.ipynb"
    doubled = work(fetched)
    doubled["cells"].insert(3, cell(json.loads(fetched.read_bytes()), "answer-standardize"))
    handed_in = {
        "right": {f"{NAME}.ipynb": work(fetched, project=NOISY)},
        "wrong": {
            f"{NAME}.ipynb": work(fetched, covariance_matrix=BY_N, sort_eigenpairs=ASCENDING)
        },
        "renamed": {"Copy of my work (1).ipynb": stripped(doubled)},
        "damaged": {f"{NAME}.ipynb": json.dumps(work(fetched))[:5000]},
    }
    for student, files in handed_in.items():
        shutil.copytree(
            fetched.parent, room.desk(student), ignore=shutil.ignore_patterns("*.ipynb")
        )
        for name, content in files.items():
            save(room.desk(student) / name, content)
    room.validated = {
        student: room.nbgrader("validate", f"{NAME}.ipynb", cwd=room.desk(student)).stdout
        for student in ("right", "wrong")
    }
    for student in ["blank", *handed_in]:
        room.as_student(student, "submit")
    [inbound] = (folder / "exchange/pca101/inbound").glob("blank+*")
    (inbound / "theirs.ipynb").symlink_to(room.root / f"source/{NAME}/{NAME}.ipynb")
    room.nbgrader("collect", NAME)
    for student, content in {"doubled": doubled, "endless": work(fetched, project=ENDLESS)}.items():
        save(room.hand_in(student, content) / "submission_secret.txt", student)
    save(room.hand_in("script", RIGHT, suffix=".py") / "submission_secret.txt", "script")
    zipped = room.hand_in("zipped", fetched.read_text())
    write_zip(zipped / "work.zip", {"mine.ipynb": json.dumps(work(fetched))})
    save(zipped / "submission_secret.txt", "zipped")
    room.log = room.autograde().stderr
    room.nbgrader("generate_feedback", NAME)
    room.nbgrader("release_feedback", NAME)
    for student in ("wrong", "renamed", "damaged"):
        room.as_student(student, "fetch_feedback")
    room.nbgrader("export")
    room.exported = room.exported_rows()
    return room


def feedback(term, student):
    [page] = term.desk(student).glob("feedback/*/*.html")
    return page.read_text()


def test_right_work_gets_full_marks_in_whatever_state(term):
    for student in ("right", "renamed", "doubled", "script", "zipped"):
        assert float(term.exported[student]["score"]) == 100, student
        assert term.marks(student)[1:] == (False, False)


def test_blank_work_exports_as_exactly_zero_even_with_a_link_to_the_solutions(term):
    assert term.exported["blank"]["score"] == "0.0"
    scores, flagged, needs_marker = term.marks("blank")
    assert set(scores.values()) == {0} and not flagged and not needs_marker


def test_a_mistake_costs_only_its_own_exercise(term):
    scores = term.marks("wrong")[0]
    assert scores["covariance_matrix"] == 12
    assert scores["sort_eigenpairs"] < 15 and scores["pca"] == 10
    assert float(term.exported["endless"]["score"]) == 90


def test_marks_are_those_of_pcakit_grade(term, tmp_path):
    done = pcakit("grade", term.root / "submitted", "--out", tmp_path / "out", cwd=term.course)
    assert done.returncode == 0, done.stderr
    results = read_results(tmp_path / "out")
    assert results.keys() == term.exported.keys()
    assert results.pop("damaged")["score"] is None
    for student, result in results.items():
        assert term.marks(student)[0] == {n: e["score"] for n, e in result["exercises"].items()}
        assert float(term.exported[student]["score"]) == pytest.approx(result["score"])


def test_damaged_work_has_no_score_and_waits_for_a_marker(term):
    scores, flagged, needs_marker = term.marks("damaged")
    assert set(scores.values()) == {None} and flagged and needs_marker
    assert "No score for: damaged." in term.log and term.exported["damaged"]["score"] == ""
    assert "not a zero" in feedback(term, "damaged") and "cut short" in feedback(term, "damaged")


def test_validate_runs_the_public_checks(term):
    assert "Success!" in term.validated["right"]
    assert "VALIDATION FAILED" in term.validated["wrong"]
    assert "[ascending]" in term.validated["wrong"]


def test_feedback_names_the_mistakes(term):
    assert "[divides-by-n]" in feedback(term, "wrong") and "[ascending]" in feedback(term, "wrong")


def test_feedback_reaches_a_student_who_renamed_the_notebook(term):
    assert "Score: 100.0 / 100.0" in feedback(term, "renamed")


def test_nothing_private_reaches_a_student(term):
    private = secrets_of(load_course(term.course))
    ours = {name: text for name, text in private.items() if "loops.py" not in name}  # handed in
    for folder in ("students", "exchange/pca101/outbound", "exchange/pca101/feedback"):
        assert leaks_in(term.folder / folder, ours) == set()


def test_students_fetch_all_that_a_notebook_needs_to_stand_alone(term):
    beside = Release(load_course(term.course), [NAME]).beside_notebook(NAME)
    assert {path: (term.desk("blank") / path).read_bytes() for path in beside} == beside


def test_a_checkers_unpacked_files_are_not_submitted(term):
    assert (term.desk("right") / "__pycache__").is_dir()
    assert all(path.is_file() for path in term.path("submitted", "right").parent.iterdir())


def test_every_assignment_grades_and_shows_the_marker_its_plots(term, course, tmp_path):
    room = term.copy(tmp_path / "room")
    room.nbgrader("generate_assignment", "*")
    for assignment in course.config.assignments:
        room.assignment = assignment
        room.hand_in("ada", answered(room.released, solution(assignment)))
    room.nbgrader("autograde", "*", "--student", "ada")
    for assignment, settings in course.config.assignments.items():
        room.assignment = assignment
        assert room.scores()["ada"] == settings.points
        plots = [name for name in settings.exercises if name.startswith("plot_")]
        shown = room.path("autograded", "ada").read_text()
        assert shown.count("data:image/png;base64,") == len(plots)
