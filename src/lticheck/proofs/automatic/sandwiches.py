"""Witnesses in the semidefinite order that add up known matrices G, each as c T′ G T with a number c ≥ 0.

A linear program finds them, at lengths of T that are out of a semidefinite program's reach.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from flint import fmpq

from lticheck.proofs.automatic.budget import check_work, spend
from lticheck.proofs.automatic.knowledge import Knowledge, Nonnegative
from lticheck.proofs.automatic.linear import Signs, connected, weights_for
from lticheck.proofs.automatic.rewriting import atoms_in, number, quotient, ready, single, total
from lticheck.proofs.automatic.words import ONE, Monomial, Word, WordSum, add, flipped, multiply, transposed
from lticheck.terms.syntax import Term, node

ROUNDS, MOST_COLUMNS, MOST_FACTORS, MOST_TERMS = 4, 500, 14, 6
"""Of the last two: the matrices in sight that may be T, and the terms of each."""


class Sandwiches:
    def __init__(self, known: Knowledge, goal: WordSum, size: Term) -> None:
        self._known, self._algebra, self._size = known, known.algebra, size
        self._denial = self._symmetric(add({}, goal, -1))
        self._columns: dict[Any, Nonnegative] = {}
        self._middles: dict[tuple[Word, Any], list[tuple[Nonnegative, tuple[int, ...], bool]]] = {}
        self._wrapped: dict[tuple[Nonnegative, Word], Nonnegative] = {}
        self._seen: set[Any] = set()

    def plain(self) -> Any:
        """Of the known matrices as they are."""
        size = self._algebra.size
        rows = [x for x in self._known.matrices if size(x.size) == size(self._size)]
        return self._solved([self._read(x) for x in (*rows, _identity(self._size))])

    def search(self, with_matrices_in_sight: bool) -> Any:
        known, algebra = self._known, self._algebra
        matrices = connected(known, [self._denial], known.matrices)
        polys = self._denial, *(x.poly for x in matrices)
        scalars: list[WordSum] = [{(s, ()): c for (s, _), c in poly.items()} for poly in polys]
        self._numbers = connected(known, scalars, known.numbers)
        self._signs = Signs(known, self._numbers)
        self._reciprocals = [
            sign
            for atom in sorted(atoms_in(self._denial))
            if getattr(algebra.atoms[atom], "op", "") == "/" and (sign := self._signs.of((atom,)))
        ]
        for matrix in matrices:
            self._index(self._read(matrix))
        for matrix in self._around_those_in_sight(matrices) if with_matrices_in_sight else ():
            self._index(matrix)
        frontier = [self._denial]
        for _ in range(ROUNDS):
            wanted = dict.fromkeys((monomial, c > 0) for poly in frontier for monomial, c in poly.items())
            frontier = [x.poly for key in wanted for x in self._new(self._cancelling(*key))]
            if not frontier:
                break
            if (witness := self._solved(list(self._columns.values()))) is not None:
                return witness
        return None

    def _symmetric(self, poly: WordSum) -> WordSum:
        return self._algebra.reduce(add(poly, transposed(poly)))

    def _read(self, matrix: Nonnegative) -> Nonnegative:
        """From here on, a polynomial is twice the symmetric part of its term."""
        return Nonnegative(self._symmetric(matrix.poly), matrix.term, size=matrix.size)

    def _solved(self, columns: list[Nonnegative]) -> Any:
        if not self._denial:
            return node("zeros", self._size, self._size)
        if not (weights := weights_for([*(x.poly for x in columns), self._denial], [False] * len(columns) + [True])):
            return None
        whole = fmpq(weights.pop(len(columns)))
        return total([columns[i].term() * number(w / whole) for i, w in weights.items() if w])

    def _index(self, matrix: Nonnegative) -> None:
        for multiple in (matrix, *(self._times(matrix, x) for x in self._reciprocals)):
            for (scalars, word), c in multiple.poly.items():
                self._middles.setdefault((word, self._algebra.size(matrix.size)), []).append((multiple, scalars, c > 0))

    def _around_those_in_sight(self, matrices: list[Nonnegative]) -> Iterator[Nonnegative]:
        algebra, size, outer = self._algebra, self._algebra.size, dict[Any, tuple[WordSum, Any]]()
        near = set().union(*(self._known.related(x.poly) for x in matrices), atoms_in(self._denial))
        for T in (Y for X in self._known.matrices_in_sight() for Y in (X, X.T)):
            poly = algebra.reduce(algebra.expand(T))
            is_new = poly and len(poly) <= MOST_TERMS and any(word for _, word in poly) and atoms_in(poly) <= near
            if is_new and size(T.columns) == size(self._size) and len(poly) > 1:
                outer.setdefault(frozenset(poly.items()), (poly, T))
        for poly, T in list(outer.values())[:MOST_FACTORS]:
            for middle in (_identity(T.rows), *matrices):
                if size(middle.size) == size(T.rows) and len(middle.poly) <= MOST_TERMS:
                    check_work()
                    yield self._around(self._read(middle), poly, ready(T))

    def _around(self, middle: Nonnegative, poly: WordSum, T: Any) -> Nonnegative:
        whole = self._algebra.reduce(multiply(multiply(transposed(poly), middle.poly), poly))
        return Nonnegative(whole, lambda: T().T @ middle.term() @ T(), size=self._size)

    def _times(self, matrix: Nonnegative, factor: Nonnegative) -> Nonnegative:
        spend(20)
        whole = matrix * factor
        return Nonnegative(self._algebra.reduce(whole.poly), whole.term, size=matrix.size)

    def _new(self, columns: Iterable[Nonnegative]) -> Iterator[Nonnegative]:
        for column in columns if len(self._columns) < MOST_COLUMNS else ():
            if column.poly and self._columns.setdefault(frozenset(column.poly.items()), column) is column:
                yield column

    def _cancelling(self, monomial: Monomial, positive: bool) -> Iterator[Nonnegative]:
        """Those that hold the monomial with the other sign."""
        if (monomial, positive) in self._seen:
            return
        self._seen.add((monomial, positive))
        check_work()
        scalars, word = monomial
        for inner, outer in self._splits(word):
            rows = self._algebra.shape(outer)[0] if outer else self._size
            middles = self._middles.get((inner, self._algebra.size(rows)), [])
            middles = middles if inner else [*middles, (self._read(_identity(rows)), (), True)]
            for middle, own, sign in middles:
                check_work()
                spend(10)
                if (rest := quotient(scalars, own)) is not None:
                    for weight in self._weights(rest, sign != positive, len(middle.poly) == 1):
                        yield self._times(self._between(middle, outer), weight)

    def _weights(self, scalars: tuple[int, ...], positive: bool, any_number: bool) -> Iterator[Nonnegative]:
        """Numbers that are not negative, and hold this monomial with this sign."""
        spend(2 * len(self._numbers))
        if positive and (sign := self._signs.of(scalars)):
            yield sign
        for row in self._numbers if scalars or any_number else ():
            is_simple = any_number or all(len(s) <= 1 for s, _ in row.poly)
            for (own, _), c in row.poly.items() if 1 < len(row.poly) <= (MOST_TERMS if any_number else 2) else ():
                rest = quotient(scalars, own) if own and is_simple and (c > 0) == positive else None
                if rest is not None and (sign := self._signs.of(rest)):
                    yield row * sign

    def _between(self, middle: Nonnegative, outer: Word) -> Nonnegative:
        if outer and (middle, outer) not in self._wrapped:
            T = single(((), outer))
            self._wrapped[middle, outer] = self._around(middle, T, lambda: self._algebra.term(T, True))
        return self._wrapped.get((middle, outer), middle)

    def _splits(self, word: Word) -> Iterator[tuple[Word, Word]]:
        """Each middle and T for which the word is T′ middle T."""
        for length in range(len(word) // 2 + 1):
            outer = word[len(word) - length :]
            mirror = self._algebra.reduce(single(((), flipped(outer[:1]))))
            if length and mirror != single(((), word[length - 1 : length])):
                return
            yield word[length : len(word) - length], outer


def _identity(size: Term) -> Nonnegative:
    return Nonnegative(ONE, ready(node("eye", size)), size=size)
