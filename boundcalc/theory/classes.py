"""The seven classes: their parameters, how they bind results together, their regimes and their inclusions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sympy import Basic, Expr, S, symbols

from boundcalc.arithmetic.nodes import equal
from boundcalc.theory.parameters import (
    CONVEX_EXPONENT,
    DEPTH,
    DIMENSION,
    EXPONENT,
    WIDTH,
    Parameter,
    above,
    at_least,
    below,
)

L, Delta, d, depth, k, q = symbols("L Delta d depth k q")


@dataclass(frozen=True)
class Regime:
    conditions: tuple[Basic, ...]
    name: str
    # What the paper proves there, and what the derived results add.
    by_paper: str
    in_truth: str = ""


@dataclass(frozen=True)
class Enlargement:
    """Where `condition` holds, the class lies inside the one with these values, whose upper bounds it takes."""

    condition: Basic
    values: Mapping[str, Expr]
    note: str


@dataclass(frozen=True, eq=False)
class FunctionClass:
    """Its results are the records of its topics that name it as their subject."""

    name: str
    description: str
    parameters: tuple[Parameter, ...]
    topics: tuple[str, ...]
    regimes: tuple[Regime, ...]
    # Its loss is |y - z|^exponent, and no two labels are more than `diameter` apart in it.
    exponent: Expr = q
    diameter: Expr = S.One
    # The result that is fed in wherever one of its records has a parameter of this name.
    bindings: Mapping[str, str] = field(default_factory=dict)
    defaults: Mapping[str, Expr] = field(default_factory=dict)
    enlargement: Enlargement | None = None

    def __reduce__(self) -> tuple[object, ...]:
        from boundcalc.theory.registry import find_class

        return find_class, (self.name,)


@dataclass(frozen=True)
class Inclusion:
    """`smaller` lies inside `larger`. Lower bounds pass up; upper bounds pass down from the least such member."""

    smaller: str
    larger: str
    least_member: Mapping[str, Expr] | None


_CRITICAL = ("q = d (critical)", "at most of order L^d log T; the paper's lower bound A.6 is refuted")
_PARAMETRIC = (Regime((), "finitely many parameters", "finite for every q"),)

_CLASSES = (
    FunctionClass(
        "lipschitz",
        "L-Lipschitz functions from [-1,1]^d, with the sup norm, to [0,1]",
        (DIMENSION, CONVEX_EXPONENT, Parameter("L", "Lipschitz constant", above=0)),
        ("lipschitz", "lipschitz_derived"),
        (
            Regime((above(q, d),), "q > d", "finite, of order L^d"),
            Regime((below(q, d),), "q < d", "grows without limit", "grows like T^(1 - q/d)"),
            Regime((equal(q, d), equal(d, 1)), *_CRITICAL, "grows like sqrt(log T)"),
            Regime((equal(q, d), equal(d, 2)), *_CRITICAL, "grows like log log T"),
            Regime((equal(q, d), at_least(d, 3)), *_CRITICAL, "finite for d >= 3, contrary to Theorem 1.3"),
        ),
        enlargement=Enlargement(
            below(L, 1), {"L": S.One}, "For L < 1 the upper bounds are those at L = 1; no lower bound applies."
        ),
    ),
    FunctionClass(
        "single-relu",
        "ReLU(w.x) with |w| <= 1, on the Euclidean unit ball of R^d",
        (DIMENSION,),
        ("relu", "relu_derived"),
        (Regime((), "one neuron", "at most 1 in every dimension"),),
        exponent=S(2),
    ),
    FunctionClass(
        "relu",
        "sums of k ReLUs with |w| <= 1, |a| <= 1 and no biases, clipped to [-1,1], on the unit ball of R^d",
        (DIMENSION, WIDTH),
        ("relu", "relu_derived"),
        (
            Regime((equal(k, 1),), "k = 1", "finite", "exactly 1 in every dimension"),
            Regime((at_least(d, k**2),), "d >= k^2", "finite", "of order k^2, up to logarithms of d"),
            Regime((below(d, k**2),), "d < k^2", "finite", "between d/4 and the order of k^2, up to logarithms"),
        ),
        exponent=S(2),
        diameter=S(4),
        bindings={"C": "relu.constant"},
    ),
    FunctionClass(
        "deep-relu",
        "ReLU networks of width k with rows of norm at most 1, clipped to [-1,1], on the unit ball of R^d",
        (DIMENSION, WIDTH, DEPTH),
        ("deep_relu", "deep_relu_derived"),
        (
            Regime((at_least(d, k**depth),), "d >= k^depth", "finite", "of order k^depth, up to logarithms"),
            Regime((below(d, k**depth),), "d < k^depth", "finite", "at least d"),
        ),
        exponent=S(2),
        diameter=S(4),
        bindings={"C": "deep-relu.constant"},
    ),
    FunctionClass(
        "two-relu",
        "two ReLUs with biases and every parameter in [-1,1], clipped to [0,1], on [-1,1]^d",
        (DIMENSION, EXPONENT),
        ("networks", "networks_derived"),
        _PARAMETRIC,
    ),
    FunctionClass(
        "network",
        "fully connected networks with every parameter in [-B,B], clipped to [0,1], on [-1,1]^d",
        (DIMENSION, WIDTH, DEPTH, EXPONENT, Parameter("B", "bound on every weight and bias", above=0)),
        ("networks", "networks_derived"),
        _PARAMETRIC,
        bindings={"p": "G.8.parameters", "K": "G.8"},
        defaults={"B": S.One},
    ),
    FunctionClass(
        "polynomial",
        "any class with covers of size (A/eps)^p and diameter at most Delta <= 1, both in the power loss",
        (
            Parameter("A", "the class has covers of size (A/eps)^p", at_least=1),
            Parameter("p", "exponent of the cover", at_least=1),
            EXPONENT,
            Parameter("Delta", "a bound on the diameter, in the loss", above=0, at_most=1),
        ),
        ("potentials",),
        (Regime((), "polynomial covers", "finite for every q"),),
        diameter=Delta,
        defaults={"Delta": S.One},
    ),
)
CLASSES = {each.name: each for each in _CLASSES}

INCLUSIONS = (
    Inclusion("single-relu", "relu", {"k": S.One}),
    Inclusion("relu", "deep-relu", {"depth": S(2)}),
    # The upper bounds of relu at k = 1 are better than any that deep-relu could pass down.
    Inclusion("single-relu", "deep-relu", None),
)
