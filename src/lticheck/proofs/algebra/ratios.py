"""Rational functions of opaque quantities, on sympy's sparse polynomials."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx
from sympy.polys.domains import QQ
from sympy.polys.rings import PolyElement, PolyRing

from lticheck.errors import Unproved

MAX_ATOMS = 48
MAX_PRODUCT = 200_000
RING = PolyRing([f"q{index}" for index in range(MAX_ATOMS)], QQ)
RingElement: TypeAlias = PolyElement
Monomial = tuple[int, ...]
_NO_BOTTOM: Counter[RingElement] = Counter()
_FLINT_RING = fmpq_mpoly_ctx.get(("q", MAX_ATOMS))


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


@lru_cache(maxsize=65536)
def powers(monomial: Monomial) -> tuple[tuple[int, int], ...]:
    """The atoms of a monomial, with their exponents."""
    return tuple((atom, exponent) for atom, exponent in enumerate(monomial) if exponent)


def atoms_of(poly: RingElement) -> set[int]:
    return {atom for monomial in poly for atom, _ in powers(monomial)}


@lru_cache(maxsize=4096)
def factorise(poly: RingElement) -> tuple[Fraction, tuple[tuple[RingElement, int], ...]]:
    """A constant and irreducible factors, by FLINT."""
    terms = {monomial: fmpq(int(c.numerator), int(c.denominator)) for monomial, c in poly.items()}
    constant, found = _FLINT_RING.from_dict(terms).factor()
    factors = tuple(
        (RING({tuple(map(int, m)): QQ(int(c.p), int(c.q)) for m, c in factor.to_dict().items()}), int(exponent))
        for factor, exponent in found
    )
    return fraction(constant), factors


def _expand(factors: Mapping[RingElement, int]) -> RingElement:
    return _product(tuple(factors.items()))


@lru_cache(maxsize=4096)
def _product(factors: tuple[tuple[RingElement, int], ...]) -> RingElement:
    return prod((factor**exponent for factor, exponent in factors), start=RING.one)


class Ratio:
    """top / bottom, where every factor of bottom is known to be positive. So it has the sign of top."""

    __slots__ = ("_over", "bottom", "top")

    def __init__(self, top: RingElement, bottom: Counter[RingElement] | None = None) -> None:
        self.top = top
        self._over: tuple[Counter[RingElement], RingElement] | None = None
        self.bottom = bottom if bottom and top else _NO_BOTTOM

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(value: Fraction | int) -> "Ratio":
        return Ratio(RING.ground_new(QQ(value.numerator, value.denominator)))

    def over(self, bottom: Counter[RingElement]) -> RingElement:
        """The top, when the bottom is enlarged to this one."""
        if self._over is None or self._over[0].items() != bottom.items():
            self._over = bottom, self.top * _expand(bottom - self.bottom)
        return self._over[1]

    def __add__(self, other: "Ratio") -> "Ratio":
        if not self.bottom and not other.bottom:
            return Ratio(self.top + other.top)
        bottom = self.bottom | other.bottom
        return Ratio(self.over(bottom) + other.over(bottom), bottom)

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other if self.bottom or other.bottom else Ratio(self.top - other.top)

    def __mul__(self, other: "Ratio") -> "Ratio":
        if len(self.top) * len(other.top) > MAX_PRODUCT:
            raise Unproved("the expression is too large to expand")
        return Ratio(self.top * other.top, self.bottom + other.bottom if other.bottom else self.bottom)

    def __pow__(self, exponent: int) -> "Ratio":
        return prod([self] * (exponent - 1), start=self) if exponent else ONE

    def factors(self) -> tuple[Fraction, dict[RingElement, int]]:
        """A constant and irreducible factors, those of the bottom with negative exponents."""
        constant, found = factorise(self.top)
        exponents = Counter(dict(found))
        for part, times in self.bottom.items():
            scale, found = factorise(part)
            constant /= scale**times
            exponents.subtract({factor: exponent * times for factor, exponent in found})
        return constant, {factor: exponent for factor, exponent in exponents.items() if exponent}

    def polynomial(self) -> RingElement | None:
        if not self.bottom:
            return self.top
        quotient, remainder = self.top.div(_expand(self.bottom))
        return None if remainder else quotient

    def constant(self) -> Fraction | None:
        poly = self.polynomial()
        return fraction(poly.LC) if poly is not None and poly.is_ground else None

    def key(self) -> Any:
        """Equal keys mean equal values."""
        poly = self.polynomial()
        if poly is not None:
            return poly
        constant, factors = self.factors()
        return constant, frozenset(factors.items())

    def atoms(self) -> set[int]:
        return atoms_of(self.top).union(*map(atoms_of, self.bottom))


ZERO, ONE = Ratio.of(0), Ratio.of(1)


def common_bottom(ratios: Iterable[Ratio]) -> Counter[RingElement]:
    bottom: Counter[RingElement] = Counter()
    for ratio in ratios:
        if ratio.bottom:
            bottom |= ratio.bottom
    return bottom
