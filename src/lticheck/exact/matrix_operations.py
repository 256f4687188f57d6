"""Each matrix operation. Most are one function that serves balls and rationals alike."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from lticheck.exact.float_balls import FloatBall, unit
from lticheck.exact.node import Operation, TooLong
from lticheck.exact.rationals import longest_entry
from lticheck.exact.work import is_worthwhile, multiplications, spend, spend_on_products

_LARGEST_FREE = 8


def identity(kind: Any, n: int) -> Any:
    if kind is FloatBall:
        return unit(n)
    result = kind(n, n)
    for i in range(n):
        result[i, i] = 1
    return result


def within(limit: int | None, product: Any) -> Any:
    if limit is not None and longest_entry(product) > limit:
        raise TooLong
    return product


def spend_on_exact(work: float) -> None:
    """Raises TooLong where balls are the better way."""
    if not is_worthwhile(work):
        raise TooLong
    spend(work)


def _inverting(function: Callable[[fmpq_mat], Any], share: float = 1) -> Callable[[fmpq_mat], Any]:
    """It takes this share of an exact inverse's work. An inverse's entries are n times as long as the matrix's."""

    def charged(matrix: fmpq_mat) -> Any:
        if (n := min(matrix.nrows(), matrix.ncols())) > _LARGEST_FREE:
            spend_on_exact(share * multiplications(2 * n**3, n * longest_entry(matrix)))
        return function(matrix)

    return charged


def _exact_product(left: fmpq_mat, right: fmpq_mat, limit: int) -> fmpq_mat:
    if min(sizes := (left.nrows(), left.ncols(), right.ncols())) > _LARGEST_FREE:
        spend_on_exact(multiplications(math.prod(sizes) / 2, max(map(longest_entry, (left, right)))))
    return within(limit, left * right)  # type: ignore[no-any-return]


def _ball_determinant(matrix: arb_mat) -> arb:
    if matrix.nrows() > _LARGEST_FREE:
        spend_on_products(matrix.nrows())
    return matrix.det()


def power(base: Any, exponent: int, limit: int | None = None) -> Any:
    if exponent == 0:
        return identity(type(base), base.nrows())
    result = base
    for bit in bin(exponent)[3:]:
        if isinstance(base, arb_mat) and base.nrows() > _LARGEST_FREE:
            spend_on_products(base.nrows(), 2)
        elif limit is not None and base.nrows() > _LARGEST_FREE:
            spend_on_exact(multiplications(base.nrows() ** 3, longest_entry(result)))
        result = within(limit, result * result * base if bit == "1" else result * result)
    return result


def select(matrix: Any, rows: Sequence[int], columns: Sequence[int]) -> Any:
    return type(matrix)(len(rows), len(columns), [matrix[i, j] for i in rows for j in columns])


def stack(*parts: Any) -> Any:
    """One above the other."""
    entries = [entry for part in parts for entry in part.entries()]
    return type(parts[0])(sum(part.nrows() for part in parts), parts[0].ncols(), entries)


def side_by_side(*parts: Any) -> Any:
    return stack(*(part.transpose() for part in parts)).transpose()


def small_gram(matrix: Any) -> Any:
    """The smaller of X X' and X' X."""
    return matrix * matrix.transpose() if matrix.nrows() <= matrix.ncols() else matrix.transpose() * matrix


def full_rank_pseudo_inverse(matrix: Any) -> Any:
    """Raises ZeroDivisionError unless the rank is shown to be full."""
    if matrix.nrows() == matrix.ncols():
        return matrix.inv()
    inverse = small_gram(matrix).inv()
    return matrix.transpose() * inverse if matrix.nrows() < matrix.ncols() else inverse * matrix.transpose()


def pivot_columns(echelon: fmpq_mat, rank: int) -> list[int]:
    return [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]


def _exact_pseudo_inverse(matrix: fmpq_mat) -> fmpq_mat:
    echelon, rank = matrix.rref()
    if rank == 0:
        return matrix.transpose()
    if rank == min(matrix.nrows(), matrix.ncols()):
        return full_rank_pseudo_inverse(matrix)
    columns = select(matrix, range(matrix.nrows()), pivot_columns(echelon, rank))
    rows = select(echelon, range(rank), range(matrix.ncols()))
    return full_rank_pseudo_inverse(rows) * full_rank_pseudo_inverse(columns)


def _both(name: str, function: Callable[..., Any]) -> Operation:
    return Operation(name, function, function)


CONSTANT = Operation("matrix")
FLOATS = Operation("floats")
"""A constant with long floats among its entries, which are its one operand."""
ASSEMBLE = Operation(
    "assemble",
    lambda rows, columns, *entries: arb_mat(rows, columns, entries),
    lambda rows, columns, *entries: fmpq_mat(rows, columns, entries),
)
ADD = _both("matrix_add", operator.add)
SUBTRACT = _both("matrix_subtract", operator.sub)
SCALE = _both("scale", operator.mul)
PRODUCT = Operation("matmul", operator.mul, _exact_product, grows=True)
POWER = Operation("matrix_power", power, power, grows=True)
TRANSPOSE = _both("transpose", lambda matrix: matrix.transpose())
SYMMETRIC_PART = _both("symmetric_part", lambda matrix: (matrix + matrix.transpose()) / 2)
SELECT = _both("select", select)
STACK = _both("vstack", stack)
SIDE_BY_SIDE = _both("hstack", side_by_side)
INVERSE = Operation("inv", lambda matrix: matrix.inv(), _inverting(fmpq_mat.inv))
PSEUDO_INVERSE = Operation("pinv", full_rank_pseudo_inverse, _inverting(_exact_pseudo_inverse))
ENTRY = _both("entry", lambda matrix, i, j: matrix[i, j])
DETERMINANT = Operation("det", _ball_determinant, _inverting(fmpq_mat.det, 1 / 50))
TRACE = Operation("trace", arb_mat.trace, lambda matrix: sum((matrix[i, i] for i in range(matrix.nrows())), fmpq(0)))
