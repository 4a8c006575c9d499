"""Every way in which a record bears on a class: bound to its parameters, inherited, stopped early and converted."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

import sympy
from sympy import Expr, S

from boundcalc.arithmetic.compiler import free_names
from boundcalc.calculator.settings import ACTIVATION_CONSTANT_NAMES, Signature
from boundcalc.theory import conversions
from boundcalc.theory.classes import CLASSES, INCLUSIONS, FunctionClass
from boundcalc.theory.parameters import HORIZON
from boundcalc.theory.records import Derivation, Quantity, Record
from boundcalc.theory.registry import find, topic_records

if TYPE_CHECKING:
    from boundcalc.theory.activations import Activation

Inputs = dict[str, Derivation | Expr]
_CONVERTIBLE = {conversion.source for conversion in conversions.CONVERSIONS}
# What a class supplies beside its own parameters.
_SUPPLIED = {"T", "layers", *ACTIVATION_CONSTANT_NAMES, "slope", "first_width", "least_width"}


def class_signature(family: FunctionClass, *, horizon: bool = True) -> Signature:
    is_network = family.name == "network"
    parameters = (*family.parameters, *(HORIZON,) * horizon)
    if is_network:
        from boundcalc.theory.networks import ACTIVATION_CONSTANTS

        parameters += ACTIVATION_CONSTANTS
    return Signature(family.name, parameters, family.defaults, is_network, "relu" if is_network else None)


def setting_inputs(record: Record, activation: "Activation | None") -> Inputs:
    """The activation's constants, and the hidden width that k stands for in this record."""
    inputs: Inputs = {} if record.width == "k" else {"k": sympy.Symbol(record.width)}
    if activation is not None:
        inputs |= {"s": activation.lipschitz(), "sigma0": activation.sigma0, "rho": activation.rho}
    return {parameter.name: inputs[parameter.name] for parameter in record.parameters if parameter.name in inputs}


def _triangle(family: FunctionClass, record: Record) -> Derivation:
    if record.loss == "clipped":
        return conversions.CLIPPED_TRIANGLE()
    is_convex = all(parameter.name != "q" or parameter.at_least == 1 for parameter in family.parameters)
    theorem = conversions.POWER_TRIANGLE if is_convex or record.origin == "paper" else conversions.ANY_POWER_TRIANGLE
    return theorem() if family.exponent.is_Symbol else theorem(q=family.exponent)


def class_inputs(family: FunctionClass, record: Record, activation: "Activation | None" = None) -> Inputs:
    """The results that the class feeds into a record."""
    inputs: Inputs = {}
    for name in (parameter.name for parameter in record.parameters):
        if name in family.bindings:
            source = find(family.bindings[name])
            inputs[name] = source(**setting_inputs(source, activation))
        elif name == "c":
            inputs[name] = _triangle(family, record)
    return inputs


