"""How the CPU time of the Lipschitz referee, and of the search for the least L, grows with T. Needs the `fast` extra.

The exponent is that of T between the two sizes: trying all pairs would give 2.
"""

import argparse
import math
import time

import numpy as np

from boundcalc.simulation.adversaries.targets import RandomLipschitz
from boundcalc.simulation.referee.lipschitz import judge_lipschitz, least_lipschitz


def seconds(d: int, T: int) -> tuple[float, float]:
    """On a target of slope exactly L, where the most pairs are nearly too steep."""
    instances, labels = RandomLipschitz(d, 1.0, np.random.default_rng(0)).draw_many(T)
    start = time.process_time()
    ruling = judge_lipschitz(instances, labels, 1.0, fast=True)
    middle = time.process_time()
    steepest = least_lipschitz(instances, labels, fast=True)
    assert ruling.realizable and math.isclose(steepest.L, 1, rel_tol=1e-6)
    return middle - start, time.process_time() - middle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, nargs=2, default=[10**5, 10**6])
    parser.add_argument("--dimensions", type=int, nargs="+", default=[1, 2, 3, 5, 8])
    options = parser.parse_args()
    few, many = options.rounds
    seconds(4, 45_000)  # compiles every kernel
    print(f"| d | referee at T={few:,}, s | at {many:,} | exponent | least L at {few:,}, s | at {many:,} | exponent |")
    print("|---" * 7 + "|")
    for d in options.dimensions:
        cells = [
            f"{short:.2f} | {long:.2f} | {math.log(long / short, many / few):.2f}"
            for short, long in zip(seconds(d, few), seconds(d, many), strict=True)
        ]
        print(f"| {d} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
