"""Sums of powers, found from a linear recurrence with constant coefficients along one size."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import takewhile
from typing import Any

import sympy as sp
from flint import fmpq_mat
from sympy.polys.matrices import DomainMatrix

from lticheck.closed_forms.domains import Point
from lticheck.closed_forms.interpolation import SPARE, as_fmpq
from lticheck.closed_forms.quantities import Guess, Quantity
from lticheck.closed_forms.recognition import rational
from lticheck.closed_forms.tidying import as_fraction, at, exponential_sum, factored, square_root, symbols_of

_HIGHEST_ORDER = 8


def _recurrence(values: list[Fraction], order: int) -> list[Fraction] | None:
    """The one list c with values[k + order] = Σ c[i] values[k + i] for all k."""
    rows = [list(map(as_fmpq, values[k : k + order + 1])) for k in range(len(values) - order)]
    if len(rows) < order:
        return None
    reduced, rank = fmpq_mat(rows).rref()
    return (
        [as_fraction(reduced[i, order]) for i in range(order)]
        if rank == order and reduced[order - 1, order - 1]
        else None
    )


def sums_of_powers(quantity: Quantity, guess: Guess, count: int) -> Iterator[Any]:
    """The recurrence's coefficients and first values are quantities of the other arguments, and are guessed as such."""
    for name in reversed(quantity.domain.sizes):
        yield from _along(quantity, name, guess, count)


def _along(quantity: Quantity, name: str, guess: Guess, count: int) -> Iterator[Any]:
    domain = quantity.domain
    if not (samples := quantity.samples()):
        return
    start = min(point[name] for point, _ in samples)
    base = [point for point, _ in samples if point[name] == start][-1]

    def run(point: Point, length: int) -> list[Any]:
        points = takewhile(domain.__contains__, (point | {name: start + k} for k in range(length)))
        return list(takewhile(lambda x: x is not None, (rational(quantity.at(point)) for point in points)))

    values = run(base, count)
    orders = range(1, min((len(values) - SPARE) // 2, _HIGHEST_ORDER) + 1)
    if (order := next((order for order in orders if _recurrence(values, order)), None)) is None:
        return

    @cache
    def coefficients(*place: Any) -> list[Fraction] | None:
        return _recurrence(run(dict(zip(base, place, strict=True)), 2 * order), order)

    others, z, formulas = domain.fixed({name: start}), sp.Dummy("z"), []
    for k in range(order):
        coefficient = quantity.derived(lambda point, k=k: (c := coefficients(*point.values())) and c[k], others)  # type: ignore[misc]
        first = quantity.derived(lambda point, k=k: quantity.at(point | {name: start + k}), others)  # type: ignore[misc]
        if (c := guess(coefficient)) is None or (value := guess(first)) is None:
            return
        formulas.append((c, value))
    characteristic = z**order - sum(c * z**k for k, (c, _) in enumerate(formulas))
    if all(x.is_rational_function() for pair in formulas for x in pair):
        solved = _solution(characteristic, z, [value for _, value in formulas], symbols_of(base)[name], start, base)
        yield from () if solved is None else [solved]


def _solution(characteristic: Any, z: Any, firsts: list[Any], size: Any, start: int, point: Point) -> Any:
    """In a basis whose first values are rational functions, so that no root enters the linear algebra."""
    basis = []
    for factor, times in sp.factor_list(sp.numer(sp.together(characteristic)))[1]:
        if factor.has(z):
            if (modes := _modes(sp.Poly(factor, z), size, range(start, start + len(firsts)), point)) is None:
                return None
            basis += [(k, *mode) for k in range(times) for mode in modes]
    rows = [[(start + i) ** k * values[i] for k, _, values in basis] + [first] for i, first in enumerate(firsts)]
    reduced, pivots = DomainMatrix.from_Matrix(sp.Matrix(rows)).to_field().rref()
    if pivots != tuple(range(len(firsts))):
        return None
    weights: dict[Any, Any] = {}
    for (k, mode, _), weight in zip(basis, reduced.to_Matrix()[:, -1], strict=True):
        for share, power in mode:
            weights[power] = weights.get(power, 0) + share * weight * size**k
    parts = [(weight, power) for power, weight in weights.items() if weight != 0]
    if any(not x.exp.is_Integer for weight, _ in parts for x in weight.atoms(sp.Pow)):
        return sp.Add(*(sp.factor_terms(sp.together(sp.expand(weight))) * power for weight, power in parts))
    return exponential_sum(parts, point)


def _modes(factor: Any, size: Any, places: range, point: Point) -> list[tuple[Any, list[Any]]] | None:
    """The real solutions that belong to an irreducible factor, each with its values at the places.

    A solution is a list of pairs, each a weight and a power.
    """
    _, *lower = (c / factor.LC() for c in factor.all_coeffs())
    if len(lower) == 1 and lower[0] != 0:
        return [([(1, _power(factored(-lower[0], point), size))], [(-lower[0]) ** k for k in places])]
    if len(lower) != 2 or places[0] < 0:
        return None
    trace, determinant = -lower[0], lower[1]
    sums, differences = [sp.Integer(2), trace], [sp.S.Zero, sp.S.One]
    for row in (sums, differences):
        while len(row) < places.stop:
            row.append(sp.cancel(trace * row[-1] - determinant * row[-2]))
    discriminant = factored(trace**2 - 4 * determinant, point)
    if at(discriminant, point) > 0:
        root = square_root(discriminant, point)
        high, low = (((trace + sign * root) / 2) ** size for sign in (1, -1))
        modes = [(1, high), (1, low)], [(1 / root, high), (-1 / root, low)]
    else:
        radius = square_root(factored(determinant, point), point)
        if not (turn := sp.acos(sp.cancel(trace / (2 * radius))) / sp.pi).is_Rational:
            return None
        angle = sp.pi * turn
        waves = (radius**size * wave(angle * size) for wave in (sp.cos, sp.sin))
        modes = [(2, next(waves))], [(1 / (radius * sp.sin(angle)), next(waves))]
    return [(mode, row[places.start : places.stop]) for mode, row in zip(modes, (sums, differences), strict=True)]


def _power(root: Any, size: Any) -> Any:
    number, rest = root.as_coeff_Mul()
    return sp.Mul(*(base ** (times * size) for base, times in rest.as_powers_dict().items())) * number**size
