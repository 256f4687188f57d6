"""Exact ranks of Krylov matrices."""

from flint import fmpq_mat

from lticheck.exact.matrix_operations import pivot_columns, side_by_side


def krylov_pivots(A: fmpq_mat, H: fmpq_mat) -> list[list[int]]:
    """For k = 0, 1, ..., the columns j for which A^k H[:, j] is independent of all before it in [H, A H, ...]."""
    n, r = H.nrows(), H.ncols()
    if r == 0:
        return []
    blocks = [H]
    for _ in range(n - 1):
        blocks.append(A * blocks[-1])
    pivots: list[list[int]] = [[] for _ in range(n)]
    for column in pivot_columns(*side_by_side(*blocks).rref()):
        pivots[column // r].append(column % r)
    return [columns for columns in pivots if columns]


def is_controllable(A: fmpq_mat, H: fmpq_mat) -> bool:
    return sum(map(len, krylov_pivots(A, H))) == A.nrows()
