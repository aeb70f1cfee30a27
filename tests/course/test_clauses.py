"""Each clause of a stub is held by a public and a hidden check, and costs a fair share."""

import inspect
import textwrap

import numpy as np
import pytest

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.live import live_grader
from pcakit.model.mistakes import load_mistakes

SECRETS = ["one", "two"]
POWER = """\
A, values, vectors = C.copy(), [], []
for _ in range(k):
    v, before = np.random.default_rng(1).random(len(A)), 0
    for _ in range(1000):
        v = A @ v / np.linalg.norm(A @ v)
        if abs(v @ A @ v - before) < {}:
            break
        before = v @ A @ v
    values.append(v @ A @ v); vectors.append(v); A -= values[-1] * np.outer(v, v)
return values, np.transpose(vectors)"""
GUARDED = "s = X.std(0); s[{}] = 1; return (X - X.mean(0)) / s"
TABLE = "return pd.DataFrame(vectors.T[:k], [f'PC{{i + 1}}' for i in range(k)], {}"


@pytest.fixture(scope="module")
def graders(course):
    """The graders of each exercise's assignment."""
    loaded = [AssignmentGraders(course, name, hidden=True) for name in course.config.assignments]
    return {name: each for each in loaded for name in each.settings.exercises}


def marked(graders, name, answer, secret=SECRETS[0]):
    return live_grader(graders[name], {name: answer}, secret).result(name)


def results(graders, name, body):
    """What a function with this body gets under each secret."""
    parameters = inspect.signature(getattr(graders[name].reference, name)).parameters
    head = ", ".join(parameters).replace("threshold", "threshold=0.95")
    namespace = {}
    source = f"import numpy as np, pandas as pd\ndef {name}({head}):\n"
    exec(source + textwrap.indent(body, "    "), namespace)
    return [marked(graders, name, namespace[name], secret) for secret in SECRETS]


def failed(result, *, hidden):
    return sum(not check.passed for check in result.checks if check.hidden == hidden)


@pytest.mark.parametrize("rows", [3, 6, 7, 150])
@pytest.mark.parametrize("value", [0.1, -7.3, 1e9 + 0.1])
def test_the_reference_turns_any_constant_column_into_zeros(graders, rows, value):
    X = np.c_[np.arange(rows), np.full(rows, value)]
    assert not graders["standardize"].reference.standardize(X)[:, 1].any()


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("standardize", GUARDED.format("np.isclose(s, 0)")),
        ("standardize", GUARDED.format("np.ptp(X, axis=0) == 0")),
        ("standardize", "return (X - X.mean(0)) / (X.std(0) + 1e-8)"),
        ("variance_explained", "return np.round(values / sum(values), 5)"),
        ("variance_explained", "return values / (sum(values) + 1e-8)"),
        ("select_components", "return np.argmax(np.cumsum(ratios) >= threshold - 1e-12) + 1"),
        ("top_eigenpairs", POWER.format(1e-9)),
    ],
)
def test_a_sound_guard_or_tolerance_passes_under_any_secret(graders, name, body):
    assert {result.status for result in results(graders, name, body)} == {"passed"}


@pytest.mark.parametrize(
    ("name", "mistake", "body"),
    [
        ("standardize", "constant-column", GUARDED.format("s == 0")),
        ("standardize", None, GUARDED.format("s < 1e-3")),
        ("standardize", None, "return np.squeeze((X - X.mean(0)) / (X.std(0) + 1e-9))"),
        ("covariance_matrix", "wide-data", "return Z.T @ Z / (max(Z.shape) - 1)"),
        ("covariance_matrix", None, "return np.cov(Z.T).round(7)"),
        ("eigendecompose", None, "w, V = np.linalg.eigh(C); return w[w > 1e-9], V[:, w > 1e-9]"),
        ("sort_eigenpairs", None, "o = np.argsort(-values.round(5)); return values[o], vectors[:, o]"),
        ("variance_explained", "sorts-values", "return sorted(values / sum(values))[::-1]"),
        ("variance_explained", None, "return values[values > 0] / sum(values)"),
        ("select_components", None, "return np.argmax(ratios.cumsum().round(2) >= threshold) + 1"),
        ("project", "recentres-input", "return (Z - Z.mean(0)) @ vectors[:, :k]"),
        ("kaiser_rule", "counts-exactly-one", "return sum(values >= 1)"),
        ("kaiser_rule", None, "return sum(values.round(2) > 1)"),
        ("elbow_rule", None, "return np.argmax(np.diff(values, 2).clip(0)) + 1"),
        ("elbow_rule", None, "return np.argmax(np.r_[np.diff(values, 2)[:-1], -1e99]) + 1"),
        ("loadings_table", None, TABLE.format("feature_names).sort_index()")),
        ("reconstruct", None, "return scores @ np.linalg.inv(vectors)[: scores.shape[1]]"),
        ("reconstruction_error", "recentres-input", "return (Z @ vectors[:, k:]).var(0).sum() / len(Z.T)"),
        ("top_eigenpairs", None, POWER.format(1e-4)),
        ("top_eigenpairs", None, POWER.format(1e-5)),
    ],
)  # fmt: skip
def test_one_missed_clause_is_foretold_and_costs_one_test(graders, name, mistake, body):
    for result in results(graders, name, body):
        assert failed(result, hidden=False) >= 1
        assert failed(result, hidden=True) == 1
        assert result.credit == pytest.approx(0.8)
        assert mistake in (None, result.mistake)


def test_every_known_edge_case_keeps_most_of_its_marks(graders, course):
    credits = {
        (known.exercise, known.id): marked(graders, known.exercise, known.variants[0]).credit
        for assignment in course.config.assignments
        for known in load_mistakes(course, assignment)
        if any(e.reveals == known.id for e in graders[known.exercise].recorded[known.exercise].examples)
    }  # fmt: skip
    assert len(credits) > 15
    assert {case: credit for case, credit in credits.items() if not 0.8 <= credit < 1} == {}


@pytest.mark.parametrize(
    ("name", "slip", "wrong_method"),
    [
        ("project", "return (Z @ vectors[:, :k]).T", "return Z @ vectors[:k].T"),
        ("variance_explained", "return (values / sum(values)).round(2)", "return values / max(values)"),
        ("eigendecompose", "w, V = np.linalg.eigh(C); return np.diag(w), V", "return np.diag(C), C"),
        ("loadings_table", TABLE.format("feature_names).round(3)"), TABLE.format("feature_names).abs()")),
        ("loadings_table", TABLE.format("feature_names).T"), TABLE.format("feature_names) ** 2")),
        ("loadings_table", TABLE.format("[feature_names])"), TABLE.format("feature_names) ** 2")),
    ],
)  # fmt: skip
def test_a_slip_beats_a_wrong_method(graders, name, slip, wrong_method):
    slipped, wrong = (results(graders, name, body)[0] for body in (slip, wrong_method))
    assert wrong.credit < 0.5 < slipped.credit
    assert slipped.status == "failed"
