import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from boundcalc.simulation.adversaries.greedy import Greedy
from boundcalc.simulation.adversaries.grid import Grid, Multiscale, separated_points
from boundcalc.simulation.adversaries.sweep import Sweep, ThreePoint
from boundcalc.simulation.adversaries.targets import RandomLipschitz
from boundcalc.simulation.adversaries.walk import Plan, Rings, Walk
from boundcalc.simulation.game import play
from boundcalc.simulation.learners.base import MidpointLearner
from boundcalc.simulation.learners.envelope import EnvelopeLearner
from boundcalc.simulation.referee.lipschitz import judge_lipschitz
from tests.simulation.oracles import Guesser, Insider, is_lipschitz, pairs

ADVERSARIES = {
    "random": (3, 2.5, lambda rng: RandomLipschitz(3, 2.5, rng)),
    "greedy-line": (1, 3.3, lambda rng: Greedy(1, 3.3, rng)),
    "greedy": (2, 1, lambda rng: Greedy(2, 1, rng)),
    "grid": (2, 1.7, lambda rng: Grid(2, 1.7, 3)),
    "grid-T": (3, 1, lambda rng: Grid(3, 1, 1, 500)),
    "sweep": (1, 2.3, lambda rng: Sweep(2.3, 1.5)),
    "three-point": (1, 1, lambda rng: ThreePoint()),
    "walk": (1, 1.2, lambda rng: Walk(1.2, 600, rng)),
    "rings": (2, 1, lambda rng: Rings(1, Plan.of(6), rng)),
    "rings-three-levels": (2, 1, lambda rng: Rings(1, Plan(2, 3, 4), rng)),
}


@pytest.mark.parametrize("name", ADVERSARIES)
@pytest.mark.parametrize("seed", range(3))
def test_transcripts_are_lipschitz_pair_by_pair(name, seed):
    d, L, make = ADVERSARIES[name]
    learner = [EnvelopeLearner(d, L), Guesser(seed), MidpointLearner(d)][seed]
    transcript = play(learner, make(np.random.default_rng(seed)), 700, dimension=d)
    assert is_lipschitz(transcript.instances, transcript.labels, L)


@pytest.mark.parametrize(
    ("d", "L", "q", "T"), [(1, 1, 2, 2), (2, 1.4, 3, 99), (2, 1, 1, 50), (3, 2, 2, 600), (2, 1, 2, 7)]
)
def test_the_grid_is_the_best_of_all_grids(d, L, q, T):
    best = max(min(T, (m + 1) ** d) * min(1 / 2, L / m) ** q for m in range(1, 700))
    adversary = Grid(d, L, q, T)
    assert play(Insider(adversary), adversary, T, dimension=d).loss(q) == pytest.approx(best)


def test_a_grid_in_fractions_is_judged_exactly():
    L = Fraction(7, 5)
    transcript = play(Guesser(0), Grid(2, L, 1, 30), 30, dimension=2)
    assert judge_lipschitz(transcript.instances, transcript.labels, L).realizable
    assert not judge_lipschitz(transcript.instances, transcript.labels, L - Fraction(1, 10**30)).realizable


@pytest.mark.parametrize(("T", "d"), [(1, 1), (8, 3), (26, 3), (27, 3), (17, 2)])
def test_separated_points(T, d):
    points = separated_points(T, d)
    assert len(points) == T
    assert all(np.abs(a - b).max() ** d * T >= 2**d for a, b in combinations(points, 2))


def gap_worth(q):
    """By iterating the game on a fine grid of predictions."""
    x, v = np.linspace(0, 0.5, 200_001), 0
    near, far = x**q, (0.5 - x) ** q
    for _ in range(60):
        v = np.maximum(near + 2 ** (1 - q) * v, far).min()
    return v


@pytest.mark.parametrize(("L", "q"), [(1, 2), (2.7, 1.5), (1.5, 3)])
@pytest.mark.parametrize("T", [1, 2, 50])
def test_sweep_keeps_its_value_between_loss_and_outstanding(L, q, T):
    x = np.linspace(0, 1, 200_001)
    value = 2**-q + math.floor(2 * L) * np.maximum(x**q + gap_worth(q), (1 - x) ** q).min()
    adversary = Sweep(L, q)
    assert adversary.outstanding == pytest.approx(value, abs=1e-4)
    loss = play(Insider(adversary), adversary, T, dimension=1).loss(q)
    assert loss + adversary.outstanding == pytest.approx(value, abs=1e-4)
    for seed in range(10):
        adversary = Sweep(L, q)
        assert play(Guesser(seed), adversary, T, dimension=1).loss(q) + adversary.outstanding >= value - 1e-4


@pytest.mark.parametrize("T", [1, 2, 3, 40])
def test_three_point_keeps_its_value(T):
    adversary = ThreePoint()
    loss = play(Insider(adversary), adversary, T, dimension=1).loss(2)
    assert loss + adversary.outstanding == pytest.approx(0.839479, abs=1e-6)


def test_the_walk_costs_its_expectation():
    # 2 pieces, 4 levels, steps of 1/2: all is active for two levels, and half of it for the next two.
    losses = []
    for seed in range(300):
        adversary = Walk(1, 30, np.random.default_rng(seed))
        losses.append(play(Insider(adversary), adversary, 30, dimension=1).loss(1))
    assert np.mean(losses) == pytest.approx((1 + 1 + 1 / 2 + 1 / 2) / 2)


def test_rings_plans():
    assert [Plan.of(rings)[1:] for rings in (4, 6, 7)] == [(1, 8), (2, 24), (3, 28)]
    assert [Plan.best(1, T).rings for T in (1, 1000, 4 * 24**4)] == [4, 4, 6]


@pytest.mark.parametrize(("d", "L"), [(1, 1), (1, 1.3), (2, 1), (1, Fraction(1))])
def test_the_adversary_of_A6_is_caught_by_two_rounds_that_do_clash(d, L):
    transcript = play(EnvelopeLearner(d, L), Multiscale(d, L), 100, dimension=d)
    ruling = judge_lipschitz(transcript.instances, transcript.labels, L)
    gaps, distances = pairs(transcript.instances, transcript.labels)
    clashes = gaps > float(L) * distances + 1e-9
    earlier, later = ruling.rounds
    assert ruling.realizable is False and clashes[earlier - 1, later - 1]
    assert not clashes[: later - 1, : later - 1].any()


def test_the_adversary_of_A6_can_give_the_published_witness():
    adversary, seen = Multiscale(1, Fraction(1)), {}
    for _ in range(6):
        x = adversary.ask()[0]
        seen[x] = adversary.follow(x > 0)
    assert (seen[Fraction(-1, 4)], seen[Fraction(1, 4)]) == (Fraction(1, 8), Fraction(7, 8))


def test_greedy_asks_about_as_wide_as_any_point_of_a_fine_grid():
    learner, adversary = EnvelopeLearner(2, 4), Greedy(2, 4, np.random.default_rng(0))
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 41)] * 2), axis=-1).reshape(-1, 2)
    for _ in range(6):
        play(learner, adversary, 50, dimension=2)
        asked = np.diff(learner.envelopes.at(adversary.ask())).item()
        assert asked >= 0.6 * np.diff(learner.envelopes.at(grid)).max()
