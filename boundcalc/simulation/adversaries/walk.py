"""Adversaries at q = d that toss coins, so that the slope of the target takes a random walk until it reaches L.

Their bounds hold in expectation, not in each game.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count, product
from typing import NamedTuple

import numpy as np

from boundcalc.simulation.adversaries.base import Choice, Choices, Construction
from boundcalc.simulation.protocols import Floats


class Walk(Construction):
    """On a line: level by level, nudge the midpoint of every interval whose slope is still below L, and halve it."""

    def __init__(self, L: float, horizon: int, rng: np.random.Generator) -> None:
        super().__init__()
        self.L, self.coins = L, rng
        self._pieces = math.ceil(2 * L)
        self.levels = (1 + horizon // self._pieces).bit_length() - 1
        self.rounds = self._pieces * (2**self.levels - 1)

    def choices(self) -> Choices:
        steps = math.ceil(math.sqrt(self.levels))  # nudges in one direction that bring the slope to L
        half = 1 / self._pieces
        # An interval is its midpoint, the target there, and its slope in units of L/steps.
        intervals = [(-1 + (2 * piece + 1) * half, 0.5, 0) for piece in range(self._pieces * (self.levels > 0))]
        for _ in range(self.levels):
            nudge, half, halves = self.L / steps * half, half / 2, []
            for middle, value, slope in intervals:
                sign = 1 if (yield Choice(np.array([middle]), value - nudge, value + nudge)) else -1
                for side in (-1, 1):
                    if abs(tilt := slope - side * sign) < steps:
                        halves.append((middle + side * half, value + (sign + side * tilt / 2) * nudge, tilt))
            intervals = halves


class Plan(NamedTuple):
    """How a number of rings plays out: the levels that it affords, and the subcells along the side of a cell."""

    rings: int
    levels: int
    subcells: int

    @classmethod
    def of(cls, rings: int) -> "Plan":
        levels = math.floor(rings**2 / (8 * _odd_harmonic(rings)))
        return cls(rings, levels, 2 * rings * math.ceil(Fraction(4 * levels, rings)))

    def horizon(self, L: float) -> int:
        """The rounds that the proof reserves for it."""
        return math.ceil(2 * L) ** 2 * self.subcells ** (2 * self.levels)

    @classmethod
    def best(cls, L: float, horizon: int) -> "Plan":
        """The plan that forces most within the horizon, or the smallest if none fits."""
        plans = [cls.of(4)]
        for rings in count(5):
            if cls.of(rings).horizon(L) > horizon:
                break
            plans.append(cls.of(rings))
        return max(plans, key=lambda plan: plan.levels * (_odd_harmonic(plan.rings) / plan.rings) ** 2)


def _odd_harmonic(rings: int) -> Fraction:
    return sum((Fraction(1, 2 * ring + 1) for ring in range(rings)), Fraction(0))


Cell = tuple[Floats, float, Floats]  # its centre, with the target and its gradient there


class Rings(Construction):
    """In a square: add to each cell a bump that is steepest at its centre, then cut the cell into flat pieces."""

    def __init__(self, L: float, plan: Plan, rng: np.random.Generator) -> None:
        super().__init__()
        self.L, self.plan, self.coins = L, plan, rng
        self._pieces = math.ceil(2 * L)
        self._slopes = L / (2 * (2 * np.arange(plan.rings) + 1))  # on each ring, counted outwards
        self.rounds = self._pieces**2 * sum(plan.subcells ** (2 * level) for level in range(plan.levels))

    def choices(self) -> Choices:
        half = 1 / self._pieces
        corners = (np.array(divmod(index, self._pieces)) for index in range(self._pieces**2))
        cells: Iterable[Cell] = (((2 * corner + 1) / self._pieces - 1, 0.5, np.zeros(2)) for corner in corners)
        for level in range(1, self.plan.levels + 1):
            height = half * self._bump(0)
            finer: list[Cell] = []
            for cell in cells:
                high = yield Choice(cell[0], cell[1] - height, cell[1] + height)
                if level < self.plan.levels:
                    finer.extend(self._subcells(cell, half, 1 if high else -1))
            cells, half = finer, half / self.plan.subcells

    def _bump(self, radius: float) -> float:
        """The bump of a cell of half-side 1, at this sup distance from its centre."""
        outside = np.clip(np.arange(1, self.plan.rings + 1) - radius * self.plan.rings, 0, 1)
        return float(self._slopes @ outside) / self.plan.rings

    def _subcells(self, cell: Cell, half: float, sign: int) -> Iterator[Cell]:
        """Those off the diagonals, where the bump is flat, that have slope to spare."""
        centre, value, gradient = cell
        side = self.plan.subcells
        for steps in product(range(1 - side, side, 2), repeat=2):
            if abs(steps[0]) == abs(steps[1]):
                continue
            offset, axis = np.array(steps) / side, int(abs(steps[1]) > abs(steps[0]))
            radius, tilted = abs(offset[axis]), gradient.copy()
            tilted[axis] -= sign * np.sign(offset[axis]) * self._slopes[int(radius * self.plan.rings)]
            if np.abs(tilted).sum() <= self.L / 2:
                yield centre + half * offset, value + half * (gradient @ offset + sign * self._bump(radius)), tilted
