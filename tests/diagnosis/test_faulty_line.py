"""The search for the faulty line, on wrong answers and on code that is hard to search."""

import contextlib
import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pcakit.diagnosis.evidence import Failure
from pcakit.diagnosis.examples import ExampleTrials, Recorded
from pcakit.diagnosis.locating import brief_on
from pcakit.execution.answer import Outcome
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.results import ExerciseResult
from pcakit.sandboxes.launching import open_sandbox
from support import answers, losses

WRONG = (Path(__file__).parent / "wrong_answers.txt").read_text().split("\n\n")[1:]
CHAIN = """
def pca(X, threshold=0.95):
    Z = standardize(X)
    values, vectors = sort_eigenpairs(*eigendecompose(covariance_matrix(Z)))
    k = select_components(variance_explained(values), threshold)
    return project(Z, vectors, k)
"""


def quoted(result):
    return [finding.source_line for finding in result.findings if finding.source_line]


def marked(finding):
    return finding.excerpt.split("\n")[-1][finding.start : finding.end]


def test_most_wrong_answers_are_shown_their_line_and_few_another(check):
    lines = {source: quoted(check(source))[:3] for source in WRONG}
    missed = {s: found for s, found in lines.items() if not any("# <-" in line for line in found)}
    assert len(missed) <= 0.1 * len(WRONG), missed
    assert sum(map(bool, missed.values())) <= 0.05 * len(WRONG), missed


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return Z @ vectors[:k]", "`Z` is 4×3 and `vectors[:k]` is 2×3; a matrix product"),
        ("return Z + vectors[:, :k]", "`Z` is 4×3 and `vectors[:, :k]` is 3×2, so they cannot"),
        ("return Z.shape(0)", "`Z.shape` is a tuple of 2 entries, not a function"),
        ("return Z(0, k)", "`Z` is 4×3, not a function"),
        ("return Z[[[0], [1, 2]]]", "Python cannot work out"),
        ("return Z ^ 2", "`^` does not raise to a power"),
        ("return Z - Z.mean", "`Z.mean` is a function that has not been called"),
        ("return Z if Z > 0 else -Z", "`Z > 0` is 4×3, but a condition"),
        ("return Z[:, k / 2]", "is not a whole number"),
        ("return Z[0, 0, k]", "more indexes than it can take"),
        ("return Z[7]", "`Z` is 4×3, and `Z[7]` asks for entries"),
        ("return Z.tolist().T", "is a list of 4 entries, and `Z.tolist().T` works only on"),
        ("return Z.copy().sort().T", "`Z.copy().sort()` is None"),
        ("return Z.sum(axis=2)", "does not have the axis"),
        ("a, b, c = Z.shape", "cannot be shared out among `a, b, c`"),
        ("return [z for z in k]", "`k` is the number 2, so a loop cannot"),
        ("return vector", "there is a name very like it"),
        ("return project(Z, vectors, k)", "leads back to itself"),
        ("return np.hstack([Z, vectors])", "`np.hstack` cannot work with what it is given"),
    ],
)
def test_an_error_is_retold(check, body, words):
    result = check(f"def project(Z, vectors, k):\n    {body}")
    assert any(words in f"{f.message} {f.advice}" for f in result.findings), result.findings
    assert result.source_line == body


def test_the_cause_comes_before_the_error_and_the_repair_is_never_shown(check):
    result = check("""
        def reconstruct(scores, vectors):
            größe = scores.shape[0]
            return scores @ vectors[:, :größe].T""")
    assert [marked(f) for f in result.findings] == [
        "scores.shape[0]",
        "scores @ vectors[:, :größe].T",
    ]
    assert "shape[1]" not in result.findings[0].excerpt + result.message


def test_two_faults_get_a_line_each(check):
    result = check("""
        def sort_eigenpairs(values, vectors):
            order = np.argsort(values)
            return values[order], vectors[order]""")
    assert {marked(f) for f in result.findings} == {"np.argsort(values)", "vectors[order]"}


def test_an_indented_return_outranks_the_mistake_that_it_resembles(check):
    result = check("""
        def select_components(ratios, threshold=0.95):
            total = 0
            for k, ratio in enumerate(ratios, 1):
                total += ratio
                if total >= threshold:
                    return k
                return len(ratios)""")
    assert [(f.mistake, f.source_line) for f in result.findings] == [
        ("return-in-loop", "return len(ratios)")
    ]


@pytest.mark.parametrize(
    ("faulty", "then"),
    [
        ("best = values.copy().sort()", "return best, vectors[:, order]"),
        ("best = list(values).sort(reverse=True)", "return best, vectors[:, order]"),
        ("best = [].extend(values[order])", "return best, vectors[:, order]"),
        ("best = list(values).sort()", "return np.cos(vectors), best"),  # no edit repairs this
    ],
)
def test_a_none_is_blamed_on_the_call_that_gave_it(check, faulty, then):
    result = check(f"""
        def sort_eigenpairs(values, vectors):
            order = values.argsort()[::-1]
            {faulty}
            {then}""")
    assert set(quoted(result)) == {faulty} and result.findings[0].label == "gives None"


