"""An engine for auto-graded Python courses. It knows nothing of the subject being taught.

An author imports everything from here: `from pcakit import Exercise, Example, assert_close`.
"""

import importlib
from typing import Any

__version__ = "0.2.0"

_AUTHORS_NAMES = {
    "pcakit.config": "Assignment Config Deadline Exercise LatePolicy Library Limits",
    "pcakit.compare": (
        "Mismatch as_array as_pair assert_close assert_close_up_to_sign assert_equal "
        "assert_equal_count require same with_shape"
    ),
    "pcakit.model.mistakes": "Example mistake",
}


def __getattr__(name: str) -> Any:
    """Imports late: most commands need no NumPy, and a confined worker has few modules."""
    for module, names in _AUTHORS_NAMES.items():
        if name in names.split():
            return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module 'pcakit' has no attribute {name!r}")
