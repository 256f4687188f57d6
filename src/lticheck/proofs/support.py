"""Where a summand can be non-zero. A banded matrix's sums of symbolic length have only a few such terms."""

from functools import lru_cache

from lticheck.terms.binding import opened, substitute
from lticheck.terms.syntax import Term, sort_of, term


@lru_cache(maxsize=4096)
def support(entry: Term) -> tuple[Term, ...] | None:
    """Integers outside which the entry is zero, if its indicators name some."""
    index, body = opened(entry)

    def visit(item: Term) -> tuple[Term, ...] | None:
        op, args = item.op, item.args
        if op == "number" and not args[0]:
            return ()
        if op in ("negative", "/") or (op == "**" and args[1] is term(2)):
            return visit(args[0])
        if op in ("+", "-", "*"):
            found = [points for points in map(visit, args) if points is not None]
            return min(found, key=len, default=None) if op == "*" else found[0] + found[1] if len(found) == 2 else None
        if op == "sum":
            inner, summand = opened(args[0])
            points = visit(summand)
            return None if points is None or any(inner in point.free for point in points) else points
        if op == "indicator" and args[0].op == "==":
            gap = args[0].args[1] - args[0].args[0]
            if sort_of(gap) == "integer" and (slope := _slope(gap, index)) in (1, -1):
                return (substitute(gap, {index: 0}) * -slope,)
        return None

    return visit(body)


def _slope(item: Term, index: Term) -> int | None:
    """The coefficient of the index in a sum or difference."""
    if index not in item.free or item is index:
        return int(item is index)
    if item.op in ("+", "-") and None not in (slopes := [_slope(arg, index) for arg in item.args]):
        return slopes[0] + slopes[1] if item.op == "+" else slopes[0] - slopes[1]  # type: ignore[operator]
    return None
