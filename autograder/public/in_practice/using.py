"""Drivers: they put an estimator to work, and report what it gave as plain data."""

import copy
import functools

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
    _fit(model, earlier_X)  # and read, as an attribute may be kept from its first use
    return _fit(model, X)


def round_trip(answer, n_components, X, new_rows):
    model = answer(n_components)
    report = _fit(model, X)
    scores = model.transform(new_rows)
    report["scores"] = copy.deepcopy(scores)
    report["rebuilt"] = model.inverse_transform(scores)
    return report | {"scores kept": not np.any(np.abs(np.subtract(scores, report["scores"])) > 0)}


def in_pipeline(answer, n_components, X, y, new_rows):
    from sklearn.pipeline import Pipeline  # only where a model runs: it is slow to import

    pipeline = Pipeline([("pca", answer(n_components)), ("fit_y", _least_squares()())])
    return {"predictions": pipeline.fit(X, y).predict(new_rows)}


@functools.cache
def _least_squares():
    from sklearn.base import BaseEstimator

    class LeastSquares(BaseEstimator):
        """A regression that takes any container, and is quicker than scikit-learn's."""

        def fit(self, scores, y):
            self.slopes_ = np.linalg.lstsq(_with_ones(scores), y)[0]
            return self

        def predict(self, scores):
            return _with_ones(scores) @ self.slopes_

    return LeastSquares


def warm_up():
    """Runs in the process that workers are forked from, so that each is spared this setup."""
    import pandas as pd
    from sklearn.preprocessing import FunctionTransformer

    for rows in (np.eye(3), pd.DataFrame(np.eye(3))):
        in_pipeline(lambda _: FunctionTransformer(validate=True), 3, rows, np.ones(3), rows)


def _with_ones(scores):
    numbers = np.asarray(scores).real  # from NumPy 2.5, `eig` gives complex numbers
    return np.column_stack([numbers, np.ones(len(numbers))])


def _fit(model, X):
    returned = model.fit(X)
    # Copies, as a later call may change them.
    learnt = {name: copy.deepcopy(getattr(model, name, None)) for name in LEARNT}
    return {"returns self": returned is model, "learnt": learnt}
