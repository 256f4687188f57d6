"""A statement in the few operations that the algebra reads: every definition unfolded, and matrices entry by entry."""

from functools import lru_cache
from typing import Any

from lticheck.terms.binding import bind, opened
from lticheck.terms.language import tabulated
from lticheck.terms.syntax import MatrixTerm, Term, node, scalar, simplified
from lticheck.terms.tree import Node, record_of


@lru_cache(maxsize=65536)
def expanded(item: Any) -> Any:
    if item.op in ("number", "variable"):
        return item
    if item.op == "lambda":
        name, body = opened(item)
        return bind(name, expanded(body))
    if (meaning := _unfolded(item)) is not item:
        return expanded(meaning)
    if item.op == "element":
        return _element(item.args[0], *(simplified(expanded(index)) for index in item.args[1:]))
    if isinstance(item, MatrixTerm) and (record := record_of(item)[0]) and record.element:
        return tabulated(expanded(item.rows), expanded(item.columns), lambda i, j: _element(item, i, j))
    return node(item.op, *(expanded(arg) if isinstance(arg, Node) else arg for arg in item.args))


def _unfolded(item: Node) -> Node:
    record, operands = record_of(item)
    meaning = item.args[2] if item.op == "named" else record and record.definition and record.definition(*operands)
    return item if meaning is None else _unfolded(meaning if isinstance(meaning, Node) else scalar(meaning))


def _element(matrix: Node, i: Term, j: Term) -> Term:
    record, operands = record_of(matrix := _unfolded(matrix))
    if record and record.element:
        return expanded(scalar(record.element(i, j, *operands)))  # type: ignore[no-any-return]
    return node("element", expanded(matrix), i, j)  # type: ignore[no-any-return]
