"""From a formula and options, as a user gives them, to a Cover."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any

import sympy
from sympy import Expr, S

from boundcalc.arithmetic.compiler import free_names
from boundcalc.arithmetic.nodes import log2
from boundcalc.arithmetic.point import Point
from boundcalc.arithmetic.symbolic import substitute
from boundcalc.errors import InputError, shorten
from boundcalc.integrals.covers import Cover, Kind
from boundcalc.integrals.limits import DEFAULT_TIME_LIMIT
from boundcalc.integrals.losses import read_loss
from boundcalc.integrals.results import EPS
from boundcalc.integrals.symbolic.families import logarithm_of
from boundcalc.syntax.formulas import check_length, read_formula, read_number
from boundcalc.syntax.spelling import normalise

# As copied from a paper: "log N(eps) <= ...".
_LEFT_SIDE = re.compile(
    r"[\s$]*(?:\\?(?P<log>log\s*(?:2|₂|_2|_\{2\})|log|ln)\s*)?(?:\\mathcal\s*)?\{?(?P<count>[NM])\}?"
    r"\s*(?:\([^=<≤]*\))?\s*(?:<=|=|≤|\\leq?(?![a-z]))"
)
_BARE_LOG = re.compile(r"(?<![A-Za-z])log(?![A-Za-z0-9_])")
_RADII = ("r", "t", "delta", "x")


@dataclass(frozen=True)
class CoverOptions:
    """The options of `entropy`, which `table` and `plot` share."""

    diam: object = None
    cover: bool = False
    packing: bool = False
    sup_norm: bool = False
    loss: object = None
    triangle: object = None
    modulus: object = None
    inverse_modulus: object = None
    variable: str | None = None
    time_limit: object = None

    @property
    def given(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value is not None and value is not False}

    @property
    def seconds(self) -> float:
        if self.time_limit is None:
            return DEFAULT_TIME_LIMIT
        seconds = Point().estimate(_read("the time limit", self.time_limit, read_number))
        if not seconds > 0:
            raise InputError("the time limit must be a positive number of seconds.")
        return seconds


def _read(what: str, given: object, reader: Any = read_formula) -> Expr:
    try:
        return reader(given)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def plain_name(name: object) -> str:
    """A symbol's name as the grammar spells it: α is alpha, and epsilon is eps."""
    try:
        return normalise(str(name))
    except InputError:
        return str(name)  # A sympy symbol may be called anything.


def _with_plain_names(formula: Expr) -> Expr:
    """For a sympy expression, whose symbols have not been through the grammar."""
    spelt = {name: plain_name(name) for name in free_names(formula)}
    renamed = {name: sympy.Symbol(plain) for name, plain in spelt.items() if plain != name and plain.isidentifier()}
    return substitute(formula, renamed) if renamed else formula


def _in_eps(formula: Expr, variable: str) -> Expr:
    if variable != EPS.name and EPS.name in free_names(formula):
        raise InputError(f"the radius is {variable}, so eps may not occur as well. Rename one of them.")
    return substitute(formula, {variable: EPS})


def _radius(formula: Expr, candidates: Collection[str], valued: Collection[str]) -> str:
    names = free_names(formula)
    found = [name for name in candidates if name in names and name not in valued]
    return found[0] if EPS.name not in names and len(found) == 1 else EPS.name


def _split_left_side(given: object, kind: Kind) -> tuple[object, Kind, Expr | None]:
    """The right side, what is counted, and the factor that makes the right side a binary logarithm, if it is one."""
    if isinstance(given, str):
        check_length(given)
    left = _LEFT_SIDE.match(given) if isinstance(given, str) else None
    if left is None:
        return given, kind, S.One if kind == "entropy" else None
    kind = "packing" if kind == "packing" or left["count"] == "M" else "entropy" if left["log"] else "cover"
    factor = None if not left["log"] else 1 / sympy.log(2) if left["log"] in ("log", "ln") else S.One
    return left.string[left.end() :], kind, factor


def _modulus(what: str, given: object, valued: Collection[str]) -> Expr | None:
    if given is None:
        return None
    formula = _with_plain_names(_read(what, given))
    formula = _in_eps(formula, _radius(formula, _RADII, valued))
    if EPS.name not in free_names(formula):
        raise InputError(f"{what} must be a formula in one of r, t, delta or eps, such as L*r^2.")
    return formula


def read_cover(given: object, options: CoverOptions, valued: Collection[str] = ()) -> Cover:
    """`valued` are the names that have values, and so cannot be the radius."""
    if options.modulus is not None and options.inverse_modulus is not None:
        raise InputError("give either --modulus or --inverse-modulus, not both.")
    loss = read_loss(options.loss, options.triangle)
    if options.sup_norm and (loss is None or loss.exponent is None):
        raise InputError("--sup-norm needs a power loss to turn radii into losses, such as --loss power:2.")
    diam = S.One if options.diam is None else _with_plain_names(_read("the diameter", options.diam))
    if EPS.name in free_names(diam) | free_names(loss.size if loss else S.One):
        raise InputError("the diameter and the loss may not depend on eps.")
    modulus = _modulus("the modulus", options.modulus, valued)
    inverse = _modulus("the inverse modulus", options.inverse_modulus, valued)

    text, kind, factor = _split_left_side(
        given, "packing" if options.packing else "cover" if options.cover else "entropy"
    )
    formula = _with_plain_names(read_formula(text))
    is_other_metric = options.sup_norm or modulus is not None or inverse is not None
    variable = _radius(formula, ("r",) * is_other_metric, valued)
    if options.variable is not None:
        variable = plain_name(options.variable)
        if variable not in free_names(formula):
            raise InputError(f"--variable names {shorten(variable)}, which the formula does not hold.")
    formula = _in_eps(formula, variable)
    logarithm = logarithm_of(formula) if factor is None else formula * factor
    if factor is not None:
        formula = logarithm if kind == "entropy" else substitute(2**logarithm, {})

    notes = {
        "A bare log is the natural logarithm, shown as ln. Write log2 for base 2.": isinstance(text, str)
        and bool(_BARE_LOG.search(normalise(text)))
        and formula.has(sympy.log),
        f"The radius {variable} is shown as eps.": variable != EPS.name,
        "The formula holds no eps, so it is taken as constant. Name another radius with --variable.": EPS.name
        not in free_names(formula)
        and bool(free_names(formula) - set(valued)),
        "The symbol diam is yours: the range of the integral is set by --diam.": "diam" in free_names(formula)
        and diam != sympy.Symbol("diam"),
        f"--{kind} takes the number itself, but this looks like its logarithm. If it is, write 2^(...).": factor is None
        and any(isinstance(each, sympy.log | log2) for each in sympy.Mul.make_args(formula)),
    }
    said = tuple(note for note, applies in notes.items() if applies)
    return Cover(kind, formula, logarithm, diam, bool(options.sup_norm), loss, modulus, inverse, said)
