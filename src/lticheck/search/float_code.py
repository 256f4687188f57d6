"""Whether a function computes with floats. A bool does not show where it came from, but the code does."""

import dis
import inspect
import math
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType
from typing import Any

import numpy as np

_FLOAT_NAMES = {"float", "sqrt", "log", "log2", "log10", "exp", "sin", "cos", "tan", "pi", "linalg"}
_INTEGER_MATH = {"comb", "perm", "factorial", "gcd", "lcm", "isqrt", "prod", "floor", "ceil", "trunc"}
_ROUNDING_MATH = {name for name in dir(math) if not name.startswith(("_", "is", "inf"))} - _INTEGER_MATH


def computes_floats(body: Any) -> bool:
    """Follows the function into the helpers of its own module."""
    functions = [inspect.unwrap(body)]
    for function in functions:
        codes = list(_nested(function.__code__))
        names = {name for code in codes for name in code.co_names}
        outer = [function.__globals__[name] for name in names & function.__globals__.keys()]
        outer += [*inspect.getclosurevars(function).nonlocals.values(), *(function.__defaults__ or ())]
        if names & _FLOAT_NAMES or ("math" in names and names & _ROUNDING_MATH) or any(map(_rounds, outer)):
            return True
        if any(_has_float_step(code, exact_division="Fraction" in names) for code in codes):
            return True
        helpers = {value for value in map(inspect.unwrap, filter(callable, outer)) if inspect.isfunction(value)}
        functions += [f for f in helpers if f.__module__ == function.__module__ and f not in functions]
    return False


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _nested(inner)


def _rounds(value: Any) -> bool:
    from_math = inspect.isbuiltin(value) and value.__module__ == "math" and value.__name__ in _ROUNDING_MATH
    return from_math or isinstance(value, float | np.floating)


def _has_float_step(code: CodeType, *, exact_division: bool) -> bool:
    """A float literal, a `/`, or a power with a negated exponent."""
    for before, step in pairwise(dis.get_instructions(code)):
        if isinstance(before.argval, float):
            return True
        if step.opname == "BINARY_OP" and not exact_division:
            negated = before.opname == "UNARY_NEGATIVE" or (isinstance(before.argval, int) and before.argval < 0)
            if step.argrepr in ("/", "/=") or (negated and step.argrepr in ("**", "**=")):
                return True
    return False
