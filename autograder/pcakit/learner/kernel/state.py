"""Keeps a check from changing the learner's variables, random numbers and figures."""

import collections
import contextlib
import copy
import random
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

_CHANGEABLE = (list, dict, set, collections.deque, random.Random)
_GENERATORS = (np.random.Generator, np.random.RandomState)


@contextlib.contextmanager
def left_as_found(namespace: dict[str, Any]) -> Iterator[None]:
    with _variables(namespace), _random_numbers(), np.printoptions(), _figures():
        yield


def working_copies(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Copies of the variables that an answer could change in place.

    Other objects stay themselves, since an answer may tell them apart with `is`.
    """
    copies, shared = {}, dict[int, Any]()
    for name, value in variables.items():
        if isinstance(value, _CHANGEABLE + _GENERATORS) or hasattr(type(value), "__deepcopy__"):
            with contextlib.suppress(Exception):  # such as a list that holds an open file
                copies[name] = copy.deepcopy(value, shared)
    return copies


@contextlib.contextmanager
def _variables(namespace: dict[str, Any]) -> Iterator[None]:
    before = dict(namespace)
    try:
        yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)


@contextlib.contextmanager
def _random_numbers() -> Iterator[None]:
    seeding = vars(np.random.bit_generator)
    pythons, numpys, entropy = random.getstate(), np.random.get_state(), seeding["randbits"]
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
        seeding["randbits"] = entropy


@contextlib.contextmanager
def _figures() -> Iterator[None]:
    """pyplot forgets the learner's figures meanwhile, so even `plt.close("all")` spares them."""
    with contextlib.ExitStack() as undo:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            registry = sys.modules["matplotlib._pylab_helpers"].Gcf
            undo.callback(setattr, registry, "figs", registry.figs)
            registry.figs = collections.OrderedDict()
            pyplot.draw_if_interactive()  # loads the backend, whose settings must outlast the check
            undo.enter_context(pyplot.rc_context())
        try:
            yield
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
