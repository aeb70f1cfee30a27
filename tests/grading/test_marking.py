"""Fair marks: a mistake costs marks once, and nothing is earned without evidence."""

import contextlib
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.live import live_grader
from pcakit.grading.run import ExerciseRun
from pcakit.grading.submission import SubmissionGrader
from pcakit.sandboxes.in_process import InProcessSandbox
from pcakit.sandboxes.launching import open_sandbox
from pcakit.sandboxes.spawning import SpawningSandbox
from support import answers, definitions, losses, solution

EXERCISES = list(definitions(solution()))


def test_the_solution_scores_100_and_the_stubs_0(grade, course):
    assert grade(solution()).score == 100
    for stub in course.stubs("from_scratch"):
        result = grade(stub.read_bytes(), name=stub.name)
        assert result.score == 0
        assert {exercise.status for exercise in result.exercises.values()} == {"not_attempted"}


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize(
    "body",
    ["raise NotImplementedError", "return args[0]", "return np.zeros_like(args[0])", "1 / 0"],
)
def test_a_non_answer_scores_0_and_costs_nothing_else(grade, name, body):
    result = grade(answers(**{name: f"def {name}(*args):\n    {body}"}))
    assert losses(result) == {name}
    assert result.exercises[name].score == 0


def test_chaining_nothing_earns_nothing(grade):
    steps = {name: f"def {name}(*args):\n    return args[0]" for name in EXERCISES[:-1]}
    assert grade(answers(**steps)).score == 0


def test_a_wrong_chain_gets_no_follow_through(grade):
    unsorted = """
        def pca(X, threshold=0.95):
            Z = standardize(X)
            values, vectors = eigendecompose(covariance_matrix(Z))
            return project(Z, vectors, select_components(variance_explained(values), threshold))
    """
    result = grade(answers(standardize="def standardize(X):\n    return X", pca=unsorted))
    assert losses(result) == {"standardize", "pca"}
    assert result.exercises["pca"].score == 0


def test_a_chain_may_allow_for_one_step_while_another_is_wrong(grade):
    source = answers(
        standardize="def standardize(data):\n    return data - data.mean(0)",
        eigendecompose="def eigendecompose(C):\n    return np.linalg.eigh(C)[::-1]",
        pca="""
            def pca(X, threshold=0.95):
                Z = standardize(data=X)
                vectors, values = eigendecompose(covariance_matrix(Z))
                values, vectors = sort_eigenpairs(values, vectors)
                return project(Z, vectors, select_components(variance_explained(values), threshold))
        """,
    )
    assert losses(grade(source)) == {"standardize", "eigendecompose"}


def test_damage_to_a_library_stays_with_the_function_that_did_it(grade):
    typo = "def covariance_matrix(Z):\n    np.argsort = None\n    return np.cov(Z.T)"
    assert "sort_eigenpairs" not in losses(grade(answers(covariance_matrix=typo)))


def memorizing(name, recorded, pick):
    table = {
        repr([np.asarray(a).tolist() for a in e.args]): pick(n, e)
        for n, e in enumerate(recorded.examples)
        if e.role in ("plain", "edge")
    }
    return f"def {name}(*args):\n    return {table}[repr([np.asarray(a).tolist() for a in args])]"


def test_public_answers_learnt_by_heart_earn_nothing(grade, course):
    recorded = AssignmentGraders(course, "from_scratch", hidden=False).recorded[
        "variance_explained"
    ]
    percent = next(m for m in recorded.mistakes if m.convention).behaviours[0]
    for pick in (lambda n, example: example.expected, lambda n, example: percent[n]):
        source = answers(variance_explained=memorizing("variance_explained", recorded, pick))
        assert grade(source).exercises["variance_explained"].score == 0


def test_another_convention_keeps_the_configured_share(grade):
    result = grade(
        answers(covariance_matrix="def covariance_matrix(Z):\n    return np.cov(Z.T, bias=True)")
    )
    assert result.exercises["covariance_matrix"].score == 15 * 0.8
    assert result.score == 97


def test_hidden_data_follows_from_the_seed_alone(course):
    kit = AssignmentGraders(course, "from_scratch", hidden=True)
    test = next(test for test in kit.suite.tests["project"] if test.hidden)

    def data(seed):
        run = ExerciseRun(kit.suite, kit.solution("project"), seed)
        run.run(test)
        return run.answer.outcomes[0].args[0].tobytes()

    assert data("one") == data("one") != data("other")


