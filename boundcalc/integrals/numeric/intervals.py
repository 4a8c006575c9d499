"""Real intervals by their ends. A ball around [1e-40, 1] would hold zero, and its logarithm would be lost."""

import math
from typing import NamedTuple

from flint import acb, arb

from boundcalc.integrals.numeric.constants import Constant, ball, is_whole

# An unbounded end is always one of these two objects.
BELOW_ALL, ABOVE_ALL = arb.neg_inf(), arb.pos_inf()
_ZERO = arb(0)


class NotRealError(ArithmeticError):
    """The function may lack a real value on the interval. If `is_proved`, it has none anywhere on it."""

    def __init__(self, is_proved: bool) -> None:
        self.is_proved = is_proved


class Interval(NamedTuple):
    """Its ends are exact, so comparing them always decides."""

    low: arb
    high: arb

    @property
    def is_bounded(self) -> bool:
        return self.low is not BELOW_ALL and self.high is not ABOVE_ALL

    @property
    def width(self) -> arb:
        return (self.high - self.low).upper() if self.is_bounded else ABOVE_ALL

    @property
    def sign(self) -> int:
        """0 unless it lies strictly on one side of zero."""
        return 1 if self.low > 0 else -1 if self.high < 0 else 0

    def ball(self) -> arb:
        return self.low.union(self.high) if self.is_bounded else arb.nan()


EVERYTHING, NOT_NEGATIVE = Interval(BELOW_ALL, ABOVE_ALL), Interval(_ZERO, ABOVE_ALL)


def between(low: arb, high: arb) -> Interval:
    """From the least point of one ball to the greatest of another."""
    return Interval(low.lower() if low.is_finite() else BELOW_ALL, high.upper() if high.is_finite() else ABOVE_ALL)


def around(value: arb) -> Interval:
    return between(value, value)


def meet(one: Interval, other: Interval) -> Interval:
    return Interval(max(one.low, other.low), min(one.high, other.high))


def add(left: Interval, right: Interval) -> Interval:
    return between(left.low + right.low, left.high + right.high)


def negate(x: Interval) -> Interval:
    return between(-x.high, -x.low)


def multiply(left: Interval, right: Interval) -> Interval:
    if left.low >= 0 and right.low >= 0:
        return between(left.low * right.low, left.high * right.high)
    corners = [_corner(one, other) for one in left for other in right]
    return Interval(min(corner.low for corner in corners), max(corner.high for corner in corners))


def _corner(one: arb, other: arb) -> Interval:
    if one.is_finite() and other.is_finite():
        return around(one * other)
    if one == 0 or other == 0:
        return Interval(_ZERO, _ZERO)
    end = ABOVE_ALL if (one > 0) == (other > 0) else BELOW_ALL
    return Interval(end, end)


def _not_negative(x: Interval) -> Interval:
    return x if x.low >= 0 else Interval(_ZERO, x.high)


def exp(x: Interval) -> Interval:
    return _not_negative(between(x.low.exp(), x.high.exp()))


def log(x: Interval) -> Interval:
    if x.low < 0 or x.high <= 0:
        raise NotRealError(x.high <= 0)
    return between(x.low.log(), x.high.log())


def power(x: Interval, exponent: Constant) -> Interval:
    size = ball(exponent)
    if x.low >= 0:
        if x.high == 0 and not size > 0:
            raise NotRealError(size < 0)
        if size > 0:
            return _not_negative(between(x.low**size if x.low > 0 else _ZERO, x.high**size if x.high > 0 else _ZERO))
        if size < 0:
            return _not_negative(between(x.high**size, x.low**size if x.low > 0 else ABOVE_ALL))
        return around(x.ball() ** size)
    if not is_whole(exponent):
        raise NotRealError(x.high < 0 and not size.contains_integer())
    left = power(negate(Interval(x.low, min(x.high, _ZERO))), exponent)
    left = negate(left) if exponent.p % 2 else left
    right = power(Interval(_ZERO, x.high), exponent) if x.high > 0 else left
    return Interval(min(left.low, right.low), max(left.high, right.high))


def maximum(left: Interval, right: Interval) -> Interval:
    return Interval(max(left.low, right.low), max(left.high, right.high))


def minimum(left: Interval, right: Interval) -> Interval:
    return Interval(min(left.low, right.low), min(left.high, right.high))


def floor(x: Interval) -> Interval:
    return between(x.low.floor(), x.high.floor())


def ceil(x: Interval) -> Interval:
    return between(x.low.ceil(), x.high.ceil())


def softplus_at(z: arb | acb) -> arb | acb:
    """ln(1 + e^z), continued from the real line. Not finite unless the ball keeps clear of the branch cut."""
    large = z if z.real.mid() > 0 else 0 * z.real.mid()
    small = (-z if large is z else z).exp()
    return large + small.log1p() if small.real > -1 else type(z)(arb.nan())


def softplus(x: Interval) -> Interval:
    return _not_negative(between(softplus_at(x.low), softplus_at(x.high)))


def binet_at(z: arb | acb) -> arb | acb:
    """Binet's function, for Re z > 0: the Laplace transform of a kernel between 1/12 - s^2/720 and 1/12."""
    least = z.real.lower()
    if not least > 0:
        return type(z)(arb.nan())
    error = arb(0, (1 / (360 * least**3)).upper())
    rough = 1 / (12 * z) + (acb(error, error) if type(z) is acb else error)
    fine = z.lgamma() - (z - 0.5) * z.log() + z - (2 * arb.pi()).log() / 2
    return fine if fine.is_finite() and fine.rad() < rough.rad() else rough


def binet(x: Interval, order: int) -> Interval:
    """It is completely monotone, and its kernel is at most 1/12."""
    if x.low <= 0:
        raise NotRealError(x.high <= 0)
    if not order:
        return _not_negative(between(binet_at(x.high), binet_at(x.low)))
    size = between(_ZERO, math.factorial(order) / (12 * x.low ** (order + 1)))
    return negate(size) if order % 2 else size
