"""Quotients, powers and logarithms of rational functions. Each law is applied only once its side condition is shown."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from flint import arb, fmpq, fmpz

from lticheck.errors import Unproved
from lticheck.exact.precision import working_precision
from lticheck.proofs.algebra.exponentials import E, Exponential
from lticheck.proofs.algebra.ratios import (
    MAX_ATOMS,
    ONE,
    RING,
    ZERO,
    Ratio,
    RingElement,
    atoms_of,
    factorise,
    fraction,
)
from lticheck.proofs.algebra.signs import Factor
from lticheck.proofs.algebra.steps import NIL, UNITY, Later, Shown, equal, joined, law, rewritten
from lticheck.proofs.algebra.values import Reading, Value, Values, as_it_is, by_law, combined, computed, identity
from lticheck.verifier.proofs.terms import Term, make, number
from lticheck.verifier.proofs.writing import Step

MAX_EXPONENT = 2000
Factors = list[tuple[Ratio, int]]
"""Positive numbers, each with a whole exponent."""
MINUS_ONE = number(-1)


@dataclass(frozen=True)
class Atom:
    """A quantity that the algebra treats as a variable."""

    kind: str
    parts: tuple[Ratio, ...]
    term: Term


@lru_cache(maxsize=256)
def _constant_bounds(term: Term, *argument: Fraction) -> list[tuple[Fraction, Step]]:
    """A rational below pi, e or the logarithm of a rational, and one above it."""
    with working_precision(128):
        ball = (
            arb(fmpq(*argument[0].as_integer_ratio())).log()
            if argument
            else arb.pi()
            if term is not E
            else arb.const_e()
        )
        ends = (ball * 2**50).lower().floor().unique_fmpz(), (ball * 2**50).upper().ceil().unique_fmpz()
    low, high = (Fraction(int(end), 2**50) for end in ends)
    bounds = make("<=", number(low), term), make("<=", term, number(high))
    return [(end, Step("enclosure", [], [bound])) for end, bound in zip((low, high), bounds, strict=True)]


class Atoms(Values):
    def __init__(self) -> None:
        super().__init__()
        self.table: list[Atom] = []
        self._by_key: dict[Any, Ratio] = {}
        self._bases: dict[Any, tuple[Ratio, Shown]] = {}
        self._arguments: dict[Any, Ratio] = {}
        self._exponentials: dict[Any, Exponential] = {}

    def atom(self, kind: str, key: Any, term: Term, *parts: Ratio) -> Ratio:
        """Equal keys mean equal values. The first term to have a key stands for them all."""
        if (kind, key) not in self._by_key:
            if len(self.table) == MAX_ATOMS:
                raise Unproved(f"the step involves more than {MAX_ATOMS} different quantities")
            self._by_key[kind, key] = made = Ratio(RING.gens[len(self.table)])
            self.table.append(Atom(kind, parts, term))
            self.signs.atom_terms.append(term)
            self._describe(made, self.table[-1])
        return self._by_key[kind, key]

    def _describe(self, made: Ratio, atom: Atom) -> None:
        """Record what is known of a new atom."""
        kind, parts, term, add = atom.kind, atom.parts, atom.term, self.signs.add
        if kind == "integer":
            self.signs.integers |= made.atoms()
        elif kind == "power":
            add(made, ">", Later(lambda: self._exponential(made).positive()))
            if (exponent := parts[1].constant()) is not None:
                # The numerator is negative for x / |x| when x < 0.
                left, right = [(parts[0], exponent.numerator)], [(made, exponent.denominator)]
                root = Later(lambda: self._as_exponential(left).equals(self._as_exponential(right)))
                self.learn("==", self._product(left), self._product(right), root)
        elif kind == "sign":
            n = term.args[1]
            square = Later(lambda: law("power-of-minus-one", [NIL, n, n, make("negative", n)]))
            self.signs.nonzero[made.top] = self.signs.since(
                made.top,
                "!=",
                lambda: [[Factor(RING.one)], [Factor((made * made - ONE).top, square)]],
                [Factor(made.top)],
            )
            add(made * made - ONE, "==", square)
        elif kind in ("sin", "cos"):
            circle = Later(lambda: law("circle", term.args))
            add(ONE - made, ">=", circle)
            add(ONE + made, ">=", circle)
            if other := self._by_key.get(("cos" if kind == "sin" else "sin", parts[0].key())):
                add(made * made + other * other - ONE, "==", circle)
        if kind in ("PI", "E", "log") and all(part.constant() is not None for part in parts):
            (low, above), (high, below) = _constant_bounds(term, *(part.constant() for part in parts))
            add(made - Ratio.of(low), ">=", lambda: above)
            add(Ratio.of(high) - made, ">=", lambda: below)

    def function(self, op: str, term: Term, argument: Value) -> tuple[Value, Value]:
        """The atom for a function of one number, and the argument as that atom writes it."""
        key = argument.ratio.key()
        written = self.of(self._arguments.setdefault(key, argument.ratio))
        standing = make(op, self.term(written.ratio))
        value = self.of(self.atom(op, key, standing, written.ratio))
        return by_law(term, lambda: equal(term, standing, [identity(argument.read(), written.read())]), value), written

    def reciprocal(self, ratio: Ratio) -> Ratio | None:
        """None unless the value is shown to be non-zero."""
        if not ratio.top:
            return None
        signs, (constant, factors) = self.signs, factorise(ratio.top)
        top, bottom = Ratio.of(1 / constant).over(ratio.bottom), Counter[RingElement]()
        for factor, exponent in factors:
            if factor not in signs.nonzero and (found := signs.sign(factor, ">")):
                top, divisor, positive = top * found[0] ** exponent, factor * found[0], found[1]
            else:
                shown = signs.shows(Ratio(factor), "!=")
                if not shown and (whole := signs.shows(Ratio(ratio.top), "!=")):
                    shown = signs.divides(factor, ratio.top, whole)
                if not shown:
                    return None
                top, divisor = top * factor**exponent, factor * factor
                positive = signs.since(divisor, ">", [[Factor(factor, shown, squared=True)]].copy)
            signs.positive.setdefault(divisor, positive)
            bottom[divisor] += exponent
        return Ratio(top, bottom)

    def quotient(self, term: Term, top: Value, divisor: Value) -> Value | None:
        if (inverse := self.reciprocal(divisor.ratio)) is None:
            return None
        if term.args[1].op == "number":
            return computed(top.ratio * inverse, "/", top, divisor)
        written = self.of(inverse)

        def as_product() -> Step:
            unit = identity(combined("*", divisor.read(), written.read()), as_it_is(UNITY))
            return law("reciprocal", [*term.args, written.read().term], unit)

        return by_law(term, as_product, computed(top.ratio * inverse, "*", top, written))

    def whole_power(self, base: Ratio, exponent: int) -> Ratio:
        if abs(exponent) > MAX_EXPONENT:
            raise Unproved(f"the exponent {exponent} is too large to expand")
        inverse = self.reciprocal(base) if exponent < 0 else base
        if inverse is None:
            raise Unproved("the base of a negative power may be zero")
        return inverse ** abs(exponent)

    def _base(self, ratio: Ratio, positive: Shown | None) -> Ratio:
        """A positive number, as it was first written. So its logarithm is one term."""
        shown = self.concluded("<", self.of(ZERO), self.of(ratio), positive)
        assert shown
        return self._bases.setdefault(ratio.key(), (ratio, shown))[0]

    def positive_factors(self, ratio: Ratio) -> Factors | None:
        """Whose product is `ratio`, or None unless it is shown to be positive."""
        if not ratio.top:
            return None
        constant, factors = ratio.factors()
        found = []
        for factor, exponent in factors.items():
            if not (signed := self.signs.sign(factor, ">")):
                return [(self._base(ratio, shown), 1)] if (shown := self.signs.shows(ratio, ">")) else None
            constant *= Fraction(signed[0]) ** exponent
            found.append((self._base(Ratio(factor * signed[0]), signed[1]), exponent))
        if constant < 0:
            return None
        for whole, direction in ((constant.numerator, 1), (constant.denominator, -1)):
            for prime, times in ((Ratio.of(int(p)), int(k)) for p, k in fmpz(whole).factor_smooth(20)):
                found.append((self._base(prime, self.signs.shows(prime, ">")), direction * times))
        return found

    def _as_atom(self, ratio: Ratio) -> Atom | None:
        return self.table[min(atoms_of(ratio.top))] if ratio.top.is_generator and not ratio.bottom else None

    def _exponential(self, base: Ratio) -> Exponential:
        """Of a power's atom, of e, or of what `_base` gave."""
        if (key := base.key()) not in self._exponentials:
            atom = self._as_atom(base)
            if atom and atom.kind == "power":
                made = self._exponential(atom.parts[0]).to_the(self.of(atom.parts[1]).read())
            elif atom and atom.kind == "E":
                made = Exponential.plain(E)
            else:
                made = Exponential.of(self.term(base), self._bases[key][1]())
            self._exponentials[key] = made
        return self._exponentials[key]

    def _as_exponential(self, factors: Factors) -> Exponential:
        parts = ((self._exponential(base), times) for base, times in factors)
        raised = [x if times == 1 else x.to_the(as_it_is(number(times))) for x, times in parts]
        return reduce(Exponential.times, raised) if raised else Exponential.plain(UNITY)

    def _reading(self, factors: Factors) -> Reading:
        divisors = [self._exponential(base).positive() for base, times in factors if times < 0]
        inner = (x for base, _ in factors for x in self.of(base).read().divisors)
        return as_it_is(self._as_exponential(factors).term, *divisors, *inner)

    def _product(self, factors: Factors) -> Value:
        ratio = reduce(Ratio.__mul__, (self.whole_power(*factor) for factor in factors), ONE)
        return Value(ratio, Later(lambda: self._reading(factors)))

    def _factored(self, value: Value, factors: Factors) -> Exponential:
        return self._as_exponential(factors).renamed(value.read().term, identity(value.read(), self._reading(factors)))

    def is_positive(self, value: Value, factors: Factors) -> Shown:
        return lambda: self._factored(value, factors).positive()

    def positive_power(self, term: Term, base: Value, factors: Factors, exponent: Value) -> Value:
        """The product of (factor ** times) ** exponent, split over the monomials of the exponent."""
        pieces: Factors = []
        for factor, times in factors:
            scaled = exponent.ratio * Ratio.of(times)
            if (inner := self._as_atom(factor)) and inner.kind == "power":
                factor, scaled = inner.parts[0], scaled * inner.parts[1]
            poly = scaled.polynomial()
            for monomial, coefficient in (scaled.top if poly is None else poly).items():
                share = fraction(coefficient)
                unit = Ratio(RING.one.mul_monom(monomial), scaled.bottom if poly is None else None)
                pieces.append((self._power(factor, unit * Ratio.of(Fraction(1, share.denominator))), share.numerator))

        def split() -> Step:
            return self._factored(base, factors).to_the(exponent.read()).equals(self._as_exponential(pieces))

        return by_law(term, split, self._product(pieces))

    def _power(self, base: Ratio, exponent: Ratio) -> Ratio:
        if exponent.constant() == 1:
            return base
        outer, inner = self._as_atom(base), self._as_atom(exponent)
        if outer and inner and (outer.kind, inner.kind) == ("E", "log"):
            return inner.parts[0]
        term = make("**", self.term(base), self.term(exponent))
        return self.atom("power", (base.key(), exponent.key()), term, base, exponent)

    def sign_power(self, term: Term, exponent: Value) -> Value | None:
        """(-1) ** exponent, if that is a whole combination of products of integers."""
        poly = exponent.ratio.top
        is_whole = atoms_of(poly) <= self.signs.integers and all(c.denominator == 1 for c in poly.values())
        if exponent.ratio.bottom or not is_whole:
            return None
        odd = [RING.one.mul_monom(monomial) for monomial, c in poly.items() if int(c.numerator) % 2]
        terms = [self.signs.term(x) for x in odd]
        half, ratio = self.signs.term((poly - sum(odd, RING.zero)).quo_ground(RING.domain(2))), ONE
        for x, n in zip(odd, terms, strict=True):
            ratio *= -ONE if x.is_ground else self.atom("sign", x, make("**", MINUS_ONE, n))

        def split(n: Reading, terms: list[Term], half: Term) -> Step:
            """(-1) ** n as a product, where n is the sum of the terms and of twice the half."""
            first, rest = terms[0] if terms else NIL, joined("+", terms[1:])
            parity = identity(n, as_it_is(make("+", make("+", first, rest), make("*", number(2), half))))
            step = law("power-of-minus-one", [n.term, first, rest, half], parity)
            if len(terms) <= 2:
                return step
            inner = split(as_it_is(rest), terms[1:], NIL)
            product = make("*", make("**", MINUS_ONE, first), inner.statement.args[1])
            return rewritten(step, make("==", step.statement.args[0], product), [inner])

        proof = Later(lambda: split(exponent.read(), terms, half))
        return by_law(term, proof, Value(ratio, lambda: as_it_is(proof().statement.args[1])))

    def logarithm(self, term: Term, argument: Value, factors: Factors) -> Value:
        result = ZERO
        for base, times in factors:
            weight, inner = Ratio.of(times), self._as_atom(base)
            if inner and inner.kind == "power":
                base, weight = inner.parts[0], weight * inner.parts[1]
                inner = self._as_atom(base)
            is_e = inner and inner.kind == "E"
            result += weight if is_e else weight * self.atom("log", base.key(), make("log", self.term(base)), base)
        written = Later(lambda: self._factored(argument, factors))
        return by_law(term, lambda: written().logarithm(), Value(result, lambda: written().exponent))

    def square_root(self, term: Term, argument: Value, not_negative: Shown) -> Value:
        x = term.args[0]
        if not argument.ratio.top:
            return by_law(
                term, lambda: law("root-of-zero", [x], identity(argument.read(), as_it_is(NIL))), self.of(ZERO)
            )
        if not argument.ratio.factors()[1] and (factors := self.positive_factors(argument.ratio)) is not None:
            half = self.of(Ratio.of(Fraction(1, 2)))
            value = self.positive_power(make("**", x, self.term(half.ratio)), argument, factors, half)
            return by_law(term, lambda: law("root-as-power", [x], not_negative()), value)
        before = len(self.table)
        value, written = self.function("sqrt", term, argument)
        if len(self.table) > before:
            root, y = value.ratio, self.term(written.ratio)

            def at_written(step: Step) -> Step:
                return rewritten(step, make(step.statement.op, NIL, y), [identity(argument.read(), written.read())])

            definition = Later(lambda: law("root", [y], at_written(not_negative())))
            self.signs.add(root, ">=", definition)
            self.learn("==", written, self.of(root * root), definition)
            if positive := self.shows("<", self.of(ZERO), written, quick=True):
                self.signs.add(root, ">", Later(lambda: law("root-positive", [y], positive())))
        return value
