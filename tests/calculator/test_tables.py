from fractions import Fraction

import numpy as np
import pytest

from boundcalc import HypothesisError, InputError, RefutedWarning, bound, evaluate, table
from tests.references import mp


def points(**ranges):
    return [tuple(row.parameters.values()) for row in table("A.3", **ranges)]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("1..4", "1 2 3 4"),
        ("1..2:0.25", "1 1.25 1.5 1.75 2"),
        ("1..1.3:0.1", "1 1.1 1.2 1.3"),
        ("1..2:0.7", "1 1.7"),
        ("10..1e4:x10", "10 100 1000 10000"),
        ("1..100:x3", "1 3 9 27 81"),
        ("8..1:x1/2", "8 4 2 1"),
        ("3..1:-1", "3 2 1"),
        ("1, 7/3,sqrt(2), 5..6", "1 7/3 sqrt(2) 5 6"),
        ("max(1,2),3", "2 3"),
        ("1..pi", "1 2 3"),
        ("1..2:xsqrt(2)", "1 sqrt(2) 2"),
        (range(1, 8, 3), "1 4 7"),
        (np.array([1.1, 2]), "1.1 2"),
        ((value for value in (1, Fraction(3, 2))), "1 1.5"),
    ],
)
def test_lists_and_ranges(given, expected):
    assert [value for (value,) in points(L=given)] == expected.split()


def test_a_range_may_depend_on_another_in_any_order():
    assert points(q="d+1..d+2", d="1..2") == [("2", "1"), ("3", "1"), ("3", "2"), ("4", "2")]
    assert points(d="1..3", q="2..d") == [("2", "2"), ("3", "2"), ("3", "3")]


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        ({"L": "1,000"}, "commas make a list"),
        ({"L": "1..1e7"}, "1,000,000 cells"),
        ({"d": "1..1000", "q": "1..1001"}, "1,000,000 cells"),
        ({"d": "1..1e6", "q": "d..2d+1e5"}, "1,000,000 cells"),
        ({"L": "1..2:0"}, "never ends"),
        ({"L": "1..2:x1"}, "never ends"),
        ({"L": "1..1e9:x1.00001"}, "steps"),
        ({"L": "0..8:x2"}, "needs numbers"),
        ({"L": "4..1"}, "is empty"),
        ({"L": "1..inf"}, "1,000,000 cells"),
        ({"L": "1...4"}, "cannot read the range"),
        ({"L": "1..q"}, "needs numbers"),
        ({"d": "1..q", "q": "d..3"}, "depend on themselves"),
        ({"l": "1..2"}, "Did you mean L"),
        ({"L": []}, "no values"),
    ],
)
def test_bad_ranges_are_refused(ranges, words):
    with pytest.raises(InputError, match=words):
        table("A.3", **ranges)


@pytest.mark.parametrize(
    ("id", "ranges"),
    [
        ("A.3", {"d": "1,2,2.5,40", "q": "d-1..d+1:0.5,d+1e-60", "L": "0.5,1,sqrt(2),1e40"}),
        ("A.3", {"L": "1,3", "q": "1..4", "d": "1..3"}),
        ("A.8", {"d": "2,4", "q": "1..3:0.5", "L": "1,2", "T": "4,16,256,inf"}),
        ("lipschitz.range-T", {"T": "1,1e9", "d": "1..2", "L": "1,1e9", "q": "1,2.5"}),
        ("relu.sparse", {"d": "1..1e6:x10", "k": "1..3"}),
        ("G.8", {"d": 2, "k": "1..4", "depth": "2,50", "s": "1/4,1", "sigma0": 0}),
        ("G.8.minimax", {"d": 2, "k": "1..2", "depth": 3, "q": "1/2,2", "activation": "relu,tanh", "B": "1,2"}),
        ("network.l1", {"d": "1,9", "k": "2", "depth": "2..4", "B": 1, "s": 1, "sigma0": 0, "rho": 1}),
    ],
)
def test_each_cell_is_what_eval_gives(id, ranges):
    for row in table(id, **ranges):
        try:
            assert row.value == evaluate(id, **row.parameters).value
        except (HypothesisError, ArithmeticError):
            assert row.value is None and row.reason


def test_the_fast_path_encloses_the_value_from_mpmath():
    for row in table("A.3", d="1..100:33", q="d+0.1..d+10:1.1", L="1..10:3", digits=12):
        d, q, L = (mp.mpf(text) for text in row.parameters.values())
        value = (16 * L) ** d / (2**q * (mp.mpf(0.75) ** (q - d) - mp.mpf(0.25) ** (q - d)))
        assert mp.mpf(row.value.lower) <= value * (1 + mp.mpf("1e-60")) and value * (1 - mp.mpf("1e-60")) <= mp.mpf(
            row.value.upper
        )


def test_a_class_gives_brackets_and_several_targets_share_the_parameters():
    for row in table("lipschitz", d="1..2", q="1..3", L=1):
        expected = bound("lipschitz", **row.parameters).minimax_loss
        assert (row.lower, row.upper) == (expected.lower, expected.upper)
    rows = table("A.3", "A.4", d=1, q=2, L=1, eps=0.5).rows
    assert [(row.id, row.value.exact) for row in rows] == [("A.3", 8), ("A.4", 16)]


def test_a_refuted_formula_warns_in_every_format():
    with pytest.warns(RefutedWarning):
        made = table("A.6", d=1, q=1, L=1, T="10,100")
    assert all("refuted" in "".join(made.lines(format)) for format in made.FORMATS)


def test_a_row_keeps_the_hypotheses_that_its_value_rests_on():
    assert [row.conditions for row in table("A.5", d="1,2", L=1, T=10).rows] == [("q = 1",), ("q = 2",)]
    assert [row.conditions for row in table("A.5", d=2, q="2,3", L=1, T=10).rows] == [(), ()]
