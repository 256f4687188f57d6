"""Terms as rational functions of atoms, under a list of comparisons that are taken to hold.

A value outside its domain, such as 1/0, is some unknown number. Nothing here relies on what it is.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import sympy

from lticheck.errors import Unproved
from lticheck.proofs.atoms import Atoms
from lticheck.proofs.ratios import ONE, RING, ZERO, Ratio, atoms_of, fraction
from lticheck.proofs.support import support
from lticheck.quantities.elementary import PI, binomial
from lticheck.terms.binding import instance
from lticheck.terms.syntax import Formula, Term, sort_of
from lticheck.terms.tree import Node, subtrees

KINDS = {"<=": ">=", "<": ">", "==": "==", "!=": "!="}
MAX_UNROLLED = 200
_POLYNOMIAL = {"number", "variable", "+", "-", "*", "negative", *KINDS}


class Split(Exception):
    """The value depends on which of these cases holds. Together they cover every possibility."""

    def __init__(self, *cases: Formula) -> None:
        self.cases = cases


@lru_cache(maxsize=4096)
def is_polynomial(item: Node) -> bool:
    return all(part.op in _POLYNOMIAL for part in subtrees(item))


class Context:
    def __init__(self, comparisons: Sequence[Formula]) -> None:
        self.atoms = Atoms()
        self.signs = self.atoms.signs
        self._values: dict[Node, Ratio] = {}
        self._solved: dict[Node, Ratio] = {}
        self._keys: dict[Node, Any] = {}
        self._series: dict[Any, list[tuple[Ratio, Ratio]]] = {}
        plain = [comparison for comparison in comparisons if is_polynomial(comparison)]
        for comparison in plain:
            if comparison.op == "==":
                self._solve(comparison)
        self._learn(sorted(plain, key=lambda comparison: comparison.op == "!="))
        self.impossible = self.signs.contradictory()
        if not self.impossible:
            self._learn([comparison for comparison in comparisons if not is_polynomial(comparison)])

    def _solve(self, equation: Formula) -> None:
        """Replace a variable by what it equals, so that f(i) and f(j) are one atom when i = j."""
        poly = self.gap(equation).top
        solvable = [atom for atom in atoms_of(poly) if poly.diff(RING.gens[atom]).is_ground]
        if solvable:
            atom = max(solvable, key=lambda atom: (atom not in self.signs.integers, atom))
            generator = RING.gens[atom]
            value = generator - poly.quo_ground(poly.diff(generator).LC)
            self._solved = {name: Ratio(old.top.compose(generator, value)) for name, old in self._solved.items()}
            (name,) = self.atoms.table[atom].variables
            self._solved[name] = Ratio(value)
            self._values = dict(self._solved)

    def _learn(self, comparisons: list[Formula]) -> None:
        """One comparison may be needed to read another. Those that stay unreadable are left out."""
        while comparisons:
            unread, split = [], None
            for comparison in comparisons:
                try:
                    self.signs.add(self.gap(comparison), KINDS[comparison.op])
                except (Split, Unproved) as obstacle:
                    unread.append(comparison)
                    split = split or (obstacle if isinstance(obstacle, Split) else None)
            if len(unread) == len(comparisons) or (split and all(map(is_polynomial, split.cases))):
                if split:
                    raise split
                return
            comparisons = unread

    def gap(self, comparison: Formula) -> Ratio:
        return self.value(comparison.args[1]) - self.value(comparison.args[0])

    def shows(self, comparison: Formula, quick: bool = False) -> bool:
        return self.signs.shows(self.gap(comparison), KINDS[comparison.op], quick)

    def decide(self, comparison: Formula) -> bool:
        """Its truth value, or a request to split into cases."""
        left, right = comparison.args
        gap = self.gap(comparison)
        if comparison.op in ("<=", "<"):
            opposite = right < left if comparison.op == "<=" else right <= left
            if (constant := gap.constant()) is not None:
                return constant > 0 or (constant == 0 and comparison.op == "<=")
            for case in (comparison, opposite):
                if self.shows(case, quick=True):
                    return case is comparison
            raise Split(comparison, opposite)
        if not gap.top or any(kind == "==" and row.top in (gap.top, -gap.top) for row, kind in self.signs.known):
            return comparison.op == "=="
        if self.signs.shows(gap, "!=", quick=True):
            return comparison.op == "!="
        raise Split(left == right, left < right, right < left)

    def value(self, item: Term) -> Ratio:
        if item not in self._values:
            self._values[item] = self._compute(item)
        return self._values[item]

    def _compute(self, item: Term) -> Ratio:
        op, args, value = item.op, item.args, self.value
        match op:
            case "number":
                return Ratio.of(args[0])
            case "variable":
                return self.atoms.atom(args[1], label=item, variables=item.free)
            case "PI" | "E":
                return self.atoms.atom(op)
            case "negative":
                return -value(args[0])
            case "+":
                return value(args[0]) + value(args[1])
            case "-":
                return value(args[0]) - value(args[1])
            case "*":
                return left * value(args[1]) if (left := value(args[0])).top else ZERO
            case "/":
                inverse = self.atoms.reciprocal(value(args[1]))
                if inverse is None:
                    raise Unproved(f"the divisor {args[1]} may be zero")
                return value(args[0]) * inverse
            case "**":
                return self._power(*args)
            case "log":
                factors = self.atoms.positive_factors(value(args[0]))
                if factors is None:
                    raise Unproved(f"{args[0]} may not be positive, so {item} may be undefined")
                return self.atoms.logarithm(factors)
            case "sqrt":
                if not self.shows(args[0] >= 0):
                    raise Unproved(f"{args[0]} may be negative, so {item} may be undefined")
                return self.atoms.square_root(value(args[0]))
            case "sin" | "cos":
                return self._circular(op, args[0])
            case "indicator":
                return ONE if self.decide(args[0]) else ZERO
            case "sum":
                return self._sum(*args)
        if op == "binomial":
            top, bottom = (value(arg).constant() for arg in args)
            if top is not None and bottom is not None and 0 <= top <= 10_000 and top % 1 == bottom % 1 == 0:
                return Ratio.of(binomial(int(top), int(bottom)))
        return self.atoms.atom("opaque", label=(op, *map(self._key, args)), variables=self._variables(item))

    def _variables(self, item: Node) -> frozenset[Term]:
        return item.free.union(
            *(self.atoms.variables(self._solved[name]) for name in item.free if name in self._solved)
        )

    def _key(self, item: Any) -> Any:
        """Equal keys mean equal objects: the same tree around parts with the same value."""
        if not isinstance(item, Node):
            return item
        if item not in self._keys:
            if item.op == "variable" and sort_of(item) in ("function", "matrix"):
                key: Any = ("variable", id(item))
            elif isinstance(item, Term) and not item.loose and item.op != "lambda":
                key = ("value", self.value(item).key())
            else:
                key = (item.op, *map(self._key, item.args))
            self._keys[item] = key
        return self._keys[item]

    def _power(self, base: Term, exponent: Term) -> Ratio:
        atoms, low, high = self.atoms, self.value(base), self.value(exponent)
        if (constant := high.constant()) is not None and constant.denominator == 1:
            power = atoms.whole_power(low, constant.numerator)
            if constant % 2 == 0 and len(low.top) > 1:  # Once expanded, it no longer looks like a square.
                self.signs.add(power, ">=")
            return power
        if (factors := atoms.positive_factors(low)) is not None:
            return atoms.positive_power(factors, high)
        if sort_of(exponent) == "integer":
            factors = atoms.positive_factors(-low)
            if factors is not None and not high.bottom and (sign := atoms.sign_power(high.top)):
                return sign * atoms.positive_power(factors, high)
            if self.shows(exponent >= 0):
                return self._natural_power(low, high)
        raise Unproved(f"{base**exponent} needs a positive base, or an exponent that is a non-negative integer")

    def _natural_power(self, base: Ratio, exponent: Ratio) -> Ratio:
        """x^n for any real x, tied to the earlier powers whose exponents differ from n by a constant."""
        made = self.atoms.atom("natural power", base, exponent)
        earlier = self._series.setdefault(("power", base.key()), [])
        for other_exponent, other in earlier:
            if (step := (exponent - other_exponent).constant()) is not None and step.denominator == 1:
                larger, smaller = (made, other) if step > 0 else (other, made)
                self.signs.add(larger - smaller * self.atoms.whole_power(base, abs(step.numerator)), "==")
        if self.signs.shows(base, ">=", quick=True):
            self.signs.add(made, ">=")
        earlier.append((exponent, made))
        return made

    def _circular(self, op: str, angle: Term) -> Ratio:
        turns = self.value(angle / PI).constant()
        if turns is not None and (exact := getattr(sympy, op)(sympy.pi * sympy.Rational(turns))).is_Rational:
            return Ratio.of(fraction(exact))
        return self.atoms.atom(op, self.value(angle))

    def _sum(self, entry: Term, first: Term, last: Term) -> Ratio:
        length = self.value(last - first + 1).constant()
        if length is not None and length <= MAX_UNROLLED:
            return self._add_up(entry, [first + step for step in range(int(length))])
        if (points := support(entry)) is not None:
            return self._add_up(entry, list(self._distinct(points, first, last)))
        if self.shows(last < first, quick=True):
            return ZERO
        key, end = (self._key(entry), self._key(first)), self.value(last)
        for other_end, other in self._series.get(key, []):
            step = (end - other_end).constant()
            if step is None or abs(step) > 4 or step.denominator != 1:
                continue
            shorter = last - max(step.numerator, 0)
            if not step or self.decide(shorter >= first - 1):
                between = self._add_up(entry, [shorter + 1 + place for place in range(abs(step.numerator))])
                return other + between if step > 0 else other - between
        made = self.atoms.atom("sum", end, label=key, variables=self._variables(entry) | self._variables(first))
        self._series.setdefault(key, []).append((end, made))
        return made

    def _add_up(self, entry: Term, points: list[Term]) -> Ratio:
        return sum((self.value(_instance(entry, point)) for point in points), ZERO)

    def _distinct(self, points: Sequence[Term], first: Term, last: Term) -> Iterator[Term]:
        kept: list[Term] = []
        for point in points:
            if (
                self.decide(first <= point)
                and self.decide(point <= last)
                and not any(self.decide(point == other) for other in kept)
            ):
                kept.append(point)
                yield point


_instance = lru_cache(maxsize=4096)(instance)
