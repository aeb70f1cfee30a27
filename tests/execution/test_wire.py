"""The wire format keeps plain data whole, and turns anything else into a verdict."""

import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from pcakit import wire
from pcakit.compare import Mismatch, assert_close, same
from pcakit.diagnosis.stored import from_stored, rounded, to_stored
from pcakit.grading.exercises import ExerciseGrader
from pcakit.grading.graders import AssignmentGraders
from pcakit.reading.choosing import choose
from pcakit.render.html import render_exercises
from pcakit.sandboxes.in_process import InProcessChannel
from support import solution

ROOM = 2**20
any_array = arrays.arrays(
    st.sampled_from(["f8", "i8", "c16", "?"]),
    arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=5),
)
leaves = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-(10**90), 10**90)
    | st.complex_numbers()
    | st.floats()
    | st.text()
    | st.binary()
    | any_array
)
keys = st.recursive(
    st.none() | st.integers() | st.text(), lambda inner: st.tuples(inner, inner), max_leaves=3
)
plain_data = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.dictionaries(keys, inner, max_size=3)
        | st.frozensets(keys, max_size=1)
    ),
    max_leaves=8,
)
tags = st.sampled_from(
    ["array", "dict", "bytes", "opaque", "table", "set", "tuple", "integer", "complex", "<f8", "O"]
)
forged_trees = st.recursive(
    st.none() | st.integers() | st.integers(-1, 9) | st.floats() | tags,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(tags, inner, max_size=2),
)


def across(value):
    return wire.decode(wire.encode(value, ROOM))


def forged(tree, data=b""):
    header = json.dumps(tree).encode()
    return wire.LENGTH.pack(len(header)) + header + data


@given(plain_data)
def test_plain_data_arrives_unchanged(value):
    assert repr(across(value)) == repr(value)


@given(st.binary() | st.builds(forged, forged_trees, st.binary(max_size=80)))
def test_any_bytes_give_plain_data_or_a_wire_error(message):
    try:
        value = wire.decode(message)
    except wire.WireError:
        return
    assert isinstance(
        value,
        bool
        | int
        | float
        | str
        | bytes
        | list
        | tuple
        | set
        | complex
        | dict
        | np.ndarray
        | wire.Opaque
        | wire.Table
        | None,
    )


@pytest.mark.parametrize(
    "tree",
    [
        {"array": ["O", [1], 0]},
        {"array": ["<f8", [10**12], 0]},
        {"array": ["<f8", [0, 10**9], 0]},
        {"array": ["<f8", [-1], 0]},
        [{"array": ["<f8", [1], 0]}] * 2,
        json.loads("[" * 150 + "]" * 150),
        {"set": [{"integer": hex(n * (2**61 - 1))} for n in range(100)]},
        {"set": [[1]]},
    ],
)
def test_a_small_message_cannot_claim_much(tree):
    with pytest.raises(wire.WireError):
        wire.decode(forged(tree, bytes(8)))


@pytest.mark.parametrize(
    "value",
    [
        (1, 2.0),
        iter([1, 2]),
        [np.float32(1), Decimal(2)],
        np.array([1, 2], dtype=object),
        np.array([1 + 1e-14j, 2]),
        np.ma.array([1, 2]),
        np.matrix([1, 2]),
        pd.Series([1, 2]),
        pd.DataFrame({"a": [1, 2]}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_container_does_not_matter(value):
    assert same(across(value), [1, 2])


@pytest.mark.parametrize(
    ("got", "expected", "agree"),
    [
        (10**30, 10**30, True),
        (10**30 + 1, 10**30, False),
        (1_000_001, 1_000_000, False),
        (1_000_001.0, 1_000_000, False),
        (2.0000000001, 2, True),
        ((1_000_001, 0.5), (1_000_000, 0.5), False),
        (np.array([1_000_001, 2]), [1_000_000, 2], False),
        ({2, 1}, {1, 2}, True),
        ([1, 2], {1, 2}, False),
        ({(1, 2): "a"}, {(1, 2): "a"}, True),
        ({"1": "a"}, {1: "a"}, False),
        (np.array([True, False]), np.array([True, False]), True),
        (np.array([True, True]), [True, False], False),
        (True, 1, False),
        (1j, 1j, True),
        ([], [], True),
        (None, [], False),
    ],
    ids=str,
)
def test_plain_values_compare_as_python_does(got, expected, agree):
    assert same(across(got), expected) is agree
    assert (
        same(across(got), from_stored(json.loads(json.dumps(to_stored(rounded(expected))))))
        is agree
    )


def test_assert_close_is_exact_for_whole_numbers():
    with pytest.raises(Mismatch):
        assert_close([10**6 + 1], [10**6])


class EqualToEverything:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    "value",
    [
        EqualToEverything(),
        [[1, 1]],
        1,
        [1, np.nan],
        [1, 1 + 0.1j],
        ["1", "1"],
        [True, True],
        np.ma.array([1, 1], mask=[0, 1]),
    ],
)
def test_nothing_is_broadcast_or_taken_on_trust(value):
    with pytest.raises(Mismatch):
        assert_close(across(value), [1, 1])


@pytest.mark.parametrize(
    "value",
    [np.broadcast_to(1.0, (10**5, 10**5)), range(10**12), "x" * 2 * ROOM],
    ids=["view", "range", "text"],
)
def test_a_huge_value_is_refused_before_it_is_built(value):
    with pytest.raises(wire.TooLarge):
        wire.encode(value, ROOM)


class Liar:
    """In a worker's place, sends whatever it is given."""

    def __init__(self, messages):
        self.messages, self.sent = messages, 0

    def handle(self, request):
        self.sent += 1
        return self.messages[self.sent % len(self.messages)]

    def close(self):
        pass


@pytest.fixture(scope="module")
def kit(course):
    return AssignmentGraders(course, "from_scratch", hidden=True)


errors = st.dictionaries(st.sampled_from(["type", "text", "filename", "line"]), plain_data)
facts = st.dictionaries(st.sampled_from(["numbers", "variables", "unused"]), plain_data)
replies = st.dictionaries(
    st.sampled_from(["value", "error", "mutated", "banned", "printed", "converted"]),
    plain_data | errors | facts | st.tuples(any_array, any_array),
)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(
    st.lists(
        st.binary() | replies.map(lambda reply: wire.encode(reply, ROOM)), min_size=1, max_size=3
    ),
    st.data(),
)
def test_whatever_a_worker_sends_it_gets_a_verdict(kit, messages, data):
    [work] = choose({"a.py": solution().encode()}, kit.course.config, kit.assignment).rivals
    name = data.draw(st.sampled_from(list(kit.settings.exercises)))
    grader = ExerciseGrader(
        kit, work, lambda _: InProcessChannel(Liar(messages)), "seed", replays=True
    )
    result = grader.grade([name])[name]
    assert result.status in ("failed", "crashed")
    assert result.credit == 0
    assert name in render_exercises({name: result})
