"""Libraries do slow setup on first use. The fork server uses them once, to spare each worker."""

import contextlib
import functools
import io
import pickle
import sys
from typing import Any

import numpy as np

from pcakit.execution.executor import LiveExecutor
from pcakit.execution.protocol import Call, Load
from pcakit.model.settings import Limits

_EVERYDAY: list[Any] = [np.mean, np.std, np.sum, np.cumsum, np.argsort, np.cov, np.transpose]
_EVERYDAY += [np.linalg.eig, np.linalg.eigh, np.linalg.svd]


def rehearse(limits: Limits) -> None:
    """Called after each round of imports. A public helper may take part, with a `warm_up()`."""
    _rehearse_calls(limits)
    if "matplotlib.pyplot" in sys.modules:
        _rehearse_drawing()
    for module in [module for name, module in sys.modules.items() if name.startswith("public.")]:
        with contextlib.suppress(Exception):  # it only saves time
            module.warm_up()


@functools.cache
def _rehearse_calls(limits: Limits) -> None:
    def typical(table: np.ndarray) -> object:
        return [function(table * 2 - 1) for function in _EVERYDAY]

    executor = LiveExecutor(limits, {"typical": typical})
    for request in [Load("typical"), *[Call((np.eye(3),), {})] * 20]:
        executor.handle(pickle.dumps(request))


@functools.cache
def _rehearse_drawing() -> None:
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots()
    for draw in (ax.bar, ax.plot, ax.scatter):
        draw([1, 2], [3, 4], label="a")
    ax.legend()
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)
