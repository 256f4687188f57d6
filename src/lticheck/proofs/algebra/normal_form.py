"""Unfolded terms as rational functions of atoms, under a list of comparisons that are assumed."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import comb, floor
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs.algebra.atoms import MINUS_ONE, Atoms
from lticheck.proofs.algebra.ratios import ONE, RING, ZERO, Ratio, atoms_of
from lticheck.proofs.algebra.signs import Factor
from lticheck.proofs.algebra.steps import NIL, UNITY, Later, Shown, by_sign, equal, indicator_value, law, rewritten
from lticheck.proofs.algebra.sums import collapsed
from lticheck.proofs.algebra.values import KINDS, Value, as_it_is, by_law, computed, identity
from lticheck.verifier.proofs.printing import text
from lticheck.verifier.proofs.terms import NUMBERS, Term, instance, make, negated, number, subterms
from lticheck.verifier.proofs.writing import Step, assume

MAX_UNROLLED = 200
_POLYNOMIAL = {"number", "variable", "+", "-", "*", "negative", *KINDS}
_RATIONAL_SINES = {Fraction(0): 0, Fraction(1, 6): Fraction(1, 2), Fraction(1, 2): 1, Fraction(5, 6): Fraction(1, 2)}
"""At these multiples of pi, in the order of the axiom `sine-values`."""
PI = make("PI")


class Split(Exception):
    """The value depends on a comparison. The cases are it and its negation, or for an equation =, < and >."""

    def __init__(self, *cases: Term) -> None:
        self.cases = cases


@lru_cache(maxsize=8192)
def is_polynomial(term: Term) -> bool:
    return all(part.op in _POLYNOMIAL for part in subterms(term))


class Context:
    def __init__(self, comparisons: Sequence[Term]) -> None:
        self.atoms = Atoms()
        self.signs = self.atoms.signs
        self._values: dict[Term, Value] = {}
        self._solved: dict[Term, tuple[Term, Shown]] = {}
        self._keys: dict[Term, Any] = {}
        self._series: dict[Any, list[Term]] = {}
        self._naturals: dict[Any, list[tuple[Term, Value, Shown]]] = {}
        plain = [comparison for comparison in comparisons if is_polynomial(comparison)]
        for comparison in plain:
            if comparison.op == "==":
                self._solve(comparison)
        self._learn(sorted(plain, key=lambda comparison: comparison.op == "!="))
        self.contradiction = self.signs.contradiction()
        if not self.contradiction:
            self._learn([comparison for comparison in comparisons if not is_polynomial(comparison)])

    def _solve(self, equation: Term) -> None:
        """Replace a variable by what it equals, so that f(i) and f(j) are one atom when i = j."""
        left, right = self._sides(equation)
        poly = (right.ratio - left.ratio).top
        solvable = [atom for atom in atoms_of(poly) if poly.diff(RING.gens[atom]).is_ground]
        if solvable:
            atom = max(solvable, key=lambda atom: (atom not in self.signs.integers, atom))
            slope, name = poly.diff(RING.gens[atom]).LC, self.atoms.table[atom].term
            solution = self.signs.term(RING.gens[atom] - poly.quo_ground(slope))

            def solved() -> Step:
                fact = self.atoms.of_top("==", left, right, assume(equation))
                multiple, _ = self.signs.visible([[Factor(RING.ground_new(-1 / slope)), Factor(poly)]])
                return by_sign(make("==", name, solution), [fact], multiple)

            self._solved[name] = solution, Later(solved)
            self._values.clear()

    def _learn(self, comparisons: list[Term]) -> None:
        """One comparison may be needed to read another. Those that stay unreadable are left out."""
        while comparisons:
            unread, split = [], None
            for comparison in comparisons:
                try:
                    self.atoms.learn(comparison.op, *self._sides(comparison), partial(assume, comparison))
                except (Split, Unproved) as obstacle:
                    unread.append(comparison)
                    split = split or (obstacle if isinstance(obstacle, Split) else None)
            if len(unread) == len(comparisons) or (split and all(map(is_polynomial, split.cases))):
                if split:
                    raise split
                return
            comparisons = unread

    def shows(self, comparison: Term, quick: bool = False) -> Shown | None:
        if absurd := self.contradiction:
            return Later(lambda: Step("witness", [absurd()], [comparison, NIL]))
        left, right = self._sides(comparison)
        return self.atoms.shows(comparison.op, left, right, quick)

    def decide(self, comparison: Term) -> tuple[bool, Shown]:
        """Its truth value, with a proof of it or of its negation. Or else a request to split into cases."""
        (left, right), opposite = comparison.args, negated(comparison)
        assert opposite
        if comparison.op in ("<=", "<"):
            for case in (comparison, opposite):
                if shown := self._shows_at_once(case):
                    return case is comparison, shown
            for case in (comparison, opposite):
                if shown := self.shows(case, quick=True):
                    return case is comparison, shown
            raise Split(comparison, opposite)
        same, different = (comparison, opposite) if comparison.op == "==" else (opposite, comparison)
        if shown := self._shows_at_once(same):
            return same is comparison, shown
        if shown := self.shows(different, quick=True):
            return different is comparison, shown
        raise Split(make("==", left, right), make("<", left, right), make("<", right, left))

    def _shows_at_once(self, comparison: Term) -> Shown | None:
        """Since its sides differ by a constant, or it is a known equation."""
        op, (left, right) = comparison.op, self._sides(comparison)
        gap = right.ratio - left.ratio
        if op == "==" and gap.top:
            proofs = (x.proof for x in self.signs.known if x.kind == "==" and x.ratio.top in (gap.top, -gap.top))
            return self.atoms.concluded(op, left, right, next(proofs, None))
        if (constant := gap.constant()) is None or constant < 0 or (op == "<" and not constant):
            return None
        of_top = self.signs.since(
            gap.top, KINDS[op], lambda: [[Factor(Ratio.of(constant).top), *self.signs.positives(gap.bottom)]]
        )
        return self.atoms.concluded(op, left, right, of_top)

    def _sides(self, comparison: Term) -> tuple[Value, Value]:
        """The right one is read first. An equation is solved for its latest atom, which is then on its left."""
        right = self.value(comparison.args[1])
        return self.value(comparison.args[0]), right

    def value(self, term: Term) -> Value:
        if term not in self._values:
            self._values[term] = self._compute(term)
        return self._values[term]

    def _by_law(self, term: Term, rule: Shown, result: Term) -> Value:
        return by_law(term, rule, self.value(result))

    def _compute(self, term: Term) -> Value:
        op, args, value, atoms = term.op, term.args, self.value, self.atoms
        match op:
            case "number":
                return Value(Ratio.of(args[0]), partial(as_it_is, term))
            case "variable" if term in self._solved:
                return self._by_law(term, self._solved[term][1], self._solved[term][0])
            case "variable" | "PI" | "E":
                return Value(atoms.atom(term.sort if args else op, term, term), partial(as_it_is, term))
            case "negative":
                return computed(-value(args[0]).ratio, op, value(args[0]))
            case "+" | "-":
                left, right = map(value, args)
                return computed(left.ratio + right.ratio if op == "+" else left.ratio - right.ratio, op, left, right)
            case "*":
                if not (left := value(args[0])).ratio.top:
                    return computed(ZERO, op, left, Value(ZERO, partial(as_it_is, args[1])))
                return computed(left.ratio * value(args[1]).ratio, op, left, value(args[1]))
            case "/":
                divisor = value(args[1])
                if not (quotient := atoms.quotient(term, value(args[0]), divisor)):
                    raise Unproved(f"the divisor {text(args[1])} may be zero")
                return quotient
            case "**":
                return self._power(term)
            case "log":
                if (factors := atoms.positive_factors(value(args[0]).ratio)) is None:
                    raise Unproved(f"{text(args[0])} may not be positive, so {text(term)} may be undefined")
                return atoms.logarithm(term, value(args[0]), factors)
            case "sqrt":
                if not (shown := self.shows(make("<=", NIL, args[0]))):
                    raise Unproved(f"{text(args[0])} may be negative, so {text(term)} may be undefined")
                return atoms.square_root(term, value(args[0]), shown)
            case "sin" | "cos":
                return self._circular(term)
            case "indicator" if args[0].op in KINDS:
                return self._indicator(term)
            case "sum":
                return self._sum(term)
            case "floor" if args[0].sort == "integer":
                return self._by_law(term, lambda: law("floor-of-integer", args), args[0])
            case "binomial" if found := self._binomial(term):
                return found
        return self._as_atom("opaque", term)

    def _as_atom(self, kind: str, term: Term) -> Value:
        value = self.atoms.of(self.atoms.atom(kind, (term.op, *map(self._key, term.args)), term))
        standing = self.atoms.term(value.ratio)
        return by_law(term, lambda: self._alike(term, standing), value)

    def _key(self, term: Any) -> Any:
        """Equal keys mean equal objects: the same tree around parts with the same value."""
        if type(term) is not Term:
            return term
        if term not in self._keys:
            if term.sort in NUMBERS and not term.loose:
                self._keys[term] = "value", self.value(term).ratio.key()
            else:
                self._keys[term] = term if term.op == "variable" else (term.op, *map(self._key, term.args))
        return self._keys[term]

    def _alike(self, term: Term, other: Term) -> Step:
        """Two terms whose operands have equal keys are equal."""
        pairs, seen = list(zip(term.args, other.args, strict=True)), set()
        equations = []
        for x, y in pairs:
            if type(x) is Term and x is not y and (x, y) not in seen:
                seen.add((x, y))
                if x.sort in NUMBERS and not x.loose:
                    equations.append(identity(self._values[x].read(), self._values[y].read()))
                else:
                    pairs += zip(x.args, y.args, strict=True)
        return equal(term, other, equations)

    def _indicator(self, term: Term) -> Value:
        comparison = term.args[0]
        holds, shown = self.decide(comparison)
        result, (left, right) = self.atoms.of(ONE if holds else ZERO), self._sides(comparison)
        if is_polynomial(comparison) and (right.ratio - left.ratio).top.is_ground:  # The checker sees that by itself.
            return computed(result.ratio, "indicator", computed(ZERO, comparison.op, left, right))
        return by_law(term, lambda: indicator_value(comparison, holds, shown()), result)

    def _at_constants(self, term: Term, *places: int) -> tuple[Term, Shown]:
        """The term with numbers for the operands that are known to be constant, and that the two are equal."""
        values = {place: self.value(term.args[place]) for place in places}
        numbers = {place: number(value.ratio.constant()) for place, value in values.items()}  # type: ignore[arg-type]
        result = make(term.op, *(numbers.get(place, x) for place, x in enumerate(term.args)))
        return result, lambda: equal(term, result, [identity(values[k].read(), as_it_is(numbers[k])) for k in places])

    def _binomial(self, term: Term) -> Value | None:
        top, bottom = (self.value(x).ratio.constant() for x in term.args)
        if top is None or bottom is None or not 0 <= top <= 10_000 or top % 1 or bottom % 1:
            return None
        (ground, alike), result = (
            self._at_constants(term, 0, 1),
            number(comb(int(top), int(bottom)) if bottom >= 0 else 0),
        )
        exact = Later(lambda: Step("enclosure", [], [make("==", ground, result)]))
        return by_law(term, alike, self._by_law(ground, exact, result))

    def _power(self, term: Term) -> Value:
        atoms, (base, exponent) = self.atoms, term.args
        low, high = self.value(base), self.value(exponent)
        if (constant := high.ratio.constant()) is not None and constant.denominator == 1:
            return self._whole_power(term, int(constant))
        if (factors := atoms.positive_factors(low.ratio)) is not None:
            return atoms.positive_power(term, low, factors, high)
        if exponent.sort == "integer":
            opposite, flipped = make("negative", base), make("**", MINUS_ONE, exponent)
            factors = atoms.positive_factors(-low.ratio)
            if factors is not None and (sign := atoms.sign_power(flipped, high)):
                size = atoms.positive_power(make("**", opposite, exponent), self.value(opposite), factors, high)
                negative = atoms.is_positive(self.value(opposite), factors)
                product = computed(sign.ratio * size.ratio, "*", sign, size)
                return by_law(term, lambda: law("power-of-negative", term.args, negative()), product)
            if natural := self.shows(make("<=", NIL, exponent)):
                return self._natural_power(term, natural)
        raise Unproved(f"{text(term)} needs a positive base, or an exponent that is a non-negative integer")

    def _whole_power(self, term: Term, exponent: int) -> Value:
        base, signs = term.args[0], self.signs
        if term.args[1] is not number(exponent):
            ground, alike = self._at_constants(term, 1)
            return self._by_law(term, alike, ground)
        if exponent < 0:
            self.atoms.whole_power(self.value(base).ratio, -1)  # Raises if the base may be zero.
            inverse = make("**", make("/", UNITY, base), number(-exponent))
            return self._by_law(term, lambda: by_sign(make("==", term, inverse)), inverse)
        low = self.value(base)
        power = self.atoms.whole_power(low.ratio, exponent)
        if exponent % 2 == 0 and len(low.ratio.top) > 1:  # Once expanded, it no longer looks like a square.
            squares = [Factor(low.ratio.top, squared=True)] * (exponent // 2)
            signs.add(power, ">=", signs.since(power.top, ">=", [squares].copy))
        return computed(power, "**", low, self.value(term.args[1]))

    def _natural_power(self, term: Term, natural: Shown) -> Value:
        """x^n for any real x, tied to the earlier powers whose exponents differ from n by a constant."""
        (base, exponent), made = map(self.value, term.args), self._as_atom("natural power", term)
        earlier = self._naturals.setdefault(base.ratio.key(), [])
        for other in earlier:
            step = (exponent.ratio - self.value(other[0].args[1]).ratio).constant()
            if step and step.denominator == 1:
                mine = term, made, natural
                self._tie(*((mine, other) if step > 0 else (other, mine)), abs(int(step)))
        if sign := self.shows(make("<=", NIL, term.args[0]), quick=True):
            self.atoms.learn(
                "<=", self.value(NIL), made, lambda: law("natural-power-sign", term.args, sign(), natural())
            )
        earlier.append((term, made, natural))
        return made

    def _tie(self, larger: tuple[Term, Value, Shown], smaller: tuple[Term, Value, Shown], step: int) -> None:
        ((x, n), (y, m)), d = (larger[0].args, smaller[0].args), number(step)
        rest = computed(self.atoms.whole_power(self.value(x).ratio, step), "**", self.value(x), self.value(d))
        pairs = [[self.value(side) for side in pair] for pair in ((x, y), (n, make("+", m, d)))]

        def product() -> Step:
            alike = (identity(left.read(), right.read()) for left, right in pairs)
            return law("natural-power-product", [x, y, n, m, d], *alike, smaller[2]())

        self.atoms.learn("==", larger[1], computed(smaller[1].ratio * rest.ratio, "*", smaller[1], rest), product)

    def _circular(self, term: Term) -> Value:
        angle = term.args[0]
        if (turns := self.value(make("/", angle, PI)).ratio.constant()) is not None:
            sine = term if term.op == "sin" else make("sin", make("+", angle, make("/", PI, number(2))))
            turns += Fraction(term.op == "cos", 2)
            if (place := turns % 1) in _RATIONAL_SINES:
                given = self.value(sine.args[0])

                @Later
                def exact() -> Step:
                    step = law("sine-values", [number(floor(turns))], part=list(_RATIONAL_SINES).index(place))
                    standing, result = step.statement.args
                    alike = identity(given.read(), as_it_is(standing.args[0]))
                    step = rewritten(step, make("==", sine, result), [alike])
                    return (
                        step
                        if term is sine
                        else rewritten(step, make("==", term, result), [law("cosine-as-sine", [angle])])
                    )

                ratio = Ratio.of(_RATIONAL_SINES[place] * (-1) ** (floor(turns) % 2))
                return by_law(term, exact, Value(ratio, lambda: as_it_is(exact().statement.args[1])))
        return self.atoms.function(term.op, term, self.value(angle))[0]

    def _sum(self, term: Term) -> Value:
        summand, first, last = term.args
        length = self.value(make("+", make("-", last, first), UNITY)).ratio.constant()
        if length is not None and length.denominator == 1 and length <= MAX_UNROLLED:
            return self._written_out(term, int(length))
        if found := collapsed(term):
            return self._by_law(term, found[1], found[0])
        if empty := self.shows(make("<", last, first), quick=True):
            return self._by_law(term, lambda: law("sum-empty", term.args, empty()), NIL)
        key, end = (self._key(summand), self._key(first)), self.value(last).ratio
        for other in self._series.get(key, []):
            step = (end - self.value(other.args[2]).ratio).constant()
            if step is None or abs(step) > 4 or step.denominator != 1:
                continue
            shorter = make("-", last, number(max(int(step), 0)))
            if not step or self.decide(make("<=", make("-", first, UNITY), shorter))[0]:
                return self._from_neighbour(term, int(step))
        self._series.setdefault(key, []).append(term)
        return self._as_atom("sum", term)

    def _by_sum_law(self, name: str, values: Sequence[Term], *premises: Term) -> Shown:
        shown = [self._shows_at_once(premise) or self.shows(premise) for premise in premises]
        if not all(shown):
            raise Unproved(f"could not show {' and '.join(map(text, premises))}")
        return lambda: law(name, values, *(x() for x in shown if x))

    def _written_out(self, term: Term, length: int) -> Value:
        summand, first, last = term.args
        if length <= 0:
            return self._by_law(term, self._by_sum_law("sum-empty", term.args, make("<", last, first)), NIL)
        if length == 1:
            return self._by_law(
                term, self._by_sum_law("sum-single", term.args, make("==", first, last)), _instance(summand, first)
            )
        middle = make("+", first, number(length // 2 - 1))
        halves = make("+", make("sum", summand, first, middle), make("sum", summand, make("+", middle, UNITY), last))
        split = self._by_sum_law("sum-split", [*term.args, middle], make("<=", first, middle), make("<=", middle, last))
        return self._by_law(term, split, halves)

    def _from_neighbour(self, term: Term, step: int) -> Value:
        """A sum with this many terms more than one that is an atom."""
        if not step:
            return self._as_atom("sum", term)
        summand, first, last = term.args
        end = last if step > 0 else make("+", last, UNITY)
        peeled = self._by_sum_law("sum-last", [summand, first, end], make("<=", first, end))
        entry, shorter = self.value(_instance(summand, end)), make("sum", summand, first, make("-", end, UNITY))
        if step > 0:
            rest = self._from_neighbour(shorter, step - 1)
            return by_law(term, peeled, computed(rest.ratio + entry.ratio, "+", rest, entry))
        longer = self._from_neighbour(make("sum", summand, first, end), step + 1)
        value = computed(longer.ratio - entry.ratio, "-", longer, entry)

        def less_the_last() -> Step:
            return by_sign(make("==", term, value.read().term), [peeled()])

        return by_law(term, less_the_last, value)


_instance = lru_cache(maxsize=4096)(instance)