@dataclass(frozen=True, eq=False)
class Route:
    family: FunctionClass
    # The record, with its inputs, and the sides on which it may be used. A constant has none.
    base: Derivation
    sides: tuple[str, ...]
    # The class that it is inherited from.
    via: str | None = None

    @property
    def record(self) -> Record:
        return self.base.record

    @lru_cache(maxsize=256)  # noqa: B019  (routes live as long as the program anyway)
    def choosing(self, value: int) -> "Route":
        assert self.record.choice is not None
        return replace(self, base=self.record(**dict(self.base.inputs), **{self.record.choice.name: value}))

    @cached_property
    def whole(self) -> Derivation | None:
        """The bound for games of any length, if it gives one."""
        if self.record.horizon:
            return None
        if not self.record.unbounded_in_horizon:
            return self.base
        hypotheses = tuple(each for each in self.base.hypotheses if "T" not in free_names(each))
        return Derivation(self.record, (*self.base.inputs, ("T", S.Infinity)), (S.Infinity, hypotheses))

    @cached_property
    def stopped(self) -> Derivation | None:
        """The lower bound within T rounds, if it gives one."""
        stop = self.record.early_stop
        if self.record.horizon or self.record.unbounded_in_horizon:
            return self.base
        if stop is None:
            return None
        formula = self.base.fed(stop.formula(self.record.formula))
        hypotheses = (*self.base.hypotheses, *map(self.base.fed, stop.hypotheses))
        return Derivation(conversions.STOPPED, (("bound", self.base),), (formula, hypotheses))

    def start(self, side: str, has_horizon: bool) -> Derivation | None:
        """The bound on the record's own quantity that the claims on this side start from."""
        if not has_horizon:
            return self.whole
        return self.stopped if side == "lower" else self.base

    @lru_cache(maxsize=4096)  # noqa: B019
    def claim(self, quantity: Quantity, side: str, has_horizon: bool) -> Derivation | None:
        """The bound that it gives on V, within T rounds or without limit, or on D, which has no horizon."""
        start = self.start(side, has_horizon and quantity == "minimax_loss") if side in self.sides else None
        if start is None:
            return None
        if quantity == "online_dimension" and self.record.on_dimension == "same":
            claim: Derivation | None = start
        else:
            claim = self._converted(start, side).get(quantity)
        return conversions.INCLUSION(bound=claim) if claim is not None and self.via else claim

    def _converted(self, start: Derivation, side: str) -> dict[Quantity, Derivation]:
        """Breadth first, so that each quantity is reached by its most direct theorem, which is also its sharpest."""
        record = self.record
        reached = {record.quantity: self._in_own_loss(record.quantity, start)}
        frontier = [record.quantity]
        for quantity in frontier:
            for step in conversions.CONVERSIONS:
                applies = (step.source, step.side) == (quantity, side) and step.theorem.quantity not in reached
                if applies and (record.on_dimension == "tree" or not step.needs_fair_tree):
                    bound = step.theorem(**self._constants(step.theorem), **{step.slot: reached[quantity]})
                    reached[step.theorem.quantity] = self._in_own_loss(step.theorem.quantity, bound)
                    frontier.append(step.theorem.quantity)
        return reached

    def _in_own_loss(self, quantity: Quantity, bound: Derivation) -> Derivation:
        is_clipped = self.record.loss == "clipped" and quantity == "online_dimension"
        return conversions.UNCLIPPING(D=bound) if is_clipped else bound

    def _constants(self, theorem: Record) -> Inputs:
        known: Inputs = {"c": _triangle(self.family, self.record)}
        if not self.family.exponent.is_Symbol:
            known["q"] = self.family.exponent
        return {parameter.name: known[parameter.name] for parameter in theorem.parameters if parameter.name in known}


def _own_routes(family: FunctionClass, activation: "Activation | None") -> list[Route]:
    supplied = {parameter.name for parameter in family.parameters} | _SUPPLIED
    routes = []
    for record in topic_records(*family.topics):
        if record.subject != family.name:
            continue
        base = record(**class_inputs(family, record, activation), **setting_inputs(record, activation))
        unknowns = free_names(base.formula) - supplied - ({record.choice.name} if record.choice else set())
        if record.quantity in _CONVERTIBLE:
            routes.append(Route(family, base, ("lower", "upper") if record.side == "exact" else (record.side,)))
        elif not unknowns and "T" not in free_names(base.formula) and record.verdict in ("holds", "gap"):
            routes.append(Route(family, base, ()))
    return routes


def _inherited(route: Route, heir: FunctionClass, side: str, values: dict[str, Expr], via: str) -> Route:
    def fixed(derivation: Derivation) -> Derivation:
        inputs = {name: fixed(each) if isinstance(each, Derivation) else each for name, each in derivation.inputs}
        own = {each.name: values[each.name] for each in derivation.record.parameters if each.name in values}
        return derivation.record(**{**own, **inputs})

    return Route(heir, fixed(route.base), (side,), via)


@cache
def routes_of(
    family: FunctionClass, activation: "Activation | None" = None, enlarged: bool = False
) -> tuple[Route, ...]:
    """All of them, the class's own first. With `enlarged`, its upper bounds come from its enlargement."""
    routes = _own_routes(family, activation)
    if enlarged and family.enlargement:
        values = dict(family.enlargement.values)
        where = ", ".join(f"{name} = {value}" for name, value in values.items())
        routes = [
            _inherited(route, family, "upper", values, where) if "upper" in route.sides else route for route in routes
        ]
    constants = {"Delta": family.diameter, "q": family.exponent}
    trivial = conversions.TRIVIAL(**{name: value for name, value in constants.items() if not value.is_Symbol})
    routes.append(Route(family, trivial, ("upper",)))
    for inclusion in INCLUSIONS:
        if inclusion.larger == family.name:
            side, other, values = "lower", inclusion.smaller, {}
        elif inclusion.smaller == family.name and inclusion.least_member is not None:
            side, other, values = "upper", inclusion.larger, dict(inclusion.least_member)
        else:
            continue
        theirs = _own_routes(CLASSES[other], None)
        routes += [_inherited(route, family, side, values, other) for route in theirs if side in route.sides]
    return tuple(routes)