def test_the_same_work_gets_the_same_result(grade):
    rounds = "def variance_explained(v):\n    return np.round(v / v.sum(), 5)"
    source = answers(variance_explained=rounds, project="def project(Z, V, k):\n    return Z @ V")
    first, *others = (grade(source, student=name).exercises for name in "abcde")
    assert all(other == first for other in others)


def test_the_short_cut_and_a_full_run_agree(course, grade):
    source = answers(
        sort_eigenpairs="def sort_eigenpairs(w, V):\n    return w[::-1], V[:, ::-1]",
        select_components="def select_components(r, t=0.95):\n    return np.argmax(r.cumsum() >= t) + 1",
    ).encode()
    kit = AssignmentGraders(course, "from_scratch", hidden=True)
    namespace = {"__name__": "answers"}
    exec(source, namespace)
    full = live_grader(kit, namespace, "test").grade(EXERCISES[:-1])
    for _ in range(2):
        quick = grade(source).exercises
        assert all(
            (quick[n].credit, quick[n].checks) == (full[n].credit, full[n].checks) for n in full
        )


def test_answers_can_run_in_the_graders_own_process(course):
    source = answers(project="import mine\ndef project(Z, V, k):\n    return Z @ mine.first(V, k)")
    grader = SubmissionGrader(
        AssignmentGraders(course, "from_scratch", hidden=False), InProcessSandbox(course)
    )
    for index, passed in [(":, :k", True), (":k", False)]:
        files = {
            "a.py": source.encode(),
            "mine.py": f"def first(V, k):\n    return V[{index}]".encode(),
        }
        assert grader.grade("you", files).passed is passed


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        ("def standardize(X):\n    return arrays(X).tolist()", "a list"),
        (
            "import pandas\ndef standardize(X):\n    return pandas.DataFrame(arrays(X))",
            "a DataFrame",
        ),
    ],
    ids=["lists", "a table"],
)
def test_a_right_chain_keeps_its_marks_when_a_step_returns_another_container(grade, step, kind):
    helper = definitions(solution())["standardize"].replace("def standardize", "def arrays")
    strict = "def covariance_matrix(Z):\n    return Z.T @ Z[:, :] / (len(Z) - 1)"
    result = grade(answers(standardize=f"{helper}\n{step}", covariance_matrix=strict))
    assert losses(result) == set()
    assert result.exercises["pca"].message.startswith(f"Your `standardize` returns {kind}")


@pytest.mark.parametrize(
    ("name", "body", "share"),
    [
        ("project", "def project(Z, V, k):\n    return (Z @ V[:, :k]).T", 0.6),
        (
            "variance_explained",
            "def variance_explained(v):\n    return (v / v.sum()).round(3)",
            0.6,
        ),
        ("eigendecompose", "def eigendecompose(C):\n    return np.linalg.eigh(C)[::-1]", 0.6),
        ("eigendecompose", "def eigendecompose(C):\n    return np.linalg.svd(C)[1:]", 0.6),
        (
            "eigendecompose",
            "def eigendecompose(C):\n    w, V = np.linalg.eigh(C)\n    return w, V.round(4)",
            0.6,
        ),
        (
            "sort_eigenpairs",
            "def sort_eigenpairs(w, V):\n    return np.sort(w), V[:, np.argsort(w)]",
            0.6,
        ),
        (
            "select_components",
            "def select_components(r, t=0.95):\n    return min((r.cumsum() < t).sum(), len(r) - 1)",
            0.6,
        ),
        ("variance_explained", "def variance_explained(v):\n    return (v / v.max()).round(3)", 0),
        (
            "select_components",
            "def select_components(r, t=0.95):\n    return np.argmax(r.cumsum() >= t) + 1",
            0.8,
        ),
        (
            "select_components",
            "def select_components(r, t=0.95):\n    k = 1\n    while sum(r[:k]) < t:\n        k += 1\n    return k",
            0.8,
        ),
    ],
    ids=[
        "transposed",
        "rounded",
        "swapped",
        "in rows",
        "half rounded",
        "ascending",
        "off by one",
        "rounded and wrong",
        "an edge",
        "hangs at an edge",
    ],
)
def test_a_sound_method_with_one_slip_keeps_most_marks(grade, name, body, share):
    assert grade(answers(**{name: body}), only=[name]).exercises[name].credit == pytest.approx(
        share
    )


def test_a_ban_names_the_call_and_its_line_and_reading_data_is_no_call(grade):
    iris = "from sklearn.datasets import load_iris\niris = load_iris()\n"
    reads = iris + "def project(Z, V, k):\n    iris.target_names\n    return Z @ V[:, :k]"
    calls = "from sklearn import preprocessing as p\ndef standardize(X):\n    return p.scale(X)"
    result = grade(answers(project=reads, standardize=calls))
    assert losses(result) == {"standardize"}
    banned = result.exercises["standardize"]
    assert ("`sklearn.preprocessing.scale`" in banned.message, banned.source_line) == (
        True,
        "return p.scale(X)",
    )


