"""docs/proofs/lipschitz.md, upper bounds: each potential on played rounds, and the kernels of the energy bounds."""

import math
from bisect import bisect_left
from fractions import Fraction
from itertools import combinations, product

import mpmath as mp
import numpy as np
import pytest

from tests.proofs.stated import close, stated


def envelopes(points, examples, lip):
    low, high = np.zeros(len(points)), np.ones(len(points))
    for x, y in examples:
        reach = lip * np.abs(points - x).max(axis=1)
        low, high = np.maximum(low, y - reach), np.minimum(high, y + reach)
    return low, high


def envelope_game(d, lip, rounds, seed):
    """The examples and the errors against an adversary that likes wide gaps, corners and extreme labels."""
    rng, examples, errors = np.random.default_rng(seed), [], []
    for _ in range(rounds):
        points = np.clip(rng.uniform(-1.3, 1.3, (1 + 20 * (seed % 2), d)), -1, 1)
        low, high = envelopes(points, examples, lip)
        i, share = np.argmax(high - low), rng.choice([0, 1, rng.random()])
        examples.append((points[i], low[i] + share * (high[i] - low[i])))
        errors.append(abs(share - 0.5) * (high[i] - low[i]))
    return examples, np.array(errors)


def widths(points, examples, lip):
    return [np.subtract(*envelopes(points, examples[:t], lip)[::-1]).clip(0) for t in range(len(examples) + 1)]


def midpoints(reach, n, d):
    axis = reach * ((2 * np.arange(n) + 1) / n - 1)
    return np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d)


def rank_cap(rank, d, lip):
    """The least eps at which `lipschitz.mistakes` allows fewer than `rank` errors."""
    k = bisect_left(range(1, rank + 1), rank, key=lambda side: side**d)
    return min(1 / 2, (1 + 2 * lip / k) / 4, 2 * lip / k) if k else 1 / 2


