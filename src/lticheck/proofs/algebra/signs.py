"""What follows from polynomial equations and inequalities.

A sign is shown by factoring, or by adding the known rows, their products and the negated claim up to 0 > 0. What is
shown of a ratio is shown of its top. The checker knows a comparison by the difference of its sides, however written.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import floor, gcd, lcm
from typing import NamedTuple

from lticheck.proofs.algebra.ratios import (
    ONE,
    RING,
    Monomial,
    Ratio,
    RingElement,
    atoms_of,
    common_bottom,
    factorise,
    fraction,
    powers,
)
from lticheck.proofs.algebra.steps import NIL, Later, Shown, by_sign, joined
from lticheck.proofs.simplex import cancelling_weights
from lticheck.verifier.proofs.terms import Term, make, number
from lticheck.verifier.proofs.writing import Step

MAX_PAIR = 150
_RELATIONS = {">=": "<=", ">": "<", "==": "==", "!=": "!="}


class Factor(NamedTuple):
    """Part of a visible product. Without a proof it is a square, the denied claim, or a multiplier of an equation."""

    poly: RingElement
    proof: Shown | None = None
    squared: bool = False


Product = Sequence[Factor]


class Row(NamedTuple):
    """A polynomial that is ">=", ">" or "==" zero, as the product of its factors shows."""

    poly: RingElement
    kind: str
    factors: Callable[[], Product]


class Known:
    __slots__ = ("kind", "proof", "ratio", "row")

    def __init__(self, ratio: Ratio, kind: str, proof: Shown | None) -> None:
        self.ratio, self.kind, self.proof = ratio, kind, proof
        self.row = Row(ratio.top, kind, [Factor(ratio.top, proof)].copy)


@lru_cache(maxsize=2048)
def _weights(rows: tuple[tuple[RingElement, str], ...]) -> dict[int, Fraction] | None:
    """Under which 1, the rows and the negated equations add up to 0 > 0."""
    polys = [RING.one, *(poly for poly, _ in rows), *(-poly for poly, kind in rows if kind == "==")]
    strict = [True, *(kind == ">" for _, kind in rows)] + [False] * (len(polys) - len(rows) - 1)
    absurd = next((index for index, poly in enumerate(polys) if strict[index] and not poly), None)
    return cancelling_weights(polys, strict) if absurd is None else {absurd: Fraction(1)}


def _tied_to(atoms: set[int], rows: list[Row]) -> list[Row]:
    """Those that share an atom with these, directly or through each other. Few rows make a question that recurs."""
    mentions, known = [atoms_of(row.poly) for row in rows], -1
    while known < len(atoms):
        known, atoms = len(atoms), atoms.union(*(its for its in mentions if its & atoms))
    return [row for row, its in zip(rows, mentions, strict=True) if its & atoms]


@lru_cache(maxsize=65536)
def _as_poly(monomial: Monomial) -> RingElement:
    return RING.one.mul_monom(monomial)


def _constant(value: Fraction | int) -> Factor:
    return Factor(Ratio.of(value).top)


class Signs:
    def __init__(self) -> None:
        self.known: list[Known] = []
        self.atom_terms: list[Term] = []
        self.integers: set[int] = set()
        self.nonzero: dict[RingElement, Shown] = {}
        self.positive: dict[RingElement, Shown] = {}
        """Every factor of a ratio's bottom is here."""
        self._atom_signs: dict[int, tuple[str, Shown | None]] = {}
        self._signs: dict[tuple[RingElement, str], tuple[int, Shown]] = {}
        self._about_indices: list[Known] = []
        self._of_indices: dict[tuple[RingElement, str], Shown | None] = {}
        self._terms: dict[RingElement, Term] = {}

    def term(self, poly: RingElement) -> Term:
        if poly not in self._terms:
            parts = []
            for monomial, weight in poly.items():
                atoms = ((self.atom_terms[atom], times) for atom, times in powers(monomial))
                factors = [x if times == 1 else make("**", x, number(times)) for x, times in atoms]
                parts.append(joined("*", factors if weight == 1 else [number(fraction(weight)), *factors]))
            self._terms[poly] = joined("+", parts)
        return self._terms[poly]

    def comparison(self, poly: RingElement, kind: str) -> Term:
        return make(_RELATIONS[kind], NIL, self.term(poly))

    def positives(self, bottom: Counter[RingElement]) -> list[Factor]:
        return [Factor(poly, self.positive[poly]) for poly in bottom.elements()]

    def visible(self, products: Iterable[Product]) -> tuple[Term, list[Step]]:
        """A sum of products, and the facts that show its sign."""
        parts, facts = [], list[Step]()
        for factors in products:
            terms = ((self.term(x.poly), x.squared) for x in factors if x.poly != RING.one)
            parts.append(joined("*", [make("*", x, x) if squared else x for x, squared in terms]))
            facts += [x.proof() for x in factors if x.proof]
        return joined("+", parts), list(dict.fromkeys(facts))

    def since(
        self, poly: RingElement, kind: str, products: Callable[[], Iterable[Product]], scale: Product = ()
    ) -> Shown:
        """The polynomial has this sign, since its product with the scale is the sum of the products."""

        def build() -> Step:
            (total, facts), (weight, more) = self.visible(products()), self.visible([scale])
            return by_sign(self.comparison(poly, kind), [*facts, *more], total, weight)

        return Later(build)

    def _by_facts(self, poly: RingElement, kind: str, *facts: Shown) -> Shown:
        """The polynomial has this sign, since it is a constant or the facts leave it no other."""
        return Later(lambda: by_sign(self.comparison(poly, kind), [fact() for fact in facts]))

    def add(self, ratio: Ratio, kind: str, proof: Shown) -> None:
        before, top = len(self.known), ratio.top
        if kind == "!=" and top:
            for factor, _ in factorise(top)[1]:
                self.nonzero.setdefault(factor, self.divides(factor, top, proof))
            for side in (ratio, -ratio):
                if weakly := self.shows(side, ">=", quick=True):
                    strictly = self._by_facts(side.top, ">", proof, weakly)
                    self.known.append(self._rounded(Known(side, ">", strictly)))
        elif top or kind in (">", "!="):
            self.known.append(self._rounded(Known(ratio, ">" if kind == "!=" else kind, proof)))
        if about_indices := [x for x in self.known[before:] if x.ratio.atoms() <= self.integers]:
            self._about_indices += about_indices
            self._of_indices = {question: shown for question, shown in self._of_indices.items() if shown}
        if any(x.ratio.top.is_linear for x in self.known[before:]):
            self._atom_signs = {atom: found for atom, found in self._atom_signs.items() if found[0] == ">"}

    def divides(self, factor: RingElement, product: RingElement, proof: Shown) -> Shown:
        """A factor of what is not zero is not zero."""
        if factor == product:
            return proof
        return Later(
            lambda: self.since(factor, "!=", lambda: [[Factor(product, proof)]], [Factor(product.exquo(factor))])()
        )

    def contradiction(self) -> Shown | None:
        return self._refuted(RING.zero, ">", [x.row for x in self.known])

    def shows(self, ratio: Ratio, kind: str, quick: bool = False) -> Shown | None:
        """That `ratio` is ">=", ">", "==" or "!=" zero. None only says that this was not shown."""
        top = ratio.top
        if top.is_ground and {">=": top.LC >= 0, ">": top.LC > 0, "==": not top, "!=": bool(top)}[kind]:
            return self._by_facts(top, kind)
        if kind == "!=":
            return self._by_nonzero_factors(top, quick)
        if kind == "==":
            return self._vanishes(ratio, quick)
        if quick and not ratio.bottom and atoms_of(top) <= self.integers:  # About indices, and asked very often.
            if (top, kind) not in self._of_indices:
                self._of_indices[top, kind] = self._refutes(self._about_indices, ratio, kind)
            return self._of_indices[top, kind]
        if (shown := self._refutes(self.known, ratio, kind)) or quick:
            return shown
        known, reduced, back = self._eliminate(ratio)
        changed = reduced.top != top
        return (
            back(self._refutes(known, reduced, kind) or self._by_factors(reduced.top, kind), kind)
            or (self._by_factors(top, kind) if changed else None)
            or back(self._refutes(known, reduced, kind, products=True), kind)
            or (self._refutes(self.known, ratio, kind, products=True) if changed else None)
        )

    def _vanishes(self, ratio: Ratio, quick: bool) -> Shown | None:
        if not quick:
            _, reduced, back = self._eliminate(ratio)
            if not reduced.top:
                return back(self.shows(reduced, "=="), "==")
        if (above := self.shows(ratio, ">=", quick)) and (below := self.shows(-ratio, ">=", quick)):
            return self._by_facts(ratio.top, "==", above, below)
        return None

    def sign(self, poly: RingElement, kind: str, quick: bool = False) -> tuple[int, Shown] | None:
        """1 or -1, if that multiple of an irreducible `poly` is shown to be ">" or ">=" zero."""
        if (poly, kind) in self._signs:
            return self._signs[poly, kind]
        linear = [x for x in self.known if x.ratio.top.is_linear and not x.ratio.bottom]
        attempts = [(linear, False), (self.known, False), (self.known, True)]
        for known, products in attempts[: 3 - quick]:
            for sign in (1, -1):
                if shown := self._refutes(known, Ratio(poly * sign), kind, products):
                    self._signs[poly, kind] = sign, shown
                    return sign, shown
        return None

    def _by_nonzero_factors(self, poly: RingElement, quick: bool) -> Shown | None:
        constant, factors = factorise(poly) if poly else (Fraction(1), ((poly, 1),))
        product = [_constant(constant)]
        for factor, exponent in factors:
            if not (shown := self._excludes_zero(factor, quick)):
                whole = self.sign(poly, ">", quick) if len(factors) > 1 else None
                return self._by_facts(poly, "!=", whole[1]) if whole else None
            product += [Factor(factor, shown)] * exponent
        return self.since(poly, "!=", lambda: [product])

    def _excludes_zero(self, factor: RingElement, quick: bool) -> Shown | None:
        """That it is positive, negative or not zero."""
        shown = (
            self.nonzero.get(factor) or self.shows(Ratio(factor), ">", True) or self.shows(Ratio(-factor), ">", True)
        )
        if shown or quick:
            return shown
        return found[1] if (found := self.sign(factor, ">")) else None

    def _by_factors(self, poly: RingElement, kind: str) -> Shown | None:
        if poly.is_ground:
            return None
        constant, factors = factorise(poly)
        if len(factors) == 1 and factors[0][1] == 1:
            return None
        product, hard = list[Factor](), []
        for factor, exponent in factors:
            if exponent % 2 == 0:
                shown = self._excludes_zero(factor, quick=False) if kind == ">" else None
                if kind == ">" and not shown:
                    return None
                product += [Factor(factor, shown, squared=True)] * (exponent // 2)
            elif found := self.sign(factor, kind, quick=True):
                constant, product = constant * found[0], product + [Factor(factor * found[0], found[1])] * exponent
            else:
                hard.append((factor, exponent))
        for factor, exponent in reversed(hard):
            if factor is not hard[0][0]:
                found = self.sign(factor, kind)
            else:  # The others have settled which sign it needs.
                sign = 1 if constant > 0 else -1
                shown = self._refutes(self.known, Ratio(factor * sign), kind, products=True)
                found = (sign, shown) if shown else None
            if not found:
                return None
            constant, product = constant * found[0], product + [Factor(factor * found[0], found[1])] * exponent
        return self.since(poly, kind, lambda: [[_constant(constant), *product]]) if constant > 0 else None

    def _rounding(self, ratio: Ratio, kind: str) -> tuple[RingElement, Fraction, Fraction] | None:
        """An inequality between integers is rounded: 2i > 1 becomes i - 1 >= 0.

        Returns the rounded polynomial z, and u and c such that the given one is u (z + 1 - c).
        """
        poly = ratio.top
        whole = all(atom in self.integers for monomial in poly for atom, _ in powers(monomial))
        if kind == "==" or ratio.bottom or poly.is_ground or not whole:
            return None
        offset = poly.get(RING.zero_monom, RING.domain.zero)
        rest = poly - offset
        unit = RING.domain(
            gcd(*(int(c.numerator) for c in rest.values())), lcm(*(int(c.denominator) for c in rest.values()))
        )
        shift = fraction(offset / unit)
        rounded = -floor(-shift) - 1 if kind == ">" else floor(shift)
        return rest.quo_ground(unit) + rounded, fraction(unit), rounded + 1 - shift

    def _rounded(self, known: Known) -> Known:
        if not (found := self._rounding(known.ratio, known.kind)):
            return known
        poly, unit, rest = found
        if poly == known.ratio.top:
            return known
        products = [[_constant(1 / unit), Factor(known.ratio.top, known.proof)], [Factor(-poly - 1)], [_constant(rest)]]
        return Known(Ratio(poly), ">=", Later(lambda: self._witnessed(self.comparison(poly, ">="), products)))

    def _witnessed(self, goal: Term, products: Iterable[Product]) -> Step:
        witness, facts = self.visible(products)
        return Step("witness", facts, [goal, witness])

    def _refuted(self, poly: RingElement, kind: str, rows: list[Row]) -> Shown | None:
        """The polynomial has this sign, since the rows, among which is its denial, contradict each other."""
        by_key = {row[:2]: row for row in reversed(rows)}
        rows = list(reversed(by_key.values()))
        if (weights := _weights(tuple(row[:2] for row in rows))) is None:
            return None

        def build() -> Step:
            signed = [
                (1, Row(RING.one, ">", list)),
                *((1, x) for x in rows),
                *((-1, x) for x in rows if x.kind == "=="),
            ]
            used = ((*signed[index], weight) for index, weight in weights.items() if weight)
            products = ([_constant(sign * fraction(weight)), *row.factors()] for sign, row, weight in used)
            return self._witnessed(self.comparison(poly, kind), products)

        return Later(build)

    def _refutes(self, known: list[Known], claim: Ratio, kind: str, products: bool = False) -> Shown | None:
        denial = Known(-claim, ">" if kind == ">=" else ">=", None)
        found = self._rounding(denial.ratio, denial.kind)
        if not found or found[0] == denial.ratio.top or (kind == ">=" and found[0] == denial.ratio.top - 1):
            last = Known(Ratio(found[0]), ">=", None) if found else denial
            return self._refuted(claim.top, kind, self._rows([*known, last], products))
        poly, unit, rest = found
        if not (below := self._refuted(-poly, ">", self._rows([*known, Known(Ratio(poly), ">=", None)], products))):
            return None
        parts = [[_constant(1 / unit), Factor(denial.ratio.top)], [Factor(-poly - 1, below)], [_constant(rest)]]
        return Later(lambda: self._witnessed(self.comparison(claim.top, kind), parts))

    def _rows(self, known: list[Known], products: bool) -> list[Row]:
        """The last of those known is the denied claim."""
        rows = [x.row for x in known]
        extra = list(self._products(rows)) if products else []
        if bottom := common_bottom(x.ratio for x in known):
            common = [self._over(x, bottom) for x in (*known, Known(ONE, ">", None))]
            extra += common + (list(self._multiples(rows, common[-2].poly)) if products else [])
        rows += extra
        return [*rows, *self._monomial_rows(rows)]

    def _over(self, known: Known, bottom: Counter[RingElement]) -> Row:
        ratio = known.ratio
        return Row(
            ratio.over(bottom), known.kind, lambda: [*known.row.factors(), *self.positives(bottom - ratio.bottom)]
        )

    def _products(self, rows: list[Row]) -> Iterator[Row]:
        for x, y in combinations_with_replacement(rows, 2):
            if len(x.poly) * len(y.poly) <= MAX_PAIR:
                kinds = {x.kind, y.kind}
                kind = "==" if "==" in kinds else ">=" if ">=" in kinds else ">"
                yield Row(x.poly * y.poly, kind, lambda x=x, y=y: [*x.factors(), *y.factors()])  # type: ignore[misc]
        yield from self._multiples(rows, rows[-1].poly)

    def _multiples(self, rows: list[Row], target: RingElement) -> Iterator[Row]:
        """The rows, times the monomials that make them meet a monomial of the target."""
        for row in rows:
            for monomial in dict.fromkeys(RING.monomial_div(wanted, own) for wanted in target for own in row.poly):
                if monomial is not None:
                    sign, factors = (
                        ("==", [Factor(_as_poly(monomial))]) if row.kind == "==" else self._monomial_sign(monomial)
                    )
                    if sign:
                        kind = row.kind if sign == ">" else sign
                        yield Row(row.poly.mul_monom(monomial), kind, lambda x=row, more=factors: [*x.factors(), *more])  # type: ignore[misc]

    def _monomial_rows(self, rows: list[Row]) -> Iterator[Row]:
        for monomial in dict.fromkeys(monomial for row in rows for monomial in row.poly):
            if sum(monomial) > 1 and (found := self._monomial_sign(monomial))[0]:
                yield Row(_as_poly(monomial), found[0], found[1].copy)

    def _monomial_sign(self, monomial: Monomial) -> tuple[str, list[Factor]]:
        kind, factors = ">", list[Factor]()
        for atom, exponent in powers(monomial):
            x, (sign, proof) = RING.gens[atom], self._atom_sign(atom)
            if sign:
                factors += [Factor(x, proof)] * exponent
            elif exponent % 2:
                return "", []
            else:
                sign = ">" if x in self.nonzero else ">="
                factors += [Factor(x, self.nonzero.get(x), squared=True)] * (exponent // 2)
            kind = ">=" if sign == ">=" else kind
        return kind, factors

    def _atom_sign(self, atom: int) -> tuple[str, Shown | None]:
        if atom not in self._atom_signs:
            x, rows = RING.gens[atom], _tied_to({atom}, [x.row for x in self.known if x.ratio.top.is_linear])
            weakly = self._refuted(x, ">=", [*rows, Known(Ratio(-x), ">", None).row])
            strictly = weakly and self._refuted(x, ">", [*rows, Known(Ratio(-x), ">=", None).row])
            self._atom_signs[atom] = (">", strictly) if strictly else (">=" if weakly else "", weakly)
        return self._atom_signs[atom]

    def _eliminate(self, claim: Ratio) -> tuple[list[Known], Ratio, Callable[[Shown | None, str], Shown | None]]:
        """Use each equation to rewrite a power of one atom everywhere. The last result undoes that for a proof."""
        known, history = list(self.known), list[tuple[RingElement, RingElement, Known, Product]]()
        in_bottoms = Ratio(RING.one, common_bottom([claim, *(x.ratio for x in known)])).atoms()
        for _ in range(2):  # A later rewrite can bring back a square that an earlier one removed.
            for place in range(len(known)):
                equation = known[place]
                if equation.kind == "==" and (rule := self._solve(equation.ratio.top, in_bottoms)):
                    in_bottoms |= Ratio(RING.one, rule[2].bottom).atoms()
                    known = [self._rewritten(x, equation, rule) for x in known]
                    known[place] = equation if rule[1] > 1 else known[place]
                    before, (claim, scale) = claim, _rewrite(claim, *rule)
                    if claim is not before:
                        history.append((before.top, claim.top, equation, self.positives(scale)))

        def back(shown: Shown | None, kind: str) -> Shown | None:
            for old, new, equation, scale in reversed(history) if shown else ():
                shown = self._restored(old, new, equation, scale, kind, shown)
            return shown

        return [x for x in known if x.ratio.top or x.kind == ">"], claim, back

    def _restored(
        self, old: RingElement, new: RingElement, equation: Known, scale: Product, kind: str, shown: Shown | None
    ) -> Shown:
        return self.since(old, kind, lambda: [[Factor(new, shown)], _multiple(equation, old, scale, new)], scale)

    def _rewritten(self, known: Known, equation: Known, rule: tuple[int, int, Ratio]) -> Known:
        ratio, bottom = _rewrite(known.ratio, *rule)
        if ratio is known.ratio:
            return known

        def products() -> list[Product]:
            old, scale = known.ratio.top, self.positives(bottom)
            return [[Factor(old, known.proof), *scale], [_constant(-1), *_multiple(equation, old, scale, ratio.top)]]

        return Known(ratio, known.kind, self.since(ratio.top, known.kind, products))

    def _solve(self, poly: RingElement, excluded: set[int]) -> tuple[int, int, Ratio] | None:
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
            if found := self.sign(coefficient, ">", quick=True):
                self.positive.setdefault(coefficient * found[0], found[1])
                value = Ratio(rest * found[0])
                value.bottom = Counter({coefficient * found[0]: 1})  # Also under a 0, since the steps scale by it.
                return -negated, degree, value
        return None


def _rewrite(ratio: Ratio, atom: int, degree: int, value: Ratio) -> tuple[Ratio, Counter[RingElement]]:
    """With the value for atom ** degree, and the factors by which that has multiplied the top."""
    highest = max((monomial[atom] for monomial in ratio.top), default=0)
    if highest < degree:
        return ratio, Counter()
    top, scale = RING.zero, Counter(dict.fromkeys(value.bottom, highest // degree))
    for exponent in range(highest + 1):
        part = ratio.top.coeff_wrt(atom, exponent) * RING.gens[atom] ** (exponent % degree)
        top += (Ratio(part) * value ** (exponent // degree)).over(scale)
    return Ratio(top, ratio.bottom + scale), scale


def _multiple(equation: Known, old: RingElement, scale: Product, new: RingElement) -> Product:
    """The multiple of the equation that is the old polynomial, scaled, less the new one."""
    for factor in scale:
        old = old * factor.poly
    return [Factor((old - new).exquo(equation.ratio.top)), Factor(equation.ratio.top, equation.proof)]
