"""The stated value of each result, from the frozen reference file, for comparison with what its proof yields."""

import json
import math
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

CASES = json.loads((Path(__file__).parents[1] / "reference" / "formulas.json").read_text(encoding="utf-8"))


def _parameter(name, text):
    if name == "layers":
        return [int(width) for width in text.split("-")]
    if text in ("inf", "log(2)"):
        return math.inf if text == "inf" else math.log(2)
    number = Fraction(text)
    return int(number) if number.denominator == 1 else number


def stated(result, where=lambda case: True):
    """Run a test once per reference case of `result`; `case` holds its exact parameters and its float `value`."""
    chosen = []
    for row in CASES:
        if row["id"] == result:
            parameters = {name: _parameter(name, text) for name, text in row["params"].items()}
            case = SimpleNamespace(value=float(row["value"]), **parameters)
            if where(case):
                chosen.append(pytest.param(case, id=",".join(f"{k}={v[:12]}" for k, v in row["params"].items())))
    assert chosen, f"no reference case of {result} is left to test"
    return pytest.mark.parametrize("case", chosen)


def close(value, rel=1e-9):
    return pytest.approx(value, rel=rel, abs=1e-13)
