"""Where Python looks at a value as an object: at its type, its hash or its text.

An exact number stands where Python would have a float, and a comparison where it would have a bool. The answer here is
the one that Python would give, or else the example cannot refute.
"""

import sys
from collections.abc import Mapping, Set
from contextvars import Context
from fractions import Fraction
from typing import Any

import numpy as np

from lticheck.errors import Undecided
from lticheck.exact.comparison import Comparison
from lticheck.exact.node import Undefined
from lticheck.exact.real import Real, TracedInt
from lticheck.exact.trace import current_trace
from lticheck.quantities.complex import Complex
from lticheck.reading.arrays import Array
from lticheck.reading.numbers import doubt, notice, rounded
from lticheck.strategies.space import meant

_STANDS_FOR: dict[type, type] = {Real: float, Complex: complex, Comparison: bool, TracedInt: int, Array: np.ndarray}


def _plain_type(value: Any) -> type:
    if isinstance(value, Complex) and value.shape:
        return Complex
    return next((plain for ours, plain in _STANDS_FOR.items() if isinstance(value, ours)), type(value))


def is_instance(value: Any, kinds: Any) -> bool:
    if isinstance(value, kinds):
        return True
    answer = issubclass(_plain_type(value), kinds)
    if isinstance(value, Real) and not answer and (issubclass(Fraction, kinds) or issubclass(np.float64, kinds)):
        doubt("the body asks for the type of a number, which lticheck does not keep")
    elif isinstance(value, Real) and answer and not issubclass(Fraction, kinds):
        notice("isinstance, which takes a number for a float,")
    return answer


def type_of(*arguments: Any) -> Any:
    if len(arguments) > 1:
        return type(*arguments)
    if isinstance(arguments[0], Real):
        doubt("the body asks for the type of a number, which lticheck does not keep")
    return _plain_type(arguments[0])


def matched(subject: Any, asks_for_type: bool) -> Any:
    """The subject of `match`, whose patterns test for True and False by identity."""
    if type(subject) in (tuple, list):
        return type(subject)(matched(part, asks_for_type) for part in subject)
    return rounded(subject) if isinstance(subject, Comparison) or (asks_for_type and type(subject) is Real) else subject


def as_key(key: Any, table: Any) -> Any:
    """The typed 0.1 and the float 0.1 are one number, though they hash apart. This is the one that the table holds."""
    if not isinstance(key, Real | float | tuple) or not isinstance(table, Mapping | Set) or key in table:
        return key
    spellings = (Context().run(_respelled, key, to_float) for to_float in (True, False))
    return next((other for other in spellings if other in table), key)


def _respelled(key: Any, to_float: bool) -> Any:
    if type(key) is tuple:
        return tuple(_respelled(part, to_float) for part in key)
    if to_float and isinstance(key, Real) and (exact := key.rational()) is not None and exact.height_bits() < 1000:
        stored = float(key)
        is_same = meant(stored).rational() == exact or Fraction(stored) == Fraction(int(exact.p), int(exact.q))
        return stored if is_same else key
    return meant(key) if not to_float and isinstance(key, float) and np.isfinite(key) else key


def reading_text() -> None:
    """An exact number does not print as a float does."""
    if (trace := current_trace.get()) and trace.wrote_text:
        doubt("the body reads text that it may have made from a number")


def handling() -> None:
    """As an `except` clause starts. What lticheck itself could not do is not the body's to catch."""
    error = sys.exception()
    if isinstance(error, Undecided) and not isinstance(error, Undefined):
        raise error
    if isinstance(error, TypeError | AttributeError) and not hasattr(error, "library"):
        doubt(f"the body caught a {type(error).__name__}, which floats might not have raised")
