"""Matrices of such numbers, and elimination."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from .limits import Refused, Unproved, budget, require
from .reals import ONE, ZERO, Interval, divide, enclose, fit, integer_power, sign, total


class Matrix:
    def __init__(self, m: int, n: int, entry: Callable[[int, int], Any]) -> None:
        budget.spend(5 + (m + 1) * (n + 1))
        self.m, self.n, self.rows = m, n, [[entry(i, j) for j in range(n)] for i in range(m)]

    def __getitem__(self, at: tuple[int, int]) -> Any:
        require(at[0] < self.m and at[1] < self.n, "an index is out of range", Refused)
        return self.rows[at[0]][at[1]]

    def __add__(self, other: "Matrix") -> "Matrix":
        require((self.m, self.n) == (other.m, other.n), "the shapes in a sum differ", Refused)
        return Matrix(self.m, self.n, lambda i, j: fit(self.rows[i][j] + other.rows[i][j]))

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + other * -1

    def __mul__(self, x: Any) -> "Matrix":
        return Matrix(self.m, self.n, lambda i, j: fit(self.rows[i][j] * x))

    def __matmul__(self, other: "Matrix") -> "Matrix":
        require(self.n == other.m, "the shapes in a product do not fit", Refused)
        budget.spend(self.m * self.n * other.n // 4)
        rows, columns = [[(k, x) for k, x in enumerate(row) if x] for row in self.rows], other.T.rows
        return Matrix(self.m, other.n, lambda i, j: total(x * columns[j][k] for k, x in rows[i] if columns[j][k]))

    @property
    def T(self) -> "Matrix":
        return Matrix(self.n, self.m, lambda i, j: self.rows[j][i])

    def order(self) -> int:
        require(self.m == self.n > 0, "a square matrix is needed", Refused)
        return self.n

    def entries(self) -> list[Any]:
        return [x for row in self.rows for x in row]

    def is_exact(self) -> bool:
        return not any(isinstance(x, Interval) for x in self.entries())


def eye(n: int, x: Any = ONE) -> Matrix:
    return Matrix(n, n, lambda i, j: x if i == j else ZERO)


def assemble(m: int, n: int, *entries: Any) -> Matrix:
    require(len(entries) == m * n, "a matrix has the wrong number of entries", Refused)
    return Matrix(m, n, lambda i, j: entries[i * n + j])


def select(X: Matrix, rows: Any, columns: Any) -> Matrix:
    return Matrix(len(rows), len(columns), lambda i, j: X[rows[i], columns[j]])


def vstack(*parts: Matrix) -> Matrix:
    require(len({X.n for X in parts}) == 1, "the blocks of a matrix do not line up", Refused)
    budget.spend(sum(X.m * (X.n + 1) for X in parts))
    return assemble(sum(X.m for X in parts), parts[0].n, *(x for X in parts for x in X.entries()))


def hstack(*parts: Matrix) -> Matrix:
    return vstack(*(X.T for X in parts)).T


def trace(X: Matrix) -> Any:
    return total(X[i, i] for i in range(X.order()))


def squared_length(X: Matrix) -> Any:
    return total(integer_power(x, 2) for x in X.entries())


def eliminate(X: Matrix, width: int) -> tuple[list[list[Any]], list[int], Any]:
    """Gauss-Jordan on the first `width` columns: the non-zero rows, their pivots' columns and the pivots' product."""
    done: list[list[Any]] = []
    waiting, columns, product = list(X.rows), list[int](), ONE
    while waiting and len(done) < width:
        row = waiting.pop(0)
        j = max(range(width), key=lambda j: abs(enclose(row[j])).low)
        if sign(row[j]) or any(map(sign, row[:width])):
            product, factor = fit(product * row[j]), divide(ONE, row[j])
            row = [ONE if k == j else fit(x * factor) for k, x in enumerate(row)]
            done, waiting = ([cleared(other, row, j) for other in rows] for rows in (done, waiting))
            done, columns = [*done, row], [*columns, j]
    return done, columns, product


def cleared(other: list[Any], row: list[Any], j: int) -> list[Any]:
    """`other`, less the multiple of `row` that clears its entry j. Needs row[j] = 1."""
    factor = -other[j]
    budget.spend(2 + len(row) // 4)
    return [ZERO if k == j else fit(x + factor * row[k]) if factor and row[k] else x for k, x in enumerate(other)]


def inv(X: Matrix) -> Matrix:
    rows, columns, _ = eliminate(hstack(X, eye(X.m)), X.n)
    require(len(rows) == X.m == X.n, "the inverse of a singular matrix")
    return Matrix(X.n, X.n, lambda i, j: rows[columns.index(i)][X.n + j])


def pinv(X: Matrix) -> Matrix:
    rows, columns, _ = eliminate(X, X.n)
    if len(rows) in (X.m, X.n):
        return inv(X) if X.m == X.n else X.T @ inv(X @ X.T) if X.m < X.n else inv(X.T @ X) @ X.T
    return pinv(Matrix(len(rows), X.n, lambda i, j: rows[i][j])) @ pinv(select(X, range(X.m), columns))


def det(X: Matrix) -> Any:
    try:
        _, columns, product = eliminate(X, X.order())
    except Unproved:
        return characteristic_polynomial(X * -1)[0]
    return product * (-1) ** sum(a > b for a, b in combinations(columns, 2)) if len(columns) == X.n else ZERO


def characteristic_polynomial(X: Matrix) -> list[Any]:
    """By Faddeev and LeVerrier, with the constant term first."""
    coefficients, M = [ONE], eye(X.order(), ZERO)
    for k in range(1, X.n + 1):
        M = X @ (M + eye(X.n, coefficients[0]))
        coefficients.insert(0, divide(trace(M), -k))
    return coefficients
