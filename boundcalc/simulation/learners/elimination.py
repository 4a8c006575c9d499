"""Elimination over an eps-net: the algorithm in the proof of Theorem A.10, at the one scale of its net."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boundcalc.simulation.learners.base import VectorLearner
from boundcalc.simulation.limits import NOISE
from boundcalc.simulation.nets import Net
from boundcalc.simulation.protocols import Floats

LOOKAHEAD = 1024


class EliminationLearner(VectorLearner):
    """Follows one member of the net until it errs by more than the net's radius, then drops it.

    Every other member that errs as much in that round goes too. The member nearest the target never does, so there
    are fewer such rounds than members. If the labels are not realizable and none is left, the last one stays.
    """

    def __init__(self, net: Net) -> None:
        self.d, self.net = net.d, net
        self.survivors = np.arange(len(net))
        self._threshold = net.radius + NOISE / 2  # so that rounding never drops the member at exactly the radius

    def predict_one(self, x: Any) -> float:
        return float(self.hypothesis()(self._point(x)[None])[0])

    def learn_one(self, x: Any, y: float) -> None:
        if abs(self.predict_one(x) - float(y)) <= self._threshold:
            return
        point, step = self._point(x)[None], 2**16
        blocks = (self.survivors[start : start + step] for start in range(0, len(self.survivors), step))
        kept = [block[np.abs(self.net.values(block, point)[:, 0] - float(y)) <= self._threshold] for block in blocks]
        self.survivors = np.concatenate(kept) if any(map(len, kept)) else self.survivors[[len(self.survivors) // 2]]

    def hypothesis(self) -> Callable[[Floats], Floats]:
        """The member now followed, as a function of rows."""
        return partial(_member, self.net, int(self.survivors[len(self.survivors) // 2]))

    def predict_learn_many(self, instances: Any, labels: Any) -> Floats:
        points, labels = self._rows(instances, labels)
        predictions, done = np.empty(len(labels)), 0
        while done < len(labels):
            ahead = slice(done, done + LOOKAHEAD)
            predictions[ahead] = self.hypothesis()(points[ahead])
            wrong = np.flatnonzero(np.abs(predictions[ahead] - labels[ahead]) > self._threshold)
            if len(wrong) and len(self.survivors) > 1:
                done += int(wrong[0]) + 1
                self.learn_one(points[done - 1], labels[done - 1])
            else:
                done += LOOKAHEAD
        return predictions


def _member(net: Net, member: int, instances: Floats) -> Floats:
    return net.values(np.array([member]), instances)[0]
