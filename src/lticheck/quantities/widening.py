"""A value again, with each long float in it a ball a few ulps wide. A refutation has to survive that."""

from typing import Any

from lticheck.errors import Undecided
from lticheck.exact.comparison import Comparison, Junction, Relation
from lticheck.exact.matrix import Matrix, assembled
from lticheck.exact.node import LazyValue
from lticheck.exact.real import Real, real
from lticheck.terms.tree import RECORDS


def widened(value: Any, done: dict[int, Any] | None = None) -> Any:
    """Of a lazy value or a comparison. `done` keeps shared parts shared."""
    done = {} if done is None else done
    if isinstance(value, Junction):
        return Junction(value.kind, *(widened(part, done) for part in value.parts))
    if isinstance(value, Relation) and (value.left.has_float or value.right.has_float):
        return Relation(real(widened(value.left, done)), value.symbol, real(widened(value.right, done)))
    if isinstance(value, Comparison) or not value.has_float:
        return value
    for part in value.descendants():
        if part.has_float and id(part) not in done:
            done[id(part)], done[-id(part)] = _rebuilt(part, done), part  # Kept alive, or its id could pass to another.
    return done[id(value)]


def _rebuilt(value: LazyValue, done: dict[int, Any]) -> Any:
    op, operands = value.op, [done.get(id(x), x) if isinstance(x, LazyValue) else x for x in value.args]
    if op.name == "floats":
        return widened(assembled(value.shape, operands[0]), done)
    if op.name == "float":
        (ball := Real(op, *operands)).has_float = True
        return ball
    if op.on_balls and op.name != "staircase_basis":
        return Matrix(value.shape, op, *operands) if value.shape else Real(op, *operands)
    if op.name not in RECORDS:
        raise Undecided(f"{op.name} cannot be computed for a widened float")
    return RECORDS[op.name].evaluate(*operands)  # type: ignore[misc]
