"""Quotients, powers and logarithms of rational functions. Each law is applied only once its side condition is shown."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from flint import fmpz

from lticheck.errors import Unproved
from lticheck.proofs.ratios import MAX_ATOMS, ONE, RING, ZERO, Poly, Ratio, atoms_of, factorise, fraction, powers
from lticheck.proofs.signs import Signs
from lticheck.proofs.subdivision import constant_bounds
from lticheck.terms.syntax import Term

MAX_EXPONENT = 2000


@dataclass(frozen=True)
class Atom:
    """A quantity that the algebra treats as a variable."""

    kind: str
    parts: tuple[Ratio, ...]
    variables: frozenset[Term]
    """All that it may depend on."""


class Atoms:
    def __init__(self) -> None:
        self.signs = Signs()
        self.table: list[Atom] = []
        self._by_key: dict[Any, Ratio] = {}

    def variables(self, ratio: Ratio) -> frozenset[Term]:
        return frozenset().union(*(self.table[atom].variables for atom in ratio.atoms()))

    def atom(self, kind: str, *parts: Ratio, label: Any = None, variables: frozenset[Term] = frozenset()) -> Ratio:
        key = (kind, label, *(part.key() for part in parts))
        if key not in self._by_key:
            if len(self.table) == MAX_ATOMS:
                raise Unproved(f"the step involves more than {MAX_ATOMS} different quantities")
            self._by_key[key] = made = Ratio(RING.gens[len(self.table)])
            self.table.append(Atom(kind, parts, variables.union(*map(self.variables, parts))))
            self._describe(made, kind, parts)
        return self._by_key[key]

    def _describe(self, atom: Ratio, kind: str, parts: tuple[Ratio, ...]) -> None:
        """Record what is known of a new atom."""
        if kind == "integer":
            self.signs.integers |= atom.atoms()
        elif kind == "power":
            self.signs.add(atom, ">")
            if (exponent := parts[1].constant()) is not None:
                raised = self.whole_power(parts[0], exponent.numerator)  # Negative for x / |x| when x < 0.
                self.signs.add(self.whole_power(atom, exponent.denominator) - raised, "==")
        elif kind == "sign":
            self.signs.nonzero.add(atom.top)
            self.signs.add(atom * atom - ONE, "==")
        elif kind == "sqrt":
            self.signs.add(atom, ">=")
            self.signs.add(atom * atom - parts[0], "==")
            if self.signs.shows(parts[0], ">", quick=True):
                self.signs.add(atom, ">")
        elif kind in ("sin", "cos"):
            self.signs.add(ONE - atom, ">=")
            self.signs.add(ONE + atom, ">=")
            if other := self._by_key.get(("cos" if kind == "sin" else "sin", None, parts[0].key())):
                self.signs.add(atom * atom + other * other - ONE, "==")
        if kind in ("PI", "E", "log") and all(part.constant() is not None for part in parts):
            lower, upper = constant_bounds(kind, *(part.constant() for part in parts))
            self.signs.add(atom - Ratio.of(lower), ">=")
            self.signs.add(Ratio.of(upper) - atom, ">=")

    def reciprocal(self, ratio: Ratio) -> Ratio | None:
        """None unless the value is shown to be non-zero."""
        if not ratio.top:
            return None
        constant, factors = factorise(ratio.top)
        top, bottom = Ratio.of(1 / constant).over(ratio.bottom), Counter[Poly]()
        for factor, exponent in factors:
            if factor not in self.signs.nonzero and (sign := self.signs.sign(factor, ">")):
                top *= sign**exponent
                bottom[factor * sign] += exponent
            elif self.signs.shows(Ratio(factor), "!=") or self.signs.shows(Ratio(ratio.top), "!="):
                top *= factor**exponent
                bottom[factor * factor] += exponent
            else:
                return None
        return Ratio(top, bottom)

    def whole_power(self, base: Ratio, exponent: int) -> Ratio:
        if abs(exponent) > MAX_EXPONENT:
            raise Unproved(f"the exponent {exponent} is too large to expand")
        inverse = self.reciprocal(base) if exponent < 0 else base
        if inverse is None:
            raise Unproved("the base of a negative power may be zero")
        return inverse ** abs(exponent)

    def positive_factors(self, ratio: Ratio) -> list[tuple[Ratio, int]] | None:
        """Positive numbers and exponents whose product is `ratio`, or None unless it is shown to be positive."""
        if not ratio.top:
            return None
        constant, factors = ratio.factors()
        found = []
        for factor, exponent in factors.items():
            sign = self.signs.sign(factor, ">")
            if not sign:
                return [(ratio, 1)] if self.signs.shows(ratio, ">") else None
            constant *= Fraction(sign) ** exponent
            found.append((Ratio(factor * sign), exponent))
        if constant < 0:
            return None
        for whole, direction in ((constant.numerator, 1), (constant.denominator, -1)):
            found += [(Ratio.of(int(prime)), direction * int(times)) for prime, times in fmpz(whole).factor_smooth(20)]
        return found

    def _as_atom(self, ratio: Ratio) -> Atom | None:
        return self.table[min(atoms_of(ratio.top))] if ratio.top.is_generator and not ratio.bottom else None

    def positive_power(self, factors: list[tuple[Ratio, int]], exponent: Ratio) -> Ratio:
        """The product of (factor ** times) ** exponent, split over the monomials of the exponent."""
        result = ONE
        for base, times in factors:
            scaled = exponent * Ratio.of(times)
            if (inner := self._as_atom(base)) and inner.kind == "power":
                base, scaled = inner.parts[0], scaled * inner.parts[1]
            poly = scaled.polynomial()
            for monomial, coefficient in (scaled.top if poly is None else poly).items():
                share = fraction(coefficient)
                unit = Ratio(RING.one.mul_monom(monomial), scaled.bottom if poly is None else None)
                result *= self.whole_power(
                    self._power(base, unit * Ratio.of(Fraction(1, share.denominator))), share.numerator
                )
        return result

    def _power(self, base: Ratio, exponent: Ratio) -> Ratio:
        if exponent.constant() == 1:
            return base
        outer, inner = self._as_atom(base), self._as_atom(exponent)
        if outer and inner and (outer.kind, inner.kind) == ("E", "log"):
            return inner.parts[0]
        return self.atom("power", base, exponent)

    def sign_power(self, exponent: Poly) -> Ratio | None:
        """(-1) ** exponent, if that is a whole combination of products of integers."""
        if not atoms_of(exponent) <= self.signs.integers or any(c.denominator != 1 for c in exponent.values()):
            return None
        odd = [monomial for monomial, coefficient in exponent.items() if int(coefficient.numerator) % 2]
        parts = (self.atom("sign", Ratio(RING.one.mul_monom(m))) if powers(m) else -ONE for m in odd)
        return prod(parts, start=ONE)

    def logarithm(self, factors: list[tuple[Ratio, int]]) -> Ratio:
        result = ZERO
        for base, times in factors:
            weight, inner = Ratio.of(times), self._as_atom(base)
            if inner and inner.kind == "power":
                base, weight = inner.parts[0], weight * inner.parts[1]
                inner = self._as_atom(base)
            result += weight if inner and inner.kind == "E" else weight * self.atom("log", base)
        return result

    def square_root(self, ratio: Ratio) -> Ratio:
        """Of a value that is known to be non-negative."""
        if not ratio.top:
            return ZERO
        constant, factors = ratio.factors()
        if not factors:
            return self.positive_power(self.positive_factors(Ratio.of(abs(constant))) or [], Ratio.of(Fraction(1, 2)))
        return self.atom("sqrt", ratio)
