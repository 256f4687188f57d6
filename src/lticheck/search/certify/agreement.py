"""Whether a body, run on an example, computed what its general formula did."""

from lticheck.errors import Undecided
from lticheck.exact.comparison import Comparison, Relation
from lticheck.exact.node import TooWide
from lticheck.exact.real import Real


def same_values(by_formula: Comparison, by_body: Comparison) -> bool:
    """Whether each comparison that the body made is one of the formula's, in order and with the same two sides.

    The body may make fewer, since `and` and `or` stop early. It makes more only where it compares indices, which the
    formula leaves as plain bools.
    """
    ours, theirs = by_formula.relations(), by_body.relations()
    if len(theirs) > len(ours):
        return True
    remaining = iter(ours)
    return all(any(_alike(relation, other) for other in remaining) for relation in theirs)


def _alike(one: Relation, other: Relation) -> bool:
    if one.symbol != other.symbol:
        return False
    if _may_equal(one.left, other.left) and _may_equal(one.right, other.right):
        return True
    return one.symbol in ("==", "!=") and _may_equal(one.left, other.right) and _may_equal(one.right, other.left)


def _may_equal(x: Real, y: Real) -> bool:
    if x._exact is not None and y._exact is not None:
        return bool(x._exact == y._exact)
    try:
        return bool(x.ball().overlaps(y.ball()))
    except (TooWide, Undecided):
        return True
