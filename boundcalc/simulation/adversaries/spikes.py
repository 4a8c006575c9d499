"""Adversaries that answer 0 for as long as that pays, and 1 once."""

from collections.abc import Generator, Sequence

import numpy as np

from boundcalc.simulation.adversaries.base import Choice, Choices, Construction, basis_vector
from boundcalc.simulation.adversaries.neurons import shallow
from boundcalc.simulation.networks import Architecture, Network


class _Hiding(Construction):
    def __init__(self, architecture: Architecture, rounds: int) -> None:
        super().__init__()
        self.architecture = architecture
        self.rounds: int = rounds
        self._spikes = np.zeros(architecture.d)  # the sum of the instances labelled 1
        self._worth = [0.0]  # of a hiding game, by the number of its points

    def _hide(self, places: Sequence[tuple[int, float]]) -> Generator[Choice, bool, None]:
        """Offer 0 or 1 at each (axis, direction) in turn, until a 1 is taken."""
        while len(self._worth) < len(places):
            # The best prediction p evens out (1 - p)^2 and p^2 + the worth of the rest.
            self._worth.append(((1 + self._worth[-1]) / 2) ** 2)
        for asked, (axis, direction) in enumerate(places, start=1):
            x = basis_vector(self.architecture.d, axis, direction)
            if (yield Choice(x, 0.0, 1.0, after_low=self._worth[len(places) - asked])):
                self._spikes[axis] = direction
                return


class Spike(_Hiding):
    """Hides one neuron among e_1, -e_1, e_2, -e_2, ..."""

    def __init__(self, architecture: Architecture, horizon: int | None = None) -> None:
        super().__init__(architecture, min(2 * architecture.d, horizon or 2 * architecture.d))

    def choices(self) -> Choices:
        yield from self._hide([(index // 2, (-1.0) ** index) for index in range(self.rounds)])

    def witness(self) -> Network:
        return shallow(self.architecture, self._spikes[None], [1])


class Sparse(_Hiding):
    """Hides a spike in each of k^2 blocks of basis vectors. Together, k equal neurons reach them all."""

    def __init__(self, architecture: Architecture, horizon: int | None = None) -> None:
        super().__init__(architecture, min(architecture.d, horizon or architecture.d))

    def choices(self) -> Choices:
        blocks = self.architecture.widths[1] ** 2
        for first in range(min(blocks, self.rounds)):
            yield from self._hide([(axis, 1.0) for axis in range(first, self.rounds, blocks)])

    def witness(self) -> Network:
        k = self.architecture.widths[1]
        return shallow(self.architecture, np.tile(self._spikes / k, (k, 1)), 1)
