"""Every method of guessing a formula, in the order in which they are tried."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import sympy as sp

from lticheck.closed_forms import irrationals, structure
from lticheck.closed_forms.accumulations import accumulations
from lticheck.closed_forms.angles import trigonometric
from lticheck.closed_forms.comparing import Candidate
from lticheck.closed_forms.domains import Point, Range
from lticheck.closed_forms.polishing import is_distance, polished
from lticheck.closed_forms.quantities import Quantity
from lticheck.closed_forms.recurrences import sums_of_powers
from lticheck.closed_forms.tables import Table
from lticheck.closed_forms.tidying import factored, symbols_of, with_number_in_front, with_sums_closed

EFFORTS = 3
_COUNTS = {0: (1, 1, 1), 1: (7, 11, 15), 2: (6, 9, 11)}
"""For so many sizes and each effort, how many values of each size a table holds."""
_COUNTS_FOR_MORE_SIZES, _COUNTS_OF_A_PLAIN_SEQUENCE = (5, 6, 7), (10, 16, 26)
_DEEPEST = 5


@dataclass(frozen=True)
class Guesser:
    effort: int
    """From 0 on. More effort looks at more sizes."""
    depth: int = 0

    def __call__(self, quantity: Quantity) -> Any:
        """The first formula that fits a part of the quantity in hand."""
        return next(replace(self, depth=self.depth + 1).formulas(quantity), None) if self.depth < _DEEPEST else None

    def formulas(self, quantity: Quantity) -> Iterator[Any]:
        """Those that have the quantity's values at small sizes, and at parameters that the guess has not used."""
        count, seen = self._count(quantity), set()
        grid = quantity.domain.grid(count, seed=-1)
        points = grid[:: max(1, len(grid) // 12)] + grid[-1:] + quantity.domain.grid(3, seed=-2)[-3:]
        for formula in map(with_number_in_front, self._candidates(quantity, count)):
            quantity.clock.tick()
            if formula not in seen and Candidate(formula).fits(quantity, points):
                yield formula
            seen.add(formula)

    def _count(self, quantity: Quantity) -> int:
        sizes, parameters = quantity.domain.sizes, quantity.domain.parameters
        plain = len(sizes) == 1 and not parameters
        return (_COUNTS_OF_A_PLAIN_SEQUENCE if plain else _COUNTS.get(len(sizes), _COUNTS_FOR_MORE_SIZES))[self.effort]

    def _candidates(self, quantity: Quantity, count: int) -> Iterator[Any]:
        if not (samples := quantity.samples()):
            return
        # A distance is known to ten digits, so whatever surrounds it is best kept exact.
        if coarse := samples[-1][1].has_distance:
            yield from structure.by_parts(quantity, self)
        yield from self._from_values(quantity, count)
        if is_distance(samples[-1][1]) and not quantity.domain.sizes:
            yield from self._from_values(quantity.mapped(lambda y, _: polished(y) if is_distance(y) else y), count)
        if not coarse:
            yield from structure.by_parts(quantity, self)
        yield from structure.as_written(quantity)
        if self.depth == 0 and self.effort == 1:
            yield from self._by_parity(quantity)

    def _from_values(self, quantity: Quantity, count: int) -> Iterator[Any]:
        if irrationals.is_rational(quantity):
            yield from self._of_rationals(quantity, count)
        elif quantity.samples():
            yield from irrationals.separations(quantity, self)
            yield from irrationals.changes_of_scale(quantity, self)
            yield from irrationals.radicals(quantity, self)
            yield from trigonometric(quantity, self)
            yield from irrationals.against_first_size(quantity, self)
            yield from irrationals.constants(quantity)

    def _of_rationals(self, quantity: Quantity, count: int) -> Iterator[Any]:
        if (table := Table.of(quantity, count)) is not None:
            yield from table.products(with_sums=False)
        yield from sums_of_powers(quantity, self, count + 2 + 3 * self.effort)
        if table is None or not table.sizes:
            return
        plain = accumulations(table, sp.Sum), table.products(with_sums=True), accumulations(table, sp.Product)
        for formula in chain(*plain):
            yield from (with_sums_closed(formula, table.point), formula)
        sides = table.sides(quantity) if self.effort else []
        if sides and (top := self(sides[0])) is not None and (bottom := self(sides[1])) is not None:
            yield top / bottom
        for operation in (sp.Sum, sp.Product):
            yield from accumulations(table, operation, nested=True)
        if self.effort:
            yield from structure.with_a_constant_freed(quantity, self)

    def _by_parity(self, quantity: Quantity) -> Iterator[Any]:
        """One formula for the even values of a size, and one for the odd."""
        domain = quantity.domain
        for name in domain.sizes:
            halves = []
            for remainder in (0, 1):
                if (formula := Guesser(0, 1)(_every_other(quantity, name, remainder))) is None:
                    break
                halves.append(formula)
            else:
                n = symbols_of(domain.grid(1)[0])[name]
                if halves[0] == halves[1] or any(x.has(sp.binomial, sp.factorial, sp.Sum, sp.Product) for x in halves):
                    even, odd = (x.xreplace({n: sp.floor(n / 2)}) for x in halves)
                else:
                    point = quantity.samples()[-1][0]
                    even, odd = (factored(x.xreplace({n: (n - k) / 2}), point) for k, x in enumerate(halves))
                yield sp.Piecewise((even, sp.Eq(sp.Mod(n, 2), 0)), (odd, True))


def _every_other(quantity: Quantity, name: str, remainder: int) -> Quantity:
    """Over m, at the size 2m + remainder."""
    domain = quantity.domain

    def compute(point: Point) -> Any:
        doubled = point | {name: 2 * point[name] + remainder}
        return quantity.at(doubled) if doubled in domain else None

    return quantity.derived(
        compute, domain.with_range(name, Range(True, (domain.extent(name).first(1)[0] - remainder + 1) // 2))
    )
