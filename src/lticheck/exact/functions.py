"""Elementary functions and constants on lazy reals."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from lticheck.errors import InputError
from lticheck.exact import scalar_operations as ops
from lticheck.exact.node import Node, Operation
from lticheck.exact.real import Real, real

E = Real(ops.EULER)
PI = Real(ops.PI)


def sqrt(x: Any) -> Real:
    return Real(ops.SQRT, real(x))


def exp(x: Any) -> Real:
    return Real(ops.EXP, real(x))


def log(x: Any) -> Real:
    """The natural logarithm."""
    return Real(ops.LOG, real(x))


def sin(x: Any) -> Real:
    return Real(ops.SIN, real(x))


def cos(x: Any) -> Real:
    return Real(ops.COS, real(x))


def maximum(*values: Any) -> Real:
    """The largest of several values, or of one iterable. Unlike `max`, it need not decide which that is."""
    return _extreme(ops.MAXIMUM, values)


def minimum(*values: Any) -> Real:
    """The least of several values, or of one iterable."""
    return _extreme(ops.MINIMUM, values)


def _extreme(op: Operation, values: tuple[Any, ...]) -> Real:
    if len(values) == 1 and isinstance(values[0], Iterable) and not isinstance(values[0], Node | str):
        values = tuple(values[0])
    neutral = -math.inf if op is ops.MAXIMUM else math.inf
    operands = [real(value) for value in values if not (isinstance(value, float) and value == neutral)]
    if not operands:
        raise InputError(f"{op.name} needs at least one finite value")
    return reduce(lambda left, right: Real(op, left, right), operands)


_UFUNCS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (sqrt, exp, log, sin, cos, maximum, minimum)},
    "absolute": abs,
    "fabs": abs,
    "negative": operator.neg,
    "floor": math.floor,
    "ceil": math.ceil,
    "square": lambda x: x**2,
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "log1p": lambda x: log(1 + x),
    "expm1": lambda x: exp(x) - 1,
    "tan": lambda x: sin(x) / cos(x),
    "isfinite": lambda x: True,
    "isnan": lambda x: False,
    "isinf": lambda x: False,
}
_OPERATORS = {
    "add": ("__add__", "__radd__"),
    "subtract": ("__sub__", "__rsub__"),
    "multiply": ("__mul__", "__rmul__"),
    "divide": ("__truediv__", "__rtruediv__"),
    "floor_divide": ("__floordiv__", "__rfloordiv__"),
    "power": ("__pow__", "__rpow__"),
    "less": ("__lt__", "__gt__"),
    "less_equal": ("__le__", "__ge__"),
    "greater": ("__gt__", "__lt__"),
    "greater_equal": ("__ge__", "__le__"),
    "equal": ("__eq__", "__eq__"),
    "not_equal": ("__ne__", "__ne__"),
}


def apply_ufunc(name: str, operands: tuple[Any, ...]) -> Any:
    """NumPy's function or operator of this name, without rounding. One of the operands is a lazy real."""
    operands = tuple(x[()] if isinstance(x, np.ndarray) and not x.ndim else x for x in operands)
    if name in _UFUNCS:
        return _UFUNCS[name](*operands)
    if name not in _OPERATORS:
        raise InputError(f"np.{name} has no exact version; write it with lticheck's sqrt, exp, log, sin and cos")
    (left, right), (forward, reflected) = operands, _OPERATORS[name]
    return getattr(left, forward)(right) if isinstance(left, Real) else getattr(right, reflected)(left)
