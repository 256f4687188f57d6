"""From guesses, each of which fits somewhere, to a formula that holds wherever it says that it does."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Any

import sympy as sp

from lticheck.closed_forms import boundaries
from lticheck.closed_forms.comparing import Candidate
from lticheck.closed_forms.domains import Domain, Point, Range
from lticheck.closed_forms.guessing import EFFORTS, Guesser
from lticheck.closed_forms.testing import Tester, is_affordable
from lticheck.closed_forms.tidying import symbols_of

_MOST_CUTS = 4
_LISTED_SIZES = 3
"""So few sizes get a formula each."""
_SHORT_RANGE = 24
_LATER_STARTS = 2, 7


@dataclass(frozen=True)
class Piece:
    formula: Any
    """None where there is none."""
    domain: Domain
    condition: Any = sp.true


@dataclass(frozen=True)
class Derived:
    expression: Any
    condition: Any
    """Where it holds."""


class Deriver:
    def __init__(self, tester: Tester) -> None:
        self.tester, self.quantity = tester, tester.quantity
        self.rejected: tuple[Any, Point] | None = None
        """The first formula that fitted and then failed, and where."""

    def derive(self) -> Derived | None:
        pieces = self._pieces(self.quantity.domain, None, 0)
        if any(piece.formula is None and self._has_largest_sizes(piece.domain) for piece in pieces):
            return None
        where: dict[Any, Any] = {}
        for piece in pieces:
            where[piece.formula] = where.get(piece.formula, sp.false) | piece.condition
        is_partial = where.pop(None, None) is not None
        if not where:
            return None
        branches = [(formula, _plain(condition)) for formula, condition in where.items()]
        if is_partial:
            return Derived(sp.Piecewise(*branches), _plain(sp.Or(*where.values())))
        branches.sort(key=lambda branch: sp.count_ops(branch[1]))
        return Derived(sp.Piecewise(*branches[:-1], (branches[-1][0], True)), sp.true)

    def _has_largest_sizes(self, part: Domain) -> bool:
        """A formula that leaves those out is only a fit to the small ones."""
        cut = [name for name in self.quantity.domain.sizes if name in part.limits]
        return bool(cut) and all(part.limits[name].high == math.inf for name in cut)

    def _pieces(self, domain: Domain, hint: Any, cuts: int) -> list[Piece]:
        """`hint` is a formula that holds nearby."""
        if not any(self.quantity.at(point) is not None for point in self.tester.probes(domain)[:50]):
            return []
        best = None
        for formulas in [iter([hint])] if hint is not None else self._attempts(domain, listing=cuts > 0):
            for formula in formulas:
                if best and not self.tester.mends_some(formula, best[2]):
                    continue
                good, bad = self.tester.tested(formula, domain)
                if good and not bad:
                    return [Piece(formula, domain)]
                if good and (best is None or len(bad) < len(best[2])):
                    best = formula, good, bad
            if best:
                break
        if best is None:
            return self._size_by_size(domain, cuts)
        formula, good, bad = best
        self.rejected = self.rejected or (formula, bad[0])
        return self._mended(formula, domain, good, bad, cuts)

    def _mended(self, formula: Any, domain: Domain, good: list[Point], bad: list[Point], cuts: int) -> list[Piece]:
        """One formula for the whole domain if there is one, and else one for each side of a cut."""
        if whole := self._first_to_hold(boundaries.with_absolute_values(formula, domain, good[0]), domain, bad):
            return whole
        # Ten digits of a distance cannot tell where two branches meet.
        coarse = self.quantity.at(good[0]).has_distance  # type: ignore[union-attr]
        holds = None if coarse else partial(Candidate(formula).agrees, self.quantity)
        cut = boundaries.best_cut(domain, holds, good, bad)
        is_clean = cut is not None and not any(point in cut.inside for point in bad)
        joined = self._with_another(formula, domain, good, bad) if domain.parameters and not is_clean else ()
        if whole := self._first_to_hold(joined, domain, bad):
            return whole
        if cut is None or cuts == _MOST_CUTS:
            return [Piece(None, domain)]
        inside = self._pieces(cut.inside, formula, cuts + 1)
        holds_outside = sum(point in cut.outside for point in good) > sum(point in cut.outside for point in bad)
        outside = self._pieces(cut.outside, formula if holds_outside else None, cuts + 1)
        # The first formula may have been a mere fit to a few sizes, which the second covers too.
        others = [piece.formula for piece in outside if piece.formula not in (None, formula)]
        if len(inside) == len(outside) == len(others) == 1 and _is_short_extreme(formula, others[0]):
            others += [extreme(formula, others[0], evaluate=False) for extreme in (sp.Max, sp.Min)]
        whole = self._first_to_hold(others, domain, [*good[:20], *bad])
        return whole or _under(cut.condition, inside) + _under(~cut.condition, outside)

    def _with_another(self, formula: Any, domain: Domain, good: list[Point], bad: list[Point]) -> Iterator[Any]:
        """Joined with the formula that holds around a failure."""
        inner = sorted(bad, key=lambda point: sum(abs(math.log(abs(point[x]) or 1e-9)) for x in domain.parameters))
        typical = max(good, key=lambda point: len({point[name] for name in domain.parameters} - {0, 1}))
        for point in inner[:: max(1, len(inner) // 4)][:4]:
            if (other := Guesser(0)(self.quantity.on(_around(domain, point)))) is not None and other != formula:
                yield from boundaries.joined(formula, other, typical)
                return

    def _first_to_hold(self, formulas: Iterable[Any], domain: Domain, telling: list[Point]) -> list[Piece]:
        """As the one piece of the domain. The telling points weed out most formulas quickly."""
        for formula in formulas:
            near = [point for point in telling if is_affordable(formula, point)]
            if Candidate(formula).fits(self.quantity, near) and not self.tester.tested(formula, domain)[1]:
                return [Piece(formula, domain)]
        return []

    def _size_by_size(self, domain: Domain, cuts: int) -> list[Piece]:
        for name in domain.sizes if cuts else ():
            allowed = domain.extent(name)
            if allowed.high - allowed.low < _LISTED_SIZES and not domain.gaps and not domain.strategies.needs[name]:
                x = symbols_of(domain.grid(1)[0])[name]
                parts = {k: self._pieces(domain.fixed({name: k}), None, cuts) for k in allowed.first(_LISTED_SIZES)}
                return [piece for k, part in parts.items() for piece in _under(sp.Eq(x, k), part)]
        return [Piece(None, domain)]

    def _attempts(self, domain: Domain, *, listing: bool) -> Iterator[Iterator[Any]]:
        """First on the whole domain, then on parts of it in which the quantity may keep to one branch."""
        last = EFFORTS - 1
        for efforts, regions in ((range(last), [domain]), (range(last), _regions(domain, listing)), ([last], [domain])):
            for region in regions:
                for effort in efforts:
                    if region.sizes or effort == 0:  # More effort only takes more sizes.
                        yield Guesser(effort).formulas(self.quantity.on(region))


def _under(condition: Any, pieces: list[Piece]) -> list[Piece]:
    return [replace(piece, condition=condition & piece.condition) for piece in pieces]


def _is_short_extreme(first: Any, second: Any) -> bool:
    """max(1, x) reads better than two branches. A lone small size is better named."""
    shorter = min(first, second, key=sp.count_ops)
    is_lone_size = shorter.is_number and all(x.is_integer for x in (first + second).free_symbols)
    return bool(sp.count_ops(shorter) < 3 and not is_lone_size)


def _plain(condition: Any) -> Any:
    return sp.simplify(condition) if isinstance(condition, sp.And | sp.Or) else condition


def _regions(domain: Domain, is_part: bool) -> Iterator[Domain]:
    if not is_part:
        # A range may be too short to show a pattern. The formula is still tested only inside it.
        short = [x for x in domain.sizes if domain.extent(x).high < _SHORT_RANGE and not domain.strategies.needs[x]]
        if short:
            longer = domain
            for name in short:
                longer = longer.with_range(name, Range(True, domain.extent(name).low))
            yield longer
    for first, second in permutations(reversed(domain.sizes), 2):
        yield domain.with_gap(first, second, 1)
    for start in _LATER_STARTS if domain.sizes else ():
        later = domain
        for name in domain.sizes:
            later = later.narrowed(name, Range(True, domain.extent(name).first(1)[0] + start))
        yield later
    for turn in (0, 1) if domain.parameters else ():
        ends = {name: sorted(domain.extent(name).fractions()[:8]) for name in domain.parameters}
        yield _around(domain, {name: xs[-((k + turn) % 2)] for k, (name, xs) in enumerate(ends.items())})


def _around(domain: Domain, point: Point) -> Domain:
    for name in domain.parameters:
        reach = abs(point[name]) / 8 or Fraction(1, 16)
        domain = domain.narrowed(name, Range(False, point[name] - reach, point[name] + reach))
    return domain
