"""An operand of one of NumPy's functions in three forms: as exact entries, as a stand-in, and rounded."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from lticheck.exact.comparison import Comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.real import Real, real
from lticheck.quantities.complex import Complex
from lticheck.reading.arrays import entries as held
from lticheck.reading.arrays.entries import Held


def leaves(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield from leaves(value) if type(value) in (list, tuple) else [value]


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    return type(value)(mapped(change, x) for x in value) if type(value) in (list, tuple) else change(value)


def as_entries(value: Any) -> Any:
    """An operand as entries. An infinity stays, since it may be an option or a bound."""

    def change(x: Any) -> Any:
        if isinstance(x, Held):
            return x.entries
        if isinstance(x, Matrix | Complex) and x.shape:
            return held.of_matrix(x)
        if isinstance(x, np.ndarray):
            if type(x) is not np.ndarray:
                raise TypeError("a subclass has its own meanings")
            return held.each(change, x)
        x = x.item() if isinstance(x, np.generic) else x
        if isinstance(x, complex):
            return Complex.of(x)
        return real(x) if isinstance(x, float | Fraction) and abs(x) != math.inf else x

    return mapped(change, value)


def as_stand_in(value: Any) -> Any:
    """Plain data of the same shape and dtype. A square one can be inverted."""

    def change(x: Any) -> Any:
        if isinstance(x, Held | Matrix | Complex) and (x.shape or isinstance(x, Held)):
            dtype = x.dtype if isinstance(x, Held) else complex if isinstance(x, Complex) else float
            return np.eye(*x.shape, dtype=dtype) if len(x.shape) == 2 else np.ones(x.shape, dtype)
        if isinstance(x, Comparison):
            return True
        return 1j if isinstance(x, Complex) else 1.0 if isinstance(x, Real | Fraction) else x

    return mapped(change, value)


def as_plain(value: Any) -> Any:
    def change(x: Any) -> Any:
        if isinstance(x, Held | Matrix) or (isinstance(x, Complex) and x.shape):
            return np.asarray(x)
        if isinstance(x, Complex):
            return complex(float(x.real), float(x.imag))
        return bool(x) if isinstance(x, Comparison) else float(x) if isinstance(x, Real | Fraction) else x

    return mapped(change, value)
