"""Elementary functions and constants."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, fmpq

from lticheck.errors import InputError
from lticheck.exact.arithmetic import divide, power
from lticheck.exact.matrix import matrix
from lticheck.exact.node import LazyValue, Operation, Undefined, level
from lticheck.exact.real import UFUNCS, Real, integer_or_none
from lticheck.exact.real import real as real_value
from lticheck.exact.scalar_operations import MAXIMUM, MINIMUM, exact_power
from lticheck.quantities.records import elementary, quantity, record, traced
from lticheck.terms.sequences import Sequence

__all__ = ["PI", "E", "binomial", "cos", "exp", "log", "maximum", "minimum", "real", "sin", "sqrt", "tanh"]

E, PI = Real(Operation("E", arb.const_e, nonnegative=True)), Real(Operation("PI", arb.pi, nonnegative=True))
record("E", "e", lambda: E, text="E", on_floats=lambda: math.e)
record("PI", r"\pi", lambda: PI, text="PI", on_floats=lambda: math.pi)


def real(value: Any) -> Real:
    """A lazy real. A float of up to 12 digits means its decimal, and a longer one the rational that it stores."""
    value = value.to_matrix() if hasattr(value, "to_matrix") else value  # A drawn array of one entry.
    return value if level(value) == 1 else real_value(value)  # type: ignore[no-any-return]


def at_zero(value: int) -> Callable[[fmpq], fmpq | None]:
    """For a function that is rational at no other rational."""
    return lambda x: None if x else fmpq(value)


def _ball_sqrt(value: arb) -> arb:
    if value < 0:
        raise Undefined("the square root of a negative number")
    return value.sqrt()


def _ball_log(value: arb) -> arb:
    if value <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return value.log()


def _exact_log(value: fmpq) -> fmpq | None:
    _ball_log(arb(value))
    return fmpq(0) if value == 1 else None


def _exact_sqrt(value: fmpq, limit: int) -> fmpq | None:
    return exact_power(value, fmpq(1, 2), limit)


_SQRT = Operation("sqrt", _ball_sqrt, _exact_sqrt, grows=True, nonnegative=True, monotone=True)
sqrt = elementary(_SQRT, r"\sqrt{{{0}}}", domain=lambda x: x >= 0)
exp = elementary(Operation("exp", arb.exp, at_zero(1), nonnegative=True, monotone=True))
log = elementary(Operation("log", _ball_log, _exact_log, monotone=True), domain=lambda x: x > 0)
sin = elementary(Operation("sin", arb.sin, at_zero(0)))
cos = elementary(Operation("cos", arb.cos, at_zero(1)))
tanh = elementary(Operation("tanh", arb.tanh, at_zero(0), monotone=True))


@quantity(
    "R",
    r"\max({0}, {1})",
    name="maximum",
    gives="closed",
    on_floats=np.maximum,
)
def _larger(x: Any, y: Any) -> Any:
    return max(x, y) if type(x) is type(y) is int else Real(MAXIMUM, real(x), real(y))


@quantity(
    "R",
    r"\min({0}, {1})",
    name="minimum",
    gives="closed",
    on_floats=np.minimum,
)
def _smaller(x: Any, y: Any) -> Any:
    return min(x, y) if type(x) is type(y) is int else Real(MINIMUM, real(x), real(y))


def maximum(*values: Any) -> Real:
    """The largest of several values, or of one iterable. It need not decide which that is."""
    return _extreme(_larger, "greatest", -math.inf, values)


def minimum(*values: Any) -> Real:
    """The least of several values, or of one iterable."""
    return _extreme(_smaller, "least", math.inf, values)


def _extreme(pick: Callable[[Any, Any], Any], over_range: str, neutral: float, values: tuple[Any, ...]) -> Any:
    if len(values) == 1 and isinstance(values[0], Sequence):
        return values[0].extreme(over_range)
    if len(values) == 1 and isinstance(values[0], Iterable) and not isinstance(values[0], LazyValue | str):
        values = tuple(values[0])
    operands = [real(x) for x in values if not (isinstance(x, float) and x == neutral)]
    if not operands:
        raise InputError(f"the {over_range} value needs at least one finite value")
    return reduce(pick, operands)


@quantity("Z", r"\binom{{{0}}}{{{1}}}", domain=lambda s, m: s >= 0, gives="integer")
def binomial(s: Any, m: Any) -> int:
    """For integers with s >= 0. It is zero unless 0 <= m <= s."""
    if (top := integer_or_none(s)) is None or (bottom := integer_or_none(m)) is None:
        raise InputError(f"a binomial coefficient takes integers, not {s} and {m}")
    if top < 0:
        raise Undefined("a binomial coefficient of a negative number", real(top) >= 0)
    return traced(Operation("binomial"), math.comb(top, bottom) if bottom >= 0 else 0, top, bottom)


@quantity("R", r"\lfloor {0} \rfloor", gives="integer")
def floor(x: Any) -> int:
    return traced(Operation("floor"), math.floor(x), real(x))


def _exists(x: Any) -> bool:
    """Where lticheck has no value, NumPy has an infinity or NaN."""
    if level(x) == 2:
        return _exists(x.real) and _exists(x.imag)
    try:
        real_value(x).refined(1.0)
    except Undefined:
        return False
    return True


def _is_not_finite(x: Any) -> bool:
    if not _exists(x):
        raise Undefined("a value does not exist, and may be infinite or NaN; ask np.isfinite")
    return False


def _for_arrays_too(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda *operands: operation(*(matrix(x) if isinstance(x, np.ndarray) else x for x in operands))


_OPERATORS: dict[str, Any] = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": divide}
_OPERATORS |= {"power": power, "floor_divide": operator.floordiv, "equal": operator.eq, "not_equal": operator.ne}
_OPERATORS |= {"less": operator.lt, "less_equal": operator.le, "greater": operator.gt, "greater_equal": operator.ge}
UFUNCS |= {name: _for_arrays_too(operation) for name, operation in _OPERATORS.items()}
UFUNCS |= dict.fromkeys(("abs", "absolute", "fabs"), abs)
UFUNCS |= {
    "E": lambda: E,
    "PI": lambda: PI,
    "maximum": maximum,
    "minimum": minimum,
    "negative": operator.neg,
    "pow": power,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "square": lambda x: x * x,
    "hypot": lambda *sides: sqrt(sum(x**2 for x in sides)),
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "log1p": lambda x: log(1 + x),
    "expm1": lambda x: exp(x) - 1,
    "tan": lambda x: sin(x) / cos(x),
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "isfinite": _exists,
    **dict.fromkeys(("isnan", "isinf"), _is_not_finite),
}
