"""The options that describe a covering formula, shared by `entropy`, `table` and `plot`."""

import argparse
import re
from typing import Any

_NAMES = ("diam", "sup_norm", "loss", "triangle", "modulus", "inverse_modulus", "variable", "time_limit")


def add_cover_options(parser: argparse.ArgumentParser, title: str) -> None:
    group = parser.add_argument_group(title)
    group.add_argument("--diam", metavar="D", help="the diameter of the class, in the metric of the radius (default 1)")
    for flag, meaning in (("--cover", "the covering number N"), ("--packing", "a packing number")):
        help = f"the formula is {meaning} itself, not its logarithm"
        group.add_argument(flag, nargs="?", const=True, default=False, metavar="FORMULA", help=help)
    group.add_argument("--sup-norm", action="store_true", help="radii are in the sup norm of the outputs")
    group.add_argument("--loss", help="power:Q, squared, absolute, clipped or zero-one")
    group.add_argument("--triangle", metavar="C", help="instead of --loss: the triangle constant of any loss")
    group.add_argument("--modulus", metavar="FORMULA", help="the formula covers parameters, with a modulus like L*r^2")
    group.add_argument("--inverse-modulus", metavar="FORMULA", help="instead: the parameter radius for a distance eps")
    group.add_argument("--variable", metavar="NAME", help="the formula's name for the radius (default eps)")
    group.add_argument("--time-limit", metavar="SECONDS", help="for each integral (default 10)")
    # argparse would take -log2(eps) for an option. This is its pattern for words that only look like one.
    parser._negative_number_matcher = re.compile(r"-[0-9.(\\]|-[^-=]*[(^]")


def cover_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """As keywords. A word that follows --cover or --packing goes back among the command's own words."""
    options = {name: getattr(arguments, name) for name in _NAMES}
    for name in ("cover", "packing"):
        given = getattr(arguments, name)
        if isinstance(given, str):
            arguments.words.append(given)
        options[name] = given is not False
    return options
