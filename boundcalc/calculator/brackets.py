"""The best bracket on V or D from all the routes of a class."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sympy import Basic, S

from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.number import Number
from boundcalc.calculator.conditions import UnmetHypothesisError, implies, open_conditions, tidy
from boundcalc.calculator.outcomes import Outcome, outcome_at
from boundcalc.calculator.ranking import best_closed_form
from boundcalc.calculator.routes import Route, class_signature, routes_of
from boundcalc.calculator.settings import ACTIVATION_CONSTANT_NAMES, Setting
from boundcalc.errors import NoAnswerError
from boundcalc.theory.classes import FunctionClass, Regime
from boundcalc.theory.records import Derivation, Quantity

# Candidates are ranked at more digits than are printed, so that --digits does not change which one is named.
RANKING_DIGITS = 14
_NO_BOUND = {"lower": Number.of(0), "upper": Number("inf", "inf")}


@dataclass(frozen=True)
class End:
    """One end of a bracket. Without an outcome, no bound is known on this side."""

    side: str
    by: str | None = None
    outcome: Outcome | None = None
    # The value, unless the end holds a symbol or rests on an open condition.
    number: Number | None = None
    # Whether a result applies on this side but could not be evaluated.
    is_out_of_reach: bool = False

    def rounded(self, digits: int) -> Number | None:
        return None if self.number is None else self.number.round(digits)


@dataclass(frozen=True)
class Ends:
    lower: End
    upper: End

    @property
    def conditions(self) -> tuple[Basic, ...]:
        return tidy(each for end in (self.lower, self.upper) if end.outcome for each in end.outcome.conditions)


class Survey:
    """All that the routes of a class give at one setting. Nothing is computed before it is asked for."""

    def __init__(self, family: FunctionClass, setting: Setting, digits: int, *, enlarged: bool = False) -> None:
        """Raises UnmetHypothesisError if the setting lies outside the class's domain."""
        self.family, self.setting, self.digits = family, setting, digits
        self.point = setting.point
        self.has_horizon = setting.values.get("T", S.Infinity) is not S.Infinity
        parameters = class_signature(family, horizon=self.has_horizon).parameters
        supplied = ACTIVATION_CONSTANT_NAMES if setting.activation else ()
        wanted = (each for each in parameters if each.name not in supplied)
        self.domain = open_conditions((condition for each in wanted for condition in each.domain), self.point)
        larger = family.enlargement
        self.is_enlarged = enlarged or (larger is not None and self.point.decide(larger.condition) is S.true)
        self._outcomes: dict[int, tuple[Derivation, Outcome | str]] = {}
        self._unevaluated: set[int] = set()

    @classmethod
    def of(cls, family: FunctionClass, given: Mapping[str, Any], digits: int) -> "Survey":
        setting = class_signature(family).read(given)
        try:
            return cls(family, setting, digits)
        except UnmetHypothesisError as error:
            raise setting.refusal(family.name, str(error), free_names(error.hypothesis)) from None

    @cached_property
    def routes(self) -> tuple[Route, ...]:
        return tuple(map(self._chosen, routes_of(self.family, self.setting.activation, self.is_enlarged)))

    def _chosen(self, route: Route) -> Route:
        """With the best value of the record's free integer, if it has one."""
        choice = route.record.choice
        if choice is None:
            return route
        needed = free_names(route.base.formula).union(*map(free_names, route.base.hypotheses)) - {choice.name}
        others = (each for each in route.base.hypotheses if choice.name not in free_names(each))
        options = [route.choosing(choice.default)]
        is_numeric = all(name in self.point.values and not free_names(self.point.values[name]) for name in needed)
        if is_numeric and self.objection(route) is None and all(self.point.decide(each) is S.true for each in others):
            values = choice.candidates(lambda formula: self.point.estimate(route.base.fed(formula)))
            options += map(route.choosing, values)
        scored = [
            (found.value.sort_key("lower"), -position, option)
            for position, option in enumerate(options)
            if len(options) > 1 and isinstance(found := self.outcome(option.base), Outcome)
            if found.value is not None and not found.conditions
        ]
        return max(scored)[2] if scored else options[0]

    def objection(self, route: Route) -> str | None:
        """Why a route may not be used here, whatever its hypotheses say."""
        record, activation = route.record, self.setting.activation
        if any(each.verdict == "refuted" for each in route.base.records()):
            return "refuted, so it never enters a bracket"
        if record.activation and (activation is None or activation.name != record.activation):
            return f"needs activation={record.activation}"
        return "needs a horizon T" if record.horizon and not self.has_horizon else None

    def outcome(self, derivation: Derivation) -> Outcome | str:
        """The outcome, or the reason why there is none."""
        if id(derivation) not in self._outcomes:
            found: Outcome | str
            try:
                found = outcome_at(derivation, self.point, self.digits + RANKING_DIGITS, self.domain)
            except (UnmetHypothesisError, NoAnswerError) as error:
                found = str(error)
                if isinstance(error, NoAnswerError):
                    self._unevaluated.add(id(derivation))
            # Keeping the derivation keeps its id from being used again.
            self._outcomes[id(derivation)] = derivation, found
        return self._outcomes[id(derivation)][1]

    def is_unconditional(self, outcome: Outcome) -> bool:
        return all(any(implies(known, each) for known in self.domain) for each in outcome.conditions)

    def candidates(self, quantity: Quantity, side: str, paper: bool) -> list[tuple[Route, Outcome]]:
        """In the order that settles a tie: the paper before derived results, and short derivations before long."""
        found = []
        for route in self.routes:
            claim = None if self.objection(route) else route.claim(quantity, side, self.has_horizon)
            is_allowed = claim is not None and not (paper and claim.origin == "derived")
            if claim is not None and is_allowed and isinstance(outcome := self.outcome(claim), Outcome):
                found.append((route, outcome))
        return sorted(found, key=lambda pair: (pair[1].derivation.origin != "paper", _steps(pair[1].derivation)))

    def end(self, quantity: Quantity, side: str, paper: bool = False) -> End:
        candidates = self.candidates(quantity, side, paper)
        if not candidates:
            claims = (route.claim(quantity, side, self.has_horizon) for route in self.routes)
            allowed = (claim for claim in claims if claim and not (paper and claim.origin == "derived"))
            return End(side, None, None, _NO_BOUND[side], any(id(claim) in self._unevaluated for claim in allowed))
        outcomes = [outcome for _, outcome in candidates]
        numbers = [each.value for each in outcomes if each.value is not None and self.is_unconditional(each)]
        if len(numbers) == len(outcomes):
            keys = [number.sort_key(side) for number in numbers]
            best = keys.index(max(keys) if side == "lower" else min(keys))
        else:
            best = best_closed_form(outcomes, side)
        route, outcome = candidates[best]
        return End(side, route.record.id, outcome, outcome.value if self.is_unconditional(outcome) else None)

    def bracket(self, quantity: Quantity, paper: bool = False) -> Ends:
        lower, upper = self.end(quantity, "lower", paper), self.end(quantity, "upper", paper)
        if lower.number and upper.number and lower.number.sort_key("lower") > upper.number.sort_key("upper"):
            raise NoAnswerError(f"{lower.by} and {upper.by} contradict each other here. Please report this as a bug.")
        return Ends(lower, upper)

    @property
    def regime(self) -> Regime | None:
        decided = (each for each in self.family.regimes if all(self.point.decide(c) is S.true for c in each.conditions))
        return next(decided, None)

    @property
    def notes(self) -> tuple[str, ...]:
        enlargement = self.family.enlargement
        return (*self.setting.notes, *([enlargement.note] if enlargement and self.is_enlarged else []))


def _steps(derivation: Derivation) -> int:
    return 1 + sum(map(_steps, derivation.children))
