"""Guesses at the formula behind a number or a sequence. They are shown as guesses and decide nothing."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from lticheck.exact.real import Real, real
from lticheck.quantities.elementary import PI, E, log, sqrt

_CLOSE = 2e-6
_LARGE = 50
_FACTORS = {"": real(1), "e": E, "1/e": 1 / E, "pi": PI, "1/pi": 1 / PI, "log(2)": log(2)}
_SUMS = {"1/e": 1 / E, "sqrt(2)": sqrt(2), "sqrt(3)": sqrt(3), "sqrt(5)": sqrt(5)}


def closed_form(x: float, tolerance: float = _CLOSE) -> str:
    """A short formula within the tolerance of x, or the empty string."""
    return next((text for text, value in short_formulas(x) if abs(float(value.ball()) - x) <= tolerance * x), "")


def short_formulas(x: float) -> Iterator[tuple[str, Real]]:
    """The nearest to a positive x in each of a few families, as text and as a value."""
    if not 1e-200 < x < 1e12:
        return
    for name, factor in _FACTORS.items():
        if (q := Fraction(x / float(factor.ball())).limit_denominator(12 if name else 64)) and q.numerator <= 64:
            yield _multiple(q, name), q * factor
    if (square := Fraction(x * x).limit_denominator(32)) and square.numerator <= 64:
        yield f"sqrt({square})", sqrt(square)
    yield f"e^({round(math.log(x))})", E ** round(math.log(x))
    for name, term in _SUMS.items():
        for denominator in range(1, 5):
            for sign in (1, -1):
                if abs(whole := round(x * denominator - sign * float(term.ball()))) <= 6:
                    text = f"{whole} {'+' if sign > 0 else '-'} {name}"
                    yield text if denominator == 1 else f"({text})/{denominator}", (whole + sign * term) / denominator


def _multiple(q: Fraction, name: str) -> str:
    if not name:
        return str(q)
    if name.startswith("1/"):
        divisor = name.removeprefix("1/")
        return f"{q}/{divisor}" if q.denominator == 1 else f"{q.numerator}/({q.denominator} * {divisor})"
    return name if q == 1 else f"{q} * {name}"


def trend(by_n: dict[int, float], name: str = "n") -> str:
    """How the ratio moves with the dimension or another integer, in words."""
    points = sorted((n, value) for n, value in by_n.items() if value > 0 and n > 0)
    if len(points) < 3:
        return ""
    rates = [(math.log(b) - math.log(a)) / (n - m) for (m, a), (n, b) in pairwise(points)]
    powers = [(math.log(b) - math.log(a)) / math.log(n / m) for (m, a), (n, b) in pairwise(points)]
    if max(map(abs, powers)) < 0.02:
        return f"flat in {name}"
    if max(rates) - min(rates) < 0.02 * abs(rates[0]):
        base = math.exp(sorted(rates)[len(rates) // 2])
        unit = "state" if name == "n" else "step"
        return f"geometric in {name}: times {closed_form(base, 1e-4) or f'{base:.3g}'} a {unit}"
    if max(powers) - min(powers) < 0.02 * abs(powers[0]):
        return f"like {name}^{powers[-1]:.2g}"
    if points[-1][0] > _LARGE and len(powers) > 2 and abs(powers[-1] - powers[-2]) < 0.03 * max(1, abs(powers[-1])):
        return f"{f'like {name}^{power:g}' if (power := round(powers[-1], 1)) else 'flat'} for large {name}"
    way = "falls with" if max(powers) < 0.02 else "rises with" if min(powers) > -0.02 else "no steady trend in"
    return f"{way} {name}"
