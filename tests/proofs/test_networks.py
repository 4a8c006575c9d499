"""docs/proofs/networks.md: sensitivities on real networks, the two counts, and both constructions built in full."""

import math
from itertools import combinations, product
from types import SimpleNamespace

import mpmath as mp
import numpy as np
import pytest

from tests.proofs.brute_force import minimax
from tests.proofs.stated import close, stated


def relu(x):
    return np.maximum(x, 0)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


# The function, s, sigma0 and rho, as the page states them.
ACTIVATIONS = {
    "relu": (relu, 1, 0, math.inf),
    "leaky-relu": (lambda x: np.where(x < 0, -1.5 * x, x), 1.5, 0, math.inf),
    "tanh": (np.tanh, 1, 0, 1),
    "sigmoid": (sigmoid, 1 / 4, 1 / 2, 1),
    "softplus": (lambda x: np.logaddexp(0, x), 1, math.log(2), math.inf),
    "elu": (lambda x: np.where(x < 0, 2 * np.expm1(x), x), 2, 0, math.inf),
    "gelu": (lambda x: x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2, 1.129, 0, math.inf),
    "silu": (lambda x: x * sigmoid(x), 1.1, 0, math.inf),
}


def forward(layers, x, activation=relu):
    """A layer is a matrix whose last column is the bias."""
    for layer in layers[:-1]:
        x = activation(layer @ np.append(x, 1))
    return float(np.clip(layers[-1] @ np.append(x, 1), 0, 1)[0])


def zero_layers(widths):
    return [np.zeros((widths[j], widths[j - 1] + 1)) for j in range(1, len(widths))]


def sensitivities(widths, bound, s, sigma0, rho):
    """One number per parameter, in the shape of the layers."""
    layers, size = zero_layers(widths), 1
    for j, layer in enumerate(layers, start=1):
        gain = math.prod(s * bound * width for width in widths[j + 1 :])
        layer[:, :-1], layer[:, -1] = gain * size, gain
        size = min(rho, sigma0 + s * bound * (widths[j - 1] * size + 1))
    return layers


def flat_sensitivities(case):
    widths = getattr(case, "layers", None) or [case.d, *[case.k] * (case.depth - 1), 1]
    constants = map(float, (case.B, case.s, case.sigma0, case.rho))
    return np.concatenate([layer.ravel() for layer in sensitivities(widths, *constants)])


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation_constants_hold_and_are_nearly_attained(name):
    function, s, sigma0, rho = ACTIVATIONS[name]
    x = np.arange(-30000, 30001) / 2000
    values = function(x)
    assert s - 1e-3 <= np.abs(np.diff(values) * 2000).max() <= s + 1e-9
    assert abs(values[30000]) == close(sigma0)
    assert min(rho, 14) - 1e-3 <= np.abs(values).max() <= rho


def test_the_numbers_in_the_gelu_and_silu_proofs():
    series = sum((-1) ** n / (math.factorial(n) * (2 * n + 1)) for n in range(7))
    assert mp.quad(lambda x: mp.exp(-x * x), [0, 1]) < series < 0.74684
    assert 1 / math.e < 0.36788 and math.sqrt(math.pi) > 1.77245 and (0.74684 + 0.36788) / 1.77245 < 0.629
    root = mp.findroot(lambda x: x * mp.tanh(x / 2) - 2, 2.4)
    assert root < 2.4
    assert mp.diff(lambda x: x / (1 + mp.exp(-x)), root) == close(0.5 + root / 4)


@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize("bound", [0.3, 1, 2])
@pytest.mark.parametrize("widths", [(1, 1, 1), (2, 3, 1), (1, 2, 4, 1), (3, 1, 2, 2, 1)])
def test_sensitivity_lemma(name, bound, widths):
    function, *constants = ACTIVATIONS[name]
    rng, allowed = np.random.default_rng(0), sensitivities(widths, bound, *constants)
    for _ in range(20):
        layers = [bound * rng.choice([-1.0, 0.0, 1.0, 1.0], size=layer.shape) for layer in allowed]
        x = rng.choice([-1, 0.1, 1], size=widths[0])
        for j, layer in enumerate(layers):
            index = tuple(rng.integers(layer.shape))
            before, step = forward(layers, x, function), 0.01 * (bound * rng.uniform(-1, 1) - layer[index])
            layer[index] += step
            assert abs(forward(layers, x, function) - before) <= allowed[j][index] * abs(step) + 1e-12


