"""Each construction is realizable on every branch, and forces exactly its value on the best-informed learner."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from boundcalc.errors import InputError
from boundcalc.simulation.activations import NAMES, Activation
from boundcalc.simulation.adversaries.boxes import Constants, DeepLabelling, Labelling
from boundcalc.simulation.adversaries.halving import Halving
from boundcalc.simulation.adversaries.merge import Merge
from boundcalc.simulation.adversaries.shattering import Amplifier, Basis, DeepSigns, Signs
from boundcalc.simulation.adversaries.spikes import Sparse, Spike
from boundcalc.simulation.adversaries.targets import RandomNetwork
from boundcalc.simulation.game import play
from boundcalc.simulation.networks import Architecture
from boundcalc.simulation.referee.weights import judge_network
from tests.simulation.oracles import Guesser, Insider, relu_network

relu, deep, box = Architecture.relu, Architecture.deep_relu, Architecture.network

# The values are worked out from the constructions' descriptions; game(1..4) = 1/4, 25/64, 7921/16384, ...
CASES = [
    (Basis, relu(5, 3), 3),
    (Basis, deep(5, 3, 4), 3),
    (Signs, relu(1, 1), 1),
    (Signs, relu(1, 2), 2),
    (Signs, relu(30, 5), 9),
    (Signs, relu(4, 7), 3 + 4),
    (Signs, deep(30, 4, 3), 6),
    (DeepSigns, deep(20, 2, 3), 8),
    (DeepSigns, deep(5, 1, 3), 1),
    (DeepSigns, deep(3, 4, 3), 6),
    (DeepSigns, deep(6, 5, 3), 11),
    (Amplifier, deep(9, 3, 3), 9 / 4),
    (Amplifier, deep(9, 2, 4), 2),
    (Spike, Architecture.single_relu(1), 25 / 64),
    (Spike, deep(2, 2, 3), (24305 / 32768) ** 2),
    (Sparse, relu(9, 2), 3 * 25 / 64 + 7921 / 16384),
    (Sparse, relu(3, 2), 3 / 4),
    (Merge, relu(9, 2), 3 / 4),
    (Merge, relu(16, 5), (1 + 2 + 4 + 4) / 4),
    (Merge, deep(8, 2, 2), 3 / 4),
    (Merge, deep(16, 4, 3), 1 + 2 + 4 + 4),
    (Merge, deep(8, 9, 30), 7),
    (Constants, box((2, 3, 1), B=0.5), 1 / 16),
    (Labelling, Architecture.two_relu(3), 7 / 4),
    (Labelling, box((6, 6, 2, 1)), 19 / 4),
    (Labelling, box((1, 1, 1), B=2), 2 / 4),
    (DeepLabelling, box((8, 15, 15, 1)), 9 / 4),
    (DeepLabelling, box((8, 15, 16, 15, 1)), 18 / 4),
    (DeepLabelling, box((1, 3, 3, 1)), 1 / 4),
]


def walked(adversary, edges):
    instances, labels = [], []
    for high in edges:
        if adversary.ask() is None:
            break
        instances.append(adversary.ask())
        labels.append(adversary.follow(high))
    return np.array(instances), np.array(labels)


@pytest.mark.parametrize(("kind", "architecture", "value"), CASES)
def test_the_value_is_forced_and_no_more(kind, architecture, value):
    adversary = kind(architecture)
    assert play(Insider(adversary), adversary, 1000, dimension=architecture.d).loss(2) == pytest.approx(value)
    for seed in range(5):
        assert play(Guesser(seed, -1, 1), kind(architecture), 1000, dimension=architecture.d).loss(2) >= value - 1e-12


@pytest.mark.parametrize(("kind", "architecture", "value"), CASES)
def test_branches_and_their_prefixes_are_realizable(kind, architecture, value):
    rng = np.random.default_rng(0)
    for bias in (0, 1, *rng.random(20)):
        adversary = kind(architecture)
        length = adversary.rounds if bias < 0.7 or bias == 1 else rng.integers(1, adversary.rounds + 1)
        instances, labels = walked(adversary, rng.random(length) < bias)
        assert judge_network(architecture, instances, labels, adversary.witness()).realizable
    outputs = [relu_network(*adversary.witness(), x, *architecture.label_range) for x in instances]
    assert outputs == pytest.approx(labels, abs=1e-12)


@pytest.mark.parametrize("k", range(1, 9))
def test_signs_has_neurons_enough_for_every_split(k):
    architecture = relu(40, k)
    rounds = Signs(architecture).rounds
    assert rounds >= math.ceil((k - 1) ** 2 / 2) + 1
    for positives in range(rounds + 1):
        adversary = Signs(architecture)
        rows = walked(adversary, np.arange(rounds) < positives)
        assert judge_network(architecture, *rows, adversary.witness()).realizable


@pytest.mark.parametrize(
    ("make", "architecture"),
    [
        (lambda architecture: Basis(architecture, exact=True), relu(4, 3)),
        (lambda architecture: Amplifier(architecture, exact=True), deep(16, 4, 3)),
        (lambda architecture: Halving(5, architecture), Architecture.two_relu(1)),
        (lambda architecture: Halving(5, architecture), box((2, 3, 2, 1))),
    ],
)
def test_exact_constructions_are_judged_without_rounding(make, architecture):
    for edges in product((False, True), repeat=5):
        adversary = make(architecture)
        instances, labels = walked(adversary, edges * 4)
        ruling = judge_network(architecture, instances, labels, adversary.witness())
        assert ruling.realizable and "exact" in ruling.finding
    labels[0] -= Fraction(1, 10**40)
    assert judge_network(architecture, instances, labels, adversary.witness()).rounds == (1,)


def test_exact_amplifier_needs_a_square_width():
    with pytest.raises(InputError, match="square"):
        Amplifier(deep(9, 3, 3), exact=True)


def test_halving_goes_on_past_the_range_of_floats():
    adversary = Halving(1200)
    transcript = play(Guesser(0, 0, 0), adversary, 2000, dimension=1)
    assert len(transcript) == 1200 == sum(transcript.predictions != transcript.labels)
    assert adversary.interval[1] - adversary.interval[0] == 7 * Fraction(1, 2**1202)
    assert judge_network(
        adversary.architecture, transcript.instances, transcript.labels, adversary.witness()
    ).realizable


@pytest.mark.parametrize(
    "architecture",
    [Architecture.single_relu(3), relu(4, 3), deep(3, 4, 5), *(box((3, 4, 2, 1), Activation(n, 0.3)) for n in NAMES)],
)
def test_random_targets_are_members_and_not_constant(architecture):
    adversary = RandomNetwork(architecture, np.random.default_rng(1))
    instances, labels = adversary.draw_many(200)
    assert judge_network(architecture, instances, labels, adversary.witness()).realizable
    assert labels.std() > 1e-3
