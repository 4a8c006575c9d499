"""The network classes: their shapes, the constraints on their weights, and the function that weights compute."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from boundcalc.errors import InputError
from boundcalc.simulation.activations import Activation
from boundcalc.simulation.limits import MAX_DEPTH, MAX_WEIGHTS
from boundcalc.simulation.protocols import Floats


class Network(NamedTuple):
    """One matrix and one bias vector per affine layer. Matrices have a row per unit; the last has a single row."""

    weights: Sequence[NDArray[Any]]
    biases: Sequence[NDArray[Any]]


@dataclass(frozen=True)
class Architecture:
    """A class of networks. `widths` runs from the dimension of the input to the 1 of the output.

    In a `box` class the inputs fill the cube and each parameter is at most `B` in size. In the others the inputs and
    the rows of the hidden layers lie in the Euclidean unit ball, and the other parameters in [-1, 1].
    """

    widths: tuple[int, ...]
    label_range: tuple[int, int]
    biased: bool = True
    box: bool = False
    fixed_output: bool = False  # the output weight is 1
    B: float = 1.0
    activation: Activation = field(default_factory=Activation)

    def __post_init__(self) -> None:
        _require_depth(self.depth)
        if sum(units * (inputs + 1) for inputs, units in pairwise(self.widths)) > MAX_WEIGHTS:
            raise InputError(f"a simulated network holds at most {MAX_WEIGHTS:,} weights. Give smaller widths.")

    @classmethod
    def single_relu(cls, d: int) -> Self:
        return cls((d, 1, 1), (0, 1), biased=False, fixed_output=True)

    @classmethod
    def relu(cls, d: int, k: int) -> Self:
        return cls((d, k, 1), (-1, 1), biased=False)

    @classmethod
    def deep_relu(cls, d: int, k: int, depth: int) -> Self:
        return cls(equal_widths(d, k, depth), (-1, 1))

    @classmethod
    def two_relu(cls, d: int) -> Self:
        return cls.network((d, 2, 1))

    @classmethod
    def network(cls, widths: Sequence[int], activation: Activation | None = None, B: float = 1.0) -> Self:
        return cls(tuple(widths), (0, 1), box=True, B=B, activation=activation or Activation())

    @property
    def d(self) -> int:
        return self.widths[0]

    @property
    def depth(self) -> int:
        return len(self.widths) - 1

    def zeros(self, *, exact: bool = False) -> Network:
        """A network to fill in, of floats or of fractions."""
        zero = Fraction(0) if exact else 0.0
        shapes = [(units, inputs) for inputs, units in pairwise(self.widths)]
        return Network([np.full(shape, zero) for shape in shapes], [np.full(shape[0], zero) for shape in shapes])

    def outputs(self, network: Network, instances: NDArray[Any]) -> NDArray[Any]:
        """The network's label for each row. Fractions in give fractions out, under relu."""
        step = max(1, 2**20 // max(self.widths))  # bounds the memory of a hidden layer
        blocks = [instances[start : start + step] for start in range(0, max(1, len(instances)), step)]
        return np.concatenate([self._outputs(network, block) for block in blocks])

    def _outputs(self, network: Network, signal: NDArray[Any]) -> NDArray[Any]:
        for weights, biases in zip(network.weights[:-1], network.biases[:-1], strict=True):
            signal = self.activation(signal @ weights.T + biases)
        return np.clip(signal @ network.weights[-1][0] + network.biases[-1][0], *self.label_range)

    def faults(self, network: Network, tolerance: float) -> Iterator[str]:
        """Each way in which the weights leave the class. Every test is one that a NaN fails."""
        shapes = [(units, inputs) for inputs, units in pairwise(self.widths)]
        given = [each.shape for each in (*network.weights, *network.biases)]
        if given != shapes + [shape[:1] for shape in shapes]:
            yield f"its shapes are not those of the layers {'-'.join(map(str, self.widths))}"
            return
        limit = self.B * (1 + tolerance)
        for layer, (weights, biases) in enumerate(zip(*network, strict=True), start=1):
            if not self.box and layer < self.depth:
                if not np.all((weights * weights).sum(axis=1) <= limit**2):
                    yield f"a row of layer {layer} has a norm above 1"
            elif not np.all(np.abs(weights) <= limit):
                yield f"a weight of layer {layer} is larger than {self.B:g}"
            if not np.all(np.abs(biases) <= (limit if self.biased else 0)):
                yield f"a bias of layer {layer} is " + (f"larger than {self.B:g}" if self.biased else "not 0")
        if self.fixed_output and network.weights[-1][0, 0] != 1:
            yield "its output weight is not 1"

    def project(self, network: Network) -> None:
        """Move the weights, in place, to the nearest ones in the class."""
        for layer, (weights, biases) in enumerate(zip(*network, strict=True), start=1):
            if not self.box and layer < self.depth:
                weights /= np.maximum(1, np.sqrt((weights * weights).sum(axis=1, keepdims=True)))
            else:
                np.clip(weights, -self.B, self.B, out=weights)
            limit = self.B if self.biased else 0
            np.clip(biases, -limit, limit, out=biases)
        if self.fixed_output:
            network.weights[-1][:] = 1

    def random_network(self, rng: np.random.Generator) -> Network:
        """Weights of the class, scaled so that a signal neither dies nor saturates on its way up."""
        network = self.zeros()
        for layer, (weights, biases) in enumerate(zip(*network, strict=True), start=1):
            weights[:] = rng.normal(size=weights.shape) * np.sqrt(2 / weights.shape[1])
            if not self.box and layer < self.depth:
                weights /= np.linalg.norm(weights, axis=1, keepdims=True)
            biases[:] = rng.normal(size=biases.shape) * (0.25 if self.box else 0.25 / np.sqrt(max(self.widths)))
        network.biases[-1][:] += sum(self.label_range) / 2
        self.project(network)
        return network

    def random_instances(self, rng: np.random.Generator, count: int) -> Floats:
        """Uniform points of the domain. They come out the same however the calls divide them."""
        if self.box:
            return rng.uniform(-1, 1, (count, self.d))
        sphere = rng.normal(size=(count, self.d + 2))  # two coordinates dropped from a sphere leave a uniform ball
        return sphere[:, : self.d] / np.sqrt(np.einsum("ij,ij->i", sphere, sphere))[:, None]


def equal_widths(d: int, k: int, depth: int) -> tuple[int, ...]:
    _require_depth(depth)
    return (d, *[k] * (depth - 1), 1)


def _require_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"a simulated network has at most {MAX_DEPTH} layers. Give a smaller depth.")
