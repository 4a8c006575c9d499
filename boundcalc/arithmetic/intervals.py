"""Evaluation over a whole range of a parameter, to prove that no value in it meets a budget.

A ball is useless for a range such as [1, 10^100], since its products soon straddle zero. So this backend keeps the
two ends apart, and rounds each outward with Arb.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager

from flint import arb, fmpq

from boundcalc.arithmetic.backend import Backend
from boundcalc.arithmetic.balls import BALLS
from boundcalc.arithmetic.values import LOOP_EXACT_BITS, ZERO, Infinity, UndecidedError, Value

_LONGEST_EXACT_SUM = 64


class Interval:
    """Both ends are exact, so `min` and `max` are sound on them. Comparisons are False when undecided, as Arb's."""

    __slots__ = ("high", "low")

    def __init__(self, balls: Iterable[arb]) -> None:
        """The least interval that holds all the balls."""
        ends = [end for ball in balls for end in (ball.lower(), ball.upper())]
        if not all(end.is_finite() for end in ends):
            raise UndecidedError("a range has no finite end")
        self.low, self.high = min(ends), max(ends)

    def _corners(self, other: Value, operation: Callable[[arb, arb], arb]) -> Value:
        """For an operation that is monotone in each argument."""
        if isinstance(other, Infinity):
            return NotImplemented
        other = _interval(other)
        return Interval(operation(mine, theirs) for mine in (self.low, self.high) for theirs in (other.low, other.high))

    def __add__(self, other: Value) -> Value:
        return self._corners(other, operator.add)

    def __sub__(self, other: Value) -> Value:
        return self._corners(other, operator.sub)

    def __mul__(self, other: Value) -> Value:
        return self._corners(other, operator.mul)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Value) -> Value:
        other = _interval(other)
        if not (other > 0 or other < 0):
            raise UndecidedError("a divisor may be zero")
        return self._corners(other, operator.truediv)

    def __neg__(self) -> Value:
        return self * -1

    def __abs__(self) -> "Interval":
        return self.max(-self)

    def __gt__(self, other: Value) -> bool:
        return bool(self.low > _interval(other).high)

    def __lt__(self, other: Value) -> bool:
        return bool(self.high < _interval(other).low)

    def __eq__(self, other: Value) -> bool:
        other = _interval(other)
        return bool(self.low == self.high == other.low == other.high)

    def __hash__(self) -> int:
        return id(self)

    def max(self, other: "Interval") -> "Interval":
        return Interval((max(self.low, other.low), max(self.high, other.high)))


def _interval(value: Value) -> Interval:
    return value if isinstance(value, Interval) else Interval([BALLS.inexact(value)])


def _end(value: Value, side: int) -> Value:
    if not isinstance(value, Interval):
        return value
    end = value.high if side > 0 else value.low
    return end.fmpq() if abs(end.man_exp()[1]) < LOOP_EXACT_BITS else end


class Intervals(Backend):
    add = staticmethod(operator.add)
    multiply = staticmethod(operator.mul)

    def precision(self, bits: int) -> AbstractContextManager[None]:
        return BALLS.precision(bits)

    @property
    def bits(self) -> int:
        return BALLS.bits

    def inexact(self, value: Value) -> Interval:
        return _interval(value)

    def special(self, name: str, *arguments: Value) -> Interval:
        if not arguments:
            return _interval(BALLS.special(name))
        first, last = _interval(arguments[0]), _interval(arguments[-1])
        # Each function is monotone from here on; zeta in both arguments.
        start = {"log": 0, "digamma": 0, "loggamma": fmpq(3, 2), "zeta": 1}.get(name)
        if start is not None and not (first > start and last > start):
            raise UndecidedError(f"{name} may not be monotone on the range")
        if len(arguments) == 2:
            return first._corners(last, lambda one, other: BALLS.special(name, one, other))
        return Interval(BALLS.special(name, end) for end in (first.low, first.high))

    def inexact_power(self, base: Value, exponent: Value) -> Interval:
        base, power = _interval(base), _interval(exponent)
        if base > 0 or (base.low == 0 and power > 0):
            return base._corners(power, BALLS.inexact_power)
        if type(exponent) is fmpq and exponent > 0 and exponent.q == 1:
            return Interval(BALLS.inexact_power(end, exponent) for end in (base.low, base.high, arb(0)))
        raise UndecidedError("a base may be zero or negative")

    def inexact_floor(self, value: Interval) -> Value:
        low, high = BALLS.inexact_floor(value.low), BALLS.inexact_floor(value.high)
        return low if type(low) is fmpq and low == high else self.between(low, high)

    def point(self, value: Interval) -> Interval:
        return Interval([((value.low + value.high) / 2).mid()])

    def between(self, low: Value, high: Value) -> Interval:
        return Interval(end for each in map(_interval, (low, high)) for end in (each.low, each.high))

    def monotone(self, function: Callable[..., Value], arguments: Sequence[Value], directions: Sequence[int]) -> Value:
        def at_corner(side: int) -> Value:
            ends = (_end(each, direction * side) for each, direction in zip(arguments, directions, strict=True))
            return function(BALLS, *ends)

        return self.between(at_corner(-1), at_corner(1))

    def rough_sum(self, first: Value, length: Value, term: Callable[[Value], Value]) -> Value:
        if type(length) is fmpq and length <= _LONGEST_EXACT_SUM:
            return None
        # The first term by itself, since it often decides; the others all at once.
        head: Value = ZERO
        if _interval(length) > 0:
            head, first, length = term(first), first + 1, length - 1
        count = self.maximum(length, ZERO)
        if count == ZERO:
            return head
        return head + count * term(self.between(first, first + self.maximum(length - 1, ZERO)))


INTERVALS = Intervals()
