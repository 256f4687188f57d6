"""Python's rules for which variable a name means, for the interpreter."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from inspect import Parameter, Signature
from types import FunctionType
from typing import Any

from lticheck.reading.source import Definition

_OWN_SCOPE = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.GeneratorExp)


@dataclass
class Scope:
    function: FunctionType
    """The outermost function, whose closure and module supply the remaining names."""
    definition: Definition
    parent: "Scope | None" = None
    own: frozenset[str] = frozenset()
    values: dict[str, Any] = field(default_factory=dict)

    def inner(self, own: frozenset[str], values: Mapping[str, Any]) -> "Scope":
        return Scope(self.function, self.definition, self, own.union(values), dict(values))

    def owner_of(self, name: str) -> "Scope | None":
        if name not in self.own:
            return self.parent and self.parent.owner_of(name)
        if name not in self.values:
            raise UnboundLocalError(f"{name} is used before it is assigned")
        return self


def bound_in(tree: ast.AST) -> frozenset[str]:
    """The names that a function or a comprehension assigns, and that are therefore its own."""

    def names(node: ast.AST) -> Iterator[str]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                yield child.id
            elif isinstance(child, ast.FunctionDef):
                yield child.name
            elif not isinstance(child, _OWN_SCOPE):
                yield from names(child)

    return frozenset(names(tree))


def signature_of(arguments: ast.arguments, last: list[Any], by_name: Mapping[str, Any]) -> Signature:
    """`last` holds the defaults of the last positional parameters, and `by_name` those of the keyword-only ones."""
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = {x.arg: value for x, value in zip(reversed(positional), reversed(last), strict=False)} | dict(by_name)
    groups = {
        Parameter.POSITIONAL_ONLY: arguments.posonlyargs,
        Parameter.POSITIONAL_OR_KEYWORD: arguments.args,
        Parameter.VAR_POSITIONAL: [arguments.vararg] if arguments.vararg else [],
        Parameter.KEYWORD_ONLY: arguments.kwonlyargs,
        Parameter.VAR_KEYWORD: [arguments.kwarg] if arguments.kwarg else [],
    }
    return Signature(
        [
            Parameter(
                x.arg,
                kind,
                default=defaults.get(x.arg, Parameter.empty),
                annotation=ast.unparse(x.annotation) if x.annotation else Parameter.empty,
            )
            for kind, group in groups.items()
            for x in group
        ]
    )
