"""Where a formula stops holding, and the cut that parts a domain there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Domain, Point, Range
from lticheck.closed_forms.interpolation import as_fmpq
from lticheck.closed_forms.tidying import as_fraction, as_number, at, symbols_of
from lticheck.strategies.grids import simplest_between

Holds = Callable[[Point], bool | None]
_HALVINGS, _CHANCE = 110, Fraction(1, 2**32)


@dataclass(frozen=True)
class Cut:
    condition: Any
    inside: Domain
    outside: Domain


def best_cut(domain: Domain, holds: Holds | None, good: list[Point], bad: list[Point]) -> Cut | None:
    """The one that leaves the fewest failures inside, and among those the most points at which the formula holds.

    Without `holds`, only sizes are cut.
    """
    cuts = [*_of_sizes(domain, good, bad), *(_of_parameters(domain, holds, good, bad) if holds else ())]

    def merit(cut: Cut) -> tuple[bool, float]:
        kept, failures = (sum(point in cut.inside for point in points) for points in (good, bad))
        return bool(kept) and not failures, kept / len(good) - failures / len(bad)

    best = max(cuts, key=merit, default=None)
    return best if best and merit(best)[1] > 0 else None


def _of_sizes(domain: Domain, good: list[Point], bad: list[Point]) -> Iterator[Cut]:
    symbols = symbols_of(good[0])
    for name in domain.sizes:
        x, values = symbols[name], [point[name] for point in bad]
        for size in {*sorted(set(values))[:3], max(values)}:
            above = domain.narrowed(name, Range(True, low=size + 1)), domain.narrowed(name, Range(True, high=size))
            below = domain.narrowed(name, Range(True, high=size - 1)), domain.narrowed(name, Range(True, low=size))
            yield from (Cut(x >= size + 1, *above), Cut(x <= size - 1, *below))
    for first, second in permutations(domain.sizes, 2):
        gap = max(point[first] - point[second] for point in bad) + 1
        sides = domain.with_gap(first, second, gap), domain.with_gap(second, first, 1 - gap)
        yield Cut(symbols[first] >= symbols[second] + gap, *sides)


def _of_parameters(domain: Domain, holds: Holds, good: list[Point], bad: list[Point]) -> Iterator[Cut]:
    for name in domain.parameters:
        x = symbols_of(good[0])[name]
        values = [point[name] for point in good]
        middle = sorted(values)[len(values) // 2]
        for upward in (True, False):
            beyond = [point for point in bad if (point[name] > middle) == upward]
            for point in sorted(beyond, key=lambda point: abs(point[name] - middle))[:3]:
                if point | {name: middle} not in domain or not holds(point | {name: middle}):
                    continue
                if (edge := _edge(holds, point, name, middle)) is None:
                    break
                included = bool(holds(point | {name: edge}))
                below = Range(False, high=edge, open_high=included != upward)
                above = Range(False, low=edge, open_low=included == upward)
                relation = {(True, True): sp.Le, (True, False): sp.Lt, (False, True): sp.Ge, (False, False): sp.Gt}
                sides = [domain.narrowed(name, side) for side in ((below, above) if upward else (above, below))]
                yield Cut(relation[upward, included](x, as_number(edge)), *sides)
                break


def _edge(holds: Holds, point: Point, name: str, good: Fraction) -> Fraction | None:
    """By bisection, until a fraction lies between that is far too short to be there by chance."""
    bad = point[name]
    for _ in range(_HALVINGS):
        low, high = sorted((good, bad))
        edge = _simplest(low, high)
        if (high - low) * edge.denominator**2 < _CHANCE:
            return edge
        middle = _simplest((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5)
        good, bad = (good, middle) if holds(point | {name: middle}) is False else (middle, bad)
    return None


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    return as_fraction(simplest_between(as_fmpq(low), as_fmpq(high)))


def with_absolute_values(formula: Any, domain: Domain, point: Point) -> Iterator[Any]:
    """What a formula for positive parameters may be for either sign."""
    signed = [symbols_of(point)[name] for name in domain.parameters if domain.extent(name).low < 0]
    for count in range(1, len(signed) + 1):
        for chosen in combinations(signed, count):
            yield formula.xreplace({x: abs(x) for x in chosen})
    yield sp.Abs(formula, evaluate=False)
    for part in sorted(formula.atoms(sp.Add), key=sp.count_ops):
        if part.free_symbols and not any(x.is_integer for x in part.free_symbols):
            yield formula.xreplace({part: sp.Abs(part, evaluate=False)})


def joined(first: Any, second: Any, point: Point) -> Iterator[Any]:
    """Two formulas as one. Where they are branches of a continuous quantity, they meet at a factor of their difference.

    The first holds at the point.
    """
    yield from (extreme(first, second, evaluate=False) for extreme in (sp.Max, sp.Min))
    inside_roots = [x.base for formula in (first, second) for x in formula.atoms(sp.Pow) if not x.exp.is_integer]
    for whole in (first - second, first**2 - second**2, *inside_roots):
        if whole.is_rational_function():
            for factor, _ in sp.factor_list(sp.numer(sp.together(whole)))[1]:
                if (value := at(factor, point)) != 0:
                    side = sp.sign(value) * factor
                    yield from (sp.Piecewise((first, holds(side, 0)), (second, True)) for holds in (sp.Gt, sp.Ge))
