"""Other ways to write a term, in which a lemma's pattern may match it."""

from collections import Counter
from functools import reduce
from operator import and_
from typing import Any

from lticheck.proofs.automatic.rewriting import Rewriting, quotient, single
from lticheck.terms.syntax import node, scalar, simplified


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


def entry_as_in_lemmas(item: Any) -> Any:
    """An entry, counted from 1. That of a matrix with only one, as in (x.T @ P @ x)[0, 0], is its trace."""
    if item.op not in ("entry", "element"):
        return item
    X, *indices = item.args
    if X.rows is X.columns is scalar(1):
        return node("trace", X)
    return X.entry(*(simplified(index + 1) for index in indices)) if item.op == "entry" else item
