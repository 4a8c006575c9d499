"""A B-tree that finds both Lipschitz envelopes on a line, in one walk from the root to a leaf.

For past points left of x the upper envelope is min_s(y_s - L x_s) + L x, and for those on the right it is
min_s(y_s + L x_s) - L x. So beside each child, a node keeps those minima over the children before it and after it, and
two more with -y for the lower envelope. Only the leaf of x is scanned. Splitting full nodes keeps the tree level in any
order of arrival.
"""

import numpy as np
from numpy.typing import NDArray

from boundcalc.simulation.fast import grown, kernel
from boundcalc.simulation.protocols import Floats

Integers = NDArray[np.int32]

FAN = 32  # the children that fill a node
BUCKET = 32  # the points that fill a leaf
DEPTH = 16  # no path is longer: half-full nodes would hold 16^16 leaves
# The minima are rounded at the size of L|x| + |y|. Up to this size, that moves an envelope by less than 2e-13.
MAGNITUDE = 256
ROOT, HEIGHT, NODES, LEAVES = range(4)  # entries of `state`
BEFORE, AFTER = 0, 2  # where the two minima of each side start


class ConeLine:
    """The labelled points so far, in memory linear in their number. It does not know which round set an envelope."""

    def __init__(self, L: float) -> None:
        self.L = float(L)
        self.size = 0
        self._state = np.array([0, 1, 1, 1], dtype=np.int32)
        self._cuts = np.full((1, FAN), np.inf)  # cut i parts child i from the next
        self._children = np.zeros((1, FAN + 1), dtype=np.int32)  # then their number
        self._children[0, FAN] = 1
        self._minima = np.full((1, FAN, 4), np.inf)
        self._leaves = np.zeros((1, BUCKET, 2))
        self._counts = np.zeros(1, dtype=np.int32)

    @staticmethod
    def can_hold(L: float, points: Floats, labels: Floats) -> bool:
        return bool(L * np.abs(points).max(initial=0) + np.abs(labels).max(initial=0) <= MAGNITUDE)

    def process(self, points: Floats, labels: Floats, limits: Floats, *, search: bool, insert: bool) -> None:
        """For each row in turn, tighten its (lower, upper) pair of `limits` to the envelopes, then store the point."""
        if insert:
            self.size += len(points)
            self._reserve(2 * self.size // BUCKET + 1)  # a leaf is at least half full
        # Copies, so that numba meets one array type and compiles once.
        xs, ys = np.array(points[:, 0], dtype=float), np.array(labels, dtype=float)
        tree = self._state, self._cuts, self._children, self._minima, self._leaves, self._counts
        _process_rows(*tree, self.L, xs, ys, limits, search, insert)

    def contents(self) -> tuple[Floats, Floats]:
        """The points and their labels, in no particular order."""
        used = self._state[LEAVES]
        rows = self._leaves[:used][np.arange(BUCKET) < self._counts[:used, None]]
        return rows[:, :1], rows[:, 1]

    def _reserve(self, leaves: int) -> None:
        if leaves > len(self._leaves):
            leaves = max(leaves, 2 * len(self._leaves))
            nodes = leaves // (FAN // 2 - 1) + DEPTH
            self._leaves, self._counts = grown(self._leaves, leaves), grown(self._counts, leaves)
            self._cuts, self._children = grown(self._cuts, nodes), grown(self._children, nodes)
            self._minima = grown(self._minima, nodes)


@kernel("nnan", "nsz")
def _process_rows(
    state: Integers, cuts: Floats, children: Integers, minima: Floats, leaves: Floats, counts: Integers,
    L: float, xs: Floats, ys: Floats, limits: Floats, search: bool, insert: bool,
) -> None:  # fmt: skip
    path, places = np.empty(DEPTH, np.int32), np.empty(DEPTH, np.int32)
    for t in range(len(xs)):
        x, node, height = xs[t], state[ROOT], state[HEIGHT]
        # Both searches minimise: `upper` is the upper envelope, and `under` is minus the lower one.
        shift, under, upper = L * x, -limits[t, 0], limits[t, 1]
        for level in range(height):
            place = 0
            for i in range(FAN):
                place += cuts[node, i] < x
            upper = min(upper, min(minima[node, place, BEFORE] + shift, minima[node, place, AFTER] - shift))
            under = min(under, min(minima[node, place, BEFORE + 1] + shift, minima[node, place, AFTER + 1] - shift))
            path[level], places[level], node = node, place, children[node, place]
        leaf, count = node, counts[node]
        if search:
            for i in range(count):
                reach = L * abs(leaves[leaf, i, 0] - x)
                under, upper = min(under, reach - leaves[leaf, i, 1]), min(upper, reach + leaves[leaf, i, 1])
            limits[t, 0], limits[t, 1] = -under, upper
        if not insert:
            continue

        y = ys[t]
        leaves[leaf, count, 0], leaves[leaf, count, 1], counts[leaf] = x, y, count + 1
        for level in range(height):
            node, place = path[level], places[level]
            # The minima fall along each side, so the first that stands ends the work there.
            for i in range(place + 1, children[node, FAN]):
                a, b = minima[node, i, BEFORE], minima[node, i, BEFORE + 1]
                if (a <= y - shift) & (b <= -y - shift):
                    break
                minima[node, i, BEFORE], minima[node, i, BEFORE + 1] = min(a, y - shift), min(b, -y - shift)
            for i in range(place - 1, -1, -1):
                a, b = minima[node, i, AFTER], minima[node, i, AFTER + 1]
                if (a <= y + shift) & (b <= -y + shift):
                    break
                minima[node, i, AFTER], minima[node, i, AFTER + 1] = min(a, y + shift), min(b, -y + shift)
        if count + 1 == BUCKET:
            _split(state, cuts, children, minima, leaves, counts, L, path, places, leaf)


@kernel("nnan", "nsz")
def _split(
    state: Integers, cuts: Floats, children: Integers, minima: Floats, leaves: Floats, counts: Integers,
    L: float, path: Integers, places: Integers, leaf: int,
) -> None:  # fmt: skip
    """Halve a full leaf, and then each node on its path that fills up."""
    for done in range(1, BUCKET):  # an insertion sort: half of the leaf is in order since its last split
        x, y, i = leaves[leaf, done, 0], leaves[leaf, done, 1], done
        while i and leaves[leaf, i - 1, 0] > x:
            leaves[leaf, i, 0], leaves[leaf, i, 1] = leaves[leaf, i - 1, 0], leaves[leaf, i - 1, 1]
            i -= 1
        leaves[leaf, i, 0], leaves[leaf, i, 1] = x, y
    new, half = state[LEAVES], BUCKET // 2
    state[LEAVES] += 1
    counts[leaf] = counts[new] = half
    cut = leaves[leaf, half, 0]
    a = b = c = e = np.inf  # what the left half adds before the right one, and the right half after the left one
    for i in range(half):
        x, y = leaves[leaf, i, 0], leaves[leaf, i, 1]
        a, b = min(a, y - L * x), min(b, -y - L * x)
        x, y = leaves[leaf, half + i, 0], leaves[leaf, half + i, 1]
        c, e = min(c, y + L * x), min(e, -y + L * x)
        leaves[new, i, 0], leaves[new, i, 1] = x, y

    for level in range(state[HEIGHT] - 1, -2, -1):
        if level >= 0:
            node, place = path[level], places[level]
        else:  # the root has split, and gets a parent
            node, place = state[NODES], 0
            children[node, 0], children[node, FAN] = state[ROOT], 1
            cuts[node], minima[node] = np.inf, np.inf
            state[ROOT], state[HEIGHT], state[NODES] = node, state[HEIGHT] + 1, node + 1
        for i in range(children[node, FAN], place, -1):
            cuts[node, i], children[node, i] = cuts[node, i - 1], children[node, i - 1]
            for k in range(4):
                minima[node, i, k] = minima[node, i - 1, k]
        cuts[node, place], children[node, place + 1] = cut, new
        for k, value in enumerate((a, b, c, e)):
            i = place + (k < AFTER)
            minima[node, i, k] = min(minima[node, i, k], value)
        children[node, FAN] += 1
        if children[node, FAN] < FAN:
            return
        # Each half keeps its minima over the other. They are still true, and its parent has them anyway.
        new, half = state[NODES], FAN // 2
        state[NODES] += 1
        for i in range(half):
            cuts[new, i], children[new, i] = cuts[node, half + i], children[node, half + i]
            cuts[node, half + i] = cuts[new, half + i] = np.inf
            for k in range(4):
                minima[new, i, k] = minima[node, half + i, k]
        children[node, FAN] = children[new, FAN] = half
        cut, cuts[node, half - 1] = cuts[node, half - 1], np.inf
        a, b = minima[new, 0, BEFORE], minima[new, 0, BEFORE + 1]
        c, e = minima[node, half - 1, AFTER], minima[node, half - 1, AFTER + 1]
