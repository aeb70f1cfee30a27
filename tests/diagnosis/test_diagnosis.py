"""Mistakes are named by behaviour. None of these spellings is the one that the course records."""

import pytest

from support import answers, losses

SIGNATURES = {
    "standardize": "X",
    "covariance_matrix": "Z",
    "eigendecompose": "C",
    "sort_eigenpairs": "w, V",
    "variance_explained": "w",
    "select_components": "r, t=0.95",
    "project": "Z, V, k",
    "pca": "X, t=0.95",
}
LESSON = "from sklearn.datasets import load_iris\nimport pandas as pd\nflowers = load_iris().data\nrows = 150\n"
PAIRS = "p = sorted(zip(w, {}), key=lambda p: -p[0]); "
SPELLINGS = [
    ("standardize", "row-statistics", "return np.array([(r - r.mean()) / r.std() for r in X])"),
    ("standardize", "row-statistics", "return (X - X.mean(1)) / X.std(1)"),
    ("standardize", "global-statistics", "return (X - np.mean(X)) / (np.std(X) + 1e-9)"),
    ("standardize", "not-centred", "d = pd.DataFrame(X); return d / d.std()"),
    ("standardize", "not-scaled", "X -= X.mean(0); return X"),
    ("standardize", "divides-by-variance", "c = X - X.mean(0); return c / (c**2).mean(0)"),
    ("standardize", "sample-std", "d = pd.DataFrame(X); return (d - d.mean()) / d.std()"),
    ("standardize", "min-max-scaling", "return (X - X.min(0)) / (X.max(0) - X.min(0))"),
    ("standardize", "missing-brackets", "return X - X.mean(0) / X.std(0)"),
    (
        "standardize",
        "constant-column",
        "return [[(x - float(c.mean())) / float(c.std()) for x, c in zip(r.tolist(), X.T)] for r in X]",
    ),
    (
        "standardize",
        "constant-column",
        "s = X.std(0); return np.where(s > 0, (X - X.mean(0)) / s, X)",
    ),
    (
        "standardize",
        "integer-input",
        "Z = X.copy(); Z -= X.mean(0); return Z / np.where(X.std(0), X.std(0), 1)",
    ),
    ("standardize", "mutates-input", "X -= X.mean(0); X /= X.std(0); return X"),
    ("standardize", "no-return", "Z = (X - X.mean(0)) / X.std(0)"),
    ("standardize", "ignores-argument", "return (X - flowers.mean(0)) / flowers.std(0)"),
    (
        "standardize",
        "ignores-argument",
        "return (X - [5.843333, 3.057333, 3.758, 1.199333]) / [0.825301, 0.434411, 1.759404, 0.759693]",
    ),
    ("standardize", "ignores-argument", "return (data - data.mean(0)) / data.std(0)"),
    (
        "standardize",
        "fixed-size",
        "c = X - X.sum(0) / 150; return c / np.sqrt((c**2).sum(0) / 150)",
    ),
    (
        "standardize",
        "banned-library",
        "from scipy.stats import zscore; return np.nan_to_num(zscore(X))",
    ),
    ("standardize", None, "return np.round((X - X.mean(0)) / X.std(0), 2)"),
    ("standardize", None, "return (X - np.median(X, 0)) / X.std(0)"),
    ("standardize", None, "return np.zeros_like(X)"),
    ("covariance_matrix", "divides-by-n", "return np.mean([np.outer(z, z) for z in Z], axis=0)"),
    ("covariance_matrix", "no-divisor", "return np.einsum('ij,ik', Z, Z)"),
    ("covariance_matrix", "divides-by-features", "d, n = Z.shape; return Z.T.dot(Z) / (n - 1)"),
    ("covariance_matrix", "between-samples", "return np.cov(Z)"),
    ("covariance_matrix", "correlation-matrix", "return pd.DataFrame(Z).corr()"),
    ("covariance_matrix", "correlation-matrix", "return np.cov(standardize(Z).T)"),
    ("covariance_matrix", "missing-brackets", "return np.dot(Z.T, Z) / Z.shape[0]-1"),
    ("covariance_matrix", "elementwise-product", "return Z.T * Z / (len(Z) - 1)"),
    (
        "covariance_matrix",
        "fixed-size",
        "return [[Z[:, i] @ Z[:, j] / (len(Z) - 1) for j in range(4)] for i in range(4)]",
    ),
    ("covariance_matrix", "fixed-size", "return Z.T @ Z / (150 - 1)"),
    ("covariance_matrix", "ignores-argument", "return Z.T @ Z / (flowers.shape[0] - 1)"),
    ("covariance_matrix", "ignores-argument", "return Z.T @ Z / (rows - 1)"),
    ("covariance_matrix", None, "return Z.T @ Z / (len(Z) + 1)"),
    ("eigendecompose", "swapped-outputs", "w, V = np.linalg.eig(C); return V, w"),
    ("eigendecompose", "swapped-outputs", "return np.linalg.svd(C)[:2]"),
    ("eigendecompose", "vectors-as-rows", "return np.linalg.svd(C)[1:]"),
    ("eigendecompose", "not-unit-length", "w, V = np.linalg.eig(C); return w, V / abs(V).sum(0)"),
    (
        "eigendecompose",
        "not-unit-length",
        "w, V = np.linalg.eigh(C); return w, V / np.linalg.norm(V)",
    ),
    ("eigendecompose", "squared-values", "w, V = np.linalg.eig(C); return w * w, V"),
    ("eigendecompose", "unpaired", "w, V = np.linalg.eig(C); return np.sort(w), V"),
    ("eigendecompose", "unpaired", "w, V = np.linalg.eig(C); return np.sort(w)[::-1], V"),
    ("eigendecompose", "unpaired", "w, V = np.linalg.eigh(C); return w, V[:, ::-1]"),
    ("eigendecompose", None, "return np.diag(C), np.eye(len(C))"),
    ("sort_eigenpairs", "not-sorted", "sorted(w); return w, V"),
    (
        "sort_eigenpairs",
        "ascending",
        "p = sorted(zip(w, V.T), key=lambda p: p[0]); return [a for a, _ in p], np.array([b for _, b in p]).T",
    ),
    ("sort_eigenpairs", "only-reversed", "return np.flip(w), np.fliplr(V)"),
    (
        "sort_eigenpairs",
        "vectors-not-reordered",
        "w = np.sort(w)[::-1]; return w, V[:, np.argsort(-w)]",
    ),
    (
        "sort_eigenpairs",
        "rows-reordered",
        PAIRS.format("V") + "return [a for a, _ in p], [b for _, b in p]",
    ),
    (
        "sort_eigenpairs",
        "vectors-as-rows",
        PAIRS.format("V.T") + "return [a for a, _ in p], [b for _, b in p]",
    ),
    (
        "sort_eigenpairs",
        "tie-crash",
        "d = dict(zip(w, V.T)); s = sorted(d)[::-1]; return s, np.array([d[a] for a in s]).T",
    ),
    ("variance_explained", "percent", "return [a / sum(w) * 100 for a in w]"),
    ("variance_explained", "cumulative", "return (w / w.sum()).cumsum()"),
    ("variance_explained", "squared-values", "return np.square(w) / w.dot(w)"),
    ("variance_explained", "root-values", "return w**0.5 / sum(w**0.5)"),
    ("variance_explained", "divides-by-largest", "return w / w[0]"),
    ("variance_explained", "integer-input", "r = w.copy(); r[:] = w / w.sum(); return r"),
    ("variance_explained", "sorts-values", "return np.sort(w / w.sum())[::-1]"),
    ("select_components", "index-not-count", "return int(np.argmax(r.cumsum() >= t))"),
    ("select_components", "index-not-count", "return (r.cumsum() < t).sum()"),
    ("select_components", "strict-threshold", "return np.argmax(r.cumsum() > t) + 1"),
    (
        "select_components",
        "not-cumulative",
        "return next((i + 1 for i, a in enumerate(r) if a >= t), len(r))",
    ),
    ("select_components", "not-cumulative", "return np.where(r >= t)[0][0] + 1"),
    ("select_components", "fixed-threshold", "return np.argmax(r.cumsum() >= 0.95) + 1"),
    ("select_components", "round-off-at-one", "return np.where(r.cumsum() >= t)[0][0] + 1"),
    (
        "select_components",
        "round-off-at-one",
        "return next((k + 1 for k, a in enumerate(r.cumsum()) if a >= t), None)",
    ),
    ("select_components", "ignores-argument", "return 1"),
    ("select_components", None, "return min(np.searchsorted(r.cumsum(), t) + 2, len(r))"),
    ("project", "vectors-as-rows", "return (V[:k] @ Z.T).T"),
    ("project", "fixed-k", "return Z.dot(np.column_stack([V[:, 0], V[:, 1]]))"),
    ("project", "last-components", "return (Z @ V)[:, -k:]"),
    ("project", "transposed-scores", "return V.T[:k].dot(Z.T)"),
    ("project", "reconstruction", "W = V[:, :k]; return Z @ (W @ W.T)"),
    ("project", "recentres-input", "S = Z @ V[:, :k]; return S - S.mean(0)"),
    ("project", "recentres-input", "return standardize(Z) @ V[:, :k]"),
    ("project", None, "return 2 * Z @ V[:, :k]"),
    ("pca", "no-return", "standardize(X)"),
]


