"""Substitution and bound variables."""

from collections.abc import Callable, Mapping
from typing import Any

from lticheck.errors import InputError
from lticheck.terms.syntax import Term, fresh, node, of_sort, sort_of
from lticheck.terms.tree import Node


def rewrite(root: Node, replace: Callable[[Any, int], Any]) -> Any:
    """Rebuild a tree from the top. `replace(node, binders above it)` gives a node's replacement, or None to descend."""
    done: dict[tuple[int, int], Any] = {}

    def visit(item: Any, depth: int) -> Any:
        if not isinstance(item, Node):
            return item
        if (id(item), depth) not in done:
            new = replace(item, depth)
            if new is None:
                below = depth + 1 if item.op == "lambda" else depth
                new = node(item.op, *(visit(arg, below) for arg in item.args), hint=item.hint)
            done[id(item), depth] = new
        return done[id(item), depth]

    return visit(root, 0)


def substitute(root: Node, values: Mapping[Any, Any]) -> Any:
    terms = {name: of_sort(value, sort_of(name)) for name, value in values.items()}
    return rewrite(root, lambda item, _: item if item.free.isdisjoint(terms) else terms.get(item))


def bind(name: Term, body: Node) -> Term:
    """The function that takes `name` to `body`."""
    if not isinstance(name, Term) or name.op != "variable":
        raise InputError(f"{name} is not a variable")

    def replace(item: Node, depth: int) -> Node | None:
        return node("bound", depth) if item is name else None if name in item.free else item

    return node("lambda", sort_of(name), rewrite(body, replace), hint=name.args[0])


def instance(binder: Term, value: Any) -> Any:
    """The body of a function at a value."""
    sort, body = binder.args
    value = of_sort(value, sort)
    return rewrite(body, lambda item, depth: item if item.loose <= depth else value if item.op == "bound" else None)


def opened(binder: Term) -> tuple[Term, Any]:
    """A new variable, and the body of a function at it."""
    name = fresh(binder.hint, binder.args[0])
    return name, instance(binder, name)
