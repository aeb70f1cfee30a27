"""Clues come back from a student's process, so they may hold anything at all."""

from hypothesis import given
from hypothesis import strategies as st

from pcakit.diagnosis.excerpts import Sources
from pcakit.diagnosis.merging import read_clues

NUMBERS = st.integers(-3, 9) | st.floats() | st.none() | st.just("SECRET")
SPANS = st.lists(NUMBERS, min_size=3, max_size=5) | st.just([1, 0, 1, 3])
PARTS = st.tuples(SPANS, st.sampled_from(["an array", "SECRET", 3]), st.lists(NUMBERS) | NUMBERS)
CLUES = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["axis", "inner-sizes", "call-fails", "SECRET", None]),
        "file": st.sampled_from(["own", "own", "SECRET", []]),
        "span": SPANS,
        "parts": st.lists(PARTS, max_size=3),
        "mistake": NUMBERS,
    }
)


@given(st.lists(CLUES | NUMBERS, max_size=3) | NUMBERS)
def test_no_words_of_a_damaged_clue_reach_the_student(clues):
    sources = Sources({"own": "a = b @ c\nreturn a"}.__getitem__, lambda _, n: (f"line {n}", "a"))
    assert "SECRET" not in repr(read_clues(clues, sources))
