"""Functions of matrices. Each takes anything that `matrix` takes."""

import math
import numbers
from collections.abc import Sequence
from typing import Any

from flint import fmpq, fmpq_mat

from lticheck.errors import InputError
from lticheck.exact import matrix_operations as ops
from lticheck.exact.comparison import Comparison, Outcome
from lticheck.exact.matrix import MOST_ENTRIES, Matrix, from_exact, matrix
from lticheck.exact.node import Node, Operation, TooWide
from lticheck.exact.real import Real, real
from lticheck.exact.spectral_values import (
    EIG_MIN,
    SIGMA_MIN,
    SPECTRAL_RADIUS,
    LeastEigenvalue,
    SingularValue,
    SpectralRadius,
)
from lticheck.exact.trace import current_trace, note_decision

RANK = Operation("rank")
_LARGEST_SIDE = math.isqrt(MOST_ENTRIES)


def eye(n: int) -> Matrix:
    return from_exact(ops.identity(fmpq_mat, _size(n)))


def zeros(rows: int, columns: int | None = None) -> Matrix:
    return from_exact(fmpq_mat(_size(rows), _size(rows if columns is None else columns)))


def _size(n: Any) -> int:
    if not isinstance(n, numbers.Integral) or not 0 <= int(n) <= _LARGEST_SIDE:
        raise InputError(f"a size must be an integer from 0 to {_LARGEST_SIDE:,}, not {n!r}")
    return int(n)


def diag(entries: Sequence[Any]) -> Matrix:
    entries = list(entries)
    return matrix([[entry if i == j else 0 for j in range(len(entries))] for i, entry in enumerate(entries)])


def block(rows: Sequence[Any]) -> Matrix:
    """`block([[A, B], [C, D]])`, or `block([A, B])` for one row. A 0 is a zero block of the size that fits."""
    grid = [list(row) for row in rows] if all(isinstance(row, list | tuple) for row in rows) else [list(rows)]
    if not grid or not all(grid):
        raise InputError("block needs at least one matrix in each row")
    sized = [[None if isinstance(part, int) and part == 0 else matrix(part) for part in row] for row in grid]
    bands = []
    for row in sized:
        height = next((part.shape[0] for part in row if part is not None), 1)
        parts = [zeros(height, _width(sized, j)) if part is None else part for j, part in enumerate(row)]
        bands.append(_join(ops.SIDE_BY_SIDE, parts, 1))
    return _join(ops.STACK, bands, 0)


def _width(grid: list[list[Matrix | None]], j: int) -> int:
    return next((part.shape[1] for row in grid for part in row[j : j + 1] if part is not None), 1)


def _join(op: Operation, parts: list[Matrix], axis: int) -> Matrix:
    if len({part.shape[1 - axis] for part in parts}) > 1:
        raise InputError(f"mismatched shapes: blocks of {', '.join(part.size_text for part in parts)} do not line up")
    along, across = sum(part.shape[axis] for part in parts), parts[0].shape[1 - axis]
    return parts[0] if len(parts) == 1 else Matrix((across, along) if axis else (along, across), op, *parts)


def inv(X: Any) -> Matrix:
    X = matrix(X).require_square("inv")
    return Matrix(X.shape, ops.INVERSE, X)


def pinv(X: Any) -> Matrix:
    """The Moore-Penrose pseudo-inverse, with the exact rank."""
    X = matrix(X)
    return Matrix(X.shape[::-1], ops.PSEUDO_INVERSE, X)


def det(X: Any) -> Real:
    return Real(ops.DETERMINANT, matrix(X).require_square("det"))


def trace(X: Any) -> Real:
    return Real(ops.TRACE, matrix(X).require_square("trace"))


def rank(X: Any) -> int:
    X = unscaled(matrix(X))
    full = X.rational() is None and sigma_min(X).refined(0.5) > 0
    return counted(RANK, min(X.shape) if full else int(X.exact().rank()), X)


def unscaled(X: Matrix) -> Matrix:
    """X without its irrational non-zero factors, which change no rank."""
    while X.op is ops.SCALE and X.rational() is None and (nonzero := X.args[1] != 0).outcome() is Outcome.TRUE:
        note_decision(nonzero, True, "count")
        X = X.args[0]
    return X


def counted(op: Operation, count: int, *args: Node | int) -> int:
    """Return a rank or an index, and put it on record for the certificate."""
    if current_trace.get():
        note_decision(Real(op, *args, exact=fmpq(count)) == count, True, "count")
    return count


def norm(X: Any) -> Real:
    """The spectral norm."""
    return SingularValue.largest(matrix(X))


def sigma_min(X: Any) -> Real:
    """The least of the min(rows, columns) singular values."""
    return SingularValue(SIGMA_MIN, _not_empty(matrix(X), "sigma_min"))


def spectral_radius(X: Any) -> Real:
    return SpectralRadius(SPECTRAL_RADIUS, _not_empty(matrix(X).require_square("spectral_radius"), "spectral_radius"))


def eig_min(X: Any) -> Real:
    """The least eigenvalue of a symmetric matrix."""
    return LeastEigenvalue(EIG_MIN, _symmetric(matrix(X), "eig_min"))


def eig_max(X: Any) -> Real:
    """The largest eigenvalue of a symmetric matrix."""
    return -LeastEigenvalue(EIG_MIN, _symmetric(-matrix(X), "eig_max"))


def psd_leq(X: Any, Y: Any) -> Comparison:
    """Whether Y - X is positive semidefinite. Either side may be 0."""
    difference = -matrix(X) if isinstance(Y, int) and Y == 0 else matrix(Y) - X
    return real(0) <= LeastEigenvalue(EIG_MIN, _symmetric(difference, "psd_leq"))


def _not_empty(X: Matrix, purpose: str) -> Matrix:
    if 0 in X.shape:
        raise InputError(f"{purpose} is not defined for an empty ({X.size_text}) matrix")
    return X


def _symmetric(X: Matrix, purpose: str) -> Matrix:
    """The symmetric part of X, which is X unless the asymmetry is too small for an enclosure to show."""
    _not_empty(X.require_square(purpose), purpose)
    if X._exact is not None and X._exact == X._exact.transpose():
        return X
    if X._exact is not None or _visibly_asymmetric(X):
        raise InputError(f"{purpose} needs a symmetric matrix; if you mean its symmetric part, write (X + X.T) / 2")
    return Matrix(X.shape, ops.SYMMETRIC_PART, X)


def _visibly_asymmetric(X: Matrix) -> bool:
    try:
        ball = X.ball()
    except TooWide:
        return False
    return not ball.overlaps(ball.transpose())
