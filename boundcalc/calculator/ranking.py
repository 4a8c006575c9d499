"""Chooses which closed form leads a bracket that holds symbols.

Closed forms have no order, so they are compared at sample values. Every candidate is a true bound under its own
conditions, so a poor choice here costs tightness and nothing else.
"""

from collections.abc import Sequence

from sympy import Expr, Rational, S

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


def best_closed_form(outcomes: Sequence[Outcome], unconditional: Sequence[bool], side: str) -> int:
    """The position of the one that applies most widely, is elementary if any is, and is most often the tighter."""
    names = frozenset().union(*(free_names(part) for each in outcomes for part in (each.formula, *each.conditions)))
    columns = [[_sample(each, names, column) for each in outcomes] for column in range(len(_OTHER_SAMPLES))]

    def reach(position: int) -> tuple[int, bool, bool]:
        applies = sum(column[position] is not None for column in columns)
        formula = outcomes[position].formula
        # A constant says nothing about the symbols, so it must earn its place against every formula.
        return (
            applies,
            unconditional[position],
            is_elementary(formula) and (bool(free_names(formula)) or formula is S.Infinity),
        )

    reaches = list(map(reach, range(len(outcomes))))
    widest = [position for position, each in enumerate(reaches) if each[:2] == max(reaches)[:2]]
    constants = [position for position in widest if not free_names(outcomes[position].formula)]
    finalists = sorted({position for position in widest if reaches[position] == max(reaches)} | set(constants))

    def wins(position: int) -> int:
        pairs = ((column[position], column[other]) for column in columns for other in finalists)
        keys = ((mine.sort_key(side), theirs.sort_key(side)) for mine, theirs in pairs if mine and theirs)
        return sum(mine > theirs if side == "lower" else mine < theirs for mine, theirs in keys)

    return max(finalists, key=wins)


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