@pytest.mark.parametrize(
    ("name", "mistake", "body"), SPELLINGS, ids=[f"{s[0]}-{s[1]}" for s in SPELLINGS]
)
def test_a_mistake_gets_its_name_and_an_unknown_one_an_example(grade, name, mistake, body):
    result = grade(LESSON + answers(**{name: f"def {name}({SIGNATURES[name]}):\n    {body}"}))
    exercise = result.exercises[name]
    assert exercise.mistake == mistake
    assert losses(result) == {name}
    assert exercise.convention == (
        mistake in ("sample-std", "divides-by-n", "percent", "strict-threshold")
    )
    assert exercise.score > exercise.max_score / 2 or not exercise.convention
    if mistake is None:
        assert exercise.comparison.got != exercise.comparison.expected != ""


def test_rows_for_columns_is_shown_three_by_three(grade):
    source = answers(
        eigendecompose="def eigendecompose(C):\n    w, V = np.linalg.eigh(C)\n    return w, V.T"
    )
    exercise = grade(source).exercises["eigendecompose"]
    assert "rows" in exercise.message and "columns" in exercise.message
    assert exercise.comparison.inputs == "C = [6   2   1]\n    [2   3  -1]\n    [1  -1   4]"


def test_a_lesser_mistake_follows_the_leading_one(grade):
    source = answers(
        standardize="def standardize(X):\n    return (X - X.mean(0)) / X.std(0, ddof=1)"
    )
    exercise = grade(source).exercises["standardize"]
    assert exercise.mistake == "sample-std"
    assert "all the same" in exercise.also[0]
    assert exercise.score < 15 * 0.8


def test_an_error_shows_the_students_own_line(grade):
    source = answers(
        project="def project(Z, vectors, k):\n    print('shape', Z.shape)\n    return Z.dott(vectors)"
    )
    exercise = grade(source).exercises["project"]
    assert "no such thing as `Z.dott`" in exercise.message and "AttributeError" in exercise.advice
    assert (exercise.source_line, exercise.printed) == ("return Z.dott(vectors)", "shape (4, 3)\n")
