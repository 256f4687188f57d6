"""What Python's operators mean inside a claim: exact where that is possible, and noticed where it is not."""

import functools
import math
import operator
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from lticheck.errors import InputError, Undecided
from lticheck.exact.arithmetic import divide, power
from lticheck.exact.comparison import Comparison
from lticheck.exact.matrix import Matrix, matrix
from lticheck.exact.node import LazyValue, TooWide, Undefined, level
from lticheck.exact.precision import LADDER
from lticheck.exact.real import Real, TracedInt, real
from lticheck.exact.trace import current_trace, is_numerical, note_float
from lticheck.quantities.complex import Complex
from lticheck.quantities.elementary import floor
from lticheck.reading.arrays import Array
from lticheck.terms.language import indicator
from lticheck.terms.syntax import Formula, MatrixTerm, Term

EXACT = frozenset({int, Real, Matrix, Term, MatrixTerm, Fraction, TracedInt, list, tuple, str})
_ROUNDED = float | complex | np.generic | np.ndarray | Decimal
_MOST_REMEMBERED = 1024
_holding_floats: dict[int, Any] = {}


@dataclass
class Reading:
    """A run on symbols."""

    premises: list[Formula] | None = None
    """What a claim has assumed so far. A proof may assume nothing."""
    caches: dict[Any, Any] = field(default_factory=dict)


current_reading: ContextVar[Reading | None] = ContextVar("lticheck_reading", default=None)


_typed = functools.cache(real)


def literal(typed: str, value: float | complex) -> Any:
    if is_numerical():
        return value
    return Complex(0, _typed(typed[:-1])) if isinstance(value, complex) else _typed(typed)


def notice(source: str) -> None:
    """A float has been computed. That makes an example numerical, and has no place in a formula."""
    if current_reading.get():
        raise InputError(f"{source} computes in floats, which a formula cannot hold")
    note_float(source)


def noticed(result: Any, source: str) -> Any:
    if isinstance(result, _ROUNDED) and not (isinstance(result, float) and math.isinf(result)):
        notice(source)
    return result


def storing(container: Any) -> Any:
    """What a numerical example leaves behind, as in a cache, makes any example that reads it numerical too."""
    if trace := current_trace.get():
        trace.stateful = True
        if trace.numerical and isinstance(container, dict):
            _holding_floats[id(container)] = _holding_floats.pop(id(container), container)
            if len(_holding_floats) > _MOST_REMEMBERED:
                del _holding_floats[next(iter(_holding_floats))]
    return container


def loading(container: Any) -> None:
    if id(container) in _holding_floats:
        notice("a cache that an earlier example filled")


def exact(value: Any, *, even_now: bool = False) -> Any:
    """An operand as an exact value. Until the example is numerical, a float can only have been made outside it."""
    if isinstance(value, Comparison | Formula):
        return indicator(value) if isinstance(value, Formula) else int(bool(value))
    if not isinstance(value, _ROUNDED) or isinstance(value, np.ndarray) or (is_numerical() and not even_now):
        return value
    if isinstance(value, np.integer | np.bool_):
        return int(value)
    if isinstance(value, complex | np.complexfloating):
        return Complex.of(complex(value))
    return (
        value
        if (isinstance(value, np.generic) and not isinstance(value, np.floating)) or math.isinf(value)
        else real(value)
    )


def rounded(value: Any) -> Any:
    """A value as a library expects it."""
    if isinstance(value, Real | Fraction):
        return float(value)
    if isinstance(value, Matrix | Array):
        return np.asarray(value)
    if isinstance(value, Comparison):
        return bool(value)
    if isinstance(value, Complex):
        return rounded(value.real) + 1j * rounded(value.imag)
    if type(value) in (list, tuple):
        items = list(map(rounded, value))
        return value if all(map(operator.is_, items, value)) else type(value)(items)
    return value


def _floor_divide(top: Any, bottom: Any) -> Any:
    if isinstance(top, int) and isinstance(bottom, int) and TracedInt not in (type(top), type(bottom)) and bottom:
        return top // bottom
    return floor(divide(top, bottom))


def _remainder(top: Any, bottom: Any) -> Any:
    return top % bottom if isinstance(top, str | bytes) else top - bottom * _floor_divide(top, bottom)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    name: getattr(operator, name) for name in ("add", "sub", "mul", "matmul")
}
OPERATORS |= {"truediv": divide, "pow": power, "floordiv": _floor_divide, "mod": _remainder}


def arithmetic(name: str, left: Any, right: Any) -> Any:
    if type(left) in EXACT and type(right) in EXACT:
        return OPERATORS[name](left, right)
    if type(left) is Array or type(right) is Array:
        return getattr(operator, name)(left, right)
    if name == "add" and all(isinstance(x, bool | Comparison) for x in (left, right)):
        _require_python_truths(left, right)
    left, right = exact(left), exact(right)
    array = next((x for x in (left, right) if is_array(x)), None)
    if array is None and not isinstance(left, _ROUNDED) and not isinstance(right, _ROUNDED):
        result = OPERATORS[name](left, right)
        return result if type(result) in EXACT or is_ours(result) else _from_library(result)
    other = right if array is left else left
    if array is not None and isinstance(other, Matrix | MatrixTerm):
        return OPERATORS[name](*(matrix(x) if x is array else x for x in (left, right)))
    if array is None and (isinstance(left, LazyValue) or isinstance(right, LazyValue) or level(left) or level(right)):
        return OPERATORS[name](exact(left, even_now=True), exact(right, even_now=True))
    return noticed(getattr(operator, name)(rounded(left), rounded(right)), "an operator")


def _require_python_truths(left: Any, right: Any) -> None:
    if (trace := current_trace.get()) and trace.has_arrays and left and right:
        raise Undecided("True + True is 2 in Python and True in NumPy; write int(p) + int(q), or p | q")


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "toarray")


def is_ours(value: Any) -> bool:
    """Whether its type computes exactly: lticheck's, Python's own, or the user's, whose code is watched."""
    return not isinstance(value, _ROUNDED) and type(value).__module__.partition(".")[0] not in _NUMERICAL_PACKAGES


_NUMERICAL_PACKAGES = {"numpy", "scipy", "sympy", "mpmath", "flint", "control", "pandas", "torch", "jax", "gmpy2"}


def _from_library(result: Any) -> Any:
    notice(type(result).__module__)
    return result


class Raised(Undefined, ZeroDivisionError, np.linalg.LinAlgError):
    """Under each name by which Python or NumPy would have raised it, ValueError included."""


def checked(value: Any) -> Any:
    """Inside `try`, a value that does not exist has to raise now, and not when it is first compared."""
    for bits in LADDER if isinstance(value, LazyValue) else ():
        try:
            value.ball(bits)
            return value
        except Undefined as error:
            raise Raised(str(error), error.needs) from None
        except TooWide:
            if bits == LADDER[-1]:
                doubt("a value under `try` may not exist")
    return value


def doubt(reason: str) -> None:
    if trace := current_trace.get():
        trace.unsure = reason


def in_place(name: str, left: Any, right: Any) -> Any:
    if isinstance(left, np.ndarray):
        return noticed(getattr(operator, f"i{name}")(left, rounded(right)), "NumPy")
    changes = hasattr(type(left), f"__i{name}__")
    return getattr(operator, f"i{name}")(left, right) if changes else arithmetic(name, left, right)
