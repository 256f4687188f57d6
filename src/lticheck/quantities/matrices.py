"""Building matrices."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from flint import fmpq_mat

from lticheck.errors import InputError
from lticheck.exact import matrix as values
from lticheck.exact import matrix_operations as ops
from lticheck.exact.matrix import MOST_ENTRIES, Matrix
from lticheck.exact.node import Operation, level
from lticheck.exact.real import UFUNCS, integer_or_none
from lticheck.quantities.operators import agree
from lticheck.quantities.records import quantity
from lticheck.terms.language import indicator, tabulated
from lticheck.terms.sequences import Sequence
from lticheck.terms.syntax import is_symbolic, matrix_term, simplified

__all__ = ["block", "diag", "eye", "matrix", "shift_matrix", "unit_vector", "zeros"]

_LARGEST_SIDE = math.isqrt(MOST_ENTRIES)
_EYE, ZEROS = Operation("eye"), Operation("zeros")


def matrix(value: Any) -> Matrix:
    """An exact matrix from lists, a NumPy, SciPy or sympy matrix, or a number. A flat list is a column."""
    if isinstance(value, Matrix) or level(value) > 1:
        return value.to_matrix() if hasattr(value, "to_matrix") else value  # type: ignore[no-any-return,union-attr]
    if _holds_complex(value):
        return UFUNCS["complex"](*(matrix(_part(value, name)) for name in ("real", "imag")))  # type: ignore[no-any-return]
    return matrix_term(value) if is_symbolic(value) else values.matrix(value)  # type: ignore[return-value]


def _holds_complex(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_holds_complex, value))
    if hasattr(value, "to_matrix"):
        return bool(value.dtype.kind == "c")
    return level(value) > 1 or (isinstance(value, complex | np.ndarray) and bool(np.any(value.imag)))


def _part(value: Any, name: str) -> Any:
    if isinstance(value, list | tuple):
        return [_part(item, name) for item in value]
    return (
        getattr(value, name)
        if level(value) > 1 or isinstance(value, complex | np.ndarray)
        else value
        if name == "real"
        else 0
    )


def _size(n: Any) -> int:
    if (size := integer_or_none(n)) is None or not 0 <= size <= _LARGEST_SIDE:
        raise InputError(f"a size must be an integer from 0 to {_LARGEST_SIDE:,}, not {n!r}")
    return size


@quantity("Z", "I_{{{0}}}", domain=lambda n: n >= 0, gives=lambda n: (n, n),
          on_floats=lambda n: np.eye(n)[None])  # fmt: skip
def eye(n: Any) -> Matrix:
    n = _size(n)
    return Matrix((n, n), _EYE, n, exact=ops.identity(fmpq_mat, n))


@quantity(
    "Z",
    "0",
    name="zeros",
    domain=lambda rows, columns: (rows >= 0) & (columns >= 0),
    gives=lambda *shape: shape,
    on_floats=lambda *shape: np.zeros((1, *shape)),
)
def _zeros(rows: int, columns: int) -> Matrix:
    shape = _size(rows), _size(columns)
    return Matrix(shape, ZEROS, *shape, exact=fmpq_mat(*shape))


def zeros(rows: int, columns: int | None = None) -> Matrix:
    return _zeros(rows, rows if columns is None else columns)


@quantity("Z", "N_{{{0}}}", domain=lambda n: n >= 0, gives=lambda n: (n, n))
def shift_matrix(n: int) -> Matrix:
    """Ones just above the diagonal."""
    return values.matrix([[int(j == i + 1) for j in range(n)] for i in range(_size(n))])


@quantity("Z", "e_{{{1}}}", domain=lambda n, place: (place >= 1) & (place <= n), gives=lambda n, place: (n, 1))
def unit_vector(n: int, place: int) -> Matrix:
    """The column with a single 1, at a place counted from 1 as in e₁."""
    if integer_or_none(place) not in range(1, _size(n) + 1):
        raise InputError(f"the place of a unit vector counts from 1 to {n}; got {place}")
    return values.matrix([int(i + 1 == place) for i in range(_size(n))])


def diag(entries: Iterable[Any]) -> Matrix:
    if isinstance(entries, Sequence):
        n = simplified(entries.last - entries.first + 1)
        return tabulated(n, n, lambda i, j: indicator(i == j) * entries.nth(i))  # type: ignore[no-any-return]
    listed = list(entries)
    return matrix([[entry if i == j else 0 for j in range(len(listed))] for i, entry in enumerate(listed)])


def _joining(op: Operation, axis: int) -> Callable[..., Matrix]:
    def shape(*parts: Any) -> tuple[Any, Any]:
        along, across = sum(part.shape[axis] for part in parts), parts[0].shape[1 - axis]
        return (across, along) if axis else (along, across)

    def line_up(*parts: Any) -> Any:
        return agree(*((parts[0].shape[1 - axis], part.shape[1 - axis]) for part in parts))

    @quantity(
        "M",
        name=op.name,
        domain=line_up,
        gives=shape,
        on_floats=lambda *parts: np.concatenate(parts, axis + 1),
    )
    def join(*parts: Matrix) -> Matrix:
        if len({part.shape[1 - axis] for part in parts}) > 1:
            raise InputError(f"mismatched shapes: blocks of {', '.join(X.size_text for X in parts)} do not line up")
        return Matrix(shape(*parts), op, *parts)

    return lambda *parts: parts[0] if len(parts) == 1 else join(*parts)


_side_by_side, _stacked = _joining(ops.SIDE_BY_SIDE, 1), _joining(ops.STACK, 0)


def block(rows: Iterable[Any]) -> Matrix:
    """`block([[A, B], [C, D]])`, or `block([A, B])` for one row. A 0 is a zero block of the size that fits."""
    rows = list(rows)
    grid = [list(row) for row in rows] if all(isinstance(row, list | tuple) for row in rows) else [rows]
    if not grid or not all(grid):
        raise InputError("block needs at least one matrix in each row")
    if _holds_complex(grid):
        parts = ([[_block_part(X, name) for X in row] for row in grid] for name in ("real", "imag"))
        return UFUNCS["complex"](*map(block, parts))  # type: ignore[no-any-return]
    sized = [[None if isinstance(part, int) and part == 0 else matrix(part) for part in row] for row in grid]
    bands = []
    for row in sized:
        height = next((part.shape[0] for part in row if part is not None), 1)
        bands.append(_side_by_side(*(zeros(height, _width(sized, j)) if X is None else X for j, X in enumerate(row))))
    return _stacked(*bands)


def _block_part(X: Any, name: str) -> Any:
    return X if isinstance(X, int) and X == 0 else getattr(matrix(X), name)


def _width(grid: list[list[Matrix | None]], j: int) -> int:
    return next((part.shape[1] for row in grid for part in row[j : j + 1] if part is not None), 1)
