"""Terms and formulas at given values, in certified arithmetic."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import lticheck
from lticheck.errors import Undecided
from lticheck.proofs.terms import RELATIONS, Node, Term, subtrees

MAX_TERMS = 100_000
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "negative": operator.neg,
    "<=": operator.le,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
}


class NotEvaluable(Exception):
    """The formula ranges over infinitely many values, or mentions a function that has no numerical meaning."""


def is_evaluable(root: Node) -> bool:
    return not any(
        (item.op == "call" and not item.args[0].evaluate) or (item.op == "forall" and not _range_of(item))
        for item in subtrees(root)
    )


def evaluate(root: Node, values: Mapping[Term, Any]) -> Any:
    """A number for a term, and a bool or a Comparison for a formula. Raises Undecided outside a domain."""
    return _Evaluator(values).value(root, ())


def _range_of(statement: Node) -> tuple[Term, Term, Node] | None:
    """The first index, the last index and the body of what `every` builds."""
    sort, body = statement.args[0].args
    if sort != "integer" or body.op != "implies" or body.args[0].op != "and":
        return None
    low, high = body.args[0].args
    if low.op != "<=" or high.op != "<=" or low.args[1] is not high.args[0] or high.args[0].op != "bound":
        return None
    ends = low.args[0], high.args[1]
    own_index = any(part.op == "bound" and part.args == (0,) for end in ends for part in subtrees(end))
    return None if own_index or high.args[0].args != (0,) else (*ends, body.args[1])


def _is_rational(value: Any) -> bool:
    return isinstance(value, int | Fraction)


class _Evaluator:
    def __init__(self, values: Mapping[Term, Any]) -> None:
        self.closed: dict[Any, Any] = dict(values)

    def value(self, item: Any, bound: tuple[Any, ...]) -> Any:
        """`bound` holds the values of the enclosing binders, innermost first."""
        if item.loose:
            return self._compute(item, bound)
        if item not in self.closed:
            self.closed[item] = self._compute(item, ())
        return self.closed[item]

    def _compute(self, item: Node, bound: tuple[Any, ...]) -> Any:
        op, args = item.op, item.args
        if op == "bound":
            return bound[args[0]]
        if op not in _OPERATIONS:
            return self._special(item, bound)
        parts = [self.value(args[0], bound)]
        if op == "*" and args[0].op == "indicator" and not parts[0]:  # It may guard an entry that is not there.
            return 0
        parts += [self.value(arg, bound) for arg in args[1:]]
        return (
            _OPERATIONS[op](*parts)
            if op not in RELATIONS or all(map(_is_rational, parts))
            else _OPERATIONS[op](*map(lticheck.real, parts))
        )

    def _special(self, item: Node, bound: tuple[Any, ...]) -> Any:
        def value(part: Any) -> Any:
            return self.value(part, bound)

        op, args = item.op, item.args
        match op:
            case "number":
                return args[0].numerator if args[0].denominator == 1 else args[0]
            case "named":
                return value(args[2])
            case "indicator":
                return int(bool(value(args[0])))
            case "pi" | "e":
                return getattr(lticheck, op.upper())
            case "sqrt" | "log" | "sin" | "cos":
                return getattr(lticheck, op)(value(args[0]))
            case "/":
                return value(args[0]) * _power(value(args[1]), -1)
            case "**":
                return _power(*map(value, args))
            case "lambda":
                return lambda index: self.value(args[1], (index, *bound))
            case "sum":
                return sum(map(value(args[0]), _indices(value(args[1]), value(args[2]))))
            case "matrix":
                rows, columns, entry = map(value, args)
                if min(rows, columns) < 1:
                    raise Undecided("a matrix needs a row and a column")
                return lticheck.matrix([[entry(i)(j) for j in _indices(1, columns)] for i in _indices(1, rows)])
            case "apply":
                return value(args[0])(*map(value, args[1:]))
            case "call" if args[0].evaluate:
                if args[0].domain and not value(args[0].domain(*args[1:])):
                    raise Undecided(f"{args[0].name} is undefined here")
                return args[0].evaluate(*map(value, args[1:]))
            case "and":
                return False if (first := value(args[0])) is False else first & value(args[1])
            case "or":
                return True if (first := value(args[0])) is True else first | value(args[1])
            case "implies":
                return value(args[1]) if value(args[0]) else True
            case "forall" if found := _range_of(item):
                first, last = (self.value(end, (None, *bound)) for end in found[:2])
                result: Any = True
                for index in _indices(first, last):
                    result &= self.value(found[2], (index, *bound))
                return result
        raise NotEvaluable(op)


def _indices(first: Any, last: Any) -> range:
    if not all(_is_rational(end) and end == int(end) for end in (first, last)):
        raise NotEvaluable("a range whose ends are not integers")
    if last - first > MAX_TERMS:
        raise Undecided("too many terms to add up")
    return range(int(first), int(last) + 1)


def _power(base: Any, exponent: Any) -> Any:
    if _is_rational(exponent) and exponent == int(exponent):
        exponent = int(exponent)
        if _is_rational(base) and abs(exponent) <= 1000:
            if exponent < 0 and not base:
                raise Undecided("division by zero")
            return (Fraction(base) if exponent < 0 else base) ** exponent
    return lticheck.real(base) ** exponent
