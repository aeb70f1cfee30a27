"""What is said for each kind of clue. It tells where and what kind, and never the repaired code.

`{code}` is the marked code. `{0}` is the code of a clue's first part, and `{0.value}` says what
that held. `{parts}` lists all but the first `{0}` that way, or all of them if there is no `{0}`.
"""

from typing import NamedTuple


class Words(NamedTuple):
    label: str  # beside the mark under the line
    message: str
    advice: str = ""
    # A slip is code that does not do what its author plainly meant. It has a name of its own.
    slip: str | None = None


BY_HAND = "Work the example through by hand, and compare each step with what this line gives."
