"""What follows from polynomial equations and inequalities.

A sign is shown by factoring, or by adding the known rows, their products and the negated claim up to 0 > 0.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from math import floor, gcd, lcm

from lticheck.proofs.ratios import (
    ONE,
    RING,
    Monomial,
    Poly,
    Ratio,
    atoms_of,
    common_bottom,
    factorise,
    fraction,
    powers,
)
from lticheck.proofs.simplex import cancelling_weights

Row = tuple[Poly, str]
"""A polynomial that is ">=", ">" or "==" zero."""
MAX_PAIR = 150


@lru_cache(maxsize=8192)
def _contradictory(rows: tuple[Row, ...]) -> bool:
    polys = [RING.one, *(poly for poly, _ in rows), *(-poly for poly, kind in rows if kind == "==")]
    strict = [True, *(kind == ">" for _, kind in rows)] + [False] * (len(polys) - len(rows) - 1)
    if any(is_strict and not poly for poly, is_strict in zip(polys, strict, strict=True)):
        return True
    weights = cancelling_weights(polys, strict)
    return (
        weights is not None
        and all(weight >= 0 for weight in weights.values())
        and any(weight > 0 and strict[index] for index, weight in weights.items())
        and not sum((polys[index] * weight for index, weight in weights.items()), RING.zero)
    )


def _tied_to(atoms: set[int], rows: list[Row]) -> tuple[Row, ...]:
    """Those that share an atom with these, directly or through each other. Few rows make a question that recurs."""
    mentions, known = [atoms_of(poly) for poly, _ in rows], -1
    while known < len(atoms):
        known, atoms = len(atoms), atoms.union(*(its for its in mentions if its & atoms))
    return tuple(row for row, its in zip(rows, mentions, strict=True) if its & atoms)


@lru_cache(maxsize=65536)
def _as_poly(monomial: Monomial) -> Poly:
    return RING.one.mul_monom(monomial)


class Signs:
    def __init__(self) -> None:
        self.known: list[tuple[Ratio, str]] = []
        self.integers: set[int] = set()
        self.nonzero: set[Poly] = set()
        self._atom_signs: dict[int, str] = {}
        self._signs: dict[tuple[Poly, str], int] = {}

    def add(self, ratio: Ratio, kind: str) -> None:
        before = len(self.known)
        if kind == "!=" and ratio.top:
            self.nonzero.update(factor for factor, _ in factorise(ratio.top)[1])
            self.known += [self._row(side, ">") for side in (ratio, -ratio) if self.shows(side, ">=", quick=True)]
        elif ratio.top or kind in (">", "!="):
            self.known.append(self._row(ratio, ">" if kind == "!=" else kind))
        if any(row.top.is_linear for row, _ in self.known[before:]):
            self._atom_signs = {atom: sign for atom, sign in self._atom_signs.items() if sign == ">"}

    def contradictory(self) -> bool:
        return _contradictory(tuple((ratio.top, kind) for ratio, kind in self.known))

    def shows(self, ratio: Ratio, kind: str, quick: bool = False) -> bool:
        """Whether `ratio` is ">=", ">", "==" or "!=" zero. False only says that this was not shown."""
        if ratio.top.is_ground and {">=": ratio.top.LC >= 0, ">": ratio.top.LC > 0, "==": not ratio.top}.get(kind):
            return True
        if kind == "!=":
            factors = factorise(ratio.top)[1] if ratio.top else ((ratio.top, 1),)
            return all(self._is_nonzero(factor, quick) for factor, _ in factors) or (
                len(factors) > 1 and bool(self.sign(ratio.top, ">", quick))
            )
        if kind == "==":
            if not quick and not self._eliminate(self.known, ratio)[1].top:
                return True
            return self.shows(ratio, ">=", quick) and self.shows(-ratio, ">=", quick)
        if quick and atoms_of(ratio.top) <= self.integers:  # A question about indices, asked very often.
            return self._refutes([row for row in self.known if row[0].atoms() <= self.integers], ratio, kind)
        if self._refutes(self.known, ratio, kind):
            return True
        if quick:
            return False
        known, reduced = self._eliminate(self.known, ratio)
        return (
            self._refutes(known, reduced, kind)
            or self._by_factors(reduced.top, kind)
            or (reduced.top != ratio.top and self._by_factors(ratio.top, kind))
            or self._refutes(known, reduced, kind, products=True)
            or (reduced.top != ratio.top and self._refutes(self.known, ratio, kind, products=True))
        )

    def sign(self, poly: Poly, kind: str, quick: bool = False) -> int:
        """1 or -1 if that multiple of an irreducible `poly` is shown to be ">" or ">=" zero; otherwise 0."""
        if (poly, kind) in self._signs:
            return self._signs[poly, kind]
        linear = [row for row in self.known if row[0].top.is_linear and not row[0].bottom]
        attempts = [(linear, False), (self.known, False), (self.known, True)]
        for known, products in attempts[: 3 - quick]:
            for sign in (1, -1):
                if self._refutes(known, Ratio(poly * sign), kind, products):
                    self._signs[poly, kind] = sign
                    return sign
        return 0

    def _is_nonzero(self, factor: Poly, quick: bool) -> bool:
        return (
            factor in self.nonzero
            or any(self.shows(Ratio(side), ">", quick=True) for side in (factor, -factor))
            or (not quick and bool(self.sign(factor, ">")))
        )

    def _by_factors(self, poly: Poly, kind: str) -> bool:
        if poly.is_ground:
            return False
        product, factors = factorise(poly)
        if len(factors) == 1 and factors[0][1] == 1:
            return False
        hard = []
        for factor, exponent in factors:
            if exponent % 2 == 0:
                if kind == ">" and not self._is_nonzero(factor, quick=False):
                    return False
            elif sign := self.sign(factor, kind, quick=True):
                product *= sign
            else:
                hard.append(factor)
        for factor in hard[1:]:
            product *= self.sign(factor, kind)
        if hard and product:
            return self._refutes(self.known, Ratio(hard[0] if product > 0 else -hard[0]), kind, products=True)
        return product > 0

    def _row(self, ratio: Ratio, kind: str) -> tuple[Ratio, str]:
        """An inequality between integers is rounded: 2i > 1 becomes i >= 1."""
        poly = ratio.top
        whole = all(atom in self.integers for monomial in poly for atom, _ in powers(monomial))
        if kind == "==" or ratio.bottom or poly.is_ground or not whole:
            return ratio, kind
        offset = poly.get(RING.zero_monom, RING.domain.zero)
        rest = poly - offset
        unit = RING.domain(
            gcd(*(int(c.numerator) for c in rest.values())), lcm(*(int(c.denominator) for c in rest.values()))
        )
        shift = fraction(offset / unit)
        return Ratio(rest.quo_ground(unit) + (-floor(-shift) - 1 if kind == ">" else floor(shift))), ">="

    def _refutes(self, known: list[tuple[Ratio, str]], claim: Ratio, kind: str, products: bool = False) -> bool:
        ratios = [*known, self._row(-claim, ">" if kind == ">=" else ">=")]
        rows = [(ratio.top, kind) for ratio, kind in ratios]
        extra = list(self._products(rows)) if products else []
        if bottom := common_bottom(ratio for ratio, _ in ratios):
            common = [(ratio.over(bottom), kind) for ratio, kind in [*ratios, (ONE, ">")]]
            extra += common + (list(self._multiples(rows, common[-2][0])) if products else [])
        rows += extra
        return _contradictory(tuple(dict.fromkeys([*rows, *self._monomial_rows(rows)])))

    def _products(self, rows: list[Row]) -> Iterator[Row]:
        for (first, first_kind), (second, second_kind) in combinations_with_replacement(rows, 2):
            if len(first) * len(second) <= MAX_PAIR:
                kinds = {first_kind, second_kind}
                yield first * second, "==" if "==" in kinds else ">=" if ">=" in kinds else ">"
        yield from self._multiples(rows, rows[-1][0])

    def _multiples(self, rows: list[Row], target: Poly) -> Iterator[Row]:
        """The rows, times the monomials that make them meet a monomial of the target."""
        for poly, kind in rows:
            for factor in dict.fromkeys(RING.monomial_div(wanted, own) for wanted in target for own in poly):
                if factor is not None and (sign := "==" if kind == "==" else self._monomial_sign(factor)):
                    yield poly.mul_monom(factor), kind if sign == ">" else sign

    def _monomial_rows(self, rows: list[Row]) -> Iterator[Row]:
        for monomial in dict.fromkeys(monomial for poly, _ in rows for monomial in poly):
            if sum(monomial) > 1 and (sign := self._monomial_sign(monomial)):
                yield _as_poly(monomial), sign

    def _monomial_sign(self, monomial: Monomial) -> str:
        signs = set()
        for atom, exponent in powers(monomial):
            signs.add(
                self._atom_sign(atom) or ("" if exponent % 2 else ">" if RING.gens[atom] in self.nonzero else ">=")
            )
        return "" if "" in signs else ">=" if ">=" in signs else ">"

    def _atom_sign(self, atom: int) -> str:
        if atom not in self._atom_signs:
            rows = _tied_to({atom}, [(ratio.top, kind) for ratio, kind in self.known if ratio.top.is_linear])
            below = -RING.gens[atom]
            self._atom_signs[atom] = (
                ""
                if not _contradictory((*rows, (below, ">")))
                else ">"
                if _contradictory((*rows, (below, ">=")))
                else ">="
            )
        return self._atom_signs[atom]

    def _eliminate(self, known: list[tuple[Ratio, str]], claim: Ratio) -> tuple[list[tuple[Ratio, str]], Ratio]:
        """Use each equation to rewrite a power of one atom everywhere."""
        known = list(known)
        in_bottoms = Ratio(RING.one, common_bottom([claim, *(ratio for ratio, _ in known)])).atoms()
        for _ in range(2):  # A later rewrite can bring back a square that an earlier one removed.
            for place in range(len(known)):
                equation, kind = known[place]
                if kind == "==" and (rule := self._solve(equation.top, in_bottoms)):
                    in_bottoms |= Ratio(RING.one, rule[2].bottom).atoms()
                    known = [(_rewrite(ratio, *rule), kind) for ratio, kind in known]
                    known[place] = (equation if rule[1] > 1 else known[place][0], "==")
                    claim = _rewrite(claim, *rule)
        return [(ratio, kind) for ratio, kind in known if ratio.top or kind == ">"], claim

    def _solve(self, poly: Poly, excluded: set[int]) -> tuple[int, int, Ratio] | None:
        """Read poly = 0 as atom ** degree = value, preferring a first power, a constant coefficient and a late atom."""
        degrees: dict[int, set[int]] = {}
        for monomial in poly:
            for atom, exponent in powers(monomial):
                degrees.setdefault(atom, set()).add(exponent)
        options = [
            (degree, not (coefficient := poly.coeff_wrt(atom, degree)).is_ground, -atom, coefficient)
            for atom, (degree, *others) in degrees.items()
            if not others and (atom not in excluded or degree > 1)
        ]
        for degree, varies, negated, coefficient in sorted(
            options, key=lambda option: (option[1], option[0], option[2])
        ):
            rest = -poly.coeff_wrt(-negated, 0)
            if not varies:
                return -negated, degree, Ratio(rest.quo_ground(coefficient.LC))
            if sign := self.sign(coefficient, ">", quick=True):
                return -negated, degree, Ratio(rest * sign, Counter({coefficient * sign: 1}))
        return None


def _rewrite(ratio: Ratio, atom: int, degree: int, value: Ratio) -> Ratio:
    highest = max((monomial[atom] for monomial in ratio.top), default=0)
    if highest < degree:
        return ratio
    result = Ratio(RING.zero)
    for exponent in range(highest + 1):
        part = ratio.top.coeff_wrt(atom, exponent) * RING.gens[atom] ** (exponent % degree)
        result += Ratio(part, ratio.bottom) * value ** (exponent // degree)
    return result
