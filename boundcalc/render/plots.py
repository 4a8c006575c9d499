"""Draws brackets as bands and results as lines."""

import math
from dataclasses import dataclass
from itertools import cycle, groupby
from typing import TYPE_CHECKING, Any

from boundcalc.calculator.curves import Curve, Curves
from boundcalc.render.figures import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, figure_text
from boundcalc.render.rich import Maths, Numeral, Rich, symbol
from boundcalc.render.scales import Scale
from boundcalc.render.wording import assignments, quantity_name, quantity_symbol

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FEW_POINTS = 25


@dataclass(frozen=True)
class Chart:
    data: Curves
    x_scale: Scale
    y_scale: Scale
    title: str | None

    @classmethod
    def of(cls, data: Curves, log_x: bool | None, log_y: bool | None, title: str | None) -> "Chart":
        xs = (x.lower for curve in data.curves for x in curve.xs)
        ys = (y for curve in data.curves for y in (*curve.lower, *curve.upper))
        return cls(
            data, Scale.fitting(xs, data.is_geometric if log_x is None else log_x), Scale.fitting(ys, log_y), title
        )

    @property
    def y_label(self) -> Rich:
        quantities = list(dict.fromkeys(target.quantity for target in self.data.table.targets))
        if len(quantities) > 1 or quantities == ["constant"]:
            return "value"
        has_horizon = "T" in self.data.table.grid.names
        return f"{quantity_name(quantities[0])} ", quantity_symbol(quantities[0], horizon=has_horizon)

    @property
    def heading(self) -> Rich:
        if self.title is not None:
            return self.title
        names = ", ".join(dict.fromkeys(target.family_name for target in self.data.table.targets))
        return (f"{names}: ", assignments(dict(self.data.fixed))) if self.data.fixed else names

    def legend(self, curve: Curve) -> Rich:
        name = {"paper": "the paper's bracket", "best": "with derived results"}.get(curve.name, curve.name)
        is_alone = len(self.data.table.targets) == 1
        quantities = {target.name: target.quantity for target in self.data.table.targets}
        if len(set(quantities.values())) > 1:
            name += f" ({quantity_name(quantities[curve.name])})"
        if curve.series:
            return ("" if is_alone else f"{name}, ", assignments(dict(curve.series)))
        return "the paper's bracket" if is_alone and curve.is_paper_bracket else name


def as_figure_text(rich: Rich) -> str:
    if isinstance(rich, tuple):
        return "".join(map(as_figure_text, rich))
    if isinstance(rich, Maths | Numeral):
        plain = rich.latex.replace(r"\lvert", "|").replace(r"\rvert", "|").replace(r"\textstyle", "")
        return f"${plain}$"
    return figure_text(rich if isinstance(rich, str) else rich.text)


def draw_chart(chart: Chart, figure: "Figure") -> None:
    axes, curves = figure.add_subplot(), chart.data.curves
    chart.x_scale.apply(axes, "x", is_integer=chart.data.is_integer)
    chart.y_scale.apply(axes, "y")
    has_paper_band = len(curves) > 1 and sum(curve.is_paper_bracket for curve in curves) == 1
    palette = cycle((BLUE, RED, GREEN, PURPLE, SKY, GREY))
    colours = [ORANGE if has_paper_band and curve.is_paper_bracket else next(palette) for curve in curves]
    handles: list[Any] = [_lines(axes, chart, curve, colour) for curve, colour in zip(curves, colours, strict=True)]
    labels = [as_figure_text(chart.legend(curve)) for curve in curves]

    # The limits are fixed before the bands go in, because a band with an unknown end runs to the edge.
    places = [x for curve in curves for x in _xs(chart, curve) if not math.isnan(x)]
    axes.margins(y=0.08)
    axes.autoscale_view()
    if places and min(places) < max(places) and len(places) > _FEW_POINTS * len(curves):
        axes.set_xlim(min(places), max(places))
    elif places:
        axes.update_datalim([(x, axes.get_ylim()[1]) for x in (min(places), max(places))], updatey=False)
        axes.autoscale_view(scaley=False)
    bottom, top = axes.get_ylim()
    axes.set_ylim(bottom if chart.y_scale.is_log else min(0.0, bottom), top)
    axes.set_xlim(axes.get_xlim())
    for position, (curve, colour) in enumerate(zip(curves, colours, strict=True)):
        if curve.side == "bracket":
            handles[position] = (_band(axes, chart, curve, colour), handles[position])
    for label, handle in _infinite_regions(axes, chart, has_paper_band).items():
        handles.append(handle)
        labels.append(label)

    axes.set_xlabel(as_figure_text(symbol(chart.data.x)) if chart.data.x != "depth" else "depth $L$")
    axes.set_ylabel(as_figure_text(chart.y_label))
    axes.set_title(as_figure_text(chart.heading), loc="left", wrap=True)
    axes.grid(color="#dddddd", linewidth=0.4)
    columns = 3 if sum(map(len, labels[:3])) < 75 else 2
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, columnspacing=1.4)


