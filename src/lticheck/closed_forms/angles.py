"""Quantities that are rational in the sine, cosine or cotangent of an angle such as π/(n + 1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import islice, permutations, product
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Point
from lticheck.closed_forms.quantities import Guess, Quantity
from lticheck.closed_forms.recognition import is_positive, relation
from lticheck.closed_forms.tidying import factored, square_root, symbols_of, with_half_angles
from lticheck.exact.precision import SECOND, THIRD
from lticheck.exact.real import Real
from lticheck.quantities.elementary import PI, cos, sin

_DEGREES = (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2)
"""Of the polynomials in the cosine, above and below the line."""
_SIZES = {0: 1, 1: 14, 2: 10}
_LARGEST_FIXED_DIVISOR = 30


@dataclass(frozen=True)
class Line:
    slope: int
    name: str
    offset: int

    def at(self, values: dict[str, Any]) -> Any:
        return self.slope * values[self.name] + self.offset if self.slope else self.offset


@dataclass(frozen=True)
class Wave:
    """The cosine, the sine or the cotangent of π top / bottom."""

    top: Line
    bottom: Line
    function: Any

    def angle(self, point: Point) -> tuple[Any, Fraction] | None:
        """The same number as a cosine or a cotangent: that function, and the multiple of π."""
        if (bottom := self.bottom.at(point)) <= 0:
            return None
        turn = Fraction(self.top.at(point), bottom)
        return (sp.cos, Fraction(1, 2) - turn) if self.function is sp.sin else (self.function, turn)

    def degree(self, point: Point) -> int:
        return 0 if (angle := self.angle(point)) is None else _degree(*angle)


@cache
def _degree(function: Any, turn: Fraction) -> int:
    """Over the rationals. For a cotangent it may be twice this."""
    return max(1, int(sp.totient((turn / 2 if function is sp.cos else turn).denominator)) // 2)


@cache
def _value(function: Any, turn: Fraction) -> Real:
    return cos(PI * turn) if function is sp.cos else cos(PI * turn) / sin(PI * turn)


def _waves(sizes: list[str]) -> list[Wave]:
    constants = [Line(0, "", 1), Line(0, "", 2)]
    offsets = sorted(range(-2, 5), key=abs)
    angles = [(top, Line(a, name, b)) for a in (1, 2, 4) for name in sizes for b in offsets for top in constants]
    for index, name in permutations(sizes, 2):
        tops = [Line(a, index, b) for a in (1, 2) for b in (0, -1, 1)]
        angles += [(top, Line(a, name, b)) for a in (1, 2) for b in offsets for top in tops]
    if not sizes:
        angles = [(top, Line(0, "", m)) for m in range(7, _LARGEST_FIXED_DIVISOR) for top in constants]
    return [Wave(top, bottom, function) for (top, bottom), function in product(angles, (sp.cos, sp.sin, sp.cot))]


def _coefficients(value: Real, wave: Wave, degrees: tuple[int, int], point: Point, bits: int) -> list[int] | None:
    """Of top(t) - value bottom(t) = 0, if they are determined."""
    if (angle := wave.angle(point)) is None or _degree(*angle) <= sum(degrees):
        return None
    t = _value(*angle)
    return relation([t**k for k in range(degrees[0] + 1)] + [-value * t**k for k in range(degrees[1] + 1)], bits)


def trigonometric(quantity: Quantity, guess: Guess) -> Iterator[Any]:
    """The coefficients of the quantity, or of its square, are rational quantities of their own."""
    domain = quantity.domain
    if len(domain.sizes) not in _SIZES:
        return
    grid, powers = domain.grid(_SIZES[len(domain.sizes)]), {1: quantity, 2: quantity.mapped(lambda y, _: y**2)}
    grid.sort(key=lambda point: max((point[name] for name in domain.sizes), default=0))
    for degrees, power, wave in product(_DEGREES, powers, _waves(domain.sizes)):
        quantity.clock.tick()
        if wave.function is sp.cot and (power > 1 or max(degrees) > 1):
            continue
        # In a field of a lower degree, every number has such a form.
        telling = (p for p in grid if wave.degree(p) > sum(degrees) + 1 and quantity.at(p) is not None)
        points, bits = list(islice(telling, 3)), THIRD if domain.parameters else SECOND
        last = None
        for point in points:
            if (key := (wave.angle(point), degrees, power, *point.values())) not in quantity.found:
                quantity.found[key] = _coefficients(powers[power].at(point), wave, degrees, point, bits)  # type: ignore[arg-type]
            if not (last := quantity.found[key]):
                break
        if not last or not any(last[degrees[0] + 1 :]):
            continue
        pivot = next(k for k in range(degrees[0] + 1, len(last)) if last[k])
        if (formula := _formula(powers[power], wave, degrees, pivot, points[-1], guess)) is not None:
            sign = 1 if is_positive(quantity.at(points[-1])) else -1  # type: ignore[arg-type]
            yield formula if power == 1 else sign * square_root(formula, points[-1])
            return


def _formula(quantity: Quantity, wave: Wave, degrees: tuple[int, int], pivot: int, point: Point, guess: Guess) -> Any:
    known: dict[Any, list[int] | None] = {}

    def coefficient(value: Real, at: Point, k: int) -> Fraction | None:
        if (key := tuple(at.values())) not in known:
            known[key] = _coefficients(value, wave, degrees, at, THIRD)
        return Fraction(found[k], found[pivot]) if (found := known[key]) and found[pivot] else None

    numbers = []
    for k in range(sum(degrees) + 2):
        if (number := guess(quantity.mapped(lambda y, at, k=k: coefficient(y, at, k)))) is None:  # type: ignore[misc]
            return None
        numbers.append(number)
    symbols, t = symbols_of(point), sp.Dummy("t")
    top, bottom = (
        sp.Add(*(c * t**k for k, c in enumerate(part)))
        for part in (numbers[: degrees[0] + 1], numbers[degrees[0] + 1 :])
    )
    value = wave.function(sp.pi * wave.top.at(symbols) / wave.bottom.at(symbols))
    forms = [(top / bottom).subs(t, value), factored((top / bottom).subs(t, value), point)]
    halved = with_half_angles(forms[1])
    return halved if halved != forms[1] else min(forms, key=sp.count_ops)
