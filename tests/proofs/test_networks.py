"""docs/proofs/networks.md: sensitivities on real networks, and the volume of the enlarged box."""

import math
from itertools import combinations

import mpmath as mp
import numpy as np
import pytest

from tests.proofs.stated import close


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
