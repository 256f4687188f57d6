"""A term without the zeros and ones that Python's `sum` and complex arithmetic leave in it."""

from typing import Any

from lticheck.terms.binding import rewrite
from lticheck.terms.printing import is_negation
from lticheck.terms.syntax import node
from lticheck.terms.tree import Node


def without_neutral_parts(root: Node) -> Any:
    """It has the same value wherever the term is defined."""
    done: dict[int, Any] = {}

    def visit(item: Node) -> Any:
        if id(item) not in done:
            done[id(item)] = shortened(item)
        return done[id(item)]

    def shortened(item: Node) -> Any:
        parts = [visit(part) if isinstance(part, Node) else part for part in item.args]
        unchanged = all(new is old for new, old in zip(parts, item.args, strict=True))
        match item.op, parts:
            case "+" | "matrix_add", [zero, other] if _is_zero(zero):
                return other
            case "+" | "-" | "matrix_add" | "matrix_subtract", [other, zero] if _is_zero(zero):
                return other
            case "matrix_subtract", [zero, other] if _is_zero(zero):
                return _negative(other)
            case "scale" | "*", [other, one] if _is_number(one, 1):
                return other
            case "*", [one, other] if _is_number(one, 1):
                return other
            case "scale", [other, _] if is_negation(item):
                return _negative(other)
            case "transpose", [other] if is_negation(other):
                return _negative(other.args[0].T)
            case "matmul", [first, second] if is_negation(first) or is_negation(second):
                product = _unsigned(first) @ _unsigned(second)
                return product if is_negation(first) and is_negation(second) else -product
            case "matrix_add" | "matrix_subtract", [first, second] if is_negation(second):
                return first - second.args[0] if item.op == "matrix_add" else first + second.args[0]
            case "matrix_add", [first, second] if is_negation(first):
                return second - first.args[0]
            case "embedded", _:
                return node(item.op, *(node("zeros", X.rows, X.columns) if _is_zero(X) else X for X in parts))
        return item if unchanged else node(item.op, *parts, hint=item.hint)

    return visit(root)


def with_plain_complex_parts(root: Node) -> Any:
    """Only inside complex matrices, whose zeros and ones the author did not write."""
    return rewrite(root, lambda item, _: without_neutral_parts(item) if item.op == "embedded" else None)


def _unsigned(X: Any) -> Any:
    return X.args[0] if is_negation(X) else X


def _negative(X: Any) -> Any:
    return X.args[0] if is_negation(X) else -X


def _is_number(item: Node, value: int) -> bool:
    return item.op == "number" and bool(item.args[0] == value)


def _is_zero(item: Node) -> bool:
    is_product = item.op in ("scale", "*", "matmul", "transpose")
    return item.op == "zeros" or _is_number(item, 0) or (is_product and any(map(_is_zero, item.args)))
