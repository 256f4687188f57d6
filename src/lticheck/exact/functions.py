"""Elementary functions and constants on lazy reals."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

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
    if not values:
        raise InputError(f"{op.name} needs at least one value")
    return reduce(lambda left, right: Real(op, left, right), map(real, values))
