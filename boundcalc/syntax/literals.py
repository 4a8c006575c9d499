"""Exact decimals and powers, within the limits on their size."""

import sympy
from sympy import Expr, S

from boundcalc.arithmetic.backend import MAX_EXPONENT
from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.decimals import MAX_DIGITS
from boundcalc.arithmetic.point import Point
from boundcalc.arithmetic.symbolic import power
from boundcalc.errors import InputError, shorten


def bounded_power(base: Expr, exponent: Expr) -> Expr:
    if any(part.has(S.ComplexInfinity, S.NaN, S.ImaginaryUnit) for part in (base, exponent)):
        return S.NaN
    if exponent.is_Rational:
        is_huge = abs(exponent) > MAX_EXPONENT
    elif free_names(exponent) or exponent.is_infinite:
        is_huge = False
    else:
        size = sympy.Gt(sympy.Abs(exponent, evaluate=False), MAX_EXPONENT, evaluate=False)
        is_huge = Point().decide(size) is S.true
    if is_huge:
        raise InputError("a power is too large: an exponent may have at most 1,200 digits.")
    return power(base, exponent)


def decimal(text: str) -> Expr:
    """The exact value of an unsigned decimal such as 0.1, 1_000 or 2.5e-9."""
    figures, _, scale = text.lower().replace("_", "").partition("e")
    whole, _, fraction = figures.partition(".")
    if max(len(whole + fraction), len(scale)) > MAX_DIGITS:
        raise InputError(f"the number {shorten(text, 20)} has more than {MAX_DIGITS:,} digits.")
    return sympy.Rational(int(whole + fraction), 10 ** len(fraction)) * power(S(10), S(int(scale or 0)))
