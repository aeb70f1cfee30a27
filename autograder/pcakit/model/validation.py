"""Checks on settings, whose messages name the field."""

import math
from typing import Any


def require_setting(holds: bool, name: str, wanted: str, value: object) -> None:
    if not holds:
        raise ValueError(f"{name} must be {wanted}, not {value!r}")


def require_number(name: str, value: Any, *, zero: bool = False, most: float = math.inf) -> None:
    wanted = "a number " + ("from 0" if zero else "above 0")
    wanted += f" up to {most:g}" if most < math.inf else ""
    is_number = type(value) in (int, float) and math.isfinite(value)
    require_setting(is_number and 0 <= value <= most and (zero or value > 0), name, wanted, value)


def require_modules(name: str, value: object) -> None:
    holds = isinstance(value, list | tuple) and all(
        isinstance(item, str) and all(part.isidentifier() for part in item.split("."))
        for item in value
    )
    require_setting(holds, name, 'a list of dotted names, such as ["scipy.stats"]', value)


def require_table(name: str, table: Any, kind: type) -> None:
    require_setting(
        isinstance(table, dict) and bool(table), name, "a dict with an entry or more", table
    )
    for key, value in table.items():
        require_setting(
            isinstance(key, str) and key.isidentifier(), f"each key of {name}", "a name", key
        )
        require_setting(
            isinstance(value, kind), f"{name}[{key!r}]", f"an {kind.__name__}(...)", value
        )
