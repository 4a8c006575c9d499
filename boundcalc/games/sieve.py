"""The few pairs of labels that could start a tree worth a target, sifted by the sizes of their parts alone."""

from bisect import bisect_left
from functools import lru_cache
from itertools import combinations

from boundcalc.games.classes import Part
from boundcalc.games.gaps import Gaps

# A separation, the smaller part's size, minus the instance, and the smaller and the larger part. The best sorts last.
Move = tuple[int, int, int, Part, Part]

_MAX_PAIRS = 1000
_MAX_MOVES = 24


class Sieve:
    """Far quicker than splitting a space by every instance, but it knows only the ceilings of the whole class."""

    def __init__(self, gaps: Gaps) -> None:
        self._gaps = gaps
        is_small = sum(len(column.labels) * (len(column.labels) - 1) for column in gaps.columns) <= 2 * _MAX_PAIRS
        self._columns = gaps.columns if is_small else []
        self._labels = [(column.instance, code) for column in self._columns for code, _ in column.masks]
        self._masks = [mask for column in self._columns for _, mask in column.masks]
        splits = list(gaps.splits(gaps.hypotheses.everything, self._columns))
        self._ceilings = gaps.ceilings(splits, len(gaps.hypotheses))
        self._pairs: list[tuple[int, int, int]] = []
        start = 0
        for column in self._columns:
            for (first, y), (second, z) in combinations(enumerate(gaps.points[column.instance], start), 2):
                if separation := gaps.ruler.between(y, z):
                    self._pairs.append((first, second, separation))
            start += len(column.labels)
        self._plan = lru_cache(maxsize=256)(self._least_sizes)

    def _least_sizes(self, target: int, size_bits: int) -> list[tuple[int, int, int, int]]:
        """Pairs, with the rows that each part needs for the rest of the target, if the space has room for both."""
        above, ceilings = self._gaps.above, self._ceilings
        separations = {separation for _, _, separation in self._pairs}
        least = {each: 1 << (bisect_left(ceilings, target - above[each]) - 1) for each in separations}
        return [(*pair, least[pair[2]]) for pair in self._pairs if least[pair[2]].bit_length() < size_bits]

    def moves(self, space: int, target: int, live: int) -> list[Move] | None:
        """Best first. None if the sieve is no help, given that at most `live` instances divide the space."""
        if not self._columns or 2 * live < len(self._columns) or target <= self._gaps.one:
            return None
        plan = self._plan(target, space.bit_count().bit_length())
        if not plan:
            return []
        sizes = [(space & mask).bit_count() for mask in self._masks]
        passed = [(a, b, apart) for a, b, apart, least in plan if sizes[a] >= least and sizes[b] >= least]
        if len(passed) > _MAX_MOVES:
            return None
        moves = []
        for first, second, separation in passed:
            small, large = (first, second) if sizes[first] <= sizes[second] else (second, first)
            parts = [(self._labels[at][1], space & self._masks[at]) for at in (small, large)]
            moves.append((separation, sizes[small], -self._labels[small][0], parts[0], parts[1]))
        return sorted(moves, reverse=True)
