"""One record per result, and derivations that feed records into one another."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import sympy
from sympy import Basic, Expr

from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.symbolic import compose
from boundcalc.theory.parameters import Parameter

Origin = Literal["paper", "derived"]
Verdict = Literal["holds", "gap", "refuted", "conditional"]
Side = Literal["lower", "upper", "exact"]
Quantity = Literal[
    "minimax_loss",
    "online_dimension",
    "potential",
    "packing_potential",
    "multiscale_sum",
    "log2_cover",
    "mistakes",
    "fat",
    "lipschitz_constant",
    "constant",
]
# A float near the value of a formula. It only ever steers a search.
Estimate = Callable[[Expr], float]


@dataclass(frozen=True)
class EarlyStop:
    """What is left of a horizon-free lower bound when the game ends after T rounds."""

    rule: str
    formula: Callable[[Expr], Expr] = lambda whole: whole
    hypotheses: tuple[Basic, ...] = ()


@dataclass(frozen=True)
class Choice:
    """A free integer of a result. `bound` tries the candidates, or the default if other parameters are symbols."""

    name: str
    candidates: Callable[[Estimate], Iterable[int]]
    default: int


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    id: str
    title: str
    origin: Origin
    subject: str
    loss: str
    quantity: Quantity
    side: Side
    formula: Expr
    # Those in the formula or the hypotheses, and those of its class that may be given although they do not enter.
    parameters: tuple[Parameter, ...]
    spare_parameters: tuple[Parameter, ...] = ()
    hypotheses: tuple[Basic, ...] = ()
    # Hypotheses about the class itself, which no number can check.
    assumptions: tuple[str, ...] = ()
    verdict: Verdict = "holds"
    remark: str = ""
    # The statement of the paper, or the page of the proof.
    source: str = ""
    # Whether it bounds the loss over T rounds only.
    horizon: bool = False
    # The results that its formula is computed from, and those that only its proof uses.
    parts: tuple["Derivation", ...] = ()
    follows_from: tuple[str, ...] = ()
    learner: str | None = None
    # What stands on its left side, as text and as LaTeX, where the quantity's own symbol would not say.
    symbol: tuple[str, str] | None = None
    # The value that it gives to a constant which the paper leaves open, and where that value comes from.
    open_constant: str = ""
    defaults: Mapping[str, Expr] = field(default_factory=dict)
    # Derived, but used with --paper too: the conversions between D and V, and the activations' constants.
    serves_paper: bool = False
    early_stop: EarlyStop | None = None
    # A lower bound that is true for every T and grows without limit in it.
    unbounded_in_horizon: bool = False
    # For a bound on V: it comes from a tree with fair coins, or it bounds D by the same number.
    on_dimension: Literal["tree", "same"] | None = None
    choice: Choice | None = None
    # For networks: the one activation that it needs, and which hidden width k stands for.
    activation: str | None = None
    width: Literal["k", "first_width", "least_width"] = "k"

    def __reduce__(self) -> tuple[Any, ...]:
        from boundcalc.theory.registry import find

        return find, (self.id,)

    def __repr__(self) -> str:
        return f"<record {self.id}>"

    def __call__(self, **inputs: "Derivation | Expr | int") -> "Derivation":
        """This result with other results, or formulas, fed in for some of its parameters."""
        return Derivation(self, tuple((name, _operand(value)) for name, value in inputs.items()))


def _operand(value: "Derivation | Expr | int") -> "Derivation | Expr":
    return sympy.Integer(value) if isinstance(value, int) else value


@dataclass(frozen=True)
class Derivation:
    """A tree of records. Its formula is computed from the tree, so what `explain` shows is what was evaluated."""

    record: Record
    inputs: tuple[tuple[str, "Derivation | Expr"], ...] = ()
    # For a step, such as stopping early, that rewrites its input's formula and hypotheses instead of taking its value.
    restated: tuple[Expr, tuple[Basic, ...]] | None = None

    @cached_property
    def _values(self) -> dict[str, Expr]:
        return {name: value.formula if isinstance(value, Derivation) else value for name, value in self.inputs}

    def fed(self, formula: Basic) -> Basic:
        """A formula in the record's own parameters, with the inputs put in."""
        return compose(formula, self._values) if free_names(formula) & self._values.keys() else formula

    @cached_property
    def formula(self) -> Expr:
        return self.restated[0] if self.restated else self.fed(self.record.formula)

    @cached_property
    def hypotheses(self) -> tuple[Basic, ...]:
        """All that must hold, domains first. A proved bound that is fed in lies in its parameter's domain already."""
        if self.restated:
            return self.restated[1]
        proved = {name for name, value in self.inputs if isinstance(value, Derivation)}
        domains = (parameter.domain for parameter in self.record.parameters if parameter.name not in proved)
        own = map(self.fed, (*(condition for domain in domains for condition in domain), *self.record.hypotheses))
        inherited = (condition for child in self.children for condition in child.hypotheses)
        return tuple(condition for condition in dict.fromkeys((*inherited, *own)) if condition is not sympy.true)

    def granting(self, *conditions: Basic) -> "Derivation":
        """Without those of its record's conditions that the caller knows to follow from the rest."""
        granted = set(map(self.fed, conditions))
        return replace(self, restated=(self.formula, tuple(each for each in self.hypotheses if each not in granted)))

    @property
    def children(self) -> tuple["Derivation", ...]:
        return tuple(value for _, value in self.inputs if isinstance(value, Derivation))

    def records(self) -> Iterator[Record]:
        yield self.record
        for child in (*self.children, *self.record.parts):
            yield from child.records()

    @cached_property
    def derived_ids(self) -> tuple[str, ...]:
        """The derived results that it rests on, without those that the paper's own bracket may use."""
        derived = (each.id for each in self.records() if each.origin == "derived" and not each.serves_paper)
        return tuple(dict.fromkeys(derived))

    @property
    def open_constants(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.open_constant for each in self.records() if each.open_constant))

    @property
    def origin(self) -> Origin:
        return "derived" if self.derived_ids else "paper"


