"""Named parameters and their domains. Each topic declares its own, since K, p, C and rho have several meanings."""

from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Basic, Expr

from boundcalc.arithmetic.nodes import is_integer


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    at_least: int | None = None
    above: int | None = None
    at_most: int | None = None
    integer: bool = False
    may_be_infinite: bool = False

    @cached_property
    def domain(self) -> tuple[Basic, ...]:
        # Symbols carry no sympy assumptions, which would settle these conditions before any value is known.
        symbol = sympy.Symbol(self.name)
        limits = ((sympy.Ge, self.at_least), (sympy.Gt, self.above), (sympy.Le, self.at_most))
        ends = tuple(kind(symbol, end, evaluate=False) for kind, end in limits if end is not None)
        return (*ends, is_integer(symbol)) if self.integer else ends


def at_least(left: Expr, right: Expr | int) -> Basic:
    return sympy.Ge(left, right, evaluate=False)


def at_most(left: Expr, right: Expr | int) -> Basic:
    return sympy.Le(left, right, evaluate=False)


def above(left: Expr, right: Expr | int) -> Basic:
    return sympy.Gt(left, right, evaluate=False)


def below(left: Expr, right: Expr | int) -> Basic:
    return sympy.Lt(left, right, evaluate=False)


DIMENSION = Parameter("d", "input dimension", at_least=1, integer=True)
WIDTH = Parameter("k", "hidden width", at_least=1, integer=True)
DEPTH = Parameter("depth", "number of affine layers", at_least=2, integer=True)
EXPONENT = Parameter("q", "exponent of the loss", above=0)
CONVEX_EXPONENT = Parameter("q", "exponent of the loss", at_least=1)
HORIZON = Parameter("T", "number of rounds", at_least=1, integer=True, may_be_infinite=True)
SCALE = Parameter("eps", "radius of the cover, in the loss", above=0, at_most=1)
MARGIN = Parameter("alpha", "margin on each side", above=0, at_most=1)
TRIANGLE = Parameter("c", "triangle constant of the loss", at_least=1)
