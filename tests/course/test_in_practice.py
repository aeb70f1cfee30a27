"""More ways to be right and wrong in in_practice, graded as a class's work is."""

import pytest

from support import answers, definitions, losses, solution

POWER = """
import numpy as np
def top_eigenpairs(C, k):
    A, values, vectors = C.copy(), [], []
    for i in range(k):
        v = {start}
        for _ in range({rounds}):
            old, v = v / np.linalg.norm(v), A @ v
            v = v / {length}
            if {stop}:
                break
        value = {value}
        values.append(value)
        vectors.append(v)
        A = {deflated}
    return np.array(values), {stacked}
"""
POWER_PARTS = {
    "start": "np.random.randn(len(C))",
    "rounds": "1000",
    "length": "np.linalg.norm(v)",
    "stop": "False",
    "value": "v @ A @ v",
    "deflated": "A - value * np.outer(v, v)",
    "stacked": "np.array(vectors).T",
}


@pytest.fixture
def mark(grade):
    def mark(name, source):
        return grade(source, assignment="in_practice", only=[name]).exercises[name]

    return mark


def verdict(exercise):
    return None if exercise.status == "passed" else exercise.mistake or exercise.message


@pytest.mark.parametrize(
    ("parts", "mistake"),
    [
        ({"rounds": "50"}, None),
        ({"rounds": "3000"}, None),
        ({"start": "np.random.default_rng(7).random(len(C))", "rounds": "100"}, None),
        ({"stop": "np.linalg.norm(v - old) < 1e-4"}, None),
        ({"start": "np.ones(len(C))"}, "fixed-start"),
        ({"start": "np.ones(len(C)) / len(C) ** 0.5", "rounds": "100"}, "fixed-start"),
        ({"start": "np.eye(len(C))[i]"}, "fixed-start"),
        ({"start": "np.eye(len(C))[-1]"}, "fixed-start"),
        ({"start": "np.arange(len(C)) + 1.0"}, "fixed-start"),
        ({"start": "np.linspace(1, 2, len(C))"}, "fixed-start"),
        ({"start": "A[:, np.argmax(np.diag(A))]"}, "fixed-start"),
        ({"stop": "abs(v @ old) > 1 - 1e-6"}, None),
        ({"value": "np.linalg.norm(A, 2)"}, None),
        ({"value": "__import__('scipy').linalg.blas.ddot(v, A @ v)"}, None),
        ({"deflated": "(P := np.eye(len(C)) - np.outer(v, v)) @ A @ P"}, None),
        ({"rounds": "5"}, "not-converged"),
        ({"start": "np.ones(len(C))", "rounds": "10"}, "not-converged"),
        ({"deflated": "A"}, "no-deflation"),
        ({"deflated": "A - np.outer(v, v)"}, "wrong-deflation"),
        ({"deflated": "A + value * np.outer(v, v)"}, "wrong-deflation"),
        ({"deflated": "A - value * v @ v.T"}, "wrong-deflation"),
        ({"deflated": "A - value * v * v.T"}, "wrong-deflation"),
        ({"deflated": "C - value * np.outer(v, v)"}, "wrong-deflation"),
        ({"length": "np.abs(v).max()"}, "not-unit-length"),
        ({"length": "np.abs(v).max()", "value": "v @ A @ v / (v @ v)"}, "not-unit-length"),
        ({"length": "1"}, "not-finite"),
        ({"stacked": "vectors"}, "vectors-as-rows"),
    ],
    ids=str,
)
def test_power_iterations(mark, parts, mistake):
    assert verdict(mark("top_eigenpairs", POWER.format(**POWER_PARTS | parts))) == mistake


@pytest.mark.parametrize(
    "call",
    [
        "np.linalg.eig(C)",
        "np.linalg.eigvalsh(C)",
        "scipy.linalg.eigh(C)",
        "scipy.linalg.eig(C)",
        "scipy.linalg.svd(C)",
        "scipy.linalg.schur(C)",
        "scipy.sparse.linalg.eigsh(C, 1)",
        "scipy.sparse.linalg.svds(C, 1)",
        "scipy.sparse.linalg.lobpcg(C, C[:, :1])",
        "scipy.linalg.lapack.dsyev(C)",
        "scipy.linalg.lapack.zheevd(C)",
        "scipy.linalg.lapack.dgesdd(C)",
        "scipy.linalg.get_lapack_funcs('syevr', (C,))(C)",
        "np.linalg._umath_linalg.eigh_lo(C)",
        "pca_svd(C, 1)",
    ],
)
def test_power_iteration_may_call_no_solver(mark, call):
    source = "import scipy.linalg, scipy.sparse.linalg\n" + answers(
        "in_practice",
        top_eigenpairs=POWER.format(**POWER_PARTS | {"value": f"({call}, v @ A @ v)[1]"}),
    )
    exercise = mark("top_eigenpairs", source)
    assert (exercise.mistake, exercise.score) == ("banned-library", 0)


