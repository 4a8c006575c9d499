"""Networks of the ReLU classes, and the constants that the pages define for them."""

import math

import mpmath as mp
import numpy as np


def relu(x):
    return np.maximum(x, 0)


def shallow(signs, weights, x):
    """A member of `relu` at the rows of x; its parameters must be allowed."""
    assert np.abs(signs).max(initial=0) <= 1 and np.linalg.norm(weights, axis=1).max(initial=0) <= 1 + 1e-12
    return np.clip(relu(x @ weights.T) @ signs, -1, 1)


def max_norm(layers):
    """A layer is a matrix whose last column is the bias."""
    rows = (np.linalg.norm(layer[:, :-1], axis=1).max() for layer in layers[:-1])
    return max(*rows, *(np.abs(layer[:, -1]).max() for layer in layers), np.abs(layers[-1]).max())


def deep(layers, x):
    """A member of `deep-relu` at the rows of x; its parameters must be allowed."""
    assert max_norm(layers) <= 1 + 1e-12
    for layer in layers[:-1]:
        x = relu(x @ layer[:, :-1].T + layer[:, -1])
    return np.clip(x @ layers[-1][0, :-1] + layers[-1][0, -1], -1, 1)


def spike_tree_value(n):
    """Of n points asked until the first label 1, with every coin chosen by a search."""
    value, bias = 0, np.linspace(0, 1, 20001) ** 2
    for _ in range(n):
        value = ((1 - bias) * (bias + value)).max()
    return value


def packing_integral(lipschitz, up_to=1):
    return float(mp.quad(lambda eps: mp.log(1 + lipschitz / mp.sqrt(eps), 2), [0, up_to]))


def rho(d):
    return 1.51 + math.asinh(math.sqrt(d) / 2) / math.sqrt(2 * math.pi)
