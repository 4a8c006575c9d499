"""Whether a user's rows are realizable, at which L, and what would mend them if they are not."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_UP, Context

import numpy as np

from boundcalc.api.playing.options import one_number
from boundcalc.api.playing.replay_rows import Rows
from boundcalc.errors import NoAnswerError
from boundcalc.simulation.limits import MAX_L
from boundcalc.simulation.protocols import Progress
from boundcalc.simulation.referee.lipschitz import Steepest, judge_lipschitz, least_lipschitz
from boundcalc.simulation.referee.ruling import Ruling
from boundcalc.simulation.referee.single_relu import ANY_NORM, judge_single_relu
from boundcalc.syntax.datafiles import DataTable

# The tolerance is spent on lowering L only where it lowers it by more than this factor.
WORTH_SPENDING = 1.001
HINTED_UP_TO = 0.01  # of the labels' range; more is not rounding


@dataclass(frozen=True)
class Fit:
    """The rows and the member of the class that they are held to."""

    rows: Rows
    tolerance: float  # in the user's units
    parameters: Mapping[str, str]
    needed_by: tuple[int, ...] | None = None  # the two rounds behind an L that was found

    @property
    def slack(self) -> float:
        return self.tolerance / self.rows.scale

    @property
    def L(self) -> float:
        return float(one_number("L", self.parameters["L"]))

    def with_least_L(self, table: DataTable, progress: Progress | None) -> "Fit":
        L, rounds = steepest_pair(self.rows, self.slack, progress)
        if L > MAX_L:
            where = " and ".join(table.place(number - 1) for number in rounds)
            raise NoAnswerError(
                f"{where} need L={L:.3g}, which is too steep for floats. Give L, --tolerance or --rescale."
            )
        # Thirteen digits drop the rounding of the division, and move no label by more than the referee's own allowance.
        return Fit(self.rows, self.tolerance, {**self.parameters, "L": f"{L:.13g}"}, rounds)

    def judge(self, progress: Progress | None) -> Ruling:
        if "L" in self.parameters:
            return judge_lipschitz(
                self.rows.instances, self.rows.labels, self.L, tolerance=self.slack, progress=progress
            )
        # After rescaling, a row that only asks for longer weights is not what the user needs to hear of.
        longest = ANY_NORM if self.rows.rescaling else 1.0
        return judge_single_relu(self.rows.instances, self.rows.labels, tolerance=self.slack, longest=longest)


def steepest_pair(rows: Rows, tolerance: float, progress: Progress | None) -> Steepest:
    """The least L for the rows. If two share an instance and differ, no L will do, and it is that of the others.

    Labels 0 and 1 half a unit apart should give L = 2, not 1.999996, so the least L with no tolerance is preferred.
    Between near neighbours, though, rounding alone makes steep slopes, and then the tolerance is needed.
    """
    instances, labels = rows.instances, rows.labels
    found = least_lipschitz(instances, labels, tolerance=tolerance, progress=progress)
    if math.isinf(found.L):
        firsts = np.sort(np.unique(instances + 0.0, axis=0, return_index=True)[1])
        found = least_lipschitz(instances[firsts], labels[firsts], tolerance=tolerance, progress=progress)
        return Steepest(found.L, tuple(int(firsts[number - 1]) + 1 for number in found.rounds))
    if not tolerance:
        return found
    ceiling = found.L * WORTH_SPENDING
    strict = least_lipschitz(instances, labels, start=found, ceiling=ceiling, progress=progress)
    return found if ceiling < strict.L else strict


def mend(name: str, rows: Rows, ruling: Ruling, tolerance: float, *, chose_L: bool) -> str:
    """What to try when the rows are rejected. `tolerance` is in the units of `rows`."""
    if ruling.realizable is not False:
        return ""
    if ruling.out_of_range:
        return "" if rows.rescaling else "--rescale maps the data into the domain."
    needed = ruling.misfit
    if name == "single-relu":
        powers = (10.0**exponent / rows.scale for exponent in range(-12, 12))
        larger = (each for each in powers if tolerance < each <= HINTED_UP_TO)
        needed = next(
            (t for t in larger if judge_single_relu(rows.instances, rows.labels, tolerance=t).realizable), None
        )
    hints = ["Leave out L to find the least that fits."] * chose_L
    if needed is not None and needed <= HINTED_UP_TO:
        enough = Context(prec=2, rounding=ROUND_UP).create_decimal(f"{needed * rows.scale:.10g}")
        hints.append(f"If the labels were rounded, --tolerance {float(enough):g} accepts them.")
    return " ".join(hints)
