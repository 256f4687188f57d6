"""What a term is made of, and the record that says what each of its operations means."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

RELATIONS = ("<=", "<", "==", "!=")
ATOM = 9
"""How tightly a name or a call binds in print."""


@dataclass(frozen=True, eq=False)
class Record:
    """How to evaluate and print one function. Each callable takes its operands. A proof knows the checker's theory."""

    name: str
    latex: str = ""
    """A format string over the operands. Like `text`, it defaults to a call by name."""
    evaluate: Callable[..., Any] | None = None
    """At numbers and matrices, in certified arithmetic."""
    domain: Callable[..., Any] | None = None
    """The condition under which it is defined."""
    _: KW_ONLY
    takes: str = ""
    """A letter for each operand: R for a real, Z for an integer, M for a matrix. The last one repeats."""
    gives: str | Callable[..., tuple[Any, Any]] = "real"
    """"real", "integer", "formula", or for a matrix its shape. "closed" is an integer if all operands are."""
    text: str = ""
    binding: tuple[int, ...] = (ATOM,)
    """In print: how tightly it binds, then how tightly each operand must."""
    meaning: str = ""
    """For a reader: letters for the operands, a colon, and what it stands for."""
    on_floats: Callable[..., Any] | None = None
    """Only to steer a search. A real is an array of shape (batch,), a matrix one of shape (batch, rows, columns), and
    an integer an `int`. NaN stands for undefined."""
    definition: Callable[..., Any] | None = None
    """For a formula: a comparison that means the same, by which it is negated."""


RECORDS: dict[str, Record] = {}


class Node:
    """Equal trees are one object, and bound variables are de Bruijn indices: `is` compares up to renaming."""

    __slots__ = ("__weakref__", "args", "depth", "free", "hint", "loose", "op")
    op: str
    args: tuple[Any, ...]
    depth: int
    free: frozenset[Any]
    loose: int
    """How many enclosing binders this node refers to."""
    hint: str
    """What to call a binder's variable in print."""


def record_of(item: Node) -> tuple[Record | None, tuple[Any, ...]]:
    """The record of the outermost operation, and its operands. A user's function travels with its calls."""
    return (item.args[0], item.args[1:]) if item.op == "call" else (RECORDS.get(item.op), item.args)


def subtrees(root: Node) -> Iterator[Any]:
    seen, stack = {root}, [root]
    while stack:
        yield (item := stack.pop())
        for arg in item.args:
            if isinstance(arg, Node) and arg not in seen:
                seen.add(arg)
                stack.append(arg)


def conjuncts(statement: Any) -> Iterator[Any]:
    if statement.op == "and":
        for part in statement.args:
            yield from conjuncts(part)
    else:
        yield statement


def finite_range(statement: Node) -> tuple[Node, Node, Node] | None:
    """The first index, the last index and the body of what `every` builds, all still under its binder."""
    sort, body = statement.args[0].args
    if sort != "integer" or body.op != "implies" or body.args[0].op != "and":
        return None
    low, high = body.args[0].args
    if low.op != "<=" or high.op != "<=" or low.args[1] is not high.args[0] or high.args[0].op != "bound":
        return None
    ends = low.args[0], high.args[1]
    own_index = any(part.op == "bound" and part.args == (0,) for end in ends for part in subtrees(end))
    return None if own_index or high.args[0].args != (0,) else (*ends, body.args[1])
