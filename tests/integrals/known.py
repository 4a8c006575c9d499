"""A seeded generator of integrands whose integrals are known. The values come from mpmath and from calculus alone."""

import random
from fractions import Fraction
from typing import NamedTuple

import mpmath

mp = mpmath.mp.clone()
mp.dps = 50


class Case(NamedTuple):
    formula: str
    diam: str
    value: object
    # How many digits the enclosure must reach.
    digits: int = 15


def real(fraction):
    return mp.mpf(Fraction(fraction).numerator) / Fraction(fraction).denominator


def _size(rng):
    return Fraction(rng.randint(1, 40), rng.choice([1, 1, 2, 3, 10]))


def _diam(rng):
    return rng.choice([Fraction(1), Fraction(1), Fraction(1, 4), Fraction(2), Fraction(7, 3)])


def _rate(rng):
    """Below 1, and now and then barely so."""
    return 1 - Fraction(1, 10 ** rng.randint(2, 12)) if rng.random() < 0.3 else Fraction(rng.randint(0, 11), 12)


def powers_and_logarithms(rng):
    diam, terms, value = _diam(rng), [], 0
    for _ in range(rng.randint(1, 3)):
        size, rate, scale = _size(rng), _rate(rng), diam * (1 + _size(rng))
        power = rng.choice([0, 1, 2, 5, Fraction(1, 2), Fraction(-3, 2), 300])
        terms.append(f"({size})*eps^(-{rate})*log(({scale})/eps)^({power})")
        decay, shape = real(1 - rate), real(power + 1)
        value += (
            real(size) * real(scale) ** decay * mp.gammainc(shape, decay * mp.log(real(scale / diam))) / decay**shape
        )
    return Case(" + ".join(terms), str(diam), value)


def turning_negative(rng):
    size, rate, scale, power = _size(rng), _rate(rng), _size(rng), rng.choice([1, 3, 5])
    decay = real(1 - rate)
    value = real(size) * real(scale) ** decay * mp.factorial(power) / decay ** (power + 1)
    return Case(f"({size})*eps^(-{rate})*log(({scale})/eps)^{power}", str(scale * (1 + _size(rng))), value)


def volumetric(rng):
    size, root, diam = _size(rng), rng.choice([1, 2, 3, Fraction(1, 2), Fraction(5, 2)]), _diam(rng)
    top = mp.log(real(diam))
    value = mp.quad(lambda u: mp.log1p(real(size) * mp.exp(-u / real(root))) * mp.exp(u), [-140, -60, -20, -5, top])
    return Case(f"log2(1 + ({size})/eps^(1/({root})))", str(diam), value / mp.log(2))


def crossing_powers(rng):
    """Two powers that cross at 10^-k, the steeper of which may be far from integrable."""
    flat, depth, kind = Fraction(rng.randint(0, 11), 12), rng.choice([1, 5, 32, 300]), rng.choice(["min", "max"])
    steep = flat + _size(rng) / 10 if kind == "min" else 1 - (1 - flat) / rng.choice([2, 10**9])
    crossing, height = mp.mpf(10) ** -depth, depth * (steep - flat)

    def mass(rate, low, high):
        return mp.log(high / low) if rate == 1 else (high ** real(1 - rate) - low ** real(1 - rate)) / real(1 - rate)

    tall = mp.mpf(10) ** real(height)
    if kind == "min":
        value = tall * mass(flat, mp.zero, crossing) + mass(steep, crossing, mp.one)
    else:
        value = mass(steep, mp.zero, crossing) + tall * mass(flat, crossing, mp.one)
    return Case(f"{kind}(eps^(-{steep}), 10^({height})*eps^(-{flat}))", "1", value)


