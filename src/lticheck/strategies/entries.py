"""Entries and matrices from the thin sets on which false claims fail."""

import math
from collections.abc import Callable

import numpy as np
from flint import fmpq

from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import ONE, ZERO, Grid, blank, exactly, grid, product, reflection, unit_diagonal

FRACTIONS = [fmpq(p, q) for p, q in [(1, 1), (1, 2), (2, 1), (1, 4), (3, 4), (1, 3), (2, 3), (3, 1), (3, 2), (1, 10)]]
TEN = fmpq(10)
_MOST_STATES_FOR_EDGES = 12


def small_factor(dice: Dice) -> fmpq:
    return TEN ** -dice.pick([1, 2, 3, 4, 6, 9, 12])


def any_scale(dice: Dice) -> fmpq:
    return dice.pick(FRACTIONS) * TEN ** dice.pick([0, 0, -1, 1, -2, 2, -3, 3, -6, 6, -10, 10])


_MAGNITUDES: list[Callable[[Dice], fmpq]] = [
    lambda dice: ONE,
    lambda dice: dice.pick(FRACTIONS),
    lambda dice: exactly(abs(dice.gauss())) or ONE,
    lambda dice: exactly(abs(dice.gauss())) or ONE,
    lambda dice: small_factor(dice) if dice.chance(0.25) else ONE,
    any_scale,
    lambda dice: exactly(2.0 ** (3 * dice.gauss())),
]


class Palette:
    """One style of entries: their sizes, their signs and how many are zero."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self._magnitude = dice.pick(_MAGNITUDES)
        self._density = dice.pick([0.3, 0.6, 0.98, 0.98])
        self._signed = dice.chance(0.8)

    def nonzero(self) -> fmpq:
        size = self._magnitude(self.dice)
        return -size if self._signed and self.dice.chance(0.5) else size

    def entry(self) -> fmpq:
        return self.nonzero() if self.dice.chance(self._density) else ZERO

    def fill(self, rows: int, columns: int, where: Callable[[int, int], bool] = lambda i, j: True) -> Grid:
        entries = [self.entry() if where(i, j) else ZERO for i in range(rows) for j in range(columns)]
        return grid(entries, rows, columns)


def is_generic(dice: Dice, n: int) -> bool:
    """With many states, most draws are: a structured one is so ill-conditioned that certifying it takes seconds."""
    return n > _MOST_STATES_FOR_EDGES and dice.chance(0.85)


def gaussian_dynamics(dice: Dice, n: int) -> Grid:
    return gaussian(dice, n, n) * dice.pick([1, 2, 3, 4]) / (4 * math.isqrt(n))  # type: ignore[no-any-return]


def gaussian(dice: Dice, rows: int, columns: int) -> Grid:
    return grid([fmpq(round(256 * dice.gauss()), 256) for _ in range(rows * columns)], rows, columns)


def orthogonal(dice: Dice, n: int) -> Grid:
    Q = unit_diagonal(n, n)
    for _ in range(1 + dice.below(min(n, 3))):
        Q = product(reflection(grid([fmpq(dice.pick([0, 1, -1, 2, -2, 3, 5, -7])) for _ in range(n)], n, 1)), Q)
    return Q


def _modulus(dice: Dice) -> fmpq:
    kind = dice.below(6)
    if kind < 4:
        return (ZERO, ONE, ONE, fmpq(1, 2))[kind]
    return exactly(dice.uniform()) if kind == 4 else 1 - small_factor(dice)


def quasi_triangular(dice: Dice, n: int) -> Grid:
    """A real Schur form with eigenvalues in the closed unit disc: often repeated, zero or on the circle."""
    palette, shape = Palette(dice), dice.below(4)
    A = palette.fill(n, n, lambda i, j: j > i if shape < 2 else shape == 2 and j == i + 1)
    if dice.chance(0.3):
        A = A * any_scale(dice)
    repeated, block = dice.chance(0.5), blank(0, 0)
    i = 0
    while i < n:
        if not (repeated and 0 < len(block) <= n - i):
            block = _diagonal_block(dice, 2 if n - i > 1 and dice.chance(0.25) else 1)
        A[i : i + len(block), i : i + len(block)] = block
        i += len(block)
    return A


def real_eigenvalue(dice: Dice) -> fmpq:
    return -_modulus(dice) if dice.chance(0.3) else _modulus(dice)


def _diagonal_block(dice: Dice, size: int) -> Grid:
    if size == 1:
        return grid([real_eigenvalue(dice)], 1, 1)
    if dice.chance(0.4):  # A simple characteristic polynomial, whose roots are seldom rational.
        steps = dice.pick([1, 2, 4, 3])
        determinant = steps - dice.below(steps)
        trace = dice.below(steps + determinant + 1) * dice.pick([1, -1])
        return grid([ZERO, fmpq(-determinant, steps), ONE, fmpq(trace, steps)], 2, 2)
    t = dice.pick(FRACTIONS) if dice.chance(0.7) else exactly(dice.uniform() ** 2 * 3)
    cosine, sine = (1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)
    return grid([cosine, -sine, sine, cosine], 2, 2) * _modulus(dice)


def nearly_dependent(dice: Dice, X: Grid) -> Grid:
    """The last column becomes the first or its negative, plus a trace of what it was."""
    X = X.copy()
    X[:, -1] = X[:, 0] * dice.pick([-ONE, ONE]) + X[:, -1] * small_factor(dice)
    return X


def any_matrix(dice: Dice, rows: int, columns: int) -> Grid:
    palette, kind = Palette(dice), dice.below(12)
    if kind in (4, 5):
        inner = 1 + dice.below(max(1, min(rows, columns) - 1))
        X = palette.fill(rows, inner) @ palette.fill(inner, columns)
    elif kind == 6:
        X = nearly_dependent(dice, palette.fill(rows, columns))
    elif kind == 7:
        X = palette.fill(rows, columns, lambda i, j: i == j)
    elif kind in (8, 9) and rows == columns:
        X = quasi_triangular(dice, rows)
    elif kind == 10 and rows == columns:
        X = palette.fill(rows, columns)
        X = dice.pick([X + X.T, X - X.T, X @ X.T, unit_diagonal(rows, rows) + X * small_factor(dice)])
    elif kind == 11:
        X = orthogonal(dice, max(rows, columns))[:rows, :columns]
    else:
        X = palette.fill(rows, columns)
    if 7 <= kind <= 9 and rows == columns and dice.chance(0.3):
        Q = orthogonal(dice, rows)
        X = product(Q, X, Q.T)
    return np.asarray(X * any_scale(dice) if dice.chance(0.3) else X)
