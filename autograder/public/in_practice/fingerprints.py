"""What counts in a result, for answers that may differ in their signs and their accuracy."""

import numpy as np

from pcakit.compare import TOLERANCE, Mismatch, as_array, as_pair, require
from public.signs import without_signs

RIGHT = "right"
ITERATION_TOLERANCE = 0.01


def _pair(result):
    first, second = as_pair(result)
    swapped = as_array(first, 1).ndim == 2 and as_array(second, 1).ndim == 1
    values, vectors = (second, first) if swapped else (first, second)
    return not swapped, as_array(values, 1), as_array(vectors)


def leading_pairs(result, X, k):
    """The same for any signs, even of a wrongly sliced factor."""
    in_order, values, vectors = _pair(result)
    return {
        "the values come first": in_order,
        "the values": values,
        "the entries of vectors": np.abs(vectors),
        "each column of vectors is a principal direction": _are_principal(vectors, X),
    }


def _are_principal(vectors, X):
    """Whether X's covariance only stretches these unit columns."""
    if vectors.ndim != 2 or len(vectors) != X.shape[1] or not vectors.size:
        return False
    scores = X @ vectors
    images = X.T @ (scores - scores.mean(axis=0))
    along = vectors * (vectors * images).sum(axis=0)
    return bool(np.abs(images - along).max() <= 10 * TOLERANCE * np.abs(images).max())


def iterated_pairs(result, C, k):
    """Each aspect as "right" or as what is amiss, within the tolerance that the stub gives."""
    in_order, values, vectors = _pair(result)
    axes, spectrum, _ = np.linalg.svd(C)
    in_rows = vectors.shape != (len(C), k) and vectors.shape == (k, len(C))
    vectors = vectors.T if in_rows else vectors
    wanted = f"where {(k,)} and {(len(C), k)} were expected"
    require(
        values.shape == (k,) and vectors.shape == (len(C), k),
        f"has shapes {values.shape} and {vectors.shape}, {wanted}",
    )
    lengths = np.linalg.norm(vectors, axis=0)
    finite = bool(np.isfinite(values).all() and np.isfinite(lengths).all() and lengths.all())
    backwards = k > 1 and _judge_values(values[::-1], spectrum[:k]) == RIGHT
    aspects = {
        "the numbers are finite, and no vector is 0": finite,
        "the values come first": in_order,
        "each vector is a column": not in_rows,
        "the largest value comes first": not backwards,
        "each vector has length 1": bool(np.abs(lengths - 1).max() <= ITERATION_TOLERANCE),
    }
    # Past the first fault, what comes back hangs on where the iteration happened to start.
    for aspect, holds in aspects.items():
        if not holds:
            return {aspect: False}
    aspects["the vectors' directions"] = found = _judge_directions(vectors / lengths, axes[:, :k])
    if found in (RIGHT, "the first is found again"):
        aspects["the values"] = _judge_values(values, spectrum[:k])
    return aspects


def _judge_directions(units, axes):
    cosines = (units * axes).sum(axis=0)
    close = np.abs(units * np.sign(cosines) - axes).max(axis=0) <= ITERATION_TOLERANCE
    if close.all():
        return RIGHT
    if np.abs(cosines).min() > 0.9 or (not close[0] and abs(cosines[0]) > 0.8):
        return "nearly right"
    if close[0] and abs(units[:, 1] @ axes[:, 0]) > 0.999:
        return "the first is found again"
    return "only the first is right" if close[0] else "wrong"


def _judge_values(values, spectrum):
    def near(wanted):
        return np.abs(values / wanted - 1) <= ITERATION_TOLERANCE

    if near(spectrum).all():
        return RIGHT
    if near(spectrum[0]).all():
        return "all are the first"
    if not near(spectrum)[0]:
        return "wrong"
    rest_vanish = np.abs(values[1:]).max() <= ITERATION_TOLERANCE * spectrum[-1]
    return "all but the first are 0" if rest_vanish else "only the first is right"


def estimator(report, n_components, X, *args):
    """The same whichever components are negated, as long as their scores are too."""
    if "predictions" in report:
        return {"a Pipeline's predictions": _numbers(report["predictions"], 1)}
    aspects = {"fit returns self": report["returns self"]}
    for name, value in report["learnt"].items():
        aspects[name] = _numbers(value, 2 if name == "components_" else 1)
    rows = aspects["components_"]
    in_columns = not isinstance(rows, str) and _are_principal(rows, X) > _are_principal(rows.T, X)
    rows = rows.T if in_columns else rows
    aspects["each component is a row of components_"] = not in_columns
    if isinstance(rows, str) or not _are_principal(rows.T, X):
        # Whatever follows from these hangs on a solver's choice of signs.
        return aspects | {"components_": rows if isinstance(rows, str) else np.abs(rows)}
    aspects["components_"] = without_signs(rows.T).T
    if "scores" in report:
        scores = _numbers(report["scores"], 2)
        signs = np.sign((rows * aspects["components_"]).sum(axis=1))
        if np.ndim(scores) == 2:
            scores = scores * signs if scores.shape[1] == len(signs) else np.abs(scores)
        aspects["transform(new_rows)"] = scores
    if "rebuilt" in report:
        aspects["inverse_transform of those scores"] = _numbers(report["rebuilt"], 2)
        aspects["inverse_transform leaves its argument unchanged"] = report["scores kept"]
    return aspects


def _numbers(value, ndim):
    try:
        return as_array(value, ndim)
    except Mismatch as mismatch:
        return "missing, or None" if value is None else mismatch.reason
