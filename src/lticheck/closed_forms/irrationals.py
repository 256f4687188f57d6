"""Reducing an irrational quantity to simpler ones: by scalings, shifts, powers and its minimal polynomial."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import sympy as sp

from lticheck.closed_forms.domains import Point, generic
from lticheck.closed_forms.quantities import Guess, Quantity, term_at
from lticheck.closed_forms.recognition import enclosure, is_positive, minimal_polynomial, rational
from lticheck.closed_forms.tidying import at, factored, product_of, square_root, symbols_of, with_powers_joined
from lticheck.closed_forms.translation import to_term
from lticheck.exact.real import Real, real
from lticheck.quantities.elementary import PI, exp, log
from lticheck.search.closed_forms import short_formulas
from lticheck.terms.to_sympy import to_sympy

_OTHER_VALUES = 3
_SHORT = 200
"""The longest numerator or denominator that an exponent may have."""


def is_rational(quantity: Quantity) -> bool:
    """As far as the last few samples show."""
    samples = quantity.samples()[-3:]
    return bool(samples) and all(rational(value) is not None for _, value in samples)


def _pairs(quantity: Quantity, point: Point, name: str) -> list[tuple[Fraction, Real]]:
    """Other values of one parameter, each with the quantity there."""
    allowed = quantity.domain.range(name, point)
    assert allowed
    others = dict.fromkeys(x for seed in range(1, 4 * _OTHER_VALUES) for x in generic(name, allowed, seed))
    points = [moved for x in others if x != point[name] and (moved := point | {name: x}) in quantity.domain]
    return [(moved[name], y) for moved in points[:_OTHER_VALUES] if (y := quantity.at(moved)) is not None]


def _common(values: list[Real]) -> Fraction | None:
    """The rational that they all seem to be."""
    first = rational(values[0]) if len(values) > 1 else None
    return first if first is not None and all(rational(value) == first for value in values[1:]) else None


def separations(quantity: Quantity, guess: Guess) -> Iterator[Any]:
    """A parameter that enters only as a factor x^p, or only as a term c x, is taken out."""
    point = quantity.samples()[-1][0]
    for name, as_factor in product(quantity.domain.parameters, (True, False)):
        x, sign = symbols_of(point)[name], 1 if point[name] > 0 else -1

        def measure(y: Real, at: Point, name: str = name, as_factor: bool = as_factor) -> Fraction | None:
            """The exponent p, or the slope c."""
            pairs = _pairs(quantity, at, name)
            if as_factor:
                found = _common([log(other / y) / log(real(moved / at[name])) for moved, other in pairs])
                return found if found is not None and max(map(abs, found.as_integer_ratio())) <= _SHORT else None
            return _common([(other - y) / (moved - at[name]) for moved, other in pairs])

        rest = quantity.domain.fixed({name: point[name]})
        measured = quantity.mapped(measure, rest)
        if measured.at(point) is None or (amount := guess(measured)) is None:
            continue
        taken = (sign * x) ** amount if as_factor else amount * x
        remaining = guess(_without(quantity.on(rest), taken, as_factor))
        if remaining is not None:
            yield (
                product_of(x.as_base_exp() for x in sp.Mul.make_args(taken * remaining))
                if as_factor
                else taken + remaining
            )
        return


def _without(quantity: Quantity, part: Any, as_factor: bool) -> Quantity:
    term = to_term(part)
    return quantity.mapped(lambda y, point: y / term_at(term, point) if as_factor else y - term_at(term, point))


def _roots(square: Any, point: Point) -> list[Any]:
    """The tidy root may hold only for the signs at the point."""
    return list(dict.fromkeys([square_root(square, point), sp.sqrt(square)]))


_CHANGES: list[tuple[Callable[[Real], Real], Callable[[Any, Point], list[Any]]]] = [
    (lambda y: y**2, _roots),
    (lambda y: y**4, lambda x, point: [root for square in _roots(x, point) for root in _roots(square, point)]),
    (exp, lambda x, _: [_logarithm(x), sp.log(x)]),
    (lambda y: exp(2 * y), lambda x, _: [_logarithm(x) / 2, sp.log(x) / 2]),
    (lambda y: log(abs(y)), lambda x, _: [sp.exp(x)]),
    (lambda y: y / PI, lambda x, _: [sp.pi * x]),
    (lambda y: y * PI, lambda x, _: [x / sp.pi]),
]
"""What may make a quantity rational, and what undoes that."""


def _logarithm(x: Any) -> Any:
    return sp.expand_log(sp.log(x), force=True) if x.is_Pow else sp.log(x)


def changes_of_scale(quantity: Quantity, guess: Guess) -> Iterator[Any]:
    point, value = quantity.samples()[-1]
    for change, undo in _CHANGES:
        changed = quantity.mapped(lambda y, _, change=change: change(y))  # type: ignore[misc]
        if is_rational(changed):
            if (found := guess(changed)) is not None:
                for formula in undo(found, point):
                    yield from (formula, -formula) if not is_positive(value) else (formula,)
            return


def radicals(quantity: Quantity, guess: Guess) -> Iterator[Any]:
    """A root of a quadratic, or of a quartic that is one in (y - centre)². The centre is the mean of the roots."""
    for degree in (2, 4):
        means = quantity.mapped(lambda y, _, degree=degree: (c := minimal_polynomial(y, degree)) and -c[-1] / degree)  # type: ignore[misc]
        points = [point for point, _ in quantity.samples()[-3:] if means.at(point) is not None]
        if len(points) < min(2, len(quantity.samples())):
            continue
        if (centre := guess(means)) is None:
            return
        point = points[-1]
        offset = _without(quantity, centre, as_factor=False)
        square = offset.mapped(lambda y, _: y**2)
        if degree == 4 and not minimal_polynomial(square.at(point), 2):  # type: ignore[arg-type]
            return
        if (inside := guess(square)) is not None:
            sign = 1 if is_positive(offset.at(point)) else -1  # type: ignore[arg-type]
            for root in _roots(inside, point):
                yield _over_one_line(centre, sign * root, inside, point)
        return


def _over_one_line(centre: Any, root: Any, square: Any, point: Point) -> Any:
    """As the quadratic formula is written, where that is shorter."""
    if not (centre.is_rational_function() and square.is_rational_function()):
        return centre + root
    bottom = sp.expand(centre).as_numer_denom()[1] if centre.is_polynomial() else sp.denom(centre)
    top = sp.expand(sp.cancel(centre * bottom))
    as_squares = sp.sqrt(top**2 + factored(square * bottom**2 - top**2, point)) * sp.sign(at(root * bottom, point))
    over = top + min(root * bottom, as_squares, key=sp.count_ops)
    together = sp.Mul(1 / bottom, over, evaluate=False) if bottom.is_Integer and bottom > 1 else over / bottom
    return min(together, centre + root, key=sp.count_ops)


def against_first_size(quantity: Quantity, guess: Guess) -> Iterator[Any]:
    """A factor that does not depend on the sizes, such as e^(-at), is found at one size alone."""
    domain = quantity.domain
    samples = [point for point, value in quantity.samples() if rational(value) != 0]
    if not (domain.sizes and domain.parameters and samples):
        return
    first = {name: samples[0][name] for name in domain.sizes}
    relative = quantity.mapped(lambda y, point: None if (x := quantity.at(point | first)) is None else y / x)
    ratio = guess(relative) if is_rational(relative) else None
    if ratio is not None and (factor := guess(quantity.on(domain.fixed(first)))) is not None:
        yield with_powers_joined(factor * ratio)


def constants(quantity: Quantity) -> Iterator[Any]:
    """Short formulas in e, π and log 2, for a quantity that depends on nothing."""
    if quantity.domain.sizes or quantity.domain.parameters or (ball := enclosure(quantity.samples()[0][1])) is None:
        return
    yield from ((1 if ball > 0 else -1) * to_sympy(value) for _, value in short_formulas(abs(float(ball))))
