"""Matching a lemma's terms against a problem's, up to the laws of sums, products and transposes.

A match is only a proposal. The instance is a theorem whatever its values, and the algebra decides what it shows.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from typing import Any

from lticheck.errors import InputError, Unproved
from lticheck.proofs.automatic.budget import spend
from lticheck.proofs.automatic.rewriting import Rewriting, number
from lticheck.proofs.automatic.spellings import as_multiple, shortened
from lticheck.terms.binding import substitute
from lticheck.terms.syntax import MatrixTerm, Term, scalar, simplified, sort_of
from lticheck.terms.tree import Node

Values = dict[Any, Any]
Pairs = Sequence[tuple[Any, Any]]
"""Patterns, each with the term that it has to match."""
MOST_SUMMANDS, MOST_FACTORS = 4, 12
_SUMS, _PRODUCTS = ("matrix_add", "matrix_subtract"), ("matmul", "scale")


def bare(item: Any) -> Any:
    """Without the names under which it is printed."""
    while item.op in ("named", "from_one"):
        item = item.args[2 if item.op == "named" else 0]
    return item


def is_bound(pattern: Node, values: Values) -> bool:
    return all(name in values for name in pattern.free)


def filled(pattern: Node, values: Values) -> Any:
    spend(15 + 12 * pattern.depth**2)
    return values[pattern] if pattern in values else substitute(pattern, values)


def transpose(X: Any) -> Any:
    return inner.args[0] if (inner := bare(X)).op == "transpose" else X.T


def negative(X: Any) -> Any:
    inner = bare(X)
    if inner.op == "scale" and inner.args[1].op == "number":
        return inner.args[0] if inner.args[1].args[0] == -1 else inner.args[0] * -inner.args[1].args[0]
    return inner.args[1] - inner.args[0] if inner.op == "matrix_subtract" else -X


def summands(X: Any) -> list[Any]:
    inner = bare(X)
    if inner.op in _SUMS:
        first, second = map(summands, inner.args)
        return first + (second if inner.op == "matrix_add" else list(map(negative, second)))
    if inner.op == "transpose" and len(parts := summands(inner.args[0])) != 1:
        return list(map(transpose, parts))
    if inner.op == "scale" and len(parts := summands(inner.args[0])) != 1:
        return [part * inner.args[1] for part in parts]
    return [] if inner.op == "zeros" else [X]


def factors(X: Any) -> tuple[list[Any], list[Any]]:
    """Its numbers, and its matrices in order."""
    inner = bare(X)
    if inner.op == "matmul":
        (s, left), (t, right) = map(factors, inner.args)
        return s + t, left + right
    if inner.op == "scale":
        numbers, matrices = factors(inner.args[0])
        return [*numbers, inner.args[1]], matrices
    if inner.op == "transpose":
        numbers, matrices = factors(inner.args[0])
        return numbers, list(map(transpose, reversed(matrices)))
    if inner.op in _SUMS and len(parts := summands(inner)) == 1:
        return factors(parts[0])
    if inner.op == "matrix_power" and inner.args[1] is scalar(2):
        return [], [inner.args[0]] * 2
    return [], [X]


def _product(matrices: Sequence[Any], numbers: Sequence[Any] = ()) -> Any:
    return reduce(MatrixTerm.__mul__, numbers, reduce(MatrixTerm.__matmul__, matrices))


def _sum(parts: Sequence[Any]) -> Any:
    return reduce(MatrixTerm.__add__, parts)


class Unifier:
    def __init__(self, algebra: Rewriting) -> None:
        self._algebra = algebra

    def same(self, x: Any, y: Any) -> bool:
        """Modulo the known equations."""
        if x is y or type(x) is not type(y) or x.loose or y.loose or "lambda" in (x.op, y.op):
            return x is y
        if isinstance(x, MatrixTerm) and not (self.same(x.rows, y.rows) and self.same(x.columns, y.columns)):
            return False
        try:
            mine, its = self._algebra.expand(x), self._algebra.expand(y)
        except (Unproved, InputError):
            return False
        return mine == its or self._algebra.reduce(mine) == self._algebra.reduce(its)

    def matches(self, pairs: Pairs, values: Values) -> Iterator[Values]:
        """Each way to give the remaining variables values."""
        if not pairs:
            yield values
            return
        spend(12)
        place = min(range(len(pairs)), key=lambda i: _difficulty(pairs[i][0], values))
        (pattern, term), rest = pairs[place], [*pairs[:place], *pairs[place + 1 :]]
        if isinstance(pattern, MatrixTerm) != isinstance(term, MatrixTerm):
            return
        try:
            if is_bound(pattern, values):
                yield from self.matches(rest, values) if self.same(filled(pattern, values), term) else ()
            elif pattern.op == "variable":
                yield from self._bind(pattern, term, rest, values)
            else:
                for parts in self._ways(pattern, term, values):
                    yield from self.matches([*parts, *rest], values)
        except (InputError, Unproved):  # Sizes that do not fit.
            return

    def _bind(self, name: Any, term: Any, rest: Pairs, values: Values) -> Iterator[Values]:
        if term.loose or term.op == "lambda" or (sort_of(name) == "integer" and sort_of(term) != "integer"):
            return
        sizes = [(name.rows, term.rows), (name.columns, term.columns)] if isinstance(name, MatrixTerm) else []
        yield from self.matches([*sizes, *rest], values | {name: term})

    def _ways(self, pattern: Any, term: Any, values: Values) -> Iterator[Pairs]:
        """Each way to take the outermost operation apart."""
        if bare(term).op in _SUMS and not term.loose:
            term = shortened(self._algebra, term, len(summands(term)))
        op, args, inner = pattern.op, pattern.args, bare(term)
        if pattern.loose or op == "lambda":
            yield from _by_operands(pattern, inner)
        elif op == "transpose":
            yield [(args[0], transpose(term))]
        elif op in _SUMS:
            yield from self._of_sum(summands(pattern), term, values)
        elif op == "matmul":
            yield from _of_product(args[0], args[1], term, values)
        elif op == "scale":
            yield from self._of_multiple(args[0], args[1], term, values)
        elif op == "trace" == inner.op:
            numbers, matrices = factors(inner.args[0])
            turns = range(1, len(matrices)) if args[0].op == "matmul" else ()
            yield [(args[0], inner.args[0])]
            yield from ([(args[0], _product(matrices[i:] + matrices[:i], numbers))] for i in turns)
        elif op in ("+", "-") and is_bound(args[1], values):
            other = filled(args[1], values)
            yield [(args[0], simplified(term - other if op == "+" else term + other))]
        elif op in ("eye", "zeros"):
            is_alike = self._algebra.expand(term) == self._algebra.expand(pattern)
            yield from [list(zip(args, (term.rows, term.columns), strict=False))] * is_alike
        else:
            yield from _by_operands(pattern, inner)
            if op in ("+", "*") and inner.op == op:
                yield list(zip(args, reversed(inner.args), strict=True))

    def _of_sum(self, patterns: list[Any], term: Any, values: Values) -> Iterator[Pairs]:
        parts, open_patterns = summands(term), [x for x in patterns if not is_bound(x, values)]
        for known in (filled(x, values) for x in patterns if is_bound(x, values)):
            place = next((i for i, part in enumerate(parts) if self.same(part, known)), None)
            if place is None and (len(open_patterns) > 1 or not _is_one_variable(open_patterns[0])):
                return
            parts = [*parts, negative(known)] if place is None else parts[:place] + parts[place + 1 :]
        count = len(open_patterns)
        if count == 1 and parts:
            yield [(open_patterns[0], _sum(parts))]
        for owners in product(range(count), repeat=len(parts)) if 1 < count <= len(parts) <= MOST_SUMMANDS else ():
            shares = [[x for x, owner in zip(parts, owners, strict=True) if owner == i] for i in range(count)]
            if all(shares):
                yield list(zip(open_patterns, map(_sum, shares), strict=True))

    def _of_multiple(self, X: Any, c: Any, term: Any, values: Values) -> Iterator[Pairs]:
        if c is scalar(-1):
            yield [(X, negative(term))]
            return
        numbers, matrices = factors(term)
        if is_bound(X, values) and (ratio := self._ratio(term, filled(X, values))) is not None:
            yield [(c, ratio)]
        elif numbers:
            yield [(c, reduce(Term.__mul__, numbers)), (X, _product(matrices))]
        elif parts := as_multiple(self._algebra, term):
            yield list(zip((c, X), parts, strict=True))
        if c.op == "number" and c.args[0] and not numbers:
            yield [(X, term * (1 / c.args[0]))]

    def _ratio(self, X: Any, Y: Any) -> Any:
        """A number c with X = c Y, or None."""
        mine, its = self._algebra.expand(X), self._algebra.expand(Y)
        if not its or (first := next(iter(its))) not in mine:
            return None
        ratio = number(mine[first] / its[first])
        return ratio if self.same(X, Y * ratio) else None


def _is_one_variable(pattern: Any) -> bool:
    return (pattern.args[0] if pattern.op in ("scale", "transpose") else pattern).op == "variable"


def _difficulty(pattern: Any, values: Values) -> int:
    """What leaves no choice comes first."""
    if is_bound(pattern, values):
        return 0
    return 1 if pattern.op == "variable" else 4 if pattern.op in _SUMS else 3 if pattern.op in _PRODUCTS else 2


def _by_operands(pattern: Any, term: Any) -> Iterator[Pairs]:
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return
    pairs = list(zip(pattern.args, term.args, strict=True))
    if all(isinstance(x, Node) == isinstance(y, Node) and (isinstance(x, Node) or x == y) for x, y in pairs):
        yield [(x, y) for x, y in pairs if isinstance(x, Node)]


def _of_product(left: Any, right: Any, term: Any, values: Values) -> Iterator[Pairs]:
    numbers, matrices = factors(term)
    for cut in range(1, len(matrices)) if len(matrices) <= MOST_FACTORS else ():
        spend(10 * len(matrices))
        first, second = matrices[:cut], matrices[cut:]
        if not is_bound(right, values):
            yield [(left, _product(first)), (right, _product(second, numbers))]
        if is_bound(right, values) or (numbers and not is_bound(left, values)):
            yield [(left, _product(first, numbers)), (right, _product(second))]
