"""Formulas for a table that holds, at each size, a rational function of the parameters."""

import math
import operator
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Point
from lticheck.closed_forms.factorials import Place
from lticheck.closed_forms.interpolation import SPARE, Ratio, TooLarge, as_fmpq, in_parameters
from lticheck.closed_forms.quantities import Quantity
from lticheck.closed_forms.sequences import exponent_formula, number_formula
from lticheck.closed_forms.tidying import (
    as_fraction,
    factored,
    monomial,
    new_index,
    polynomial,
    product_of,
    quotient,
    symbols_of,
)

_RECURRING_SHARE = 0.6
_MOST_FACTORS = 12


@dataclass(frozen=True)
class Table:
    entries: Mapping[Place, Ratio]
    sizes: Sequence[Any]
    parameters: Sequence[Any]
    point: Point
    """Factors are written so that they are positive here."""

    @classmethod
    def of(cls, quantity: Quantity, count: int) -> "Table | None":
        """Over the first `count` values of each size. It stops short where the functions grow too large."""
        domain, entries, point = quantity.domain, {}, None
        for base in sorted(domain.grid(count), key=lambda base: sum(base[name] for name in domain.sizes)):
            try:
                entry = in_parameters(quantity, base)
            except TooLarge:
                break
            if entry is not None:
                entries[tuple(base[name] for name in domain.sizes)], point = entry, base
        if point is None or (domain.sizes and len(entries) <= SPARE):
            return None
        symbols = symbols_of(point)
        return cls(entries, [symbols[x] for x in domain.sizes], [symbols[x] for x in domain.parameters], point)

    def products(self, *, with_sums: bool) -> Iterator[Any]:
        """Factors that recur, each to a power that depends on the sizes, times a quotient of what is left."""
        if not self.sizes:
            yield factored(quotient(self.entries[()], self.parameters), self.point)
            return
        if not any(self.entries.values()):
            yield sp.S.Zero
            return
        recurring = self._recurring
        plain = [(factor, exponent) for factor, exponent in recurring if len(factor) == 1]
        for taken in [recurring] if len(plain) == len(recurring) else [recurring, plain]:
            tops, bottoms = self._without(taken)
            powers = product_of((polynomial(factor, self.parameters), exponent) for factor, exponent in taken)
            if (rest := self._factor_by_factor(tops, bottoms)) is not None:
                yield powers * rest
                continue
            top = self._polynomials(tops, with_sums)
            if top is not None and (bottom := self._polynomials(bottoms, with_sums)) is not None:
                rest = top / bottom
                yield powers * (factored(rest, self.point) if bottom != 1 and rest.is_rational_function() else rest)

    @cached_property
    def _recurring(self) -> list[tuple[Any, Any]]:
        values = [as_fmpq(self.point[x.name]) for x in self.parameters]
        factors, exponents = {}, {}
        for place, entry in self.entries.items():
            if entry:
                exponents[place] = found = Counter[str]()
                for side, direction in ((entry.top, 1), (entry.bottom, -1)):
                    for factor, times in side.factor()[1]:
                        factors[str(factor)] = -factor if factor(*values) < 0 else factor
                        found[str(factor)] += direction * int(times)
        recurring = []
        for key, factor in factors.items():
            table = {place: found[key] for place, found in exponents.items()}
            if sum(map(bool, table.values())) >= _RECURRING_SHARE * len(table):
                recurring.append((factor, exponent_formula(table, self.sizes)))
        return [(factor, exponent) for factor, exponent in recurring if exponent is not None]

    def _without(self, powers: list[tuple[Any, Any]]) -> tuple[dict[Place, Any], dict[Place, Any]]:
        """What remains above and below the line. The last coefficient below is 1."""
        tops, bottoms = {}, {}
        for place, entry in self.entries.items():
            top, bottom = entry.top, entry.bottom
            for factor, exponent in powers if entry else ():
                times = int(exponent.xreplace(dict(zip(self.sizes, map(sp.Integer, place), strict=True))))
                top, bottom = (top / factor**times, bottom) if times > 0 else (top, bottom / factor**-times)
            tops[place] = top / (scale := bottom.coeffs()[-1])
            if entry:
                bottoms[place] = bottom / scale
        return tops, bottoms

    def _factor_by_factor(self, tops: dict[Place, Any], bottoms: dict[Place, Any]) -> Any:
        """Where every entry has as many factors, as in (a + n)(a + 2n), each is a table of its own."""
        if not all(side.total_degree() <= _MOST_FACTORS for side in (*tops.values(), *bottoms.values())):
            return None
        rows, numbers = {}, {place: Fraction(0) for place in tops}
        for place, bottom in bottoms.items():
            sides = ((tops[place], 1), (bottom, -1))
            row = [
                (direction * int(k), f / f.leading_coefficient())
                for side, direction in sides
                for f, k in side.factor()[1]
            ]
            rows[place] = sorted(row, key=lambda pair: (pair[0], pair[1].monoms(), pair[1].coeffs()))
            numbers[place] = as_fraction(tops[place].leading_coefficient() / bottom.leading_coefficient())
        patterns = {tuple(exponent for exponent, _ in row) for row in rows.values()}
        if len(patterns) > 1 or len(exponents := patterns.pop()) < 2:
            return None
        parts = [
            self._polynomials({place: row[k][1] for place, row in rows.items()}, False) for k in range(len(exponents))
        ]
        if None in parts or (number := number_formula(numbers, self.sizes)) is None:
            return None
        return number * factored(sp.Mul(*(part**k for part, k in zip(parts, exponents, strict=True))), self.point)

    def _polynomials(self, table: dict[Place, Any], with_sums: bool) -> Any:
        terms = {
            place: [(tuple(map(int, exponents)), as_fraction(c)) for exponents, c in reversed(list(value.terms()))]
            for place, value in table.items()
        }
        counts = {len(row) for row in terms.values() if row}
        if len(counts) > 1:
            return self._triangle(terms) if with_sums else None
        total = sp.S.Zero
        for k in range(max(counts, default=0)):
            number = number_formula({place: row[k][1] if row else 0 for place, row in terms.items()}, self.sizes)
            power = self._power({place: row[k][0] for place, row in terms.items() if row})
            if number is None or power is None:
                return None
            total += number * power
        return total

    def _power(self, table: dict[Place, tuple[int, ...]]) -> Any:
        columns = [{place: row[k] for place, row in table.items()} for k in range(len(self.parameters))]
        exponents = [exponent_formula(column, self.sizes) for column in columns]
        return None if None in exponents else monomial(self.parameters, exponents)

    def _triangle(self, terms: dict[Place, list[Any]]) -> Any:
        """Where the exponents lie evenly on a line, the coefficients are a table with one more index."""
        rows = {place: row for place, row in terms.items() if row}
        found = [self._line(rows), self._line({place: row[::-1] for place, row in rows.items()})]
        return min((x for x in found if x is not None), key=sp.count_ops, default=None)

    def _line(self, rows: dict[Place, list[Any]]) -> Any:
        longest = max(rows.values(), key=len)
        span = list(map(operator.sub, longest[-1][0], longest[0][0]))
        axis = next(k for k, x in enumerate(span) if x)
        stride = math.gcd(*(exponents[axis] - row[0][0][axis] for row in rows.values() for exponents, _ in row))
        step = [Fraction(x * stride, abs(span[axis])) for x in span]
        numbers, lasts = {}, {}
        for place, row in rows.items():
            for exponents, c in row:
                j = abs(exponents[axis] - row[0][0][axis]) // stride
                if list(exponents) != [x + j * dx for x, dx in zip(row[0][0], step, strict=True)]:
                    return None
                numbers[(*place, j)], lasts[place] = c, j
        index = new_index([*self.sizes, *self.point])
        start, last = (
            self._power({place: row[0][0] for place, row in rows.items()}),
            exponent_formula(lasts, self.sizes),
        )
        if start is None or last is None or (number := number_formula(numbers, [*self.sizes, index])) is None:
            return None
        entry = sp.powsimp(start * monomial(self.parameters, [int(dx) * index for dx in step]), combine="exp")
        outside, inside = (number * entry).as_independent(index, as_Add=False)
        return outside * sp.Sum(inside, (index, 0, last))

    def sides(self, quantity: Quantity) -> list[Quantity]:
        """The numerators and the denominators, each as a quantity. Empty unless both vary."""
        tops, bottoms = {}, {}
        for place, entry in self.entries.items():
            top, bottom = (side / entry.bottom.coeffs()[-1] for side in (entry.top, entry.bottom))
            scale = math.lcm(*(int(c.q) for c in (*top.coeffs(), *bottom.coeffs())))
            tops[place], bottoms[place] = scale * top, scale * bottom

        def side(polynomials: dict[Place, Any]) -> Quantity:
            def compute(point: Point) -> Any:
                found = polynomials.get(tuple(point[x.name] for x in self.sizes))
                return None if found is None else found(*(as_fmpq(point[x.name]) for x in self.parameters))

            return quantity.derived(compute)

        return [side(tops), side(bottoms)] if len(set(map(str, bottoms.values()))) > 1 else []

    def slice(self, axis: int, value: int) -> "Table":
        entries = {p[:axis] + p[axis + 1 :]: entry for p, entry in self.entries.items() if p[axis] == value}
        return replace(self, entries=entries, sizes=[x for k, x in enumerate(self.sizes) if k != axis])
