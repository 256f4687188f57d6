"""How fast a formula grows or decays in a size. It is read from its parts, and then checked at large sizes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Domain, Point
from lticheck.closed_forms.probing import Probes
from lticheck.closed_forms.quantities import term_at
from lticheck.closed_forms.recognition import NO_VALUE, enclosure
from lticheck.closed_forms.tidying import at, factored, symbols_of
from lticheck.closed_forms.translation import to_term
from lticheck.exact.real import real

_SIZES = 120, 240, 480
_STRIDE = 12
"""A multiple of the usual periods."""
_CLOSE = 2e-3


class _NoRate(Exception):
    """The formula is of a kind whose rate is not read, or it has none."""


@dataclass(frozen=True)
class Growth:
    size: Any
    rate: Any
    """The limit of the size-th root of the formula's absolute value."""
    power: Fraction | None
    """Where the rate is 1: the power of the size that the formula goes like, if it is plain."""


def growth(expression: Any, domain: Domain) -> Growth | None:
    """In the first size that has no upper end and in which there is a rate."""
    for name in domain.sizes:
        if domain.strategies.needs[name] or not (typical := [p for k in range(3) for p in domain.grid(3, k)[-1:]]):
            continue
        size = symbols_of(typical[0])[name]
        if not expression.has(size):
            continue
        try:
            points = [p for p in Probes(domain, {}, ()).points() if all(p[x] == typical[0][x] for x in domain.sizes)]
            formula, symbols = _for_large(expression, size), symbols_of(typical[0])
            signed = (symbols[x] for x in domain.parameters if domain.extent(x).low < 0 < domain.extent(x).high)
            even = [x for x in signed if _is_even(formula, x)]
            points = [point | {x.name: abs(point[x.name]) for x in even} for point in points or typical]
            rate = _Reader(size, points).rate(formula)
            rate = factored(rate, typical[0]) if rate.is_rational_function() else rate
            rate = rate.xreplace({x: abs(x) for x in even})
            measured = [_measured(expression, name, point) for point in typical]
            read = [at(rate, point).evalf() for point in typical]
            if all(x.is_positive and abs(log - sp.log(x)) < _CLOSE for (log, _), x in zip(measured, read, strict=True)):
                return Growth(size, rate, _plain_power([power for _, power in measured]) if rate == 1 else None)
        except (_NoRate, *NO_VALUE):
            continue
    return None


def _is_even(formula: Any, x: Any) -> bool:
    even_powers = {part: sp.Dummy() for part in formula.atoms(sp.Pow) if part.base == x and part.exp.is_even}
    return not formula.xreplace(even_powers).has(x)


def _for_large(expression: Any, size: Any) -> Any:
    if not isinstance(expression, sp.Piecewise):
        return expression
    for formula, condition in expression.args:
        if (decided := condition.subs(size, 10**9)) == sp.true:
            return formula
        if decided != sp.false:
            break
    raise _NoRate


def _measured(expression: Any, name: str, point: Point) -> tuple[float, float]:
    """The log of the rate, and the power, for a formula like c rate^n n^power (1 + d/n)."""
    term = to_term(expression)

    def log_at(size: int) -> float:
        ball = enclosure(real(term_at(term, point | {name: size})))
        if ball is None or not abs(ball) > 0:
            raise _NoRate
        return float(abs(ball).log())

    slopes = [(log_at(n + _STRIDE) - log_at(n)) / _STRIDE for n in _SIZES[1:]]
    spans = [math.log(1 + _STRIDE / n) / _STRIDE for n in _SIZES[1:]]
    power = (slopes[0] - slopes[1]) / (spans[0] - spans[1])
    logs = list(map(log_at, _SIZES))
    return slopes[1] - power * spans[1], (2 * (logs[2] - logs[1]) - (logs[1] - logs[0])) / math.log(2)


def _plain_power(powers: list[float]) -> Fraction | None:
    guess = Fraction(round(2 * powers[0]), 2)
    return guess if all(abs(power - guess) < 10 * _CLOSE for power in powers) else None


