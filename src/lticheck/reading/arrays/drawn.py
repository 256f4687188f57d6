"""A drawn array as an example holds it: a matrix that remembers the array's shape and dtype.

So reports and certificates see an ordinary input, and each run of the body gets an array of its own to change.
"""

from typing import Any

import numpy as np

from lticheck.exact.matrix import Matrix
from lticheck.exact.real import Real, TracedInt
from lticheck.exact.trace import current_trace
from lticheck.quantities.complex import Complex
from lticheck.reading.arrays import entries as held
from lticheck.reading.arrays.array import Array


class Drawn(Matrix):
    """A flat array is a column, and the matrices of a stack stand one above the other."""

    __slots__ = ("array_shape", "dtype")

    def __init__(self, X: Matrix, array_shape: tuple[int, ...], dtype: np.dtype) -> None:
        super().__init__(X.shape, X.op, *X.args, exact=X.rational())
        self.has_float, self.array_shape, self.dtype = X.has_float, array_shape, dtype


def as_received(value: Any) -> Any:
    """What a body, or a later strategy, is given for a value of the example."""
    drawn = value.real if isinstance(value, Complex) else value
    if not isinstance(drawn, Drawn):
        return value
    if trace := current_trace.get():
        trace.has_arrays = True
    entries = held.of_matrix(value).reshape(drawn.array_shape)
    if drawn is not value:
        return Array(entries, np.result_type(drawn.dtype, np.complex64))
    return Array(held.each(_whole, entries) if drawn.dtype.kind in "iu" else entries, drawn.dtype)


def _whole(entry: Real) -> int:
    value, trace = int(entry.rational().p), current_trace.get()
    return TracedInt(value, entry) if trace and trace.names is not None else value
