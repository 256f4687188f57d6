"""Terms as polynomials in commuting scalars and in matrices that do not commute, as the prover searches on them.

Whatever is not a sum, a product, a transpose or a trace is an atom. Sizes must fit as polynomials. A matrix of
negative size counts as empty, and 1/0 as some number.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from flint import fmpq

from lticheck.errors import Unproved
from lticheck.proofs.automatic.budget import spend
from lticheck.terms.syntax import MatrixTerm, Term, node, scalar, sort_of
from lticheck.terms.tree import Node
from lticheck.verifier.proofs.axioms import SIGNATURES

Word = tuple[int, ...]
"""Atom a is the letter 2a, and its transpose is 2a + 1."""
Monomial = tuple[tuple[int, ...], Word]
"""Its scalar atoms in order, and its word. The empty word is 1 or an identity."""
WordSum = dict[Monomial, fmpq]
UNIT: Monomial = (), ()
ONE: WordSum = {UNIT: fmpq(1)}
MOST_FACTORS, MOST_PRODUCTS = 32, 200_000
_RING = {"variable", "number", "bound", "lambda", "named", "from_one", "+", "-", "*", "/", "negative", "abs", "eye"}
_RING |= {"zeros", "matrix_add", "matrix_subtract", "scale", "matmul", "transpose", "E", "PI"}


def collect(terms: Iterable[tuple[Any, fmpq]]) -> dict[Any, fmpq]:
    total: dict[Any, fmpq] = {}
    for key, weight in terms:
        total[key] = total[key] + weight if key in total else weight
    spend(2 + 2.5 * len(total))
    return {key: weight for key, weight in total.items() if weight}


def add(p: WordSum, q: WordSum, weight: Any = 1) -> WordSum:
    return collect([*p.items(), *((monomial, weight * c) for monomial, c in q.items())])


def multiply(p: WordSum, q: WordSum) -> WordSum:
    if len(p) * len(q) > MOST_PRODUCTS:
        raise Unproved("the expression is too large to expand")
    product = collect(((tuple(sorted(s + t)), v + w), a * b) for (s, v), a in p.items() for (t, w), b in q.items())
    spend(2.5 * (len(p) * len(q) - len(product)))  # The terms that merged or cancelled.
    return product


def flipped(word: Word) -> Word:
    return tuple(letter ^ 1 for letter in reversed(word))


def transposed(p: WordSum) -> WordSum:
    return {(scalars, flipped(word)): c for (scalars, word), c in p.items()}


def rotations(word: Word) -> list[Word]:
    """The words with the same trace."""
    return [w[i:] + w[:i] for w in (word, flipped(word)) for i in range(len(word))]


def is_opaque(item: Node) -> bool:
    """Whether only its matrices' values matter. An entry may lie outside its matrix, where equal ones differ."""
    return item.op == "call" or (item.op in SIGNATURES and not SIGNATURES[item.op].reads_entries)


def is_function(item: Any) -> bool:
    """Whether it is a function's value that the ring's laws do not explain."""
    if item.op in ("**", "matrix_power"):
        return item.args[1].op != "number" or sort_of(item.args[1]) != "integer"
    return item.op not in _RING and isinstance(item, Term | MatrixTerm) and not item.loose