@dataclass
class Topic:
    """Declares records that share a class, a loss and the meaning of their parameters."""

    records: list[Record]
    subject: str
    loss: str
    class_parameters: tuple[Parameter, ...] = ()
    other_parameters: tuple[Parameter, ...] = ()
    # The page under docs/proofs that proves its derived results.
    proofs: str = ""

    def paper(self, id: str, source: str, title: str, *claim: Any, **details: Any) -> Record:
        """A formula of the paper. `claim` is the quantity, the side, the formula, and then any hypotheses."""
        return self._declare(id, title, *claim, **{"origin": "paper", "source": source, **details})

    def derived(self, id: str, title: str, *claim: Any, proof: str = "", **details: Any) -> Record:
        anchor = (proof or id).replace(".", "").lower()
        return self._declare(
            id, title, *claim, origin="derived", source=f"docs/proofs/{self.proofs}.md#{anchor}", **details
        )

    def _declare(
        self,
        id: str,
        title: str,
        quantity: Quantity,
        side: Side,
        formula: Derivation | Expr | int,
        *hypotheses: Basic,
        using: Mapping[str, Derivation] | None = None,
        **details: Any,
    ) -> Record:
        """`formula` may be a derivation, or hold names that `using` maps to derivations."""
        if isinstance(formula, Derivation):
            formula, using = sympy.Symbol("whole"), {"whole": formula}
        parts = tuple((using or {}).values())
        formula = sympy.sympify(formula, strict=True)
        if using:
            formula = compose(formula, {name: part.formula for name, part in using.items()})
        known = {parameter.name: parameter for parameter in (*self.class_parameters, *self.other_parameters)}
        domains = {condition for parameter in known.values() for condition in parameter.domain}
        inherited = (condition for part in parts for condition in part.hypotheses if condition not in domains)
        hypotheses = tuple(dict.fromkeys((*hypotheses, *inherited)))
        used = free_names(formula).union(*map(free_names, hypotheses))
        record = Record(
            id,
            title,
            quantity=quantity,
            side=side,
            formula=formula,
            parameters=tuple(parameter for name, parameter in known.items() if name in used),
            spare_parameters=tuple(known[each.name] for each in self.class_parameters if each.name not in used),
            hypotheses=hypotheses,
            parts=parts,
            **{"subject": self.subject, "loss": self.loss, **details},
        )
        self.records.append(record)
        return record