@dataclass(frozen=True)
class _Reader:
    size: Any
    points: list[Point]
    """Values of the other arguments, from all over their ranges."""

    def rate(self, x: Any) -> Any:
        if not x.has(self.size) or x.is_rational_function(self.size):
            return sp.S.One
        if x.is_Add:
            return self._largest([self.rate(part) for part in x.args])
        if x.is_Mul:
            counts, others = sp.sift(x.args, lambda part: part.has(sp.factorial) and not part.has(sp.Sum), binary=True)
            return self._stirling(sp.Mul(*counts), {}) * sp.Mul(*map(self.rate, others))
        if x.is_Pow and not x.exp.has(self.size):
            return self.rate(x.base) ** x.exp
        if isinstance(x, sp.Sum) and len(x.limits) == 1:
            return self._of_sum(x.function, *x.limits[0])
        if isinstance(x, sp.sin | sp.cos | sp.cot | sp.floor | sp.Abs):
            return self.rate(x.args[0]) if isinstance(x, sp.Abs) else sp.S.One
        return self._stirling(x, {})

    def _slope(self, x: Any, along: dict[Any, Any]) -> Any:
        """Of a linear form, as the size grows and an index keeps its share of it."""
        line = sp.expand(
            x.replace(sp.floor, lambda inside: inside).xreplace({j: t * self.size for j, t in along.items()})
        )
        if (slope := line.diff(self.size)).has(self.size):
            raise _NoRate
        return slope

    def _factors(self, x: Any, moving: set[Any]) -> tuple[list[tuple[Any, Any]], list[tuple[Any, Any]]]:
        """The factorials with their exponents, and the bases with theirs."""
        factorials, powers = [], []
        for factor in sp.Mul.make_args(x):
            base, exponent = factor.as_base_exp()
            if isinstance(base, sp.binomial):
                top, bottom = base.args
                factorials += [(top, exponent), (bottom, -exponent), (top - bottom, -exponent)]
            elif isinstance(base, sp.factorial):
                factorials.append((base.args[0], exponent))
            elif not base.free_symbols & moving:
                powers.append((base, exponent))
            elif not factor.is_rational_function(*moving):
                raise _NoRate
        return factorials, powers

    def _stirling(self, x: Any, along: dict[Any, Any]) -> Any:
        """By Stirling's formula, in which (an)! counts as a^a once the powers n^n have cancelled."""
        factorials, powers = self._factors(x, {self.size, *along})
        slopes = [(self._slope(form, along), exponent) for form, exponent in factorials]
        if sp.expand(sum(slope * exponent for slope, exponent in slopes)) != 0 or any(s.is_negative for s, _ in slopes):
            raise _NoRate
        rates = [slope ** (slope * exponent) for slope, exponent in slopes]
        return sp.Mul(*rates, *(self._absolute(base) ** self._slope(exponent, along) for base, exponent in powers))

    def _of_sum(self, entry: Any, index: Any, first: Any, last: Any) -> Any:
        """By Laplace's method: its largest term is at an end, or where the ratio of neighbours is 1."""
        t, ends = sp.Dummy("t", real=True), [self._slope(end, {}) for end in (first, last)]
        factorials, powers = self._factors(entry, {self.size, index})

        def ratio(along: Any) -> Any:
            parts = [self._slope(form, {index: t}) ** (form.diff(along) * exponent) for form, exponent in factorials]
            return sp.Mul(*parts, *(base ** exponent.diff(along) for base, exponent in powers))

        rates = [self._stirling(entry, {index: end}) for end in ends]
        peaks = sp.numer(sp.together(ratio(index) - 1))
        if peaks.has(t) and ends[0] != ends[1]:
            if any(sp.degree(factor, t) > 2 for factor, _ in sp.factor_list(peaks, t)[1]):
                raise _NoRate
            for peak in sp.roots(peaks, t):
                if not all(at(peak, point).is_real for point in self.points):
                    raise _NoRate  # The terms alternate, and cancel.
                if self._always(peak, lambda value: ends[0] <= value <= ends[1]):
                    rates.insert(0, self._absolute(sp.factor(ratio(self.size).subs(t, peak))))
                elif not self._always(peak, lambda value: not ends[0] < value < ends[1]):
                    raise _NoRate
        return self._largest(rates)

    def _always(self, x: Any, condition: Callable[[Any], Any]) -> bool:
        values = (at(x, point).evalf(50) for point in self.points)
        return all(condition(value) for value in values if value.is_real)

    def _absolute(self, x: Any) -> Any:
        if self._always(x, lambda value: value >= 0):
            return x
        return -x if self._always(x, lambda value: value <= 0) else sp.Abs(x)

    def _largest(self, rates: list[Any]) -> Any:
        kept = list(dict.fromkeys(rates))
        for rate in reversed(kept.copy()):
            if any(other != rate and self._always(other - rate, lambda gap: gap >= 0) for other in kept):
                kept.remove(rate)
        return sp.Max(*kept)