class Algebra:
    def __init__(self) -> None:
        self.atoms: list[Any] = []
        """For each, a term. A trace has its word, or for an identity's trace the identity."""
        self._numbers: dict[Any, int] = {}
        self._expanded: dict[Node, WordSum] = {}
        self._sizes: dict[Node, frozenset[Any]] = {}

    def expand(self, item: Any) -> WordSum:
        if item not in self._expanded:
            spend(25)
            self._expanded[item] = self._compute(item)
        return self._expanded[item]

    def constant(self, item: Term) -> fmpq | None:
        poly = self.expand(item)
        return None if poly.keys() - {UNIT} else poly.get(UNIT, fmpq(0))

    def size(self, item: Any) -> frozenset[Any]:
        if item not in self._sizes:
            self._sizes[item] = frozenset(self.expand(item).items())
        return self._sizes[item]

    def trace(self, poly: WordSum, size: Term) -> WordSum:
        def of_word(word: Word) -> WordSum:
            if word:
                return self._atom(least := min(rotations(word)), least)
            if (n := self.constant(size)) is not None and n >= 0:
                return self.expand(size)
            return self._atom(("trace", self.size(size)), node("trace", node("eye", size)))

        return collect(pair for (s, word), c in poly.items() for pair in multiply({(s, ()): c}, of_word(word)).items())

    def _fit(self, item: Node, *pairs: tuple[Term, Term]) -> None:
        if any(x is not y and self.expand(x) != self.expand(y) for x, y in pairs):
            raise Unproved(f"the sizes in {item} may not fit")

    def _compute(self, item: Any) -> WordSum:
        op, args, expand = item.op, item.args, self.expand
        if op in ("matrix_add", "matrix_subtract"):
            self._fit(item, (args[0].rows, args[1].rows), (args[0].columns, args[1].columns))
        elif op in ("matmul", "matrix_power", "trace"):
            self._fit(item, (args[0].columns, args[op == "matmul"].rows))
        match op:
            case "number":
                return collect([(UNIT, fmpq(*args[0].as_integer_ratio()))])
            case "eye" | "zeros":
                return ONE if op == "eye" else {}
            case "named" | "from_one":
                return expand(args[2 * (op == "named")])
            case "+" | "-" | "matrix_add" | "matrix_subtract":
                return add(expand(args[0]), expand(args[1]), 1 if op in ("+", "matrix_add") else -1)
            case "negative":
                return add({}, expand(args[0]), -1)
            case "*" | "scale" | "matmul":
                return multiply(expand(args[0]), expand(args[1]))
            case "/":
                return multiply(expand(args[0]), self._reciprocal(args[1]))
            case "transpose":
                return transposed(expand(args[0]))
            case "trace":
                return self.trace(expand(args[0]), args[0].rows)
            case "entry":
                return expand(args[0].entry(args[1] + 1, args[2] + 1))
            case "element" if all(self.constant(x) == 1 for x in (args[0].rows, args[0].columns, *args[1:])):
                return self.trace(expand(args[0]), scalar(1))
            case "abs" if (value := self.constant(args[0])) is not None:
                return collect([(UNIT, abs(value))])
            case "**" | "matrix_power" if (k := self.constant(args[1])) is not None and k.q == 1:
                if abs(k) <= MOST_FACTORS and (k >= 0 or op == "**"):
                    base = expand(args[0]) if k >= 0 else self._reciprocal(args[0])
                    return reduce(multiply, [base] * abs(int(k)), ONE)
        by_value = is_opaque(item)
        return self._atom(id(item) if op == "variable" else (op, *(self._key(x, by_value) for x in args)), item)

    def _reciprocal(self, divisor: Term) -> WordSum:
        if value := self.constant(divisor):
            return {UNIT: 1 / value}
        return self._atom(("/", self.size(divisor)), 1 / divisor)

    def _key(self, operand: Any, matrices_by_value: bool) -> Any:
        """Equal keys mean equal operands. An id stays good, since `_expanded` keeps the whole term alive."""
        if isinstance(operand, MatrixTerm) and matrices_by_value:
            return frozenset(self.expand(operand).items()), self.size(operand.rows), self.size(operand.columns)
        if isinstance(operand, Term) and operand.op != "lambda":
            return self.size(operand)
        return ("node", id(operand)) if isinstance(operand, Node) else ("parameter", operand)

    def _atom(self, key: Any, meaning: Any) -> WordSum:
        if (number := self._numbers.setdefault(key, len(self.atoms))) == len(self.atoms):
            self.atoms.append(meaning)
        return {((), (2 * number,)) if isinstance(meaning, MatrixTerm) else ((number,), ()): fmpq(1)}
