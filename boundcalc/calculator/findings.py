"""The whole answer to `bound`: both brackets, the paper's beside them, and what became of every result."""

from dataclasses import dataclass

from boundcalc.arithmetic.balls import BALLS
from boundcalc.arithmetic.number import Number
from boundcalc.arithmetic.point import bits_for
from boundcalc.calculator.brackets import RANKING_DIGITS, End, Ends, Survey
from boundcalc.calculator.outcomes import Outcome
from boundcalc.calculator.routes import Route
from boundcalc.calculator.settings import Setting
from boundcalc.theory import conversions
from boundcalc.theory.classes import FunctionClass, Regime
from boundcalc.theory.records import Record


@dataclass(frozen=True)
class Applied:
    """A result that applies: what it says of its own quantity and, unless it is a constant, of V."""

    record: Record
    side: str
    own: Outcome
    on_loss: Outcome | None
    via: str | None


@dataclass(frozen=True)
class Findings:
    family: FunctionClass
    setting: Setting
    digits: int
    paper_only: bool
    has_horizon: bool
    loss: Ends
    dimension: Ends
    paper_loss: Ends
    paper_dimension: Ends
    regime: Regime | None
    applied: tuple[Applied, ...]
    skipped: tuple[tuple[str, str], ...]
    # Below this horizon, predicting the middle of the labels beats the horizon-free upper bound.
    trivial_horizon: Number | None
    notes: tuple[str, ...]


def findings(survey: Survey, paper: bool) -> Findings:
    applied, skipped = [], []
    for route in survey.routes:
        if not (paper and route.record.origin == "derived"):
            entries = _entries(survey, route, paper)
            applied += [entry for entry in entries if isinstance(entry, Applied)]
            if not any(isinstance(entry, Applied) for entry in entries):
                skipped.append((route.record.id, str(entries[0])))
    return Findings(
        family=survey.family,
        setting=survey.setting,
        digits=survey.digits,
        paper_only=paper,
        has_horizon=survey.has_horizon,
        loss=survey.bracket("minimax_loss", paper),
        dimension=survey.bracket("online_dimension", paper),
        paper_loss=survey.bracket("minimax_loss", paper=True),
        paper_dimension=survey.bracket("online_dimension", paper=True),
        regime=survey.regime,
        applied=tuple(sorted(applied, key=_reading_order)),
        skipped=tuple(skipped),
        trivial_horizon=None if paper else _trivial_horizon(survey),
        notes=survey.notes,
    )


def _entries(survey: Survey, route: Route, paper: bool) -> list[Applied | str]:
    if objection := survey.objection(route):
        return [objection]
    if paper and route.base.derived_ids:
        return [f"the paper leaves a constant open; its value comes from {' and '.join(route.base.derived_ids)}"]
    if not route.sides:
        own = survey.outcome(route.base)
        return [own if isinstance(own, str) else Applied(route.record, route.record.side, own, None, None)]
    if len(route.sides) == 2 and not survey.has_horizon:
        return [_entry(survey, route, "upper", "exact")]
    return [_entry(survey, route, side, side) for side in route.sides]


def _entry(survey: Survey, route: Route, side: str, shown_side: str) -> Applied | str:
    start, claim = route.start(side, survey.has_horizon), route.claim("minimax_loss", side, survey.has_horizon)
    if start is None or claim is None:
        whole = survey.outcome(route.base)
        return whole if isinstance(whole, str) else "a horizon-free lower bound, not known to hold within T rounds"
    own, on_loss = survey.outcome(start), survey.outcome(claim)
    if isinstance(on_loss, str):
        return on_loss
    return own if isinstance(own, str) else Applied(route.record, shown_side, own, on_loss, route.via)


def _reading_order(entry: Applied) -> tuple[object, ...]:
    """Upper bounds, lower bounds, then constants; numbers before formulas, and the tightest first."""
    if entry.on_loss is None:
        return (2,)
    value, is_lower = entry.on_loss.value, entry.side == "lower"
    key = () if value is None else value.sort_key("lower" if is_lower else "upper")
    return int(is_lower), value is None, tuple(-part for part in key) if is_lower else key


def _trivial_horizon(survey: Survey) -> Number | None:
    if any(route.record.horizon and route.record is not conversions.TRIVIAL for route in survey.routes):
        return None  # The class has a better bound of its own for short games.
    family = survey.family
    per_round = family.diameter / 2**family.exponent
    numbers = [
        outcome.value
        for route, outcome in survey.candidates("minimax_loss", "upper", False)
        if not route.record.horizon and outcome.value is not None and survey.is_unconditional(outcome)
    ]
    if not numbers or not survey.point.is_numeric(per_round):
        return None
    best = min(numbers, key=lambda number: number.sort_key("upper"))
    return quotient(best, survey.point.enclose(per_round, survey.digits + RANKING_DIGITS), survey.digits)


def quotient(top: Number | None, bottom: Number | None, digits: int) -> Number | None:
    """Of two numbers that are both finite and positive, else None."""
    if (
        top is None
        or bottom is None
        or any(each.upper == "inf" or each.lower[0] == "-" or each.lower == "0" for each in (top, bottom))
    ):
        return None
    with BALLS.precision(bits_for(digits + RANKING_DIGITS) + 4 * max(len(top.upper), len(bottom.upper))):
        return Number.of(top.value() / bottom.value(), digits)


def gain(best: End, papers: End, digits: int) -> Number | None:
    """By what factor an end improves on the paper's, if both are finite positive numbers."""
    pair = (best.number, papers.number) if best.side == "lower" else (papers.number, best.number)
    factor = quotient(*pair, digits)
    return Number.of(1) if factor and best.by and best.by == papers.by else factor
