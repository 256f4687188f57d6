"""Other ways to write a term, in which a lemma's pattern may match it."""

from collections import Counter
from functools import reduce
from operator import and_
from typing import Any

from lticheck.proofs.automatic.rewriting import Rewriting, quotient, single
from lticheck.terms.syntax import node, scalar


def as_multiple(algebra: Rewriting, X: Any) -> tuple[Any, Any] | None:
    """The number that all terms of the matrix share once it is multiplied out, and the rest: t(A + D) − tA is t D."""
    poly = algebra.expand(X)
    shared = tuple(sorted(reduce(and_, (Counter(scalars) for scalars, _ in poly)).elements())) if poly else ()
    if not shared:
        return None
    rest = {(quotient(scalars, shared) or (), word): weight for (scalars, word), weight in poly.items()}
    return algebra.term(single((shared, ()))), algebra.term(rest, (X.rows, X.columns))


def shortened(algebra: Rewriting, X: Any, summands: int) -> Any:
    """The matrix multiplied out, if some of its summands then cancel: (A + UV) − A is UV."""
    poly = algebra.expand(X)
    return algebra.term(poly, (X.rows, X.columns)) if 0 < len(poly) < summands else X


def as_trace(item: Any) -> Any:
    """The entry of a matrix that has only one, as in (x.T @ P @ x)[0, 0], is its trace."""
    X = item.args[0] if item.op in ("entry", "element") else None
    return node("trace", X) if X is not None and X.rows is X.columns is scalar(1) else item
