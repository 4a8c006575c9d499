"""Bounds from different proofs must not cross: no upper bound on the loss may fall below a lower bound."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from boundcalc.audit.bench import Bench, at_most, describe
from boundcalc.audit.registry import check_each, require
from boundcalc.audit.statements import statement_of
from boundcalc.theory.records import Record
from boundcalc.theory.registry import all_records

_RELU = {"d": (1, 2, 40, 10**6, 10**40), "k": (1, 2, 7), "depth": (2, 3, 5), "C": (10**31,)}
_BOX = {"d": (1, 12), "k": (2, 25), "depth": (2, 4), "q": (1, 2, 4), "B": (0.01, 1), "bits": (0, 4)}
# They reach past the hypotheses, which decide where a record takes part.
_GRIDS: dict[str, Mapping[str, tuple[Any, ...]]] = {
    "lipschitz": {"d": (1, 2, 3), "q": (1, 2, 3, 8), "L": (0.001, 1, 2.5), "T": (1, 50, 10**30), "R": (4,)},
    "single-relu": {"d": _RELU["d"]},
    "relu": {name: values for name, values in _RELU.items() if name != "depth"},
    "deep-relu": {**_RELU, "d": (1, 40, 10**6)},
    "two-relu": {"d": (1, 2, 784), "q": (0.5, 1, 2, 4)},
    "network": {**_BOX, "s": (1,), "sigma0": (0,), "rho": (float("inf"),)},
}
_ON_THE_LOSS = ("minimax_loss", "online_dimension", "packing_potential")
_BOUNDS = [
    record
    for record in all_records()
    if record.subject in _GRIDS
    and record.quantity in _ON_THE_LOSS
    and record.verdict != "refuted"
    and record.loss != "clipped"
    and {parameter.name for parameter in record.parameters} <= {*_GRIDS[record.subject], "layers"}
]


def _as_loss(bench: Bench, record: Record, side: str, values: Mapping[str, Any]) -> Any:
    value = bench.value(record.id, **values)
    if record.quantity == "packing_potential":
        return bench.value("potential.minimax", Psi=value, q=values["q"])
    if record.quantity == "online_dimension" and side == "lower":
        return bench.value("minimax.lower", D=value, c=bench.value("eq.4", q=values["q"]))
    return value


def _points(subject: str) -> Iterator[dict[str, Any]]:
    for chosen in product(*_GRIDS[subject].values()):
        values = dict(zip(_GRIDS[subject], chosen, strict=True))
        if subject == "network":
            values["layers"] = (values["d"], *[values["k"]] * (values["depth"] - 1), 1)
        yield values


def _uncrossed(bench: Bench, lower: Record, upper: Record) -> int:
    """The number of points at which both apply."""
    if upper.horizon and not (lower.horizon or lower.unbounded_in_horizon):
        return 0
    shared = [
        each for each in _points(lower.subject) if bench.admits(lower.id, **each) and bench.admits(upper.id, **each)
    ]
    for values in shared:
        low, high = _as_loss(bench, lower, "lower", values), _as_loss(bench, upper, "upper", values)
        require(at_most(low, high), f"{lower.id} is above {upper.id} at {describe(values)}")
    return len(shared)


@check_each(
    "numeric", " ".join(dict.fromkeys(statement_of(each) for each in _BOUNDS if each.id != "lipschitz.divergence")),
    "it crosses no bound from the other side, on a grid of parameters",
)  # fmt: skip
def crossings(bench: Bench, id: str) -> str:
    count = 0
    rivals: set[str] = set()
    for own, other in product((each for each in _BOUNDS if statement_of(each) == id), _BOUNDS):
        for lower, upper in ((own, other), (other, own)):
            is_pair = lower.subject == upper.subject and lower.side != "upper" and upper.side != "lower"
            if is_pair and own is not other and (met := _uncrossed(bench, lower, upper)):
                count, rivals = count + met, rivals | {other.id}
    require(count, "no bound from the other side applies")
    return f"Compared with {len(rivals)} other bound{'s' * (len(rivals) > 1)} on the minimax loss, {count:,} times."
