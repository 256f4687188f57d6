"""Whether a statement means anything: no division by zero, no negative root, no entry outside its matrix."""

from collections.abc import Sequence
from functools import lru_cache

from lticheck.proofs.entailment import follows
from lticheck.proofs.language import DIVERGES, TENDS
from lticheck.proofs.limits import EVENTUALLY
from lticheck.proofs.terms import ENTRY, Formula, Node, Term, Unproved, opened, sort_of, subtrees


def require_defined(known: Sequence[Formula], item: Node) -> None:
    """Raise Unproved unless every quotient, power, root, logarithm and matrix entry is within its domain."""
    op, args = item.op, item.args
    if op in ("implies", "and"):
        require_defined(known, args[0])
        return require_defined([*known, args[0]], args[1])
    if op == "lambda":
        return require_defined(known, opened(item)[1])  # type: ignore[arg-type]
    if _is_entry(item):
        i, j, rows, columns = args[3:]
        if not follows(known, (i >= 1) & (i <= rows) & (j >= 1) & (j <= columns)):
            raise Unproved(f"[{i}, {j}] may lie outside a {rows} x {columns} matrix, whose indices start at 1")
    for inside, part in _parts(item):
        if _is_partial(part):
            require_defined([*known, *inside], part)
    if isinstance(item, Term) and (conditions := _domain(item)) and not any(follows(known, c) for c in conditions):
        raise Unproved(f"{item} may be undefined: could not show {conditions[0]}")


def _parts(item: Node) -> list[tuple[list[Formula], Node]]:
    """Each child, with what is known of the indices that it binds."""
    op, args = item.op, item.args
    if op == "sum":
        index, body = opened(args[0])
        return [([], args[1]), ([], args[2]), ([args[1] <= index, index <= args[2]], body)]
    if op == "*" and args[0].op == "indicator":
        return [([], args[0]), ([args[0].args[0]], args[1])]
    if op == "matrix":
        i, row = opened(args[2].args[2] if args[2].op == "named" else args[2])
        j, entry = opened(row)
        return [([i >= 1, i <= args[0], j >= 1, j <= args[1]], entry)]
    if op == "call" and args[0] in (TENDS, DIVERGES):
        index, body = opened(args[1])
        return [([index >= EVENTUALLY], body), *(([], arg) for arg in args[2:])]
    return [([], arg) for arg in args if isinstance(arg, Node)]


def _is_entry(item: Node) -> bool:
    return item.op == "named" and item.args[0] == ENTRY


@lru_cache(maxsize=4096)
def _is_partial(item: Node) -> bool:
    return any(
        part.op in ("/", "**", "log", "sqrt") or _is_entry(part) or (part.op == "call" and part.args[0].domain)
        for part in subtrees(item)
    )


def _domain(item: Term) -> list[Formula]:
    """Conditions, any one of which makes the outermost operation meaningful."""
    op, args = item.op, item.args
    if op == "**" and sort_of(args[1]) == "integer":
        return [] if args[1].op == "number" and args[1].args[0] >= 0 else [args[0] != 0, args[1] >= 0]
    if op in ("**", "log"):
        return [args[0] > 0]
    if op == "call" and args[0].domain:
        return [args[0].domain(*args[1:])]
    return [args[1] != 0] if op == "/" else [args[0] >= 0] if op == "sqrt" else []