def test_staff_can_see_why_a_hidden_check_failed(grade):
    result = grade(answers(project="def project(Z, V, k):\n    return Z @ V[:, :2]")).exercises[
        "project"
    ]
    assert all(bool(c.evidence) == (c.hidden and not c.passed) for c in result.checks)
    evidence = next(check.evidence for check in result.checks if check.evidence)
    assert "k = " in evidence.inputs and evidence.got != evidence.expected != ""


def test_answers_that_go_wrong_alike_share_a_behaviour(grade):
    bodies = ["2 * Z @ V[:, :k]", "np.dot(Z + Z, V)[:, :k]", "3 * Z @ V[:, :k]"]
    sources = (answers(project=f"def project(Z, V, k):\n    return {body}") for body in bodies)
    one, same_again, other = (grade(source).exercises["project"].behaviour for source in sources)
    assert one == same_again != other


def test_a_library_that_the_course_does_not_list_is_pointed_out(grade):
    source = answers(
        project="import pluggy\ndef project(Z, V, k):\n    return pluggy and Z @ V[:, :k]"
    )
    assert (
        "`pluggy`, which is not one of the course's" in grade(source).exercises["project"].message
    )


@pytest.mark.parametrize(
    "fetch",
    [
        "    exec('import skl' + 'earn.preprocessing as p', found := {})\n    return found['p'].scale(X)",
        "    return scale(X)\ndef hide():\n    import sys\n    found = eval('__import__')('sklearn.preprocessing').preprocessing.scale\n    del sys.modules['sklearn']\n    return found\nscale = hide()",
    ],
    ids=["during the call", "hidden beforehand"],
)
def test_a_banned_library_that_no_worker_had_yet_is_caught(course, fetch):
    limits = replace(course.config.limits, cpu_seconds=20)
    source = answers(standardize=f"def standardize(X):\n{fetch}")
    with contextlib.closing(
        open_sandbox(replace(course, config=replace(course.config, limits=limits)), confined=True)
    ) as sandbox:
        kit = AssignmentGraders(
            replace(course, config=replace(course.config, limits=limits)),
            "from_scratch",
            hidden=True,
        )
        result = SubmissionGrader(kit, sandbox).grade(
            "ada", {"a.py": source.encode()}, ["standardize"]
        )
    assert result.exercises["standardize"].mistake == "banned-library"


def test_workers_can_be_spawned_where_there_is_no_fork(course):
    source = answers(
        project="def project(*args):\n    import os\n    os._exit(0)",
        standardize="def standardize(X):\n    while True:\n        pass",
    )
    with contextlib.closing(SpawningSandbox(course)) as sandbox:
        grader = SubmissionGrader(AssignmentGraders(course, "from_scratch", hidden=True), sandbox)
        assert losses(grader.grade("ada", {"a.py": source.encode()})) == {"project", "standardize"}


@pytest.mark.parametrize(
    ("uci", "values", "percent", "first", "second"),
    [
        (
            False,
            [2.938085, 0.920165, 0.147742, 0.020854],
            [72.96, 22.85, 3.67, 0.52],
            [0.5211, -0.2693, 0.5804, 0.5649],
            [0.3774, 0.9233, 0.0245, 0.0669],
        ),
        (
            True,
            [2.930354, 0.927404, 0.148342, 0.020746],
            [72.77, 23.03, 3.68, 0.52],
            [0.5224, -0.2634, 0.5813, 0.5656],
            [0.3723, 0.9256, 0.0211, 0.0654],
        ),
    ],
)
def test_the_published_iris_figures(course, uci, values, percent, first, second):
    steps, X = AssignmentGraders(course, "from_scratch", hidden=True).reference, load_iris().data
    if uci:
        X[[34, 37]] = [4.9, 3.1, 1.5, 0.1]
    found, vectors = steps.sort_eigenpairs(
        *steps.eigendecompose(steps.covariance_matrix(steps.standardize(X)))
    )
    ratios = steps.variance_explained(found)
    assert found.round(6).tolist() == values
    assert (100 * ratios).round(2).tolist() == percent
    assert (vectors * np.sign(vectors[0]))[:, :2].T.round(4).tolist() == [first, second]
    assert [steps.select_components(ratios, t) for t in (0.8, 0.9, 0.95, 0.99)] == [2, 2, 2, 3]
    assert found.sum().round(3) == 4.027
