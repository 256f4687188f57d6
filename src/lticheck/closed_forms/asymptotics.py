"""The rate of a formula in a size, from those of its parts.

Each step holds over the other arguments' whole ranges. What cannot be shown there becomes a condition,
or ends the reading.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import Any

import sympy as sp

from lticheck.closed_forms.signs import ANY_SIGN, Signs
from lticheck.closed_forms.tidying import as_fraction, divisors_in

Conditions = frozenset[Any]
Factors = list[tuple[Any, Any]]


class NoRate(Exception):
    """The formula is of a kind whose rate is not read, or it has none."""


@dataclass(frozen=True)
class Asymptote:
    rate: Any
    conditions: Conditions = frozenset()
    sign: int | None = None
    """The formula's at large sizes, wherever it is not 0. None if that may vary."""
    power: Fraction | None = None
    """Of the size, beside the rate."""


class Reader:
    def __init__(self, size: Any, signs: Signs) -> None:
        self.size, self.signs = size, signs

    def read(self, x: Any) -> Asymptote:
        if self._is_slow(x):
            return self._of_slow(x)
        if x.is_Add:
            return self._of_terms(x.args)
        if x.is_Mul:
            counts, others = sp.sift(x.args, self._is_count, binary=True)
            return _product([self._stirling(sp.Mul(*counts), {}), *map(self.read, others)])
        if x.is_Pow and x.exp.is_Rational and not self._is_count(x):
            base = self.read(x.base)
            power = None if base.power is None else base.power * as_fraction(x.exp)
            return Asymptote(base.rate**x.exp, base.conditions, _sign_of_power(base.sign, x.exp), power)
        if isinstance(x, sp.Sum) and len(x.limits) == 1:
            return self._of_sum(x.function, *x.limits[0])
        if isinstance(x, sp.Abs):
            return replace(self.read(x.args[0]), sign=1)
        if isinstance(x, sp.floor) and (slope := self._slope(x, {})).is_Rational and slope != 0:
            return Asymptote(sp.S.One, sign=int(sp.sign(slope)), power=Fraction(1))
        return self._stirling(x, {})

    def _is_count(self, x: Any) -> bool:
        return isinstance(x.as_base_exp()[0], sp.factorial | sp.binomial) and x.has(self.size)

    def _is_slow(self, x: Any) -> bool:
        """A series in powers of 1/size, so that its first term tells how it goes."""
        if not x.has(self.size) or x == self.size:
            return True
        if isinstance(x, sp.sin | sp.cos | sp.cot):
            top, bottom = sp.fraction(sp.together(x.args[0]))
            is_plain = x.args[0].free_symbols == {self.size} and x.args[0].is_rational_function(self.size)
            return bool(is_plain and sp.degree(top, self.size) <= sp.degree(bottom, self.size))
        return bool(x.is_Add or x.is_Mul or (x.is_Pow and x.exp.is_Rational)) and all(map(self._is_slow, x.args))

    def _of_slow(self, x: Any) -> Asymptote:
        t = sp.Dummy(positive=True)
        try:
            first, order = x.xreplace({self.size: 1 / t}).leadterm(t) if x.has(self.size) else (x, sp.S.Zero)
        except (ValueError, NotImplementedError, sp.PoleError):
            raise NoRate from None
        if first == 0 or first.has(t) or not order.is_Rational:
            raise NoRate
        top, bottom = sp.fraction(first)
        conditions = self._nonzero(top) | (self._nonzero(bottom) if x.has(self.size) else frozenset())
        # Where the first term vanishes, the next may have another sign.
        sign = self._sign(first) if not (conditions and x.has(self.size)) else None
        return Asymptote(sp.S.One, conditions, sign, -as_fraction(order))

    def _sign(self, x: Any) -> int | None:
        signs = self.signs.of(x) - {0}
        return min(signs) if len(signs) == 1 else None

    def _nonzero(self, x: Any) -> Conditions:
        """A condition for each factor that may vanish."""
        bases = (factor.as_base_exp()[0] for factor in sp.Mul.make_args(sp.numer(sp.factor(x))))
        sides = (base.as_coeff_Add() for base in bases if 0 in self.signs.of(base))
        return frozenset(sp.Ne(-x, c) if x.could_extract_minus_sign() else sp.Ne(x, -c) for c, x in sides)

    def _of_terms(self, terms: Any) -> Asymptote:
        """The largest rate, if its term is there and no other cancels it."""
        alike: dict[Any, Any] = {}
        for term in terms:
            slow, fast = sp.sift(sp.Mul.make_args(term), self._is_slow, binary=True)
            alike[sp.Mul(*fast)] = alike.get(sp.Mul(*fast), 0) + sp.Mul(*slow)
        parts = {fast: _product([self.read(fast), self.read(slow)]) for fast, slow in alike.items()}
        rates = [part.rate for part in parts.values()]
        leading = [x for x in parts.values() if not any(self.signs.is_positive(rate - x.rate) for rate in rates)]
        # A lesser term may vanish, but a sum inside it that cancels may make it larger.
        needed = [*leading, *(part for fast, part in parts.items() if any(x.has(self.size) for x in divisors_in(fast)))]
        conditions = frozenset().union(*(part.conditions for part in needed))
        for first, second in combinations(leading, 2):
            if first.sign is None or first.sign != second.sign:
                conditions |= self._nonzero(first.rate - second.rate)
        signs = {part.sign for part in parts.values()}
        sign = signs.pop() if len(signs) == 1 else leading[0].sign if len(leading) == 1 and not conditions else None
        power = leading[0].power if len(leading) == 1 else None
        return Asymptote(self._largest([part.rate for part in leading]), conditions, sign, power)

    def _slope(self, x: Any, along: dict[Any, Any]) -> Any:
        """Of a linear form, as the size grows and an index keeps its share of it."""
        line = sp.expand(x.replace(sp.floor, lambda inside: inside))
        slopes = {y: line.diff(y) for y in (self.size, *along)}
        if any(slope.has(*slopes) for slope in slopes.values()):
            raise NoRate
        return sum(slope * along.get(y, 1) for y, slope in slopes.items())

    def _factors(self, x: Any, moving: set[Any]) -> tuple[Factors, Factors, Factors]:
        """Factorials, fixed bases and polynomials, each with its exponent."""
        factorials, powers, polynomials = [], [], []
        for factor in sp.Mul.make_args(x):
            base, exponent = factor.as_base_exp()
            if not base.free_symbols & moving:
                powers.append((base, exponent))
            elif not exponent.is_Integer:
                raise NoRate
            elif isinstance(base, sp.binomial):
                top, bottom = base.args
                factorials += [(top, exponent), (bottom, -exponent), (top - bottom, -exponent)]
            elif isinstance(base, sp.factorial):
                factorials.append((base.args[0], exponent))
            elif base.is_polynomial(*moving):
                polynomials.append((base, exponent))
            else:
                raise NoRate
        return factorials, powers, polynomials

    def _stirling(self, x: Any, along: dict[Any, Any]) -> Asymptote:
        """By Stirling's formula, in which (an)! counts as a^a once the powers n^n have cancelled."""
        moving = {self.size, *along}
        factorials, powers, _ = self._factors(x, moving)
        slopes = [(self._slope(form, along), exponent) for form, exponent in factorials]
        if sum(s * exponent for s, exponent in slopes) != 0 or not all(s.is_Rational and s >= 0 for s, _ in slopes):
            raise NoRate
        rates = [slope ** (slope * exponent) for slope, exponent in slopes]
        rates += [self._absolute(base) ** self._slope(exponent, along) for base, exponent in powers]
        fixed = [form for form, _ in factorials if not form.has(*moving)]
        conditions = frozenset(form >= 0 for form in fixed if not self.signs.is_nonnegative(form))
        for base, exponent in powers:
            # 0^n has the rate 0, as the formula says.
            if not along and not self.signs.is_positive(self._slope(exponent, along)):
                conditions |= self._nonzero(base)
        sign = 1 if all(self._sign(base) == 1 or exponent.is_even for base, exponent in powers) else None
        growing = [(form, exponent) for form, exponent in factorials if form.has(self.size)]
        power = sum(((form.subs(self.size, 0) + sp.S.Half) * exponent for form, exponent in growing), sp.S.Zero)
        return Asymptote(sp.Mul(*rates), conditions, sign, as_fraction(power) if power.is_Rational else None)

    def _of_sum(self, entry: Any, index: Any, first: Any, last: Any) -> Asymptote:
        """By Laplace's method: with terms of one sign, the largest is at an end, or where neighbours are equal."""
        t, ends = sp.Dummy("t", real=True), [self._slope(end, {}) for end in (first, last)]
        if not all(end.is_Rational for end in ends) or ends[0] >= ends[1]:
            raise NoRate
        factorials, powers, polynomials = self._factors(entry, {self.size, index})
        steps = sp.Mul(*(base ** exponent.diff(index) for base, exponent in powers))
        if not self.signs.is_nonnegative(steps) or not all(self._keeps_sign(x, index, ends) for x, _ in polynomials):
            raise NoRate

        def ratio(along: Any) -> Any:
            parts = [self._slope(form, {index: t}) ** (form.diff(along) * exponent) for form, exponent in factorials]
            return sp.Mul(*parts, *(base ** exponent.diff(along) for base, exponent in powers))

        at_ends = [self._stirling(entry, {index: end}) for end in ends]
        rates = [end.rate for end in at_ends]
        if (peaks := sp.numer(sp.together(ratio(index) - 1))).has(t):
            if any(sp.degree(factor, t) > 2 for factor, _ in sp.factor_list(peaks, t)[1]):
                raise NoRate
            for peak in sp.roots(peaks, t):
                if not self.signs.is_nonpositive(room := (peak - ends[0]) * (ends[1] - peak)):
                    if not self.signs.is_nonnegative(room):
                        raise NoRate
                    rates.insert(0, self._absolute(sp.factor(ratio(self.size).subs(t, peak))))
        # Where a base is 0, only the first term may be left.
        kept = entry.xreplace({index: first})
        lost = [base for base, _ in powers if kept == 0 or kept.has(*base.free_symbols) or kept.has(sp.binomial)]
        return Asymptote(self._largest(rates), at_ends[0].conditions.union(*map(self._nonzero, lost)))

    def _keeps_sign(self, polynomial: Any, index: Any, ends: list[Any]) -> bool:
        """Over all but a few terms of a sum, none of which outweighs the rest."""
        if polynomial.free_symbols - {self.size, index} or sp.total_degree(polynomial) > 1:
            return False
        low, high = (self._slope(polynomial, {index: end}) for end in ends)
        offset = polynomial.xreplace({self.size: 0, index: 0})
        return bool(low * high > 0 or (low * high == 0 and offset * (low + high) >= 0))

    def _absolute(self, x: Any) -> Any:
        signs = self.signs.of(x)
        return sp.Abs(x) if signs >= ANY_SIGN - {0} else -x if -1 in signs else x

    def _largest(self, rates: list[Any]) -> Any:
        kept = list(dict.fromkeys(rates))
        for rate in reversed(kept.copy()):
            if any(other != rate and self.signs.is_nonnegative(other - rate) for other in kept):
                kept.remove(rate)
        return sp.Max(*kept)


def _product(parts: list[Asymptote]) -> Asymptote:
    signs, powers = [x.sign for x in parts if x.sign], [x.power for x in parts if x.power is not None]
    return Asymptote(
        sp.Mul(*(part.rate for part in parts)),
        frozenset().union(*(part.conditions for part in parts)),
        math.prod(signs) if len(signs) == len(parts) else None,
        sum(powers, Fraction(0)) if len(powers) == len(parts) else None,
    )


def _sign_of_power(sign: int | None, exponent: Any) -> int | None:
    return sign if exponent.is_odd else 1
