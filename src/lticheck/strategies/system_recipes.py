"""Ways to build a controllable pair. Each yields grids (A, H), which the space then fits to its bounds."""

from itertools import accumulate

import numpy as np
from flint import fmpq

from lticheck.strategies import entries
from lticheck.strategies.dice import Dice
from lticheck.strategies.entries import Palette
from lticheck.strategies.grids import ONE, Grid, Grids, blank


def block_sizes(dice: Dice, n: int, r: int, index: int) -> list[int]:
    """Non-increasing sizes that start at r and sum to n. The first choice is the most even one."""
    sizes = [r] + [1] * (index - 1)
    for _ in range(n - sum(sizes)):
        open_blocks = [i for i in range(1, index) if sizes[i] < sizes[i - 1]]
        sizes[dice.pick(open_blocks)] += 1
    return sizes


def chains(sizes: list[int], gain: fmpq) -> Grids:
    """Parallel shift chains. Every coupling is the gain, and the distance is gain * sin(pi / (index + 1))."""
    starts = [0, *accumulate(sizes)]
    A, H = blank(starts[-1], starts[-1]), blank(starts[-1], sizes[0])
    for i, size in enumerate(sizes):
        for j in range(size):
            if i:
                A[starts[i] + j, starts[i - 1] + j] = gain
            else:
                H[j, j] = gain
    return A, H


def staircase_masks(sizes: list[int]) -> Grids:
    """Where A and H may be non-zero in staircase form."""
    level = np.repeat(np.arange(len(sizes)), sizes)
    return level[:, None] <= level[None, :] + 1, np.repeat(level[:, None] == 0, sizes[0], axis=1)


def staircase_pair(dice: Dice, sizes: list[int]) -> Grids:
    """Couplings of full row rank, strong or weak, whatever the paths around them."""
    starts, palette = [0, *accumulate(sizes)], Palette(dice)
    n, free = starts[-1], staircase_masks(sizes)[0]
    # Lower triangular keeps chosen eigenvalues, on the circle too; the full pattern has to be scaled into the disc.
    lower = not dice.chance(0.4)
    A = palette.fill(n, n, lambda i, j: bool(free[i, j]) and (j < i or not lower))
    if lower and dice.chance(0.6):
        repeated = entries.real_eigenvalue(dice) if dice.chance(0.5) else None
        for i in range(n):
            A[i, i] = entries.real_eigenvalue(dice) if repeated is None else repeated
    H = blank(n, sizes[0])
    H[: sizes[0]] = _coupling(dice, palette, sizes[0], sizes[0])
    for i in range(1, len(sizes)):
        A[starts[i] : starts[i + 1], starts[i - 1] : starts[i]] = _coupling(dice, palette, sizes[i], sizes[i - 1])
    return A, H


def _coupling(dice: Dice, palette: Palette, rows: int, columns: int) -> Grid:
    X = palette.fill(rows, columns, lambda i, j: j > i)
    for i in range(rows):
        X[i, i] = palette.nonzero()
    if dice.chance(0.5 if rows > 1 else 0.15):
        weak = dice.below(rows)
        X[weak] = X[weak] * entries.small_factor(dice)
    return entries.orthogonal(dice, rows) @ X if rows > 1 and dice.chance(0.2) else X


def schur_pair(dice: Dice, n: int, r: int, *, linked: bool) -> Grids:
    """A in real Schur form. When linked, a chain runs through all states from the inputs on the last ones."""
    A, H = entries.quasi_triangular(dice, n), _inputs(dice, n, r)
    if linked:
        for i in range(n - 1):
            A[i, i + 1] = A[i, i + 1] or ONE
        for j in range(r):
            H[n - 1 - j, j] = H[n - 1 - j, j] or ONE
    return A, H


def dense_pair(dice: Dice, n: int, r: int) -> Grids:
    return entries.any_matrix(dice, n, n), _inputs(dice, n, r)


def _inputs(dice: Dice, n: int, r: int) -> Grid:
    H = Palette(dice).fill(n, r)
    if r > 1 and dice.chance(0.15):
        H = entries.nearly_dependent(dice, H)
    return H * entries.any_scale(dice) if dice.chance(0.3) else H
