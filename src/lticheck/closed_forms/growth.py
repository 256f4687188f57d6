"""How fast a formula grows or decays in a size. It is read from its parts, and then checked at large sizes."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import sympy as sp

from lticheck.closed_forms.asymptotics import Asymptote, NoRate, Reader
from lticheck.closed_forms.domains import Domain, Point, Range
from lticheck.closed_forms.quantities import term_at
from lticheck.closed_forms.recognition import NO_VALUE, enclosure
from lticheck.closed_forms.signs import Signs
from lticheck.closed_forms.tidying import at, factored, symbols_of
from lticheck.closed_forms.translation import to_term
from lticheck.exact.real import real

_SIZES = 120, 240, 480
_STRIDE = 12
"""A multiple of the usual periods."""
_CLOSE = 2e-3


@dataclass(frozen=True)
class Growth:
    size: Any
    rate: Any
    """The limit of the size-th root of the formula's absolute value."""
    power: Fraction | None
    """Where the rate is 1: the power of the size that the formula goes like, if it is plain."""
    condition: Any
    """On the other arguments. Both hold wherever it does."""


def growth(expression: Any, domain: Domain) -> Growth | None:
    """In the first size in which there is a rate."""
    for name in domain.sizes:
        if domain.strategies.needs[name] or not (typical := [p for k in range(3) for p in domain.grid(3, k)[-1:]]):
            continue
        size = symbols_of(typical[0])[name]
        # The last branch of a bounded range says nothing of a limit.
        if not expression.has(size) or (expression.has(sp.Piecewise) and domain.extent(name).high < math.inf):
            continue
        try:
            found = {_read(formula, size, domain, typical[0]) for formula in _for_large(expression, size)}
            if len(found) == 1 and (checked := _checked(found.pop(), expression, typical)):
                return checked
        except (NoRate, *NO_VALUE):
            continue
    return None


def _read(formula: Any, size: Any, domain: Domain, typical: Point) -> Growth:
    ranges = {x: _widest(domain, name) for name, x in symbols_of(typical).items() if x != size}
    even = [x for x, span in ranges.items() if not span.integer and span.low < 0 < span.high and _is_even(formula, x)]
    ranges |= {x: _absolute_values(ranges[x]) for x in even}
    found: Asymptote = Reader(size, Signs(ranges)).read(formula)
    rate = factored(found.rate, typical) if found.rate.is_rational_function() else found.rate
    rate, condition = (part.xreplace({x: abs(x) for x in even}) for part in (rate, sp.And(*found.conditions)))
    return Growth(size, rate, found.power if rate == 1 else None, condition)


def _widest(domain: Domain, name: str) -> Range:
    """A range that depends on other arguments is known only at samples of them."""
    return Range(domain.extent(name).integer) if domain.strategies.needs[name] else domain.extent(name)


def _absolute_values(span: Range) -> Range:
    high, closed = max((span.high, not span.open_high), (-span.low, not span.open_low))
    return Range(False, 0, high, open_high=not closed)


def _is_even(formula: Any, x: Any) -> bool:
    even_powers = {part: sp.Dummy() for part in formula.atoms(sp.Pow) if part.base == x and part.exp.is_even}
    return not formula.xreplace(even_powers).has(x)


def _for_large(expression: Any, size: Any) -> list[Any]:
    """The branches that large sizes may take."""
    if not isinstance(expression, sp.Piecewise):
        return [expression]
    branches = []
    for formula, condition in expression.args:
        decided = None if condition.has(sp.Mod, sp.floor) else condition.subs(size, 10**30)
        branches += [formula] if decided != sp.false else []
        if decided == sp.true:
            return branches
    raise NoRate


def _checked(found: Growth, expression: Any, typical: list[Point]) -> Growth | None:
    """A guard against a fault in the reading. One point may be too near a tie of two rates to show either."""
    points = [point for point in typical if at(found.condition, point) == sp.true]
    measured = [(_measured(expression, found.size.name, point), at(found.rate, point).evalf()) for point in points]
    powers = [power for (log, power), rate in measured if rate.is_positive and abs(log - sp.log(rate)) < _CLOSE]
    if found.condition == sp.false or 2 * len(powers) <= len(points):
        return None
    return found if found.power is None or abs(powers[0] - found.power) < 10 * _CLOSE else replace(found, power=None)


def _measured(expression: Any, name: str, point: Point) -> tuple[float, float]:
    """The log of the rate, and the power, for a formula like c rate^n n^power (1 + d/n)."""
    term = to_term(expression)

    def log_at(size: int) -> float:
        ball = enclosure(real(term_at(term, point | {name: size})))
        return float(abs(ball).log()) if ball is not None and abs(ball) > 0 else math.nan

    slopes = [(log_at(n + _STRIDE) - log_at(n)) / _STRIDE for n in _SIZES[1:]]
    spans = [math.log(1 + _STRIDE / n) / _STRIDE for n in _SIZES[1:]]
    power = (slopes[0] - slopes[1]) / (spans[0] - spans[1])
    logs = list(map(log_at, _SIZES))
    if math.isnan(power + logs[0]):
        return math.inf, math.inf
    return slopes[1] - power * spans[1], (2 * (logs[2] - logs[1]) - (logs[1] - logs[0])) / math.log(2)
