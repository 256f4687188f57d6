"""Rational functions from their values. The linear algebra is done modulo primes, and the result checked exactly."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, nmod_mat, nmod_poly
from sympy import prevprime

from lticheck.closed_forms.domains import Number, Point
from lticheck.closed_forms.quantities import Quantity
from lticheck.closed_forms.recognition import rational

Exponents = tuple[int, ...]
Samples = dict[tuple[Number, ...], Fraction]

SPARE = 2
"""Values that a fit has to meet beyond those that determine it."""
_MOST_POINTS, _MOST_UNKNOWNS = 280, 420
_MOST_PRIMES = 40
_FIRST_PRIME = 2**62 - 57


class TooLarge(Exception):
    """The values are those of no rational function within the limits."""


def ring(count: int) -> Any:
    return fmpq_mpoly_ctx.get(("x", count), "lex")


def as_fmpq(x: Number) -> fmpq:
    return fmpq(x.numerator, x.denominator)


@dataclass(frozen=True)
class Ratio:
    """Of two coprime polynomials."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly

    @classmethod
    def reduced(cls, top: fmpq_mpoly, bottom: fmpq_mpoly) -> "Ratio":
        common = top.gcd(bottom)
        return cls(top / common, bottom / common)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return Ratio.reduced(self.top * other.bottom - other.top * self.bottom, self.bottom * other.bottom)

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return Ratio.reduced(self.top * other.bottom, self.bottom * other.top)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def meets(self, samples: Samples) -> bool:
        points = ((list(map(as_fmpq, point)), as_fmpq(value)) for point, value in samples.items())
        return all((bottom := self.bottom(*x)) != 0 and self.top(*x) == value * bottom for x, value in points)


def _residue(x: Number, prime: int) -> int:
    return x.numerator * pow(x.denominator, -1, prime) % prime


def _primes() -> Iterator[int]:
    prime = _FIRST_PRIME
    while True:
        yield prime
        prime = prevprime(prime)


def _short_fraction(residue: int, modulus: int) -> fmpq:
    """Wang's reconstruction."""
    (r, t), (next_r, next_t) = (modulus, 0), (residue, 1)
    while 2 * next_r**2 > modulus:
        quotient = r // next_r
        (r, t), (next_r, next_t) = (next_r, next_t), (r - quotient * next_r, t - quotient * next_t)
    return fmpq(next_r, next_t)


def _null_vector(samples: Samples, tops: list[Exponents], bottoms: list[Exponents], prime: int) -> list[int] | None:
    """The one solution of top - value * bottom = 0, with its last nonzero entry 1."""
    rows, degrees = [], [max(column) for column in zip(*tops, *bottoms, strict=True)]
    for point, value in islice(samples.items(), 3 * (len(tops) + len(bottoms)) + 60):
        residues = [_residue(x, prime) for x in point]
        powers = [[pow(x, k, prime) for k in range(degree + 1)] for x, degree in zip(residues, degrees, strict=True)]
        row = [math.prod(map(list.__getitem__, powers, exponents)) for exponents in (*tops, *bottoms)]
        weight = -_residue(value, prime)
        rows.append([x % prime for x in row[: len(tops)]] + [weight * x % prime for x in row[len(tops) :]])
    basis, nullity = nmod_mat(rows, prime).nullspace()
    if nullity != 1:
        return None
    vector = [int(basis[i, 0]) for i in range(basis.nrows())]
    scale = pow(next(x for x in reversed(vector) if x), -1, prime)
    return [x * scale % prime for x in vector]


def fit(samples: Samples, tops: list[Exponents], bottoms: list[Exponents]) -> Ratio | None:
    """The rational function with these values and at most these monomials, if there is just one."""
    if (vector := _null_vector(samples, tops, bottoms, _FIRST_PRIME)) is None:
        return None
    used = [bool(x) for x in vector]
    tops, bottoms = (
        [x for x, kept in zip(part, used[start:], strict=False) if kept]
        for part, start in ((tops, 0), (bottoms, len(tops)))
    )
    residues, modulus, polynomials = [x for x in vector if x], _FIRST_PRIME, ring(len(next(iter(samples))))
    for prime in islice(_primes(), 1, _MOST_PRIMES) if bottoms else ():
        numbers = [_short_fraction(x, modulus) for x in residues]
        top = polynomials.from_dict(dict(zip(tops, numbers, strict=False)))
        found = Ratio(top, polynomials.from_dict(dict(zip(bottoms, numbers[len(tops) :], strict=True))))
        if found.meets(dict(islice(samples.items(), 2))):
            return found if found.meets(samples) else None
        if (vector := _null_vector(samples, tops, bottoms, prime)) is None:
            return None
        lift = pow(modulus, -1, prime)
        residues = [x + modulus * ((y - x) * lift % prime) for x, y in zip(residues, vector, strict=True)]
        modulus *= prime
    return None


