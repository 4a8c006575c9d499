import pytest

from boundcalc import InputError, entropy
from tests.integrals.known import assert_encloses, mp
from tests.references import cases

CASES = cases("integrals") + cases("added_integrals")


def _has_steps(formula):
    return "ceil" in formula or "floor" in formula


@pytest.mark.parametrize("case", [each for each in CASES if each["value"]], ids=lambda case: case["name"])
def test_the_value(case):
    found = entropy(case["log2_cover"], diam=case["diam"], digits=17)
    assert found.status == ("infinite" if case["value"] == "inf" else "finite")
    assert_encloses(found.potential, mp.mpf(case["value"]), 6 if _has_steps(case["log2_cover"]) else 15)


@pytest.mark.parametrize("case", [each for each in CASES if not each["value"]], ids=lambda case: case["name"])
def test_the_refusal(case):
    with pytest.raises(InputError, match=r"outside its range: it has a pole at eps = 0\.367879"):
        entropy(case["log2_cover"], diam=case["diam"])


def test_names_that_sympy_reserves_and_a_factor_without_a_sign():
    assert_encloses(entropy("E*log(3/eps)", E=5, digits=17).potential, 5 * (1 + mp.log(3)), 15)
    assert_encloses(entropy("2d log2(3/eps)", d=5, digits=17).potential, mp.mpf("30.276575416101195888"), 15)