def test_a_compiled_solver_costs_only_the_exercise_that_bans_it(grade):
    source = answers(
        "in_practice",
        top_eigenpairs=POWER.format(**POWER_PARTS | {"value": "pca_svd(C, 1) and v @ A @ v"}),
    ).replace("np.linalg.svd(deviations, full_matrices=False)", "solve(deviations)[:3]")
    source = "from scipy.linalg.lapack import dgesdd as solve, dsyev\n" + source
    result = grade(source, assignment="in_practice")
    assert losses(result) == {"top_eigenpairs"}
    assert "scipy.linalg.lapack.dgesdd" in result.exercises["top_eigenpairs"].message


@pytest.mark.parametrize(
    ("name", "old", "new", "mistake"),
    [
        ("pca_svd", "full_matrices=False", "True", None),
        ("pca_svd", "directions[:k].T", "directions[:k].T * (-1) ** np.arange(k)", None),
        ("pca_svd", " - np.mean(X, axis=0)", "", "not-centred"),
        ("pca_svd", "singular[:k] ** 2", "singular[:k]", "not-squared"),
        ("pca_svd", "len(deviations)", "len(singular)", "divides-by-features"),
        ("pca_svd", "directions[:k].T", "directions[:, :k]", "untransposed-factor"),
        ("pca_svd", "directions[:k].T", "_[:, :k]", "left-vectors"),
        ("pca_svd", "(len(deviations) - 1)", "len(deviations)", "divides-by-n"),
        ("PCA", "(TransformerMixin, BaseEstimator)", "(BaseEstimator, TransformerMixin)", None),
        ("PCA", "(TransformerMixin, BaseEstimator)", "(BaseEstimator)", None),
        ("PCA", "directions[:kept]", "-directions[:kept]", None),
        ("PCA", "shares[:kept]", "shares[:kept] / shares[:kept].sum()", "ratios-over-kept"),
        ("PCA", "X - self.mean_", "X", "not-centred"),
        ("PCA", "(np.asarray(X) - self.mean_)", "(X - X.mean(0))", "recentres-input"),
        ("PCA", "(np.asarray(X) - self.mean_)", "(X - self.fit(X).mean_)", "transform-refits"),
        ("PCA", " + self.mean_", "", "mean-not-restored"),
        ("PCA", "        return self\n", "", "fit-returns-nothing"),
        ("PCA", ", y: np.ndarray | None = None", "", "fails-in-pipeline"),
        ("PCA", "kept = 1 + int", "kept = self.n_components = 1 + int", "stale-fit"),
        ("PCA", "kept = 1 + int", "kept = int", "off-by-one"),
        ("PCA", "self.n_components_, self", "self.k, self", "missing-attribute"),
        (
            "PCA",
            "self.explained_variance_, self.explained_variance_ratio_",
            "a, b",
            "missing-attribute",
        ),
        ("PCA", "directions[:kept]", "directions[:, :kept].T", "untransposed-factor"),
        ("PCA", "self.n_components < 1", "self.n_components <= 1", "count-of-one"),
        ("PCA", "(len(X) - 1)", "len(X)", "divides-by-n"),
    ],
)
def test_one_change_to_the_solution(mark, name, old, new, mistake):
    right = definitions(solution("in_practice"))[name]
    assert old in right
    exercise = mark(name, answers("in_practice", **{name: right.replace(old, new)}))
    assert verdict(exercise) == mistake
    if mistake == "divides-by-n":
        assert exercise.score == 0.8 * exercise.max_score


@pytest.mark.parametrize(
    "source",
    [
        "from sklearn.decomposition import PCA",
        "class PCA(decomposition.PCA):\n    def fit(self, X, y=None): return super().fit(X)",
        "def PCA(n): return decomposition.PCA(n)",
        "PCA = functools.partial(decomposition.PCA, svd_solver='full')",
        "model = decomposition.PCA()\n"
        "class PCA:\n"
        "    def __init__(self, n): model.n_components = n\n"
        "    def fit(self, X, y=None): vars(self).update(vars(model.fit(X))); return self\n"
        "    def transform(self, X): return (X - self.mean_) @ self.components_.T\n"
        "    def inverse_transform(self, S): return S @ self.components_ + self.mean_",
    ],
)
def test_scikit_learns_own_estimator_earns_nothing(mark, source):
    exercise = mark("PCA", f"import functools\nfrom sklearn import decomposition\n{source}")
    assert (exercise.mistake, exercise.score) == ("banned-library", 0)


def test_a_wrong_pca_svd_costs_nothing_in_the_estimator_that_calls_it(grade, course):
    source = (course.hidden("in_practice") / "right_answers/validated.py").read_text()
    result = grade(source.replace("spread[:k] ** 2", "spread[:k]"), assignment="in_practice")
    assert losses(result) == {"pca_svd"}


def test_components_kept_from_the_first_fit_are_caught(mark):
    cached = """
import functools
class PCA(Whole):
    def fit(self, X, y=None):
        self.fitted = Whole(self.n_components).fit(X)
        vars(self).update({k: v for k, v in vars(self.fitted).items() if k != "components_"})
        return self

    @functools.cached_property
    def components_(self):
        return self.fitted.components_
"""
    source = solution("in_practice").replace("class PCA(", "class Whole(")
    assert verdict(mark("PCA", source + cached)) == "stale-fit"