def powers_used(samples: dict[Number, Fraction]) -> tuple[list[int], list[int]] | None:
    """The exponents above and below the line of a function of one variable, by Cauchy's interpolation."""
    prime = _FIRST_PRIME
    through, vanishing = nmod_poly([], prime), nmod_poly([1], prime)
    for x, y in ((_residue(x, prime), _residue(y, prime)) for x, y in samples.items()):
        through += vanishing * ((y - through(x)) / vanishing(x))
        vanishing *= nmod_poly([-x % prime, 1], prime)
    if through.is_zero():
        return ([], [0]) if len(samples) > SPARE else None
    (r, t), (top, bottom) = (vanishing, nmod_poly([], prime)), (through, nmod_poly([1], prime))
    while not top.is_zero():
        quotient, remainder = divmod(r, top)
        if quotient.degree() > SPARE and top.gcd(bottom).degree() == 0:
            above, below = ([k for k, c in enumerate(side.coeffs()) if c] for side in (top, bottom))
            return above, below
        (r, t), (top, bottom) = (top, bottom), (remainder, t - quotient * bottom)
    return None


def in_parameters(quantity: Quantity, base: Point) -> Ratio | None:
    """The quantity at the sizes of `base`, as a function of its parameters. None if its value there is not rational.

    As in Zippel's method, one parameter is freed at a time, and only monomials that were seen so far are looked for.
    """
    names = quantity.domain.parameters
    if (value := rational(quantity.at(base))) is None:
        return None
    if not names:
        return Ratio(ring(0).constant(as_fmpq(value)), ring(0).constant(1))
    if (key := (*base.values(), *names)) not in quantity.found:
        quantity.found[key] = _interpolated(quantity, base, names)
    if (found := quantity.found[key]) is None:
        raise TooLarge
    return found  # type: ignore[no-any-return]


def _interpolated(quantity: Quantity, base: Point, names: list[str]) -> Ratio | None:
    found, random = None, Random(0)
    tops: list[Exponents] = [()]
    bottoms: list[Exponents] = [()]
    for count, name in enumerate(names, 1):
        line, powers = _along(quantity, base, name)
        if powers is None:
            return None
        tops, bottoms = ([(*old, k) for old, k in product(*pair)] for pair in zip((tops, bottoms), powers, strict=True))
        if (unknowns := len(tops) + len(bottoms)) > _MOST_UNKNOWNS:
            return None
        samples: Samples = {(x,): y for x, y in line.items()}
        if found and len(powers[0]) == len(powers[1]) == 1:
            found = _times_a_power(found, base[name], powers[0][0], powers[1][0])
            continue
        if count > 1:
            points = (quantity.domain.moved(base, names[:count], random) for _ in range(20 * unknowns))
            samples = dict(islice(_rational_values(quantity, points, names[:count]), unknowns + SPARE + 2))
        if not samples or (found := fit(samples, tops, bottoms)) is None:
            return None
        tops, bottoms = ([tuple(map(int, x)) for x in side.monoms()] for side in (found.top, found.bottom))
    return found


def _times_a_power(found: Ratio, x: Number, above: int, below: int) -> Ratio:
    """With a further parameter that is only a factor, and had the value x so far. That needs no more values."""

    def side(old: fmpq_mpoly, power: int) -> fmpq_mpoly:
        terms = {(*exponents, power): c / as_fmpq(x) ** power for exponents, c in old.terms()}
        return ring(old.context().nvars() + 1).from_dict(terms)

    return Ratio(side(found.top, above), side(found.bottom, below))


def _along(quantity: Quantity, base: Point, name: str) -> tuple[dict[Number, Fraction], Any]:
    """Values as one parameter moves, until they show which of its powers occur."""
    allowed = quantity.domain.range(name, base)
    points = (base | {name: x} for x in (allowed.fractions() if allowed else ()))
    values = _rational_values(quantity, (point for point in points if point in quantity.domain), [name])
    line: dict[Number, Fraction] = {}
    while len(line) < _MOST_POINTS and (more := list(islice(values, 5 + len(line) // 4))):
        line |= {x: y for (x,), y in more}
        if powers := powers_used(line):
            return line, powers
    return line, None


def _rational_values(quantity: Quantity, points: Iterator[Point | None], names: Sequence[str]) -> Iterator[Any]:
    """It ends once most values are not rational."""
    seen: set[tuple[Number, ...]] = set()
    irrational = 0
    for point in filter(None, points):
        if (place := tuple(point[name] for name in names)) in seen or (value := quantity.at(point)) is None:
            continue
        seen.add(place)
        if (exact := rational(value)) is not None:
            yield place, exact
        elif (irrational := irrational + 1) > 3 + len(seen) / 2:
            return
