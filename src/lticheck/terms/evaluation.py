"""A term or a formula at an example, as a lazy value or a comparison."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lticheck.errors import InputError, Undecided
from lticheck.exact.comparison import Junction, Outcome, as_comparison
from lticheck.exact.node import Undefined
from lticheck.exact.real import real
from lticheck.terms.tree import RELATIONS, Node, finite_range, record_of, subtrees

MOST_TERMS = 1_000_000
_COMPARE = dict(zip(RELATIONS, (operator.le, operator.lt, operator.eq, operator.ne), strict=True))


def is_evaluable(root: Node) -> bool:
    """Not so if it ranges over infinitely many values, or mentions a function with no numerical meaning."""
    return not any(
        (item.op == "call" and not item.args[0].evaluate) or (item.op == "forall" and not finite_range(item))
        for item in subtrees(root)
    )


def evaluate(root: Node, values: Mapping[Any, Any]) -> Any:
    """A number or a matrix for a term, and a bool or a Comparison for a formula."""
    return Evaluator(values).value(root)


def indices(first: int, last: int) -> range:
    if last - first > MOST_TERMS:
        raise Undecided(f"a range of over {MOST_TERMS:,} indices")
    return range(first, last + 1)


def joined(kind: str, parts: Iterable[Any]) -> Any:
    """The conjunction or disjunction of bools and comparisons. A bool that settles it ends the reading."""
    kept = []
    for part in parts:
        if part is (kind == "or"):
            return part
        kept += [] if isinstance(part, bool) else [as_comparison(part)]
    return Junction(kind, *kept) if len(kept) > 1 else kept[0] if kept else kind == "and"


def settles(kind: str, part: Any) -> bool:
    return as_comparison(part).outcome(patient=False) is (Outcome.TRUE if kind == "or" else Outcome.FALSE)


class Evaluator:
    """Computes each subterm once."""

    def __init__(self, values: Mapping[Any, Any]) -> None:
        self.known = dict(values)

    def value(self, item: Any, bound: tuple[Any, ...] = ()) -> Any:
        """`bound` holds the values of the enclosing binders, innermost first."""
        if item.loose:
            return self._compute(item, bound)
        if item not in self.known:
            self.known[item] = self._compute(item, ())
        return self.known[item]

    def _compute(self, item: Node, bound: tuple[Any, ...]) -> Any:
        op, args, value = item.op, item.args, self.value
        match op:
            case "bound":
                return bound[args[0]]
            case "number":
                return args[0].numerator if args[0].denominator == 1 else real(args[0])
            case "<=" | "<" | "==" | "!=":
                # Indices stay plain and quick. Elsewhere a comparison of integers keeps its two sides.
                left = value(args[0], bound)
                return _COMPARE[op](left if item.loose else real(left), value(args[1], bound))
            case "*" if args[0].op == "indicator" and not value(args[0], bound):
                return 0  # It may guard an entry that is not there.
            case "cases":
                return value(args[1 if value(args[0], bound) else 2], bound)
            case "implies":
                return value(args[1], bound) if value(args[0], bound) else True
            case "and" | "or":
                return self._connect(op, value(args[0], bound), lambda: value(args[1], bound))
            case "forall" if found := finite_range(item):
                ends = (value(end, (None, *bound)) for end in found[:2])
                return joined("and", (value(found[2], (index, *bound)) for index in indices(*ends)))
            case "lambda":
                return lambda index: value(args[1], (index, *bound))
            case "named":
                return value(args[2], bound)
            case "apply":
                return value(args[0], bound)(*(value(arg, bound) for arg in args[1:]))
        record, operands = record_of(item)
        if record is None or record.evaluate is None:
            raise InputError(f"{item} has no numerical value")
        values = [value(operand, bound) if isinstance(operand, Node) else operand for operand in operands]
        if (
            op == "call"
            and record.domain
            and (needs := record.domain(*operands)) is not True
            and not value(needs, bound)
        ):
            raise Undefined(f"{record.name} is undefined here")
        return record.evaluate(*values)

    @staticmethod
    def _connect(kind: str, first: Any, second: Callable[[], Any]) -> Any:
        """Both parts, so that a search can steer by either. The second may fail where the first settles the matter."""
        try:
            return joined(kind, (part() for part in (lambda: first, second)))
        except Exception:
            if settles(kind, first):
                return first
            raise
