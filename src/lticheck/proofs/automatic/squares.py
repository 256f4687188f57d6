"""Witnesses that are weighted sums of squares: of numbers, of matrices, and under a trace."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, islice, product
from math import comb
from typing import Any, NamedTuple

from flint import fmpq

from lticheck.proofs.automatic.budget import check_work, spend
from lticheck.proofs.automatic.gaps import gap
from lticheck.proofs.automatic.knowledge import UNITY, Effort, Knowledge, Nonnegative
from lticheck.proofs.automatic.linear import connected
from lticheck.proofs.automatic.rewriting import atoms_in, number, ready, single, total
from lticheck.proofs.automatic.semidefinite import squares
from lticheck.proofs.automatic.words import ONE, Monomial, Word, WordSum, add, flipped, multiply, rotations, transposed
from lticheck.proofs.textbook import norms as laws
from lticheck.terms.syntax import MatrixTerm, Term, node

MOST_ENTRIES, LARGEST_BASIS, MOST_BLOCKS = 9000, 70, 1500
HALF = fmpq(1, 2)


class Level(NamedTuple):
    excess: int
    """By how many letters a square may be longer than the goal's words."""
    all_weights: bool = True
    """Or only monomials."""
    all_words: bool = False
    """Or only the ends of the goal's words."""
    far: bool = False
    """Whether scalars that the goal does not hold may take part."""


QUICK = (Level(0, all_weights=False), Level(1, all_weights=False), Level(1))
THOROUGH = (*QUICK, Level(0, all_words=True), Level(2), Level(4, all_weights=False), Level(1, all_words=True, far=True))


class Block(NamedTuple):
    """The squares weight * t′ middle t, for t in the span of the basis. For numbers there is no middle."""

    weight: Nonnegative
    basis: tuple[Monomial, ...]
    middle: Nonnegative | None = None
    columns: Term | None = None
    beside: Nonnegative | None = None
    """Under a trace, a further semidefinite factor."""