def test_the_parameter_of_a_lambda_is_not_said_to_come_from_outside(check):
    result = check("""
        def variance_explained(values):
            total = values.sum()
            return list(map(lambda value: value / value, values))""")
    assert [marked(finding) for finding in result.findings] == ["value"]
    assert "outside" not in result.message


def test_a_line_with_a_type_hint_is_edited_like_any_other(check):
    result = check("""
        def variance_explained(values):
            total = 0
            for value in values:
                total: float = value
            return values / total""")
    assert [finding.label for finding in result.findings] == ["add or replace?"]


def test_a_plot_that_is_drawn_in_a_while_loop_is_searched(check):
    result = check("""
        def plot_scores(scores, labels, ratios, ax):
            left = sorted(set(labels))
            while left:
                ax.scatter(*scores[labels == left.pop(), :2].T)
            ax.xlabel("PC1")""")
    assert "no such thing as `ax.xlabel`" in result.message


def test_a_public_test_may_expect_parts_of_different_shapes():
    call = Outcome(([1, 2, 3],), {}, None, [[1], [2, 3]])
    trials = ExampleTrials(None, Recorded(None, {}))
    brief = brief_on(ExerciseResult("failed"), Failure(trials, [], call, [[1, 2], [3]], None))
    assert [case.expected for case in brief.wrong] == [[[1, 2], [3]]]


def test_a_step_that_has_passed_is_never_blamed(grade):
    result = grade(answers(pca=CHAIN.replace("(Z, vectors", "(Z, values")))
    pca = result.exercises["pca"]
    assert losses(result) == {"pca"}
    assert quoted(pca) == ["return project(Z, values, k)"]
    assert marked(pca.findings[0]) == "values"
    assert "`project` cannot work with what this line hands it" in pca.message


def test_a_chain_is_shown_where_a_step_is_left_out(grade):
    source = CHAIN.replace(
        "sort_eigenpairs(*eigendecompose(covariance_matrix(Z)))",
        "eigendecompose(covariance_matrix(Z))",
    )
    assert "eigendecompose(" in grade(answers(pca=source)).exercises["pca"].source_line


def test_a_changed_argument_does_not_hide_the_main_fault(grade):
    source = "def standardize(X):\n    for row in X:\n        row -= row.mean()\n    return X"
    main, *_, lesser = grade(answers(standardize=source)).exercises["standardize"].findings
    assert main.mistake != "mutates-input"
    assert (lesser.mistake, lesser.source_line) == ("mutates-input", "row -= row.mean()")


def test_an_endless_loop_shows_its_cause_its_input_and_what_it_printed(course):
    source = """
        def select_components(ratios, threshold=0.95):
            print("starting")
            k = 1
            while sum(ratios[:k]) < threshold and k < len(ratios):
                k + 1
            return k"""
    limits = replace(course.config.limits, cpu_seconds=0.4)
    hasty = replace(course, config=replace(course.config, limits=limits))
    with contextlib.closing(open_sandbox(hasty, confined=True)) as sandbox:
        grader = SubmissionGrader(AssignmentGraders(hasty, "from_scratch", hidden=True), sandbox)
        graded = grader.grade("ada", {"a.py": answers(select_components=source).encode()})
    result = graded.exercises["select_components"]
    assert result.status == "timeout"
    assert [line.split()[0] for line in quoted(result)] == ["k", "while"]
    assert "threshold = " in result.comparison.inputs and result.printed == "starting\n"


def test_a_plot_that_raises_shows_its_picture_and_no_verdict_as_expected(check):
    result = check("""
        def plot_scree(ratios, threshold, ax):
            ax.bar(range(len(ratios)), ratios)
            ax.xlabel("component")""")
    assert result.figure and "right" not in result.comparison.expected
    assert 'ax.xlabel("component")' in quoted(result)


def test_the_search_leaves_the_learners_state_alone(check, monkeypatch):
    source = """
        calls, scale = [], np.ones(1)
        def project(Z, vectors, k, memory=[]):
            global count
            calls.append(k); memory.append(k); scale[0] += 1; count = len(calls)
            np.random.rand(); random.random()
            return Z @ vectors[:k]"""

    def state_after_check():
        np.random.seed(1), random.seed(1)
        names = {"random": random}
        label = check(source, names).findings[0].label
        kept = [
            names["calls"],
            names["scale"][0],
            names.get("count"),
            names["project"].__defaults__,
        ]
        return label, (kept, sorted(names), np.random.rand(), random.random(), sys.gettrace())

    label, searched = state_after_check()
    monkeypatch.setattr("pcakit.diagnosis.locating.brief_on", lambda *args: None)
    no_label, unsearched = state_after_check()
    assert label and not no_label
    assert searched == unsearched


def test_edits_that_loop_or_swell_are_stopped_without_a_clock(check, monkeypatch):
    monkeypatch.delattr("signal.setitimer")
    result = check("""
        def variance_explained(values):
            i, grown, shares = 0, np.ones(2), []
            while i < len(values):
                try:
                    grown = np.append(grown, grown)
                    shares.append(values[i] / values.sum() ** 3)
                except:
                    pass
                i += 1
            return shares""")
    assert "** 3" in result.source_line


