"""A user's cover as a column of a table or a curve of a plot."""

from dataclasses import replace
from typing import Any

from boundcalc.arithmetic.number import Number
from boundcalc.calculator.settings import Setting
from boundcalc.calculator.tabulation import Cell, Target
from boundcalc.errors import InputError, NoAnswerError
from boundcalc.integrals.covers import Cover
from boundcalc.integrals.guarantees import Assessment
from boundcalc.integrals.results import Integral
from boundcalc.theory.records import Quantity


class CoverTarget(Target):
    side = "upper"
    has_paper_symbols = False

    def __init__(
        self, name: str, cover: Cover, quantity: Quantity, is_paper: bool, seconds: float, notes: tuple[str, ...]
    ) -> None:
        self.cover, self.is_paper, self.seconds, self._quantity = cover, is_paper, seconds, quantity
        self.name, self.quantity, self.notes = name, quantity, notes
        self.signature = replace(cover.signature, owner=name)
        self.is_derived = quantity != "potential" and not is_paper

    def compute(self, setting: Setting, digits: int, closed_form: bool) -> Cell:
        try:
            return self._cell(Assessment(self.cover.at(setting.values), digits, self.seconds), closed_form)
        except InputError as error:
            raise NoAnswerError(str(error).partition(". ")[0]) from None

    def _cell(self, assessment: Assessment, closed_form: bool) -> Cell:
        if self._quantity == "potential":
            found: Any = assessment.potential
            integral: Integral = found
        else:
            found = (assessment.by_paper if self.is_paper else assessment.sharpest)(self._quantity)
            integral = found.integral
        if integral.status == "infinite":
            return Cell(Number("inf", "inf"))
        if found.value is None and found.formula is None:
            raise NoAnswerError(f"{'undecided: ' * (integral.status == 'undecided')}{integral.reason}")
        value = found.value and found.value.round(assessment.digits)
        return Cell(value, found.formula if closed_form or value is None else None, conditions=found.conditions)
