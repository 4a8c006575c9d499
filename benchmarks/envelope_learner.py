"""The envelope learner's tree against a plain numba scan of all past points, in CPU time. Needs the `fast` extra.

The whole scan takes a quarter of an hour a row, so it plays evenly spaced rounds and its time is scaled up; a round
costs in proportion to its number, which makes that exact but for noise. `--every 1` plays them all. The same rounds
check the tree's predictions.
"""

import argparse
import time
from collections.abc import Callable

import numba
import numpy as np

from boundcalc.simulation import EnvelopeLearner
from boundcalc.simulation.adversaries.targets import RandomLipschitz, fold
from boundcalc.simulation.game import run_learner
from boundcalc.simulation.protocols import Floats

L = 1.0
TARGETS: dict[str, Callable[[Floats], Floats]] = {
    "cones, L/2": lambda x: RandomLipschitz(x.shape[1], L / 2, np.random.default_rng(1)).target(x),
    "diagonal, L/2": lambda x: fold(0.5 + L / 2 * x.mean(axis=1)),
    "cones, L": lambda x: RandomLipschitz(x.shape[1], L, np.random.default_rng(1)).target(x),
    "axis, L": lambda x: fold(0.5 + L * x[:, 0]),
    "diagonal, L": lambda x: fold(0.5 + L * x.mean(axis=1)),
}


@numba.njit
def scan(instances: Floats, labels: Floats, L: float, rounds: np.ndarray) -> Floats:
    predictions = np.empty(len(rounds))
    for place, t in enumerate(rounds):
        lower, upper = 0.0, 1.0
        for s in range(t):
            distance = 0.0
            for j in range(instances.shape[1]):
                distance = max(distance, abs(instances[t, j] - instances[s, j]))
            lower, upper = max(lower, labels[s] - L * distance), min(upper, labels[s] + L * distance)
        predictions[place] = (lower + upper) / 2
    return predictions


def measure(d: int, target: str, T: int, every: int, in_order: bool) -> str:
    instances = np.random.default_rng(0).uniform(-1, 1, (T, d))
    if in_order:
        instances = instances[instances[:, 0].argsort()]
    labels, rounds = TARGETS[target](instances), np.arange(every // 2, T, every)
    scan(instances, labels, L, rounds[:1])
    run_learner(EnvelopeLearner(d, L, fast=True), instances[:45_000], labels[:45_000])  # compiles every kernel

    learner, start = EnvelopeLearner(d, L, fast=True), time.process_time()
    predictions = run_learner(learner, instances, labels).predictions
    middle = time.process_time()
    expected = scan(instances, labels, L, rounds)
    tree, plain = middle - start, (time.process_time() - middle) * T / len(rounds)

    memory = sum(getattr(part, "nbytes", 0) for part in vars(learner.envelopes._cones).values()) / T
    difference = np.abs(predictions[rounds] - expected).max()
    return f"| {d} | {target} | {plain:.0f} | {tree:.2f} | {plain / tree:.0f} | {difference:.0e} | {memory:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10**6)
    parser.add_argument("--dimensions", type=int, nargs="+", default=[1, 2, 3, 5, 8])
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--every", type=int, default=1000, help="the scan plays one round in this many")
    parser.add_argument("--sorted", action="store_true", help="play the points in the order of their first coordinate")
    options = parser.parse_args()
    print("| d | target, slope | scan, s | tree, s | ratio | largest difference | bytes a point |")
    print("|---" * 7 + "|")
    for d in options.dimensions:
        for target in options.targets:
            print(measure(d, target, options.rounds, options.every, options.sorted), flush=True)


if __name__ == "__main__":
    main()