@pytest.mark.parametrize(("lip", "delta"), [(1, 1), (Fraction(149, 100), Fraction(9, 10)), (1, Fraction(2, 5))])
def test_codes_move_by_one_bin_and_determine_the_function(lip, delta):
    n, bins, rng, seen = math.ceil(4 * lip / delta), math.ceil(2 / delta), np.random.default_rng(0), {}
    for _ in range(1500):
        steps = rng.choice([-1, 1], size=2 * n) * float(lip) / n
        values = np.clip(rng.random() + np.r_[0, steps.cumsum()], 0, 1)
        code = np.minimum(values[1::2] // float(delta / 2), bins - 1)
        assert np.abs(np.diff(code)).max() <= 1
        assert np.abs(seen.setdefault(tuple(code), values) - values).max() <= delta + 1e-12
    assert len(seen) <= bins * 3 ** (n - 1)


@stated("lipschitz.potential")
def test_potential_bounds_the_integral_of_the_cover(case):
    d, q, lip = case.d, float(case.q), float(case.L)
    delta = np.linspace(1e-3, 1, 4000)
    log2_cover = np.log2(np.ceil(2 / delta)) + (np.ceil(4 * lip / delta) ** d - 1) * math.log2(3)
    assert (log2_cover <= -np.log2(delta) + ((4 * lip + 1) / delta) ** d * math.log2(3)).all()
    # Substituting eps = exp(-s) removes the singularity at 0.
    total = mp.quad(
        lambda s: s / q * mp.exp(-s) / mp.log(2) + (4 * lip + 1) ** d * mp.log(3, 2) * mp.exp(-s * (q - d) / q),
        [0, 10, 1e3, 1e5, mp.inf],
    )
    assert total == close(case.value)


@pytest.mark.parametrize(("d", "lip"), [(1, 1), (1, 1.49), (2, 1), (3, 1.2)])
@pytest.mark.parametrize("seed", range(4))
def test_large_errors_are_far_apart_and_obey_their_rank(d, lip, seed):
    examples, errors = envelope_game(d, lip, 50, seed)
    for s, t in combinations(range(50), 2):
        eps = min(errors[s], errors[t])
        assert lip * np.abs(examples[s][0] - examples[t][0]).max() >= max(eps, 4 * eps - 1) - 1e-12
    for rank, error in enumerate(np.sort(errors)[::-1], start=1):
        assert error <= rank_cap(rank, d, lip) + 1e-12


@pytest.mark.parametrize(("d", "q"), [(2, 1), (2, 1.99), (3, 2), (10, 1), (10, 9.5)])
@pytest.mark.parametrize("lip", [1, 2.3])
def test_growth(d, q, lip):
    ranks = np.arange(1, 2001)
    caps = np.array([rank_cap(n, d, lip) for n in range(1, 2001)])
    assert (caps <= 4 * lip * ranks ** (-1 / d)).all()
    assert (np.cumsum(caps**q) <= d / (d - q) * (4 * lip) ** q * ranks ** (1 - q / d)).all()


@pytest.mark.parametrize(("d", "n"), [(1, 20000), (2, 250)])
@pytest.mark.parametrize(("a", "lip", "seed"), [(1, 1, 0), (0.5, 1.3, 1), (0.2, 1, 2), (1, 1.3, 3)])
def test_each_round_lowers_the_volume(d, n, a, lip, seed):
    examples, errors = envelope_game(d, lip, 8, seed)
    reach = 1 + 1 / (2 * lip)
    volumes = [(w**a).mean() * (2 * reach) ** d for w in widths(midpoints(reach, n, d), examples, lip)]
    assert (-np.diff(volumes) >= 0.99 * a * (2 * errors) ** (a + d) / ((a + d) * lip**d) - 1e-4).all()


@stated("lipschitz.volume-1d")
@pytest.mark.parametrize("seed", range(6))
def test_the_ends_pay_for_the_overhang(case, seed):
    lip = float(case.L)
    examples, errors = envelope_game(1, lip, 8, seed)
    points = np.vstack([[[-1], [1]], midpoints(1, 5000, 1)])
    potential = np.array([2 * lip * w[2:].mean() + (w[:2] ** 2).sum() / 4 for w in widths(points, examples, lip)])
    assert (-np.diff(potential) >= 2 * errors**2 - 1e-5).all()
    assert 2 * potential[0] / 2 ** float(case.q) == close(case.value)


@stated("lipschitz.interpolation", lambda case: case.T <= 1000)
@pytest.mark.parametrize("seed", range(3))
def test_interpolation(case, seed):
    rng, lip = np.random.default_rng(seed), float(case.L)
    xs, ys, weights, energy = np.array([rng.uniform(-1, 1)]), np.array([0.5]), 0, 0
    for x in rng.uniform(-1, 1, case.T - 1):
        i, reach = np.searchsorted(xs, x), lip * np.abs(xs - x)
        y = rng.uniform(max(0, (ys - reach).max()), min(1, (ys + reach).min()))
        h = 1 / (1 / np.abs(xs[max(i - 1, 0) : i + 1] - x)).sum()
        weights, energy = weights + h, energy + (y - np.interp(x, xs, ys)) ** 2 / h
        xs, ys = np.insert(xs, i, x), np.insert(ys, i, y)
    assert energy == close((np.diff(ys) ** 2 / np.diff(xs)).sum(), 1e-6)
    allowed = 2 + math.log2(case.T + 1) / 2
    assert weights <= allowed
    assert 2 ** -float(case.q) + math.sqrt(2 * lip**2 * allowed) == close(case.value)


def least_ray_energy(d, slope, e):
    """Step 2 of `lipschitz.energy`: its lower bound on Z."""
    return 2 / d * ((d - 2) / (d - 1)) ** (d - 1) * e**d / slope ** (d - 2)


@pytest.mark.parametrize(("d", "slope", "e"), list(product([3, 4, 10], [2, 5], [0.02, 0.4, 1])))
def test_one_ray(d, slope, e):
    mu, r = 4 * d / 3, e * (d - 2) / ((d - 1) * slope)
    kernel = mp.quad(lambda s: (min(1, (s / r) ** (d - 1)) - s**d) ** 2 * s ** (1 - d), [0, *np.geomspace(r, 1, 6)])
    assert (2 * e / d) ** 2 / (d / mu + kernel) >= least_ray_energy(d, slope, e)

    # The cheapest profiles fall at full slope up to some radius, and are harmonic beyond it.
    s, energies = np.geomspace(e * 1e-4, 1, 4000), []
    for radius in np.linspace(0.05, 1, 40) * e / slope:
        falls = slope * np.minimum(1, (radius / s) ** (d - 1))
        u = (e - np.cumsum(falls * np.gradient(s))).clip(0)
        energies.append((((falls * (u > 0)) ** 2 + mu * u**2) * s ** (d - 1) * np.gradient(s)).sum())
    assert min(energies) >= 0.99 * least_ray_energy(d, slope, e)
    if e < 0.1:
        assert min(energies) <= 1.1 * least_ray_energy(d, slope, e)


@pytest.mark.parametrize("x", [(0, 0), (0.5, 0.5), (1, 0.3), (0.2, 0.9)])
@pytest.mark.parametrize("sigma", [0.1, 0.5])
def test_the_dirichlet_kernel(x, sigma):
    x, z = np.array(x), (midpoints(1, 500, 2) + 1) / 2
    n = (np.abs(z - x) / np.where(z > x, 1 - x, x)).max(axis=1)
    kernel = (z - x) * ((np.maximum(sigma, n) ** -2 - 1) / 2)[:, None]
    frequency = np.array([3, -2])
    difference = np.sin(z @ frequency).mean() - np.sin((x + sigma * (z - x)) @ frequency).mean()
    assert (np.cos(z @ frequency) * (kernel @ frequency)).mean() == pytest.approx(difference, abs=1e-3)
    assert (kernel**2).sum(axis=1).mean() <= 1 / 4 + math.log(1 / sigma)


def test_distances_to_earlier_queries_are_square_summable():
    points = midpoints(1.005, 201, 2).clip(-1, 1)
    nearest, distances = np.abs(points - points[0]).max(axis=1), []
    for j in range(1, 200):
        distances.append(nearest.max())
        assert distances[-1] <= 2 / math.isqrt(j) + 1e-12
        nearest = np.minimum(nearest, np.abs(points - points[nearest.argmax()]).max(axis=1))
    j = np.arange(1, 10**6)
    assert (np.cumsum(4 / np.floor(np.sqrt(j)) ** 2) <= 4 * (np.log(j) + 4)).all()
