"""The learner of Theorem B.1, and the two that are optimal in small cases."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boundcalc.simulation import fast as kernels
from boundcalc.simulation.learners.base import VectorLearner
from boundcalc.simulation.limits import NOISE
from boundcalc.simulation.protocols import Floats


class SingleReluLearner(VectorLearner):
    """Predicts ReLU(w.x), then moves w by the error times x."""

    def __init__(self, d: int, *, fast: bool | None = None) -> None:
        self.d, self._fast = d, fast
        self.w = np.zeros(d)

    def predict_one(self, x: Any) -> float:
        return max(float(self.w @ self._point(x)), 0.0)

    def learn_one(self, x: Any, y: float) -> None:
        point = self._point(x)
        self.w -= (max(float(self.w @ point), 0.0) - float(y)) * point

    def hypothesis(self) -> Callable[[Floats], Floats]:
        """The present predictor, frozen, as a function of rows."""
        return partial(_relu_of_product, self.w.copy())

    def predict_learn_many(self, instances: Any, labels: Any) -> Floats:
        points, labels = self._rows(instances, labels)
        if not kernels.chosen(self._fast, len(labels)):
            return super().predict_learn_many(points, labels)
        from boundcalc.simulation.fast.descent import frozen, single_relu

        return single_relu(self.w, frozen(points), frozen(labels))


def _relu_of_product(w: Floats, instances: Floats) -> Floats:
    return np.maximum(instances @ w, 0)


class OneNeuronLearner(VectorLearner):
    """For one neuron of either sign: B.1 on the sizes of the labels, with the sign of the first that is not 0."""

    def __init__(self, d: int, *, fast: bool | None = None) -> None:
        self.d, self._sign = d, 0.0
        self._sizes = SingleReluLearner(d, fast=fast)

    def predict_one(self, x: Any) -> float:
        return self._sign * self._sizes.predict_one(x)

    def learn_one(self, x: Any, y: float) -> None:
        self._sign = self._sign or float(np.sign(float(y)))
        self._sizes.learn_one(x, abs(y))

    def predict_learn_many(self, instances: Any, labels: Any) -> Floats:
        points, labels = self._rows(instances, labels)
        # Until the sign is known the sizes are predicted as 0, so it may be applied to the earlier rows too.
        self._sign = self._sign or float(np.sign(labels[np.flatnonzero(labels)[:1]]).sum())
        return self._sign * self._sizes.predict_learn_many(points, np.abs(labels))


class LineLearner(VectorLearner):
    """For one ReLU on a line: guesses the slope 3/8 on the first side of 0 that it meets, and 1/2 on the other."""

    d = 1

    def __init__(self) -> None:
        self._slopes: dict[bool, float] = {}  # by whether x is positive
        self._anchors = {False: 0.0, True: 0.0}  # the |x| that each was read at

    def predict_one(self, x: Any) -> float:
        point = float(self._point(x)[0])
        return abs(point) * self._slopes.get(point > 0, 1 / 2 if self._slopes else 3 / 8)

    def learn_one(self, x: Any, y: float) -> None:
        point = float(self._point(x)[0])
        # A slope read farther from 0 is spoilt less by the rounding of its label.
        if abs(point) > self._anchors[point > 0]:
            self._slopes[point > 0], self._anchors[point > 0] = float(y) / abs(point), abs(point)
            if y > NOISE:
                self._slopes.setdefault(point < 0, 0.0)

    def predict_learn_many(self, instances: Any, labels: Any) -> Floats:
        """Only a row farther from 0 than all before it on its side teaches anything; the rest go by in bulk."""
        points, labels = self._rows(instances, labels)
        xs, predictions, done = points[:, 0], np.empty(len(labels)), 0
        farthest = np.maximum.accumulate(np.r_[0, xs]), np.minimum.accumulate(np.r_[0, xs])
        for row in [*np.flatnonzero((xs > farthest[0][:-1]) | (xs < farthest[1][:-1])), len(xs)]:
            block = xs[done : row + 1]
            slopes = np.where(block > 0, self.predict_one(1), self.predict_one(-1))
            predictions[done : row + 1], done = np.abs(block) * slopes, row + 1
            if row < len(xs):
                self.learn_one(xs[row], labels[row])
        return predictions
