"""Whether a statement means anything: no division by zero, no negative root, no entry outside its matrix."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs.kernel import follows
from lticheck.terms.binding import opened
from lticheck.terms.language import DIVERGES, EVENTUALLY, TENDS
from lticheck.terms.syntax import Formula, formula
from lticheck.terms.tree import Node, conjuncts, record_of, subtrees

Shows = Callable[[Sequence[Formula], Formula], bool]
_OUTSIDE = {"element": "may lie outside its matrix, whose indices start at 1", "entry": "may lie outside its matrix"}


def require_defined(
    known: Sequence[Formula], root: Node, shows: Shows | None = None, *, symmetry: bool = False
) -> None:
    """Raise Unproved unless every function is within its domain.

    To the kernel, the semidefinite order and eigenvalues are about quadratic forms. A goal also needs `symmetry`.
    """
    seen, waiting = set(), [(tuple(known), root)]
    while waiting:
        if (pair := waiting.pop()) not in seen:
            seen.add(pair)
            context, item = pair
            waiting += [((*context, *inside), part) for inside, part in _parts(item)]
            flat = [fact for part in context for fact in conjuncts(part)]
            for condition in conditions(item) + _symmetry(item) * symmetry:
                if condition not in flat and not (shows or is_met)(flat, condition):
                    what = _OUTSIDE.get(item.op, "may be undefined")
                    raise Unproved(f"{item} {what}: could not show {condition}")


def conditions(item: Node) -> list[Formula]:
    """What the outermost operation needs."""
    record, operands = record_of(item)
    needs = record.domain(*operands) if record and record.domain else True
    return [] if needs is True else list(conjuncts(formula(needs)))


def _symmetry(item: Node) -> list[Formula]:
    if item.op not in ("psd_leq", "eig_min", "eig_max"):
        return []
    X = item.args[1] - item.args[0] if item.op == "psd_leq" else item.args[0]
    return [X == X.T]


def is_met(known: Sequence[Formula], condition: Formula) -> bool:
    if condition.op == "or" and any(is_met(known, part) for part in condition.args):
        return True
    # Most conditions need only the simple facts, and the others are slow to read.
    simple = [fact for fact in known if not any(x.op == "lambda" or hasattr(x, "rows") for x in subtrees(fact))]
    return condition in known or follows(simple, condition) or follows(known, condition)


def _parts(item: Any) -> Iterator[tuple[list[Formula], Node]]:
    """Each child, with what is known where it is used."""
    op, args = item.op, item.args
    guarded: dict[int, tuple[list[Formula], Node]] = {}
    if op in ("implies", "and") or (op == "*" and args[0].op == "indicator"):
        guarded[1] = [args[0].args[0] if op == "*" else args[0]], args[1]
    elif op == "or" and not any(part.op == "forall" for part in subtrees(args[0])):
        guarded[1] = [~args[0]], args[1]
    elif op == "cases":
        guarded = {1: ([args[0]], args[1]), 2: ([~args[0]], args[2])}
    elif op in ("sum", "matrix_sum", "least", "greatest"):
        index, body = opened(args[0])
        guarded[0] = [args[1] <= index, index <= args[2]], body
    elif op == "entries":
        i, row = opened(args[2])
        j, entry = opened(row)
        guarded[2] = [i >= 1, i <= args[0], j >= 1, j <= args[1]], entry
    elif op == "call" and args[0] in (TENDS, DIVERGES):
        index, body = opened(args[1])
        guarded[1] = [index >= EVENTUALLY], body
    elif op == "lambda":
        guarded[1] = [], opened(item)[1]
    return (guarded.get(place, ([], arg)) for place, arg in enumerate(args) if isinstance(arg, Node))
