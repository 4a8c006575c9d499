"""Roots of functions that change sign once, enclosed by proved signs."""

from collections.abc import Callable

from boundcalc.arithmetic.backend import Backend
from boundcalc.arithmetic.values import UndecidedError, Value, sign_of


def only_root(backend: Backend, function: Callable[[Value], Value], start: Value, stop: Value) -> Value:
    """The root of a function that the caller knows to be negative from `start` to it, and positive from it to `stop`.

    An end moves only to a point whose sign is proved, so the guesses need no rigour.
    """
    low, high = backend.inexact(start), backend.inexact(stop)
    at_low, at_high = (backend.inexact(function(end)) for end in (low, high))

    def probe(point: Value) -> bool:
        nonlocal low, high, at_low, at_high
        point = backend.point(point)
        if not (low < point and point < high):
            return False
        value = backend.inexact(function(point))
        try:
            sign = sign_of(value)
        except UndecidedError:
            return False
        if sign <= 0:
            low, at_low = point, value
        if sign >= 0:
            high, at_high = point, value
        return True

    resolution = backend.inexact(stop) / 2 ** (backend.bits - 8)
    for _ in range(2 * backend.bits):
        width = backend.point(high - low)
        if not width > resolution:
            break
        if width < 1 and at_high > at_low:
            # The secant's error is quadratic in the width, so try to close in on it from both sides.
            guess = low - at_low * width / (at_high - at_low)
            margin = width * width + resolution / 4
            probe(guess - margin)
            probe(guess + margin)
            width = backend.point(high - low)
        # A middle too near the root has no provable sign; points nearer the ends may still have.
        if not any(probe(low + width / part) | (part > 2 and probe(high - width / part)) for part in (2, 4, 32)):
            break
    return backend.between(low, high)