def iterated_logarithms(rng):
    """With u a nested logarithm, u'/u^p has the primitive u^(1-p)/(p-1)."""
    scale, excess = 20 + _size(rng), rng.choice([Fraction(1), Fraction(1, 2), Fraction(3), Fraction(1, 10**9)])
    levels, last = [f"log(({scale})/eps)"], mp.log(real(scale))
    for _ in range(rng.randint(0, 2)):
        shift = rng.choice([0, 0, 2])
        levels.append(f"({shift} + log({levels[-1]}))")
        last = shift + mp.log(last)
    return Case(f"1/(eps*{'*'.join(levels)}^({1 + excess}))", "1", last ** -real(excess) / real(excess))


def stretched_exponential(rng):
    size = _size(rng) / 4
    half = real(size) / 2
    value = 1 + half * mp.sqrt(mp.pi) * mp.exp(half**2) * (1 + mp.erf(half))
    return Case(f"exp(({size})*sqrt(log(1/eps)))", "1", value)


def rounded_power(rng):
    """A floor counts the integers n >= 1 below it, and each lies below it on a stretch of known length."""
    size, rate, kind = _size(rng), _rate(rng) or Fraction(1, 2), rng.choice(["ceil", "floor"])
    whole, inverse = int(size), 1 / real(rate)
    value = whole + (kind == "ceil") + real(size) ** inverse * mp.zeta(inverse, whole + 1)
    return Case(f"{kind}(({size})/eps^({rate}))", "1", value, 5)


def grid(rng):
    """By parts the integral is the sum of ln(1 + 1/n) * n^-root, and the logarithm's series turns that into zetas."""
    root, count = rng.randint(1, 4), rng.randint(1, 50)
    rest = mp.fsum((-1) ** (k + 1) * mp.zeta(root + k, 2) / k for k in range(1, 150))
    return Case(f"{count}*log2(ceil(eps^(-1/{root})))", "1", count * (1 + rest / mp.log(2)), 5)


def dyadic(rng):
    base, rate, kind = rng.choice([2, 3, 10]), _rate(rng), rng.choice(["ceil", "floor"])
    ratio = mp.mpf(base) ** real(rate - 1)
    value = (1 - mp.one / base) / (1 - ratio) * (mp.mpf(base) ** real(rate) if kind == "ceil" else 1)
    return Case(f"{base}^(({rate})*{kind}(log(1/eps, {base})))", "1", value, 5)


def divergent(rng):
    """A term that Bertrand's test rejects, however small, beside one that is harmless."""
    core = rng.choice(
        [
            f"eps^(-1 - 1e-{rng.randint(1, 12)})/log(9/eps)^{rng.randint(0, 50)}",
            f"1/(eps*log(9/eps)^({_rate(rng)}))",
            "1/(eps*log(50/eps)*log(log(50/eps)))",
            "1/(eps*log(50/eps)*log(log(50/eps))*log(log(log(50/eps))))",
            f"floor(({_size(rng)})/eps)",
            "3^ceil(log(1/eps, 3))",
            "ceil(eps^(-1/2))^2",
            "exp(sqrt(log(9/eps)))/(eps*log(9/eps)^7)",
        ]
    )
    tiny, harmless = f"1e-{rng.randint(0, 60)}*{core}", f"({_size(rng)})*eps^(-{_rate(rng)})"
    return Case(rng.choice([f"{tiny} + {harmless}", f"max({tiny}, {harmless})", f"{tiny} - {harmless}"]), "1", mp.inf)


KINDS = (
    *(powers_and_logarithms, turning_negative, volumetric, crossing_powers, iterated_logarithms),
    *(stretched_exponential, rounded_power, grid, dyadic, divergent),
)


def case(kind, seed):
    return kind(random.Random(f"{kind.__name__} {seed}"))


def assert_encloses(number, value, digits):
    """The value lies inside, and the enclosure is good to so many digits."""
    lower, upper = mp.mpf(number.lower), mp.mpf(number.upper)
    if value == mp.inf:
        assert lower == mp.inf
        return
    slack = abs(value) * mp.mpf(10) ** -19
    assert lower - slack <= value <= upper + slack, (number, value)
    assert upper - lower <= abs(value) * mp.mpf(10) ** -digits, (number, value)
