import math

import numpy as np
import pytest

from boundcalc.simulation import fast as kernels
from boundcalc.simulation.adversaries.targets import RandomLipschitz
from boundcalc.simulation.referee.lipschitz import judge_lipschitz, least_lipschitz
from boundcalc.simulation.referee.ruling import Ruling
from tests.simulation.oracles import pairs

BOTH = pytest.mark.parametrize(
    "fast", [False, pytest.param(True, marks=pytest.mark.skipif(not kernels.available(), reason="needs numba"))]
)


def sample(d, seed, rows=600):
    return RandomLipschitz(d, 2, np.random.default_rng(seed)).draw_many(rows)


@BOTH
@pytest.mark.parametrize("d", [1, 3])
def test_one_label_moved_past_the_tolerance_is_found(d, fast):
    instances, _ = sample(d, 0)
    labels = (1 + instances[:, 0]) / 2
    assert judge_lipschitz(instances, labels, 0.5, fast=fast).realizable
    labels[400] += 1e-10
    ruling = judge_lipschitz(instances, labels, 0.5, fast=fast)
    assert ruling.realizable is False and ruling.rounds[1] == 401
    assert ruling.misfit == pytest.approx(5e-11, rel=0.01)
    assert judge_lipschitz(instances, labels, 0.5, tolerance=5.1e-11, fast=fast).realizable
    assert not judge_lipschitz(instances, labels, 0.5, tolerance=4.8e-11, fast=fast).realizable


@BOTH
@pytest.mark.parametrize("seed", range(8))
def test_a_rejection_names_the_first_clash_and_measures_the_worst(seed, fast):
    instances, labels = sample(1 + seed % 4, seed)
    labels = np.clip(labels + np.random.default_rng(seed).normal(size=600) * np.linspace(0, 0.6, 600) ** 3, 0, 1)
    gaps, distances = pairs(instances, labels)
    misses = np.tril(gaps - 2 * distances)
    later = np.flatnonzero(misses.max(axis=1) > 2e-3)[0]
    ruling = judge_lipschitz(instances, labels, 2, tolerance=1e-3, fast=fast)
    assert ruling.rounds[1] == later + 1
    assert misses[later, ruling.rounds[0] - 1] == misses[later].max()
    assert ruling.misfit == pytest.approx(misses.max() / 2)


@pytest.mark.parametrize(("x", "y", "finding"), [(1.01, 0.5, "cube"), (0, -0.01, "label"), (0, 1.01, "label")])
def test_rows_out_of_range_are_named(x, y, finding):
    ruling = judge_lipschitz(np.array([[0.9], [x]]), np.array([0.5, y]), 100)
    assert (ruling.realizable, ruling.rounds) == (False, (2,)) and finding in ruling.finding


@BOTH
@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("tolerance", [0, 0.01])
@pytest.mark.parametrize("shape", ["cones", "smooth", "noise"])
def test_the_least_L_is_that_of_the_steepest_pair(d, tolerance, shape, fast):
    instances, labels = sample(d, d)
    if shape != "cones":
        labels = (instances**2).mean(axis=1) if shape == "smooth" else np.random.default_rng(0).random(len(labels))
    gaps, distances = pairs(instances, labels)
    slopes = (gaps - 2 * tolerance) / (distances + np.eye(len(labels)))
    found = least_lipschitz(instances, labels, tolerance=tolerance, fast=fast)
    assert slopes.max() == pytest.approx(found.L, rel=1e-9)
    assert slopes[found.rounds[0] - 1, found.rounds[1] - 1] == found.L
    assert judge_lipschitz(instances, labels, found.L, tolerance=tolerance, fast=fast).realizable


@BOTH
def test_no_L_fits_one_instance_with_two_labels(fast):
    instances, labels = np.array([[0.0], [0.5], [0.0]]), np.array([0.2, 1, 0.21])
    assert least_lipschitz(instances, labels, fast=fast) == (math.inf, (1, 3))
    assert least_lipschitz(instances, labels, tolerance=0.01, fast=fast) == (pytest.approx(1.56), (1, 2))
    assert least_lipschitz(instances, np.zeros(3), fast=fast) == (0, ())


def test_a_ruling_names_its_rounds_as_asked():
    assert Ruling(False, "clash", (3, 7)).describe() == "rounds 3 and 7: clash"
    assert Ruling(False, "out", (1,)).describe("line", lambda number: number + 1) == "line 2: out"
    assert Ruling(False, "out", tuple(range(1, 21))).describe() == "rounds 1, 2, 3, 4, 5, 6, 7, 8 and 12 more: out"
