"""The lower bounds of docs/proofs/relu.md: coin trees, the spike, and the neurons that signs need."""

import math
from itertools import combinations, product

import numpy as np
import pytest

from tests.proofs import brute_force as exact
from tests.proofs.relu_nets import shallow, spike_tree_value
from tests.proofs.stated import close, stated


def best_coin_tree(rows):
    best = 0
    for children in exact.splits(rows):
        below = {y: best_coin_tree(child) for y, child in children.items()}
        for y, z in combinations(below, 2):
            gap = (y - z) ** 2
            bias = min(1, max(0, (1 + (below[y] - below[z]) / gap) / 2))
            best = max(best, bias * (1 - bias) * gap + bias * below[y] + (1 - bias) * below[z])
    return best


def test_the_minimax_loss_is_the_value_of_the_best_coin_tree():
    rng = np.random.default_rng(1)
    for _ in range(60):
        rows = exact.random_class(rng, labels=(-1, -0.2, 0, 0.5, 1))
        assert best_coin_tree(rows) == close(exact.minimax(rows, 2))


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_spike_tree_is_a_game_of_single_relus(d):
    points = np.vstack([np.eye(d), -np.eye(d)])
    rows = tuple(tuple(shallow(np.ones(1), w[None], points)) for w in [np.zeros(d), *points])
    assert exact.minimax(rows, 2) == close(spike_tree_value(2 * d), 1e-6)


@stated("single-relu.spike")
def test_spike_never_exceeds_the_recursion(case):
    game = 0
    for _ in range(2 * case.d):
        game = ((1 + game) / 2) ** 2
    assert 2 * case.d / (2 * case.d + 4) <= case.value <= game + 1e-13
    assert case.d > 10 or case.value == close(spike_tree_value(2 * case.d), 1e-6)


def sign_points(k):
    return math.ceil((k - 1) ** 2 / 2) + 1 if k else 0


def sign_neurons(labels):
    for sign in (1, -1):
        copies = math.ceil(math.sqrt((labels == sign).sum()))
        yield from ((sign, (labels == sign) / copies) for _ in range(copies))


@pytest.mark.parametrize("k", range(1, 10))
def test_signs_on_one_side_and_on_both(k):
    d, first, second = sign_points(k), sign_points(k // 2), sign_points(k - k // 2)
    for sizes in [(d, 0), (first, second)]:
        for ones in product(*(range(size + 1) for size in sizes)):
            sides = [np.r_[np.ones(j), -np.ones(n - j), np.zeros(d - n)] for n, j in zip(sizes, ones, strict=True)]
            neurons = [*sign_neurons(sides[0]), *((a, -w) for a, w in sign_neurons(sides[1]))]
            assert len(neurons) <= k
            signs, weights = map(np.array, zip(*neurons, strict=True))
            assert shallow(signs, weights, np.vstack([np.eye(d), -np.eye(d)])) == close(np.concatenate(sides))


@stated("relu.signs")
def test_the_number_of_signs(case):
    def most(k):
        """The largest n at which every split of n labels fits k neurons, found by trying."""
        fits = (
            n for n in range(k * k + 1) if all(math.ceil(j**0.5) + math.ceil((n - j) ** 0.5) <= k for j in range(n))
        )
        return min(case.d, max(fits))

    assert max(most(case.k), most(case.k // 2) + most(case.k - case.k // 2)) == case.value