@pytest.mark.parametrize("bound", [0.3, 1, 2])
def test_relu_attains_every_sensitivity(bound):
    widths = (2, 3, 1, 2, 1)
    for j, allowed in enumerate(sensitivities(widths, bound, 1, 0, math.inf)):
        for column in (0, -1):
            layers = zero_layers(widths)
            for layer in layers[:j]:
                layer[:] = bound
            for layer in layers[j + 1 :]:
                layer[:, :-1] = bound
            layers[j][0, column] = 1e-6
            assert forward(layers, np.ones(2)) / 1e-6 == close(allowed[0, column])


def test_a_bounded_activation_can_be_most_sensitive_in_its_first_layer():
    layers = [np.array([[0, 1e-6], [0, 0]]), np.array([[1, 1, 0], [1, 1, 0]]), np.array([[1, 1, 0.5]])]
    assert (forward(layers, [1], np.tanh) - 0.5) / 1e-6 == close(2, 1e-6)


@stated("network.parameters")
def test_parameters(case):
    assert sum(layer.size for layer in zero_layers([case.d, *[case.k] * (case.depth - 1), 1])) == case.value


@stated("network.l1")
def test_l1(case):
    assert flat_sensitivities(case).max() == close(case.value)


@stated("network.l2")
def test_l2(case):
    assert np.linalg.norm(flat_sensitivities(case)) == close(case.value)


@stated("network.sup")
def test_sup(case):
    assert flat_sensitivities(case).sum() == close(case.value)


def cell_count(case):
    g = float(case.B) * flat_sensitivities(case)
    return np.log2(1 + 2 * g.size * g).sum() + g.size * mp.quad(lambda e: -mp.log(e, 2) / float(case.q), [0, 1])


def volume_count(case):
    g = float(case.B) * flat_sensitivities(case)
    nats = math.lgamma(g.size + 1) + np.log(2 * g).sum() + 2 * math.sqrt((0.5 / g).sum()) + g.size / case.q
    return nats / math.log(2)


def two_relu(case):
    return SimpleNamespace(layers=[case.d, 2, 1], B=1, s=1, sigma0=0, rho=math.inf, q=case.q)


@stated("network.layers")
def test_layers(case):
    assert cell_count(case) == close(case.value)


@stated("network.volume")
def test_volume(case):
    assert volume_count(case) == close(case.value)


@stated("two-relu.layers")
def test_two_relu_layers(case):
    assert cell_count(two_relu(case)) == close(case.value)


@stated("two-relu.volume")
def test_two_relu_volume(case):
    assert volume_count(two_relu(case)) == close(case.value)


@pytest.mark.parametrize("g", [(0.2, 0.3), (1, 3, 0.5), (0.4, 0.4, 0.4, 2)])
@pytest.mark.parametrize("t", [0.4, 1])
def test_volume_of_the_enlarged_box(g, t):
    g, p = np.array(g), len(g)
    pieces = (list(axes) for size in range(p + 1) for axes in combinations(range(p), size))
    volume = sum(2 ** (p - len(axes)) * np.prod(t / g[axes]) / math.factorial(len(axes)) for axes in pieces)
    reach = 1 + t / (2 * g)
    overhang = relu(np.abs(np.random.default_rng(0).uniform(-reach, reach, (200000, p))) - 1)
    assert (overhang @ g <= t / 2).mean() * np.prod(2 * reach) == close(volume, 0.02)
    ball = np.prod(t / g) / math.factorial(p)
    assert volume / ball <= t**-p * math.factorial(p) * np.prod(2 * g) * math.exp(2 * math.sqrt((0.5 / g).sum()))


