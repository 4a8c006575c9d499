"""docs/proofs/lipschitz.md, lower bounds: the adversaries are built, checked to be realizable, and valued."""

import math
from collections import Counter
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


@stated("lipschitz.grid")
def test_grid(case):
    m = math.floor(2 * case.L)
    assert best_branch_sum(case, [m, m + 1]) / 2**case.q == close(case.value)


@stated("lipschitz.grid-dimension")
def test_grid_dimension_is_attained_and_implies_the_papers_bound(case):
    m = math.floor(2 * case.L)
    assert best_branch_sum(case, [m, m + 1]) == close(case.value)
    assert case.value >= (2 * case.L) ** case.d


@stated("lipschitz.grid-T", lambda case: case.T <= 10**4)
def test_no_other_grid_beats_the_four_candidates(case):
    sizes = range(1, 3 + min(110, math.ceil(case.T ** (1 / case.d))))
    assert best_branch_sum(case, sizes, case.T) / 2**case.q == close(case.value)


def forced(q, after_zero, after_other, label=1):
    """What a query with the labels 0 and `label` forces, given what can be forced after each."""
    return best_response(lambda z: max(z**q + after_zero, (label - z) ** q + after_other), 0, label)


def flat_interval(q, length, levels):
    return forced(q, 2 * flat_interval(q, length / 2, levels - 1), 0, length / 2) if levels else 0


@stated("lipschitz.sweep", lambda case: case.q >= 2)
def test_sweep_by_backward_induction(case):
    q, value = float(case.q), 0
    for _ in range(math.floor(2 * case.L)):
        value = forced(q, value + flat_interval(q, 1, 50), value)
    assert forced(q, value, value) == close(case.value)


@pytest.mark.parametrize("q", [1.001, 1.5, 2, 7.5])
def test_the_fixed_point_of_a_flat_interval(q):
    w = (2 + 2 * (1 - 2 ** (1 - q)) ** (1 / q)) ** -q
    assert forced(q, 2 ** (1 - q) * w, 0, 0.5) == close(w)


@stated("lipschitz.three-point")
def test_three_point_by_backward_induction(case):
    middle = forced(2, flat_interval(2, 1, 50), flat_interval(2, 1, 50))
    second = forced(2, flat_interval(2, 2, 50), middle)
    assert forced(2, second, second) == close(case.value)


@pytest.mark.parametrize("q", [2, 3])
def test_the_exact_game_on_five_points_lies_inside_the_bracket(q):
    rows = tuple(row for row in product((0, 0.5, 1), repeat=5) if np.abs(np.diff(row)).max() <= 0.5)
    one_level = 2**-q + 2 * forced(q, flat_interval(q, 1, 1), 0)
    assert one_level - 1e-9 <= minimax(rows, q) <= 5 / 2**q


def walk_loss(levels, lip):
    """The exact expected loss, from the law of the stopped walk."""
    n, total = math.ceil(math.sqrt(levels)), 0
    law = np.eye(2 * n + 1)[n]
    for _ in range(levels):
        law[[0, -1]] = 0
        total += lip / n * law.sum()
        law = np.convolve(law, [0.5, 0, 0.5], "same")
    return total


def test_the_walk_earns_its_bound_at_every_number_of_levels():
    for levels in range(1, 150):
        assert walk_loss(levels, 1) >= math.sqrt(levels) / 2


@stated("lipschitz.walk", lambda case: 1 < case.T < 10**4)
def test_the_walk_is_realizable_within_the_horizon(case):
    rng, lip, pieces = np.random.default_rng(0), float(case.L), math.ceil(2 * case.L)
    levels = max(j for j in range(30) if pieces * (2**j - 1) <= case.T)
    values, rounds = np.full(pieces + 1, 0.5), 0
    for _ in range(levels):
        length = 2 / (len(values) - 1)
        active = np.abs(np.diff(values)) / length < lip - 1e-9
        moves = active * rng.choice([-1, 1], len(active)) * lip * length / (2 * math.ceil(math.sqrt(levels)))
        values = np.insert(values, range(1, len(values)), (values[:-1] + values[1:]) / 2 + moves)
        rounds += active.sum()
    assert rounds <= case.T
    assert values.min() >= 0 and values.max() <= 1
    assert np.abs(np.diff(values)).max() <= lip * 2 / (len(values) - 1) + 1e-12
    assert lip * math.sqrt(levels) / 2 == close(case.value)
    assert walk_loss(levels, lip) >= case.value


def ring_parameters(rings):
    s1 = sum(Fraction(1, 2 * i - 1) for i in range(1, rings + 1))
    levels = math.floor(rings**2 / (8 * s1))
    return s1, levels, 2 * rings * math.ceil(Fraction(4 * levels, rings))


def bump(x, y, rings):
    """On the cell [-1, 1]^2, for L = 1."""
    heights = np.cumsum([0, *(1 / (2 * (2 * i - 1) * rings) for i in range(rings, 0, -1))])[::-1]
    return np.interp(np.maximum(np.abs(x), np.abs(y)), np.linspace(0, 1, rings + 1), heights)


def bump_gradients(rings, m):
    """The share of the cell on which the bump has each gradient, from its values at the corners of the subcells."""
    axis = np.linspace(-1, 1, m + 1)
    f, shares = bump(*np.meshgrid(axis, axis), rings) * m / 2, Counter()
    for i, j in product(range(m), repeat=2):
        if i != j and i + j != m - 1:
            assert abs(f[i, j] + f[i + 1, j + 1] - f[i + 1, j] - f[i, j + 1]) < 1e-12
            shares[round(f[i + 1, j] - f[i, j], 10), round(f[i, j + 1] - f[i, j], 10)] += 1 / m**2
    return shares


@stated("lipschitz.rings")
def test_the_rings_earn_their_bound(case):
    s1, levels, m = ring_parameters(case.R)
    assert math.ceil(2 * case.L) ** 2 * m ** (2 * levels) <= case.T
    shares = bump_gradients(case.R, m)
    assert max(abs(a) + abs(b) for a, b in shares) <= 1 / 2
    assert sum((a * a + b * b) * share for (a, b), share in shares.items()) <= s1 / (4 * case.R**2)

    # The gradient at a random point of the active area is a random walk with these steps.
    rng, steps, odds = np.random.default_rng(0), np.array(list(shares)), np.array(list(shares.values()))
    gradients, area = np.zeros((20000, 2)), 4
    for _ in range(levels):
        assert area >= 2
        gradients += steps[rng.choice(len(steps), len(gradients), p=odds / odds.sum())]
        active = np.abs(gradients).sum(axis=1) <= 1 / 2 + 1e-9
        gradients, area = gradients[active], area * odds.sum() * active.mean()
    assert levels * 2 * (float(case.L) * bump(0, 0, case.R)) ** 2 / 4 == close(case.value)


def test_the_rings_bound_has_no_ceiling():
    for rings in (4, 10, 100, 1000):
        s1, levels, m = ring_parameters(rings)
        assert levels >= 1 and m >= 8 * levels
        assert levels * s1**2 / (8 * rings**2) >= math.log(rings) / 128
