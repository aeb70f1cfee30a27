"""Plain Python values are compared, and shown, as a first-year course needs."""

import itertools
import math
from collections import deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from pcakit import Mismatch, assert_close, assert_equal_count, same, wire
from pcakit.diagnosis.values import show
from pcakit.sandboxes.confinement import unavailable

HUGE = math.factorial(2000)
DIFFERENT = [
    *(None, "None", True, 1, "1", "", [], {}, set(), (1,), [1], [True], {1}, HUGE, HUGE + 1, -HUGE),
    *({1: "a"}, {"1": "a"}, {"a": 1}, {"a ": 1}, {"": 1}, {None: 1}, {"None": 1}),
    *({"a": "b c"}, {"a": "b c "}, {"a": {}}, [{}], [[1, 10**15]], [[0, 10**15]]),
    *([1, 10**15], [0, 10**15], [-1, 2**63], [-1, 2**63 + 1], [[True]], [[1]]),
    *(list(range(15)), list(range(16)), math.inf, -math.inf),
]


def test_different_values_look_different():
    for first, second in itertools.combinations(map(show, DIFFERENT), 2):
        assert first and first != second


@pytest.mark.parametrize(
    "value",
    [[3, 1, 2], [True, False], {2, 10}, {1: "a"}, {}, (1,), ["a  b"], [{1: 2}], ([1], None)],
)
def test_a_short_value_looks_as_it_is_typed(value):
    assert show(value) == repr(value).replace("{10, 2}", "{2, 10}")


def test_an_infinity_must_have_its_sign():
    assert same({"a": math.inf}, {"a": math.inf}) and same(np.array([1, np.inf]), [1.0, math.inf])
    assert not same(-math.inf, math.inf) and not same([1.0, math.nan], [1.0, math.inf])


@pytest.mark.parametrize(
    "value",
    [Fraction(1, 3), [Decimal("0.1")], range(3), deque("ab"), {1: 2}.items(), {1: 2}.keys()],
)
def test_what_an_answer_returns_agrees_with_the_same_from_the_solution(value):
    assert same(wire.decode(wire.encode(value, 1000)), value)


def test_long_integers_meet_floats():
    assert same(10**30, 1e30) and same([1, 10**30], [1.0, 1e30]) and not same(HUGE, 1e30)
    for wrong in (None, 1.0, [HUGE]):
        with pytest.raises(Mismatch):
            assert_close(wrong, HUGE)
    with pytest.raises(Mismatch):
        assert_equal_count(float(2**53), 2**53 + 1)


def with_exercise(course, solution, examples, check):
    """Makes week1 one exercise, `f`, whose hidden test is the line `check`."""
    config = course / "course_config.py"
    config.write_text(config.read_text().replace('"count_words"', '"f"', 1))
    test = '\n\n@pytest.mark.exercise("f")\ndef test_f(student):\n    """F."""\n    {}\n'
    fenced = f"    ### BEGIN SOLUTION\n    return {solution}\n    ### END SOLUTION\n"
    for name, text in {
        "solutions/week1.py": f'\n\ndef f(x):\n    """F."""\n{fenced}',
        "solutions/week1.md": "\n```python\n# exercise: f\n```\n",
        "autograder/hidden/week1/examples.py": f'EXAMPLES["f"] = [{examples}]\n',
        "autograder/public/week1/test_week1.py": test.format("student.check_examples()"),
        "autograder/hidden/week1/test_hidden_week1.py": test.format(check),
    }.items():
        (course / name).write_text((course / name).read_text() + text)


def verified(course, run):
    run("build", "--assignment", "week1", cwd=course)
    return run("verify", "--assignment", "week1", "--seeds", 1, cwd=course, status=1)


def test_verify_finds_graders_that_only_ever_expect_true(small_course, run):
    with_exercise(small_course, "x > 0", "Example(1), Example(2)", "assert student.f(9) is True")
    assert "f earns marks for returning True" in verified(small_course, run)


@pytest.mark.skipif(bool(unavailable()), reason="an unconfined answer can open any file")
def test_verify_says_why_an_answer_cannot_open_a_hidden_file(small_course, run):
    example = 'Example("data/word.txt")'
    with_exercise(small_course, "open(x).read()", example, 'assert "def" in student.f(__file__)')
    (small_course / "data").mkdir(exist_ok=True)
    (small_course / "data/word.txt").write_text("word")
    printed = verified(small_course, run)
    assert "Error" in printed and "write that in a driver" in printed