class Squares:
    """The search for a term that equals `goal`: a number, or the symmetric part of a matrix with `size` rows."""

    def __init__(self, known: Knowledge, goal: WordSum, size: Term | None) -> None:
        self._known, self._algebra, self._size, self._goal = known, known.algebra, size, goal
        self._target = self._algebra.reduce(self._read(goal))
        traces = (x for atom in atoms_in(self._target) if isinstance(x := self._algebra.atoms[atom], tuple))
        self._words = [word for _, word in self._target if word]
        self._words += [word for x in traces for word in rotations(x) if size is None]
        sizes = [self._algebra.expand(self._algebra.shape(word)[0]) for word in self._words if size is None]
        self._atoms = known.related(self._target).union(*map(atoms_in, sizes))
        has_matrices = self._words or size is not None
        self._matrices = connected(known, [self._target], [*known.matrices, *_loosened(known)]) if has_matrices else []
        self._numbers = connected(known, [self._target, *sizes], known.numbers)

    def search(self, levels: tuple[Level, ...]) -> Any:
        tried = self._known.layouts.setdefault(frozenset(self._target.items()), [])
        for level in levels:
            check_work()
            fitting = (block for block in self._blocks(level) if 0 < len(block.basis) <= LARGEST_BASIS)
            blocks = list(islice(fitting, MOST_BLOCKS + 1))
            if len(blocks) > MOST_BLOCKS:
                continue
            layout = [(block.weight.poly, block.middle and block.middle.poly, block.basis) for block in blocks]
            if layout not in tried and sum(comb(len(block.basis) + 1, 2) for block in blocks) <= MOST_ENTRIES:
                if found := squares(self._entries(blocks), self._algebra.reduce(self._read(self._goal))):
                    return total([self._square(blocks[b], vector) * number(weight) for b, weight, vector in found])
                tried.append(layout)
        return None

    def _read(self, poly: WordSum) -> WordSum:
        return poly if self._size is None else add(poly, transposed(poly))

    def _blocks(self, level: Level) -> Iterator[Block]:
        algebra = self._algebra
        near = [g for g in self._matrices if level.far or _scalars(g.poly) <= self._atoms]
        near = [g for g in near if level.excess or atoms_in(g.poly) <= self._atoms]
        numbers = [g for g in self._numbers if level.far or atoms_in(g.poly) <= self._atoms]
        numbers = [g for g in numbers if level.all_weights or len(g.poly) == 1]
        atoms = self._atoms.union(*(_scalars(g.poly) for g in (*numbers, *near)))
        atoms = {atom for atom in atoms if not isinstance(algebra.atoms[atom], MatrixTerm)}
        quotients = any(getattr(algebra.atoms[atom], "op", "") == "/" for atom in atoms)
        degree = _degree(self._target) + (level.excess if self._size is None else level.excess == 2)
        pairs = [x * y for x, y in combinations(numbers, 2)] if level.all_weights or len(numbers) <= 4 else []
        weights = [x for x in (UNITY, *numbers, *pairs) if _degree(x.poly) <= degree + (self._size is not None)]
        if self._size is None:
            for weight in weights:
                yield Block(weight, tuple((s, ()) for s in self._monomials(atoms, degree - _degree(weight.poly))))
        length = max(map(len, self._words), default=0)
        length += level.excess + length % 2
        ends = [self._size] if self._size is not None else [algebra.shape(word)[1] for word in self._words]
        for end in {algebra.size(end): end for end in ends}.values():
            pool = self._pool(near, end, (length + 1) // 2, level)
            starts = {algebra.size(rows := self._rows(word, end)): rows for word in pool}
            identities = [Nonnegative(ONE, ready(node("eye", rows)), size=rows) for rows in starts.values()]
            besides = [g for g in near if self._size is None and self._may_stand_beside(g, end)]
            for beside, middle, weight in product((None, *besides), (*identities, *near), weights):
                spend(80 + 2 * len(pool))
                check_work()
                factors = [middle, *filter(None, [beside])]
                room, rows = length - sum(map(self._length, factors)), algebra.size(middle.size)
                words = [w for w in pool if 2 * len(w) <= room and algebra.size(self._rows(w, end)) == rows]
                spare = degree - sum(_degree(x.poly) for x in (weight, *factors)) - (self._size is None)
                scalars = self._monomials(atoms, spare + 2 * quotients) if spare >= 0 else []
                yield Block(weight, tuple(product(scalars, words)), middle, end, beside)

    def _monomials(self, atoms: set[int], degree: int) -> list[tuple[int, ...]]:
        """The irreducible ones whose squares have at most this degree."""
        if degree < 0 or comb(len(atoms) + degree // 2, len(atoms)) > 8 * LARGEST_BASIS:
            return []
        found = (s for k in range(degree // 2 + 1) for s in combinations_with_replacement(sorted(atoms), k))
        return [s for s in found if (s, ()) in self._algebra.reduce(single((s, ())))]

    def _rows(self, word: Word, end: Term) -> Any:
        return self._algebra.shape(word)[0] if word else end

    def _length(self, middle: Nonnegative) -> int:
        """What it adds to the length of a word. Between its inverses it shortens one."""
        inverted = (self._algebra.reduce(self._algebra.expand(x.args[0])) for x in self._known.atoms("inv"))
        return -1 if middle.poly in inverted else max(len(word) for _, word in middle.poly)

    def _may_stand_beside(self, matrix: Nonnegative, end: Term) -> bool:
        symmetric = not self._algebra.reduce(add(matrix.poly, transposed(matrix.poly), -1))
        return symmetric and self._algebra.size(matrix.size) == self._algebra.size(end)

    def _pool(self, near: list[Nonnegative], end: Term, longest: int, level: Level) -> list[Word]:
        """Irreducible words with `end` columns."""
        algebra, one_more = self._algebra, level.excess == 2
        words = list(self._words)
        if level.all_words or one_more:
            words += [word for g in near for _, word in g.poly]
        letters = sorted({letter ^ turn for word in words for letter in word for turn in (0, 1)})
        tails = {w[i:] for word in words for w in (word, flipped(word)) for i in range(len(w) + 1)}
        pool, layer = list[Word](), list[Word]([()])
        while layer and len(layer[0]) <= longest and len(pool) < 8 * LARGEST_BASIS:
            pool += layer
            layer = [
                longer
                for word, letter in product(layer, letters)
                if (level.all_words or (letter, *word) in tails or (one_more and word in tails))
                and algebra.size(algebra.shape((letter,))[1]) == algebra.size(self._rows(word, end))
                and ((), longer := (letter, *word)) in algebra.reduce(single(((), longer)))
            ]
        return pool

    def _entries(self, blocks: list[Block]) -> list[list[list[WordSum]]]:
        def entry(block: Block, left: Monomial, right: Monomial) -> WordSum:
            check_work()
            middle = (block.middle or UNITY).poly
            middle = add(add({}, middle, HALF), transposed(middle), HALF)
            poly = multiply(multiply(transposed(single(left)), middle), single(right))
            if block.columns is not None and self._size is None:
                poly = multiply((block.beside or UNITY).poly, add(poly, transposed(poly)))
                poly = self._algebra.trace(poly, block.columns)
            return self._read(multiply(block.weight.poly, poly))

        halves = [[[entry(b, x, y) for y in b.basis[: i + 1]] for i, x in enumerate(b.basis)] for b in blocks]
        self._algebra.prepare(*(poly for half in halves for row in half for poly in row if self._size is None))
        halves = [[list(map(self._algebra.reduce, row)) for row in half] for half in halves]
        return [[[half[max(i, j)][min(i, j)] for j in range(len(half))] for i in range(len(half))] for half in halves]

    def _square(self, block: Block, vector: dict[int, Any]) -> Any:
        poly = {block.basis[i]: weight for i, weight in vector.items()}
        t = self._algebra.term(poly, block.middle and (block.middle.size, block.columns))
        square = t.T @ block.middle.term() @ t if block.middle else t * t
        if block.beside:
            factors = (self._on_record(block.beside.term()), self._on_record(square))
            square = self._known.gap_in(laws.trace_of_product(*factors))
        if block.middle and self._size is None:
            square = (square if block.beside else node("trace", square)) * 2
        return square * block.weight.term()

    def _on_record(self, X: Any) -> Any:
        """A visibly semidefinite matrix, once a theorem says that it is."""
        self._known.certified(node("psd_leq", node("zeros", X.rows, X.rows), X), X)
        return X


def _loosened(known: Knowledge) -> Iterator[Nonnegative]:
    """From X′X <= ‖X‖² I and ‖X‖ <= c, that X′X <= c² I. Likewise for the other functions that bound a matrix."""
    algebra = known.algebra
    rows = [algebra.reduce(row.poly) for row in known.numbers]
    for matrix in known.matrices:
        for (scalars, word), weight in (poly := algebra.reduce(matrix.poly)).items():
            if (
                word
                or len(set(scalars)) != 1
                or getattr(x := algebra.atoms[scalars[0]], "op", "variable") == "variable"
            ):
                continue
            for row in rows:
                rest = {monomial: c for monomial, c in row.items() if monomial[0] != scalars[:1]}
                if (slope := row.get((scalars[:1], ()), 0)) * weight < 0 and scalars[0] not in atoms_in(rest):
                    bound = algebra.term(add({}, rest, -1 / slope))
                    larger = (bound ** len(scalars) - x ** len(scalars)) * number(weight) >= 0
                    if known.show(larger, Effort.PRODUCTS):
                        change = matrix.term() + node("eye", matrix.size) * gap(larger)
                        yield Nonnegative(add(poly, algebra.expand(gap(larger))), ready(change), size=matrix.size)


def _degree(poly: WordSum) -> int:
    return max((len(scalars) for scalars, _ in poly), default=0)


def _scalars(poly: WordSum) -> set[int]:
    return {atom for scalars, _ in poly for atom in scalars}
