"""The loss of a game, or of a sweep, between its bounds."""

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from boundcalc.errors import InputError
from boundcalc.files import PathLike, replacing
from boundcalc.render.game_checks import Check, tightest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = {"upper": "#D55E00", "loss": "#0072B2", "lower": "#009E73"}
_CURVE_POINTS = 2000
_WIDE = 30  # values that span more than this factor get a logarithmic axis
_MOST_TICKS = 16


def plot_format(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".pdf", ".png", ".svg"):
        raise InputError(f"cannot tell the format of {path}: use .pdf, .png or .svg.")
    return suffix[1:]


def saved(figure: "Figure", path: PathLike | None) -> "Figure":
    if path is not None:
        format = plot_format(path)
        with replacing(path) as stream:
            figure.savefig(stream, format=format, dpi=150)
    return figure


def _canvas(title: str) -> tuple["Figure", Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.set_title(textwrap.fill(title, 80), fontsize="medium", parse_math=False)
    axes.grid(alpha=0.25)
    return figure, axes


def _named(side: str, checks: Sequence[Check]) -> str:
    names = dict.fromkeys(check.id + " (derived)" * (check.origin == "derived") for check in checks)
    return f"{side} bound{' in expectation' * checks[0].in_expectation}: {', '.join(names)}"


def _height(check: Check) -> float:
    """Past the range of floats there is nothing to draw."""
    value = float(check.bound.safe(check.side))
    return value if value < 1e200 else np.nan


def _finish(figure: "Figure", axes: Any, levels: Sequence[float]) -> "Figure":
    positive = [level for level in levels if level > 0]
    if positive and max(positive) > _WIDE * min(positive):
        axes.set_yscale("log", nonpositive="mask")
    else:
        axes.set_ylim(bottom=0)
    figure.legend(loc="outside lower left", frameon=False, fontsize="small")
    return figure


def game_figure(
    title: str, losses: NDArray[np.float64], ceilings: Mapping[int, Check], floor: Check | None
) -> "Figure":
    """`ceilings` holds the best upper bound at some rounds. Each is drawn back to the one before, where it holds too."""
    from matplotlib.ticker import MaxNLocator

    figure, axes = _canvas(title)
    totals, levels = np.r_[0, np.cumsum(losses)], []
    if ceilings:
        heights = [_height(check) for check in ceilings.values()]
        axes.step(
            list(ceilings), heights, where="pre", color=_COLOURS["upper"], label=_named("upper", [*ceilings.values()])
        )
        levels.append(heights[-1])
    rounds = np.unique(np.geomspace(1, max(1, len(losses)), _CURVE_POINTS).round().astype(int))[: len(losses)]
    marker = "o" if len(losses) <= _WIDE else None
    axes.step(rounds, totals[rounds], where="post", color=_COLOURS["loss"], marker=marker, markersize=4, label="loss")
    if floor:
        axes.axhline(
            _height(floor),
            color=_COLOURS["lower"],
            linestyle="--",
            label=f"{_named('lower', [floor])}, on the whole game",
        )
        levels.append(_height(floor))
    if len(losses) > _WIDE:
        axes.set_xscale("log")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="round", ylabel="cumulative loss")
    return _finish(figure, axes, [*levels, totals[-1]])


def sweep_figure(title: str, columns: Sequence[tuple[str, Sequence[float], Sequence[Check]]]) -> "Figure":
    """A column for each point: its name, the loss of each of its games, and its checks."""
    figure, axes = _canvas(title)
    places = [place for place, (_, losses, _) in enumerate(columns) for _ in losses]
    levels = [loss for _, losses, _ in columns for loss in losses]
    axes.plot(places, levels, "o", color=_COLOURS["loss"], markersize=4, alpha=0.6, label="loss of one game")
    for side in ("upper", "lower"):
        best = {place: check for place, column in enumerate(columns) if (check := tightest(column[2], side))}
        if best:
            at, heights = np.array(list(best)), [_height(check) for check in best.values()]
            axes.hlines(heights, at - 0.3, at + 0.3, color=_COLOURS[side], label=_named(side, [*best.values()]))
            levels += heights
    ticks = range(0, len(columns), -(-len(columns) // _MOST_TICKS))
    names = [columns[tick][0] for tick in ticks]
    slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if sum(map(len, names)) > 50 else {}
    axes.set_xticks(ticks, names, parse_math=False, **slant)
    axes.set(ylabel="total loss", xlim=(-0.6, len(columns) - 0.4))
    return _finish(figure, axes, levels)
