"""Rates of growth as t goes to infinity: products of powers of t, ln t, ln ln t, ... and of exponentials of such.

A monomial is a set of (atom, exponent). The atom k stands for t with k logarithms taken, and an atom that is itself
a monomial M, which grows without limit, stands for exp(M).
"""

from functools import cmp_to_key, lru_cache
from typing import Any

from boundcalc.arithmetic.values import ONE, ZERO
from boundcalc.integrals.numeric.constants import Constant, sign

Monomial = frozenset[tuple[Any, Constant]]
# Monomials with coefficients. A coefficient that is a ball stands for any function of t with values in it.
Series = dict[Monomial, Constant]

FLAT: Monomial = frozenset()


def level(logarithms: int) -> Monomial:
    return frozenset([(logarithms, ONE)])


@lru_cache(maxsize=2**15)
def times(left: Monomial, right: Monomial) -> Monomial:
    exponents = dict(left)
    for atom, exponent in right:
        exponents[atom] = exponents.get(atom, ZERO) + exponent
    return frozenset((atom, exponent) for atom, exponent in exponents.items() if exponent)


@lru_cache(maxsize=2**12)
def raised(monomial: Monomial, exponent: Constant) -> Monomial:
    return frozenset((atom, own * exponent) for atom, own in monomial) if exponent else FLAT


def over(above: Monomial, below: Monomial) -> Monomial:
    return times(above, raised(below, -ONE))


def _logarithm_of(atom: Any) -> Monomial:
    return level(atom + 1) if type(atom) is int else atom


def logarithm(monomial: Monomial) -> Series:
    return {_logarithm_of(atom): exponent for atom, exponent in monomial}


def exponential(monomial: Monomial, multiple: Constant) -> Monomial:
    """exp(multiple * monomial), of one that grows."""
    (atom, exponent), *others = monomial
    is_logarithm = not others and type(atom) is int and atom > 0 and exponent == ONE
    return frozenset([(atom - 1 if is_logarithm else monomial, multiple)])


@lru_cache(maxsize=2**15)
def trend(monomial: Monomial) -> int:
    """1 if it grows without limit, -1 if it goes to zero, and 0 if it is 1."""
    if not monomial:
        return 0
    return sign(max(monomial, key=lambda factor: _BY_SPEED(factor[0]))[1])


@lru_cache(maxsize=2**15)
def compare(left: Monomial, right: Monomial) -> int:
    return trend(over(left, right))


def _compare_atoms(left: Any, right: Any) -> int:
    if type(left) is int and type(right) is int:
        return right - left
    return compare(_logarithm_of(left), _logarithm_of(right))


_BY_SPEED = cmp_to_key(_compare_atoms)
BY_SIZE = cmp_to_key(compare)


def leading(series: Series) -> Monomial:
    return max(series, key=BY_SIZE)


def pace(logarithms: int) -> Monomial:
    """The derivative of that level."""
    return frozenset((atom, -ONE) for atom in range(logarithms))


@lru_cache(maxsize=2**12)
def log_derivative(monomial: Monomial) -> Series:
    """Its derivative divided by itself, exactly."""
    result: Series = {}
    for atom, exponent in monomial:
        if type(atom) is int:
            parts = {pace(atom + 1): ONE}
        else:
            parts = {times(atom, inner): multiple for inner, multiple in log_derivative(atom).items()}
        for part, multiple in parts.items():
            result[part] = result.get(part, ZERO) + exponent * multiple
    return {part: multiple for part, multiple in result.items() if multiple}


def depth(monomial: Monomial) -> int:
    """The most logarithms that are taken anywhere in it."""
    return max((atom if type(atom) is int else depth(atom) for atom, _ in monomial), default=0)


def _beside_borderline(monomial: Monomial) -> Monomial:
    """Its ratio to 1/(t ln t ln ln t ...), with a factor more than it has itself, so that the ratio is not 1."""
    return over(monomial, pace(depth(monomial) + 2))


def is_integrable(monomial: Monomial) -> bool:
    """If the ratio goes to zero, it does so by a power of a level or faster, and Bertrand's integrals converge."""
    return trend(_beside_borderline(monomial)) < 0


def primitive(monomial: Monomial) -> Monomial:
    """The monomial whose derivative is a multiple of this one, up to smaller terms."""
    return over(monomial, leading(log_derivative(_beside_borderline(monomial))))
