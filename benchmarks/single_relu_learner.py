"""The compiled single-ReLU learner against a numpy loop over the rows, in CPU time. Needs the `fast` extra."""

import argparse
import statistics
import time

import numpy as np

from boundcalc.simulation import SingleReluLearner
from boundcalc.simulation.adversaries.targets import RandomNetwork
from boundcalc.simulation.networks import Architecture
from boundcalc.simulation.protocols import Floats


def numpy_loop(instances: Floats, labels: Floats) -> Floats:
    w, predictions = np.zeros(instances.shape[1]), np.empty(len(labels))
    for t, x in enumerate(instances):
        predictions[t] = prediction = max(w @ x, 0.0)
        w -= (prediction - labels[t]) * x
    return predictions


def measure(d: int, T: int, repeats: int) -> str:
    instances, labels = RandomNetwork(Architecture.single_relu(d), np.random.default_rng(0)).draw_many(T)
    SingleReluLearner(d, fast=True).predict_learn_many(instances[:1], labels[:1])
    loops, kernels = [], []
    for _ in range(repeats):
        start = time.thread_time()  # not the process's: idle BLAS threads spin for a while after drawing the labels
        expected = numpy_loop(instances, labels)
        middle = time.thread_time()
        predictions = SingleReluLearner(d, fast=True).predict_learn_many(instances, labels)
        kernels.append(time.thread_time() - middle)
        loops.append(middle - start)
    loop, kernel, difference = statistics.median(loops), statistics.median(kernels), abs(predictions - expected).max()
    return f"| {d} | {T:,} | {loop:.3f} | {kernel:.4f} | {loop / kernel:.0f} | {difference:.0e} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, nargs="+", default=[10**5, 10**6])
    parser.add_argument("--dimension", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=5, help="times are medians of this many runs")
    options = parser.parse_args()
    print("| d | T | numpy loop, s | compiled, s | ratio | largest difference |\n" + "|---" * 6 + "|")
    for T in options.rounds:
        print(measure(options.dimension, T, options.repeats), flush=True)


if __name__ == "__main__":
    main()
