"""One result at one setting: its hypotheses checked, its closed form and its certified value."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from sympy import Basic, Expr, Rational

from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.decimals import MAX_DIGITS
from boundcalc.arithmetic.number import Number
from boundcalc.arithmetic.point import Point
from boundcalc.calculator.conditions import UnmetHypothesisError, open_conditions
from boundcalc.calculator.routes import class_inputs, class_signature, setting_inputs
from boundcalc.calculator.settings import ACTIVATION_CONSTANT_NAMES, SHAPE_NAMES, Setting, Signature
from boundcalc.errors import HypothesisError, InputError, NoAnswerError
from boundcalc.theory.functions import is_elementary
from boundcalc.theory.records import Derivation, Record
from boundcalc.theory.registry import CLASS_NAMES, find_class


def check_digits(digits: Any) -> int:
    if isinstance(digits, bool) or not hasattr(digits, "__index__") or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}.")
    return int(digits)


@dataclass(frozen=True)
class Outcome:
    derivation: Derivation
    point: Point
    # The hypotheses that stay open, and the value, which is None while the formula holds a symbol.
    conditions: tuple[Basic, ...]
    value: Number | None

    @cached_property
    def formula(self) -> Expr:
        closed = self.point.symbolic(self.derivation.formula)
        exact = self.value.exact if self.value else None
        return closed if exact is None or is_elementary(closed) else Rational(exact)

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpickling would let sympy re-evaluate the closed form, so it is made again instead.
        return Outcome, (self.derivation, self.point, self.conditions, self.value)


def outcome_at(derivation: Derivation, point: Point, digits: int, extra: Collection[Basic] = ()) -> Outcome:
    """Raises UnmetHypothesisError or NoAnswerError, whose text is the reason without the result's name."""
    conditions = open_conditions((*extra, *derivation.hypotheses), point)
    formula, where = derivation.formula, point
    if not point.is_numeric(formula):
        formula, where = point.symbolic(formula), Point()
    value = where.enclose(formula, digits) if where.is_numeric(formula) else None
    return Outcome(derivation, point, conditions, value)


@dataclass(frozen=True)
class ResultQuery:
    """A result, ready to be evaluated at settings that all give the same names."""

    record: Record
    signature: Signature
    # Whether its class feeds it, as `network` feeds G.8 into G.8.minimax as K.
    through_class: bool

    @classmethod
    def of(cls, record: Record, names: Collection[str]) -> "ResultQuery":
        own = record_signature(record)
        if record.subject in CLASS_NAMES and (fed := class_inputs(find_class(record.subject), record)):
            wider = class_signature(find_class(record.subject), horizon=False)
            asks_class = any(wider.own_name(name) and not own.own_name(name) for name in names)
            if asks_class and not fed.keys() & set(names):
                return cls(record, replace(wider, owner=record.id, default_activation=None), True)
        return cls(record, own, False)

    def derivation(self, setting: Setting) -> Derivation:
        record = self.record
        is_stated = setting.activation is not None or any(name in setting.given for name in ACTIVATION_CONSTANT_NAMES)
        if record.activation and is_stated and setting.given.get("activation") != record.activation:
            raise UnsuitableActivationError(f"needs activation={record.activation}")
        return _derivation(record, setting.activation, self.through_class)

    def domains(self, given: Collection[str]) -> list[Basic]:
        """Those of the parameters that were given, and of the shape that stands behind `layers`."""
        shape = SHAPE_NAMES if "layers" in free_names(self.record.formula) else ()
        wanted = (each for each in self.signature.parameters if each.name in given or each.name in shape)
        return [condition for parameter in wanted for condition in parameter.domain]

    def at(self, setting: Setting, digits: int) -> Outcome:
        return outcome_at(self.derivation(setting), setting.point, digits, self.domains(setting.given))

    def answer(self, setting: Setting, digits: int) -> Outcome:
        """As `at`, with errors worded for the user."""
        try:
            return self.at(setting, digits)
        except UnmetHypothesisError as error:
            raise setting.refusal(self.record.id, str(error), free_names(error.hypothesis)) from None
        except UnsuitableActivationError as error:
            raise HypothesisError(f"{self.record.id} {error}.") from None
        except NoAnswerError as error:
            raise NoAnswerError(f"{self.record.id}: {error}.") from None


class UnsuitableActivationError(HypothesisError):
    pass


@cache
def _derivation(record: Record, activation: Any, through_class: bool) -> Derivation:
    inputs = class_inputs(find_class(record.subject), record, activation) if through_class else {}
    return record(**{**inputs, **setting_inputs(record, activation)})


def record_signature(record: Record) -> Signature:
    parameters = (*record.parameters, *record.spare_parameters)
    is_network = record.subject == "network" and any(parameter.name == "depth" for parameter in parameters)
    return Signature(record.id, parameters, record.defaults, is_network)


def evaluate_record(record: Record, given: dict[str, Any], digits: int) -> tuple[Setting, Outcome]:
    query = ResultQuery.of(record, given)
    setting = query.signature.read(given)
    return setting, query.answer(setting, digits)
