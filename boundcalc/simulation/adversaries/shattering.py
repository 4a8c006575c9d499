"""Adversaries that ask basis vectors whose every labelling a norm-bounded network can give."""

import math
from fractions import Fraction

import numpy as np

from boundcalc.simulation.adversaries.base import Choice, Choices, Construction, basis_vector
from boundcalc.simulation.adversaries.neurons import amplified, gain, shallow
from boundcalc.simulation.networks import Architecture, Network


class Basis(Construction):
    """Remark C.1: the labels -1 or 1 on e_1, ..., e_k, with a neuron for each."""

    def __init__(self, architecture: Architecture, *, exact: bool = False) -> None:
        super().__init__()
        self.architecture, self._one = architecture, Fraction(1) if exact else 1.0
        self.rounds: int = min(architecture.widths[:2])

    def choices(self) -> Choices:
        for axis in range(self.rounds):
            yield Choice(basis_vector(self.architecture.d, axis, self._one), -self._one, self._one)

    def witness(self) -> Network:
        rows = np.full((len(self.taken), self.architecture.d), 0 * self._one)
        np.fill_diagonal(rows, self._one)
        return shallow(self.architecture, rows, [1 if high else -1 for high in self.taken])


class Amplifier(Construction):
    """Lemma C.14: the labels 0 or 1 on k^(depth-1) basis vectors. Upper layers amplify the first one's weights."""

    def __init__(self, architecture: Architecture, *, exact: bool = False) -> None:
        super().__init__()
        self.architecture, self._gain = architecture, gain(architecture, exact=exact)
        self._one, k = self._gain**0, architecture.widths[1]
        self._share = k ** (architecture.depth - 2)  # the points that one neuron serves
        self.rounds: int = min(architecture.d, k * self._share)

    def choices(self) -> Choices:
        for axis in range(self.rounds):
            yield Choice(basis_vector(self.architecture.d, axis, self._one), 0 * self._one, self._one)

    def witness(self) -> Network:
        rows = np.full(self.architecture.widths[1::-1], 0 * self._one)
        for axis in np.flatnonzero(self.taken).tolist():
            rows[axis // self._share, axis] = 1 / self._gain
        return amplified(self.architecture, rows)


class _TwoSided(Construction):
    """The labels -1 or 1 on e_1, e_2, ..., and then on -e_1, -e_2, ..., for as many of each as `_sides` says."""

    def __init__(self, architecture: Architecture, sides: tuple[int, int]) -> None:
        super().__init__()
        self.architecture, self._sides, self.rounds = architecture, sides, sum(sides)

    def choices(self) -> Choices:
        for direction, points in zip((1.0, -1.0), self._sides, strict=True):
            for axis in range(points):
                yield Choice(basis_vector(self.architecture.d, axis, direction), -1.0, 1.0)

    def _answers(self) -> list[tuple[int, np.ndarray]]:
        """For each direction, the labels given along it so far, and 0 on the other axes."""
        labels = np.where(self.taken, 1, -1)
        parts = labels[: self._sides[0]], labels[self._sides[0] :]
        return [
            (way, np.pad(part, (0, self.architecture.d - len(part)))) for way, part in zip((1, -1), parts, strict=True)
        ]


class Signs(_TwoSided):
    """About k^2/2 points. A sign that occurs j times takes ceil(sqrt(j)) equal neurons."""

    def __init__(self, architecture: Architecture) -> None:
        d, k = architecture.widths[:2]
        splits = [(k, 0), (k // 2, k - k // 2)]
        options = [(min(d, _served(ahead)), min(d, _served(behind))) for ahead, behind in splits]
        super().__init__(architecture, max(options, key=sum))

    def witness(self) -> Network:
        rows, outputs = [], []
        for direction, labels in self._answers():
            for sign in (1, -1):
                copies = math.ceil(math.sqrt(np.count_nonzero(labels == sign)))
                rows += [direction * (labels == sign) / max(copies, 1)] * copies
                outputs += [sign] * copies
        return shallow(self.architecture, np.array(rows).reshape(-1, self.architecture.d), outputs)


def _served(neurons: int) -> int:
    """The most points that these neurons can label, however the signs fall.

    They run short once one sign needs u+1 and the other neurons-u, which first happens at an even split.
    """
    u = (neurons - 1) // 2
    return u**2 + (neurons - 1 - u) ** 2 + 1 if neurons else 0


class DeepSigns(_TwoSided):
    """Up to k^depth points, through the amplifying layers and an output bias of -1."""

    def __init__(self, architecture: Architecture) -> None:
        d, k = architecture.widths[:2]
        squared_gain = k ** (architecture.depth - 2)
        self._halves = k // 2, k - k // 2
        ahead, behind = (min(d, half**2 * squared_gain // 4) for half in self._halves)
        self._one_sided = min(d, k**2 * squared_gain) >= ahead + behind
        super().__init__(architecture, (min(d, k**2 * squared_gain), 0) if self._one_sided else (ahead, behind))

    def witness(self) -> Network:
        k, scale, answers = self.architecture.widths[1], gain(self.architecture), self._answers()
        if self._one_sided:
            rows = np.tile(answers[0][1] / (k * scale), (k, 1))
            return amplified(self.architecture, rows, bias=1 / (k * scale), shift=-1)
        blocks = [
            np.tile(direction * (labels > 0) * 2 / (copies * scale), (copies, 1))
            for (direction, labels), copies in zip(answers, self._halves, strict=True)
        ]
        return amplified(self.architecture, np.vstack(blocks), shift=-1)
