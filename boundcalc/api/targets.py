"""What `table` and `plot` can be asked about."""

from collections.abc import Collection, Sequence

from boundcalc.api.evaluations import warn_if_refuted
from boundcalc.api.explanations import find_either
from boundcalc.calculator.tabulation import ClassTarget, ResultTarget, Target
from boundcalc.errors import InputError, unknown
from boundcalc.theory.records import Quantity, Record

_QUANTITIES: dict[str, Quantity] = {
    **dict.fromkeys(("minimax_loss", "minimax-loss", "V"), "minimax_loss"),
    **dict.fromkeys(("online_dimension", "online-dimension", "D"), "online_dimension"),
}


def read_quantity(name: str) -> Quantity:
    if name not in _QUANTITIES:
        raise unknown("quantity", name, _QUANTITIES)
    return _QUANTITIES[name]


def read_targets(
    named: Sequence[object], names: Collection[str], *, quantity: str, paper: bool, compare: bool
) -> list[Target]:
    """`names` are the parameters that were given. With `compare`, the paper's bracket stands before each class's."""
    if not named:
        raise InputError("name a result or a class, such as A.3 or lipschitz. `boundcalc list` shows them.")
    if paper and compare:
        raise InputError("give either --paper or --compare: --compare shows the paper's bracket beside the best one.")
    bounded = read_quantity(quantity)
    targets: list[Target] = []
    for subject in dict.fromkeys(map(find_either, named)):
        if isinstance(subject, Record):
            target = ResultTarget(subject, list(names))
            if paper and target.is_derived:
                raise InputError(f"{subject.id} is derived or rests on a derived constant, so --paper leaves it out.")
            warn_if_refuted(subject)
            targets.append(target)
        elif compare:
            prefix = f"{subject.name} " * (len(named) > 1)
            targets += [
                ClassTarget(subject, bounded, only, prefix + name) for only, name in ((True, "paper"), (False, "best"))
            ]
        else:
            targets.append(ClassTarget(subject, bounded, paper))
    return targets
