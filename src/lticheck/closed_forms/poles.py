"""Where a quantity or its formula divides by zero. A search does not land on such points by chance."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Domain, Point, Range
from lticheck.closed_forms.interpolation import TooLarge, in_parameters
from lticheck.closed_forms.probing import LARGEST_SIZE, Probes
from lticheck.closed_forms.quantities import Quantity
from lticheck.closed_forms.recognition import NO_VALUE, is_arithmetic
from lticheck.closed_forms.tidying import as_fraction, as_number, at, divisors_in, polynomial, symbols_of
from lticheck.exact.real import Real
from lticheck.quantities import det
from lticheck.terms.syntax import MatrixTerm
from lticheck.terms.to_sympy import to_sympy
from lticheck.terms.tree import subtrees

_MOST_COMPUTED, _MOST_CORNERS, _HIGHEST_DEGREE = 6, 8, 40


def poles(quantity: Quantity, formula: Any) -> Iterator[Point]:
    """Zeros of polynomial divisors, along one argument at a time. An irrational one stays a sympy number."""
    domain = quantity.domain
    grid = domain.grid(3, seed=-5)
    bases = [*grid[:: 1 + len(grid) // 4], *Probes(domain, {}, ()).corners()[:_MOST_CORNERS]]
    for divisor in sp.ordered({*divisors_in(formula), *_written_divisors(quantity)}):
        for base in bases:
            yield from _zeros(divisor, base, domain)
    if domain.parameters and (quantity.term is None or any(x.op == "inv" for x in subtrees(quantity.term))):
        for base in grid[:: 1 + len(grid) // 4]:
            for divisor in _computed_divisors(quantity, base):
                yield from _zeros(divisor, base, domain)


def _written_divisors(quantity: Quantity) -> Iterator[Any]:
    """They may have cancelled in the formula."""
    for part in subtrees(quantity.term) if quantity.term is not None else ():
        if part.op in ("/", "**") and not part.loose and not any(isinstance(x, MatrixTerm) for x in subtrees(part)):
            top, bottom = map(to_sympy, part.args)
            if part.op == "/" or not bottom.is_nonnegative:
                yield bottom if part.op == "/" else top


def _computed_divisors(quantity: Quantity, base: Point) -> Iterator[Any]:
    """Those of a body with no general formula, and determinants: interpolated at the sizes of `base`."""

    def divisors(value: Real | None) -> list[Real]:
        parts = [] if value is None else [x for x in value.descendants() if x.op.name in ("divide", "inv")]
        found = (part.args[1] if part.op.name == "divide" else det(part.args[0]) for part in parts)
        return [x for x in found if isinstance(x, Real) and x.args and is_arithmetic(x)]

    def one(place: int, value: Real, _: Point) -> Real | None:
        return next(iter(divisors(value)[place:]), None)

    symbols = [symbols_of(base)[name] for name in quantity.domain.parameters]
    for place in range(min(len(divisors(quantity.at(base))), _MOST_COMPUTED)):
        with suppress(TooLarge, *NO_VALUE):
            if (ratio := in_parameters(quantity.mapped(partial(one, place)), base)) is not None:
                yield polynomial(ratio.top, symbols)


def _zeros(divisor: Any, base: Point, domain: Domain) -> Iterator[Point]:
    for name, x in symbols_of(base).items():
        if not divisor.has(x) or not (allowed := domain.range(name, base)):
            continue
        line = at(divisor, {other: value for other, value in base.items() if other != name})
        for factor in sp.Mul.make_args(sp.numer(sp.together(line))):
            for root in _real_roots(factor.as_base_exp()[0], x):
                if not root.is_Rational:
                    yield from [base | {name: root}] if not allowed.integer and _is_inside(root, allowed) else []
                elif not allowed.integer or (root.is_Integer and abs(root) <= LARGEST_SIZE):
                    point = base | {name: int(root) if allowed.integer else as_fraction(root)}
                    yield from [point] if point in domain else []


def _real_roots(expression: Any, x: Any) -> list[Any]:
    found = expression.as_poly(x) if expression.free_symbols == {x} else None
    if found is None or not (found.domain.is_ZZ or found.domain.is_QQ) or found.degree() > _HIGHEST_DEGREE:
        return []
    return list(dict.fromkeys(found.real_roots()))


def _is_inside(root: Any, allowed: Range) -> bool:
    low, high = (end if isinstance(end, float) else as_number(end) for end in (allowed.low, allowed.high))
    return bool(low < root < high)
