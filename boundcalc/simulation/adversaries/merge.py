"""The adversary that makes the loss of two neurons grow like log d."""

import math

import numpy as np

from boundcalc.simulation.adversaries.base import Choice, Choices, Construction
from boundcalc.simulation.adversaries.neurons import amplified, gain, shallow
from boundcalc.simulation.networks import Architecture, Network


class Merge(Construction):
    """The target is a multiple of |w.x|, where w is a vector of signs. Needs k >= 2.

    Within a block of coordinates the signs are known up to one flip. A round asks whether two blocks agree, and
    either answer merges them. With biases and more layers the target is amplified, and spans [-1, 1].
    """

    def __init__(self, architecture: Architecture, horizon: int | None = None) -> None:
        super().__init__()
        self.architecture = architecture
        d, k = architecture.widths[:2]
        self._size = 2 ** (min(d, (horizon or d) + 1).bit_length() - 1)
        self.rounds = self._size - 1
        self._signs = np.r_[np.ones(self._size), np.zeros(d - self._size)]
        self._copies, self._floor = k // 2, -1.0 if architecture.biased else 0.0
        self._most = self._copies * gain(architecture)
        # A gain that saturates the first level already is enough. More would only magnify the rounding of w.x = 0.
        self._gain = min(self._most, 2 * math.sqrt(self._size))

    def choices(self) -> Choices:
        for level in range(1, self._size.bit_length()):
            span = 2**level
            agreeing = min(1.0, self._floor + self._gain * math.sqrt(span / self._size))
            for start in range(0, self._size, span):
                x = np.zeros(self.architecture.d)
                x[start : start + span] = self._signs[start : start + span] / math.sqrt(span)
                if not (yield Choice(x, self._floor, agreeing)):
                    self._signs[start + span // 2 : start + span] *= -1

    def witness(self) -> Network:
        w = self._signs / math.sqrt(self._size) * (self._gain / self._most if self._copies else 0)
        rows = np.repeat([w, -w], self._copies, axis=0)
        if self.architecture.biased:
            return amplified(self.architecture, rows, shift=-1)
        return shallow(self.architecture, rows, 1)
