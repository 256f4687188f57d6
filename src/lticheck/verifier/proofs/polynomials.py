"""Terms as polynomials in numbers, which commute, and in matrices, which do not.

Whatever is no sum, product, transpose or trace is an atom, and so is an operation whose sizes are not seen to fit.
Two matrices with one polynomial and one shape have the same entries inside. Outside they may differ.
"""

import operator
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ..limits import proof_budget
from .terms import NUMBERS, RELATIONS, SIGNATURES, Term, sizes_to_agree

Word = tuple[int, ...]
"""Atom a is the letter 2a, and its transpose is 2a + 1."""
Monomial = tuple[tuple[int, ...], Word]
"""Its scalar atoms in order, and its word. The empty word is 1 or an identity."""
Poly = dict[Monomial, Any]
UNIT: Monomial = (), ()
ONE: Poly = {UNIT: 1}
_MOST_FACTORS, _LARGEST_EXPONENT = 32, 2000
_COMPARE = dict(zip(RELATIONS, (operator.le, operator.lt, operator.eq, operator.ne), strict=True))


def collect(terms: Iterable[tuple[Monomial, Any]]) -> Poly:
    total: Poly = {}
    for monomial, weight in terms:
        total[monomial] = total[monomial] + weight if monomial in total else weight
    return {monomial: weight for monomial, weight in total.items() if weight}


def _cost(p: Poly) -> int:
    """Of handling each of its terms once."""
    return sum(
        1 + (len(s) + len(w)) // 16 + (c.numerator.bit_length() + c.denominator.bit_length()) // 400
        for (s, w), c in p.items()
    )


def add(p: Poly, q: Poly) -> Poly:
    proof_budget.spend(len(p) // 4 + _cost(q))
    return collect([*p.items(), *q.items()])


def minus(p: Poly) -> Poly:
    return {monomial: -weight for monomial, weight in p.items()}


def multiply(p: Poly, q: Poly) -> Poly:
    proof_budget.spend(2 * _cost(p) * _cost(q))
    return collect(((tuple(sorted(s + t)), v + w), a * b) for (s, v), a in p.items() for (t, w), b in q.items())


def power(p: Poly, exponent: int) -> Poly:
    result = ONE
    for _ in range(exponent):
        result = multiply(result, p)
    return result


def _flipped(word: Word) -> Word:
    return tuple(letter ^ 1 for letter in reversed(word))


def transposed(p: Poly) -> Poly:
    return {(scalars, _flipped(word)): weight for (scalars, word), weight in p.items()}


def constant(p: Poly) -> Any:
    """Its value, or None if it holds an atom."""
    return p.get(UNIT) if len(p) == 1 else None if p else 0


class Algebra:
    def __init__(self) -> None:
        self.divisors: dict[int, Poly] = {}
        """For each atom that is a reciprocal, what it is the reciprocal of."""
        self._atoms: dict[Any, int] = {}
        self._expanded: dict[Term, Poly] = {}
        self._keys: dict[Term, Any] = {}

    def expand(self, term: Term) -> Poly:
        if term not in self._expanded:
            self._expanded[term] = self._compute(term) if self.fits(term) else self._atom(term, term.sort)
        return self._expanded[term]

    def key(self, term: Term) -> Any:
        """Equal keys mean equal numbers, or matrices of one shape with the same entries inside."""
        if term not in self._keys:
            self._keys[term] = frozenset(self.expand(term).items()), *self.shape(term)
        return self._keys[term]

    def shape(self, term: Term) -> tuple[Any, ...]:
        """The keys of its sizes. A number has none."""
        return tuple(map(self.key, term.shape))

    def fits(self, term: Term) -> bool:
        """Whether the operands' sizes agree as polynomials."""
        pairs = sizes_to_agree(term)
        return not pairs or all(self.key(x) == self.key(y) for x, y in pairs)

    def reads_only_inside(self, term: Term) -> bool:
        """Whether the value depends on nothing of a matrix operand but its shape and the entries inside it."""
        return term.op == "call" or (
            term.op in SIGNATURES and not SIGNATURES[term.op].reads_entries and self.fits(term)
        )

    def _compute(self, term: Term) -> Poly:
        op, args, expand = term.op, term.args, self.expand
        match op:
            case "number":
                return {UNIT: args[0]} if args[0] else {}
            case "variable":
                return self._atom(term, term.sort)
            case "eye" | "zeros":
                return ONE if op == "eye" else {}
            case "+" | "matrix_add":
                return add(expand(args[0]), expand(args[1]))
            case "-" | "matrix_subtract":
                return add(expand(args[0]), minus(expand(args[1])))
            case "negative":
                return minus(expand(args[0]))
            case "*" | "scale" | "matmul":
                return (left := expand(args[0])) and multiply(left, expand(args[1]))
            case "/":
                return multiply(expand(args[0]), self._reciprocal(args[1]))
            case "transpose":
                return transposed(expand(args[0]))
            case "trace":
                return self._trace(args[0])
            case "element" if all(expand(x) == ONE for x in (*args[0].shape, *args[1:])):
                return self._trace(args[0])
            case "abs" if (value := constant(expand(args[0]))) is not None:
                return {UNIT: abs(value)} if value else {}
            case "indicator" if args[0].op in RELATIONS:
                left, right = map(expand, args[0].args)
                if (value := constant(add(left, minus(right)))) is not None:
                    return ONE if _COMPARE[args[0].op](value, 0) else {}
            case "matrix_power" if (k := constant(expand(args[1]))) in range(_MOST_FACTORS + 1):
                return power(expand(args[0]), int(k))
            case "**" if (k := constant(expand(args[1]))) is not None and k % 1 == 0 and abs(k) <= _LARGEST_EXPONENT:
                return power(expand(args[0]) if k >= 0 else self._reciprocal(args[0]), abs(int(k)))
        by_value = (*NUMBERS, "matrix") if self.reads_only_inside(term) else NUMBERS
        return self._atom(
            (op, *(self.key(x) if type(x) is Term and x.sort in by_value else x for x in args)), term.sort
        )

    def _reciprocal(self, divisor: Term) -> Poly:
        if value := constant(self.expand(divisor)):
            return {UNIT: 1 / Fraction(value)}
        atom = self._atom(key := ("reciprocal", self.key(divisor)))
        self.divisors[self._atoms[key]] = self.expand(divisor)
        return atom

    def _trace(self, X: Term) -> Poly:
        def of_word(word: Word) -> Poly:
            proof_budget.spend(len(word) ** 2 // 8)
            if word:
                return self._atom(("trace", min(w[i:] + w[:i] for w in (word, _flipped(word)) for i in range(len(w)))))
            size = self.expand(X.shape[0])  # A matrix of negative size is empty.
            return size if (n := constant(size)) is not None and n >= 0 else self._atom(("size", self.key(X.shape[0])))

        parts = (multiply({(scalars, ()): weight}, of_word(word)) for (scalars, word), weight in self.expand(X).items())
        return collect(pair for part in parts for pair in part.items())

    def _atom(self, key: Any, sort: str = "real") -> Poly:
        atom = self._atoms.setdefault(key, len(self._atoms))
        return {((), (2 * atom,)) if sort == "matrix" else ((atom,), ()): 1}
