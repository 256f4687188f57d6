"""Editable exact matrices: NumPy arrays of `fmpq`."""

import math
import operator
from functools import reduce
from typing import TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from lticheck.exact.matrix import Matrix, from_exact

Grid: TypeAlias = np.ndarray
Grids: TypeAlias = tuple[Grid, ...]

ZERO, ONE = fmpq(0), fmpq(1)
_LARGEST = 1e100
"""Edited entries stay between this and its reciprocal, so that floats can steer them."""
_LONGEST_BITS = 420


def exactly(value: float) -> fmpq:
    if not 1 / _LARGEST < abs(value) < _LARGEST:
        value = math.copysign(_LARGEST, value) if abs(value) >= _LARGEST else 0.0
    return fmpq(*value.as_integer_ratio())


def tidy(value: fmpq) -> fmpq:
    """Rounds an entry that repeated edits have made long."""
    return value if value.height_bits() <= _LONGEST_BITS else exactly(approximately(value))


def tidy_grid(X: Grid) -> Grid:
    return grid([tidy(x) for x in X.flat], *X.shape)


def approximately(value: fmpq) -> float:
    try:
        return float(value)
    except OverflowError:
        return _LARGEST if value > 0 else -_LARGEST


def grid(entries: list[fmpq], rows: int, columns: int) -> Grid:
    return np.fromiter(entries, object, rows * columns).reshape(rows, columns)


def blank(rows: int, columns: int) -> Grid:
    return grid([ZERO] * (rows * columns), rows, columns)


def unit_diagonal(rows: int, columns: int) -> Grid:
    X = blank(rows, columns)
    np.fill_diagonal(X, ONE)
    return X


def from_floats(X: np.ndarray) -> Grid:
    return grid([exactly(x) for x in X.ravel().tolist()], *X.shape)


def floats(X: Grid) -> np.ndarray:
    return np.array([approximately(x) for x in X.flat]).reshape(X.shape)


def grid_of(X: Matrix) -> Grid:
    return grid(X.exact().entries(), *X.shape)


def to_matrix(X: Grid) -> Matrix:
    return from_exact(fmpq_mat(*X.shape, X.ravel().tolist()))


def product(*factors: Grid) -> Grid:
    """By FLINT, which is far faster than NumPy on objects."""
    result = reduce(operator.mul, (fmpq_mat(*X.shape, X.ravel().tolist()) for X in factors))
    return grid(result.entries(), result.nrows(), result.ncols())


def resized(X: Grid, rows: int, columns: int) -> Grid:
    """Cut, or padded with zeros."""
    if X.shape == (rows, columns):
        return X
    result = blank(rows, columns)
    kept = X[:rows, :columns]
    result[: kept.shape[0], : kept.shape[1]] = kept
    return result


def is_triangular(X: Grid) -> bool:
    rows = X.tolist()
    return not any(any(row[:i]) for i, row in enumerate(rows)) or not any(any(r[i + 1 :]) for i, r in enumerate(rows))


def reflection(v: Grid) -> Grid:
    """The Householder reflection in a column: rational, and exactly orthogonal."""
    square = (v.T @ v)[0, 0]
    return unit_diagonal(len(v), len(v)) - product(v * (2 / square if square else ZERO), v.T)


def orthogonal_near(X: Grid) -> Grid:
    """An exactly orthonormal matrix of the same shape, near the Q of X's QR factorisation."""
    if X.shape[0] < X.shape[1]:
        return orthogonal_near(X.T).T
    packed, weights = np.linalg.qr(floats(X), mode="raw")
    Q = unit_diagonal(*X.shape) * from_floats(np.where(packed.diagonal() < 0, -1.0, 1.0)[None, :])
    for k in reversed(np.flatnonzero(weights)):
        v = np.concatenate([np.zeros(k), [1.0], packed[k, k + 1 :]])
        Q = product(reflection(from_floats(np.round(v[:, None] * 2.0**36))), Q)
    return Q


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction of least denominator in a closed interval, by continued fractions."""
    if low <= 0 <= high:
        return ZERO
    if high < 0:
        return -simplest_between(-high, -low)
    wholes = []
    while low.ceil() > high:
        wholes.append(low.floor())
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    value = fmpq(low.ceil())
    for whole in reversed(wholes):
        value = whole + 1 / value
    return value
