"""What a formula evaluates to: an exact fraction for as long as that is cheap, else a ball, or an infinity."""

from typing import Any

from flint import fmpq, fmpz

# An fmpq, a backend's inexact number, an Infinity, or a tuple of layer widths.
Value = Any

# A power is expanded only up to this size; beyond it a ball carries it as mantissa and exponent.
EXACT_BITS = 2**16
# Loops give up exactness sooner, because their denominators grow at every step.
LOOP_EXACT_BITS = 2**11

ZERO, ONE = fmpq(0), fmpq(1)


class UndecidedError(ArithmeticError):
    """The working precision is too low to go on. More precision may help."""


class UndefinedError(ArithmeticError):
    """The expression has no real value: a division by zero, say, or the logarithm of a negative number."""


class TooCostlyError(ArithmeticError):
    """The value exists, but computing it would take too long."""


def sign_of(value: Value) -> int:
    """The sign of a value. Comparisons of balls are False when undecided, so all three cases are asked."""
    if isinstance(value, Infinity):
        return value.sign
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise UndecidedError("the sign of a number could not be decided")


class Infinity:
    """A proved infinity. Arb's own would not tell it from a ball that is merely too wide."""

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __add__(self, other: Value) -> "Infinity":
        if isinstance(other, Infinity) and other.sign != self.sign:
            raise UndefinedError("it subtracts infinity from infinity")
        return self

    def __mul__(self, other: Value) -> "Infinity":
        sign = self.sign * sign_of(other)
        if not sign:
            raise UndefinedError("it multiplies zero by infinity")
        return INFINITY if sign > 0 else MINUS_INFINITY

    __radd__ = __add__
    __rmul__ = __mul__


INFINITY, MINUS_INFINITY = Infinity(1), Infinity(-1)


def exact_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    """The power of a non-zero fraction, if it is a fraction of affordable size."""
    if base == ONE:
        return ONE
    height, degree = base.height_bits(), exponent.q
    if degree > height or abs(exponent.p) * height > EXACT_BITS * degree:
        return None
    if degree != 1:
        if base < 0:
            return None
        root = fmpq(base.p.root(int(degree)), base.q.root(int(degree)))
        if root ** int(degree) != base:
            return None
        base = root
    return base ** int(exponent.p)


def exact_logarithm(number: fmpq, base: fmpq) -> fmpq | None:
    """The logarithm of a positive fraction to an integer base above 1, if it is an integer."""
    if number.p != 1 and number.q != 1:
        return None
    rest, count = number.p * number.q, 0
    if base == 2:
        count = rest.bit_length() - 1
        rest = fmpz(rest == fmpz(1) << count)
    while rest > 1 and rest % base.p == 0:
        rest, count = rest // base.p, count + 1
    return fmpq(count if number.q == 1 else -count) if rest == 1 else None
