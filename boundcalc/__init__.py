"""Certified bounds for online realizable regression.

The names in `__all__` are public and stay supported; every submodule is internal. They load on first use, so that
importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from boundcalc.errors import BoundcalcError, HypothesisError, InputError, NoAnswerError, RefutedWarning
from boundcalc.version import VERSION

if TYPE_CHECKING:
    from boundcalc.api.audits import verify
    from boundcalc.api.bounds import bound
    from boundcalc.api.entropies import entropy
    from boundcalc.api.evaluations import evaluate
    from boundcalc.api.explanations import catalog, explain
    from boundcalc.api.finite_classes import finite
    from boundcalc.api.plots import plot
    from boundcalc.api.replaying import replay
    from boundcalc.api.simulating import simulate
    from boundcalc.api.solutions import solve
    from boundcalc.api.tables import table
    from boundcalc.arithmetic.number import Number

__version__ = VERSION
__all__ = [
    "BoundcalcError",
    "HypothesisError",
    "InputError",
    "NoAnswerError",
    "Number",
    "RefutedWarning",
    "bound",
    "catalog",
    "entropy",
    "evaluate",
    "explain",
    "finite",
    "plot",
    "replay",
    "simulate",
    "solve",
    "table",
    "verify",
]

_HOMES = {
    "Number": "arithmetic.number",
    "bound": "api.bounds",
    "catalog": "api.explanations",
    "entropy": "api.entropies",
    "evaluate": "api.evaluations",
    "explain": "api.explanations",
    "finite": "api.finite_classes",
    "plot": "api.plots",
    "replay": "api.replaying",
    "simulate": "api.simulating",
    "solve": "api.solutions",
    "table": "api.tables",
    "verify": "api.audits",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'boundcalc' has no attribute '{name}'")
    return getattr(import_module(f"boundcalc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
