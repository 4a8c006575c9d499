"""What the built-in learners share, and the one that learns nothing."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from boundcalc.errors import InputError
from boundcalc.simulation.protocols import Floats


class VectorLearner(ABC):
    """A learner whose instances are `d` numbers: a sequence or, as in river, a dict, read by sorted keys."""

    d: int

    @abstractmethod
    def predict_one(self, x: Any) -> float: ...

    @abstractmethod
    def learn_one(self, x: Any, y: float) -> None: ...

    def predict_learn_many(self, instances: Any, labels: Any) -> Floats:
        """Predict and then learn each row in turn, and return the predictions."""
        points, labels = self._rows(instances, labels)
        predictions = np.empty(len(labels))
        for row, (x, y) in enumerate(zip(points, labels.tolist(), strict=True)):
            predictions[row] = self.predict_one(x)
            self.learn_one(x, y)
        return predictions

    def _rows(self, instances: Any, labels: Any) -> tuple[Floats, Floats]:
        points, values = np.asarray(instances, dtype=float), np.asarray(labels, dtype=float)
        if values.ndim != 1 or len(points) != len(values) or points.size != len(values) * self.d:
            raise InputError(f"give one label for each row of {self.d} numbers, not {values.shape} for {points.shape}.")
        return points.reshape(-1, self.d), values

    def _point(self, x: Any) -> Floats:
        if isinstance(x, Mapping):
            x = [x[key] for key in sorted(x, key=str)]
        point = np.asarray(x, dtype=float).ravel()
        if len(point) != self.d:
            raise InputError(f"this learner takes instances of {self.d} numbers, not {len(point)}.")
        return point


class MidpointLearner(VectorLearner):
    """Always predicts the middle of the label range: the learner behind the trivial bounds on T rounds."""

    def __init__(self, d: int, label_range: tuple[float, float] = (0, 1)) -> None:
        self.d, self._middle = d, sum(label_range) / 2

    def predict_one(self, x: Any) -> float:
        return self._middle

    def learn_one(self, x: Any, y: float) -> None:
        return None

    def predict_learn_many(self, instances: Any, labels: Any) -> Floats:
        return np.full(len(self._rows(instances, labels)[1]), self._middle)
