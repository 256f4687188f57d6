"""That a matrix is definite, read off the way it is built. Many lemmas ask for this, so it has to be cheap."""

from collections.abc import Iterator
from typing import Any

from lticheck.proofs import library
from lticheck.proofs.automatic.knowledge import Effort, Knowledge, split
from lticheck.proofs.automatic.patterns import bare, summands
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, node, scalar


def show_definite(known: Knowledge, goal: Formula) -> Theorem | None:
    """For a goal eig_min(X) > 0."""
    if goal.op != "<" or goal.args[0] is not scalar(0) or goal.args[1].op != "eig_min" or not library.usable():
        return None
    pieces = (piece for lemma in _lemmas(known, goal.args[1].args[0]) for piece in split(lemma))
    shown = next(filter(None, (known.discharged(x, Effort.PRODUCTS) for x in pieces if x.statement is goal)), None)
    return shown and known.remember(shown)


def _lemmas(known: Knowledge, X: Any) -> Iterator[Theorem]:
    if (node("det", X) != 0) in known.shown:
        yield library.definite_if_invertible(X)
    if X.op == "eye":
        yield library.identity_is_definite(X.args[0])
    elif X.op == "scale":
        yield library.multiple_is_definite(X.args[1], X.args[0])
    elif X.op in ("inv", "sqrtm"):
        yield (library.inverse_is_definite if X.op == "inv" else library.root_of_definite)(X.args[0])
    parts = [bare(part) for part in summands(X)]
    yield from (library.definite_above(part, X) for part in parts if part is not X and part.op != "matmul")
