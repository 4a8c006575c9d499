"""Chooses which closed form leads a bracket that holds symbols.

Closed forms have no order, so they are compared at sample values. Every candidate is a true bound under its own
conditions, so a poor choice here costs tightness and nothing else.
"""

from collections.abc import Sequence

from sympy import Expr, Rational, S

from boundcalc.arithmetic.balls import BALLS
from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.number import Number
from boundcalc.arithmetic.point import Point
from boundcalc.arithmetic.symbolic import substitute
from boundcalc.calculator.outcomes import Outcome
from boundcalc.errors import NoAnswerError
from boundcalc.theory.functions import is_elementary

_SAMPLES: dict[str, tuple[int | Expr, ...]] = {
    "d": (1, 2, 3, 10, 500),
    "q": (Rational(5, 2), 4, 6, Rational(25, 2), 2),
    "T": (10**3, 10**4, 10**6, 10**9, 10**12),
    "depth": (2, 3, 3, 4, 4),
    **dict.fromkeys(("B", "Delta", "s"), (1, 1, 1, 1, 1)),
}
_OTHER_SAMPLES = (2, 3, 4, 8, 5)
_PRICE_OF_READABILITY = 4


def best_closed_form(outcomes: Sequence[Outcome], side: str) -> int:
    """Among those that apply most widely, the tightest; or an elementary one, if that is never much worse."""
    names = frozenset().union(*(free_names(part) for each in outcomes for part in (each.formula, *each.conditions)))
    samples = [[_sample(each, names, column) for column in range(len(_OTHER_SAMPLES))] for each in outcomes]
    reaches = [sum(number is not None for number in row) for row in samples]
    widest = [position for position, reach in enumerate(reaches) if reach == max(reaches)]

    def pairs(one: int, other: int) -> list[tuple[Number, Number]]:
        """At each sample, in the order in which the first is smaller if `one` is tighter."""
        both = ((mine, theirs) for mine, theirs in zip(samples[one], samples[other], strict=True) if mine and theirs)
        return [pair if side == "upper" else (pair[1], pair[0]) for pair in both]

    def wins(position: int) -> int:
        return sum(a.sort_key(side) < b.sort_key(side) for other in widest for a, b in pairs(position, other))

    best = max(widest, key=wins)
    readable = [
        position
        for position in widest
        if is_elementary(outcomes[position].formula) and all(_is_near(*pair) for pair in pairs(position, best))
    ]
    return max(readable, key=wins, default=best)


def _is_near(larger: Number, smaller: Number) -> bool:
    if "inf" in (larger.upper, smaller.upper):
        return smaller.upper == "inf"
    with BALLS.precision(64):
        return not larger.value() > smaller.value() * _PRICE_OF_READABILITY


def _sample(outcome: Outcome, names: frozenset[str], column: int) -> Number | None:
    values = {name: S(_SAMPLES.get(name, _OTHER_SAMPLES)[column]) for name in names}
    point = Point(values)
    if any(point.decide(condition) is not S.true for condition in outcome.conditions):
        return None
    whole = Point({**values, **{name: substitute(value, values) for name, value in outcome.point.values.items()}})
    try:
        return whole.enclose(outcome.derivation.formula, 4) if whole.is_numeric(outcome.derivation.formula) else None
    except NoAnswerError:
        return None
