"""Formulas for a table of rational numbers over integer indices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import sympy as sp

from lticheck.closed_forms.factorials import Factorials, Place
from lticheck.closed_forms.interpolation import SPARE, Exponents, Ratio, fit, powers_used
from lticheck.closed_forms.tidying import as_fraction, as_number, factored, polynomial, quotient

Numbers = Mapping[Place, Any]
_HIGHEST_DEGREE, _MOST_UNKNOWNS = 6, 72
_LARGEST_PRIME = 1000


def next_along(place: Place, axis: int) -> Place:
    return (*place[:axis], place[axis] + 1, *place[axis + 1 :])


def rational_function(table: Numbers, *, degree_below: int = _HIGHEST_DEGREE) -> Ratio | None:
    if not table:
        return None
    samples: Any = {place: Fraction(value) for place, value in table.items()}
    count = len(next(iter(table)))
    if count == 1:
        powers = powers_used({x: value for (x,), value in samples.items()})
        if powers is None or (degree_below == 0 and powers[1] != [0]):
            return None
        return fit(samples, [(k,) for k in powers[0]], [(k,) for k in powers[1]])
    # The rows of a fit come first, so they are taken from all over the table.
    samples = dict(sorted(samples.items(), key=lambda item: hash(item[0])))
    monomials = [_monomials(count, degree) for degree in range(_HIGHEST_DEGREE + 1)]
    for tops, bottoms in sorted(product(monomials, monomials[: degree_below + 1]), key=lambda x: len(x[0] + x[1])):
        if len(tops + bottoms) > min(len(table) + 1 - SPARE, _MOST_UNKNOWNS):
            break
        if found := fit(samples, tops, bottoms):
            return found if _is_shorter(found, samples) else None
    return None


def _is_shorter(found: Ratio, samples: Numbers) -> bool:
    """A symmetric table meets spare equations for free, so a fit also has to take fewer digits than its values."""
    numbers = [*found.top.coeffs(), *found.bottom.coeffs()]
    known = sum(x.numerator.bit_length() + x.denominator.bit_length() for x in set(samples.values()))
    return bool(sum(x.height_bits() for x in numbers) <= known / 2 + 12)


def _monomials(count: int, degree: int) -> list[Exponents]:
    return [exponents for exponents in product(range(degree + 1), repeat=count) if sum(exponents) <= degree]


def exponent_formula(table: Numbers, symbols: Sequence[Any]) -> Any:
    """For exponents and the ends of sums: a polynomial, or the integer part of a line."""
    if len(values := set(table.values())) == 1:
        return sp.Integer(*values)
    if found := rational_function(table, degree_below=0):
        line = sp.expand(quotient(found, symbols))
        return sp.factor(line) if found.top.total_degree() > 1 else line
    for divisor in (2, 3, 4) if len(symbols) == 1 and len(table) > 2 * SPARE + 1 else ():
        rises = {table[(x + divisor,)] - value for (x,), value in table.items() if (x + divisor,) in table}
        if len(rises) == 1:
            rise = rises.pop()
            offset = max(divisor * value - rise * x for (x,), value in table.items())
            if all((rise * x + offset) // divisor == value for (x,), value in table.items()):
                return sp.floor((rise * symbols[0] + offset) / sp.Integer(divisor))
    return None


def number_formula(table: Numbers, symbols: Sequence[Any]) -> Any:
    """A rational function, a hypergeometric term, or such a term times a power like n^n. None if there is none."""
    if len(values := set(table.values())) == 1 and (len(table) > SPARE or not symbols):
        return as_number(*values)
    if found := rational_function(table):
        last = {x.name: k for x, k in zip(symbols, max(table), strict=True)}
        return factored(polynomial(found.top, symbols) / polynomial(found.bottom, symbols), last)
    if (term := _hypergeometric(table, symbols)) is not None or len(symbols) != 1:
        return term
    for offset, direction in product((0, 1, -1), (1, -1)):
        rest: Numbers = {
            (x,): y / Fraction(x + offset) ** (direction * x) for (x,), y in table.items() if x + offset > 0
        }
        if (term := _hypergeometric(rest, symbols)) is not None:
            return sp.powsimp(term * (symbols[0] + offset) ** (direction * symbols[0]), combine="exp")
    return None


def _hypergeometric(table: Numbers, symbols: Sequence[Any]) -> Any:
    support = {place: Fraction(value) for place, value in table.items() if value}
    term, steps = Factorials(symbols, list(support), list(table)), []
    for axis in range(len(symbols)):
        pairs = {place: after for place in support if (after := next_along(place, axis)) in support}
        ratio = rational_function({place: support[after] / support[place] for place, after in pairs.items()})
        if ratio is None or not term.explain(axis, ratio):
            return None
        steps.append(max(pairs.items()))
    expression = term.expression()

    def missing(place: Place) -> Any:
        return as_number(support[place]) / expression.xreplace(dict(zip(symbols, map(sp.Integer, place), strict=True)))

    bases, last = [missing(after) / missing(place) for place, after in steps], max(support)
    constant = missing(last) / sp.Mul(*(base**k for base, k in zip(bases, last, strict=True)))
    if not all(x.is_Rational and x != 0 for x in (constant, *bases)):
        return None
    return _powers(as_fraction(constant), list(map(as_fraction, bases)), symbols) * expression


def _powers(constant: Fraction, bases: list[Fraction], symbols: Sequence[Any]) -> Any:
    """The constant times each base to its index, with one power of each prime: 2^(2n - 1), not 4^n / 2."""
    exponents: Counter[int] = Counter()
    for base, x in zip(bases, symbols, strict=True):
        for prime, times in sp.factorrat(as_number(base), limit=_LARGEST_PRIME).items():
            exponents[prime] += times * x
    result = sp.S.One
    for prime, exponent in exponents.items():
        times = int(constant < 0) if prime == -1 else sp.multiplicity(prime, as_number(constant))
        constant /= Fraction(int(prime)) ** times
        result *= sp.Integer(prime) ** (exponent + times)
    return as_number(constant) * result
