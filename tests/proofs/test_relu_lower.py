"""The lower bounds of docs/proofs/relu.md and deep-relu.md: allowed networks realize every branch."""

import math
from itertools import combinations, product

import numpy as np
import pytest

from tests.proofs import brute_force as exact
from tests.proofs.relu_nets import deep, shallow, spike_tree_value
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


@stated("relu.sparse", lambda case: case.d < 1000)
def test_sparse(case):
    blocks = np.array_split(np.arange(case.d), case.k**2)
    labels = np.zeros(case.d)
    labels[[block[-1] for block in blocks if len(block)]] = 1
    assert shallow(np.ones(case.k), np.tile(labels / case.k, (case.k, 1)), np.eye(case.d)) == close(labels)
    values = {size: spike_tree_value(size) for size in {len(block) for block in blocks}}
    assert sum(values[len(block)] for block in blocks) == close(case.value, 1e-6)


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


@stated("relu.fat-lower", lambda case: case.d < 1000)
def test_fat_lower(case):
    n, margin = int(case.value), float(case.alpha)
    assert n == case.d or (n < case.d and (n + 1) * (2 * case.alpha / case.k) ** 2 > 1)
    for subset in (np.ones(n), np.arange(n) % 2):
        weights = np.tile(2 * margin / case.k * subset, (case.k, 1))
        assert shallow(np.ones(case.k), weights, np.eye(n)) == close(2 * margin * subset)


def amplified(first_layer, depth):
    k = len(first_layer)
    hidden = np.c_[np.full((k, k), k**-0.5), np.zeros(k)]
    return [first_layer, *[hidden] * (depth - 2), np.r_[np.ones(k), -1][None]]


def merge_branch_sum(d, k, network, seed):
    """The gaps along a random branch. Each is between two networks that both agree with all earlier labels."""
    n = 2 ** (d.bit_length() - 1)
    rng, sigma, points, labels, total = np.random.default_rng(seed), np.ones(n), np.empty((0, n)), [], 0

    def outputs(signs):
        w = signs / math.sqrt(n)
        return network(np.array([w] * (k // 2) + [-w] * (k // 2) + [0 * w] * (k % 2)), points)

    for size in (2**level for level in range(1, d.bit_length())):
        for start in range(0, n, size):
            x, flipped = np.zeros(n), sigma.copy()
            x[start : start + size] = sigma[start : start + size] / math.sqrt(size)
            flipped[start : start + size // 2] *= -1
            points = np.vstack([points, x])
            options = outputs(sigma), outputs(flipped)
            assert all(np.allclose(option[:-1], labels) for option in options)
            total += (options[0][-1] - options[1][-1]) ** 2
            choice = rng.integers(2)
            sigma, labels = (sigma, flipped)[choice], options[choice]
    assert len(points) == n - 1
    return total


@stated("relu.merge", lambda case: case.d < 1000)
def test_merge(case):
    total = merge_branch_sum(case.d, case.k, lambda weights, x: shallow(np.ones(case.k), weights, x), 0)
    assert total / 4 == close(case.value)


def deep_merge_branch_sum(d, k, depth):
    return merge_branch_sum(d, k, lambda weights, x: deep(amplified(np.c_[weights, np.zeros(k)], depth), x), d)


@stated("deep-relu.merge", lambda case: case.d < 1000)
def test_deep_merge(case):
    assert deep_merge_branch_sum(case.d, case.k, case.depth) / 4 == close(case.value)


@pytest.mark.parametrize(("d", "k", "depth"), list(product([1, 3, 37], [1, 2, 5], [2, 3, 5])))
def test_deep_merge_at_odd_sizes(d, k, depth):
    total = deep_merge_branch_sum(d, k, depth)
    assert total / 4 == close(sum(min(2**j, (k // 2) ** 2 * k ** (depth - 2) / 4) for j in range(d.bit_length() - 1)))


@pytest.mark.parametrize(("k", "depth"), [(1, 2), (1, 4), (2, 2), (2, 5), (3, 3), (4, 3), (5, 2)])
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_deep_signs(k, depth, share):
    rng, gain, d = np.random.default_rng(0), k ** ((depth - 2) / 2), k**depth
    labels = np.where(rng.random(d) < share, 1, -1)
    first = np.tile(np.r_[labels, 1] / (k * gain), (k, 1))
    assert deep(amplified(first, depth), np.eye(d)) == close(labels)

    units, points, wanted = [], [], []
    for side, j in [(1, k // 2), (-1, k - k // 2)]:
        n = j * j * k ** (depth - 2) // 4
        ones = rng.random(n) < share
        units += [np.r_[side * 2 * ones / (j * gain), np.zeros(d + 1 - n)] for _ in range(j)]
        points, wanted = [*points, *side * np.eye(d)[:n]], [*wanted, *(2 * ones - 1)]
    assert deep(amplified(np.array(units), depth), np.reshape(points, (-1, d))) == close(np.array(wanted))