def test_an_edit_that_would_hang_a_library_is_not_run(check):
    # Dividing by `zero` would hand infinity to the SVD, and `parts` could be put into itself.
    result = check("""
        def pca_svd(X, k):
            zero, parts = np.zeros(X.shape[1]), []
            for row in X:
                parts.append(row + zero)
            U, S, Vt = np.linalg.svd(np.array(parts) * (1 + zero))
            return np.cos(S[:k]), Vt[:k].T""")
    assert result.status == "failed"


def test_a_class_hears_of_both_of_its_faults(check):
    result = check("""
        class PCA(PCA):
            def fit(self, X, y=None):
                range(self.n_components)
                super().fit(X)
                del self.n_components_
                return self""")
    assert {"fraction-not-handled", "missing-attribute"} <= {f.mistake for f in result.findings}


def test_helpers_closures_and_methods_that_call_super_are_searched(check):
    result = check("""
        class PCA(PCA):
            def fit(self, X, y=None):
                return super().fit(X, y)
            def transform(self, X):
                return self.__centred(X) @ self.components_.T
            def __centred(self, X):
                return shift(X, self.mean_)
        def scaled(factor):
            return lambda X, mean: factor * (X + mean)
        shift = scaled(1)""")
    assert marked(result.findings[0]) == "X + mean"


@pytest.mark.parametrize(
    "ending", ["print(values, vectors)", "print('found', values, vectors)", "print('done')"]
)
def test_the_order_of_a_return_that_was_never_written_is_not_blamed(check, ending):
    result = check(f"def eigendecompose(C):\n    values, vectors = np.linalg.eigh(C)\n    {ending}")
    assert [finding.mistake for finding in result.findings] == ["no-return"]


def test_a_guard_that_the_search_switched_off_is_not_missed(check):
    result = check("""
        def standardize(X):
            sd = X.std(axis=0)
            if sd < 1e-9:
                sd = 1
            return (X - X.mean(axis=0)) / sd""")
    assert quoted(result) == ["if sd < 1e-9:"]


def test_what_the_searchs_own_guess_lacks_is_not_blamed(check):
    result = check("""
        mu = np.zeros(2)
        def standardize(X):
            sd = X.std(axis=0)
            sd[sd < 1e-9] = 1
            return (X - mu) / sd""")
    assert [marked(finding) for finding in result.findings] == ["mu"]
    assert "`mu` comes from outside" in result.message


def test_a_count_that_is_right_on_the_lesson_by_luck_is_not_called_stored(check):
    result = check("""
        def select_components(ratios, threshold=0.95):
            k = total = 0
            while total < threshold and k < len(ratios):
                total += ratios[0]
                k += 1
            return k""")
    assert [(f.mistake, f.label) for f in result.findings] == [(None, "check the index")]


def test_a_tolerance_below_round_off_is_not_called_coarse(check):
    result = check("""
        def standardize(X):
            sd = X.std(axis=0)
            sd[sd < 1e-20] = 1
            return (X - X.mean(axis=0)) / sd""")
    assert result.findings[0].label == "smaller than round-off"


@pytest.mark.parametrize(
    "filling",
    [
        "for i in range(len(values)): table[values[i]] = vectors[:, i]",
        "table = {value: vectors[:, i] for i, value in enumerate(values)}",
        "table = dict(zip(values, vectors.T))",
    ],
)
def test_a_dict_that_loses_an_equal_key_is_shown(check, filling):
    result = check(f"""
        def sort_eigenpairs(values, vectors):
            table = dict()
            {filling}
            keys = sorted(values, reverse=True)
            return np.array(keys), np.array([table[key] for key in keys]).T""")
    assert quoted(result) == [filling]


def test_a_value_that_is_patched_is_still_traced_to_its_line(check):
    result = check("""
        def standardize(X):
            sd = np.abs(X - X.mean(axis=0)).mean(axis=0)
            sd[sd < 1e-9] = np.inf
            return (X - X.mean(axis=0)) / sd""")
    assert any(line.startswith("sd = ") for line in quoted(result))


@pytest.mark.parametrize(
    ("importing", "call", "script"),
    [
        ("import tools", "tools.total", "tools.py"),
        ("from tools import total", "total", "tools.py"),
        ("import kit.tools", "kit.tools.total", "kit/tools.py"),
    ],
)
def test_a_fault_in_another_script_is_shown_there(grade, importing, call, script):
    source = f"{importing}\ndef variance_explained(values):\n    return values / {call}(values)"
    tools = "def total(xs):\n    t = 1\n    for x in xs:\n        t += x\n    return t"
    result = grade(source, beside={script: tools}).exercises["variance_explained"]
    assert result.location == f"{script}, line 2"


def test_no_line_is_shown_without_evidence(check):
    result = check("""
        def variance_explained(values):
            waves = np.cos(values)
            return np.exp(waves)""")
    assert result.status == "failed" and not quoted(result)
