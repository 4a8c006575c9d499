"""The record of one game."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundcalc.simulation.protocols import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Transcript:
    """Instances, predictions and labels, one entry a round, in read-only arrays.

    The arrays hold floats, or objects where the game was played in fractions or with names.
    """

    instances: NDArray[Any]
    predictions: NDArray[Any]
    labels: NDArray[Any]

    def __post_init__(self) -> None:
        for name in ("instances", "predictions", "labels"):
            view = np.asarray(getattr(self, name)).view()
            view.flags.writeable = False
            object.__setattr__(self, name, view)

    def __reduce__(self) -> tuple[Any, ...]:
        return Transcript, (self.instances, self.predictions, self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transcript) and all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def __repr__(self) -> str:
        return f"Transcript({len(self):,} rounds)"

    @property
    def errors(self) -> Floats:
        """The absolute error of each round."""
        return np.abs(self.predictions - self.labels).astype(float)

    def loss(self, q: float) -> float:
        """The total of the errors to the power q."""
        return float(np.sum(self.errors**q))

    def mistakes(self, eps: float) -> int:
        """The number of rounds with an error above eps."""
        return int(np.count_nonzero(self.errors > eps))
