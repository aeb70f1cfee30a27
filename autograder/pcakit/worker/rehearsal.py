"""Libraries set much up on first use. Done once in the fork server, no worker does it again."""

import functools
import io
import pickle
import sys

import numpy as np

from pcakit.config import Limits
from pcakit.worker.host import LiveHost
from pcakit.worker.protocol import Call, Load


def rehearse(limits: Limits) -> None:
    _rehearse_calls(limits)
    if "matplotlib.pyplot" in sys.modules:
        _rehearse_drawing()


@functools.cache
def _rehearse_calls(limits: Limits) -> None:
    def typical(table: np.ndarray) -> object:
        square = np.cov((table - table.mean(axis=0)) / np.std(table, axis=0), rowvar=False)
        solved = np.linalg.eig(square), np.linalg.eigh(square), np.linalg.svd(square)
        return solved, table @ square[:, np.argsort(square[0])], np.sum(np.cumsum(table) > 1)

    host = LiveHost(limits, {"typical": typical})
    host.handle(Load("typical", {}, frozenset(), ("nothing",), ()))
    for _ in range(20):
        host.handle(pickle.loads(pickle.dumps(Call((np.eye(4, 3),), {}))))


@functools.cache
def _rehearse_drawing() -> None:
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots()
    for draw in (ax.bar, ax.plot, ax.scatter):
        draw([1, 2], [3, 4], label="a")
    ax.legend()
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)
