"""docs/proofs/lipschitz.md, lower bounds: the choices that the constructions make are the right ones."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from tests.proofs.brute_force import best_response, minimax
from tests.proofs.stated import close, stated


def grid_tree(m, d, lip):
    """The number of points, and the largest label that every one of them may take beside the label 0."""
    axis = [Fraction(2 * i, m) - 1 for i in range(m + 1)]
    return len(axis) ** d, min(1, lip * min(b - a for a, b in combinations(axis, 2)))


def best_branch_sum(case, sizes, rounds=math.inf):
    trees = (grid_tree(m, case.d, case.L) for m in sizes)
    return max(min(rounds, points) * float(label) ** float(case.q) for points, label in trees)


@stated("lipschitz.grid-T", lambda case: case.T <= 10**4)
def test_no_other_grid_beats_the_four_candidates(case):
    sizes = range(1, 3 + min(110, math.ceil(case.T ** (1 / case.d))))
    assert best_branch_sum(case, sizes, case.T) / 2**case.q == close(case.value)


def forced(q, after_zero, after_other, label=1):
    """What a query with the labels 0 and `label` forces, given what can be forced after each."""
    return best_response(lambda z: max(z**q + after_zero, (label - z) ** q + after_other), 0, label)


def flat_interval(q, length, levels):
    return forced(q, 2 * flat_interval(q, length / 2, levels - 1), 0, length / 2) if levels else 0


@pytest.mark.parametrize("q", [1.001, 1.5, 2, 7.5])
def test_the_fixed_point_of_a_flat_interval(q):
    w = (2 + 2 * (1 - 2 ** (1 - q)) ** (1 / q)) ** -q
    assert forced(q, 2 ** (1 - q) * w, 0, 0.5) == close(w)


@pytest.mark.parametrize("q", [2, 3])
def test_the_exact_game_on_five_points_lies_inside_the_bracket(q):
    rows = tuple(row for row in product((0, 0.5, 1), repeat=5) if np.abs(np.diff(row)).max() <= 0.5)
    one_level = 2**-q + 2 * forced(q, flat_interval(q, 1, 1), 0)
    assert one_level - 1e-9 <= minimax(rows, q) <= 5 / 2**q


def ring_parameters(rings):
    s1 = sum(Fraction(1, 2 * i - 1) for i in range(1, rings + 1))
    levels = math.floor(rings**2 / (8 * s1))
    return s1, levels, 2 * rings * math.ceil(Fraction(4 * levels, rings))


def test_the_rings_bound_has_no_ceiling():
    for rings in (4, 10, 100, 1000):
        s1, levels, m = ring_parameters(rings)
        assert levels >= 1 and m >= 8 * levels
        assert levels * s1**2 / (8 * rings**2) >= math.log(rings) / 128
