"""Networks of the ReLU classes, and the constants that the pages define for them."""

import math

import numpy as np


def relu(x):
    return np.maximum(x, 0)


def shallow(signs, weights, x):
    """A member of `relu` at the rows of x; its parameters must be allowed."""
    assert np.abs(signs).max(initial=0) <= 1 and np.linalg.norm(weights, axis=1).max(initial=0) <= 1 + 1e-12
    return np.clip(relu(x @ weights.T) @ signs, -1, 1)


def spike_tree_value(n):
    """Of n points asked until the first label 1, with every coin chosen by a search."""
    value, bias = 0, np.linspace(0, 1, 20001) ** 2
    for _ in range(n):
        value = ((1 - bias) * (bias + value)).max()
    return value


def rho(d):
    return 1.51 + math.asinh(math.sqrt(d) / 2) / math.sqrt(2 * math.pi)
