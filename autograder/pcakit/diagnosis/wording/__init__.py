"""What is said for each kind of clue. It tells where and what kind, and never the repaired code.

`{code}` is the marked code. `{0}` is the code of a clue's first part, and `{0.value}` says what
that held. `{parts}` says so for every part, except for one that the message names as `{0}`.
"""

from typing import NamedTuple


class Words(NamedTuple):
    label: str  # beside the mark under the line
    message: str
    advice: str = ""
    # A slip is code that does not do what its author plainly meant. It has a name of its own.
    slip: str | None = None


AGAIN = Words("here too", "The same goes for this line.")
BY_HAND = "Work the example through by hand, and compare each step with what this line gives."
