"""A user's class, known by a bound on its covering or packing numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from sympy import Basic, Expr, S

from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.symbolic import substitute
from boundcalc.calculator.settings import Signature
from boundcalc.errors import InputError
from boundcalc.integrals.losses import Loss
from boundcalc.integrals.moduli import inverse_of
from boundcalc.integrals.results import EPS
from boundcalc.integrals.symbolic.signs import condition
from boundcalc.theory.parameters import Parameter

# What the formula is: log2 N, N, or a packing number M.
Kind = Literal["entropy", "cover", "packing"]
_NOT_REAL = (S.ComplexInfinity, S.NaN, S.ImaginaryUnit)


@dataclass(frozen=True)
class Cover:
    """Every formula is in eps, whatever the user called the radius."""

    kind: Kind
    given: Expr
    logarithm: Expr
    diam: Expr
    is_sup_norm: bool = False
    loss: Loss | None = None
    # For a cover of the parameters: the modulus, or else its inverse.
    modulus: Expr | None = None
    inverse: Expr | None = None
    # How the text was read, where it could have been read otherwise.
    notes: tuple[str, ...] = ()

    @property
    def is_of_parameters(self) -> bool:
        return self.modulus is not None or self.inverse is not None

    @property
    def packs_class(self) -> bool:
        """A packing of the parameters is used as the cover that it also is."""
        return self.kind == "packing" and not self.is_of_parameters

    @property
    def parameter_radius(self) -> Expr:
        """The radius among the parameters that ensures a distance of eps."""
        return self.inverse if self.modulus is None else inverse_of(self.modulus)

    def _formulas(self) -> dict[str, Expr]:
        parts = {name: getattr(self, name) for name in ("given", "logarithm", "diam", "modulus", "inverse")}
        return {name: part for name, part in parts.items() if part is not None}

    @property
    def names(self) -> tuple[str, ...]:
        parts = [*self._formulas().values(), *([self.loss.size] if self.loss else [])]
        return tuple(sorted(frozenset().union(*map(free_names, parts)) - {EPS.name}))

    @property
    def signature(self) -> Signature:
        return Signature("the formula", tuple(Parameter(name, "a symbol of the formula") for name in self.names))

    def at(self, values: Mapping[str, Basic]) -> "Cover":
        """Raises InputError unless the result is a question that can be asked."""
        parts = {name: substitute(part, values) for name, part in self._formulas().items()}
        if any(part.has(*_NOT_REAL) for part in parts.values()):
            raise InputError("the formula has no real value at these parameters.")
        if parts["diam"].has(S.Infinity, S.NegativeInfinity) or condition(parts["diam"], strict=True) is not S.true:
            raise InputError("the diameter must be positive and finite, for all positive values of any symbols in it.")
        if any(part.has(S.Infinity, S.NegativeInfinity) for part in parts.values()):
            raise InputError("the formula must be finite: leave inf out of it.")
        return replace(self, loss=self.loss and self.loss.at(values), **parts)
