"""Exact matrices, with optional structure."""

import itertools
import math
from typing import Any

import numpy as np
from flint import fmpq

from lticheck.errors import InputError
from lticheck.exact.comparison import Outcome
from lticheck.exact.matrix import Matrix
from lticheck.quantities.batches import Batch, product, transposed
from lticheck.quantities.elementary import minimum, real
from lticheck.quantities.linalg import norm, psd_leq, rank
from lticheck.quantities.matrices import eye
from lticheck.quantities.system import System
from lticheck.quantities.uncontrollability import Distance
from lticheck.strategies import entries, smooth
from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import (
    ONE,
    ZERO,
    Grid,
    Grids,
    approximately,
    floats,
    from_floats,
    grid,
    grid_of,
    orthogonal_near,
    resized,
    to_matrix,
    unit_diagonal,
)
from lticheck.strategies.space import (
    Premises,
    Size,
    Space,
    all_true,
    clamp,
    is_bound,
    meant,
    optional_bound,
    pick_size,
    sizes,
    within_norm,
)
from lticheck.terms.language import every_entry, implies
from lticheck.terms.syntax import is_symbolic

_MOST_SMALL_ENTRIES = 4


class MatrixSpace(Space[Matrix]):
    name = "matrices"

    def __init__(
        self,
        rows: Size | None,
        columns: Size | None,
        max_norm: Any = None,
        triangular: bool | str = False,
        symmetric: bool = False,
        semidefinite: bool = False,
        orthogonal: bool = False,
        full_rank: bool = False,
    ) -> None:
        super().__init__()
        self.options = {name: value for name, value in locals().items() if name not in ("self", "__class__")}
        rows = (1, 5) if rows is None else rows
        self._symmetric = symmetric or semidefinite
        self._semidefinite, self._orthogonal, self._full_rank = semidefinite, orthogonal, full_rank
        self._triangle = "upper" if triangular is True else triangular
        self._square = columns is None or self._symmetric
        self._rows, self._columns = sizes("rows", rows), sizes("columns", rows if columns is None else columns)
        if self._square:
            both = range(max(self._rows[0], self._columns[0]), min(self._rows.stop, self._columns.stop))
            self._rows = self._columns = both
        self._max_norm = optional_bound(max_norm, upper=True)
        self._refuse_the_impossible()

    def _refuse_the_impossible(self) -> None:
        if self._triangle not in (False, "upper", "lower"):
            raise InputError(f'triangular takes True, "upper" or "lower", not {self._triangle!r}')
        if not self._rows:
            raise InputError(f"{self!r} is impossible: a symmetric matrix is square")
        bound = self._max_norm
        if bound is not None and (bound < 0 or (self._full_rank and bound == 0) or (self._orthogonal and bound < 1)):
            raise InputError(f"{self!r} is impossible: no such matrix has so small a norm")
        if self._orthogonal and (self._symmetric or self._triangle):
            raise InputError(f"{self!r}: orthogonal does not combine with symmetric, semidefinite or triangular")

    def sample(self, dice: Dice) -> Matrix:
        rows = pick_size(dice, self._rows)
        columns = rows if self._square else pick_size(dice, self._columns)
        dice = dice.for_entries(rows * columns)
        X = self._candidate(dice, rows, columns)
        for repair in (ZERO, ONE, fmpq(7, 3)):
            if (member := self.nearest((X + unit_diagonal(rows, columns) * repair if repair else X,))) is not None:
                return member
        return to_matrix(unit_diagonal(rows, columns) * min(ONE, ONE if self._max_norm is None else self._max_norm))

    def _candidate(self, dice: Dice, rows: int, columns: int) -> Grid:
        if self._orthogonal and not dice.chance(0.4):
            return entries.orthogonal(dice, max(rows, columns))[:rows, :columns]
        if self._symmetric and dice.chance(0.3):
            Q, spectrum = entries.orthogonal(dice, rows), entries.Palette(dice).fill(1, rows)
            return (Q * (abs(spectrum) if self._semidefinite else spectrum)) @ Q.T
        X = entries.any_matrix(dice, rows, columns)
        return X @ X.T if self._semidefinite else X.T if self._triangle == "lower" and rows == columns else X

    def grids(self, member: Matrix) -> Grids:
        return (grid_of(member),)

    def free_entries(self, grids: Grids) -> list[np.ndarray]:
        free = np.ones(grids[0].shape, bool)
        if self._symmetric or self._triangle == "upper":
            free = np.triu(free)
        return [np.tril(free) if self._triangle == "lower" or (self._triangle and self._symmetric) else free]

    def nearest(self, grids: Grids) -> Matrix | None:
        rows = clamp(grids[0].shape[0], self._rows)
        X = resized(grids[0], rows, rows if self._square else clamp(grids[0].shape[1], self._columns))
        if self._triangle or self._symmetric:
            free = self.free_entries((X,))[0]
            X = np.where(free, X, np.where(free.T, X.T, ZERO) if self._symmetric else ZERO)
        if self._semidefinite and self._triangle:
            X = abs(X)
        elif self._semidefinite and psd_leq(0, to_matrix(X)).outcome() is not Outcome.TRUE:
            spectrum, U = np.linalg.eigh(floats(X))
            clipped = (U * np.maximum(spectrum, 1e-14 * len(X) * abs(spectrum).max())) @ U.T
            X = from_floats((clipped + clipped.T) / 2)
        if self._orthogonal:
            gram = X.T @ X if X.shape[0] >= X.shape[1] else X @ X.T
            return to_matrix(X if (gram == unit_diagonal(*gram.shape)).all() else orthogonal_near(X))
        member = to_matrix(
            X * ZERO if self._max_norm == 0 else within_norm(X, self._max_norm, clip=not self._symmetric)
        )
        # The premises that building does not guarantee.
        limits = _limits(member, self._max_norm, self._semidefinite, self._full_rank)
        return member if all_true(limits) else None

    def smooth(self, grids: Grids, style: smooth.Style) -> smooth.SmoothMap:
        (rows, columns), free = grids[0].shape, self.free_entries(grids)[0]
        dense = free.all() and not self._orthogonal
        if self._semidefinite and not self._triangle:
            free = np.tri(rows, math.ceil(style.rank * rows), dtype=bool)
        if style.triangular and (dense or self._symmetric) and rows == columns:
            free, dense = np.eye(rows, dtype=bool) if self._symmetric else np.triu(free), False
        folded = self._symmetric or (dense and not style.stretched)

        def member(z: Batch) -> tuple[Batch]:
            X = smooth.filled(free, smooth.unbounded(z, style))
            if self._orthogonal:
                return (smooth.orthonormal(X),)
            if self._symmetric:
                X = product(X, transposed(X)) if self._semidefinite else X + transposed(np.triu(X, 1))
            if self._max_norm is None:
                return (X,)
            bound = approximately(self._max_norm)
            return (bound * smooth.contraction(X) if folded else smooth.scaled_to_norm(X, bound),)

        return smooth.SmoothMap(int(free.sum()), member)

    def premises(self, member: Matrix) -> Premises:
        return matrix_premises(member, **self.options | {"max_norm": self._max_norm})

    def small_cases(self) -> list[Grids]:
        shapes = itertools.product(self._rows[:2], self._columns[:2])
        return [
            (X,)
            for rows, columns in shapes
            if rows == columns or not self._square
            for X in ternary_grids(rows, columns)
        ]


