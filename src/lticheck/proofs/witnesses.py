"""Checking a witness: a term whose sign can be read off from how it is built, and which settles a comparison.

For X <= Y in the semidefinite order, it is visibly semidefinite and multiplies out to Y - X. For X = Y it is visibly
zero. For a comparison of numbers, it is visibly positive if that is false, and yet multiplies out to 0.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs.words import Algebra
from lticheck.terms.syntax import Formula, node, sort_of
from lticheck.terms.tree import RELATIONS

Signs = frozenset[int]
"""Those that a number may have, or a matrix's quadratic form. For a matrix, {0} says that the matrix itself is zero."""
ZERO, POSITIVE, NONNEGATIVE, ANY = frozenset({0}), frozenset({1}), frozenset({0, 1}), frozenset({-1, 0, 1})
GAP_SIGNS = {"<=": NONNEGATIVE, "<": POSITIVE, "==": ZERO, "!=": ANY - ZERO, "psd_leq": NONNEGATIVE}
GAP_SIGNS |= {"matrix_equal": ZERO}


def gap(comparison: Formula) -> Any:
    return comparison.args[1] - comparison.args[0]


def gaps(comparison: Formula) -> Iterator[tuple[Any, Signs]]:
    """What a true comparison says. Integers that differ, differ by 1."""
    if comparison.op in GAP_SIGNS:
        yield gap(comparison), GAP_SIGNS[comparison.op]
    if comparison.op == "<" and sort_of(gap(comparison)) == "integer":
        yield gap(comparison) - 1, NONNEGATIVE


def require_witness(known: Sequence[Formula], goal: Formula, witness: Any) -> None:
    algebra, about_numbers = Algebra(), goal.op in RELATIONS
    given: dict[Any, Signs] = {}
    for item, signs in (pair for fact in ([*known, ~goal] if about_numbers else known) for pair in gaps(fact)):
        given[item] = signs & given.get(item, ANY)
    signs = _signs(witness, given)
    if about_numbers:
        valid = sort_of(witness) != "matrix" and signs <= POSITIVE and not algebra.expand(witness)
    else:
        rest = node("matrix_subtract", gap(goal), witness)
        valid = signs <= GAP_SIGNS[goal.op] and not algebra.expand(rest + rest.T if goal.op == "psd_leq" else rest)
    if not valid:
        raise Unproved(f"the witness does not show {goal}")


def _signs(root: Any, known: dict[Any, Signs]) -> Signs:
    def of(item: Any) -> Signs:
        return known[item] if item in known else known.setdefault(item, read(item))

    def read(item: Any) -> Signs:
        op, args = item.op, item.args
        match op:
            case "number":
                return frozenset({(args[0] > 0) - (args[0] < 0)})
            case "eye" | "zeros":
                return NONNEGATIVE if op == "eye" else ZERO
            case "transpose" | "trace":
                return of(args[0])
            case "+" | "matrix_add":
                pairs = [(x, y) for x in of(args[0]) for y in of(args[1])]
                return ANY if any(x * y < 0 for x, y in pairs) else frozenset(x or y for x, y in pairs)
            case "*" if args[0] is args[1]:
                return frozenset(x * x for x in of(args[0]))
            case "*" | "scale":
                return frozenset(x * y for x in of(args[0]) for y in of(args[1]))
            case "matmul" if ZERO in (of(args[0]), of(args[1])):
                return ZERO
            case "matmul" if args[0].op == "matmul" and args[0].args[0] is args[1].T:
                return of(args[0].args[1])
        return ANY

    return of(root)
