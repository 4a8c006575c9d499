"""Steps too dense to visit one by one.

A floor is u - 1/2 + s and a ceiling is u + 1/2 + s, where the sawtooth s = 1/2 - frac(u) lies in [-1/2, 1/2]. The
integrand at s = 0 is smooth. Taylor's theorem in s, and one integration by parts, bound what the steps add to it.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement

from flint import arb

from boundcalc.arithmetic.values import ONE
from boundcalc.integrals.limits import Deadline
from boundcalc.integrals.numeric import intervals
from boundcalc.integrals.numeric.calculus import derivative, replaced, rewritten, switches
from boundcalc.integrals.numeric.constants import HALF, ball
from boundcalc.integrals.numeric.intervals import Interval, around, between
from boundcalc.integrals.numeric.nodes import NOUGHT, STEPS, Node, add, constant, joined, multiply, node, power, split
from boundcalc.integrals.numeric.programs import Slots, enclose

_SAW = Interval(arb(-0.5), arb(0.5))
_HALF_SQUARE, _MIXED = Interval(arb(0), arb(0.125)), Interval(arb(-0.25), arb(0.25))
# The primitive of the sawtooth, frac(u)*(1 - frac(u))/2 - 1/16, lies in this interval.
_PRIMITIVE = Interval(arb(-0.0625), arb(0.0625))


def rough_integral(tree: Node, span: Interval, slots: Slots, factor: Interval | None = None) -> Interval:
    """Of the tree times any function with values in `factor`. The exponential in it is integrated exactly."""
    if "flat" not in tree.memory:
        size, rate, rest = split(tree)
        tree.memory["flat"] = rate, joined(size, 0, rest)
    rate, flat = tree.memory["flat"]
    mass = span.high - span.low
    if rate:
        speed = ball(rate)
        mass = (speed * (span.low if speed < 0 else span.high)).exp() * -(-abs(speed) * mass).expm1() / abs(speed)
    size = enclose(flat, span, slots)
    weight = intervals.maximum(around(mass), Interval(arb(0), arb(0)))
    return intervals.multiply(size if factor is None else intervals.multiply(size, factor), weight)


class Smoothing:
    def __init__(self, tree: Node, deadline: Deadline) -> None:
        steps = switches(tree)
        saws = {step: node("variable", (), ("saw", step.serial)) for step in steps}

        def unstepped(each: Node, visit: Callable[[Node], Node]) -> Node | None:
            if each.op not in STEPS or each not in saws:
                return None
            return add(visit(each.args[0]), constant(HALF if each.op == "ceil" else -HALF), saws[each])

        whole, centre = rewritten(tree, unstepped), dict.fromkeys(saws.values(), NOUGHT)
        self.whole, self.smooth = whole, replaced(whole, centre)
        self.saws = dict.fromkeys(saws.values(), _SAW)
        self.linear = [(step.args[0], replaced(derivative(whole, saw), centre)) for step, saw in saws.items()]
        self.quadratic = []
        for one, other in combinations_with_replacement(saws.values(), 2):
            deadline.check()
            self.quadratic.append((derivative(derivative(whole, one), other), _HALF_SQUARE if one is other else _MIXED))

    @classmethod
    def of(cls, tree: Node, deadline: Deadline) -> "Smoothing":
        if cls not in tree.memory:
            tree.memory[cls] = cls(tree, deadline)
        return tree.memory[cls]

    def correction(self, span: Interval, slots: Slots) -> Interval:
        """The integral of the stepped integrand minus that of the smooth one."""
        box = {**slots, **self.saws}
        if not enclose(self.whole, span, box).is_bounded:
            return intervals.EVERYTHING
        result = Interval(arb(0), arb(0))
        for curvature, factor in self.quadratic:
            result = intervals.add(result, rough_integral(curvature, span, box, factor))
        for argument, weight in self.linear:
            part = rough_integral(weight, span, slots, _SAW)
            if not switches(argument) and enclose(derivative(argument), span, slots).sign:
                part = intervals.meet(part, _by_parts(argument, weight, span, slots))
            result = intervals.add(result, part)
        return result


def _by_parts(argument: Node, weight: Node, span: Interval, slots: Slots) -> Interval:
    """The integral of s(u) * weight is [P(u) * w] minus that of P(u) * w', where w = weight/u' and P' = s."""
    if ("per step", argument) not in weight.memory:
        weight.memory["per step", argument] = multiply(weight, power(derivative(argument), -ONE))
    per_step = weight.memory["per step", argument]
    ends = []
    for end in span:
        point = Interval(end, end)
        position = enclose(argument, point, slots).ball()
        fraction = position - position.floor()
        primitive = fraction * (1 - fraction) / 2 - 0.0625
        known = between(primitive, primitive) if position.floor().is_exact() else _PRIMITIVE
        ends.append(intervals.multiply(known, enclose(per_step, point, slots)))
    boundary = intervals.add(ends[1], intervals.negate(ends[0]))
    return intervals.add(boundary, rough_integral(derivative(per_step), span, slots, _PRIMITIVE))
