"""The online-to-batch reduction of Lemma D.2."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from boundcalc.errors import InputError
from boundcalc.simulation.protocols import Floats, Learner


class CommittedLearner(Learner, Protocol):
    """A learner that fixes its predictor before it sees the instance."""

    def hypothesis(self) -> Callable[[Floats], Floats]: ...


@dataclass(frozen=True)
class BatchFit:
    """The best hypothesis met, and three mean squared errors.

    `loss` is its error on the sample, and `mean_loss` that of all the hypotheses, averaged. `online_loss` is what
    the learner lost per round. The lemma rests on the last two having the same expectation.
    """

    hypothesis: Callable[[Floats], Floats]
    loss: float
    mean_loss: float
    online_loss: float


def online_to_batch(
    new_learner: Callable[[], CommittedLearner],
    instances: Any,
    labels: Any,
    *,
    rounds: int | None = None,
    repeats: int = 1,
    seed: int | np.random.Generator = 0,
) -> BatchFit:
    """Feed a fresh learner `rounds` uniform rows of the sample, `repeats` times, and keep its best hypothesis.

    As in the lemma, `rounds` is the size of the sample unless given. Each round scores a hypothesis on all the rows.
    """
    points, values = np.asarray(instances, dtype=float), np.asarray(labels, dtype=float)
    rounds = len(values) if rounds is None else rounds
    if points.ndim != 2 or values.shape != points.shape[:1] or min(len(values), rounds, repeats) < 1:
        raise InputError("online_to_batch needs rows with one label each, and at least one round and one repeat.")
    rng = np.random.default_rng(seed)
    best, least, scored, lost = None, np.inf, 0.0, 0.0
    for _ in range(repeats):
        learner = new_learner()
        for row in rng.integers(len(values), size=rounds):
            hypothesis = learner.hypothesis()
            squares = (hypothesis(points) - values) ** 2
            if best is None or squares.mean() < least:
                best, least = hypothesis, float(squares.mean())
            scored, lost = scored + float(squares.mean()), lost + float(squares[row])
            learner.learn_one(points[row], values[row])
    assert best is not None
    return BatchFit(best, least, scored / (rounds * repeats), lost / (rounds * repeats))
