"""Networks with every parameter in [-1, 1]: Sections G.4 and G.5 of the paper."""

from dataclasses import replace

from sympy import Expr, S, sqrt, symbols

from boundcalc.arithmetic.nodes import maximum
from boundcalc.theory.conversions import DIMENSION_TO_LOSS, POTENTIAL_TO_DIMENSION, POWER_TRIANGLE
from boundcalc.theory.functions import geometric_sum
from boundcalc.theory.parameters import DEPTH, DIMENSION, EXPONENT, WIDTH, Parameter, above, at_least, at_most
from boundcalc.theory.potentials import BOX_POTENTIAL
from boundcalc.theory.records import Derivation, Record, Topic

RECORDS: list[Record] = []
B, K, alpha, d, depth, k, p, s, sigma0 = symbols("B K alpha d depth k p s sigma0")

WEIGHT_BOUND = Parameter("B", "bound on every weight and bias", above=0)
ACTIVATION_CONSTANTS = (
    Parameter("s", "Lipschitz constant of the activation", above=0),
    Parameter("sigma0", "|sigma(0)|", at_least=0),
    Parameter("rho", "sup |sigma|", above=0, may_be_infinite=True),
)
two_relu = Topic(RECORDS, "two-relu", "dominated", (DIMENSION, EXPONENT), proofs="networks")
network = replace(
    two_relu,
    subject="network",
    class_parameters=(DIMENSION, WIDTH, DEPTH, EXPONENT, WEIGHT_BOUND, *ACTIVATION_CONSTANTS),
)
_any_box = replace(
    network,
    class_parameters=(),
    other_parameters=(
        Parameter("p", "number of parameters", at_least=1, integer=True),
        Parameter("K", "l1 Lipschitz constant in the parameters", at_least=1),
        EXPONENT,
    ),
)


def _l1_potential(count: Derivation | Expr, constant: Derivation | Expr) -> Derivation:
    """G.7 in the l1 norm, where alpha = p. Both p and K are at least 1, so its conditions on them hold."""
    return BOX_POTENTIAL(p=count, alpha=count, K=constant).granting(
        at_least(4 * alpha * K, 1), above(alpha, 0), above(K, 0)
    )


def _power_loss(potential: Derivation) -> Derivation:
    return DIMENSION_TO_LOSS(D=POTENTIAL_TO_DIMENSION(c=POWER_TRIANGLE(), Phi=potential))


TWO_RELU_PARAMETERS = two_relu.paper(
    "G.7.parameters", "Section G.4", "Number of parameters of two ReLUs",
    "constant", "exact", 2 * d + 5,
    symbol=("p", "p"),
)  # fmt: skip
TWO_RELU_L1 = two_relu.paper(
    "G.7.l1", "Section G.4", "l1 Lipschitz constant of two ReLUs in their parameters",
    "lipschitz_constant", "upper", d + 1,
)  # fmt: skip
two_relu.paper(
    "G.7.l2", "Section G.4", "l2 Lipschitz constant of two ReLUs in their parameters",
    "lipschitz_constant", "upper", (d + 1) * sqrt(p),
    using={"p": TWO_RELU_PARAMETERS()},
)  # fmt: skip
_RESTS_ON_G7 = {"verdict": "gap", "remark": "It rests on G.7, whose proof needs a repair."}
TWO_RELU_POTENTIAL = two_relu.paper(
    "G.7.potential", "Theorem G.7", "Potential of two ReLUs",
    "potential", "upper", _l1_potential(TWO_RELU_PARAMETERS(), TWO_RELU_L1()),
    **_RESTS_ON_G7,
)  # fmt: skip
two_relu.paper(
    "G.7.minimax", "Theorems G.7 and 1.1", "Loss of two ReLUs",
    "minimax_loss", "upper", _power_loss(TWO_RELU_POTENTIAL()),
    loss="power", on_dimension="same", **_RESTS_ON_G7,
)  # fmt: skip

# The units' bound M_l follows an affine recursion, so its largest value is at the first layer or the last.
_FIRST = sigma0 + s * (d + 1)
_LAST = (s * k) ** (depth - 2) * _FIRST + (sigma0 + s) * geometric_sum(s * k, depth - 2)
LIPSCHITZ = network.paper(
    "G.8", "Lemma G.8", "l1 Lipschitz constant of a network in its parameters",
    "lipschitz_constant", "upper", (1 + maximum(1, _FIRST, _LAST)) * (1 + s * geometric_sum(s * k, depth - 1)),
    at_most(B, 1),
    defaults={"B": S.One}, remark="Unequal hidden widths are padded to the largest.",
)  # fmt: skip
PARAMETERS = network.paper(
    "G.8.parameters", "Section G.5", "Number of parameters at equal hidden widths",
    "constant", "exact", k * d + (depth - 2) * k**2 + depth * k + 1,
    symbol=("p", "p"),
)  # fmt: skip
_FROM_G8 = ("K is from G.8 and p from G.8.parameters",)
POTENTIAL = _any_box.paper(
    "G.8.potential", "Section G.5", "Potential of a network",
    "potential", "upper", _l1_potential(p, K),
    assumptions=_FROM_G8,
)  # fmt: skip
_any_box.paper(
    "G.8.minimax", "Section G.5 and Theorem 1.1", "Loss of a network",
    "minimax_loss", "upper", _power_loss(POTENTIAL()),
    loss="power", assumptions=_FROM_G8, on_dimension="same",
)  # fmt: skip
