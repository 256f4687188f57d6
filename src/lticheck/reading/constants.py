"""A constant of the file, computed again exactly: Python's own 1 - 0.999 is hundreds of ulps from a thousandth."""

import ast
import math
import operator
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextvars import Context
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from lticheck.exact.real import UFUNCS, real
from lticheck.exact.trace import is_numerical
from lticheck.reading.numbers import arithmetic, exact
from lticheck.reading.rewriting import ARITHMETIC, typed_text

_NUMBERS = (int, float, Fraction)


@dataclass(frozen=True, eq=False)
class Constants:
    """The arithmetic that defines each of a file's constants, as in GAP = 1 - RHO."""

    definitions: dict[str, ast.expr]
    inputs: dict[str, tuple[str, ...]]
    """For each constant, the names that it rests on, itself included."""
    lines: Sequence[str]


def constants_of(module: ast.Module, lines: Sequence[str]) -> Constants:
    """Only a name that the file binds once counts, and only if the same is true of each name that it uses."""
    times = Counter(_bindings(module))
    found = Constants({}, {}, lines)
    for name, value in (pair for line in module.body for pair in _assignments(line)):
        used = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
        if isinstance(value, ast.BinOp | ast.Call) and name not in used and all(times[x] <= 1 for x in (name, *used)):
            found.definitions[name] = value
            found.inputs[name] = tuple({name}.union(*(found.inputs.get(other, [other]) for other in used)))
    return found


def _bindings(module: ast.Module) -> Iterator[str]:
    """The module's own, and those of any function that declares the name global."""
    waiting: list[ast.AST] = [module]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
            yield from (name for inner in ast.walk(node) if isinstance(inner, ast.Global) for name in inner.names)
        else:
            waiting += ast.iter_child_nodes(node)


def _assignments(line: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match line:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if len(names) == len(values):
            yield from ((x.id, value) for x, value in zip(names, values, strict=True) if isinstance(x, ast.Name))
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            yield name, value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            yield name, value


def as_meant(name: str, names: Mapping[str, Any], constants: Constants) -> Any:
    """The value of a module's name: exact, if its definition in floats still gives that value to the last bit."""
    value = names[name]
    if type(value) is not float or name not in constants.definitions or is_numerical():
        return value
    inputs = tuple((other, x) for other in constants.inputs[name] if _is_plain(x := names.get(other)))
    # In a context of its own, so that nothing in the definition is recorded as a step of the running example.
    return Context().run(_recomputed, name, inputs, constants)


def _is_plain(value: Any) -> bool:
    return type(value) in _NUMBERS or value is math or getattr(value, "__self__", None) is math


@lru_cache(maxsize=1024)
def _recomputed(name: str, inputs: tuple[tuple[str, Any], ...], constants: Constants) -> Any:
    names = dict(inputs)

    def both(node: ast.expr) -> tuple[Any, Any]:
        """Its value in floats, and its exact value."""
        match node:
            case ast.Constant(value=int() | float() as value):
                return value, real(text) if (text := typed_text(node, constants.lines)) else value
            case ast.Name(id=other):
                return names[other], exact(as_meant(other, names, constants))
            case ast.Attribute(value=ast.Name(id=module), attr=other) if names[module] is math:
                return getattr(math, other), exact(getattr(math, other))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return tuple(map(operator.neg, both(operand)))  # type: ignore[return-value]
            case ast.BinOp(left=left, op=op, right=right):
                rounded, meant = zip(both(left), both(right), strict=True)
                return getattr(operator, ARITHMETIC[type(op)])(*rounded), arithmetic(ARITHMETIC[type(op)], *meant)
            case ast.Call(func=function, args=operands, keywords=[]):
                rounded, meant = zip(*map(both, operands), strict=True)
                return both(function)[0](*rounded), UFUNCS[both(function)[0].__name__](*meant)
        raise ValueError("not arithmetic")

    try:
        in_floats, meant = both(constants.definitions[name])
        meant = real(meant)
        meant.ball()
    except Exception:  # Then the stored value stands.
        return names[name]
    return meant if type(in_floats) is float and in_floats == names[name] else names[name]