def words(bits):
    return [np.array(word) for word in product((0, 1), repeat=bits) if sum(word) == bits // 2]


def assert_realizes(layers, labelled):
    assert max(np.abs(layer).max() for layer in layers) <= 1
    assert len({tuple(x) for x, _ in labelled}) == len(labelled)
    assert [forward(layers, x) for x, _ in labelled] == [y for _, y in labelled]


def shallow_construction(widths, bits, rng):
    """Realize a random labelling as in `network.lower`, and return the number of points."""
    free, layers, flip = widths[0] - bits - 1, zero_layers(widths), int(rng.integers(2))
    labelled = [(np.zeros(widths[0]), flip)]
    for unit, (word, sign) in zip(range(widths[1]), product(words(bits), (1, -1)), strict=False):
        y = rng.integers(2, size=free + 1)
        layers[0][unit] = [sign, *(word - 1), *(y[1:] - y[0]), y[0] - 1]
        tails = np.eye(free + 1)[:, 1:]
        labelled += [(np.r_[sign, word, tail], label ^ flip) for tail, label in zip(tails, y, strict=True)]
    for layer in layers[1:]:
        layer[0, :-1] = 1
    if flip:
        layers[-1][0] = 1 - 2 * layers[-1][0]
    assert_realizes(layers, labelled)
    return len(labelled)


@pytest.mark.parametrize("widths", [(1, 1, 1), (1, 5, 1), (3, 2, 1), (5, 7, 1, 2, 1), (6, 20, 3, 1)])
def test_the_shallow_construction(widths):
    rng, (d, k) = np.random.default_rng(0), widths[:2]
    for bits, _ in product(range(d), range(8)):
        assert shallow_construction(widths, bits, rng) == 1 + min(k, 2 * math.comb(bits, bits // 2)) * (d - bits)


@stated("network.constants")
def test_constants(case):
    layers = zero_layers((1, 1, 1))
    low = forward(layers, [0], sigmoid)
    layers[-1][0, -1] = case.B
    assert minimax(((low,), (forward(layers, [0], sigmoid),)), float(case.q)) == close(case.value)


@stated("network.lower", lambda case: case.d <= 10)
def test_lower(case):
    points = shallow_construction((case.d, case.k, 1), case.bits, np.random.default_rng(0))
    assert points / 2**case.q == close(case.value)


@stated("two-relu.lower", lambda case: case.d < 100)
def test_two_relu_lower(case):
    assert shallow_construction((case.d, 2, 1), 0, np.random.default_rng(0)) / 2**case.q == close(case.value)


def deep_construction(k, depth, bits):
    """Realize a random labelling as in `network.lower-deep`, and return the number of points."""
    rng, vocabulary = np.random.default_rng(0), words(bits)
    m = min((k - 1) // 2 - bits, len(vocabulary) // (depth - 2))
    target = rng.integers(2, size=((depth - 2) * m, m))
    layers = zero_layers([2 * bits, *[k] * (depth - 1), 1])
    detectors, memory, total = 2 * bits, 2 * bits + m, 2 * bits + 2 * m
    for j, layer in enumerate(layers[:-1]):
        layer[: 2 * bits, : 2 * bits] = np.eye(2 * bits)
        for i in range(m):
            layer[detectors + i, bits : 2 * bits], layer[detectors + i, -1] = vocabulary[i] - 1, 1
            if j:
                address = (j - 1) * m + i
                layer[memory + i, :bits] = vocabulary[address] - 1
                layer[memory + i, detectors:memory] = target[address]
        if j:
            layer[total, memory : total + 1] = 1
    layers[-1][0, memory : total + 1] = 1
    assert_realizes(layers, [(np.r_[vocabulary[a], vocabulary[s]], y) for (a, s), y in np.ndenumerate(target)])
    return target.size


@pytest.mark.parametrize(
    ("k", "depth", "bits", "points"), [(3, 3, 0, 1), (9, 3, 2, 4), (15, 4, 4, 18), (16, 5, 5, 12), (21, 5, 5, 27)]
)
def test_the_deep_construction(k, depth, bits, points):
    assert deep_construction(k, depth, bits) == points


@stated("network.lower-deep", lambda case: case.value and case.k < 1000)
def test_lower_deep(case):
    assert deep_construction(case.k, case.depth, case.bits) / 2**case.q == close(case.value)