def matrix_premises(X: Any, **options: Any) -> Premises:
    """Of a value or a symbol, for the options of `matrices`."""
    (rows, columns), triangle = X.shape, "upper" if options.get("triangular") is True else options.get("triangular")
    if options.get("symmetric") or options.get("semidefinite"):
        yield "symmetric", X == X.T
    if options.get("orthogonal"):
        tall, wide = X.T @ X == eye(columns), X @ X.T == eye(rows)
        yield "orthonormal", tall if rows is columns else tall | wide
    upper = X.T if triangle == "lower" else X
    if triangle and is_symbolic(X):
        yield f"{triangle} triangular", every_entry(upper, lambda i, j: implies(j < i, upper.entry(i, j) == 0))
    elif triangle:
        yield from ((f"{triangle} triangular", norm(upper[i, :i]) == 0) for i in range(1, len(upper)))
    yield from _limits(X, *map(options.get, ("max_norm", "semidefinite", "full_rank")))


def _limits(X: Any, max_norm: Any, semidefinite: Any, full_rank: Any) -> Premises:
    if is_bound(max_norm):
        yield "its norm bound", norm(X) <= meant(max_norm)
    if semidefinite:
        yield "positive semidefinite", psd_leq(0, X)
    if full_rank:
        yield "full rank", real(rank(X)) == (X.shape[0] if X.shape[0] is X.shape[1] else minimum(X.shape))


def ternary_grids(rows: int, columns: int) -> list[Grid]:
    """Every matrix of 0, 1 and -1, if there are few; otherwise zero, the identity and all ones."""
    if rows * columns > _MOST_SMALL_ENTRIES:
        return [unit_diagonal(rows, columns) * ZERO, unit_diagonal(rows, columns), np.full((rows, columns), ONE)]
    return [grid(list(x), rows, columns) for x in itertools.product((ZERO, ONE, -ONE), repeat=rows * columns)]


class PerturbationSpace(MatrixSpace):
    def __init__(self, system: System, max_norm: Any) -> None:
        super().__init__(system.n, None, max_norm)
        self._system = system

    def _candidate(self, dice: Dice, rows: int, columns: int) -> Grid:
        if not dice.chance(0.5):
            return super()._candidate(dice, rows, columns)
        A, H = self._system.A, self._system.H
        solver = Distance(A, H).solver
        solver.enclose(0.25, work=200)
        shifted = A.floats() - complex(*map(float, solver.minimiser)) * np.eye(rows)
        u = np.linalg.svd(np.hstack([shifted, H.floats()]))[0][:, -1:]
        return from_floats((-u @ u.conj().T @ shifted).real * dice.pick([1.0, 0.5, 0.1, 1e-3]))


def matrices(
    rows: Size | None = None,
    columns: Size | None = None,
    *,
    max_norm: Any = None,
    triangular: bool | str = False,
    symmetric: bool = False,
    semidefinite: bool = False,
    orthogonal: bool = False,
    full_rank: bool = False,
) -> MatrixSpace:
    """Exact real matrices. A size is an `int` or a `(low, high)` pair; without `columns` the matrix is square.

    Without `rows` it has any size, and a search draws 1 to 5.
    """
    return MatrixSpace(rows, columns, max_norm, triangular, symmetric, semidefinite, orthogonal, full_rank)


def perturbations(system: System, *, max_norm: Any = None) -> MatrixSpace:
    """Any n x n matrix, but often one that pushes A along the direction in which the system is least controllable."""
    return PerturbationSpace(system, max_norm)
