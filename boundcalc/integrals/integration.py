"""The integral of max(0, f(eps)) over (0, diam): in closed form where there is one, else as a certified number."""

from dataclasses import replace

from sympy import Expr

from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.point import Point
from boundcalc.errors import NoAnswerError
from boundcalc.integrals.limits import Deadline, OutOfTimeError
from boundcalc.integrals.numeric.certification import certified
from boundcalc.integrals.results import EPS, Integral, undecided
from boundcalc.integrals.symbolic.closed_forms import closed_form, constant_factor
from boundcalc.integrals.symbolic.signs import POSITIVE, signs
from boundcalc.syntax.printing import formula_text
from boundcalc.syntax.special import hyp2f1, uppergamma


def integrate(formula: Expr, diam: Expr, digits: int, deadline: Deadline, *, is_unclamped: bool = False) -> Integral:
    """Raises OutsideRangeError. See `closed_form` for `is_unclamped`."""
    symbols = sorted((free_names(formula) | free_names(diam)) - {EPS.name})
    try:
        closed = closed_form(formula, diam, deadline, is_unclamped=is_unclamped)
    except OutOfTimeError:
        return undecided(deadline.complaint)
    if symbols:
        return closed or _without_closed_form(formula, diam, symbols, digits, deadline)
    if closed is None or closed.status != "finite":
        return certified(formula, diam, digits, deadline)
    # The special functions can take long at extreme arguments, and cannot be stopped.
    if not closed.formula.has(uppergamma, hyp2f1):
        try:
            return replace(closed, value=Point().enclose(closed.formula, digits))
        except NoAnswerError:
            pass
    found = certified(formula, diam, digits, deadline)
    return (
        replace(found, formula=closed.formula, is_unclamped=closed.is_unclamped) if found.status == "finite" else found
    )


def _without_closed_form(formula: Expr, diam: Expr, symbols: list[str], digits: int, deadline: Deadline) -> Integral:
    """If the symbols only scale the formula, the rest still decides whether the integral is finite."""
    scale, rest = constant_factor(formula)
    advice = f"give {'a value' if len(symbols) == 1 else 'values'} for {', '.join(symbols)} to get a certified number"
    if signs(scale) != POSITIVE or (free_names(rest) | free_names(diam)) - {EPS.name}:
        return undecided(f"no closed form is known for this formula; {advice}")
    found = integrate(rest, diam, digits, deadline)
    if found.status == "finite":
        reason = f"it is {formula_text(scale)} times {found.value.round(min(digits, 15))}; {advice}"
        return Integral("finite", reason=reason)
    return replace(found, reason=f"apart from the factor {formula_text(scale)}, {found.reason}")
