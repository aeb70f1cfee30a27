"""Drivers: they put an estimator to work, and report what it gave as plain data."""

import copy

import numpy as np

LEARNT = [
    "mean_",
    "explained_variance_",
    "components_",
    "explained_variance_ratio_",
    "n_components_",
]


def fit(answer, n_components, X):
    return _fit(answer(n_components), X)


def fit_again(answer, n_components, X, earlier_X):
    model = answer(n_components)
    model.fit(earlier_X)
    return _fit(model, X)


def transform(answer, n_components, X, new_rows):
    model = answer(n_components)
    return _fit(model, X) | {"scores": model.transform(new_rows)}


def round_trip(answer, n_components, X, new_rows):
    model = answer(n_components)
    report = _fit(model, X)
    scores = model.transform(new_rows)
    report["scores"] = copy.deepcopy(scores)
    report["rebuilt"] = model.inverse_transform(scores)
    return report | {"scores kept": not np.any(np.abs(np.subtract(scores, report["scores"])) > 0)}


def in_pipeline(answer, n_components, X, y, new_rows):
    # Only where a model runs: scikit-learn is slow to import.
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import FunctionTransformer

    # A regression refuses np.matrix, and the complex numbers that `eig` gives from NumPy 2.5.
    plain = FunctionTransformer(lambda scores: np.asarray(scores).real)
    pipeline = Pipeline(
        [("pca", answer(n_components)), ("plain", plain), ("fit_y", LinearRegression())]
    )
    return {"predictions": pipeline.fit(X, y).predict(new_rows)}


def _fit(model, X):
    returned = model.fit(X)
    # Copies, as a later call may change them.
    learnt = {name: copy.deepcopy(getattr(model, name, None)) for name in LEARNT}
    return {"returns self": returned is model, "learnt": learnt}
