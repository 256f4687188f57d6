"""Witnesses that add up products of known inequalities, and of the triangle inequality."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from typing import Any

from lticheck.proofs.automatic.budget import check_work, spend, work_left
from lticheck.proofs.automatic.knowledge import UNITY, Knowledge, Nonnegative
from lticheck.proofs.automatic.rewriting import number, quotient, ready, single, total
from lticheck.proofs.automatic.words import UNIT, Monomial, WordSum
from lticheck.proofs.simplex import cancelling_weights

MOST_COLUMNS, MOST_UPDATES = 1200, 300_000


def connected(known: Knowledge, start: Iterable[WordSum], pool: list[Nonnegative]) -> list[Nonnegative]:
    """Those of the pool that share an atom with the polynomials, directly or through each other. They come reduced."""
    spend(8 * len(pool))
    atoms, found = set().union(*(known.related(known.algebra.reduce(poly)) for poly in start)), list[Nonnegative]()
    rest = {key: (x, its) for key, x, its in map(known.reduced, reversed(pool))}
    while near := [key for key, (x, its) in reversed(rest.items()) if atoms & its or (x.size is None and not its)]:
        for x, its in map(rest.pop, near):
            found.append(x)
            atoms |= its
    return [x for x in found if x.poly.keys() - {UNIT} or x.poly.get(UNIT, 0) < x.strict]


def weights_for(rows: Sequence[Mapping[Any, Any]], strict: Sequence[bool]) -> dict[int, Any] | None:
    """The linear program, at the prover's expense."""
    check_work()
    spend(30 + 4 * sum(map(len, rows)))
    return cancelling_weights(rows, strict, int(min(MOST_UPDATES, work_left())), spend)


def contradiction(known: Knowledge, rows: list[Nonnegative]) -> Any:
    """A visibly positive term that is zero modulo the equations, or None."""
    rows = [UNITY, *rows]
    known.algebra.prepare(*(row.poly for row in rows))
    weights = weights_for([known.algebra.reduce(row.poly) for row in rows], [row.strict for row in rows])
    return None if weights is None else total([rows[i].term() * number(w) for i, w in weights.items() if w])


class Signs:
    """The monomials that the rows show not to be negative."""

    def __init__(self, known: Knowledge, rows: list[Nonnegative]) -> None:
        self._known, self._rows = known, [row for row in rows if all(len(s) <= 1 for s, _ in row.poly)]
        self._atoms: dict[int, Nonnegative | None] = {}

    def _of_atom(self, atom: int) -> Nonnegative | None:
        if atom not in self._atoms:
            self._atoms[atom], poly, rows = None, single(((atom,), ())), [UNITY, *self._rows]
            weights = weights_for(
                [*(row.poly for row in rows), {m: -c for m, c in poly.items()}], [False] * len(rows) + [True]
            )
            if weights:
                used = [(rows[i], w / weights[len(rows)]) for i, w in weights.items() if w and i < len(rows)]
                strict = [row for row in rows if row.strict and row.poly == poly]
                self._atoms[atom] = (
                    strict[0]
                    if strict
                    else Nonnegative(
                        poly,
                        lambda: total([row.term() * number(w) for row, w in used]),
                        any(row.strict for row, _ in used),
                    )
                )
        return self._atoms[atom]

    def of(self, scalars: tuple[int, ...]) -> Nonnegative | None:
        factors = [UNITY]
        for atom in dict.fromkeys(scalars):
            if sign := self._of_atom(atom):
                factors += [sign] * scalars.count(atom)
            elif scalars.count(atom) % 2:
                return None
            else:
                x = self._known.algebra.scalar_term(atom)
                factors += [Nonnegative(single(((atom, atom), ())), ready(x * x))] * (scalars.count(atom) // 2)
        return reduce(Nonnegative.__mul__, factors)


def products(
    known: Knowledge, denial: list[Nonnegative], rows: list[Nonnegative], rounds: int, further: Iterable[WordSum] = ()
) -> list[Nonnegative]:
    """The rows, their pairs, and the multiples that can cancel a term of the denied goal, of the further
    polynomials, or of an earlier multiple.
    """
    rows, algebra = [*denial, *rows], known.algebra
    signs, seen = Signs(known, rows[len(denial) :]), set[Any]()
    pairs = [x * y for x, y in combinations_with_replacement(rows, 2) if len(x.poly) * len(y.poly) <= 30]
    columns, frontier = list(rows), [*(x.poly for x in denial), *further]
    for _ in range(rounds):
        wanted = dict.fromkeys((m, c > 0) for poly in frontier for m, c in algebra.reduce(poly).items())
        multiples = [x for key in wanted if key not in seen for x in _cancelling(*key, rows, signs, seen)]
        columns, frontier = columns + multiples, [x.poly for x in multiples]
        seen.update(wanted)
        if len(columns) > MOST_COLUMNS:
            break
    columns = columns[:MOST_COLUMNS] + pairs[:MOST_COLUMNS]
    monomials = dict.fromkeys(m for x in columns for m, c in algebra.reduce(x.poly).items() if c < 0)
    return columns + [sign for scalars, _ in monomials if len(scalars) > 1 and (sign := signs.of(scalars))]


def _cancelling(
    monomial: Monomial, positive: bool, rows: list[Nonnegative], signs: Signs, seen: set[Any]
) -> Iterator[Nonnegative]:
    spend(3 * len(rows))
    for row in rows:
        for (scalars, _), c in row.poly.items():
            rest = quotient(monomial[0], scalars) if scalars and (c > 0) != positive else None
            if rest is not None and (row, rest) not in seen and (factor := signs.of(rest)):
                seen.add((row, rest))
                yield row * factor
