"""Checking a witness: a term whose sign shows in how it is built from squares and known comparisons.

For X ⪯ Y it is visibly semidefinite, and multiplies out to Y - X, up to a skew part. For X = Y it is visibly zero, and
multiplies out to Y - X. For a comparison of numbers it is visibly not zero if the comparison is false, and yet
multiplies out to 0.
"""

from collections.abc import Iterable
from typing import Any

from ..limits import proof_budget
from .polynomials import ONE, Algebra, Poly, add, collect, constant, minus, multiply, power, transposed
from .terms import NUMBERS, RELATIONS, Term, negated

Signs = frozenset[int]
"""Those that a number may have, or a matrix's quadratic form. For a matrix, {0} says that the matrix itself is zero."""
ZERO, NONNEGATIVE, ANY = frozenset({0}), frozenset({0, 1}), frozenset({-1, 0, 1})
GAP_SIGNS = {"<=": NONNEGATIVE, "<": frozenset({1}), "==": ZERO, "!=": ANY - ZERO}
GAP_SIGNS |= {"psd_leq": NONNEGATIVE, "matrix_equal": ZERO}


def is_witness(algebra: Algebra, witness: Term, goal: Term, facts: Iterable[Term]) -> bool:
    known = _Known(algebra)
    for fact in facts:
        known.learn(fact)
    if goal.op in RELATIONS:
        if not known.is_absurd:
            known.learn(negated(goal))  # type: ignore[arg-type]
        return known.is_absurd or (witness.sort in NUMBERS and known.is_impossible(witness))
    if goal.op not in GAP_SIGNS or not algebra.fits(goal) or witness.sort != "matrix":
        return False
    if algebra.shape(witness) != algebra.shape(goal.args[0]):
        return False
    rest = add(known.gap(goal), minus(algebra.expand(witness)))
    if goal.op == "psd_leq":
        rest = add(rest, transposed(rest))
    return not rest and known.signs(witness) <= GAP_SIGNS[goal.op]


class _Known:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.is_absurd = algebra, False
        self._given: dict[Any, Signs] = {}
        self._read: dict[Term, Signs] = {}

    def gap(self, comparison: Term) -> Poly:
        return add(self.algebra.expand(comparison.args[1]), minus(self.algebra.expand(comparison.args[0])))

    def learn(self, fact: Term) -> None:
        if fact.op not in GAP_SIGNS or not self.algebra.fits(fact):
            return
        gap, signs, shape = self.gap(fact), GAP_SIGNS[fact.op], self.algebra.shape(fact.args[0])
        self._narrow(gap, shape, signs)
        if fact.op == "<" and all(side.sort == "integer" for side in fact.args):  # Integers that differ, differ by 1.
            self._narrow(add(gap, minus(ONE)), shape, NONNEGATIVE)

    def _narrow(self, poly: Poly, shape: tuple[Any, ...], signs: Signs) -> None:
        # A quadratic form that is both ≥ 0 and ≤ 0 does not make its matrix zero, so only one of them is kept.
        for side in (1,) if shape and signs != ZERO else (1, -1):
            key = frozenset((poly if side == 1 else minus(poly)).items()), *shape
            self._given[key] = self._of_value(key) & {side * sign for sign in signs}
            self.is_absurd |= not self._given[key]

    def _of_value(self, key: Any) -> Signs:
        if key in self._given:
            return self._given[key]
        terms, *shape = key
        value = constant(dict(terms)) if len(terms) <= 1 else None
        return ANY if value is None or (value and shape) else frozenset({(value > 0) - (value < 0)})

    def signs(self, term: Term) -> Signs:
        if term not in self._read:
            proof_budget.spend(2)
            given = self._of_value(self.algebra.key(term))
            built = self._as_built(term) if self.algebra.fits(term) else ANY
            if term.shape:  # As in `_narrow`, the two are not combined.
                self._read[term] = built if built == ZERO or given == ANY else given
            else:
                self._read[term] = built & given
        return self._read[term]

    def _as_built(self, term: Term) -> Signs:
        op, args, signs = term.op, term.args, self.signs
        match op:
            case "eye":
                return NONNEGATIVE
            case "transpose" | "trace":
                return signs(args[0])
            case "+" | "matrix_add":
                pairs = [(x, y) for x in signs(args[0]) for y in signs(args[1])]
                return ANY if any(x * y < 0 for x, y in pairs) else frozenset(x or y for x, y in pairs)
            case "*" | "scale" | "matmul" if signs(args[0]) == ZERO or signs(args[1]) == ZERO:
                return ZERO
            case "*" if args[0] is args[1]:
                return frozenset(x * x for x in signs(args[0]))
            case "*" | "scale":
                return frozenset(x * y for x in signs(args[0]) for y in signs(args[1]))
            case "matmul" if args[0].op == "matmul" and self.algebra.fits(args[0]):
                (left, middle), right, shape = args[0].args, args[1], self.algebra.shape
                is_mirrored = self.algebra.expand(left) == transposed(self.algebra.expand(right))
                return signs(middle) if is_mirrored and shape(left) == shape(right)[::-1] else ANY
        return ANY

    def is_impossible(self, witness: Term) -> bool:
        return 0 not in self.signs(witness) and (not self.signs(witness) or not self._cleared(witness))

    def _cleared(self, term: Term) -> Poly:
        """Its polynomial, times enough of each divisor that is known not to be zero to cancel the reciprocal."""
        poly, divisors, done = self.algebra.expand(term), self.algebra.divisors, set[int]()
        while left := {atom for scalars, _ in poly for atom in scalars if atom in divisors} - done:
            done.add(atom := max(left))
            if 0 not in self._of_value((frozenset(divisors[atom].items()),)):
                by_degree: dict[int, Poly] = {}
                for (scalars, word), weight in poly.items():
                    rest = tuple(x for x in scalars if x != atom)
                    by_degree.setdefault(len(scalars) - len(rest), {})[rest, word] = weight
                parts = (multiply(p, power(divisors[atom], max(by_degree) - k)) for k, p in by_degree.items())
                poly = collect(pair for part in parts for pair in part.items())
        return poly
