"""The sympy nodes that boundcalc adds, and constructors that keep sympy from deciding anything by floats."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Protocol

import sympy
from sympy import Expr, Function, S

from boundcalc.arithmetic.backend import Backend
from boundcalc.arithmetic.values import Value


class Evaluator(Protocol):
    """What a named function computes with. The same code then serves Arb and mpmath."""

    backend: Backend

    def value(self, formula: Expr, **bindings: Value) -> Value: ...


def maximum(*arguments: Expr | int) -> Expr:
    return sympy.Max(*arguments, evaluate=False)


def minimum(*arguments: Expr | int) -> Expr:
    return sympy.Min(*arguments, evaluate=False)


def floor(argument: Expr) -> Expr:
    return sympy.floor(argument, evaluate=False)


def ceiling(argument: Expr) -> Expr:
    return sympy.ceiling(argument, evaluate=False)


def cases(*branches: tuple[Any, Any]) -> Expr:
    return sympy.Piecewise(*branches, evaluate=False)


def equal(left: Expr, right: Expr | int) -> sympy.Basic:
    return sympy.Eq(left, right, evaluate=False)


def is_integer(argument: Expr) -> sympy.Basic:
    return sympy.Contains(argument, S.Integers, evaluate=False)


class log2(Function):
    """The binary logarithm. sympy's own would turn into a quotient and lose its base."""

    nargs = 1

    @classmethod
    def eval(cls, argument: Expr) -> Expr | None:
        if argument is S.Infinity:
            return argument
        if argument.is_Rational and argument.p > 0 and 1 in (argument.p, argument.q):
            whole = argument.p * argument.q
            if whole & (whole - 1) == 0:
                return sympy.Integer(argument.p.bit_length() - argument.q.bit_length())
        return None

    def _eval_rewrite_as_log(self, argument: Expr, **_: Any) -> Expr:
        return sympy.log(argument) / sympy.log(2)

    def _eval_evalf(self, precision: int) -> Expr | None:
        return self._eval_rewrite_as_log(self.args[0])._eval_evalf(precision) if self.is_number else None

    def fdiff(self, argindex: int = 1) -> Expr:
        return 1 / (self.args[0] * sympy.log(2))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        name, argument = r"\log_2" + (f"^{{{exp}}}" if exp else ""), printer._print(self.args[0])
        return rf"{name}\left({argument}\right)"


class HeldPower(Function):
    """A power that sympy must not expand, such as 10^(10^8) or (3/4)^(1/1000)."""

    nargs = 2

    def as_power(self) -> Expr:
        return sympy.Pow(*self.args, evaluate=False)

    def doit(self, **hints: Any) -> Expr:
        return sympy.Pow(*(argument.doit(**hints) for argument in self.args))

    def _eval_is_integer(self) -> bool | None:
        base, exponent = self.args
        return True if base.is_integer and exponent.is_integer and exponent.is_nonnegative else None

    def _eval_is_positive(self) -> bool | None:
        base, exponent = self.args
        return True if base.is_positive and exponent.is_real else None

    def _eval_evalf(self, precision: int) -> Expr | None:
        return _certified_float(self, precision)

    def _eval_derivative(self, symbol: sympy.Symbol) -> Expr:
        base, exponent = self.args
        return self * (exponent.diff(symbol) * sympy.log(base) + exponent * base.diff(symbol) / base)

    def _sympystr(self, printer: Any) -> str:
        return f"({printer._print(self.as_power())})"

    _pythoncode = _numpycode = _mpmathcode = _sympystr

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        base, exponent = self.args
        text = printer._print(base)
        if not (base.is_Symbol or (base.is_Integer and base > 0)):
            text = rf"\left({text}\right)"
        raised = f"{exponent.p}/{exponent.q}" if exponent.is_Rational and exponent.q > 1 else printer._print(exponent)
        text = f"{text}^{{{raised}}}"
        return rf"\left({text}\right)^{{{exp}}}" if exp else text


class Unsettled(Function):
    """A floor or ceiling that balls could not settle. Asked for its sign, sympy would try for minutes, or guess."""

    nargs = 1

    def _eval_evalf(self, precision: int) -> None:
        return None

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self.args[0]))


def root(product: Expr) -> Expr:
    """A square root that stays whole, where sympy would write sqrt(2)*sqrt(k)."""
    return HeldPower(product, S.Half)


class NamedFunction(Function):
    """A root, a recursion or a long sum that a formula calls by name."""

    latex_name: ClassVar[str]
    variables: ClassVar[tuple[sympy.Symbol, ...]]
    # If known, whether it rises (1) or falls (-1) with each variable. `solve` clears ranges by their ends then.
    directions: ClassVar[tuple[int, ...]] = ()
    # What it is, for a reader: a formula in the variables, or else a sentence.
    definition: ClassVar[Expr | str]

    @classmethod
    def closed_form(cls) -> Expr:
        """The definition in a form that is quick to evaluate."""
        return cls.definition

    @classmethod
    def compute(cls, evaluator: Evaluator, *arguments: Value) -> Value:
        names = (variable.name for variable in cls.variables)
        return evaluator.value(_closed_form(cls.closed_form), **dict(zip(names, arguments, strict=True)))

    @classmethod
    def defined_at(cls, *arguments: Expr) -> Expr:
        """The defining formula at these arguments."""
        from boundcalc.arithmetic.symbolic import substitute

        return substitute(cls.definition, dict(zip(map(str, cls.variables), arguments, strict=True)))

    @classmethod
    def written_out(cls, *arguments: Expr) -> Expr | None:
        """An elementary formula for these arguments, if there is a short one."""
        return None

    def _eval_evalf(self, precision: int) -> Expr | None:
        return _certified_float(self, precision)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = rf"{self.latex_name}\left({', '.join(printer._print(argument) for argument in self.args)}\right)"
        return f"{{{text}}}^{{{exp}}}" if exp else text


@cache
def _closed_form(build: Callable[[], Expr]) -> Expr:
    return build()


def _certified_float(node: Expr, precision: int) -> Expr | None:
    # The evaluators import these nodes, so they can be imported only now.
    from boundcalc.arithmetic.point import Point

    if not node.is_number:
        return None
    return sympy.Float(Point().approximate(node, precision // 3 + 2), precision=precision)
