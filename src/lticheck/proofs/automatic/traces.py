"""What bounds a product of traces, or ties a trace to a norm. Sums of squares find neither."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs.automatic.knowledge import Effort, Knowledge
from lticheck.proofs.automatic.lemmas import applied
from lticheck.proofs.automatic.rewriting import single
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.witnesses import gap
from lticheck.proofs.words import flipped, rotations
from lticheck.quantities import eye, norm, trace
from lticheck.terms.syntax import node


def about_traces(known: Knowledge) -> Iterator[Theorem]:
    """For each trace of the problem that is an inner product of two matrices whose squares are there too."""
    algebra = known.algebra
    for word in [x for x in known.met.values() if isinstance(x, tuple)]:
        halves = dict.fromkeys(
            frozenset([flipped(turned[:k]), turned[k:]]) for turned in rotations(word) for k in range(len(word))
        )
        for pair in map(sorted, halves):
            columns = algebra.shape(pair[-1])[1]
            U, V = (algebra.term(single(((), half)), (columns, columns)) for half in (pair[0], pair[-1]))
            if U is V and known.has_met(norm(U)):
                yield from filter(None, [applied(known, Effort.FEW_SQUARES, laws.semidefinite_spectrum, U.T @ U)])
            elif U is not V and all(known.has_met(trace(X.T @ X)) for X in (U, V)):
                with suppress(Unproved):
                    yield _cauchy_schwarz(known, U, V)


def _cauchy_schwarz(known: Knowledge, U: Any, V: Any) -> Theorem:
    def square(X: Any) -> Any:
        return trace(X.T @ eye(X.rows) @ X)

    a, b, c = square(U), square(V), trace(U.T @ V)
    goal = node("<=", c * c, trace(U.T @ U) * trace(V.T @ V))
    excess = gap(~goal)
    # If a = b = 0, the last product shows that c = 0.
    residuals = (a + b) * (square(V * a - U * c) + square(U * b - V * c))
    return known.certified(goal, excess * (excess * 4 + a * b * 4 + square(U + V) * square(U - V)) + residuals)
