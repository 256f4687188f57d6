"""What bounds a product of traces, or ties a trace to a norm. Sums of squares find neither."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs.automatic.conditions import applied, covariance, semidefinite
from lticheck.proofs.automatic.gaps import gap
from lticheck.proofs.automatic.knowledge import Effort, Knowledge
from lticheck.proofs.automatic.rewriting import single
from lticheck.proofs.automatic.words import Word, flipped, rotations
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import norm, trace
from lticheck.terms.syntax import node


def about_traces(known: Knowledge) -> Iterator[Theorem]:
    """For each trace of the problem that is an inner product of two matrices whose squares are there too."""
    algebra = known.algebra
    for word in [x for x in known.met.values() if isinstance(x, tuple)]:
        for pair, weight in dict.fromkeys(_inner_products(word)):
            if weight and len(set(map(algebra.size, algebra.shape(weight)))) > 1:
                continue
            halves = sorted(pair)
            columns = algebra.shape(halves[-1])[1] if halves[-1] else algebra.shape(weight)[1]
            U, V = (algebra.term(single(((), half)), (columns, columns)) for half in (halves[0], halves[-1]))
            P = algebra.term(single(((), weight)), (U.rows, U.rows))
            if U is V and not weight and known.has_met(norm(U)):
                yield from filter(None, [applied(known, Effort.FEW_SQUARES, laws.semidefinite_spectrum, U.T @ U)])
            elif U is not V and all(known.has_met(trace(X.T @ P @ X)) for X in (U, V)) and covariance(known, P):
                with suppress(Unproved):
                    yield _cauchy_schwarz(known, U, P, V)


def _inner_products(word: Word) -> Iterator[tuple[frozenset[Word], Word]]:
    """Each U and V, with a weight P of at most one letter, for which the word has the trace of U′PV."""
    for turned, k, length in product(rotations(word), range(len(word)), (0, 1)):
        yield frozenset([flipped(turned[:k]), turned[k + length :]]), turned[k : k + length]


def _cauchy_schwarz(known: Knowledge, U: Any, P: Any, V: Any) -> Theorem:
    def square(X: Any) -> Any:
        return trace(X.T @ gap(semidefinite(P)) @ X)

    a, b, c = square(U), square(V), trace(U.T @ P @ V)
    goal = node("<=", c * c, trace(U.T @ P @ U) * trace(V.T @ P @ V))
    excess = gap(~goal)
    # If a = b = 0, the last product shows that c = 0.
    residuals = (a + b) * (square(V * a - U * c) + square(U * b - V * c))
    return known.certified(goal, excess * (excess * 4 + a * b * 4 + square(U + V) * square(U - V)) + residuals)