def _xs(chart: Chart, curve: Curve) -> list[float]:
    return [chart.x_scale.place(x.lower) for x in curve.xs]


def _lines(axes: "Axes", chart: Chart, curve: Curve, colour: str) -> Any:
    style: dict[str, Any] = {"color": colour, "linestyle": "--" if curve.is_paper_bracket else "-", "markersize": 3}
    for ends in dict.fromkeys((curve.lower, curve.upper)):
        ys = [chart.y_scale.place(end) for end in ends]
        padded = [math.nan, *ys, math.nan]
        # A point without neighbours has no line to show it.
        is_alone = [math.isnan(before) and math.isnan(after) for before, after in zip(padded, padded[2:], strict=False)]
        marked = [
            not math.isnan(y) and (alone or len(ys) <= _FEW_POINTS) for y, alone in zip(ys, is_alone, strict=True)
        ]
        (line,) = axes.plot(_xs(chart, curve), ys, marker="o" if any(marked) else "", markevery=marked, **style)
    return line


def _band(axes: "Axes", chart: Chart, curve: Curve, colour: str) -> Any:
    bottom, top = axes.get_ylim()
    lower, upper = ([chart.y_scale.place(end) for end in ends] for ends in (curve.lower, curve.upper))
    known = [low != "inf" and (low or high) is not None for low, high in zip(curve.lower, curve.upper, strict=True)]
    floor, roof = [bottom if math.isnan(y) else y for y in lower], [top if math.isnan(y) else y for y in upper]
    opacity = 0.16 if curve.is_paper_bracket else 0.28
    if not curve.is_paper_bracket and not curve.series:
        # Blue over the paper's orange would turn muddy.
        axes.fill_between(_xs(chart, curve), floor, roof, where=known, color="white", linewidth=0)
    return axes.fill_between(_xs(chart, curve), floor, roof, where=known, color=colour, alpha=opacity, linewidth=0)


def _infinite_regions(axes: "Axes", chart: Chart, has_paper_band: bool) -> dict[str, Any]:
    """Hatches where the quantity is proved infinite, and puts arrows where a bracket has no known upper end."""
    marks: dict[str, Any] = {}
    style: dict[str, Any]
    curves = [curve for curve in chart.data.curves if not (has_paper_band and curve.is_paper_bracket)]
    for curve in curves:
        xs, suffix = _xs(chart, curve), f" ({as_figure_text(chart.legend(curve))})" * (len(curves) > 1)
        hatch = ("////", "\\\\\\\\", "....", "----")[len(marks) % 4]
        for is_infinite, run in groupby(zip(xs, curve.lower, strict=True), key=lambda point: point[1] == "inf"):
            if is_infinite:
                places = [x for x, _ in run]
                label = ("proved infinite" if curve.side in ("bracket", "lower") else "infinite") + suffix
                if len(places) == 1:
                    marks.setdefault(label, axes.axvline(places[0], color=RED, linewidth=2.5, clip_on=False, zorder=3))
                else:
                    style = {"facecolor": "#f2f2f2", "edgecolor": "#888888", "hatch": hatch, "linewidth": 0.6}
                    marks[label] = axes.axvspan(places[0], places[-1], **style)
    for curve in chart.data.curves:
        points = zip(_xs(chart, curve), curve.lower, curve.upper, strict=True)
        open_above = [x for x, low, high in points if curve.side == "bracket" and low and not high]
        if open_above and not (has_paper_band and curve.is_paper_bracket and len(open_above) == 1):
            shown = open_above[:: max(1, len(open_above) // 12)]
            colour = ORANGE if has_paper_band and curve.is_paper_bracket else GREY
            style = {"color": colour, "markersize": 4, "transform": axes.get_xaxis_transform(), "clip_on": False}
            label = "no upper bound in the paper" if curve.is_paper_bracket else "no upper bound is known"
            (marks[label],) = axes.plot(shown, [0.985] * len(shown), "^", **style)
    return marks
