"""A term without the zeros and ones that Python's `sum` and complex arithmetic leave in it."""

from typing import Any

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
            case "scale", [other, one] if _is_number(one, 1):
                return other
        return item if unchanged else node(item.op, *parts, hint=item.hint)

    return visit(root)


def _is_number(item: Node, value: int) -> bool:
    return item.op == "number" and bool(item.args[0] == value)


def _is_zero(item: Node) -> bool:
    return item.op == "zeros" or _is_number(item, 0) or (item.op == "scale" and any(map(_is_zero, item.args)))
